//! The exact overlap of a polytope and the unit ball.
//!
//! A face meets the ball in part of a disc. Seen from the disc's centre, each edge adds a triangle where it runs
//! inside the disc, and a sector where it runs outside. The volume is that of the cones from the ball's centre to those
//! flat parts, and to the parts of the sphere that hide the rest of each face. The first moment is the flux of
//! `(|x|² - 1) / 2`, which is zero on the sphere.

use super::Submersion;
use super::integrals::Integrals;
use super::polytope::{Edge, Polytope};
use crate::convex::Convex;
use crate::precise::{Precise, at_least, at_most};
use crate::sums::Sums;
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect, libm};

/// A face narrower than this has no normal to speak of, and adds nothing.
const SLIVER: f64 = 1e-11;

/// A volume in the unit ball below this is only rounding errors.
pub(super) const NOISE: f64 = 1e-14;

/// The overlap of a polytope within `solid`, which lies at `pose`, and an ellipsoid. It is in the solid's frame, and
/// its waterplane is the ellipsoid's surface and the polytope's cuts.
pub(super) fn in_ellipsoid<S: Space>(
    polytope: &mut Polytope<S>,
    solid: &Convex<S>,
    pose: &Pose<S>,
    radii: Vect<S>,
    up: Vect<S>,
) -> Option<Submersion<S>> {
    let (local_center, shrink) = (solid.core.center(), Precise::<S>::from_fn(|axis| 1.0 / f64::from(radii[axis])));
    let center = Precise::of(pose.transform(local_center)).times(shrink);
    let reach = f64::from(solid.reach(local_center)) / f64::from(radii.least());
    let axes = [0, 1, 2].map(|axis| Precise::<S>::of(pose.rotation.rotate(Linear::axis(axis))).times(shrink));
    let turn = |vector: Precise<S>| (0..S::DIM).fold(Precise::ZERO, |sum, axis| sum + axes[axis] * vector[axis]);
    polytope.transform(|point| turn(point - Precise::of(local_center)) + center);
    let own_up = turn(Precise::of(up));
    let wet = overlap(polytope, |edge| if edge.is_cut { Precise::ZERO } else { own_up }).finish(-center, NOISE)?;
    let wet = Submersion { centroid: wet.centroid.capped(reach as f32), ..wet }.stretched(radii);
    Some(wet.placed(&Pose::new(local_center, pose.rotation.inverse())).complement(up))
}

/// The overlap's integrals about the ball's centre, with the polytope's faces for its waterplane. They must be flat.
/// `up` is asked for each face, by one of its edges.
pub(super) fn overlap<S: Space>(polytope: &Polytope<S>, up: impl Fn(&Edge<S>) -> Precise<S>) -> Integrals<S> {
    let mut sums = Integrals::default();
    for face in polytope.faces() {
        if S::DIM == 2 {
            add_polygon(face, &up, &mut sums)
        } else if face.iter().all(|edge| edge.from.length_squared() <= 1.0) {
            add_inner_face(face, up(&face[0]), &mut sums)
        } else {
            add_face(face, up(&face[0]), &mut sums)
        }
    }
    sums
}

fn add_polygon<S: Space>(sides: &[Edge<S>], up: impl Fn(&Edge<S>) -> Precise<S>, sums: &mut Integrals<S>) {
    let mut disc = Disc::new(Precise::ZERO, 0.0);
    for side in sides {
        if let Some([from, to]) = disc.add_edge(side.from, side.to) {
            sums.waterplane.add_simplex([from, to], (to - from).right().dot(up(side)));
        }
    }
    (sums.volume, sums.first) = (disc.flat.total, disc.flat.first);
}

/// As [`add_face`], and much quicker, for one that lies wholly in the ball.
fn add_inner_face<S: Space>(edges: &[Edge<S>], up: Precise<S>, sums: &mut Integrals<S>) {
    let pivot = edges[0].from;
    for &Edge { from, to, .. } in edges[1..].iter().filter(|edge| edge.to != pivot) {
        let area = (from - pivot).cross(to - pivot) * 0.5;
        let squares = [pivot, from, to, pivot + from + to].map(Precise::length_squared);
        sums.volume += pivot.dot(area) * (1.0 / 3.0);
        sums.first += area * (squares.iter().sum::<f64>() * (1.0 / 24.0) - 0.5);
        sums.waterplane.add_simplex([pivot, from, to], area.dot(up));
    }
}

