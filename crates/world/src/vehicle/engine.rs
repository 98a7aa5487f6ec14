//! From the driver's controls to what the engine does to the wheels in one step.
//!
//! While the clutch is closed the engine has no speed of its own: its inertia is shared out among the driven wheels.

use crate::base::Dim;
use crate::store::{Controls, Gearbox, Vehicle, VehicleState};
use scruff_math::Real;

/// Below this speed (m/s) an automatic gearbox changes direction, and above it the throttle brakes instead.
const REVERSING_SPEED: f32 = 1.0;

/// An automatic gearbox shifts up at this share of the engine's greatest speed, with the throttle closed and open.
const UPSHIFT: [f32; 2] = [0.55, 0.92];

/// It shifts down once the lower gear would be at this share of that.
const DOWNSHIFT: f32 = 0.8;

/// The limiter takes the torque away over at least this share of the greatest speed.
const LIMITER_BAND: f32 = 0.02;

/// The engine and the pedals, as all the wheels together feel them.
#[derive(Clone, Copy, Default)]
pub(super) struct Output {
    pub torque: f32,
    /// A torque against their spin.
    pub drag: f32,
    pub inertia: f32,
    /// The brake pedal, from 0 to 1.
    pub brake: f32,
    /// One over the sum of the wheels' shares.
    pub share_scale: f32,
}

impl Output {
    /// Shifts gear, and sets the engine's speed. `speed` is the vehicle's over its ground, and `metre` the length unit.
    pub fn of<D: Dim>(
        spec: &Vehicle<D>,
        controls: &Controls,
        state: &mut VehicleState<D>,
        speed: f32,
        metre: f32,
        dt: f32,
    ) -> Self {
        let share_scale = spec.wheels.iter().map(|wheel| wheel.drive).sum::<f32>().inverse_or_zero();
        let (mut spin, mut road_spin) = (0.0, 0.0);
        for (wheel, own) in spec.wheels.iter().zip(&state.wheels) {
            spin += wheel.drive * share_scale * own.spin;
            road_spin += wheel.drive * share_scale * speed / wheel.radius;
        }
        let is_moving = speed.abs() > REVERSING_SPEED * metre;
        let is_opposed = controls.gear.is_none() && is_moving && controls.throttle * speed < 0.0;
        let (throttle, brake) = if is_opposed {
            (0.0, controls.throttle.abs().at_least(controls.brake))
        } else {
            (controls.throttle, controls.brake)
        };

        let ([idle, greatest], inertia) = (spec.engine.speeds(), spec.engine.inertia.unwrap_or_default());
        let gear =
            controls.gear.unwrap_or_else(|| choose_gear(&spec.gearbox, state.gear, throttle, road_spin / greatest));
        state.shifting =
            if gear != state.gear && is_moving { spec.gearbox.shift_time } else { (state.shifting - dt).at_least(0.0) };
        state.gear = gear;

        let (ratio, throttle) = (spec.gearbox.ratio(gear), throttle.abs());
        let engine_speed = if gear == 0 { idle + throttle * (greatest - idle) } else { ratio * spin };
        state.engine_speed = engine_speed.clamped(idle, greatest);
        let is_coasting = engine_speed > idle && brake == 0.0 && controls.handbrake == 0.0;
        if gear == 0 || state.shifting > 0.0 || !(throttle > 0.0 || is_coasting) {
            return Self { brake, share_scale, ..Self::default() };
        }
        let torque = spec.engine.torque_at(state.engine_speed);
        // A band that one step could cross would make the limiter chatter.
        let wheels =
            spec.wheels.iter().filter(|wheel| wheel.drive > 0.0).filter_map(|wheel| wheel.inertia).sum::<f32>();
        let band =
            (torque * dt * (inertia + wheels / (ratio * ratio)).inverse_or_zero()).at_least(LIMITER_BAND * greatest);
        let braking = spec.engine.braking.unwrap_or_default() * (state.engine_speed - idle) / (greatest - idle);
        let net = throttle * torque * ((greatest - engine_speed) / band).clamped(0.0, 1.0) - (1.0 - throttle) * braking;
        let (torque, drag) = (net.at_least(0.0) * ratio, (-net).at_least(0.0) * ratio.abs());
        Self { torque, drag, inertia: inertia * ratio * ratio, brake, share_scale }
    }
}

/// `pace` is the spin of wheels that do not slip, over the engine's greatest speed.
fn choose_gear(gearbox: &Gearbox, gear: i8, throttle: f32, pace: f32) -> i8 {
    if throttle < 0.0 || (throttle == 0.0 && gear < 0) {
        return -1;
    }
    let (mut gear, limit) = (gear.max(1), UPSHIFT[0] + throttle * (UPSHIFT[1] - UPSHIFT[0]));
    while usize::from(gear.unsigned_abs()) < gearbox.ratios.len() && pace * gearbox.ratio(gear) > limit {
        gear += 1;
    }
    while gear > 1 && pace * gearbox.ratio(gear - 1) < DOWNSHIFT * limit {
        gear -= 1;
    }
    gear
}
