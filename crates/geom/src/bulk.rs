//! The mass of a solid whose convex pieces only approximate it.

use crate::error::{GeometryError, Result};
use crate::hull::Hull;
use crate::mass::MassProperties;
use crate::precise::Point;
use scruff_math::prelude::*;
use scruff_math::{Aabb, D3};

/// The numbers of [`Description::Solid`](crate::Description::Solid). Unlike an inertia, a spread can be stretched
/// along one axis without losing a thin solid's thickness to rounding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bulk {
    pub volume: f32,
    pub center: [f32; 3],
    pub spread: [[f32; 3]; 3],
}

impl Bulk {
    /// At a density of 1.
    pub fn properties<S: Space>(&self) -> MassProperties<S> {
        let spread = |i: usize, j: usize| f64::from(self.spread[i % 3][j % 3]) * f64::from(self.volume);
        let entry = |i, j| if i == j { spread(i + 1, i + 1) + spread(i + 2, i + 2) } else { -spread(i, j) };
        let center = Linear::from_fn(|i| self.center[i]);
        MassProperties { mass: self.volume, center, inertia: Tensor::from_fn(|i, j| entry(i, j) as f32) }
    }

    /// Refuses numbers that no solid of about the extent of `hulls` has.
    pub fn check(&self, hulls: &[Hull<D3>]) -> Result<()> {
        let bounds = Aabb::<D3>::of_points(hulls.iter().flat_map(|hull| [hull.bounds.min, hull.bounds.max]));
        let size = 2.0 * bounds.half_extents().greatest();
        let within = |argument, value: f32, least, most| match (least..=most).contains(&value) {
            true => Ok(()),
            false => Err(GeometryError::OutOfRange { argument, value, least, most }),
        };
        // Parts that overlap count twice, so the volume can be more than that of the bounds.
        within("volume", self.volume, 1e-12 * size * size * size, 1e3 * size * size * size)?;
        for axis in 0..3 {
            within("center", self.center[axis], bounds.min[axis] - size, bounds.max[axis] + size)?;
            within("spread", self.spread[axis][axis], 0.0, size * size)?;
        }
        // Widened by what rounding may have taken, it must be positive definite: Sylvester's criterion.
        let trace: f64 = (0..3).map(|i| f64::from(self.spread[i][i])).sum();
        let row = |i: usize| Point::from_fn(|j| f64::from(self.spread[i][j])) + Point::axis(i) * (1e-6 * trace);
        let is_symmetric = (0..3).all(|i| self.spread[i][(i + 1) % 3] == self.spread[(i + 1) % 3][i]);
        let is_definite = row(0).wedge(row(1)) > 0.0 && row(0).cross(row(1)).dot(row(2)) > 0.0;
        let inertia = self.properties::<D3>().inertia;
        let is_held = (0..3).all(|i| inertia.get(i, i) > 0.0 && inertia.get(i, i).is_finite());
        if is_symmetric && is_definite && is_held { Ok(()) } else { Err(GeometryError::BadSpread) }
    }
}

#[cfg(feature = "decompose")]
impl Bulk {
    /// From moments that were measured from `origin`.
    pub fn of(origin: Point, sums: &crate::sums::Sums<D3>) -> Option<Self> {
        let center = sums.first * (1.0 / sums.total);
        let entry = |i: usize, j: usize| (sums.second[i][j] / sums.total - center[i] * center[j]) as f32;
        let spread = [0, 1, 2].map(|i: usize| [0, 1, 2].map(|j| entry(i.min(j), i.max(j))));
        (sums.total > 0.0).then(|| Self { volume: sums.total as f32, center: (origin + center).rounded().0, spread })
    }

    /// Whether `other` is the same to a thousandth.
    pub fn is_like(&self, other: &MassProperties<D3>) -> bool {
        const SHARE: f32 = 1e-3;
        let own = self.properties::<D3>();
        let is_near = |i: usize, j: usize| {
            let scale = own.inertia.get(i, i).at_most(own.inertia.get(j, j));
            (own.inertia.get(i, j) - other.inertia.get(i, j)).abs() <= SHARE * scale
        };
        (own.mass - other.mass).abs() <= SHARE * own.mass
            && (0..3).all(|i| (own.center[i] - other.center[i]).abs() <= SHARE * self.spread[i][i].sqrt())
            && (0..3).all(|i| (0..3).all(|j| is_near(i, j)))
    }
}
