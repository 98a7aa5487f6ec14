//! The second layer: what the engine remembers from step to step. Its lists run parallel to the description's.

use super::plain::{Triple, finite, padded, slots_of, vector};
use super::{Checked, ensure};
use crate::constants::{MAX_VALUE, STEP_RANGE};
use crate::pairs::{Baseline, ContactHead};
use crate::state::State;
use crate::{Dim, Interaction};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Lanewise, floats, floats_mut, zeroed};
use scruff_narrowphase::PairCache;
use scruff_solver::{AxisState, BodyState, Color, ConstraintKind, Contact, Immersion, Loads, Seat};
use serde::{Deserialize, Serialize};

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
    /// Each shape's bounds in the broad phase.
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
    /// Whether it is on the agenda, to be linked.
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

/// For each of `count` indices, whether it is in `list`.
fn marks(list: &[u32], count: usize) -> Vec<bool> {
    let mut marks = vec![false; count];
    list.iter().for_each(|&index| marks[index as usize] = true);
    marks
}

fn seat_of<D: Dim>(state: &State<D>, kind: ConstraintKind, id: u32) -> SavedSeat {
    state.solver.seat(kind, id).map(|seat| (seat.color.0, seat.rank))
}

fn take_seat<D: Dim>(
    state: &mut State<D>,
    kind: ConstraintKind,
    id: u32,
    bodies: [u32; 2],
    seat: SavedSeat,
) -> Checked {
    let Some((color, rank)) = seat else { return Ok(()) };
    let can_act = state.moves_any(bodies) && !bodies.iter().any(|&body| state.is_asleep(body));
    ensure(can_act, "the solver has a constraint between bodies that are not awake")?;
    state.solver.link_at(kind, id, bodies, Seat { color: Color(color), rank });
    Ok(())
}

impl Caches {
    pub fn of<D: Dim>(state: &State<D>, pairs: &[u32]) -> Self {
        let settled = marks(&state.settled, state.bodies.slots());
        let due = marks(&state.agenda.unlinked_pairs, state.pairs.heads.len());
        let body = |index: usize| BodyCache {
            state: Numbers::of(state.solver.body(index as u32)),
            odometer: state.trackers[index].odometer,
            bounds_deadline: state.trackers[index].bounds_deadline,
            settled: settled[index],
        };
        let joint = |joint: u32| JointCache {
            loads: Numbers::of(&state.solver.joint(joint).loads),
            axes: state.solver.joints().states(joint).iter().map(Numbers::of).collect(),
            seat: seat_of(state, ConstraintKind::Joint, joint),
        };
        let bounds = state.shapes.iter().map(|(key, _)| state.broadphase.bounds(key.index));
        Self {
            bodies: state.bodies.iter().map(|(key, _)| body(key.index as usize)).collect(),
            bounds: bounds.map(|bounds| [bounds.min, bounds.max].map(padded)).collect(),
            joints: state.joints.iter().map(|(key, _)| joint(key.index)).collect(),
            pairs: pairs.iter().map(|&pair| PairMemory::of(state, pair, due[pair as usize])).collect(),
        }
    }

    /// `state` has just been built from the description, with this many pairs.
    pub fn apply<D: Dim>(&self, state: &mut State<D>, pairs: usize) -> Checked {
        let counts = [self.bodies.len(), self.bounds.len(), self.joints.len(), self.pairs.len()];
        let described = [state.bodies.len(), state.shapes.len(), state.joints.len(), pairs];
        ensure(counts == described, "the caches are those of another world")?;
        for (body, cache) in slots_of(&state.bodies).into_iter().zip(&self.bodies) {
            cache.apply(state, body)?;
        }
        for (shape, &[min, max]) in slots_of(&state.shapes).into_iter().zip(&self.bounds) {
            state.broadphase.set_bounds(shape, Aabb::new(vector(min)?, vector(max)?).union(&state.shape_bounds(shape)));
        }
        slots_of(&state.bodies).into_iter().for_each(|body| check_deadline(state, body));
        for (joint, cache) in slots_of(&state.joints).into_iter().zip(&self.joints) {
            cache.apply(state, joint)?;
        }
        (0..).zip(&self.pairs).try_for_each(|(pair, memory)| memory.apply(state, pair))
    }
}

/// Has a body's bounds looked at in the next step, if they leave less room than its deadline claims.
fn check_deadline<D: Dim>(state: &mut State<D>, body: u32) {
    let tracker = &state.trackers[body as usize];
    let residue = state.solver.body(body).residue.abs().greatest();
    let claim = (tracker.bounds_deadline - tracker.odometer) as f32 + residue;
    let has_room = |&shape: &u32| state.broadphase.bounds(shape).contains(&state.shape_bounds(shape).grown(claim));
    if !(claim.is_finite() && state.bodies[body].shapes.iter().all(has_room)) {
        state.trackers[body as usize].bounds_deadline = -1.0;
    }
}

