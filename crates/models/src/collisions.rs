//! Which of a robot's links must not collide with each other.

use crate::error::{Place, Result};
use crate::limits::MAX_EXCLUDES;
use crate::plan::{Freedom, Link, Part, Plan, Tie, TieKind};
use crate::pose::narrowed;
use scruff_geom::query;
use scruff_math::{Aabb, D3, Pose};
use scruff_world::Interaction;
use std::collections::BTreeSet;

/// Links that are fixed to each other count as one. Such a cluster does not collide with itself, nor with the one that
/// it hangs from.
pub(crate) fn neighbours(plan: &Plan) -> impl Iterator<Item = [usize; 2]> {
    let (mut heads, mut above) = (Vec::from_iter(0..plan.links.len()), vec![None; plan.links.len()]);
    for (index, mount) in plan.mounts() {
        match mount.freedom {
            Freedom::Fixed => heads[index] = heads[mount.parent],
            _ if plan.links[mount.parent].is_carrier => above[index] = above[mount.parent],
            _ => above[index] = Some(heads[mount.parent]),
        }
    }
    let mut members = vec![Vec::new(); plan.links.len()];
    (0..plan.links.len())
        .filter(|&index| !plan.links[index].parts.is_empty())
        .for_each(|index| members[heads[index]].push(index));
    (0..plan.links.len()).filter(|&index| !plan.links[index].parts.is_empty()).flat_map(move |index| {
        let earlier = members[heads[index]].iter().take_while(|&&other| other < index);
        let upper = above[heads[index]].map_or(&[][..], |head| &members[head]);
        Vec::from_iter(earlier.chain(upper).map(|&other| [other, index]))
    })
}

/// Whether their filters would let two links collide.
pub(crate) fn filters_agree(plan: &Plan, links: [usize; 2]) -> bool {
    let [first, second] = links.map(|link| &plan.links[link].parts);
    first.iter().any(|a| second.iter().any(|b| a.filter.agrees(&b.filter, Interaction::Collision)))
}

fn placed(link: &Link, part: &Part) -> Pose<D3> {
    narrowed(&(link.pose * part.pose)).into()
}

/// At the start.
pub(crate) fn bounds(link: &Link) -> Aabb<D3> {
    link.parts.iter().fold(Aabb::empty(), |all, part| all.union(&part.geometry.bounds(&placed(link, part))))
}

/// The links that overlap at the start, where one of them can move.
pub(crate) fn overlapping(plan: &Plan) -> impl Iterator<Item = [usize; 2]> {
    let bounds = Vec::from_iter(plan.links.iter().map(bounds));
    let meet = move |&[first, second]: &[usize; 2]| {
        let (a, b) = (&plan.links[first], &plan.links[second]);
        let overlap = |x: &Part, y: &Part| query::overlaps(&x.geometry, &placed(a, x), &y.geometry, &placed(b, y));
        b.mount.is_some()
            && bounds[first].overlaps(&bounds[second])
            && a.parts.iter().any(|x| b.parts.iter().any(|y| overlap(x, y)))
    };
    (0..plan.links.len()).flat_map(|second| (0..second).map(move |first| [first, second])).filter(meet)
}

/// The ties that keep each of these pairs from colliding.
pub(crate) fn excludes(plan: &Plan, pairs: impl Iterator<Item = [usize; 2]>, place: Place) -> Result<Vec<Tie>> {
    let pairs = Vec::from_iter(pairs.take(MAX_EXCLUDES + 1));
    if pairs.len() > MAX_EXCLUDES {
        return Err(place.invalid(format!("over {MAX_EXCLUDES} pairs of its bodies must be kept from colliding")));
    }
    let pairs = BTreeSet::from_iter(pairs.into_iter().filter(|[a, b]| a != b).map(|[a, b]| [a.min(b), a.max(b)]));
    let tie = |links: [usize; 2]| {
        let name = format!("{}.{}", plan.links[links[0]].name, plan.links[links[1]].name);
        Tie { name, links, kind: TieKind::Exclude }
    };
    Ok(pairs.into_iter().map(tie).collect())
}
