//! A car to test, in either dimension.

use crate::support::*;
use scruff::*;
use scruff_math::Vect;

pub const G: f32 = 9.81;
pub const MASS: f32 = 1200.0;
/// Of the chassis's middle at rest, with the default wheels: its half height, and a wheel less the hub's rise.
pub const RIDE_HEIGHT: f32 = 0.4 + 0.7 * 0.36;

pub struct Car<D: Dim> {
    pub world: World<D>,
    pub id: VehicleId,
    pub chassis: BodyId,
}

/// It is 4 m long, and stands on the origin.
pub fn chassis<D: Dim>() -> Body<D> {
    Body::dynamic().at(xy::<D>(0.0, RIDE_HEIGHT)).shape(Shape::cuboid(xyz::<D>([2.0, 0.4, 0.9]))).mass(MASS)
}

pub fn road<D: Dim>() -> Shape<D> {
    slope(0.0, 0.0)
}

/// Gives every wheel the same tyre, whose friction on the default ground is `grip`.
pub fn shod<D: Dim>(grip: f32) -> impl Fn(Wheel<D>) -> Wheel<D> {
    move |wheel| wheel.tyre(Tyre::new().friction(grip * grip / 0.6).rolling_resistance(0.0))
}

impl<D: Dim> Car<D> {
    /// With every default.
    pub fn new(speed: f32, level: impl IntoIterator<Item = Shape<D>>) -> Result<Self, Error> {
        Self::of(chassis().velocity(xy::<D>(speed, 0.0)), level, |vehicle| vehicle)
    }

    pub fn of(
        chassis: Body<D>,
        level: impl IntoIterator<Item = Shape<D>>,
        finish: impl FnOnce(Vehicle<D>) -> Vehicle<D>,
    ) -> Result<Self, Error> {
        let mut world = World::new();
        world.add(Body::fixed().shapes(level))?;
        let chassis = world.add(chassis)?;
        Ok(Self { id: world.add(finish(Vehicle::new(chassis)))?, world, chassis })
    }

    pub fn get(&self) -> VehicleRef<'_, D> {
        self.world.vehicle(self.id).unwrap()
    }

    pub fn body(&self) -> BodyRef<'_, D> {
        self.world.body(self.chassis).unwrap()
    }

    pub fn at(&self) -> Vect<D> {
        self.body().position().into()
    }

    /// The cosine of its tilt.
    pub fn uprightness(&self) -> f32 {
        D::rotation_in(self.body().rotation()).rotate(Linear::axis(1))[1]
    }

    pub fn change(&mut self, change: impl FnOnce(Vehicle<D>) -> Vehicle<D>) -> Outcome {
        let description = change(self.get().description().clone());
        self.world.vehicle_mut(self.id)?.set_description(description)
    }

    pub fn change_wheels(&mut self, change: impl Fn(Wheel<D>) -> Wheel<D>) -> Outcome {
        self.change(|mut vehicle| {
            vehicle.wheels.iter_mut().for_each(|wheel| *wheel = change(*wheel));
            vehicle
        })
    }

    pub fn drive(&mut self, controls: Controls, steps: u32) -> Outcome {
        self.watch(controls, steps, |_| {})
    }

    /// Calls `look` after each step.
    pub fn watch(&mut self, controls: Controls, steps: u32, mut look: impl FnMut(&Self)) -> Outcome {
        self.world.vehicle_mut(self.id)?.set_controls(controls)?;
        for _ in 0..steps {
            assert_eq!(self.world.step(DT)?.set_aside, []);
            look(self);
        }
        self.world.validate().unwrap();
        Ok(())
    }
}
