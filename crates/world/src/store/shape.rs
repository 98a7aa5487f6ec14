//! Shapes' records.

use super::faces::FaceMaterials;
use super::group::check_group;
use super::material::{Fluid, Material};
use super::{Labelled, Shapes, Store};
use crate::base::{Cold, Dim, Error, MAX_FORCE, MAX_MASS, RECYCLE_SHARE, ShapeId, Tag, Tags, check, digest_bit};
use scruff_arena::Occupied;
use scruff_filter::{GroupId, GroupTree, Interaction, InteractionFilter, Party};
use scruff_geom::limits::MAX_SIZE;
use scruff_geom::{Form, Geometry, TerrainEdit};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Pose, Vect};

/// A shape's lasting properties, but for its geometry.
#[derive(Clone, Debug, PartialEq)]
#[repr(C)]
pub(crate) struct ShapeSpec<D: Dim> {
    /// In its body's frame.
    pub pose: Pose<D>,
    pub material: Material,
    pub sensor: bool,
    pub enabled: bool,
    pub extras: Cold<Extras<D>>,
    pub filter: InteractionFilter,
    pub density: f32,
    pub group: Option<GroupId>,
    pub tags: Tags,
    pub user_data: u64,
}

/// The properties that few shapes have. Directions are in the body's frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Extras<D: Dim> {
    pub fluid: Option<Fluid<D>>,
    pub one_way: Option<Vect<D>>,
    pub surface_velocity: Vect<D>,
    pub max_impulse: Option<f32>,
    pub faces: Option<FaceMaterials>,
}

impl<D: Dim> ShapeSpec<D> {
    pub fn fluid(&self) -> Option<&Fluid<D>> {
        self.extras.stated()?.fluid.as_ref()
    }

    /// Whether it is neither a sensor nor a fluid.
    pub fn is_solid(&self) -> bool {
        !self.sensor && self.fluid().is_none()
    }

    pub fn one_way(&self) -> Option<Vect<D>> {
        self.extras.stated()?.one_way
    }

    pub fn surface_velocity(&self) -> Vect<D> {
        self.extras.stated().map(|extras| extras.surface_velocity).unwrap_or_default()
    }

    /// Infinite if it has no limit.
    pub fn max_impulse(&self) -> f32 {
        self.extras.stated().and_then(|extras| extras.max_impulse).unwrap_or(f32::INFINITY)
    }

    pub fn set_max_impulse(&mut self, impulse: f32) {
        self.extras.change(|extras| extras.max_impulse = (impulse != f32::INFINITY).then_some(impulse));
    }

    #[inline]
    pub fn faces(&self) -> Option<&FaceMaterials> {
        self.extras.stated()?.faces.as_ref()
    }

    /// A face's own material, or else the shape's.
    #[inline]
    pub fn material_of(&self, face: u32) -> &Material {
        self.faces().and_then(|faces| faces.of(face)).map_or(&self.material, |(material, _)| material)
    }

    /// Checks a shape and normalises its directions.
    pub fn check(&mut self, geometry: &Geometry<D>, groups: &GroupTree) -> Result<(), Error> {
        self.pose = check::pose(self.pose)?;
        self.material.check()?;
        check::within("density", self.density, 0.0, MAX_MASS)?;
        check::vector("surface_velocity", self.surface_velocity())?;
        check::strength("max_impulse", self.max_impulse())?;
        self.faces().map_or(Ok(()), |faces| faces.check(geometry))?;
        if let Some(fluid) = self.fluid() {
            fluid.check()?;
            if matches!(geometry.form(), Form::Surface(_)) && geometry.heights().is_none() {
                return Err(Error::CannotBeFluid { shape: geometry.name() });
            }
        }
        if let Some(up) = self.one_way() {
            let up = check::direction("one_way", up)?;
            self.extras.change(|extras| extras.one_way = Some(up));
        }
        check_group(groups, self.group)
    }
}

