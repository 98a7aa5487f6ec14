//! SAT for two boxes in 3D: their fifteen separating axes in closed form.

use crate::feature::Corner;
use crate::job::Job;
use crate::manifold::Witness;
use crate::segment::Segment;
use crate::tuning::{BIAS, LEAST_CROSSING, OVERHANG, PARALLEL, SHALLOW, TIGHT};
use crate::vector::{both, each_axis, greatest_axis, sign};
use scruff_math::prelude::*;
use scruff_math::{D3, Pose, Vec3};

/// The cache holds 1 to 6 for the face axis that was used last, and this for a pair of edges.
const EDGES: u64 = 7;

/// One box and the other, seen from the first.
struct View<'a> {
    pose: &'a Pose<D3>,
    half_extents: Vec3,
    other_half_extents: Vec3,
    other_center: Vec3,
    other_axes: [Vec3; 3],
}

#[inline(always)]
fn others(axis: usize) -> [usize; 2] {
    [[1, 2], [2, 0], [0, 1]][axis]
}

#[inline(always)]
fn dots(vectors: &[Vec3; 3], with: Vec3) -> Vec3 {
    Vec3::new(vectors[0].dot(with), vectors[1].dot(with), vectors[2].dot(with))
}

/// Gives nothing when corners are nearest, since no axis then measures the distance.
pub fn collide(half_extents: [Vec3; 2], poses: [&Pose<D3>; 2], job: &mut Job<D3>) -> Option<f32> {
    let relative = poses[0].localize(poses[1]);
    let (center, columns) = (relative.position, relative.rotation.axes());
    let rows = each_axis(|i| Vec3::new(columns[0][i], columns[1][i], columns[2][i]));
    let view = |i: usize, other_center, other_axes| View {
        pose: poses[i],
        half_extents: half_extents[i],
        other_half_extents: half_extents[1 - i],
        other_center,
        other_axes,
    };
    let views = [view(0, center, columns), view(1, -dots(&columns, center), rows)];
    let gaps = [views[0].face_gaps(), views[1].face_gaps()];
    let face_gap = gaps[0].max(gaps[1]).greatest();
    if face_gap > job.speculative {
        return Some(face_gap);
    }
    let squares = [views[0].edge_gaps(0, &rows), views[0].edge_gaps(1, &rows), views[0].edge_gaps(2, &rows)];
    let best_squares = Vec3::from_fn(|i| squares[i].greatest());
    let edge_gap = best_squares.greatest().abs().sqrt().copysign(best_squares.greatest());
    if edge_gap > job.speculative {
        return Some(edge_gap);
    }

    let own_edge = greatest_axis(best_squares);
    let (edges, bias) = ([own_edge, greatest_axis(squares[own_edge])], BIAS * job.slop);
    let (owner, axis) = choose_face(&gaps, *job.cache, bias);
    let (gap, view) = (face_gap.at_least(edge_gap), &views[owner]);
    let edges_lead = edge_gap > face_gap + if *job.cache == EDGES { bias } else { 2.0 * bias };
    let face_normal = if owner == 0 { Vec3::axis(axis) } else { columns[axis] };
    if !edges_lead || views[0].edge_normal(edges).dot(face_normal).abs() > PARALLEL {
        let (normal, deepest) = view.clip(axis, job);
        if deepest.is_finite() && deepest <= gap + if edges_lead { TIGHT } else { SHALLOW } * job.slop {
            *job.cache = (1 + 3 * owner + axis) as u64;
            return Some(job.report_patch(if owner == 0 { normal } else { -normal }));
        }
    }
    *job.cache = EDGES;
    let witness = (edge_gap >= face_gap).then(|| views[0].edge_witness(edges, edge_gap, job.slop)).flatten()?;
    Some(job.report_point(witness))
}

/// Last step's face while it is nearly the best; or else the first box's, unless the second's is clearly better.
#[inline(always)]
fn choose_face(gaps: &[Vec3; 2], last: u64, bias: f32) -> (usize, usize) {
    let best = [gaps[0].greatest(), gaps[1].greatest()];
    if let 1..EDGES = last {
        let (owner, axis) = ((last as usize - 1) / 3, (last as usize - 1) % 3);
        if gaps[owner][axis] + bias >= best[0].at_least(best[1]) {
            return (owner, axis);
        }
    }
    let owner = usize::from(best[1] > best[0] + bias);
    (owner, greatest_axis(gaps[owner]))
}

