//! A vehicle's defaults. They scale with its chassis, so a toy, a lorry and a car in pixels all drive alike.

use super::View;
use crate::base::{Dim, Error};
use crate::store::{Axle, BodyType, Tyre, Vehicle, Wheel};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Pose, Vect};

/// The gravity (m/s²) that springs and brakes are sized for, where the world's is weaker than a tenth of it.
const EARTH: f32 = 9.81;

/// A fitted wheel's radius, and its distance from the middle, as shares of the chassis's length.
const RADIUS_SHARE: f32 = 0.09;
const REACH_SHARE: f32 = 0.32;

/// A fitted wheel's hub is this share of its radius above the chassis's floor.
const HUB_SHARE: f32 = 0.3;

/// How far fitted front wheels steer (rad).
const STEERING_LOCK: f32 = 0.6;

/// Fitted rear tyres have this many times the friction of the front ones, so the car runs wide before it spins.
const REAR_FRICTION: f32 = 1.25;

/// A wheel's inertia is that of this share of its load at its rim, and the engine's that of this share of the chassis.
const WHEEL_MASS_SHARE: f32 = 0.04;
const ENGINE_MASS_SHARE: f32 = 0.001;

/// A brake can take this many times its wheel's load at the rim.
const BRAKE_LOADS: f32 = 2.0;

/// The engine's speeds (rad/s), each with its torque as a share of the chassis's weight at a wheel's rim.
const CURVE: [[f32; 2]; 4] = [[90.0, 0.04], [250.0, 0.058], [470.0, 0.062], [680.0, 0.05]];

const TRACK_STEERING: f32 = 3.0;

/// Checks a vehicle, and fills in all that it leaves open.
pub(super) fn with_defaults<D: Dim>(view: View<'_, D>, mut vehicle: Vehicle<D>) -> Result<Vehicle<D>, Error> {
    let (body, settings) = (vehicle.chassis.0.index, view.store.settings());
    if view.store.body(body).spec.body_type != BodyType::Dynamic {
        return Err(Error::NotDynamic(vehicle.chassis));
    }
    let (gravity, earth) = (settings.gravity_vector(), EARTH * settings.length_unit);
    vehicle.check_axes(Vect::<D>::axis(1) * if gravity[1] > 0.0 { -1.0 } else { 1.0 })?;
    if vehicle.wheels.is_empty() {
        fit_wheels(view, &mut vehicle);
    }
    vehicle.check()?;

    let (mass, fall) = (view.store.body(body).mass, gravity.length() * view.store.body(body).spec.gravity_scale.abs());
    let sizing = if fall < 0.1 * earth { earth } else { fall };
    let shares = load_shares(&vehicle, view.solver.params(body).center);
    for (wheel, share) in vehicle.wheels.iter_mut().zip(shares) {
        let (load, radius) = (mass * share, wheel.radius);
        let stiffness = *wheel.stiffness.get_or_insert(load * sizing / (radius / 3.0));
        wheel.damping.get_or_insert((stiffness * load).sqrt());
        wheel.preload.get_or_insert(load * fall);
        wheel.droop.get_or_insert(radius / 3.0);
        wheel.bump.get_or_insert(radius / 2.0);
        wheel.width.get_or_insert(radius / 1.5);
        wheel.inertia.get_or_insert(WHEEL_MASS_SHARE * load * radius * radius);
        wheel.brake.get_or_insert(BRAKE_LOADS * load * sizing * radius);
        wheel.handbrake.get_or_insert(if wheel.steering == 0.0 { BRAKE_LOADS * load * sizing * radius } else { 0.0 });
    }
    for axle in &mut vehicle.axles {
        let springs = axle.wheels.map(|wheel| vehicle.wheels[wheel].stiffness.unwrap_or_default());
        axle.anti_roll.get_or_insert(0.25 * (springs[0] + springs[1]));
    }
    let radius = vehicle.wheels.iter().map(|wheel| wheel.radius).sum::<f32>() / vehicle.wheels.len() as f32;
    let engine = &mut vehicle.engine;
    engine.curve.get_or_insert_with(|| CURVE.map(|[speed, share]| [speed, share * mass * sizing * radius]).to_vec());
    engine.inertia.get_or_insert(ENGINE_MASS_SHARE * mass * radius * radius);
    engine.braking = engine.braking.or(Some(0.1 * engine.peak_torque()));
    vehicle.track_steering.get_or_insert(TRACK_STEERING * settings.length_unit);
    vehicle.check()?;
    Ok(vehicle)
}

