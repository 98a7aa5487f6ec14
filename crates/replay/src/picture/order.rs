//! The order in which to paint things, and which of them show at all.
//!
//! Sorting by one depth each goes wrong beside anything large, such as a floor. So a depth buffer finds what is
//! foremost at each pixel, and whatever else covers that pixel votes on being painted before or after it.

use scruff_math::prelude::*;
use scruff_math::{Aabb, D3, Vec3};
use std::collections::{BTreeMap, BTreeSet};

/// Depths that differ by less than this count as equal (px).
const LEVEL: f32 = 0.05;

/// Twice the signed area of a triangle's x and y.
pub(super) fn turn(a: Vec3, b: Vec3, c: Vec3) -> f32 {
    (b - a).cross(c - a)[2]
}

/// Projected convex polygons that do not overlap each other, and so are painted together.
pub(super) struct Layer {
    pub faces: Vec<Vec<Vec3>>,
    pub opaque: bool,
}

impl Layer {
    fn center(&self) -> Vec3 {
        let corners = self.faces.iter().flatten();
        corners.clone().fold(Vec3::zero(), |sum, &corner| sum + corner) / corners.count() as f32
    }

    /// Gives the index and the depth of each pixel that it covers. One that covers none gets the pixel it is in.
    fn pixels(&self, [width, height]: [usize; 2], mut visit: impl FnMut(usize, f32)) {
        let mut is_missed = true;
        for face in &self.faces {
            for [a, b, c] in (2..face.len()).map(|last| [face[0], face[last - 1], face[last]]) {
                let (bounds, area) = (Aabb::<D3>::of_points([a, b, c]), turn(a, b, c));
                let span = |axis: usize, size| bounds.min[axis] as usize..(bounds.max[axis].ceil() as usize).min(size);
                for (x, y) in span(1, height).flat_map(|y| span(0, width).map(move |x| (x, y))) {
                    let point = Vec3::new(x as f32 + 0.5, y as f32 + 0.5, 0.0);
                    let weights = Vec3::new(turn(point, b, c), turn(point, c, a), turn(point, a, b)) / area;
                    if weights.0.iter().all(|weight| (0.0..=1.0).contains(weight)) {
                        is_missed = false;
                        visit(y * width + x, weights.dot(Vec3::new(a[2], b[2], c[2])));
                    }
                }
            }
        }
        let center = self.center();
        if is_missed && (0.0..width as f32).contains(&center[0]) && (0.0..height as f32).contains(&center[1]) {
            visit(center[1] as usize * width + center[0] as usize, center[2]);
        }
    }
}

/// The indices of the layers that show, first to paint first.
pub(super) fn painting_order(layers: &[Layer], size: [f32; 2]) -> Vec<usize> {
    let size = size.map(|pixels| pixels as usize);
    let mut foremost = vec![(f32::NEG_INFINITY, None); size[0] * size[1]];
    for (index, layer) in layers.iter().enumerate().filter(|(_, layer)| layer.opaque) {
        layer.pixels(size, |pixel, depth| {
            if depth > foremost[pixel].0 {
                foremost[pixel] = (depth, Some(index));
            }
        });
    }

    // For each pair of layers, lower index first: the pixels that want that one in front, less those against.
    let mut votes = BTreeMap::<[usize; 2], i32>::new();
    let mut shown = vec![false; layers.len()];
    for (index, layer) in layers.iter().enumerate() {
        layer.pixels(size, |pixel, depth| {
            let (front_depth, front) = foremost[pixel];
            shown[index] |= depth >= front_depth - LEVEL;
            if let Some(front) = front.filter(|&front| front != index && (depth - front_depth).abs() > LEVEL) {
                let lesser_is_in_front = (depth > front_depth) == (index < front);
                *votes.entry([index.min(front), index.max(front)]).or_default() +=
                    if lesser_is_in_front { 1 } else { -1 };
            }
        });
    }
    let rules = votes.into_iter().filter(|(pair, votes)| *votes != 0 && pair.iter().all(|&index| shown[index]));
    let rules = rules.map(|([a, b], votes)| if votes > 0 { ([b, a], votes) } else { ([a, b], -votes) });
    sorted(&shown, &rules.collect::<Vec<_>>())
}

/// A topological sort by weighted rules of `[before, after]`. In a cycle, it breaks the lightest rule.
fn sorted(shown: &[bool], rules: &[([usize; 2], i32)]) -> Vec<usize> {
    let (mut waiting, mut followers) = (vec![0i64; shown.len()], vec![Vec::new(); shown.len()]);
    for &([before, after], weight) in rules {
        waiting[after] += i64::from(weight);
        followers[before].push((after, i64::from(weight)));
    }
    let mut queue: BTreeSet<_> =
        (0..shown.len()).filter(|&index| shown[index]).map(|index| (waiting[index], index)).collect();
    let mut order = Vec::new();
    while let Some((_, next)) = queue.pop_first() {
        order.push(next);
        for &(follower, weight) in &followers[next] {
            if queue.remove(&(waiting[follower], follower)) {
                waiting[follower] -= weight;
                queue.insert((waiting[follower], follower));
            }
        }
    }
    order
}
