//! The second layer: what the engine remembers from step to step. Its lists run parallel to the description's.

use super::plain::{Triple, finite, padded, slots_of, vector};
use super::{Checked, ensure};
use crate::base::{Dim, MAX_VALUE, STEP_RANGE};
use crate::contact::{Baseline, ContactHead};
use crate::parts::Parts;
use scruff_filter::Interaction;
use scruff_math::prelude::*;
use scruff_math::{Aabb, Lanewise, floats, floats_mut, zeroed};
use scruff_narrowphase::PairCache;
use scruff_solver::{AxisState, BodyState, Color, ConstraintKind, Contact, Immersion, Loads, Seat};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// A few times the share of a number that rounding can cut off.
const ROUNDING: f32 = 1e-6;

/// Written before the caches. If one of the solver's records has grown or shrunk, they are of another version.
pub(super) fn record_sizes<D: Dim>() -> [u32; 5] {
    let contact = size_of::<Contact<D>>();
    [size_of::<BodyState<D>>(), size_of::<Loads<D>>(), size_of::<AxisState>(), contact, size_of::<Immersion<D>>()]
        .map(|size| size as u32)
}

#[derive(Serialize, Deserialize)]
pub(super) struct Caches {
    bodies: Vec<BodyCache>,
    /// Each shape's fat AABB, or zeros if it is not active.
    bounds: Vec<[Triple; 2]>,
    joints: Vec<JointCache>,
    pairs: Vec<PairMemory>,
}

/// One of the solver's records.
#[derive(Serialize, Deserialize)]
struct Numbers(Vec<f32>);

/// A colour and a rank, for a constraint that the solver has.
type SavedSeat = Option<(u8, u64)>;

#[derive(Serialize, Deserialize)]
struct BodyCache {
    state: Numbers,
    odometer: f64,
    bounds_deadline: f64,
    settled: bool,
    method: u8,
    crowding: u8,
}

#[derive(Serialize, Deserialize)]
struct JointCache {
    loads: Numbers,
    axes: Vec<Numbers>,
    seat: SavedSeat,
}

#[derive(Serialize, Deserialize)]
struct PairMemory {
    offset: Triple,
    rotations: [[f32; 4]; 2],
    reaches: [f32; 2],
    allowance: f32,
    feature: u64,
    overlapping: bool,
    customized: bool,
    /// If it is watched.
    deadline: Option<f64>,
    /// Whether the next step is to link its constraints.
    due: bool,
    contacts: Vec<ContactCache>,
    immersion: Option<(Numbers, SavedSeat)>,
}

#[derive(Serialize, Deserialize)]
struct ContactCache {
    contact: Numbers,
    ids: [u32; 4],
    new_points: u8,
    made_at: u32,
    seat: SavedSeat,
}

impl Numbers {
    fn of(record: &impl Lanewise) -> Self {
        Self(floats(record).to_vec())
    }

    fn read<R: Lanewise>(&self) -> Checked<R> {
        let mut record = zeroed::<R>();
        ensure(floats(&record).len() == self.0.len(), "a cached record has the wrong length")?;
        for (slot, &number) in floats_mut(&mut record).iter_mut().zip(&self.0) {
            // An impulse that has overflowed is worth nothing to the next step.
            *slot = if number.is_finite() { number } else { 0.0 };
        }
        Ok(record)
    }
}

fn seat_of<D: Dim>(parts: &Parts<D>, kind: ConstraintKind, id: u32) -> SavedSeat {
    parts.solver.seat(kind, id).map(|seat| (seat.color.0, seat.rank))
}

fn take_seat<D: Dim>(
    parts: &mut Parts<D>,
    kind: ConstraintKind,
    id: u32,
    bodies: [u32; 2],
    seat: SavedSeat,
) -> Checked {
    let Some((color, rank)) = seat else { return Ok(()) };
    let can_act = parts.bounds.trackers().moves_any(bodies)
        && !bodies.iter().any(|&body| parts.bounds.trackers().is_asleep(body));
    ensure(can_act, "the solver has a constraint between bodies that are not awake")?;
    parts.solver.link_at(kind, id, bodies, Seat { color: Color(color), rank });
    Ok(())
}

