//! The world's invariants, for tests.

use crate::state::State;
use crate::{BodyType, Dim, World};
use scruff_math::floats;
use scruff_math::prelude::*;
use scruff_solver::ConstraintKind;

fn ensure(holds: bool, what: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(what()) }
}

impl<D: Dim> World<D> {
    /// Checks that the world's structures agree with each other. It looks at everything, so it is slow.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), String> {
        self.state.broadphase.validate()?;
        self.state.solver.validate()?;
        self.state.validate_bodies()?;
        self.state.validate_joints()?;
        self.state.validate_pairs()
    }
}

impl<D: Dim> State<D> {
    fn validate_bodies(&self) -> Result<(), String> {
        for (key, body) in self.bodies.iter() {
            let (index, tracker) = (key.index, &self.trackers[key.index as usize]);
            let fault = |what: &str| format!("{}: {what}", self.body_id(index));
            let (state, params) = (self.solver.body(index), self.solver.params(index));
            ensure(floats(state).iter().all(|n| n.is_finite()), || fault("not finite"))?;
            ensure(state.arm == state.pose.rotation.rotate(params.center), || fault("turned without its centre"))?;
            ensure(tracker.is_awake() == self.solver.is_awake(index), || fault("awake only in part"))?;
            ensure(!tracker.is_awake() || self.awake[tracker.place as usize] == index, || fault("misplaced"))?;
            ensure(!tracker.is_awake() || body.spec.body_type != BodyType::Static, || fault("static but awake"))?;
            ensure(body.compound.is_none_or(|owner| self.compounds[owner].bodies.contains(&index)), || {
                fault("lost by its compound")
            })?;
            for &shape in body.shapes.iter() {
                ensure(self.shapes[shape].body == index, || fault("has another's shape"))?;
                let (room, taken) = (self.broadphase.bounds(shape), self.shape_bounds(shape));
                ensure(room.contains(&taken), || fault(&format!("takes {taken:?}, and has left {room:?}")))?;
            }
        }
        ensure(self.awake.iter().all(|&body| self.bodies.try_at(body).is_some()), || "a removed body is awake".into())
    }

    fn validate_joints(&self) -> Result<(), String> {
        for (key, joint) in self.joints.iter() {
            let fault = |what: &str| format!("{}: {what}", self.joint_id(key.index));
            ensure(joint.bodies.iter().all(|&body| self.bodies[body].joints.contains(&key.index)), || {
                fault("lost by a body")
            })?;
            let linked = self.solver.seat(ConstraintKind::Joint, key.index).is_some();
            let due = linked || self.agenda.unlinked_joints.contains(&key.index);
            ensure(due || !self.moves_any(joint.bodies), || fault("left out of the solver"))?;
        }
        Ok(())
    }

    fn validate_pairs(&self) -> Result<(), String> {
        let mut seen = std::collections::BTreeSet::new();
        for (key, _) in self.shapes.iter() {
            let pairs = self.pairs_of(key.index);
            ensure(pairs.clone().count() == self.pairs.lists[key.index as usize].len as usize, || {
                "a shape's count of pairs is wrong".into()
            })?;
            for pair in pairs.filter(|&pair| self.pairs.heads[pair as usize].shapes[0] == key.index) {
                let (head, state) = (&self.pairs.heads[pair as usize], &self.pairs.states[pair as usize]);
                let fault = |what: &str| format!("the pair of shapes {:?}: {what}", head.shapes);
                ensure(seen.insert(head.order()), || fault("exists twice"))?;
                ensure(head.shapes.map(|shape| self.shapes[shape].body) == head.bodies, || fault("has wrong bodies"))?;
                let awake = head.bodies.iter().any(|&body| self.trackers[body as usize].is_awake());
                ensure(!awake || head.is_watched(), || fault("awake but not watched"))?;
                ensure(!head.is_watched() || self.pairs.watched[head.watch as usize].pair == pair, || {
                    fault("misplaced")
                })?;
                let linked = self.pairs.constraints(pair).all(|(kind, id)| self.solver.seat(kind, id).is_some());
                let due = linked || self.agenda.unlinked_pairs.contains(&pair);
                ensure(due || !state.is_bond() || !self.moves_any(head.bodies), || fault("left out of the solver"))?;
            }
        }
        ensure(seen.len() == self.pairs.len(), || "a pair is on no shape".into())
    }
}
