//! Manifold reduction: picks the few points of a patch that hold it best, the deepest and those that span the most.

use crate::dimension::Dimension;
use crate::manifold::{Manifold, ManifoldPoint};
use crate::tuning::{BIAS, HOVERING, NEAR_DEEPEST, OVERHANG};
use scruff_math::Vect;
use scruff_math::prelude::*;

/// A direction that regular shapes are unlikely to have an edge across, so that one corner clearly leads along it.
const ASKEW: [f32; 3] = [0.851, 0.437, 0.291];
/// A point must beat an earlier one by this factor, so that symmetric patches do not flicker between equal choices.
const HANDICAP: f32 = 1.02;

/// At most 2 of `points` in the plane and 4 in space, none of them twice. There must be some.
pub fn reduce<S: Dimension>(points: &[ManifoldPoint<S>], normal: Vect<S>, slop: f32) -> Manifold<S> {
    let [least, most] = points.iter().fold([f32::INFINITY, f32::NEG_INFINITY], |[least, most], point| {
        [point.separation.at_most(least), point.separation.at_least(most)]
    });
    if most - least <= 2.0 * NEAR_DEEPEST * slop {
        let manifold = pick(points, normal, slop, [least, most], true);
        if S::DIM == 2 || most - least <= HOVERING * slop || !bulges(points, &manifold, HOVERING * slop) {
            return manifold;
        }
    }
    pick(points, normal, slop, [least, most], false)
}

/// Whether some point is more than `depth` deeper than the plane through the manifold's. Such a patch is shallow but
/// not flat, and its rim alone would let it sink until the choice changed.
fn bulges<S: Dimension>(points: &[ManifoldPoint<S>], manifold: &Manifold<S>, depth: f32) -> bool {
    let normal = manifold.normal;
    let lifted = |point: &ManifoldPoint<S>| point.position + normal * (point.separation - point.position.dot(normal));
    let (origin, up) = match manifold.points() {
        [a, b, c, ..] => (lifted(a), S::outward(lifted(b) - lifted(a), lifted(c) - lifted(a))),
        [a, b] => (lifted(a), S::outward(lifted(b) - lifted(a), S::outward(lifted(b) - lifted(a), normal))),
        _ => return false,
    };
    let rate = up.dot(normal);
    points.iter().any(|point| (origin - lifted(point)).dot(up) * rate > depth * rate * rate)
}

/// `least` and `most` bound the separations.
#[inline(always)]
fn pick<S: Dimension>(
    points: &[ManifoldPoint<S>],
    normal: Vect<S>,
    slop: f32,
    [least, most]: [f32; 2],
    is_flat: bool,
) -> Manifold<S> {
    let (mut manifold, apart) = (Manifold::empty(normal), BIAS * slop);
    // On a patch that lies flat, nearly as deep will do.
    let first = leading_point(points, least + if is_flat { NEAR_DEEPEST } else { OVERHANG } * slop);
    manifold.push(first);

    // A point that hovers holds nothing yet, and must not take the place of one that does.
    let hovering = [if is_flat { most } else { least }, HOVERING * slop];
    let flat_square = |offset: Vect<S>| offset.length_squared() - offset.dot(normal) * offset.dot(normal);
    let Some(second) = best(points, hovering, apart * apart, |point| flat_square(point - first.position)) else {
        return manifold;
    };
    manifold.push(second);
    if S::DIM == 2 {
        return manifold;
    }

    // Heights over an edge that are scaled by its length measure the area that a point adds.
    let (a, b) = (first.position, second.position);
    let across = S::outward(b - a, normal);
    let least = apart * across.length();
    let Some(third) = best(points, hovering, least, |point| (point - a).dot(across).abs()) else { return manifold };
    manifold.push(third);

    let (c, facing) = (third.position, if (third.position - a).dot(across) > 0.0 { -normal } else { normal });
    let sides = [S::outward(b - a, facing), S::outward(c - b, facing), S::outward(a - c, facing)];
    let added = |point: Vect<S>| {
        (point - a).dot(sides[0]).at_least((point - b).dot(sides[1])).at_least((point - c).dot(sides[2]))
    };
    if let Some(fourth) = best(points, hovering, least, added) {
        manifold.push(fourth);
    }
    manifold
}

/// Of the points that are deep enough, the one at a fixed side.
fn leading_point<S: Space>(points: &[ManifoldPoint<S>], deep_enough: f32) -> ManifoldPoint<S> {
    let askew = Vect::<S>::from_fn(|i| ASKEW[i]);
    let mut leader = (points[0], f32::NEG_INFINITY);
    for point in points {
        if point.separation <= deep_enough && point.position.dot(askew) > leader.1 {
            leader = (*point, point.position.dot(askew));
        }
    }
    leader.0
}

/// The point that scores highest, if any scores above `least`. One that is `height` above `level` counts half.
#[inline(always)]
fn best<S: Space>(
    points: &[ManifoldPoint<S>],
    [level, height]: [f32; 2],
    least: f32,
    score: impl Fn(Vect<S>) -> f32,
) -> Option<ManifoldPoint<S>> {
    let (mut best, mut bar) = (None, 0.0);
    for point in points {
        let (score, handicap) = (score(point.position), height + (point.separation - level).at_least(0.0));
        if score > least && score > bar * handicap {
            (best, bar) = (Some(point), score * HANDICAP / handicap);
        }
    }
    best.copied()
}