impl Caches {
    pub fn of<D: Dim>(parts: &Parts<D>, pairs: &[u32]) -> Self {
        let settled: BTreeSet<u32> = parts.islands.settled().iter().copied().collect();
        let due: BTreeSet<u32> = parts.pairs.unlinked().iter().copied().collect();
        let body = |index: u32| BodyCache {
            state: Numbers::of(parts.solver.body(index)),
            odometer: parts.bounds.trackers().odometer(index),
            bounds_deadline: parts.bounds.trackers()[index].bounds_deadline,
            settled: settled.contains(&index),
            method: parts.solver.method(index).code(),
            crowding: parts.bounds.trackers()[index].crowding,
        };
        let joint = |joint: u32| JointCache {
            loads: Numbers::of(&parts.solver.joint(joint).loads),
            axes: parts.solver.joints().states(joint).iter().map(Numbers::of).collect(),
            seat: seat_of(parts, ConstraintKind::Joint, joint),
        };
        let bounds = parts.store.shapes().iter().map(|(key, shape)| match shape.is_active {
            true => *parts.bounds.broadphase().bounds(key.index),
            false => Aabb::default(),
        });
        Self {
            bodies: parts.store.bodies().iter().map(|(key, _)| body(key.index)).collect(),
            bounds: bounds.map(|bounds| [bounds.min, bounds.max].map(padded)).collect(),
            joints: parts.store.joints().iter().map(|(key, _)| joint(key.index)).collect(),
            pairs: pairs.iter().map(|&pair| PairMemory::of(parts, pair, due.contains(&pair))).collect(),
        }
    }

    /// `state` has just been built from the description, with this many pairs.
    pub fn apply<D: Dim>(&self, parts: &mut Parts<D>, pairs: usize) -> Checked {
        let counts = [self.bodies.len(), self.bounds.len(), self.joints.len(), self.pairs.len()];
        let described = [parts.store.bodies().len(), parts.store.shapes().len(), parts.store.joints().len(), pairs];
        ensure(counts == described, "the caches are those of another world")?;
        for (body, cache) in slots_of(parts.store.bodies()).into_iter().zip(&self.bodies) {
            cache.apply(parts, body)?;
        }
        for (shape, &[min, max]) in slots_of(parts.store.shapes()).into_iter().zip(&self.bounds) {
            let aabb = Aabb::new(vector(min)?, vector(max)?).union(&parts.store.shape_bounds(&parts.solver, shape));
            parts.bounds.restore_aabb(shape, aabb);
        }
        slots_of(parts.store.bodies()).into_iter().for_each(|body| check_deadline(parts, body));
        for (joint, cache) in slots_of(parts.store.joints()).into_iter().zip(&self.joints) {
            cache.apply(parts, joint)?;
        }
        (0..).zip(&self.pairs).try_for_each(|(pair, memory)| memory.apply(parts, pair))
    }
}

/// Has the next step check a body's fat AABBs, if they have less margin left than its deadline claims.
fn check_deadline<D: Dim>(parts: &mut Parts<D>, body: u32) {
    let tracker = &parts.bounds.trackers()[body];
    let residue = parts.solver.body(body).residue.abs().greatest();
    let claim = (tracker.bounds_deadline - parts.bounds.trackers().odometer(body)) as f32 + residue;
    let has_room = |shape: u32| {
        parts.bounds.broadphase().bounds(shape).contains(&parts.store.shape_bounds(&parts.solver, shape).grown(claim))
    };
    if !(claim.is_finite() && parts.store.active_shapes(body).all(has_room)) {
        parts.bounds.trackers_mut().expire_bounds(body);
    }
}

impl BodyCache {
    fn apply<D: Dim>(&self, parts: &mut Parts<D>, body: u32) -> Checked {
        finite(&self.state.0)?;
        ensure(self.odometer >= 0.0, "an odometer is negative")?;
        let (motion, cached) = (parts.solver.body_mut(body), self.state.read::<BodyState<D>>()?);
        // The description gives the arm, and bounds what rounding can have cut off the position.
        let rounding = ROUNDING * (motion.pose.position.abs().greatest() + MAX_VALUE);
        let farthest = 10.0 * MAX_VALUE * STEP_RANGE[1];
        let moved = cached.travel.abs().greatest().at_least(cached.turn.abs().greatest());
        ensure(moved <= farthest, "a body has moved farther than a step can take it")?;
        ensure(cached.residue.abs().greatest() <= rounding, "a position's residue is more than rounding")?;
        *motion =
            BodyState { pose: motion.pose, arm: motion.arm, velocity: motion.velocity, spin: motion.spin, ..cached };
        parts.bounds.trackers_mut().restore_odometer(body, self.odometer, self.bounds_deadline);
        let method = scruff_solver::Method::from_code(self.method);
        ensure(method.is_some(), "a body has no method of solving")?;
        parts.solver.set_method(body, method.unwrap_or_default());
        parts.bounds.trackers_mut().set_crowding(body, self.crowding);
        if self.settled {
            parts.islands.mark_settled(body);
        }
        Ok(())
    }
}