/// Gives a vehicle the wheels of a car. A chassis with no solid shape is taken to be of a car's size.
fn fit_wheels<D: Dim>(View { store, .. }: View<'_, D>, vehicle: &mut Vehicle<D>) {
    let axes @ [forward, up, left] = vehicle.axes();
    let solids = store
        .body(vehicle.chassis.0.index)
        .shapes
        .iter()
        .map(|&shape| store.shape(shape))
        .filter(|shape| shape.spec.is_solid());
    let span = |direction: Vect<D>| {
        let turn = Pose::new(Linear::zero(), D::rotation_between(direction, Linear::axis(0)));
        let bounds = solids.clone().map(|shape| shape.geometry.bounds(&(turn * shape.spec.pose)));
        bounds.reduce(|all, one| Aabb::union(&all, &one)).map(|bounds| [bounds.min[0], bounds.max[0]])
    };
    let [[rear, front], [floor, _], [right, left_side]] = [0, 1, 2].map(|axis| {
        let half = [2.0, 0.4, 0.9][axis] * store.settings().length_unit;
        if axis < D::DIM { span(axes[axis]).unwrap_or([-half, half]) } else { [0.0; 2] }
    });
    let radius = RADIUS_SHARE * (front - rear);
    for (reach, steering, friction) in [(REACH_SHARE, STEERING_LOCK, 1.0), (-REACH_SHARE, 0.0, REAR_FRICTION)] {
        let middle = forward * (0.5 * (front + rear) + reach * (front - rear)) + up * (floor + HUB_SHARE * radius);
        let (first, tyre) = (vehicle.wheels.len(), Tyre::new().friction(friction * Tyre::new().friction));
        let wheel = |&side: &f32| {
            Wheel::new(middle + left * side, radius).steering(if D::DIM == 3 { steering } else { 0.0 }).tyre(tyre)
        };
        vehicle.wheels.extend([left_side, right][..D::DIM - 1].iter().map(wheel));
        let is_paired = vehicle.axles.iter().any(|axle| axle.wheels == [first, first + 1]);
        vehicle.axles.extend((D::DIM == 3 && !is_paired).then(|| Axle::new(first, first + 1)));
    }
}

/// Each wheel's share of the weight: as even as balances it about `center`.
fn load_shares<D: Dim>(vehicle: &Vehicle<D>, center: Vect<D>) -> Vec<f32> {
    let ([forward, _, left], count) = (vehicle.axes(), vehicle.wheels.len() as f32);
    let mut shares = vec![1.0 / count; vehicle.wheels.len()];
    for axis in [forward, left] {
        let offsets = || vehicle.wheels.iter().map(|wheel| (D::vector_in(wheel.position) - center).dot(axis));
        let mean = offsets().sum::<f32>() / count;
        let spread = offsets().map(|offset| (offset - mean) * (offset - mean)).sum::<f32>();
        // Wheels in one line cannot balance what is beside it.
        let slope = if spread > 1e-6 * mean * mean { mean * spread.inverse_or_zero() } else { 0.0 };
        shares.iter_mut().zip(offsets()).for_each(|(share, offset)| *share -= slope * (offset - mean));
    }
    shares.iter_mut().for_each(|share| *share = share.clamped(0.1 / count, 1.0));
    shares
}
