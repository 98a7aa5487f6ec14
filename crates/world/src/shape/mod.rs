//! Shapes.

mod access;
mod builder;
mod lifecycle;
mod material;

pub use access::{ShapeMut, ShapeRef};
pub use builder::Shape;
pub use material::{Combine, Fluid, Material};

pub(crate) use builder::ShapeSpec;
pub(crate) use lifecycle::pose_from;

use crate::{Dim, Geometry, GroupId};
use scruff_filter::Occupied;

/// What the world keeps of a shape. The narrow phase reads it from the top, and seldom far.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct ShapeRecord<D: Dim> {
    occupied: Occupied,
    pub body: u32,
    pub geometry: Geometry<D>,
    /// From its own origin to its farthest point.
    pub reach: f32,
    pub inner_radius: f32,
    /// How far its surface moves for each radian that its body turns.
    pub turning_reach: f32,
    /// How far it may shift against another shape before their manifold is made anew.
    pub recycle_limit: f32,

    pub spec: ShapeSpec<D>,
    pub inherited: Inherited,
    /// How many shapes were added before it.
    pub born: u64,
}

/// What a shape takes from its body and compounds, kept at hand.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Inherited {
    /// The first group on the way out.
    pub group: Option<GroupId>,
    /// The digest of all their tags.
    pub tag_digest: u64,
}
