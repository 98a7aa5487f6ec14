//! Each shape's mesh, in its place and with its colour.

use super::svg::Color;
use super::{HIGHLIGHT, Picture};
use crate::meshes::{Form, Mesh};
use crate::moment::{Part, Pose, Role, ShapeState};
use crate::palette;
use scruff_math::prelude::*;
use scruff_math::{Aabb, D3, Vec3};
use scruff_world::BodyType;

pub(super) struct Solid<'a> {
    pub body: usize,
    pub body_type: BodyType,
    pub role: Role,
    pub color: Color,
    pub is_highlighted: bool,
    pub mesh: &'a Mesh,
    pub pose: Pose,
    pub scale: Vec3,
    /// From its origin to its farthest point.
    pub reach: f32,
}

impl Solid<'_> {
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.mesh.points().map(|point| self.pose.transform(point.times(self.scale)))
    }

    pub fn bounds(&self) -> Aabb<D3> {
        Aabb::of_points(self.points())
    }

    pub fn is_convex(&self) -> bool {
        !matches!(self.mesh.form, Form::Concave | Form::Surface)
    }

    /// How much of what lies behind it is hidden.
    pub fn opacity(&self) -> f32 {
        palette::OPACITY[self.role as usize]
    }
}

pub(super) fn place(picture: &Picture) -> Vec<Solid<'_>> {
    let solids = picture.moment.shapes.iter().map(|shape| {
        let body = &picture.moment.bodies[shape.body];
        let is_highlighted = picture.highlights.contains(&body.id.into())
            || matches!(shape.id, Part::Shape(id) if picture.highlights.contains(&id.into()));
        let color = match Color::from_bits(shape.color) {
            _ if is_highlighted => HIGHLIGHT,
            color if body.asleep => color.mixed(Color::from_bits(palette::SLEEP), palette::SLEEP_SHARE),
            color => color,
        };
        let (mesh, pose) = (picture.meshes.get(shape.mesh), body.pose * shape.pose);
        let ShapeState { role, scale, .. } = *shape;
        let reach = mesh.points().map(|point| point.times(scale).length()).fold(0.0, Real::at_least);
        Solid { body: shape.body, body_type: body.body_type, role, color, is_highlighted, mesh, pose, scale, reach }
    });
    solids.collect()
}