fn add_face<S: Space>(edges: &[Edge<S>], up: Precise<S>, sums: &mut Integrals<S>) {
    let pivot = edges[0].from;
    let area = edges.iter().fold(Precise::ZERO, |area, edge| area + (edge.from - pivot).cross(edge.to - pivot));
    if area.length_squared() <= SLIVER * SLIVER * (edges[0].to - pivot).length_squared() {
        return;
    }
    let normal = area.normalized();
    let height = normal.dot(pivot);
    let (mut disc, foot) = (Disc::new(normal, height), normal * height);
    for edge in edges {
        disc.add_edge(edge.from - foot, edge.to - foot);
    }
    let Disc { flat, solid_angle, radius_squared, .. } = disc;
    let polar_moment = flat.second[0][0] + flat.second[1][1] + flat.second[2][2];
    sums.volume += (height * flat.total + solid_angle) / 3.0;
    sums.first += normal * (0.5 * (polar_moment - radius_squared * flat.total));
    sums.waterplane.add_at(foot, &flat, normal.dot(up));
}

/// The ball's section by a face's plane. Points are measured from its centre.
struct Disc<S: Space> {
    normal: Precise<S>,
    /// The plane's distance from the ball's centre, along the normal.
    height: f64,
    radius_squared: f64,
    /// The part of the face that lies inside.
    flat: Sums<S>,
    /// The part that lies outside, as seen from the ball's centre.
    solid_angle: f64,
}

impl<S: Space> Disc<S> {
    fn new(normal: Precise<S>, height: f64) -> Self {
        let radius_squared = at_least(1.0 - height * height, 0.0);
        Self { normal, height, radius_squared, flat: Sums::default(), solid_angle: 0.0 }
    }

    /// Adds an edge, and gives the part of it that lies inside.
    fn add_edge(&mut self, from: Precise<S>, to: Precise<S>) -> Option<[Precise<S>; 2]> {
        let span = to - from;
        let nearest = -from.dot(span) / span.length_squared();
        let half = (at_least(self.radius_squared - (from + span * nearest).length_squared(), 0.0)
            / span.length_squared())
        .sqrt();
        let [enter, leave] = [nearest - half, nearest + half].map(|at| at_most(at_least(at, 0.0), 1.0));
        if enter >= leave {
            self.add_outside(from, to);
            return None;
        }
        let inside = [from + span * enter, from + span * leave];
        if enter > 0.0 {
            self.add_outside(from, inside[0]);
        }
        if leave < 1.0 {
            self.add_outside(inside[1], to);
        }
        self.flat.add_simplex([Precise::ZERO, inside[0], inside[1]], 0.5 * self.wedge(inside[0], inside[1]));
        Some(inside)
    }

    fn add_outside(&mut self, from: Precise<S>, to: Precise<S>) {
        let (wedge, distance) = (self.wedge(from, to), self.height.abs());
        let angle = if self.radius_squared > 0.0 { self.add_sector(from, to, wedge) } else { 0.0 };
        if S::DIM == 3 {
            // The triangle from the disc's centre (Van Oosterom and Strackee, 1983), less the sector.
            let [a, b] = [from, to].map(|point| (point.length_squared() + distance * distance).sqrt());
            let triangle = 2.0 * libm::atan2(wedge, (a + distance) * (b + distance) + from.dot(to));
            self.solid_angle += (triangle - angle * (1.0 - distance)) * if self.height < 0.0 { -1.0 } else { 1.0 };
        }
    }

    /// Adds the sector between two directions, and gives its angle.
    fn add_sector(&mut self, from: Precise<S>, to: Precise<S>, wedge: f64) -> f64 {
        let (angle, square) = (libm::atan2(wedge, from.dot(to)), self.radius_squared);
        let [from, to] = [from, to].map(Precise::normalized);
        let [from_tangent, to_tangent] = [from, to].map(|radial| self.quarter_turn(radial));
        self.flat.total += 0.5 * square * angle;
        self.flat.first += (from_tangent - to_tangent) * (square * square.sqrt() / 3.0);
        if S::DIM == 3 {
            let weight = square * square / 8.0;
            self.flat.add_product(from, from_tangent + from * angle, weight);
            self.flat.add_product(from_tangent, from_tangent, weight * angle);
            self.flat.add_product(to, to_tangent, -weight);
        }
        angle
    }

    fn wedge(&self, a: Precise<S>, b: Precise<S>) -> f64 {
        self.quarter_turn(a).dot(b)
    }

    fn quarter_turn(&self, vector: Precise<S>) -> Precise<S> {
        if S::DIM == 2 { -vector.right() } else { self.normal.cross(vector) }
    }
}
