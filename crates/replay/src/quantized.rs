//! A moment, quantised into tables of integers. `viewer/tables.js` has the same columns and units.
//!
//! Whatever the viewer shows as a number is rounded here, once, and to a power of ten. So every digit is a true one.

use crate::bytes::{Bytes, take_number};
use crate::framing::Bounds;
use crate::meshes::{Form, Meshes};
use crate::moment::{BodyState, Contact, GroupState, JointState, Moment, PairState, Part, Pose, ShapeState};
use crate::table::{Rows, Table};
use crate::thing::Thing;
use scruff_math::prelude::*;
use scruff_math::{Quat, Vec3, libm};
use scruff_world::{BodyId, BodyType, GroupId, Interaction, JointId, ShapeId};
use std::collections::HashMap;

/// The quantum of a position, in the power of ten of the world's units that is nearest below a metre.
const POSITION: f64 = 1e-4;
/// Of a quaternion, or an angle (rad).
const ROTATION: f64 = 1e-5;
/// Of a velocity, in the same unit as a position, or of a spin (rad/s).
const SPEED: f64 = 1e-3;
/// Of a contact's offset from its body, in that unit too.
const OFFSET: f64 = 4e-3;
/// Of a unit vector.
const DIRECTION: f64 = 1.0 / 24.0;
/// The significant digits of an energy, of a pair's force, and of a joint's force or torque.
const ENERGY_DIGITS: u32 = 4;
const PAIR_DIGITS: u32 = 3;
const JOINT_DIGITS: u32 = 5;
/// Makes the decimal exponent of any `f32` positive.
const EXPONENT_BIAS: i64 = 50;
/// The largest count of quanta, so that JavaScript's numbers hold any difference of two.
const MOST: i64 = 1 << 48;

const STATIC: i64 = 1;
/// The bit of a shape's flags that says that it is a part of a vehicle, and so has no id.
const IS_WHEEL: i64 = 8;

/// The first cell of a row that is in use is not zero. An id takes two cells, and a bare `f32` is stored as its bits.
#[derive(Clone, Debug, Default)]
pub(crate) struct QuantizedFrame {
    /// Type, id, asleep, position, rotation (in 2D its angle), velocity, spin, speed, two energies, mass.
    bodies: Table<21>,
    /// Mesh, id, body's row, role, colour, flags, group's row plus 1; as bits the scale, position, rotation, density,
    /// friction and restitution; then for each interaction how its group and its mask differ from the default.
    shapes: Table<33>,
    /// Type plus 1, id, flags, the bodies' rows, the anchor in each one's frame, the sheaves, angle, travel, the
    /// force's size and direction, torque, and the breaking force as bits.
    joints: Table<26>,
    /// 1, id, whether it ignores, parent's row plus 1.
    groups: Table<5>,
    /// Interaction plus 1, the shapes' rows, whether it is ignored, depth, the force's size and direction, and the
    /// offset of a fluid's centroid from the first body.
    pairs: Table<12>,
    /// Pair's row plus 1, the offset from its first body, the normal.
    contacts: Table<7>,
}

impl QuantizedFrame {
    /// Each table's delta is a block, so that the viewer can follow one table through a run and skip the others.
    pub fn delta_from(&self, before: &Self) -> Box<[u8]> {
        let mut out = Bytes::default();
        out.block_of(|out| self.bodies.write_delta(&before.bodies, out));
        out.block_of(|out| self.shapes.write_delta(&before.shapes, out));
        out.block_of(|out| self.joints.write_delta(&before.joints, out));
        out.block_of(|out| self.groups.write_delta(&before.groups, out));
        out.block_of(|out| self.pairs.write_delta(&before.pairs, out));
        out.block_of(|out| self.contacts.write_delta(&before.contacts, out));
        out.0.into()
    }

    pub fn apply_delta(&mut self, mut bytes: &[u8]) {
        let mut block = || {
            let length = take_number(&mut bytes) as usize;
            bytes.split_off(..length).unwrap_or_default()
        };
        self.bodies.apply_delta(&mut block());
        self.shapes.apply_delta(&mut block());
        self.joints.apply_delta(&mut block());
        self.groups.apply_delta(&mut block());
        self.pairs.apply_delta(&mut block());
        self.contacts.apply_delta(&mut block());
    }

