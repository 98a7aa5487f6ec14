//! Reading and changing a shape.

use crate::base::{BodyId, Dim, Error, Pose, ShapeId, Tag};
use crate::events::Arbiter;
use crate::parts::Parts;
use crate::store::{FaceMaterials, Fluid, Labelled, Material, ShapeRecord, ShapeSpec};
use scruff_filter::{GroupId, InteractionFilter};
use scruff_geom::Geometry;
use std::fmt;

/// A shape in a world, to read. [`Shape`](crate::Shape) gives each property's meaning and unit.
#[derive(Clone, Copy)]
pub struct ShapeRef<'a, D: Dim> {
    pub(super) parts: &'a Parts<D>,
    pub(super) index: u32,
}

impl<'a, D: Dim> ShapeRef<'a, D> {
    pub(super) fn record(&self) -> &'a ShapeRecord<D> {
        self.parts.store.shape(self.index)
    }

    /// Its id.
    pub fn id(&self) -> ShapeId {
        self.parts.store.shape_id(self.index)
    }

    /// Its body.
    pub fn body(&self) -> BodyId {
        self.parts.store.body_id(self.record().body)
    }

    /// Its geometry.
    pub fn geometry(&self) -> &'a Geometry<D> {
        &self.record().geometry
    }

    /// Its pose in the world.
    pub fn pose(&self) -> Pose<D> {
        Pose(self.parts.solver.body(self.record().body).pose * self.record().spec.pose)
    }

    /// Its pose in its body's frame.
    pub fn local_pose(&self) -> Pose<D> {
        Pose(self.record().spec.pose)
    }

    /// The least and greatest corner of its bounds in the world.
    #[doc(alias("AABB"))]
    pub fn bounds(&self) -> [D::Point; 2] {
        let bounds = self.parts.store.shape_bounds(&self.parts.solver, self.index);
        [bounds.min.into(), bounds.max.into()]
    }

    /// Its density.
    pub fn density(&self) -> f32 {
        self.record().spec.density
    }

    /// Its surface material.
    pub fn material(&self) -> Material {
        self.record().spec.material
    }

    /// Its friction.
    pub fn friction(&self) -> f32 {
        self.material().friction
    }

    /// Its restitution.
    pub fn restitution(&self) -> f32 {
        self.material().restitution
    }

    /// Its rolling resistance.
    pub fn rolling_resistance(&self) -> f32 {
        self.material().rolling_resistance
    }

    /// The materials of its faces, if they have their own.
    pub fn face_materials(&self) -> Option<&'a FaceMaterials> {
        self.record().spec.faces()
    }

    /// A face's own material, or else the shape's.
    pub fn face_material(&self, face: u32) -> Material {
        *self.record().spec.material_of(face)
    }

    /// A face's own user data, or else the shape's.
    pub fn face_user_data(&self, face: u32) -> u64 {
        self.face_materials().and_then(|faces| faces.of(face)).map_or(self.user_data(), |&(_, user_data)| user_data)
    }

    /// The greatest impulse of its contacts; infinite if it has no limit.
    pub fn max_impulse(&self) -> f32 {
        self.record().spec.max_impulse()
    }

    /// Whether it is enabled itself, whatever its body is.
    pub fn is_enabled(&self) -> bool {
        self.record().spec.enabled
    }

    /// Whether it and its body are both enabled.
    pub fn is_active(&self) -> bool {
        self.record().is_active
    }

    /// The velocity of its surface.
    pub fn surface_velocity(&self) -> D::Point {
        self.record().spec.surface_velocity().into()
    }

    /// The side from which it is solid, if it is one-way.
    pub fn one_way(&self) -> Option<D::Point> {
        self.record().spec.one_way().map(Into::into)
    }

    /// Whether it is a sensor.
    pub fn is_sensor(&self) -> bool {
        self.record().spec.sensor
    }

    /// Its fluid, if it is one.
    pub fn fluid(&self) -> Option<Fluid<D>> {
        self.record().spec.fluid().copied()
    }

    /// Its filter.
    pub fn filter(&self) -> InteractionFilter {
        self.record().spec.filter
    }

    /// Its own interaction group.
    pub fn group(&self) -> Option<GroupId> {
        self.record().spec.group
    }

    /// The tags that were put on it, in that order.
    pub fn tags(&self) -> impl ExactSizeIterator<Item = Tag> + use<'a, D> {
        self.record().spec.tags.iter()
    }

    /// Whether it carries `tag`.
    pub fn has_tag(&self, tag: Tag) -> bool {
        self.record().spec.tags.has(Tag::ANY_SHAPE, tag)
    }

    /// Your own number.
    pub fn user_data(&self) -> u64 {
        self.record().spec.user_data
    }

    /// Its interactions as of the last step, each with this shape first. For a sensor, that is what overlaps it.
    pub fn arbiters(&self) -> Vec<Arbiter<D>> {
        (D::entries().arbiters_of)(self.parts, self.id().into())
    }
}

