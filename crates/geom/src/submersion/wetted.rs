//! The part of a solid's surface that lies within a medium, as form drag sees it.

use super::SubmersionScratch;
use super::planes::Collector;
use super::polytope::Edge;
use super::sea::SeaLevel;
use crate::convex::{Convex, Core};
use crate::geometry::Form;
use crate::precise::Precise;
use crate::sums::Sums;
use crate::tessellate::Detail;
use crate::{Geometry, ShapeSpace, query};
use scruff_math::prelude::*;
use scruff_math::{Inertia, Matrix, Pose, Vect};

/// A face is inside a concave solid if this share of the solid's reach beyond it is too.
const PROBE: f32 = 2e-3;

/// Integrals over a wetted surface with the normal `n`, at `x` from a chosen point, in the axes of the poses.
#[derive(Clone, Copy, Debug, Default)]
#[doc(hidden)]
pub struct Wetted<S: Space> {
    /// `∫ n nᵀ dA`, whose trace is the area.
    pub pushing: Matrix<S>,
    /// `∫ (x × n)(x × n)ᵀ dA`.
    pub turning: Inertia<S>,
    /// `∫ (x · x - x xᵀ) dA`: the inertia of the surface, were it a shell.
    pub shell: Inertia<S>,
}

impl<S: ShapeSpace> Wetted<S> {
    /// Of `immersed` in `medium`, about the point `about`. Curved surfaces are within about 2%.
    pub fn of(
        (immersed, pose): (&Geometry<S>, &Pose<S>),
        (medium, medium_pose): (&Geometry<S>, &Pose<S>),
        about: Vect<S>,
        scratch: &mut SubmersionScratch<S>,
    ) -> Self {
        let relative = medium_pose.localize(pose);
        let level = SeaLevel::around(immersed, &relative, medium);
        let (medium, relative, share) = match level {
            Some(level) => (Form::HalfSpace { normal: level.normal }, level.localize(&relative), level.share),
            None => (medium.form(), relative, 1.0),
        };
        let placed = Pose::new(pose.position - about, pose.rotation);
        let mut sum = Self::default();
        for_convex_parts(immersed.form(), |solid| {
            for_convex_parts(medium, |cutter| {
                let Form::Convex(solid) = solid else { return };
                if clip(&solid, &relative, cutter, scratch).is_some() {
                    scratch.polytope.transform(|point| Precise::of(placed.transform(point.rounded())));
                    // In the plane each edge is a face.
                    let faces =
                        scratch.polytope.faces().flat_map(|face| face.chunks(if S::DIM == 2 { 1 } else { usize::MAX }));
                    faces.filter(|face| !face[0].is_cut).for_each(|face| sum.add_face(face, share, immersed, &placed));
                }
            });
        });
        sum
    }

    /// Adds `weight` times a face, unless it lies inside `whole`.
    fn add_face(&mut self, face: &[Edge<S>], weight: f32, whole: &Geometry<S>, pose: &Pose<S>) {
        let pivot = face[0].from;
        let area = |edge: &Edge<S>| match S::DIM {
            2 => (edge.to - edge.from).right(),
            _ => (edge.from - pivot).cross(edge.to - pivot) * 0.5,
        };
        let (normal, mut sums) =
            (face.iter().map(area).fold(Precise::ZERO, |a, b| a + b).normalized(), Sums::default());
        for edge in face {
            let size = area(edge).dot(normal) * f64::from(weight);
            if S::DIM == 2 {
                sums.add_simplex([edge.from, edge.to], size)
            } else {
                sums.add_simplex([pivot, edge.from, edge.to], size)
            }
        }
        let beyond =
            || (sums.first * (1.0 / sums.total)).rounded() + normal.rounded() * (PROBE * whole.reach(Linear::zero()));
        if sums.total <= 0.0 || (!whole.is_convex() && query::contains_point(whole, pose, beyond())) {
            return;
        }
        // A component of `x × n` is `x · lever`.
        let lever = |axis: usize| if S::DIM == 2 { normal.right() } else { normal.cross(Precise::axis(axis)) };
        let turning = |i, j| (0..S::DIM).map(|k| lever(i)[k] * sums.second[k].dot(lever(j))).sum::<f64>() as f32;
        self.pushing = self.pushing + Matrix::<S>::outer(normal.rounded()) * sums.total as f32;
        self.turning = self.turning + Tensor::from_fn(turning);
        let squares = (0..S::DIM).map(|k| sums.second[k][k]).sum::<f64>();
        let shell =
            |i: usize, j| if i == j { squares } else { 0.0 } - if S::DIM == 2 { 0.0 } else { sums.second[i][j] };
        self.shell = self.shell + Tensor::from_fn(|i, j| shell(i, j) as f32);
    }
}

fn for_convex_parts<'a, S: Space>(form: Form<'a, S>, mut visit: impl FnMut(Form<'a, S>)) {
    match form {
        Form::Pieces(pieces) => {
            pieces.pieces.iter().for_each(|piece| visit(Form::Convex(Convex::sharp(Core::Hull(&piece.hull)))));
        }
        form => visit(form),
    }
}

/// Leaves in the scratch's polytope what lies within `cutter` of `solid`, which is at `pose` in the cutter's frame.
fn clip<S: Space>(
    solid: &Convex<S>,
    pose: &Pose<S>,
    cutter: Form<S>,
    scratch: &mut SubmersionScratch<S>,
) -> Option<()> {
    let mut planes = Collector::new(solid, pose, &mut scratch.cuts);
    match cutter {
        Form::HalfSpace { normal } => planes.add(normal, 0.0)?,
        // A medium that is round all over is taken for its tangent plane over the solid.
        Form::Convex(round @ Convex { core: Core::Point | Core::Ellipsoid { .. }, .. }) => {
            let radii = if let Core::Ellipsoid { radii } = round.core { radii } else { Linear::splat(round.radius) };
            let normal =
                Vect::<S>::from_fn(|i| pose.position[i] / (radii[i] * radii[i])).normalized_or(Linear::axis(1));
            planes.add(normal, normal.dot(round.support(normal)))?;
        }
        Form::Convex(cutter) => planes.add_cutter(&cutter)?,
        Form::Pieces(_) | Form::Surface(_) => return None,
    }
    scratch.polytope.set(solid, Detail::COARSE);
    scratch.polytope.clip(&scratch.cuts);
    Some(())
}