    pub fn things(&self) -> impl Iterator<Item = Thing> {
        let bodies = self.bodies.rows().map(|row| BodyId::from_bits(id_in(row)).into());
        let joints = self.joints.rows().map(|row| JointId::from_bits(id_in(row)).into());
        let groups = self.groups.rows().map(|row| GroupId::from_bits(id_in(row)).into());
        bodies.chain(self.own_shapes().map(|row| ShapeId::from_bits(id_in(row)).into())).chain(joints).chain(groups)
    }

    pub fn meshes(&self) -> impl Iterator<Item = u32> {
        self.shapes.rows().map(|row| row[0] as u32)
    }

    fn own_shapes(&self) -> impl Iterator<Item = &[i64; 33]> {
        self.shapes.rows().filter(|row| row[6] & IS_WHEEL == 0)
    }

    /// For each bounded shape that is `wanted`, itself or by its body: those two, its bounds, and whether it is static.
    pub fn places(
        &self,
        units: Units,
        meshes: &Meshes,
        wanted: impl Fn(Thing) -> bool,
    ) -> impl Iterator<Item = ([Thing; 2], (Bounds, bool))> {
        self.own_shapes().filter_map(move |shape| {
            let body = &self.bodies.0[shape[3] as usize];
            let things = [ShapeId::from_bits(id_in(shape)).into(), BodyId::from_bits(id_in(body)).into()];
            let mesh = things.into_iter().any(&wanted).then(|| meshes.get(shape[0] as u32))?;
            let float = |first: usize| move |index: usize| f32::from_bits(shape[first + index] as u32);
            let scaled = |first: usize, unit: f64| move |index: usize| (body[first + index] as f64 * unit) as f32;
            let rotation = match units.dimensions {
                2 => Quat::from_scaled_axis(Vec3::axis(2) * scaled(7, ROTATION)(0)),
                _ => Quat::from_parts(Linear::from_fn(scaled(7, ROTATION))),
            };
            let pose = Pose::new(Vec3::from_fn(scaled(4, POSITION * units.length())), rotation)
                * Pose::new(Vec3::from_fn(float(11)), Quat::from_parts(Linear::from_fn(float(14))));
            let bounds = mesh.bounds(Vec3::from_fn(float(8)), &pose);
            (mesh.form != Form::Plane).then_some((things, (bounds, body[0] == STATIC)))
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Units {
    pub dimensions: usize,
    /// How many of the world's units make a metre.
    pub metre: f32,
}

impl Units {
    /// The power of ten that is nearest below a metre, which as an `f32` may itself be just short of one.
    pub fn decade(self) -> i32 {
        (libm::log10(self.metre.into()) + 1e-6).floor() as i32
    }

    fn length(self) -> f64 {
        libm::exp10(self.decade().into())
    }
}

/// Quantises moments, and keeps each thing in its row so that the deltas between them are small.
#[derive(Debug, Default)]
pub(crate) struct Quantizer {
    bodies: Rows<BodyId>,
    shapes: Rows<Part>,
    joints: Rows<JointId>,
    groups: Rows<GroupId>,
    pairs: Rows<[ShapeId; 2]>,
    contacts: Rows<([ShapeId; 2], usize)>,
}

impl Quantizer {
    pub fn quantize(&mut self, moment: &Moment, units: Units) -> QuantizedFrame {
        let length = units.length();
        let bodies =
            self.bodies.fill(&moment.bodies, |body| body.id, |body| body_cells(body, units.dimensions, length));
        let row = |id: BodyId| self.bodies.get(id).unwrap_or_default() as i64;
        let poses: HashMap<_, _> = moment.bodies.iter().map(|body| (body.id, body.pose)).collect();
        let pose = |id: BodyId| poses.get(&id).copied().unwrap_or_default();

        // A group's cells need the row of its parent, which may come after it.
        self.groups.fill(&moment.groups, |group| group.id, |_| []);
        let group_rows = self.groups.clone();
        let group = |id: Option<GroupId>| id.and_then(|id| group_rows.get(id)).map_or(0, |row| row as i64 + 1);
        let group_cells = |&GroupState { id, ignores, parent }: &GroupState| {
            joined([&[1], &halves(id.to_bits()), &[ignores.into(), group(parent)]])
        };
        let groups = self.groups.fill(&moment.groups, |group| group.id, group_cells);

        let shape =
            |shape: &ShapeState| shape_cells(shape, row(moment.bodies[shape.body].id), group(shape.traits.group));
        let shapes = self.shapes.fill(&moment.shapes, |shape| shape.id, shape);
        let joint = |joint: &JointState| joint_cells(joint, joint.bodies.map(row), joint.bodies.map(pose), length);
        let joints = self.joints.fill(&moment.joints, |joint| joint.id, joint);

        let offset = |point: Vec3, pair: &PairState| quanta((point - pose(pair.bodies[0]).position).0, OFFSET * length);
        let pair_cells = |pair: &PairState| {
            let kind = Interaction::ALL.iter().position(|&kind| kind == pair.interaction).unwrap_or_default() as i64;
            let rows = pair.shapes.map(|id| self.shapes.get(Part::Shape(id)).unwrap_or_default() as i64);
            let (depth, centroid) = (quanta([pair.depth], POSITION * length), pair.centroid.map(|at| offset(at, pair)));
            let force = force_cells(pair.force, PAIR_DIGITS);
            joined([&[kind + 1], &rows, &[pair.is_ignored.into()], &depth, &force, &centroid.unwrap_or_default()])
        };
        let pairs = self.pairs.fill(&moment.pairs, |pair| pair.shapes, pair_cells);
        let contact_cells = |contact: &Contact| {
            let pair = &moment.pairs[contact.pair];
            let row = self.pairs.get(pair.shapes).unwrap_or_default() as i64;
            joined([&[row + 1], &offset(contact.point, pair), &quanta(contact.normal.0, DIRECTION)])
        };
        let id = |contact: &Contact| (moment.pairs[contact.pair].shapes, contact.index);
        let contacts = self.contacts.fill(&moment.contacts, id, contact_cells);
        QuantizedFrame { bodies, shapes, joints, groups, pairs, contacts }
    }
}

fn body_cells(body: &BodyState, dimensions: usize, length: f64) -> [i64; 21] {
    let body_type = match body.body_type {
        BodyType::Static => STATIC,
        BodyType::Dynamic => 3,
        _ => 2,
    };
    let rotation = if dimensions == 2 { [body.angle, 0.0, 0.0, 0.0] } else { body.pose.rotation.parts().0 };
    joined([
        &[body_type],
        &halves(body.id.to_bits()),
        &[body.asleep.into()],
        &quanta(body.pose.position.0, POSITION * length),
        &quanta(rotation, ROTATION),
        &quanta(body.velocity.0, SPEED * length),
        &quanta(body.spin.0, SPEED),
        &quanta([size(body.velocity)], SPEED * length),
        &body.energies.map(|energy| significant(energy, ENERGY_DIGITS)),
        &[bits(body.mass)],
    ])
}

fn shape_cells(shape: &ShapeState, body: i64, group: i64) -> [i64; 33] {
    let traits = &shape.traits;
    let (id, wheel) = if let Part::Shape(id) = shape.id { (id.to_bits(), 0) } else { (0, IS_WHEEL) };
    let flags = flags([traits.is_sensor, traits.is_fluid, traits.is_one_way]) | wheel;
    let filter = [Interaction::Sensor, Interaction::Fluid, Interaction::Collision]
        .map(|kind| [halves(traits.filter.group(kind) ^ 1), halves(!traits.filter.mask(kind))]);
    joined([
        &[shape.mesh.into()],
        &halves(id),
        &[body, shape.role as i64, shape.color.into(), flags, group],
        &shape.scale.0.map(bits),
        &shape.pose.position.0.map(bits),
        &shape.pose.rotation.parts().0.map(bits),
        &[traits.density, traits.friction, traits.restitution].map(bits),
        filter.as_flattened().as_flattened(),
    ])
}

fn joint_cells(joint: &JointState, bodies: [i64; 2], poses: [Pose; 2], length: f64) -> [i64; 26] {
    let path = joint.path;
    let is_pulley = path[1] != path[0] || path[2] != path[3];
    let sheaves = if is_pulley { [path[1], path[2]] } else { [Vec3::zero(); 2] };
    let points = [poses[0].untransform(path[0]), poses[1].untransform(path[3]), sheaves[0], sheaves[1]];
    joined([
        &[joint.joint_type as i64 + 1],
        &halves(joint.id.to_bits()),
        &[flags([joint.collides, is_pulley, joint.angle.is_some(), joint.travel.is_some()])],
        &bodies,
        points.map(|point| quanta(point.0, POSITION * length)).as_flattened(),
        &quanta([joint.angle.unwrap_or_default()], ROTATION),
        // A joint that has no travel has the gap between its anchors in its place.
        &quanta([joint.travel.map_or(size(path[3] - path[0]), f64::from)], POSITION * length),
        &force_cells(joint.force, JOINT_DIGITS),
        &[significant(size(joint.torque), JOINT_DIGITS), bits(joint.break_force)],
    ])
}

fn force_cells(force: Vec3, digits: u32) -> [i64; 4] {
    joined([&[significant(size(force), digits)], &quanta(force.normalized_or(Vec3::zero()).0, DIRECTION)])
}

fn size(vector: Vec3) -> f64 {
    vector.0.iter().map(|&part| f64::from(part) * f64::from(part)).sum::<f64>().sqrt()
}

/// A number with so many significant digits: its biased decimal exponent followed by those digits, and its sign.
pub(crate) fn significant(value: impl Into<f64>, digits: u32) -> i64 {
    let value: f64 = value.into();
    if !(1e-45..1e45).contains(&value.abs()) {
        return 0;
    }
    let (exponent, end) = (libm::log10(value.abs()).floor(), 10i64.pow(digits));
    let leading = (value.abs() / libm::exp10(exponent + 1.0 - f64::from(digits))).round() as i64;
    let (carry, leading) = if leading >= end { (1, end / 10) } else { (0, leading) };
    ((exponent as i64 + carry + EXPONENT_BIAS) * end + leading) * value.signum() as i64
}

fn quanta<const N: usize>(values: [impl Into<f64>; N], unit: f64) -> [i64; N] {
    values.map(|value| ((value.into() / unit).round() as i64).clamp(-MOST, MOST))
}

fn bits(value: f32) -> i64 {
    value.to_bits().into()
}

/// The first is the lowest bit.
fn flags<const N: usize>(flags: [bool; N]) -> i64 {
    flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | i64::from(flag))
}

fn halves(bits: u64) -> [i64; 2] {
    [(bits & 0xFFFF_FFFF) as i64, (bits >> 32) as i64]
}

fn id_in(row: &[i64]) -> u64 {
    row[1] as u64 | (row[2] as u64) << 32
}

fn joined<const PARTS: usize, const WIDTH: usize>(parts: [&[i64]; PARTS]) -> [i64; WIDTH] {
    debug_assert_eq!(parts.iter().map(|part| part.len()).sum::<usize>(), WIDTH);
    let mut cells = parts.into_iter().flatten();
    std::array::from_fn(|_| cells.next().copied().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn significant_digits_are_those_that_formatting_gives() {
        let mut dice = fastrand::Rng::with_seed(2);
        let random = std::iter::repeat_with(|| (dice.f64() - 0.5) * libm::exp10(dice.i32(-30..30).into()));
        for value in random.take(10_000).chain([1.0, 1000.0, 0.001, 9.9996, -99_999.0]) {
            let text = format!("{:.3e}", value.abs()).replace('.', "");
            let (digits, exponent) = text.split_once('e').unwrap();
            let code = (exponent.parse::<i64>().unwrap() + EXPONENT_BIAS) * 10_000 + digits.parse::<i64>().unwrap();
            assert_eq!(significant(value, 4), code * value.signum() as i64, "{value}");
        }
    }
}
