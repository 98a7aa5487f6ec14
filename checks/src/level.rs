//! A level that changes in each step: waves, craters, a wall that breaks, a pool of bodies and explosions.

use crate::playground::{Stage, point, props};
use scruff::geom::Description;
use scruff::{Body, BodyId, Error, Explosion, FaceMaterials, Fluid, Geometry, Material, Shape, ShapeId, World};
use scruff_math::sin;

const COLUMNS: usize = 9;

pub struct Level {
    sea: ShapeId,
    land: ShapeId,
    wall: BodyId,
    props: Vec<BodyId>,
}

/// One row in 2D.
fn heights<D: Stage>(phase: f32) -> Vec<f32> {
    (0..COLUMNS.pow(D::DIM as u32 - 1)).map(|index| 0.3 * sin(0.7 * index as f32 + phase)).collect()
}

impl Level {
    pub fn new<D: Stage>(world: &mut World<D>) -> Result<Self, Error> {
        let (columns, size) = (COLUMNS as u32, [16.0; 2]);
        let field = Description::Heightfield { heights: heights::<D>(0.0), columns, size, holes: Vec::new() };
        let field = Shape::new(Geometry::<D>::from_description(&field)?);
        let palette = [(Material::new().friction(0.05), 0), (Material::new().restitution(0.5), 1)];
        let faces = FaceMaterials::new(palette, (0..(columns - 1).pow(D::DIM as u32 - 1)).map(|cell| cell % 2));
        let mut lay = |x, shape| {
            let body = world.add(Body::fixed().at(point::<D>(x, 10.0, 0.0)))?;
            world.add_shape(body, shape)
        };
        let sea = lay(-140.0, field.clone().fluid(Fluid::WATER.form_drag(1.2)))?;
        let land = lay(-160.0, field.scaled(point::<D>(-1.0, 1.5, 0.8)).face_materials(faces))?;

        let mut falling = Vec::new();
        for (index, prop) in props::<D>()?.into_iter().enumerate() {
            let shape = Shape::new(prop).density(0.6);
            for (x, shape) in [(-146.0, shape.clone()), (-166.0, shape.scaled(point::<D>(-1.2, 0.8, 1.0)))] {
                let body = Body::dynamic().at(point::<D>(x + 1.2 * index as f32, 11.0, 0.1)).shape(shape);
                falling.push(world.add(body)?);
            }
        }
        let brick = |y| Shape::cuboid(point::<D>(0.2, 0.5, 1.0)).at(point::<D>(0.0, y, 0.0)).max_impulse(100.0);
        let wall = world.add(Body::fixed().at(point::<D>(-180.0, 10.0, 0.0)).shapes([-1.0, 0.0, 1.0].map(brick)))?;
        let ball = Body::dynamic().at(point::<D>(-183.0, 10.0, 0.1)).velocity(point::<D>(30.0, 0.0, 0.0));
        world.add(ball.shape(Shape::ball(0.3)).mass(10.0))?;
        Ok(Self { sea, land, wall, props: falling })
    }

    pub fn act<D: Stage>(&self, world: &mut World<D>) -> Result<(), Error> {
        let step = world.steps() as usize;
        world.shape_mut(self.sea)?.set_heights([0, 0], COLUMNS, &heights::<D>(0.05 * step as f32))?;
        let middle = if D::DIM == 2 { 0 } else { COLUMNS / 2 };
        if step % 20 == 19 {
            world.shape_mut(self.land)?.set_heights([middle, step / 20], 2, &[0.8, -0.5])?;
            world.shape_mut(self.land)?.set_holes([[middle, 6]], step == 59)?;
        }
        if step % 40 == 35 {
            world.explode(Explosion::new(point::<D>(-160.0, 11.5, 0.0), 5.0, 1.0).sheltering(true), !0)?;
        }
        world.body_mut(self.props[step / 10])?.set_enabled(step % 10 > 5);
        let breached = world.events().into_iter().filter(|event| event.gave_way()).flat_map(|event| event.shapes());
        let is_brick = |&shape: &ShapeId| world.shape(shape).is_ok_and(|shape| shape.body() == self.wall);
        for brick in Vec::from_iter(breached.filter(is_brick)) {
            world.body_mut(self.wall)?.split_off([brick])?;
        }
        Ok(())
    }
}
