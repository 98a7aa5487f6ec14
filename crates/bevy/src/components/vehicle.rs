//! Vehicles on cast wheels.

use super::mirror_enum;
use crate::dimension::Dimension;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;

/// Gives a dynamic body wheels and a drivetrain, which [`VehicleControls`] drive. The wheels are no bodies: each is
/// cast down along its suspension. What is `None` follows the chassis's mass, so a toy and a truck drive alike.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, Clone)]
#[require(VehicleControls, VehicleState)]
#[doc(alias = "Car")]
pub struct Vehicle<D: Dimension> {
    /// Which way it faces, in its own axes; by default Bevy's forward, -z, or x in 2D.
    pub forward: D::Vector,
    /// With none it gets a car's, fitted under the chassis: left and right at the front, which steer, and then at the
    /// rear. In 2D it gets a front and a rear one.
    pub wheels: Vec<Wheel<D>>,
    /// Pairs of wheels with an anti-roll bar and a differential; by default only fitted wheels have any.
    pub axles: Vec<Axle>,
    /// Points `[speed, torque]` of its engine at full throttle (rad/s, N m), by rising speed.
    pub torque_curve: Option<Vec<[f32; 2]>>,
    /// The engine's speed over the wheels' in each forward gear; by default six, from 13 to 2.9.
    pub gear_ratios: Option<Vec<f32>>,
    /// Whether the brakes ease off before a wheel locks; true by default.
    pub abs: bool,
    /// Whether a wheel gets only the torque that its tyre can take; true by default.
    pub traction_control: bool,
}

impl<D: Dimension> Default for Vehicle<D> {
    fn default() -> Self {
        let forward = D::truncate(if D::HAS_DEPTH { Vec3::NEG_Z } else { Vec3::X });
        let (wheels, axles, torque_curve, gear_ratios) = Default::default();
        Self { forward, wheels, axles, torque_curve, gear_ratios, abs: true, traction_control: true }
    }
}

/// One wheel of a [`Vehicle`]. Its lengths do not follow scale. Its *load* is its share of the chassis's weight.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Clone)]
pub struct Wheel<D: Dimension> {
    /// Its hub at rest, from the chassis's origin (m).
    pub position: D::Vector,
    /// Its radius (m).
    pub radius: f32,
    /// Its angle at full left steering (rad); 0 by default.
    pub steering: f32,
    /// Its share of the engine's torque, against those of the other wheels; 1 by default.
    pub drive: f32,
    /// Its spring (N/m). By default its load would compress that by a third of its radius.
    pub stiffness: Option<f32>,
    /// Its damper (N s/m); half of critical by default.
    pub damping: Option<f32>,
    /// How far it can drop (m); a third of its radius by default.
    pub droop: Option<f32>,
    /// How far it can rise before its bump stop (m); half its radius by default.
    pub bump: Option<f32>,
    /// Its brake's torque (N m). By default that can lock it.
    pub brake: Option<f32>,
    /// Its tyre's friction, which combines with the ground's; 1.7 by default.
    pub friction: f32,
    /// The track that it runs in, as on a tank; none by default.
    pub track: Option<Track>,
}

impl<D: Dimension> Wheel<D> {
    /// A driven wheel that does not steer.
    pub fn new(position: D::Vector, radius: f32) -> Self {
        let scruff::Wheel { steering, drive, stiffness, damping, droop, bump, brake, tyre, .. } =
            scruff::Wheel::<D::Engine>::new(D::to_point(position), radius);
        let (friction, track) = (tyre.friction, None);
        Self { position, radius, steering, drive, stiffness, damping, droop, bump, brake, friction, track }
    }
}

mirror_enum! {
    /// One of a tracked vehicle's two tracks. All the wheels of one have the same speed.
    Track {
        /// The one on its left.
        Left,
        /// The one on its right.
        Right,
    }
}

/// Two of a [`Vehicle`]'s wheels, with an anti-roll bar and a differential between them.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Default, Clone)]
pub struct Axle {
    /// Their indices.
    pub wheels: [usize; 2],
    /// The bar's force for each metre that one is compressed more than the other (N/m); by default half a spring's.
    pub anti_roll: Option<f32>,
    /// The most torque that the differential passes to the slower wheel (N m); by default 0, which is open.
    pub locking: f32,
}

/// What a [`Vehicle`]'s driver does, until it is changed; nothing by default.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
pub struct VehicleControls {
    /// From -1 to 1. With automatic gears its sign is the way to go, and it brakes a vehicle that goes the other way.
    pub throttle: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// From 0 to 1.
    pub handbrake: f32,
    /// From -1, right, to 1, left. It takes effect at once, so smooth a key press.
    pub steering: f32,
    /// A gear to hold: -1 for reverse, 0 for neutral, and 1 for the first. By default the gearbox chooses.
    pub gear: Option<i8>,
}

/// How a [`Vehicle`] is doing, to read.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
#[non_exhaustive]
pub struct VehicleState {
    /// Its forward speed (m/s).
    pub speed: f32,
    /// The gear that it is in.
    pub gear: i8,
    /// Its engine's speed (rad/s).
    pub engine_speed: f32,
    /// How many of its wheels touch the ground.
    pub grounded_wheels: usize,
}

/// Has a child of a [`Vehicle`] rise, steer and roll with the wheel of this index. At rest it has the chassis's axes,
/// so put a mesh whose axle lies across the vehicle on it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct FollowWheel(pub usize);
