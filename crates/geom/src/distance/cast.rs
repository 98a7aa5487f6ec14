//! One convex shape moving in a line against another: a GJK ray cast at their difference (van den Bergen, 2004).

use super::gjk::{MAX_ITERATIONS, MinkowskiDifference};
use super::simplex::Simplex;
use crate::convex::Convex;
use crate::precise::Precise;
use scruff_math::{Pose, Space, Vect};

/// The sine of an approach so shallow that it may be rounding, and counts as sliding.
const GRAZING: f64 = 1e-6;

pub(crate) enum Cast<S: Space> {
    Miss,
    /// They start within the gap of each other.
    Touching,
    /// `point` is on `a`, and `normal` points out of it.
    Hit {
        fraction: f32,
        point: Vect<S>,
        normal: Vect<S>,
    },
}

/// Moves `b` from `pose` by up to `max_fraction` of `travel`, until it is `gap` from `a`. `hint` is a guess at
/// the normal, or zero.
pub(crate) fn cast<S: Space>(
    a: &Convex<'_, S>,
    b: &Convex<'_, S>,
    pose: &Pose<S>,
    travel: Vect<S>,
    max_fraction: f32,
    gap: f32,
    hint: Vect<S>,
) -> Cast<S> {
    let (difference, travel) = (MinkowskiDifference::new(a, b, pose), Precise::<S>::of(travel));
    let (margin, tolerance) = (difference.radii[0] + difference.radii[1] + f64::from(gap), 8.0 * difference.tolerance);
    let least_closing = GRAZING * travel.length();
    let (mut simplex, mut fraction) = (Simplex::default(), 0.0);
    let mut direction = difference.first_guess(Precise::of(hint));
    let (mut normal, mut has_arrived) = (direction, false);
    for _ in 0..MAX_ITERATIONS {
        let vertex = difference.support(direction);
        let clearance = direction.dot(travel * fraction - vertex.point) - margin;
        if has_arrived && clearance >= -tolerance {
            normal = direction;
            break;
        }
        if clearance > 0.0 {
            let closing = -direction.dot(travel);
            fraction += clearance / closing;
            if closing <= least_closing || fraction > f64::from(max_fraction) {
                return Cast::Miss;
            }
            normal = direction;
        }
        if !simplex.push(vertex) && clearance <= 0.0 {
            break;
        }
        let nearest = simplex.reduce(travel * fraction);
        let distance = nearest.length();
        direction = nearest * (-1.0 / distance);
        has_arrived = distance <= margin + tolerance;
        // Between rounded shapes the nearest points give a finer normal, once the next support point bears it out.
        if has_arrived && (fraction == 0.0 || distance <= 100.0 * tolerance) {
            break;
        }
    }
    if fraction == 0.0 {
        return Cast::Touching;
    }
    let point = simplex.point_on_a() + normal * difference.radii[0];
    Cast::Hit { fraction: fraction as f32, point: point.rounded(), normal: normal.rounded() }
}
