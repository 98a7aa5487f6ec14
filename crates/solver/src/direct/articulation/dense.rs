//! Small dense problems: one disc of friction, and a square system.

use super::algebra::add_scaled;
use scruff_math::Precise;

#[inline(always)]
pub(super) fn dot3(first: [f64; 3], second: [f64; 3]) -> f64 {
    first[0] * second[0] + first[1] * second[1] + first[2] * second[2]
}

/// The impulse within `radius` that takes the most energy from `speeds`, and its slip if it is on the rim.
///
/// It is `-(A + slip)⁻¹ speeds`, with the slip found from a guess by the iteration of Moré and Sorensen (1983).
#[inline(always)]
pub(super) fn brake(matrix: &[[f64; 3]; 3], speeds: [f64; 3], radius: f64, mut slip: f64) -> ([f64; 3], Option<f64>) {
    const ITERATIONS: usize = 12;
    if radius <= 0.0 {
        return ([0.0; 3], Some(0.0));
    }
    let [[_, ab, ac], [_, _, bc], _] = *matrix;
    let mut impulses = [0.0; 3];
    for _ in 0..ITERATIONS {
        let [a, b, c] = [0, 1, 2].map(|index| matrix[index][index] + slip);
        let (across, down, side) = (ac * bc - ab * c, ab * bc - ac * b, ab * ac - a * bc);
        let adjugate =
            [[b * c - bc * bc, across, down], [across, a * c - ac * ac, side], [down, side, a * b - ab * ab]];
        let (inverse, times) =
            (1.0 / dot3(adjugate[0], [a, ab, ac]), |vector| [0, 1, 2].map(|row| dot3(adjugate[row], vector)));
        impulses = times(speeds).map(|impulse| -inverse * impulse);
        let square = dot3(impulses, impulses);
        if slip == 0.0 && square <= radius * radius {
            return (impulses, None);
        }
        let excess = square.sqrt() - radius;
        if excess.abs() <= 1e-6 * radius {
            break;
        }
        let curvature = inverse * dot3(impulses, times(impulses));
        slip = if curvature > 0.0 { (slip + square * excess / (curvature * radius)).at_least(0.0) } else { 0.0 };
    }
    let shrink = radius / dot3(impulses, impulses).sqrt().at_least(radius);
    (impulses.map(|impulse| impulse * shrink), Some(slip))
}

/// Gaussian elimination with partial pivoting, which leaves the answer in the column after the last. It says whether
/// there is one.
#[inline(always)]
pub(super) fn eliminate(equations: &mut [f64], count: usize, stride: usize) -> bool {
    for column in 0..count {
        let mut best = column;
        for row in column + 1..count {
            if equations[row * stride + column].abs() > 4.0 * equations[best * stride + column].abs() {
                best = row;
            }
        }
        let (pivot, below) = equations[column * stride..].split_at_mut(stride);
        if best != column {
            pivot.swap_with_slice(&mut below[(best - column - 1) * stride..][..stride]);
        }
        let (inverse, start) = (1.0 / pivot[column], column / 4 * 4);
        for row in below.chunks_exact_mut(stride) {
            let factor = -row[column] * inverse;
            add_scaled(&mut row[start..], &pivot[start..], factor);
        }
        pivot[column] = inverse;
    }
    for row in (0..count).rev() {
        let answer = equations[row * stride + count] * equations[row * stride + row];
        if !answer.is_finite() {
            return false;
        }
        equations[row * stride + count] = answer;
        for above in equations[..row * stride].chunks_exact_mut(stride) {
            above[count] -= above[row] * answer;
        }
    }
    true
}
