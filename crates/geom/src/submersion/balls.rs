//! A ball around each face of a polytope, so that a plane need only visit the faces that it may cut.

use crate::hull::{Plane, VectorBlock, load};
use crate::precise::{Precise, at_least, at_most};
use scruff_math::prelude::*;
use scruff_math::{Kernel, LANES, Simd, Vect, Wide};

/// What a radius gains against rounding, as a share of the ball's reach from the origin.
const PADDING: f64 = 4e-6;

/// Centres and radii, eight at a time. A ball around nothing has a radius of minus infinity.
#[derive(Debug, Default)]
pub(super) struct Balls(Vec<(VectorBlock, [f32; LANES])>);

impl Balls {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Puts ball `index` around `points`. New balls are added in order.
    #[inline(always)]
    pub fn fit<S: Space>(&mut self, index: usize, mut points: impl Iterator<Item = Precise<S>>) {
        if index / LANES == self.0.len() {
            self.0.push((VectorBlock::default(), [f32::NEG_INFINITY; LANES]));
        }
        let ((centers, radii), lane) = (&mut self.0[index / LANES], index % LANES);
        radii[lane] = f32::NEG_INFINITY;
        let Some(first) = points.next() else { return };
        let (low, high) = points.fold((first, first), |(low, high), point| {
            (Precise::from_fn(|i| at_most(low[i], point[i])), Precise::from_fn(|i| at_least(high[i], point[i])))
        });
        let (center, radius) = ((low + high) * 0.5, 0.5 * (high - low).length());
        (0..S::DIM).for_each(|axis| centers[axis][lane] = center[axis] as f32);
        radii[lane] = (radius + PADDING * (radius + center[0].abs() + center[1].abs() + center[2].abs())) as f32;
    }

    /// Adds the index of each ball that reaches beyond `plane` to `found`, in order.
    pub fn reaching<S: Space>(&self, plane: &Plane<S>, found: &mut Vec<usize>) {
        Simd::detect().run(Reaching { balls: self, plane, found });
    }
}

struct Reaching<'a, S: Space> {
    balls: &'a Balls,
    plane: &'a Plane<S>,
    found: &'a mut Vec<usize>,
}

impl<S: Space> Kernel for Reaching<'_, S> {
    type Output = ();

    #[inline(always)]
    fn run<W: Wide>(self) {
        let (normal, offset) = (Vect::<S, W>::broadcast(self.plane.normal), W::splat(self.plane.offset));
        for (block, (centers, radii)) in self.balls.0.iter().enumerate() {
            let mut lanes = W::bits((load::<S, W>(centers).dot(normal) + W::load(radii)).above(offset));
            while lanes != 0 {
                self.found.push(block * LANES + lanes.trailing_zeros() as usize);
                lanes &= lanes - 1;
            }
        }
    }
}
