//! The invariants that hold between the parts, for tests.

use super::Parts;
use crate::base::Dim;
use crate::store::BodyType;
use scruff_math::floats;
use scruff_math::prelude::*;
use scruff_solver::ConstraintKind;

fn ensure(holds: bool, what: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(what()) }
}

pub(crate) fn validate<D: Dim>(parts: &Parts<D>) -> Result<(), String> {
    parts.bounds.broadphase().validate()?;
    parts.solver.validate()?;
    validate_bodies(parts)?;
    validate_joints(parts)?;
    validate_pairs(parts)
}

fn validate_bodies<D: Dim>(parts: &Parts<D>) -> Result<(), String> {
    for (key, body) in parts.store.bodies().iter() {
        let (index, tracker) = (key.index, &parts.bounds.trackers()[key.index]);
        let fault = |what: &str| format!("{}: {what}", parts.store.body_id(index));
        let (motion, params) = (parts.solver.body(index), parts.solver.params(index));
        ensure(floats(motion).iter().all(|n| n.is_finite()), || fault("not finite"))?;
        ensure(motion.arm == motion.pose.rotation.rotate(params.center), || fault("turned without its centre"))?;
        ensure(tracker.is_awake() == parts.solver.is_awake(index), || fault("awake only in part"))?;
        ensure(!tracker.is_awake() || parts.islands.awake()[tracker.place as usize] == index, || fault("misplaced"))?;
        ensure(!tracker.is_awake() || body.spec.body_type != BodyType::Static, || fault("static but awake"))?;
        ensure(!tracker.is_awake() || body.spec.enabled, || fault("disabled but awake"))?;
        ensure(body.compound.is_none_or(|owner| parts.store.compound(owner).bodies.contains(&index)), || {
            fault("lost by its compound")
        })?;
        for &shape in body.shapes.iter() {
            ensure(parts.store.shape(shape).body == index, || fault("has another's shape"))?;
            let is_active = parts.store.should_be_active(shape);
            let is_known = [parts.store.shape(shape).is_active, parts.bounds.broadphase().contains(shape)];
            ensure(is_known == [is_active; 2], || fault("has a shape that is active only in part"))?;
            ensure(is_active || parts.pairs.count_of_shape(shape) == 0, || fault("has a pair that is not active"))?;
            let (fat, taken) =
                (parts.bounds.broadphase().bounds(shape), parts.store.shape_bounds(&parts.solver, shape));
            ensure(!is_active || fat.contains(&taken), || fault(&format!("takes {taken:?}, and has left {fat:?}")))?;
        }
    }
    ensure(parts.islands.awake().iter().all(|&body| parts.store.bodies().try_at(body).is_some()), || {
        "a removed body is awake".into()
    })
}

fn validate_joints<D: Dim>(parts: &Parts<D>) -> Result<(), String> {
    for (key, joint) in parts.store.joints().iter() {
        let fault = |what: &str| format!("{}: {what}", parts.store.joint_id(key.index));
        ensure(joint.bodies.iter().all(|&body| parts.store.body(body).joints.contains(&key.index)), || {
            fault("lost by a body")
        })?;
        let linked = parts.solver.seat(ConstraintKind::Joint, key.index).is_some();
        ensure(joint.is_active || !linked, || fault("in the solver, but not active"))?;
        let due =
            linked || !joint.is_active || !joint.spec.holds() || parts.islands.unlinked_joints().contains(&key.index);
        ensure(due || !parts.bounds.trackers().moves_any(joint.bodies), || fault("left out of the solver"))?;
    }
    Ok(())
}

fn validate_pairs<D: Dim>(parts: &Parts<D>) -> Result<(), String> {
    let mut seen = std::collections::BTreeSet::new();
    for (key, _) in parts.store.shapes().iter() {
        let pairs = parts.pairs.of_shape(key.index);
        ensure(pairs.clone().count() == parts.pairs.count_of_shape(key.index), || {
            "a shape's count of pairs is wrong".into()
        })?;
        for pair in pairs.filter(|&pair| parts.pairs.head(pair).shapes[0] == key.index) {
            let head = parts.pairs.head(pair);
            let fault = |what: &str| format!("the pair of shapes {:?}: {what}", head.shapes);
            ensure(seen.insert(head.order()), || fault("exists twice"))?;
            ensure(head.shapes.map(|shape| parts.store.shape(shape).body) == head.bodies, || {
                fault("has wrong bodies")
            })?;
            let awake = parts.bounds.trackers().any_awake(head.bodies);
            ensure(!awake || head.is_watched(), || fault("awake but not watched"))?;
            ensure(parts.pairs.is_watched_in_place(pair), || fault("misplaced"))?;
            let linked = parts.pairs.is_linked(&parts.solver, pair);
            let due = linked || parts.pairs.unlinked().contains(&pair);
            ensure(
                due || !parts.pairs.state(pair).is_bond() || !parts.bounds.trackers().moves_any(head.bodies),
                || fault("left out of the solver"),
            )?;
        }
    }
    ensure(seen.len() == parts.pairs.len(), || "a pair is on no shape".into())
}
