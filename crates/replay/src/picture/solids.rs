//! Each shape's mesh, in its place and with its colour.

use super::svg::Color;
use super::{HIGHLIGHT, Picture};
use crate::meshes::{Form, Mesh};
use crate::moment::{Pose, Role, ShapeState};
use scruff_math::prelude::*;
use scruff_math::{Aabb, D3, Vec3};
use scruff_world::BodyType;

/// What the colour of a sleeping body tends to.
const SLEEP: Color = Color::from_bits(0x4A5468);

pub(super) struct Solid<'a> {
    pub body: usize,
    pub body_type: BodyType,
    pub role: Role,
    pub color: Color,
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
        match self.role {
            Role::Solid => 1.0,
            Role::Sensor => 0.2,
            Role::Fluid => 0.5,
        }
    }
}

pub(super) fn place(picture: &Picture) -> Vec<Solid<'_>> {
    let solids = picture.moment.shapes.iter().map(|shape| {
        let body = &picture.moment.bodies[shape.body];
        let color = match Color::from_bits(shape.color) {
            _ if picture.highlights.contains(&body.id) => HIGHLIGHT,
            color if body.asleep => color.mixed(SLEEP, 0.5),
            color => color,
        };
        let (mesh, pose) = (picture.meshes.get(shape.mesh), body.pose * shape.pose);
        let ShapeState { role, scale, .. } = *shape;
        let reach = mesh.points().map(|point| point.times(scale).length()).fold(0.0, Real::at_least);
        Solid { body: shape.body, body_type: body.body_type, role, color, mesh, pose, scale, reach }
    });
    solids.collect()
}