/// A shape in a world, to change. [`Shape`](crate::Shape) gives each property's meaning and unit.
///
/// A change of its form or material wakes what it holds. One of its filter, group or sensor flag wakes only what
/// gains or loses a collision or a fluid. The next step delivers the begins and ends.
///
/// # Errors
///
/// A setter refuses what [`World::add`](crate::World::add) would, and the shape is then as it was.
pub struct ShapeMut<'a, D: Dim> {
    pub(super) parts: &'a mut Parts<D>,
    pub(super) index: u32,
}

impl<D: Dim> ShapeMut<'_, D> {
    /// The shape, to read.
    pub fn get(&self) -> ShapeRef<'_, D> {
        ShapeRef { parts: self.parts, index: self.index }
    }

    /// Replaces its geometry. What a new mesh, chain or heightfield rises under is put on top, and a heightfield over
    /// the same grid wakes only what is near its changes.
    pub fn set_geometry(&mut self, geometry: Geometry<D>) -> Result<(), Error> {
        (D::entries().set_geometry)(self.parts, self.index, geometry)
    }

    /// Moves it in its body's frame.
    pub fn set_local_pose(&mut self, pose: Pose<D>) -> Result<(), Error> {
        self.change(|spec| spec.pose = pose.0)
    }

    /// Sets its density.
    pub fn set_density(&mut self, density: f32) -> Result<(), Error> {
        self.change(|spec| spec.density = density)
    }

    /// Sets its whole surface material.
    pub fn set_material(&mut self, material: Material) -> Result<(), Error> {
        self.change(|spec| spec.material = material)
    }

    /// Sets its friction.
    pub fn set_friction(&mut self, friction: f32) -> Result<(), Error> {
        self.change(|spec| spec.material.friction = friction)
    }

    /// Sets its restitution.
    pub fn set_restitution(&mut self, restitution: f32) -> Result<(), Error> {
        self.change(|spec| spec.material.restitution = restitution)
    }

    /// Sets its rolling resistance.
    pub fn set_rolling_resistance(&mut self, resistance: f32) -> Result<(), Error> {
        self.change(|spec| spec.material.rolling_resistance = resistance)
    }

    /// Gives its faces materials of their own, or takes those away.
    pub fn set_face_materials(&mut self, faces: impl Into<Option<FaceMaterials>>) -> Result<(), Error> {
        self.change(|spec| spec.extras.change(|extras| extras.faces = faces.into()))
    }

    /// Sets the greatest impulse of its contacts, which may be infinite.
    pub fn set_max_impulse(&mut self, impulse: f32) -> Result<(), Error> {
        self.change(|spec| spec.set_max_impulse(impulse))
    }

    /// Switches it off or on. Its body wakes, and so does what it held.
    #[doc(alias("disable", "enable"))]
    pub fn set_enabled(&mut self, enabled: bool) {
        (D::entries().set_shape_enabled)(self.parts, self.index, enabled);
    }

    /// Sets the velocity of its surface.
    pub fn set_surface_velocity(&mut self, velocity: impl Into<D::Point>) -> Result<(), Error> {
        self.change(|spec| spec.extras.change(|extras| extras.surface_velocity = D::vector_in(velocity)))
    }

    /// Makes it one-way, or solid from all sides.
    pub fn set_one_way(&mut self, up: impl Into<Option<D::Point>>) -> Result<(), Error> {
        self.change(|spec| spec.extras.change(|extras| extras.one_way = up.into().map(Into::into)))
    }

    /// Makes it a sensor, or not.
    pub fn set_sensor(&mut self, sensor: bool) -> Result<(), Error> {
        self.change(|spec| spec.sensor = sensor)
    }

    /// Makes it a fluid, or not.
    pub fn set_fluid(&mut self, fluid: impl Into<Option<Fluid<D>>>) -> Result<(), Error> {
        self.change(|spec| spec.extras.change(|extras| extras.fluid = fluid.into()))
    }

    /// Replaces its filter.
    pub fn set_filter(&mut self, filter: InteractionFilter) -> Result<(), Error> {
        self.change(|spec| spec.filter = filter)
    }

    /// Sets its own interaction group.
    pub fn set_group(&mut self, group: impl Into<Option<GroupId>>) -> Result<(), Error> {
        self.change(|spec| spec.group = group.into())
    }

    /// Puts a tag on it or takes one off.
    pub fn set_tag(&mut self, tag: Tag, present: bool) {
        self.parts.editor().set_tag(Labelled::Shape(self.index), tag, present);
    }

    /// Sets your own number.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.parts.editor().set_user_data(Labelled::Shape(self.index), user_data);
    }

    fn change(&mut self, change: impl FnOnce(&mut ShapeSpec<D>)) -> Result<(), Error> {
        let mut spec = self.get().record().spec.clone();
        change(&mut spec);
        (D::entries().change_shape)(self.parts, self.index, spec)
    }
}

impl<D: Dim> fmt::Debug for ShapeRef<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("ShapeRef");
        fields.field("id", &self.id()).field("geometry", &self.geometry().name()).finish_non_exhaustive()
    }
}

impl<D: Dim> fmt::Debug for ShapeMut<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(formatter)
    }
}