/// A contact's greatest impulse as the solver takes it: inverted, so that 0 is no limit.
pub(crate) fn weakness(max_impulse: f32) -> f32 {
    1.0 / max_impulse.at_least(1.0 / MAX_FORCE)
}

/// What the world keeps of a shape. The fields that the narrow phase reads most come first, to share a cache line.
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
    /// Whether it and its body are both enabled. Only then is it in the broad phase.
    pub is_active: bool,
    /// Whether it is a heightfield and a fluid, and so holds all that is under its surface.
    pub is_sea: bool,

    pub spec: ShapeSpec<D>,
    pub inherited: Inherited,
    /// How many shapes were added before it.
    pub born: u64,
}

/// What a shape takes from its body and compounds, cached so that a pair need not walk up to them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Inherited {
    /// The group of the shape, or else of the innermost body or compound that has one.
    pub group: Option<GroupId>,
    /// The digest of all their tags.
    pub tag_digest: u64,
}

impl Inherited {
    /// One level further in, at something with these labels.
    pub(super) fn within(self, group: Option<GroupId>, tags: &Tags, built_in: Tag) -> Self {
        Self { group: group.or(self.group), tag_digest: self.tag_digest | tags.digest() | digest_bit(built_in) }
    }
}

impl<D: Dim> ShapeRecord<D> {
    pub fn new(body: u32, geometry: Geometry<D>, spec: ShapeSpec<D>, born: u64) -> Self {
        let (inner_radius, reach) = (geometry.inner_radius(), geometry.reach(Linear::zero()));
        let recycle_limit = match (geometry.has_varying_curvature(), geometry.can_be_dynamic()) {
            (true, _) => 0.0,
            (false, true) => RECYCLE_SHARE * inner_radius,
            (false, false) => f32::MAX,
        };
        let inherited = Inherited::default();
        Self {
            occupied: Occupied::Yes,
            is_active: spec.enabled,
            is_sea: is_sea(&geometry, &spec),
            geometry,
            body,
            inner_radius,
            turning_reach: 0.0,
            recycle_limit,
            spec,
            inherited,
            reach,
            born,
        }
    }

    /// Its tight AABB, when it is at `pose`.
    #[inline(always)]
    pub fn bounds(&self, pose: &Pose<D>) -> Aabb<D> {
        // The general way goes through memory, which costs a ball more than all the rest.
        if self.is_ball() {
            return Aabb::around(pose.position, Linear::splat(self.reach));
        }
        let bounds = self.geometry.bounds(pose);
        if self.is_sea { bounds.swept(pose.rotation.rotate(Linear::axis(1)) * -MAX_SIZE) } else { bounds }
    }

    /// Whether it is a sea that has `point` under its surface, when it is at `pose`.
    #[inline]
    pub fn floods(&self, pose: &Pose<D>, point: Vect<D>) -> bool {
        let is_under = |local: Vect<D>| self.geometry.height_at(local).is_some_and(|height| local[1] <= height);
        self.is_sea && is_under(pose.untransform(point))
    }

    /// What the filter needs to know of it to decide a pair.
    #[inline]
    pub fn party(&self, dynamic: bool) -> Party<'_> {
        let party = Party::new(self.body, &self.spec.filter).dynamic(dynamic).group(self.inherited.group);
        party.enabled(self.is_active).sensor(self.spec.sensor).fluid(self.spec.fluid().is_some())
    }

    /// Whether a turn about its own centre leaves it as it was.
    pub fn is_ball(&self) -> bool {
        self.reach == self.inner_radius
    }
}

fn is_sea<D: Dim>(geometry: &Geometry<D>, spec: &ShapeSpec<D>) -> bool {
    spec.fluid().is_some() && geometry.heights().is_some()
}

impl<D: Dim> Store<D> {
    #[inline(always)]
    pub fn shapes(&self) -> &Shapes<D> {
        &self.shapes
    }

    #[inline(always)]
    pub fn shape(&self, shape: u32) -> &ShapeRecord<D> {
        &self.shapes[shape]
    }

