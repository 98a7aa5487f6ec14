//! Scenes that read the same in both dimensions.

use scruff::*;
use scruff_math::Vect;
pub use scruff_math::prelude::*;

pub type Outcome = Result<(), Error>;

pub const DT: f32 = 1.0 / 60.0;
/// The gap that a character keeps.
pub const SKIN: f32 = 0.01;
pub const RADIUS: f32 = 0.3;
/// From a walker's origin to the ground.
pub const STANDING: f32 = 0.9 + SKIN;

pub fn xyz<D: Dim>(coordinates: [f32; 3]) -> D::Point {
    Vect::<D>::from_fn(|axis| coordinates[axis]).into()
}

pub fn xy<D: Dim>(x: f32, y: f32) -> D::Point {
    xyz::<D>([x, y, 0.0])
}

pub fn raw<D: Dim>(point: D::Point) -> Vect<D> {
    point.into()
}

pub fn spin_about_z<D: Dim>(rate: f32) -> D::Spin {
    D::spin_out(Linear::from_fn(|axis| if axis + 1 == D::SPINS { rate } else { 0.0 }))
}

pub fn about_z<D: Dim>(angle: f32) -> D::Orientation {
    D::rotation_out(D::rotation_from_turn(D::spin_in(spin_about_z::<D>(angle))))
}

pub fn random<V: Linear<f32>>(rng: &mut fastrand::Rng, reach: f32) -> V {
    V::from_fn(|_| reach * (2.0 * rng.f32() - 1.0))
}

/// A box between these coordinates, and 10 m deep.
pub fn slab<D: Dim>([left, right]: [f32; 2], [bottom, top]: [f32; 2]) -> Shape<D> {
    let half_extents = xyz::<D>([0.5 * (right - left), 0.5 * (top - bottom), 5.0]);
    Shape::cuboid(half_extents).at(xy::<D>(0.5 * (left + right), 0.5 * (bottom + top)))
}

/// All that is under a line that rises from `(x, 0)` at `degrees`.
pub fn slope<D: Dim>(x: f32, degrees: f32) -> Shape<D> {
    let angle = degrees.to_radians();
    Shape::half_space(xy::<D>(-math::sin(angle), math::cos(angle))).at(xy::<D>(x, 0.0))
}

pub fn floor<D: Dim>() -> Shape<D> {
    slab([-50.0, 50.0], [-1.0, 0.0])
}

pub fn capsule<D: Dim>() -> Shape<D> {
    Shape::capsule(0.6, RADIUS)
}

/// A capsule and a box of the same size.
pub fn figures<D: Dim>() -> [Shape<D>; 2] {
    [capsule(), Shape::cuboid(xyz::<D>([RADIUS, 0.9, RADIUS]))]
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

/// A character under gravity, as a game would drive it.
pub struct Walker<D: Dim> {
    pub world: World<D>,
    pub id: CharacterId,
    pub rise: f32,
}

impl<D: Dim> Walker<D> {
    /// It stands on the origin.
    pub fn new(figure: Shape<D>, level: impl IntoIterator<Item = Shape<D>>) -> Result<Self, Error> {
        Self::of(Character::new(figure).at(xy::<D>(0.0, STANDING)), level)
    }

    pub fn of(character: Character<D>, level: impl IntoIterator<Item = Shape<D>>) -> Result<Self, Error> {
        let mut world = World::new();
        for shape in level {
            world.add(Body::fixed().shape(shape))?;
        }
        Ok(Self { id: world.add(character)?, world, rise: 0.0 })
    }

    pub fn get(&self) -> CharacterRef<'_, D> {
        self.world.character(self.id).unwrap()
    }

    pub fn edit(&mut self) -> CharacterMut<'_, D> {
        self.world.character_mut(self.id).unwrap()
    }

    pub fn at(&self) -> Vect<D> {
        self.get().position().into()
    }

    /// One move and one step, at `speed` along x.
    pub fn tick(&mut self, speed: f32) -> Result<Movement<D>, Error> {
        self.tick_along([speed, 0.0])
    }

    pub fn tick_along(&mut self, [x, z]: [f32; 2]) -> Result<Movement<D>, Error> {
        self.rise -= 9.81 * DT;
        let travel = xyz::<D>([x * DT, self.rise * DT, z * DT]);
        let movement = self.edit().move_by(travel, DT)?;
        if movement.is_grounded() || movement.hit_ceiling {
            self.rise = 0.0;
        }
        self.world.step(DT)?;
        Ok(movement)
    }

    /// Gives the number of ticks that ended in the air.
    pub fn run(&mut self, speed: f32, ticks: u32) -> Result<u32, Error> {
        (0..ticks).map(|_| Ok(u32::from(!self.tick(speed)?.is_grounded()))).sum()
    }
}

