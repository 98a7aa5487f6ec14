//! The nearest point that lies in front of a few planes, by Seidel's incremental method.

use scruff_math::Vect;
use scruff_math::prelude::*;

const CAPACITY: usize = 12;

/// Normals closer than this sine are parallel.
const PARALLEL: f32 = 2e-3;

/// The points `x` with `normal · x >= offset`, for each `(normal, offset)`.
#[derive(Default)]
pub(super) struct Planes<S: Space> {
    planes: [(Vect<S>, f32); CAPACITY],
    len: usize,
}

impl<S: Space> Planes<S> {
    /// When it is full, the oldest plane makes way.
    pub fn push(&mut self, normal: Vect<S>, offset: f32) {
        if self.len == CAPACITY {
            self.planes.rotate_left(1);
            self.len -= 1;
        }
        self.planes[self.len] = (normal, offset);
        self.len += 1;
    }

    /// `None` if the planes leave no room.
    pub fn nearest_to(&self, point: Vect<S>) -> Option<Vect<S>> {
        let planes = &self.planes[..self.len];
        let scale = planes.iter().fold(point.length(), |scale, plane| scale.at_least(plane.1.abs()));
        nearest::<S>(point, planes, [Linear::zero(); 3], 0, scale)
    }
}

/// Moves `start` only at right angles to the first `depth` of `barred`, which are orthonormal.
fn nearest<S: Space>(
    start: Vect<S>,
    planes: &[(Vect<S>, f32)],
    mut barred: [Vect<S>; 3],
    depth: usize,
    scale: f32,
) -> Option<Vect<S>> {
    let mut point = start;
    for (place, &(normal, offset)) in planes.iter().enumerate() {
        let shortfall = offset - normal.dot(point);
        if shortfall <= 1e-5 * scale {
            continue;
        }
        let free = barred[..depth].iter().fold(normal, |free, &axis| free - axis * free.dot(axis));
        let sine = free.length();
        if depth < S::DIM && sine > PARALLEL {
            // The answer lies on the plane that the last one broke.
            barred[depth] = free / sine;
            let on_plane = start + barred[depth] * ((offset - normal.dot(start)) / sine);
            point = nearest::<S>(on_plane, &planes[..place], barred, depth + 1, scale)?;
        } else if shortfall > 2.0 * PARALLEL * scale {
            return None;
        }
    }
    Some(point)
}
