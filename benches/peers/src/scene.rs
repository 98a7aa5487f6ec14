//! The part of the scene format that the benchmark scenes use. Any other key is refused.

use crate::frame::{Frame, Quat, Vec3};
use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    pub dimensions: usize,
    pub steps: u32,
    pub sleep: bool,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    /// In the order of their steps.
    pub actions: Vec<Action>,
    #[serde(rename = "about")]
    _about: IgnoredAny,
    #[serde(rename = "expect")]
    _expect: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Body {
    #[serde(default, rename = "type")]
    pub kind: BodyType,
    position: Vector,
    #[serde(default)]
    rotation: Rotation,
    #[serde(default)]
    pub velocity: Vector,
    #[serde(default)]
    pub angular_velocity: Vector,
    pub shapes: Vec<Shape>,
}

impl Body {
    pub fn frame(&self) -> Frame {
        Frame { position: self.position.0, rotation: self.rotation.0 }
    }

    /// Rapier and Box cap spin at an eighth of a turn a step, and advise lifting the cap for round bodies.
    pub fn is_round(&self) -> bool {
        matches!(&self.shapes[..], [Shape { geometry: Geometry::Ball { .. }, .. }])
    }
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BodyType {
    #[default]
    Dynamic,
    Kinematic,
    Static,
}

#[derive(Deserialize)]
pub struct Shape {
    #[serde(default)]
    position: Vector,
    #[serde(default)]
    rotation: Rotation,
    density: Option<f32>,
    friction: Option<f32>,
    #[serde(default)]
    pub restitution: f32,
    filter: Option<Filter>,
    #[serde(flatten)]
    pub geometry: Geometry,
}

impl Shape {
    pub fn frame(&self) -> Frame {
        Frame { position: self.position.0, rotation: self.rotation.0 }
    }

    pub fn density(&self) -> f32 {
        self.density.unwrap_or(1.0)
    }

    pub fn friction(&self) -> f32 {
        self.friction.unwrap_or(0.6)
    }

    /// The groups that it collides with. Every shape is in the first.
    pub fn mask(&self) -> u32 {
        self.filter.map_or(u32::MAX, |Filter::Collision { mask }| mask)
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Filter {
    Collision { mask: u32 },
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", deny_unknown_fields)]
pub enum Geometry {
    Ball { radius: f32 },
    Box { half_extents: Vector },
    Capsule { half_height: f32, radius: f32 },
    Convex { points: Vec<Vector> },
    Chain { points: Vec<Vector> },
    Mesh { vertices: Vec<Vector>, faces: Vec<[u32; 3]> },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Joint {
    #[serde(rename = "type")]
    pub kind: JointType,
    pub bodies: [BodyNumber; 2],
    anchor: Vector,
    axis: Option<Vector>,
    pub limits: Option<[f32; 2]>,
    pub motor: Option<Motor>,
    pub swing_limit: Option<f32>,
    pub twist_limits: Option<[f32; 2]>,
}

impl Joint {
    /// The joint's frame in the world. `along` is the frame's axis that the peer takes for the joint's.
    pub fn frame(&self, along: Vec3) -> Frame {
        let rotation = match self.axis.map(|axis| axis.0.normalize()) {
            Some(axis) if along == Vec3::X && axis.z == 0.0 => Quat::from_rotation_z(axis.y.atan2(axis.x)),
            Some(axis) => Quat::from_rotation_arc(along, axis),
            None => Quat::IDENTITY,
        };
        Frame { position: self.anchor.0, rotation }
    }

    /// The same in each of its bodies, which stand at `poses`.
    pub fn frames(&self, poses: [Frame; 2], along: Vec3) -> [Frame; 2] {
        poses.map(|pose| pose.local(self.frame(along)))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JointType {
    Revolute,
    Spherical,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Motor {
    pub speed: f32,
    pub max_force: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Action {
    pub step: u32,
    pub body: BodyNumber,
    pub impulse: Vector,
}

/// The name `#N` of a body that was given none.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "&str")]
pub struct BodyNumber(pub usize);

impl TryFrom<&str> for BodyNumber {
    type Error = &'static str;

    fn try_from(name: &str) -> Result<Self, Self::Error> {
        name.strip_prefix('#').and_then(|digits| digits.parse().ok()).map(Self).ok_or("expected a name such as `#7`")
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(from = "WrittenVector")]
pub struct Vector(pub Vec3);

#[derive(Deserialize)]
#[serde(untagged)]
enum WrittenVector {
    AboutZ(f32),
    Flat([f32; 2]),
    Solid([f32; 3]),
}

impl From<WrittenVector> for Vector {
    fn from(written: WrittenVector) -> Self {
        Self(match written {
            WrittenVector::AboutZ(z) => Vec3::Z * z,
            WrittenVector::Flat([x, y]) => Vec3::new(x, y, 0.0),
            WrittenVector::Solid(parts) => parts.into(),
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(from = "WrittenRotation")]
struct Rotation(Quat);

#[derive(Deserialize)]
#[serde(untagged)]
enum WrittenRotation {
    Angle(f32),
    Quaternion([f32; 4]),
    AxisAngle { axis: [f32; 3], angle: f32 },
}

impl From<WrittenRotation> for Rotation {
    fn from(written: WrittenRotation) -> Self {
        Self(match written {
            WrittenRotation::Angle(angle) => Quat::from_rotation_z(angle),
            WrittenRotation::Quaternion(parts) => Quat::from_array(parts).normalize(),
            WrittenRotation::AxisAngle { axis, angle } => Quat::from_axis_angle(Vec3::from(axis).normalize(), angle),
        })
    }
}