impl BodyCache {
    fn apply<D: Dim>(&self, state: &mut State<D>, body: u32) -> Checked {
        finite(&self.state.0)?;
        ensure(self.odometer >= 0.0, "an odometer is negative")?;
        let (motion, cached) = (state.solver.body_mut(body), self.state.read::<BodyState<D>>()?);
        // The description gives the arm, and bounds what rounding can have cut off the position.
        let rounding = ROUNDING * (motion.pose.position.abs().greatest() + MAX_VALUE);
        let farthest = 10.0 * MAX_VALUE * STEP_RANGE[1];
        let moved = cached.travel.abs().greatest().at_least(cached.turn.abs().greatest());
        ensure(moved <= farthest, "a body has moved farther than a step can take it")?;
        ensure(cached.residue.abs().greatest() <= rounding, "a position's residue is more than rounding")?;
        *motion =
            BodyState { pose: motion.pose, arm: motion.arm, velocity: motion.velocity, spin: motion.spin, ..cached };
        let tracker = &mut state.trackers[body as usize];
        (tracker.odometer, tracker.bounds_deadline) = (self.odometer, self.bounds_deadline);
        state.settled.extend(self.settled.then_some(body));
        Ok(())
    }
}

impl JointCache {
    fn apply<D: Dim>(&self, state: &mut State<D>, joint: u32) -> Checked {
        state.solver.joint_mut(joint).loads = self.loads.read()?;
        for (axis, numbers) in state.solver.joints_mut().states_mut(joint).iter_mut().zip(&self.axes) {
            *axis = numbers.read()?;
        }
        take_seat(state, ConstraintKind::Joint, joint, state.joints[joint].bodies, self.seat)
    }
}

impl PairMemory {
    fn of<D: Dim>(state: &State<D>, pair: u32, due: bool) -> Self {
        let (head, own) = (&state.pairs.heads[pair as usize], &state.pairs.states[pair as usize]);
        let contact = |id: u32| {
            let ContactHead { ids, new_points, made_at, .. } = state.pairs.contacts[id as usize];
            let contact = Numbers::of(state.solver.contact(id));
            ContactCache { contact, ids, new_points, made_at, seat: seat_of(state, ConstraintKind::Contact, id) }
        };
        let immersion = |id: u32| (Numbers::of(state.solver.immersion(id)), seat_of(state, ConstraintKind::Fluid, id));
        let Baseline { offset, rotations, reaches, allowance } = own.baseline;
        Self {
            offset: padded(offset),
            rotations: rotations.map(|rotation| padded(rotation.parts())),
            reaches,
            allowance,
            feature: own.cache.0,
            overlapping: own.overlapping,
            customized: own.customized,
            deadline: state.pairs.watched.get(head.watch as usize).map(|watch| watch.deadline),
            due,
            contacts: state.pairs.contacts_of(pair).map(contact).collect(),
            immersion: state.pairs.immersion_of(pair).map(immersion),
        }
    }

    fn apply<D: Dim>(&self, state: &mut State<D>, pair: u32) -> Checked {
        let (head, own) = (state.pairs.heads[pair as usize], &mut state.pairs.states[pair as usize]);
        let rotations = [vector(self.rotations[0])?, vector(self.rotations[1])?].map(Rotation::from_parts);
        own.baseline =
            Baseline { offset: vector(self.offset)?, rotations, reaches: self.reaches, allowance: self.allowance };
        (own.cache, own.overlapping, own.customized) = (PairCache(self.feature), self.overlapping, self.customized);
        match self.deadline {
            Some(deadline) => state.pairs.watched[head.watch as usize].deadline = deadline,
            None if head.bodies.iter().any(|&body| state.trackers[body as usize].is_awake()) => {}
            None => state.pairs.unwatch(pair),
        }

        let agenda_length = state.agenda.unlinked_pairs.len();
        self.add_constraints(state, pair)?;
        state.agenda.unlinked_pairs.truncate(agenda_length);
        let is_left_out = state.pairs.states[pair as usize].is_bond()
            && state.moves_any(head.bodies)
            && state.pairs.constraints(pair).any(|(kind, id)| seat_of(state, kind, id).is_none());
        state.agenda.unlinked_pairs.extend((self.due || is_left_out).then_some(pair));
        Ok(())
    }

    fn add_constraints<D: Dim>(&self, state: &mut State<D>, pair: u32) -> Checked {
        let head = state.pairs.heads[pair as usize];
        ensure(self.contacts.is_empty() || head.kind == Interaction::Collision, "a contact is on no collision")?;
        for &ContactCache { ref contact, ids, new_points, made_at, seat } in self.contacts.iter().rev() {
            let contact: Contact<D> = contact.read()?;
            ensure(
                (1..=D::POINTS).any(|count| count as f32 == contact.patch.count),
                "a contact's points are miscounted",
            )?;
            let id =
                state.add_contact(ContactHead { pair, ids, new_points, made_at, ..ContactHead::default() }, contact);
            take_seat(state, ConstraintKind::Contact, id, head.bodies, seat)?;
        }
        if let Some((immersion, seat)) = &self.immersion {
            ensure(head.kind == Interaction::Fluid, "an immersion is in no fluid")?;
            ensure(state.has_dynamic_body(pair), "an immersion has no dynamic body")?;
            let id = state.add_immersion(pair, immersion.read()?);
            take_seat(state, ConstraintKind::Fluid, id, head.bodies, *seat)?;
        }
        let is_seated = state.pairs.constraints(pair).any(|(kind, id)| seat_of(state, kind, id).is_some());
        ensure(!is_seated || state.pairs.states[pair as usize].is_bond(), "the solver has an ignored pair")
    }
}
