//! The spin of a vehicle's wheels, and all that acts on it but the tyres.

use super::engine::Output;
use crate::base::{Dim, MAX_FORCE, Settings};
use crate::store::{Controls, Track, Vehicle, VehicleRecord, Wheel, WheelState};
use scruff_math::prelude::*;

/// A wheel in the air has the rolling resistance of this share of its preload, for its bearing.
const BEARING_SHARE: f32 = 0.2;

/// ABS lets a wheel lock below this speed (m/s), so that the vehicle stops.
const ABS_SPEED: f32 = 1.0;

/// Tracks are steered with at most the force that would give the chassis this acceleration (m/s²).
const TRACK_EFFORT: f32 = 20.0;

/// What turns as one: a wheel, or a track with its wheels. Its mass, speed and impulses are those at the rim.
#[derive(Clone, Copy, Default)]
pub(super) struct Shaft {
    pub mass: f32,
    pub speed: f32,
    pub most_braking: f32,
    pub braking: f32,
}

impl Shaft {
    pub fn is_locked(&self) -> bool {
        self.braking.abs() < self.most_braking
    }
}

/// What a shaft must know of a wheel's ground. It is all zero in the air, and all but the speed are impulses.
#[derive(Clone, Copy, Default)]
pub(super) struct Traction {
    pub speed: f32,
    pub load: f32,
    /// What the tyre starts the iteration with, along its way.
    pub pull: f32,
    /// The most that it can take there without sliding.
    pub usable: f32,
}

/// A differential, or the steering of two tracks. It drives the second's speed over its radius to the first's plus
/// `lead`.
struct Differential {
    shafts: [usize; 2],
    radii: [f32; 2],
    lead: f32,
    most: f32,
    impulse: f32,
}

#[derive(Default)]
pub(super) struct Shafts {
    /// The two tracks, and then one for each wheel. Those that are not in use have no mass.
    pub list: Vec<Shaft>,
    differentials: Vec<Differential>,
}

pub(super) fn shaft_of<D: Dim>(wheel: &Wheel<D>, index: usize) -> usize {
    wheel.track.map_or(2 + index, |track| track as usize)
}

impl Shafts {
    /// Gives each shaft its brakes, and the impulses of the engine and of its tyres.
    pub fn load<'a, D: Dim>(
        &mut self,
        VehicleRecord { spec, controls, .. }: &VehicleRecord<D>,
        wheels: impl Iterator<Item = (&'a WheelState<D>, Traction)>,
        output: &Output,
        settings: &Settings<D>,
        dt: f32,
    ) {
        self.list.clear();
        self.list.resize(2 + spec.wheels.len(), Shaft::default());
        let fall = settings.gravity_vector().length() * dt;
        for (index, (wheel, (own, traction))) in spec.wheels.iter().zip(wheels).enumerate() {
            let (share, leverage) = (wheel.drive * output.share_scale, dt / wheel.radius);
            let mass = (wheel.inertia.unwrap_or_default() + share * output.inertia) / (wheel.radius * wheel.radius);
            let [brake, handbrake] =
                [wheel.brake, wheel.handbrake].map(|torque| torque.unwrap_or_default().at_most(MAX_FORCE) * leverage);
            let load = traction.load.at_least(BEARING_SHARE * wheel.preload.unwrap_or_default() * dt);
            let mut braking =
                output.brake * brake + share * output.drag * leverage + wheel.tyre.rolling_resistance * load;
            if spec.abs && traction.speed.abs() > ABS_SPEED * settings.length_unit {
                // The brake must slow the wheel itself too.
                braking = braking.at_most(traction.usable * (1.0 + mass * fall * traction.load.inverse_or_zero()));
            }
            let usable = if spec.traction_control { traction.usable } else { f32::MAX };
            let (shaft, pull) =
                (&mut self.list[shaft_of(wheel, index)], (share * output.torque * leverage).clamped(-usable, usable));
            let momentum = shaft.mass * shaft.speed + mass * own.spin * wheel.radius + pull - traction.pull;
            shaft.mass += mass;
            shaft.speed = momentum / shaft.mass;
            shaft.most_braking += braking + controls.handbrake * handbrake;
        }
    }

    /// Lists the differentials that are not open, and gives whether the tracks are steered.
    pub fn couple<D: Dim>(&mut self, spec: &Vehicle<D>, controls: &Controls, mass: f32, metre: f32, dt: f32) -> bool {
        self.differentials.clear();
        for axle in spec.axles.iter().filter(|axle| axle.locking > 0.0) {
            let shafts = axle.wheels.map(|wheel| shaft_of(&spec.wheels[wheel], wheel));
            let (radii, most) =
                (axle.wheels.map(|wheel| spec.wheels[wheel].radius), axle.locking.at_most(MAX_FORCE) * dt);
            self.differentials.extend((shafts[0] != shafts[1]).then_some(Differential {
                shafts,
                radii,
                lead: 0.0,
                most,
                impulse: 0.0,
            }));
        }
        let shafts = [Track::Left as usize, Track::Right as usize];
        if shafts.iter().any(|&track| self.list[track].mass == 0.0) {
            return false;
        }
        let lead = if D::DIM == 3 { controls.steering * spec.track_steering.unwrap_or_default() } else { 0.0 };
        self.differentials.push(Differential {
            shafts,
            radii: [1.0; 2],
            lead,
            most: TRACK_EFFORT * metre * mass * dt,
            impulse: 0.0,
        });
        lead != 0.0
    }

    /// One pass over the brakes and the differentials.
    pub fn solve(&mut self) {
        for shaft in self.list.iter_mut().filter(|shaft| shaft.mass > 0.0) {
            let braking = (shaft.braking - shaft.speed * shaft.mass).clamped(-shaft.most_braking, shaft.most_braking);
            (shaft.speed, shaft.braking) = (shaft.speed + (braking - shaft.braking) / shaft.mass, braking);
        }
        for Differential { shafts, radii, lead, most, impulse } in &mut self.differentials {
            let spins = [0, 1].map(|side| self.list[shafts[side]].speed / radii[side]);
            let responses = [0, 1].map(|side| 1.0 / (radii[side] * self.list[shafts[side]].mass));
            let needed = (spins[0] + *lead - spins[1]) / (responses[0] / radii[0] + responses[1] / radii[1]);
            let change = (*impulse + needed).clamped(-*most, *most) - *impulse;
            self.list[shafts[0]].speed -= change * responses[0];
            self.list[shafts[1]].speed += change * responses[1];
            *impulse += change;
        }
    }
}
