//! A hull under a plane, in one pass over its faces.
//!
//! The wet part is a fan of simplices from a point on the plane, in which the waterplane itself has no volume.

use super::super::Submersion;
use crate::hull::{Hull, Plane};
use scruff_math::prelude::*;
use scruff_math::{Matrix, Vect};

pub fn cut<S: Space>(hull: &Hull<S>, plane: &Plane<S>, up: Vect<S>, heights: &mut Vec<f32>) -> Option<Submersion<S>> {
    heights.clear();
    heights.extend(hull.vertices.iter().map(|&vertex| plane.normal.dot(vertex) - plane.offset));
    if heights.iter().all(|&height| height <= 0.0) {
        return Some(Submersion::solid(hull.mass.mass, hull.mass.center));
    }
    let wet = heights.iter().position(|&height| height < 0.0)?;
    let origin = hull.vertices[wet] - plane.normal * heights[wet];
    let mut fan = Fan::<S> { normal: plane.normal, ..Fan::default() };
    let corner = |index: u16| (hull.vertices[usize::from(index)] - origin, heights[usize::from(index)]);
    if S::DIM == 2 {
        hull.faces().for_each(|side| fan.add_side(corner(side[0]), corner(side[1])));
    } else {
        hull.faces().for_each(|face| fan.add_face(face.iter().map(|&index| corner(index))));
    }
    Some(fan.finish(origin, plane.normal.dot(up)))
}

/// A point measured from the fan's origin, and its height over the plane.
type Corner<S> = (Vect<S>, f32);

/// Sums over simplices, each short of its constant factor.
#[derive(Default)]
struct Fan<S: Space> {
    normal: Vect<S>,
    volume: f32,
    first: Vect<S>,
    area: f32,
    moment: Vect<S>,
    spread: Matrix<S>,
}

impl<S: Space> Fan<S> {
    /// Adds a side of a polygon.
    #[inline]
    fn add_side(&mut self, from: Corner<S>, to: Corner<S>) {
        let (start, end) = match (from.1 < 0.0, to.1 < 0.0) {
            (false, false) => return,
            (true, true) => (from.0, to.0),
            (true, false) => (from.0, self.add_shore(crossing::<S>(from, to), 1.0)),
            (false, true) => (self.add_shore(crossing::<S>(to, from), -1.0), to.0),
        };
        let area = S::cross(start, end)[0];
        self.volume += area;
        self.first += (start + end) * area;
    }

    /// Adds the waterline between the origin and a `shore` where the outline leaves (1) or enters (-1) the water.
    #[inline]
    fn add_shore(&mut self, shore: Vect<S>, sign: f32) -> Vect<S> {
        self.add_waterplane(shore, Linear::zero(), sign * S::cross(shore, self.normal)[0]);
        shore
    }

    /// Adds a face of a polyhedron.
    #[inline]
    fn add_face(&mut self, corners: impl DoubleEndedIterator<Item = Corner<S>> + Clone) {
        let Some(mut from) = corners.clone().next_back() else { return };
        let Some((pivot, _)) = corners.clone().find(|corner| corner.1 < 0.0) else { return };
        // A crossing that waits for the one at the other end of the face's waterline.
        let mut shore = None;
        for to in corners {
            let (was_wet, is_wet) = (from.1 < 0.0, to.1 < 0.0);
            if was_wet && is_wet {
                self.add_tetrahedron(pivot, from.0, to.0);
            } else if was_wet || is_wet {
                let point = if was_wet { crossing::<S>(from, to) } else { crossing::<S>(to, from) };
                if was_wet {
                    self.add_tetrahedron(pivot, from.0, point)
                } else {
                    self.add_tetrahedron(pivot, point, to.0)
                }
                if let Some(other) = shore.take() {
                    let (exit, entry) = if was_wet { (point, other) } else { (other, point) };
                    self.add_tetrahedron(pivot, exit, entry);
                    self.add_waterplane(entry, exit, triple::<S>(self.normal, entry, exit));
                } else {
                    shore = Some(point);
                }
            }
            from = to;
        }
    }

    #[inline(always)]
    fn add_tetrahedron(&mut self, a: Vect<S>, b: Vect<S>, c: Vect<S>) {
        let volume = triple::<S>(a, b - a, c - a);
        self.volume += volume;
        self.first += (a + b + c) * volume;
    }

    /// Adds the simplex with corners at the origin, `a` and, in space, `b`.
    #[inline(always)]
    fn add_waterplane(&mut self, a: Vect<S>, b: Vect<S>, area: f32) {
        self.area += area;
        self.moment += (a + b) * area;
        self.spread = self.spread + (Matrix::<S>::outer(a) + Tensor::outer(b) + Tensor::outer(a + b)) * area;
    }

    #[inline]
    fn finish(&self, origin: Vect<S>, upness: f32) -> Submersion<S> {
        let [dim, flat] = [S::DIM, S::DIM - 1].map(|count| count as f32);
        let centroid = origin + self.first * (self.volume * (dim + 1.0)).inverse_or_zero();
        let weight = upness / flat;
        let (moment, spread) = (self.moment * (weight / dim), self.spread * (weight / (dim * (dim + 1.0))));
        Submersion::solid(self.volume / (dim * flat), centroid).with_waterplane(
            origin,
            self.area * weight,
            moment,
            spread,
        )
    }
}

/// Where an edge meets the plane. Both faces on an edge get the same bits.
#[inline(always)]
fn crossing<S: Space>(wet: Corner<S>, dry: Corner<S>) -> Vect<S> {
    wet.0.lerp(dry.0, wet.1 / (wet.1 - dry.1))
}

/// `a · (b × c)`, in space.
#[inline(always)]
fn triple<S: Space>(a: Vect<S>, b: Vect<S>, c: Vect<S>) -> f32 {
    let cross = S::cross(b, c);
    a.dot(Linear::from_fn(|axis| cross[axis]))
}
