//! What every test asks of a face's outline: its normal, and whether a line passes through it.

use super::precise::{Flat, Point, cross};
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
    let (mut spoke, mut sum) = (place(*second) - origin, Point::default());
    for &vertex in rest {
        let next = place(vertex) - origin;
        sum = sum + spoke.cross(next);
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
    let ([x, y, z], Point(d)) = (direction.axes_by_length(), direction);
    let seen_along = |vertex| {
        let Point(p) = place(vertex);
        [p[x] * d[z] - p[z] * d[x], p[y] * d[z] - p[z] * d[y]]
    };
    holds_origin(face, seen_along)
}

/// Whether the origin is inside or on the flattened outline, by counting the edges that cross the positive x axis.
#[inline(always)]
pub(super) fn holds_origin(face: &[Vec3], flatten: impl Fn(Vec3) -> Flat) -> bool {
    let (mut inside, mut on_edge) = (false, false);
    for_each_edge(face, flatten, |p, q| {
        let side = cross(p, q);
        on_edge |= (side == 0.0) & (p[0] * q[0] + p[1] * q[1] <= 0.0);
        inside ^= ((p[1] > 0.0) != (q[1] > 0.0)) & ((side > 0.0) == (q[1] > 0.0));
    });
    inside | on_edge
}