pub fn weightless<D: Dim>() -> Result<World<D>, Error> {
    World::with_settings(Settings::new().gravity(xy::<D>(0.0, 0.0)))
}

pub fn cube<D: Dim>(half: f32) -> Shape<D> {
    Shape::cuboid(xyz::<D>([half; 3]))
}

/// A square grid of heights about the origin. In 2D it is one row.
#[derive(Clone, Copy)]
pub struct Grid {
    pub columns: usize,
    pub width: f32,
}

impl Grid {
    pub fn rows<D: Dim>(self) -> usize {
        if D::DIM == 2 { 1 } else { self.columns }
    }

    /// `height` is given x and z.
    pub fn heights<D: Dim>(self, height: impl Fn(f32, f32) -> f32) -> Vec<f32> {
        let at = |index: usize| self.width * (index as f32 / (self.columns - 1) as f32 - 0.5);
        let z = |row: usize| if D::DIM == 2 { 0.0 } else { at(row) };
        (0..self.rows::<D>() * self.columns)
            .map(|index| height(at(index % self.columns), z(index / self.columns)))
            .collect()
    }

    pub fn field<D: Dim>(self, height: impl Fn(f32, f32) -> f32) -> Geometry<D> {
        let (heights, columns, size) = (self.heights::<D>(height), self.columns as u32, [self.width; 2]);
        Geometry::from_description(&geom::Description::Heightfield { heights, columns, size, holes: Vec::new() })
            .unwrap()
    }

    /// The same ground, as a chain or as a mesh of triangles.
    pub fn mesh<D: Dim>(self, height: impl Fn(f32, f32) -> f32) -> Geometry<D> {
        let [xs, ys, zs] = [self.heights::<D>(|x, _| x), self.heights::<D>(height), self.heights::<D>(|_, z| z)];
        let (points, n) = (Vec::from_iter((0..xs.len()).map(|i| [xs[i], ys[i], zs[i]])), self.columns as u32);
        let cells = (0..n * (n - 1)).filter(|first| first % n < n - 1);
        let corners = Vec::from_iter(cells.flat_map(|a| [a, a + n, a + 1, a + n + 1, a + 1, a + n]));
        let description = match D::DIM {
            2 => geom::Description::Chain { points, closed: false },
            _ => geom::Description::Mesh { vertices: points, face_sizes: vec![3; corners.len() / 3], corners },
        };
        Geometry::from_description(&description).unwrap()
    }
}

/// A world with one static shape.
pub fn world_on<D: Dim>(ground: Shape<D>) -> Result<(World<D>, ShapeId), Error> {
    let mut world = World::new();
    let body = world.add(Body::fixed())?;
    let shape = world.add_shape(body, ground)?;
    Ok((world, shape))
}

pub fn position<D: Dim>(world: &World<D>, body: BodyId) -> Vect<D> {
    world.body(body).unwrap().position().into()
}

pub fn velocity<D: Dim>(world: &World<D>, body: BodyId) -> Vect<D> {
    world.body(body).unwrap().velocity().into()
}