    pub fn shape_index(&self, id: ShapeId) -> Result<u32, Error> {
        if self.shapes.contains(id.0) { Ok(id.0.index) } else { Err(Error::StaleShape(id)) }
    }

    pub fn shape_id(&self, index: u32) -> ShapeId {
        ShapeId(self.shapes.key_at(index))
    }

    /// The shapes ever added, which tells the older of two.
    #[cfg(feature = "serde")]
    pub fn shapes_born(&self) -> u64 {
        self.shapes_born
    }

    pub fn insert_shape(&mut self, body: u32, geometry: Geometry<D>, spec: ShapeSpec<D>) -> ShapeId {
        let key = self.shapes.insert(ShapeRecord::new(body, geometry, spec, self.shapes_born));
        self.shapes_born += 1;
        self.bodies[body].shapes.push(key.index);
        self.review_masses(body, Some(key.index));
        self.note_group(Labelled::Shape(key.index), [None, self.shapes[key.index].spec.group]);
        self.inherit(key.index);
        self.review_shape(key.index);
        ShapeId(key)
    }

    /// It leaves [`Store::inherit`] to the caller.
    pub fn move_shape_to_body(&mut self, shape: u32, body: u32) {
        let former = std::mem::replace(&mut self.shapes[shape].body, body);
        self.bodies[former].shapes.remove(shape);
        self.bodies[body].shapes.push(shape);
        [former, body].into_iter().for_each(|body| self.review_masses(body, Some(shape)));
    }

    /// The edit has been checked.
    pub fn edit_terrain(&mut self, shape: u32, edit: TerrainEdit) {
        let record = &mut self.shapes[shape];
        record.geometry.apply(edit);
        record.reach = record.geometry.reach(Linear::zero());
    }

    /// A character goes with its shape.
    pub fn remove_shape(&mut self, shape: u32) {
        self.remove_character_with(shape);
        self.note_group(Labelled::Shape(shape), [self.shapes[shape].spec.group, None]);
        let body = self.shapes[shape].body;
        self.bodies[body].shapes.remove(shape);
        self.shapes.remove(self.shapes.key_at(shape));
        self.review_masses(body, Some(shape));
    }

    /// Gives a shape new properties, and perhaps a new geometry. It leaves [`Store::inherit`] to the caller.
    pub fn set_shape(&mut self, shape: u32, geometry: Option<Geometry<D>>, spec: ShapeSpec<D>) {
        self.note_group(Labelled::Shape(shape), [self.shapes[shape].spec.group, spec.group]);
        let record = &mut self.shapes[shape];
        match geometry {
            Some(geometry) => {
                let ShapeRecord { inherited, is_active, .. } = *record;
                *record =
                    ShapeRecord { inherited, is_active, ..ShapeRecord::new(record.body, geometry, spec, record.born) };
            }
            None => (record.is_sea, record.spec) = (is_sea(&record.geometry, &spec), spec),
        }
        self.review_masses(self.shapes[shape].body, Some(shape));
    }

    /// Renews a shape's [`Inherited`] after a change of groups, tags or compounds. Gives whether its group changed.
    pub fn inherit(&mut self, shape: u32) -> bool {
        let inherited = self.inheritance(shape);
        std::mem::replace(&mut self.shapes[shape].inherited, inherited).group != inherited.group
    }

    fn inheritance(&self, shape: u32) -> Inherited {
        let spec = &self.shapes[shape].spec;
        let body = &self.bodies[self.shapes[shape].body];
        let outer = body.compound.map(|compound| self.compounds[compound].lineage.inherited).unwrap_or_default();
        outer.within(body.spec.group, &body.spec.tags, Tag::ANY_BODY).within(spec.group, &spec.tags, Tag::ANY_SHAPE)
    }

    /// How two shapes would interact if they were active, and their bodies dynamic and not jointed.
    pub fn meets(&self, shapes: [u32; 2]) -> Option<Interaction> {
        let [own, other] = shapes.map(|shape| self.shapes[shape].party(true).enabled(true));
        scruff_filter::decide(own, other, &self.groups, || false).interaction()
    }
}
