//! Finds the hull of any points.

use super::shell::{Cell, REACH};
use super::{Hull, merge, planar, quickhull};
use crate::error::{GeometryError, Result, check_points};
use crate::face_list::FaceList;
use crate::limits::{MAX_HULL_VERTICES, MAX_POINTS, MIN_SIZE};
use crate::precise::{Precise, at_least, best_of, sort_key};
use scruff_math::Vect;
use scruff_math::prelude::*;

impl<S: Space> Hull<S> {
    /// The hull of any points. The hull of its own vertices is the same, bit for bit.
    pub(crate) fn new(mut points: Vec<Vect<S>>) -> Result<Self> {
        check_points("points", &points, S::DIM + 1, MAX_POINTS)?;
        // Adding zero turns -0 into 0, so that equal points have equal bits.
        points.iter_mut().for_each(|point| *point += Linear::zero());
        // Each pass that does not end the loop drops a point, and the first leaves few.
        loop {
            points.sort_unstable_by_key(|&point| sort_key(point));
            points.dedup();
            let (seed, count) = (Seed::find::<S>(&points)?, points.len());
            if S::DIM == 2 {
                points = planar::outline::<S>(&points, seed.tolerance);
                if points.len() == count {
                    return Self::from_outline(points).checked();
                }
            } else {
                let faces = faces::<S>(&points, &seed);
                keep_corners(&mut points, &faces);
                if points.len() == count {
                    return Self::from_faces(points, &faces).checked();
                }
            }
        }
    }

    /// Whether rounding has left it an inside.
    pub(crate) fn is_solid(&self) -> bool {
        self.inner_radius >= 0.1 * MIN_SIZE
    }

    fn checked(self) -> Result<Self> {
        let is_closed = S::DIM == 2 || self.vertices.len() + self.planes.len() == self.edges.len() + 2;
        if is_closed && self.is_solid() { Ok(self) } else { Err(GeometryError::Flat) }
    }
}

fn faces<S: Space>(points: &[Vect<S>], seed: &Seed) -> FaceList {
    let (origin, scale) = (Precise::<S>::of(points[seed.corners[0] as usize]), REACH / seed.length);
    let cell = |&point: &Vect<S>| -> Cell {
        let offset = (Precise::of(point) - origin) * scale;
        [offset[0] as i32, offset[1] as i32, offset[2] as i32]
    };
    let tolerance = seed.tolerance * scale;
    merge::faces(
        &quickhull::shell(points.iter().map(cell).collect(), seed.corners, tolerance, MAX_HULL_VERTICES),
        tolerance,
    )
}

/// Keeps the points where three faces or more meet. The others lie inside, within a face or along an edge.
fn keep_corners<V>(points: &mut Vec<V>, faces: &FaceList) {
    let mut uses = vec![0u16; points.len()];
    faces.corners().iter().for_each(|&corner| uses[corner as usize] += 1);
    let mut uses = uses.into_iter();
    points.retain(|_| uses.next() >= Some(3));
}

/// What a hull is grown from.
struct Seed {
    corners: [u32; 4],
    /// The distance from the first corner to the farthest point.
    length: f64,
    /// How far off a face a point may lie and still count as on it.
    tolerance: f64,
}

impl Seed {
    /// The tolerance as a share of the hull's thickness: enough for coordinates printed to four digits.
    const FLATNESS: f64 = 2e-4;

    fn find<S: Space>(points: &[Vect<S>]) -> Result<Self> {
        let point = |i: usize| Precise::<S>::of(points[i]);
        let (first, magnitude) = best_of(points.len(), |i| point(i).length_squared());
        let rounding = 2.0 * f64::from(f32::EPSILON) * magnitude.sqrt();
        let Simplex { corners, widths, .. } = Simplex::find(points.len(), point, first);
        if widths[..S::DIM].iter().any(|&width| width <= at_least(8.0 * rounding, f64::from(MIN_SIZE))) {
            return Err(GeometryError::Flat);
        }
        Ok(Self { corners, length: widths[0], tolerance: at_least(Self::FLATNESS * widths[S::DIM - 1], rounding) })
    }
}

/// Points that each lie farthest from the line or plane through those before them.
pub(super) struct Simplex<S: Space> {
    pub corners: [u32; 4],
    /// The direction in which each corner but the first stands out, and how far.
    pub axes: [Precise<S>; 3],
    pub widths: [f64; 3],
}

impl<S: Space> Simplex<S> {
    /// It stops at the first width of zero.
    pub fn find(count: usize, point: impl Fn(usize) -> Precise<S>, first: usize) -> Self {
        let mut simplex = Self { corners: [first as u32; 4], axes: [Precise::ZERO; 3], widths: [0.0; 3] };
        for found in 0..S::DIM {
            let axes = &simplex.axes[..found];
            let across =
                |i: usize| axes.iter().fold(point(i) - point(first), |offset, &axis| offset - axis * offset.dot(axis));
            let (farthest, square) = best_of(count, |i| across(i).length_squared());
            if square == 0.0 {
                break;
            }
            simplex.axes[found] = across(farthest) * (1.0 / square.sqrt());
            (simplex.corners[found + 1], simplex.widths[found]) = (farthest as u32, square.sqrt());
        }
        simplex
    }
}
