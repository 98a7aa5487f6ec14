//! What the tests share: a face's normal, its convex parts, and whether a line passes through it.

use crate::outline::{self, Joining, signed_area};
use crate::precise::{Flat, Point};
use scruff_math::Vec3;

/// The unit normal of `face`, which follows its winding by the right-hand rule; `None` if it has no area.
pub fn normal(face: &[Vec3]) -> Option<Vec3> {
    let normal = area_normal(face, Point::of)?;
    Some((normal * (1.0 / normal.length())).rounded())
}

/// The normal whose length is twice the area, once each vertex is moved by `place`; `None` without a finite area.
#[inline(always)]
pub(super) fn area_normal<V: Copy>(face: &[V], place: impl Fn(V) -> Point) -> Option<Point> {
    let [first, second, rest @ ..] = face else { return None };
    let origin = place(*first);
    let (mut spoke, mut sum) = (place(*second) - origin, Point::ZERO);
    for &vertex in rest {
        let next = place(vertex) - origin;
        sum += spoke.cross(next);
        spoke = next;
    }
    let square = sum.dot(sum);
    (square > 0.0 && square < f64::INFINITY).then_some(sum)
}

/// Calls `visit` with both ends of each edge, moving each vertex by `place`.
#[inline(always)]
pub(super) fn for_each_edge<P: Copy>(face: &[Vec3], place: impl Fn(Vec3) -> P, mut visit: impl FnMut(P, P)) {
    let Some(&last) = face.last() else { return };
    let mut from = place(last);
    for &vertex in face {
        let to = place(vertex);
        visit(from, to);
        from = to;
    }
}

/// Whether the line through the origin along `direction` meets the face, once each vertex is moved by `place`.
///
/// An edge is judged from its two ends and the line alone, so two faces that share it leave no gap between them.
#[inline(always)]
pub(super) fn is_pierced(face: &[Vec3], place: impl Fn(Vec3) -> Point, direction: Point) -> bool {
    let ([x, y, z], d) = (direction.axes_by_length(), direction);
    let seen_along = |vertex| {
        let p = place(vertex);
        Flat::new(p[x] * d[z] - p[z] * d[x], p[y] * d[z] - p[z] * d[y])
    };
    holds_origin(face, seen_along)
}

/// Whether the origin is inside or on the flattened outline, by counting the edges that cross the positive x axis.
#[inline(always)]
pub(super) fn holds_origin(face: &[Vec3], flatten: impl Fn(Vec3) -> Flat) -> bool {
    let (mut inside, mut on_edge) = (false, false);
    for_each_edge(face, flatten, |p, q| {
        let side = p.wedge(q);
        on_edge |= (side == 0.0) & (p.dot(q) <= 0.0);
        inside ^= ((p[1] > 0.0) != (q[1] > 0.0)) & ((side > 0.0) == (q[1] > 0.0));
    });
    inside | on_edge
}

pub(super) fn is_convex(face: &[Vec3], normal: Point) -> bool {
    let flatten = flattener(normal);
    let Some(mut b) = face.last().map(&flatten) else { return true };
    // A repeated vertex would hide the turn that is made at it.
    let mut a = face.iter().rev().map(&flatten).find(|&vertex| vertex != b).unwrap_or(b);
    face.iter().map(flatten).all(|c| {
        let turns_left = signed_area([a, b, c]) >= 0.0;
        if c != b {
            (a, b) = (b, c);
        }
        turns_left
    })
}

/// Visits convex polygons with disjoint interiors that make up `face`, wound as it is.
pub(super) fn for_each_part(face: &[Vec3], normal: Point, mut visit: impl FnMut(&mut dyn Iterator<Item = Vec3>)) {
    let distinct: Vec<_> = outline::corners(face).filter(|[before, at, _]| at != before).map(|[_, at, _]| at).collect();
    let flat: Vec<_> = distinct.iter().map(flattener(normal)).collect();
    for part in outline::convex_parts(&flat, Joining { max_corners: usize::MAX, least_turn: 0.0 }) {
        visit(&mut part.into_iter().map(|corner| distinct[corner]));
    }
}

/// Drops the coordinate that `normal` is longest on, so that the face winds counter-clockwise.
fn flattener(normal: Point) -> impl Fn(&Vec3) -> Flat {
    let [x, y, z] = normal.axes_by_length();
    let (x, y) = if normal[z] < 0.0 { (y, x) } else { (x, y) };
    move |vertex| Flat::new(vertex[x].into(), vertex[y].into())
}
