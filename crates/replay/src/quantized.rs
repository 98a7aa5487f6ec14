//! A moment, quantised into four tables of integers. `viewer/delta_stream.js` has the same columns and units.

use crate::bytes::Bytes;
use crate::moment::{BodyState, Contact, JointState, Moment, Part, ShapeState};
use crate::table::{Rows, Table};
use scruff_math::Vec3;
use scruff_math::prelude::*;
use scruff_world::{BodyId, BodyType, JointId, ShapeId};
use std::collections::HashMap;

/// The quantum of a position (m).
const POSITION: f64 = 1e-4;
/// Of a quaternion.
const ROTATION: f64 = 1e-5;
/// Of a velocity (m/s) or a spin (rad/s).
const SPEED: f64 = 1e-3;
/// Of a contact's offset from its body (m).
const OFFSET: f64 = 4e-3;
/// Of a contact's normal.
const NORMAL: f64 = 1.0 / 24.0;
/// The largest count of quanta, so that JavaScript's numbers hold any difference of two.
const MOST: i64 = 1 << 48;

/// The first cell of a row that is in use is not zero. A bare `f32` is stored as its bits.
#[derive(Clone, Debug, Default)]
pub(crate) struct QuantizedFrame {
    /// Type, asleep, the id's halves, position, rotation, velocity, spin, mass.
    bodies: Table<18>,
    /// Mesh, body's row, role, colour; then scale, position and rotation as bits.
    shapes: Table<14>,
    /// 1, or 2 for a pulley; the bodies' rows, the anchor in each one's frame, and the sheaves.
    joints: Table<15>,
    /// 1, the bodies' rows, the offset from the first body, the normal.
    contacts: Table<9>,
}

impl QuantizedFrame {
    pub fn delta_from(&self, before: &Self) -> Box<[u8]> {
        let mut out = Bytes::default();
        self.bodies.write_delta(&before.bodies, &mut out);
        self.shapes.write_delta(&before.shapes, &mut out);
        self.joints.write_delta(&before.joints, &mut out);
        self.contacts.write_delta(&before.contacts, &mut out);
        out.0.into()
    }

    pub fn apply_delta(&mut self, mut bytes: &[u8]) {
        self.bodies.apply_delta(&mut bytes);
        self.shapes.apply_delta(&mut bytes);
        self.joints.apply_delta(&mut bytes);
        self.contacts.apply_delta(&mut bytes);
    }

    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        let rows = self.bodies.0.iter().filter(|row| row[0] != 0);
        rows.map(|row| BodyId::from_bits(row[2] as u64 | (row[3] as u64) << 32))
    }

    pub fn meshes(&self) -> impl Iterator<Item = u32> {
        self.shapes.0.iter().map(|row| row[0] as u32).filter(|&mesh| mesh != 0)
    }
}

/// Quantises moments, and keeps each thing in its row so that the deltas between them are small.
#[derive(Debug, Default)]
pub(crate) struct Quantizer {
    bodies: Rows<BodyId>,
    shapes: Rows<Part>,
    joints: Rows<JointId>,
    contacts: Rows<([ShapeId; 2], usize)>,
}

impl Quantizer {
    pub fn quantize(&mut self, moment: &Moment, metre: f32) -> QuantizedFrame {
        let metre = f64::from(metre);
        let bodies = self.bodies.fill(&moment.bodies, |body| body.id, |body| body_cells(body, metre));
        let row = |id: BodyId| self.bodies.get(id).unwrap_or_default() as i64;
        let poses: HashMap<_, _> = moment.bodies.iter().map(|body| (body.id, body.pose)).collect();
        let pose = |id: BodyId| poses.get(&id).copied().unwrap_or_default();

        let shape_cells = |shape: &ShapeState| {
            let head = [shape.mesh.into(), row(moment.bodies[shape.body].id), shape.role as i64, shape.color.into()];
            let [scale, position] = [shape.scale, shape.pose.position].map(|vector| vector.0.map(bits));
            joined([&head, &scale, &position, &shape.pose.rotation.parts().0.map(bits)])
        };
        let joint_cells = |&JointState { path, bodies: [first, second], .. }: &JointState| {
            let is_pulley = path[1] != path[0] || path[2] != path[3];
            let anchors = [pose(first).untransform(path[0]), pose(second).untransform(path[3])];
            let sheaves = if is_pulley { [path[1], path[2]] } else { [Vec3::zero(); 2] };
            let [a, b, c, d] =
                [anchors[0], anchors[1], sheaves[0], sheaves[1]].map(|at| quanta(at.0, POSITION * metre));
            joined([&[1 + i64::from(is_pulley), row(first), row(second)], &a, &b, &c, &d])
        };
        let contact_cells = |&Contact { bodies: [first, second], point, normal, .. }: &Contact| {
            let offset = quanta((point - pose(first).position).0, OFFSET * metre);
            joined([&[1, row(first), row(second)], &offset, &quanta(normal.0, NORMAL)])
        };
        QuantizedFrame {
            bodies,
            shapes: self.shapes.fill(&moment.shapes, |shape| shape.id, shape_cells),
            joints: self.joints.fill(&moment.joints, |joint| joint.id, joint_cells),
            contacts: self.contacts.fill(&moment.contacts, |contact| contact.id, contact_cells),
        }
    }
}

fn body_cells(body: &BodyState, metre: f64) -> [i64; 18] {
    let body_type = match body.body_type {
        BodyType::Static => 1,
        BodyType::Dynamic => 3,
        _ => 2,
    };
    let id = body.id.to_bits();
    joined([
        &[body_type, body.asleep.into(), (id & 0xFFFF_FFFF) as i64, (id >> 32) as i64],
        &quanta(body.pose.position.0, POSITION * metre),
        &quanta(body.pose.rotation.parts().0, ROTATION),
        &quanta(body.velocity.0, SPEED * metre),
        &quanta(body.spin.0, SPEED),
        &[bits(body.mass)],
    ])
}

fn quanta<const N: usize>(values: [f32; N], unit: f64) -> [i64; N] {
    values.map(|value| ((f64::from(value) / unit).round() as i64).clamp(-MOST, MOST))
}

fn bits(value: f32) -> i64 {
    value.to_bits().into()
}

fn joined<const PARTS: usize, const WIDTH: usize>(parts: [&[i64]; PARTS]) -> [i64; WIDTH] {
    let mut cells = parts.into_iter().flatten();
    std::array::from_fn(|_| cells.next().copied().unwrap_or_default())
}
