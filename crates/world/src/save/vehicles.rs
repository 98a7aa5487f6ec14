//! Vehicles, as saved.

use super::plain::{Slots, Triple, existing, finite, padded, point, saved_enum, vector};
use super::{Checked, ensure};
use crate::base::{BodyId, Dim, ShapeId, check};
use crate::store::{
    Axle, Contents, Controls, Engine, Gearbox, Track, Tread, Tyre, Vehicle, VehicleRecord, VehicleState, Wheel,
    WheelState,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

saved_enum!(SavedTrack for Track: Left Right);

#[derive(Serialize, Deserialize)]
pub(super) struct SavedVehicle {
    chassis: u32,
    forward: Triple,
    up: Triple,
    wheels: Vec<SavedWheel>,
    /// Each one's wheels, its anti-roll bar and its locking.
    axles: Vec<([usize; 2], f32, f32)>,
    curve: Vec<[f32; 2]>,
    engine_inertia: f32,
    engine_braking: f32,
    ratios: Vec<f32>,
    reverse: f32,
    shift_time: f32,
    ackermann: f32,
    abs: bool,
    traction_control: bool,
    track_steering: f32,
    /// Throttle, brake, handbrake and steering.
    controls: [f32; 4],
    held_gear: Option<i8>,
    gear: i8,
    shifting: f32,
    engine_speed: f32,
    unexplained: [[Triple; 2]; 2],
}

#[derive(Serialize, Deserialize)]
struct SavedWheel {
    position: Triple,
    radius: f32,
    /// Width, inertia, stiffness, damping, preload, droop, bump, brake and handbrake.
    sizes: [f32; 9],
    steering: f32,
    drive: f32,
    /// Friction, peak slip, peak angle, sliding and rolling resistance.
    tyre: [f32; 5],
    track: Option<SavedTrack>,
    /// Spin, angle, and compression as it is and on level ground.
    motion: [f32; 4],
    forces: [f32; 3],
    slip: [f32; 2],
    /// The shape, the face and the normal.
    tread: Option<(u64, u32, Triple)>,
}

impl SavedWheel {
    fn of<D: Dim>((wheel, state): (&Wheel<D>, &WheelState<D>)) -> Self {
        let Wheel {
            position,
            radius,
            width,
            inertia,
            stiffness,
            damping,
            preload,
            droop,
            bump,
            steering,
            drive,
            brake,
            handbrake,
            tyre,
            track,
        } = *wheel;
        let WheelState { spin, angle, compression, on_level, forces, slip, tread } = *state;
        Self {
            position: padded(D::vector_in(position)),
            radius,
            sizes: [width, inertia, stiffness, damping, preload, droop, bump, brake, handbrake]
                .map(Option::unwrap_or_default),
            steering,
            drive,
            tyre: [tyre.friction, tyre.peak_slip, tyre.peak_angle, tyre.sliding, tyre.rolling_resistance],
            track: track.map(SavedTrack::of),
            motion: [spin, angle, compression, on_level],
            forces,
            slip,
            tread: tread.map(|tread| (tread.shape.to_bits(), tread.face, padded(tread.normal))),
        }
    }

    fn read<D: Dim>(&self) -> Checked<(Wheel<D>, WheelState<D>)> {
        let Self { radius, steering, drive, motion: [spin, angle, compression, on_level], forces, slip, .. } = *self;
        [&self.motion[..], &forces, &slip].into_iter().try_for_each(finite)?;
        let [width, inertia, stiffness, damping, preload, droop, bump, brake, handbrake] = self.sizes.map(Some);
        let [friction, peak_slip, peak_angle, sliding, rolling_resistance] = self.tyre;
        let (tyre, track) =
            (Tyre { friction, peak_slip, peak_angle, sliding, rolling_resistance }, self.track.map(SavedTrack::read));
        let position = point::<D>(self.position)?;
        let tread = |(shape, face, normal)| -> Checked<_> {
            Ok(Tread { shape: ShapeId::from_bits(shape), face, normal: check::direction("normal", vector(normal)?)? })
        };
        Ok((
            Wheel {
                position,
                radius,
                width,
                inertia,
                stiffness,
                damping,
                preload,
                droop,
                bump,
                steering,
                drive,
                brake,
                handbrake,
                tyre,
                track,
            },
            WheelState { spin, angle, compression, on_level, forces, slip, tread: self.tread.map(tread).transpose()? },
        ))
    }
}

impl SavedVehicle {
    pub fn of<D: Dim>(record @ VehicleRecord { spec, controls, state }: &VehicleRecord<D>) -> Self {
        Self {
            chassis: record.body(),
            forward: padded(spec.axes()[0]),
            up: padded(spec.axes()[1]),
            wheels: spec.wheels.iter().zip(&state.wheels).map(SavedWheel::of).collect(),
            axles: spec
                .axles
                .iter()
                .map(|axle| (axle.wheels, axle.anti_roll.unwrap_or_default(), axle.locking))
                .collect(),
            curve: spec.engine.points().to_vec(),
            engine_inertia: spec.engine.inertia.unwrap_or_default(),
            engine_braking: spec.engine.braking.unwrap_or_default(),
            ratios: spec.gearbox.ratios.clone(),
            reverse: spec.gearbox.reverse,
            shift_time: spec.gearbox.shift_time,
            ackermann: spec.ackermann,
            abs: spec.abs,
            traction_control: spec.traction_control,
            track_steering: spec.track_steering.unwrap_or_default(),
            controls: [controls.throttle, controls.brake, controls.handbrake, controls.steering],
            held_gear: controls.gear,
            gear: state.gear,
            shifting: state.shifting,
            engine_speed: state.engine_speed,
            unexplained: state.unexplained.map(|(linear, angular)| [padded(linear), padded(angular)]),
        }
    }

    fn record<D: Dim>(&self, contents: &Contents<D>) -> Checked<VehicleRecord<D>> {
        let Self { ackermann, abs, traction_control, reverse, shift_time, gear, shifting, engine_speed, .. } = *self;
        let (wheels, states) = self.wheels.iter().map(SavedWheel::read).collect::<Checked<(Vec<_>, Vec<_>)>>()?;
        let mut spec = Vehicle {
            chassis: BodyId(contents.bodies.key_at(existing(&contents.bodies, self.chassis)?)),
            forward: point::<D>(self.forward)?,
            up: None,
            wheels,
            axles: self
                .axles
                .iter()
                .map(|&(wheels, bar, locking)| Axle { wheels, anti_roll: Some(bar), locking })
                .collect(),
            engine: Engine::new().curve(self.curve.clone()).inertia(self.engine_inertia).braking(self.engine_braking),
            gearbox: Gearbox { ratios: self.ratios.clone(), reverse, shift_time },
            ackermann,
            abs,
            traction_control,
            track_steering: Some(self.track_steering),
        };
        let [throttle, brake, handbrake, steering] = self.controls;
        let controls = Controls { throttle, brake, handbrake, steering, gear: self.held_gear };
        spec.check_axes(vector(self.up)?)?;
        spec.check()?;
        controls.check(&spec.gearbox)?;
        spec.gearbox.check_gear(gear)?;
        finite(&[shifting, engine_speed])?;
        let [[last, last_spin], [former, former_spin]] = self.unexplained;
        let unexplained = [(vector(last)?, vector(last_spin)?), (vector(former)?, vector(former_spin)?)];
        let state = VehicleState { gear, shifting, engine_speed, unexplained, wheels: states };
        Ok(VehicleRecord { spec: Arc::new(spec), controls, state })
    }
}

/// Once the bodies and shapes are there.
pub(super) fn read<D: Dim>(contents: &mut Contents<D>, vehicles: &Slots<SavedVehicle>) -> Checked {
    contents.vehicles = vehicles.map(|vehicle| vehicle).try_map(|vehicle| vehicle.record(contents))?;
    for (key, vehicle) in contents.vehicles.iter() {
        ensure(contents.bodies[vehicle.body()].vehicle.replace(key.index).is_none(), "two vehicles have one chassis")?;
    }
    Ok(())
}
