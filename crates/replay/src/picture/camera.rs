//! What is in view, and where it lands on the picture.

use super::Picture;
use super::solids::Solid;
use crate::meshes::Form;
use scruff_math::prelude::*;
use scruff_math::{Aabb, D3, Quat, Vec3};
use scruff_world::BodyType;

/// The share of the picture's width or height that the subject fills.
const FILL: f32 = 0.92;

/// A parallel projection.
pub(super) struct Camera {
    center: Vec3,
    /// From the eye's frame, which looks along -z, to the world's.
    pub rotation: Quat,
    /// Pixels to a unit of length.
    pub scale: f32,
    pub size: [f32; 2],
}

impl Camera {
    /// Also gives each half-space the size that suits the view.
    pub fn framing(picture: &Picture, solids: &mut [Solid<'_>], size: [f32; 2]) -> Self {
        let (moment, [turn, elevation]) = (&picture.moment, picture.angles);
        let about = |axis, angle| Quat::from_scaled_axis(Vec3::axis(axis) * angle);
        let in_space = Quat::between(Vec3::axis(1), moment.up) * about(1, turn) * about(0, -elevation);
        let rotation = if moment.dimensions == 2 { Quat::identity() } else { in_space };

        let subject = subject(solids, moment.length_unit);
        let planes = |solid: &&mut Solid<'_>| solid.mesh.form == Form::Plane;
        for plane in solids.iter_mut().filter(planes) {
            let local = subject.transformed(&plane.pose.inverse());
            let half = local.half_extents();
            plane.pose.position = plane.pose.transform(local.center().times(Vec3::new(1.0, 0.0, 1.0)));
            plane.scale = half + Vec3::splat(0.25 * half.greatest());
        }
        let reach = subject.grown(subject.half_extents().greatest());
        let within =
            |solid: &Solid<'_>| if solid.mesh.form == Form::Plane && moment.dimensions == 3 { reach } else { subject };
        let in_view =
            |point: Vec3, bounds: Aabb<D3>| rotation.unrotate(point.max(bounds.min).min(bounds.max) - subject.center());
        let points = solids.iter().flat_map(|solid| solid.points().map(move |point| in_view(point, within(solid))));
        let seen = Aabb::<D3>::of_points(points.chain([Vec3::zero()]));
        let half = seen.half_extents().max(Vec3::splat(1e-3 * moment.length_unit));
        let scale = 0.5 * FILL * (size[0] / half[0]).at_most(size[1] / half[1]);
        if moment.dimensions == 2 {
            let beyond = (size[0] + size[1]) / scale;
            for plane in solids.iter_mut().filter(planes) {
                plane.scale = Vec3::splat(beyond + (plane.pose.position - subject.center()).length());
            }
        }
        Self { center: subject.center() + rotation.rotate(seen.center()), rotation, scale, size }
    }

    /// Pixels to the right, down and toward the eye.
    pub fn project(&self, point: Vec3) -> Vec3 {
        let seen = self.rotation.unrotate(point - self.center) * self.scale;
        Vec3::new(0.5 * self.size[0] + seen[0], 0.5 * self.size[1] - seen[1], seen[2])
    }

    pub fn toward_eye(&self) -> Vec3 {
        self.rotation.rotate(Vec3::axis(2))
    }

    /// Whether any of these projected points' bounds is on the picture.
    pub fn shows(&self, points: &[Vec3]) -> bool {
        let bounds = Aabb::<D3>::of_points(points.iter().copied());
        (0..2).all(|axis| bounds.max[axis] >= 0.0 && bounds.min[axis] <= self.size[axis])
    }
}

/// The bounds of what can move, and of the static shapes near that. Of a vast one, only the nearest part counts.
fn subject(solids: &[Solid<'_>], metre: f32) -> Aabb<D3> {
    let bounded = || solids.iter().filter(|solid| solid.mesh.form != Form::Plane);
    let union = |all: Aabb<D3>, one: Aabb<D3>| all.union(&one);
    let moving = bounded().filter(|solid| solid.body_type != BodyType::Static).map(Solid::bounds).reduce(union);
    let Some(moving) = moving else {
        return bounded().map(Solid::bounds).reduce(union).unwrap_or(Aabb::around(Vec3::zero(), Vec3::splat(metre)));
    };
    let size = moving.half_extents().greatest();
    let (near, close) = (moving.grown(size + 12.0 * metre), moving.grown(0.2 * size + metre));
    let part = |bounds: Aabb<D3>| {
        let limit = if near.contains(&bounds) { near } else { close };
        bounds.overlaps(&limit).then(|| Aabb::new(bounds.min.max(limit.min), bounds.max.min(limit.max)))
    };
    bounded().map(Solid::bounds).filter_map(part).fold(moving, union)
}
