//! A heightfield as a medium. Each solid sees it as the plane that fits the heights around it best.
//!
//! A plane of least squares keeps the mean height and its first moments, so a hull with upright sides gets the lift and
//! the torque of the true surface, from short waves too.

use crate::precise::{Precise, at_least};
use crate::sums::Sums;
use crate::{Form, Geometry, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect};

/// The samples along each of a solid's axes: two for each cell, within this range.
const SAMPLES: [usize; 2] = [3, 12];

/// The share of the samples' spread that steadies the slope across a solid that is thin, seen from above.
const RIDGE: f64 = 1e-5;

/// A heightfield around a solid, in the heightfield's frame.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct SeaLevel<S: Space> {
    /// The plane's point over or under the solid's middle.
    pub point: Vect<S>,
    pub normal: Vect<S>,
    /// How much of the solid is over the grid, and not over a hole.
    pub share: f32,
}

impl<S: ShapeSpace> SeaLevel<S> {
    /// `pose` is that of `solid` in the frame of `sea`. The samples move with the solid, so the plane is continuous.
    pub fn around(solid: &Geometry<S>, pose: &Pose<S>, sea: &Geometry<S>) -> Option<Self> {
        let Form::Surface(surface) = sea.form() else { return None };
        let (cell, bounds) = (surface.cell_width()?, solid.bounds(&Pose::default()));
        let (middle, half) = (pose.transform(bounds.center()), bounds.half_extents());
        let count = |axis: usize| ((4.0 * half[axis] / cell) as usize).clamp(SAMPLES[0], SAMPLES[1]);
        let counts = [0, 1, 2].map(|axis| if axis < S::DIM { count(axis) } else { 1 });
        let sides = [0, 1, S::DIM - 1].map(|axis| pose.rotation.rotate(Linear::axis(axis)) * half[axis]);
        let steps = |axis: usize| {
            (0..counts[axis]).map(move |i| sides[axis] * ((2 * i + 1) as f32 / counts[axis] as f32 - 1.0))
        };
        let mut sums = Sums::<S>::default();
        for mut offset in steps(0).flat_map(|a| steps(1).flat_map(move |b| steps(2).map(move |c| a + b + c))) {
            if let Some(height) = sea.height_at(middle + offset) {
                offset[1] = height;
                sums.add_simplex([Precise::of(offset)], 1.0);
            }
        }
        (sums.total > 0.0).then(|| Self::fit(&sums, middle, counts.iter().product()))
    }

    /// `sums` are those of heights, at their offsets from `middle`.
    fn fit(sums: &Sums<S>, mut middle: Vect<S>, samples: usize) -> Self {
        let mean = sums.first * (1.0 / sums.total);
        let spread = |i: usize, j: usize| sums.second[i][j] - sums.first[i] * mean[j];
        let ridge = at_least(RIDGE * (sums.second[0][0] + sums.second[2][2]), 1e-30);
        let (xx, xz, zz) = (spread(0, 0) + ridge, spread(0, 2), spread(2, 2) + ridge);
        let slopes = [spread(0, 1) * zz - spread(2, 1) * xz, spread(2, 1) * xx - spread(0, 1) * xz];
        let [along_x, along_z] = slopes.map(|slope| slope / (xx * zz - xz * xz));
        middle[1] = (mean[1] - along_x * mean[0] - along_z * mean[2]) as f32;
        let normal = Precise::<S>::from_fn(|axis| [-along_x, 1.0, -along_z][axis]).normalized().rounded();
        Self { point: middle, normal, share: sums.total as f32 / samples as f32 }
    }

    /// A pose in the heightfield's frame, as seen from the plane's point.
    pub(super) fn localize(&self, pose: &Pose<S>) -> Pose<S> {
        Pose::new(pose.position - self.point, pose.rotation)
    }
}
