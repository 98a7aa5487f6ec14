//! Characters that all press towards the middle of a floor, moved one at a time and in one call.

use scruff::d3::{Character, CharacterId, Error, Shape, World};
use scruff::nalgebra::Vector3;
use scruff_benches::slab;
use std::time::{Duration, Instant};

const CHARACTERS: usize = 200;
const DT: f32 = 1.0 / 60.0;
/// The first half packs the crowd, and the second is timed.
const STEPS: usize = 600;

struct Crowd {
    world: World,
    in_one_call: bool,
    /// Of each step's moves, and of the step.
    times: [Vec<Duration>; 2],
}

impl Crowd {
    fn new(threads: usize, in_one_call: bool) -> Result<Self, Error> {
        let mut world = World::new();
        world.set_threads(threads);
        world.add(slab(|shape| shape))?;
        for index in 0..CHARACTERS {
            let place = [0.8 * (index % 15) as f32 - 5.6, 0.85, 0.8 * (index / 15) as f32 - 5.3];
            world.add(Character::new(Shape::capsule(0.5, 0.3)).at(place).mass(80.0))?;
        }
        Ok(Self { world, in_one_call, times: Default::default() })
    }

    fn tick(&mut self) -> Result<(), Error> {
        let travel = |position: Vector3<f32>| {
            let inward = Vector3::new(-position.x, 0.0, -position.z).cap_magnitude(1.0);
            3.0 * DT * inward - Vector3::new(0.0, 0.02, 0.0)
        };
        let travels: Vec<(CharacterId, _)> =
            self.world.characters().map(|it| (it.id(), travel(it.position()))).collect();
        let start = Instant::now();
        if self.in_one_call {
            self.world.move_characters(travels, DT)?;
        } else {
            for (id, travel) in travels {
                self.world.character_mut(id)?.move_by(travel, DT)?;
            }
        }
        self.times[0].push(start.elapsed());
        self.times[1].push(self.world.step(DT)?.total_time());
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let mut crowds = [Crowd::new(1, false)?, Crowd::new(1, true)?, Crowd::new(2, true)?];
    for _ in 0..STEPS {
        crowds.iter_mut().try_for_each(Crowd::tick)?;
    }
    for (what, crowd) in ["one at a time", "in one call", "in one call on 2 threads"].into_iter().zip(crowds) {
        let [moves, step] = crowd.times.map(|mut times| *times[STEPS / 2..].select_nth_unstable(STEPS / 4).1);
        println!("{CHARACTERS} characters {what}: {moves:.2?}, and {step:.2?} for the step");
    }
    Ok(())
}
