//! The integrals that mass, inertia and waterplanes are made from.

use crate::precise::Precise;
use scruff_math::Space;

/// The integrals of 1, `x` and `x xᵀ` over a weighted solid or piece of surface.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sums<S: Space> {
    pub total: f64,
    pub first: Precise<S>,
    pub second: [Precise<S>; 3],
}

impl<S: Space> Sums<S> {
    /// Adds a segment, triangle or tetrahedron that weighs `weight` in all.
    #[inline(always)]
    pub fn add_simplex<const CORNERS: usize>(&mut self, corners: [Precise<S>; CORNERS], weight: f64) {
        let sum = corners.iter().fold(Precise::ZERO, |sum, &corner| sum + corner);
        self.total += weight;
        self.first += sum * (weight * (1.0 / CORNERS as f64));
        for axis in 0..S::DIM {
            let squares = corners.iter().fold(sum * sum[axis], |squares, &corner| squares + corner * corner[axis]);
            self.second[axis] += squares * (weight * (1.0 / (CORNERS * (CORNERS + 1)) as f64));
        }
    }

    /// Adds `weight` times the symmetric part of `a bᵀ` to the second moment.
    #[inline]
    pub fn add_product(&mut self, a: Precise<S>, b: Precise<S>, weight: f64) {
        for axis in 0..S::DIM {
            self.second[axis] += (b * a[axis] + a * b[axis]) * (0.5 * weight);
        }
    }

    /// Adds `weight` times `part`, whose origin lies at `offset`.
    pub fn add_at(&mut self, offset: Precise<S>, part: &Self, weight: f64) {
        self.total += part.total * weight;
        self.first += (part.first + offset * part.total) * weight;
        for axis in 0..S::DIM {
            self.second[axis] += part.second[axis] * weight;
        }
        self.add_product(offset, part.first * 2.0 + offset * part.total, weight);
    }

    /// Adds `part` at `offset`, smeared evenly along `span`.
    pub fn add_swept(&mut self, offset: Precise<S>, part: &Self, span: Precise<S>) {
        self.add_at(offset + span * 0.5, part, 1.0);
        self.add_product(span, span, part.total / 12.0);
    }
}
