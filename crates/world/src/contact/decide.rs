//! Whether two shapes make a pair, of which kind, and in which order.

use super::pair::PairHead;
use crate::base::Dim;
use crate::bounds::Trackers;
use crate::store::{ShapeRecord, Store};
use scruff_filter::{Decision, Interaction, Party};

/// What two shapes do when they overlap.
#[inline]
pub(crate) fn decide<D: Dim>(store: &Store<D>, trackers: &Trackers, shapes: [u32; 2]) -> Decision {
    let (a, b) = (party(store, trackers, shapes[0]), party(store, trackers, shapes[1]));
    let bodies = [a.body, b.body];
    scruff_filter::decide(a, b, store.groups(), || !store.joints().is_empty() && store.joint_forbids(bodies))
}

#[inline(always)]
fn party<'a, D: Dim>(store: &'a Store<D>, trackers: &Trackers, shape: u32) -> Party<'a> {
    let shape = store.shape(shape);
    shape.party(trackers[shape.body].dynamic)
}

/// Two shapes in the order that a pair of this kind has them.
pub(crate) fn arranged<D: Dim>(store: &Store<D>, trackers: &Trackers, kind: Interaction, [a, b]: [u32; 2]) -> [u32; 2] {
    let (a, b) = (a.min(b), a.max(b));
    let [first, second] = [store.shape(a), store.shape(b)];
    let moves = |shape: &ShapeRecord<D>| trackers[shape.body].dynamic;
    let swap = match kind {
        Interaction::Sensor => !first.spec.sensor,
        Interaction::Fluid if first.spec.fluid().is_none() || second.spec.fluid().is_none() => {
            first.spec.fluid().is_none()
        }
        Interaction::Fluid if moves(first) && moves(second) => {
            let [first_volume, second_volume] = [first, second].map(|shape| shape.geometry.mass_properties(1.0).mass);
            second_volume > first_volume || (second_volume == first_volume && second.born < first.born)
        }
        _ => !moves(second),
    };
    if swap { [b, a] } else { [a, b] }
}

/// The head of a new pair, for two shapes that are known to interact.
pub(super) fn head_for<D: Dim>(store: &Store<D>, trackers: &Trackers, shapes: [u32; 2]) -> PairHead {
    let is_solid = |&shape: &u32| store.shape(shape).spec.is_solid();
    let kind = if shapes.iter().all(is_solid) { None } else { decide(store, trackers, shapes).interaction() };
    let kind = kind.unwrap_or(Interaction::Collision);
    head_of(store, kind, arranged(store, trackers, kind, shapes))
}

#[inline]
pub(super) fn head_of<D: Dim>(store: &Store<D>, kind: Interaction, shapes: [u32; 2]) -> PairHead {
    PairHead { shapes, bodies: [store.shape(shapes[0]).body, store.shape(shapes[1]).body], kind, ..PairHead::UNUSED }
}