impl View<'_> {
    #[inline(always)]
    fn face_gaps(&self) -> Vec3 {
        let reach = |i: usize| self.other_axes[i].abs() * self.other_half_extents[i];
        self.other_center.abs() - self.half_extents - (reach(0) + reach(1) + reach(2))
    }

    /// For the edges along `axis` and those along each axis of the other box, the separation times its magnitude.
    /// `rows` are this box's axes as the other sees them.
    #[inline(always)]
    fn edge_gaps(&self, axis: usize, rows: &[Vec3; 3]) -> Vec3 {
        let (center, own, other) = (self.other_center, self.half_extents, self.other_half_extents);
        let ([u, v], [x, y, z]) = (others(axis), rows[axis].abs().0);
        let other_reach =
            Vec3::new(other[1] * z + other[2] * y, other[2] * x + other[0] * z, other[0] * y + other[1] * x);
        let own_reach = rows[v].abs() * own[u] + rows[u].abs() * own[v];
        let gaps = (rows[u] * center[v] - rows[v] * center[u]).abs() - own_reach - other_reach;
        let squares = rows[u].times(rows[u]) + rows[v].times(rows[v]);
        Vec3::from_fn(|j| {
            f32::select(squares[j] > LEAST_CROSSING, gaps[j] * gaps[j].abs() / squares[j], f32::NEG_INFINITY)
        })
    }

    #[inline(always)]
    fn edge_normal(&self, [own, other]: [usize; 2]) -> Vec3 {
        let normal = Vec3::axis(own).cross(self.other_axes[other]).normalized_or(Vec3::axis(1));
        normal * sign(normal.dot(self.other_center))
    }

    /// Where the two edges cross, if they do so within their lengths.
    fn edge_witness(&self, edges: [usize; 2], gap: f32, slop: f32) -> Option<Witness<D3>> {
        let normal = self.edge_normal(edges);
        let (mut middles, mut id) = ([Vec3::zero(), self.other_center], edges[0] as u32 * 3 + edges[1] as u32);
        for (own, other) in others(edges[0]).into_iter().zip(others(edges[1])) {
            let leans = [normal[own], -normal.dot(self.other_axes[other])];
            middles[0][own] = self.half_extents[own] * sign(leans[0]);
            middles[1] += self.other_axes[other] * (self.other_half_extents[other] * sign(leans[1]));
            id = id << 2 | u32::from(leans[0] < 0.0) << 1 | u32::from(leans[1] < 0.0);
        }
        let own = Segment::<D3>::around(middles[0], Vec3::axis(edges[0]) * self.half_extents[edges[0]]);
        let other = Segment::around(middles[1], self.other_axes[edges[1]] * self.other_half_extents[edges[1]]);
        let [on_own, on_other] = own.closest_points(&other);
        let crosses = (on_other - on_own - normal * gap).length_squared() <= TIGHT * TIGHT * slop * slop;
        crosses.then(|| Witness::new(self.pose.rotation.rotate(normal), self.pose.transform(on_other), gap, !id))
    }

    /// Fills the patch for the face along `axis`, and gives its normal and its least separation.
    #[inline(always)]
    fn clip(&self, axis: usize, job: &mut Job<D3>) -> (Vec3, f32) {
        // Coordinates along the face's two sides and its normal, in which each cut looks at one number.
        let ([u, v], side) = (others(axis), sign(self.other_center[axis]));
        let flatten = |vector: Vec3| Vec3::new(vector[u], vector[v], vector[axis] * side);
        let spokes = each_axis(|i| flatten(self.other_axes[i] * self.other_half_extents[i]));
        let facing = greatest_axis(Vec3::from_fn(|i| self.other_axes[i][axis].abs()));
        let middle = flatten(self.other_center) - spokes[facing] * sign(spokes[facing][2]);
        let [p, q] = both(|i| spokes[others(facing)[i]]);
        let name = 8 * facing as u16 + 4 * u16::from(spokes[facing][2] < 0.0);
        let corner = |point, i: u16| Corner { point, edges: [name + (i + 3) % 4, name + i] };
        let patch = &mut job.work.patch;
        patch.incident.clear();
        patch.incident.extend([
            corner(middle - p - q, 0),
            corner(middle + p - q, 1),
            corner(middle + p + q, 2),
            corner(middle - p + q, 3),
        ]);
        let (reach, overhang) = (p.abs() + q.abs(), OVERHANG * job.slop);
        for (i, limit) in [(0, self.half_extents[u] + overhang), (1, self.half_extents[v] + overhang)] {
            if middle[i] + reach[i] > limit {
                patch.cut(2 * i as u16, |point| point[i] - limit);
            }
            if reach[i] - middle[i] > limit {
                patch.cut(2 * i as u16 + 1, |point| -point[i] - limit);
            }
        }
        let (axes, height) = (self.pose.rotation.axes(), self.half_extents[axis]);
        let (along, across, normal) = (axes[u], axes[v], axes[axis] * side);
        let deepest = patch.collect(job.speculative, |Vec3 { 0: [x, y, z] }| {
            (z - height, self.pose.position + along * x + across * y + normal * (0.5 * (z + height)))
        });
        (normal, deepest)
    }
}
