//! What is in view, and where it lands on the picture.

use super::Picture;
use super::solids::Solid;
use crate::framing::{Framing, upright};
use crate::meshes::Form;
use crate::moment::Pose;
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
        let oblique = if moment.dimensions == 2 { Quat::identity() } else { about(1, turn) * about(0, -elevation) };
        let rotation = upright(moment.up) * oblique;

        let framing = Framing::of(moment, &picture.meshes);
        let failed = solids.iter().filter(|solid| solid.is_highlighted && solid.mesh.form != Form::Plane);
        let close_up = framing.close_up(failed.map(|solid| (solid.bounds(), solid.body_type == BodyType::Static)));
        let subject = close_up.unwrap_or(framing.view(framing.action)).bounds;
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
        let anchors = moment.joints.iter().flat_map(|joint| joint.path).map(|point| in_view(point, subject));
        let points = points.chain(anchors).chain(close_up.into_iter().flat_map(|view| {
            // Room for the rings.
            let (center, reach) =
                (rotation.unrotate(view.subject.center() - subject.center()), view.subject.half_extents());
            let margin = Vec3::splat(reach.length().at_most(0.1 * subject.half_extents().greatest()));
            let reach = Aabb::<D3>::around(Vec3::zero(), reach).transformed(&Pose::new(center, rotation.inverse()));
            [reach.min - margin, reach.max + margin]
        }));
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
