//! What a game moves in each step: a crowd, two vehicles and a ragdoll.

use crate::playground::point;
use scruff::{
    Body, Bone, Character, CharacterId, CompoundId, Controls, Dim, Error, Joint, Movement, Pose, Ragdoll, Shape, Track,
    Vehicle, Wheel, World,
};
use scruff_math::{Ang, Linear, sin};

pub struct Cast {
    crowd: Vec<CharacterId>,
    ragdoll: CompoundId,
}

impl Cast {
    /// They stand on the bed, where the car runs over a plank and into the crowd.
    pub fn new<D: Dim>(world: &mut World<D>) -> Result<Self, Error> {
        let block = |x, y, [length, height]: [f32; 2]| {
            Body::dynamic().at(point::<D>(x, y, 0.0)).shape(Shape::cuboid(point::<D>(length, height, 0.9)))
        };
        let car = world.add(block(-80.0, -1.3, [2.0, 0.4]).velocity(point::<D>(8.0, 0.0, 0.0)))?;
        world.add(Vehicle::new(car))?;
        let plank = world.add(block(-76.0, -1.95, [0.5, 0.05]))?;
        let tank = world.add(block(-100.0, -1.3, [2.0, 0.4]))?;
        let wheels = [-1.5, 0.0, 1.5].into_iter().flat_map(|x| {
            let sides = [(-0.9, Track::Left), (0.9, Track::Right)];
            sides.map(|(z, track)| Wheel::new(point::<D>(x, -0.3, z), 0.4).track(track))
        });
        world.add(Vehicle::new(tank).wheels(wheels))?;
        world.add(Joint::filter(plank, tank))?;

        let place = |index: usize| point::<D>(0.7 * index as f32 - 72.0, -1.25, 0.1 * (index % 3) as f32);
        let crowd = (0..10).map(|index| world.add(Character::new(Shape::capsule(0.4, 0.3)).at(place(index))));
        let crowd = crowd.collect::<Result<_, _>>()?;
        let joint = |index: usize| point::<D>(0.5 * index as f32 - 55.0, -1.0, 0.0);
        let bone = |index: usize| Bone::new(Pose::at(joint(index)), joint(index + 1), 0.1);
        let ragdoll = world.add(Ragdoll::new([bone(0), bone(1).parent(0), bone(2).parent(1)]))?;
        Ok(Self { crowd, ragdoll })
    }

    /// Gives how the crowd moved.
    pub fn act<D: Dim>(&self, world: &mut World<D>, dt: f32) -> Result<Vec<Movement<D>>, Error> {
        let wave = sin(0.1 * world.steps() as f32);
        for id in Vec::from_iter(world.vehicles().map(|vehicle| vehicle.id())) {
            let brake = if world.steps() > 80 { 1.0 } else { 0.0 };
            world.vehicle_mut(id)?.set_controls(Controls::new().throttle(1.0).steering(0.2 * wave).brake(brake))?;
        }
        let turn = |share: f32| D::rotation_out(D::rotation_from_turn(Ang::<D>::splat(share * wave)));
        let pose = [0.0, 0.2, -0.1].map(|share| Pose::new(point::<D>(0.0, 0.0, 0.0), turn(share)));
        world.ragdoll_mut(self.ragdoll)?.drive_to(&pose, &[1.0; 3], dt)?;
        let travel = |index: usize| point::<D>(if index < 5 { 0.03 } else { -0.03 }, -0.05, 0.0);
        world.move_characters(self.crowd.iter().enumerate().map(|(index, &id)| (id, travel(index))), dt)
    }
}