impl JointCache {
    fn apply<D: Dim>(&self, parts: &mut Parts<D>, joint: u32) -> Checked {
        parts.solver.joint_mut(joint).loads = self.loads.read()?;
        for (axis, numbers) in parts.solver.joints_mut().states_mut(joint).iter_mut().zip(&self.axes) {
            *axis = numbers.read()?;
        }
        ensure(self.seat.is_none() || parts.store.joint(joint).is_active, "the solver has a disabled joint")?;
        take_seat(parts, ConstraintKind::Joint, joint, parts.store.joint(joint).bodies, self.seat)
    }
}

impl PairMemory {
    fn of<D: Dim>(parts: &Parts<D>, pair: u32, due: bool) -> Self {
        let own = parts.pairs.state(pair);
        let contact = |id: u32| {
            let ContactHead { ids, new_points, made_at, .. } = *parts.pairs.contact_head(id);
            let contact = Numbers::of(parts.solver.contact(id));
            ContactCache { contact, ids, new_points, made_at, seat: seat_of(parts, ConstraintKind::Contact, id) }
        };
        let immersion = |id: u32| (Numbers::of(parts.solver.immersion(id)), seat_of(parts, ConstraintKind::Fluid, id));
        let Baseline { offset, rotations, reaches, allowance } = own.baseline;
        Self {
            offset: padded(offset),
            rotations: rotations.map(|rotation| padded(rotation.parts())),
            reaches,
            allowance,
            feature: own.cache.0,
            overlapping: own.overlapping,
            customized: own.customized,
            deadline: parts.pairs.deadline(pair),
            due,
            contacts: parts.pairs.contacts_of(pair).map(contact).collect(),
            immersion: parts.pairs.immersion_of(pair).map(immersion),
        }
    }

    fn apply<D: Dim>(&self, parts: &mut Parts<D>, pair: u32) -> Checked {
        let (head, own) = (*parts.pairs.head(pair), parts.pairs.state_mut(pair));
        let rotations = [vector(self.rotations[0])?, vector(self.rotations[1])?].map(Rotation::from_parts);
        own.baseline =
            Baseline { offset: vector(self.offset)?, rotations, reaches: self.reaches, allowance: self.allowance };
        (own.cache, own.overlapping, own.customized) = (PairCache(self.feature), self.overlapping, self.customized);
        match self.deadline {
            Some(deadline) => parts.pairs.set_deadline(pair, deadline),
            None if parts.bounds.trackers().any_awake(head.bodies) => {}
            None => parts.pairs.unwatch(pair),
        }

        let unlinked = parts.pairs.unlinked().len();
        self.add_constraints(parts, pair)?;
        parts.pairs.truncate_unlinked(unlinked);
        let is_left_out = parts.pairs.state(pair).is_bond()
            && parts.bounds.trackers().moves_any(head.bodies)
            && !parts.pairs.is_linked(&parts.solver, pair);
        if self.due || is_left_out {
            parts.pairs.mark_unlinked(pair);
        }
        Ok(())
    }

    fn add_constraints<D: Dim>(&self, parts: &mut Parts<D>, pair: u32) -> Checked {
        let head = *parts.pairs.head(pair);
        ensure(self.contacts.is_empty() || head.kind == Interaction::Collision, "a contact is on no collision")?;
        for &ContactCache { ref contact, ids, new_points, made_at, seat } in self.contacts.iter().rev() {
            let contact: Contact<D> = contact.read()?;
            ensure(
                (1..=D::POINTS).any(|count| count as f32 == contact.patch.count),
                "a contact's points are miscounted",
            )?;
            let id = parts.pairs.add_contact(
                &mut parts.solver,
                ContactHead { pair, ids, new_points, made_at, ..ContactHead::default() },
                contact,
            );
            take_seat(parts, ConstraintKind::Contact, id, head.bodies, seat)?;
        }
        if let Some((immersion, seat)) = &self.immersion {
            ensure(head.kind == Interaction::Fluid, "an immersion is in no fluid")?;
            ensure(parts.bounds.trackers().any_floats(head.bodies), "an immersion has no dynamic body")?;
            let id = parts.pairs.add_immersion(&mut parts.solver, pair, immersion.read()?);
            take_seat(parts, ConstraintKind::Fluid, id, head.bodies, *seat)?;
        }
        let is_seated = parts.pairs.constraints(pair).any(|(kind, id)| seat_of(parts, kind, id).is_some());
        ensure(!is_seated || parts.pairs.state(pair).is_bond(), "the solver has an ignored pair")
    }
}
