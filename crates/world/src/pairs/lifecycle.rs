//! Deciding, making and destroying pairs.

use super::{ContactHead, PairHead, PairState, next_pair, pairs_in, some};
use crate::constants::NONE;
use crate::shape::ShapeRecord;
use crate::state::{State, put};
use crate::{Dim, Interaction};
use scruff_filter::{Decision, Party};
use scruff_solver::{Contact, Immersion};

impl<D: Dim> State<D> {
    pub fn pairs_of(&self, shape: u32) -> impl Iterator<Item = u32> + Clone + use<'_, D> {
        pairs_in(&self.pairs.heads, self.pairs.lists[shape as usize], shape)
    }

    /// Calls `visit` on each pair of `shape`. It may destroy the pair that it is given, and add others.
    pub fn for_pairs_of(&mut self, shape: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut next = some(self.pairs.lists[shape as usize].first);
        while let Some(pair) = next {
            next = next_pair(&self.pairs.heads, pair, shape);
            visit(self, pair);
        }
    }

    pub fn for_pairs_of_body(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        for place in 0..self.bodies[body].shapes.len() {
            self.for_pairs_of(self.bodies[body].shapes[place], &mut visit);
        }
    }

    pub fn find_pair(&self, [a, b]: [u32; 2]) -> Option<u32> {
        let (own, other) =
            if self.pairs.lists[a as usize].len <= self.pairs.lists[b as usize].len { (a, b) } else { (b, a) };
        self.pairs_of(own).find(|&pair| self.pairs.heads[pair as usize].shapes.contains(&other))
    }

    pub fn has_dynamic_body(&self, pair: u32) -> bool {
        self.pairs.heads[pair as usize].bodies.iter().any(|&body| self.trackers[body as usize].dynamic)
    }

    #[inline]
    pub fn decide(&self, shapes: [u32; 2]) -> Decision {
        let (mut a, b) = (self.party(shapes[0]), self.party(shapes[1]));
        // A character meets a fluid as a dynamic body would, for the events.
        if a.fluid != b.fluid && !a.dynamic && !b.dynamic && a.filter.agrees(b.filter, Interaction::Fluid) {
            a.dynamic = self.is_character(shapes[usize::from(a.fluid)]);
        }
        let bodies = [a.body, b.body];
        scruff_filter::decide(a, b, &self.groups, || !self.joints.is_empty() && self.joint_forbids(bodies))
    }

    #[inline(always)]
    fn party(&self, shape: u32) -> Party<'_> {
        let shape = &self.shapes[shape];
        shape.party(self.trackers[shape.body as usize].dynamic)
    }

    fn joint_forbids(&self, [a, b]: [u32; 2]) -> bool {
        let (own, other) = if self.bodies[a].joints.len() <= self.bodies[b].joints.len() { (a, b) } else { (b, a) };
        self.bodies[own]
            .joints
            .iter()
            .map(|&joint| &self.joints[joint])
            .any(|joint| joint.bodies.contains(&other) && !joint.spec.collide)
    }

    /// Two shapes in the order that a pair of this kind has them.
    pub fn arranged(&self, kind: Interaction, [a, b]: [u32; 2]) -> [u32; 2] {
        let (a, b) = (a.min(b), a.max(b));
        let [first, second] = [&self.shapes[a], &self.shapes[b]];
        let moves = |shape: &ShapeRecord<D>| self.trackers[shape.body as usize].dynamic;
        let swap = match kind {
            Interaction::Sensor => !first.spec.sensor,
            Interaction::Fluid if first.spec.fluid().is_none() || second.spec.fluid().is_none() => {
                first.spec.fluid().is_none()
            }
            Interaction::Fluid if moves(first) && moves(second) => {
                let [first_volume, second_volume] =
                    [first, second].map(|shape| shape.geometry.mass_properties(1.0).mass);
                second_volume > first_volume || (second_volume == first_volume && second.born < first.born)
            }
            _ => !moves(second),
        };
        if swap { [b, a] } else { [a, b] }
    }

    /// The head of a new pair, for two shapes that are known to interact.
    pub fn head_for(&self, shapes: [u32; 2]) -> PairHead {
        let is_solid = |&shape: &u32| !self.shapes[shape].spec.sensor && self.shapes[shape].spec.fluid().is_none();
        let kind = if shapes.iter().all(is_solid) { None } else { self.decide(shapes).interaction() };
        let kind = kind.unwrap_or(Interaction::Collision);
        self.head_of(kind, self.arranged(kind, shapes))
    }

    #[inline]
    fn head_of(&self, kind: Interaction, shapes: [u32; 2]) -> PairHead {
        PairHead {
            shapes,
            bodies: [self.shapes[shapes[0]].body, self.shapes[shapes[1]].body],
            kind,
            ..PairHead::UNUSED
        }
    }

    /// `shapes` are arranged.
    pub fn create_pair(&mut self, kind: Interaction, shapes: [u32; 2]) -> u32 {
        self.insert_pair(self.head_of(kind, shapes))
    }

    #[inline]
    pub fn insert_pair(&mut self, mut head: PairHead) -> u32 {
        let pairs = &mut self.pairs;
        let pair = pairs.free_pairs.pop().unwrap_or(pairs.heads.len() as u32);
        for (side, index) in head.shapes.into_iter().enumerate() {
            let list = &mut pairs.lists[index as usize];
            head.next[side] = std::mem::replace(&mut list.first, pair);
            list.len += 1;
            if let Some(next) = pairs.heads.get_mut(head.next[side] as usize) {
                next.previous[next.side_of(index)] = pair;
            }
        }
        match pairs.heads.get_mut(pair as usize) {
            Some(slot) => *slot = head,
            None => pairs.heads.push(head),
        }
        put(&mut pairs.states, pair, PairState::default());
        pairs.watch(pair);
        pair
    }

    /// Reports nothing, and wakes nothing.
    pub fn destroy_pair(&mut self, pair: u32) {
        while let Some(first) = some(self.pairs.states[pair as usize].first) {
            self.drop_constraint(pair, first);
        }
        self.pairs.unwatch(pair);
        let heads = &mut self.pairs.heads;
        let PairHead { shapes, next, previous, .. } = heads[pair as usize];
        for (side, shape) in shapes.into_iter().enumerate() {
            let list = &mut self.pairs.lists[shape as usize];
            list.len -= 1;
            match heads.get_mut(previous[side] as usize) {
                Some(before) => before.next[before.side_of(shape)] = next[side],
                None => list.first = next[side],
            }
            if let Some(after) = heads.get_mut(next[side] as usize) {
                after.previous[after.side_of(shape)] = previous[side];
            }
        }
        heads[pair as usize].shapes = [NONE; 2];
        self.pairs.free_pairs.push(pair);
    }

    /// Puts a contact first among the pair's.
    pub fn add_contact(&mut self, head: ContactHead, contact: Contact<D>) -> u32 {
        let id = self.solver.add_contact(contact);
        let next = std::mem::replace(&mut self.pairs.states[head.pair as usize].first, id);
        put(&mut self.pairs.contacts, id, ContactHead { next, ..head });
        self.agenda.unlinked_pairs.push(head.pair);
        id
    }

    pub fn add_immersion(&mut self, pair: u32, immersion: Immersion<D>) -> u32 {
        let id = self.solver.add_immersion(immersion);
        self.pairs.states[pair as usize].first = id;
        self.agenda.unlinked_pairs.push(pair);
        id
    }

    /// Removes one of the pair's contacts, or its immersion.
    pub fn drop_constraint(&mut self, pair: u32, id: u32) {
        let (pairs, index) = (&mut self.pairs, pair as usize);
        if pairs.heads[index].kind == Interaction::Fluid {
            self.solver.remove_immersion(id);
            pairs.states[index].first = NONE;
        } else {
            self.solver.remove_contact(id);
            let next = pairs.contacts[id as usize].next;
            let before = pairs.contacts_of(pair).find(|&contact| pairs.contacts[contact as usize].next == id);
            *before.map_or(&mut pairs.states[index].first, |before| &mut pairs.contacts[before as usize].next) = next;
        }
        self.reconsider_sleep(self.pairs.heads[index].bodies);
    }

    pub fn unlink_pair(&mut self, pair: u32) {
        for (kind, id) in self.pairs.constraints(pair) {
            self.solver.unlink(kind, id);
        }
    }

    /// Wakes what a shape holds, and has its pairs measured afresh.
    pub fn disturb_shape(&mut self, shape: u32) {
        self.release_held(shape);
        self.for_pairs_of(shape, |state, pair| state.pairs.invalidate(pair));
    }

    /// Wakes the bodies that a shape holds. It may have hidden the edges of its neighbours from them, so their
    /// other pairs are measured afresh too.
    pub fn release_held(&mut self, shape: u32) {
        self.for_pairs_of(shape, |state, pair| {
            let head = state.pairs.heads[pair as usize];
            let side = head.side_of(shape);
            if state.pairs.states[pair as usize].is_bond() {
                state.wake_dynamic(head.bodies[1 - side]);
                if !state.trackers[head.bodies[side] as usize].dynamic {
                    state.for_pairs_of(head.shapes[1 - side], |state, other| state.pairs.invalidate(other));
                }
            }
        });
    }

    /// Decides the pairs of every shape that a change has touched.
    pub fn decide_again(&mut self) {
        let mut undecided = std::mem::take(&mut self.agenda.undecided);
        if std::mem::take(&mut self.agenda.groups_changed) {
            undecided.extend(
                self.shapes.iter().filter(|(_, shape)| shape.inherited.group.is_some()).map(|(key, _)| key.index),
            );
        }
        undecided.sort_unstable();
        undecided.dedup();
        for shape in undecided.drain(..) {
            if self.shapes.try_at(shape).is_some() {
                self.for_pairs_of(shape, Self::decide_pair_again);
                self.broadphase.refresh(shape);
            }
        }
        self.agenda.undecided = undecided;
    }

    fn decide_pair_again(&mut self, pair: u32) {
        let (head, state) = (self.pairs.heads[pair as usize], self.pairs.states[pair as usize]);
        let decided = self.decide(head.shapes).interaction().map(|kind| (kind, self.arranged(kind, head.shapes)));
        if decided == Some((head.kind, head.shapes)) {
            return;
        }
        let same_kind = decided.filter(|(kind, _)| *kind == head.kind);
        if same_kind.is_none() {
            self.note_parting(pair, false);
        }
        self.destroy_pair(pair);
        if state.is_bond() {
            head.bodies.into_iter().for_each(|body| self.wake_dynamic(body));
        }
        // The broad phase brings back a pair of another kind. One that only changes sides must stay silent.
        if let Some((kind, shapes)) = same_kind {
            let pair = self.create_pair(kind, shapes);
            self.pairs.states[pair as usize].touching = state.touching;
        }
    }
}
