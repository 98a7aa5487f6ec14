//! Shapes' records.

use super::group::check_group;
use super::material::{Fluid, Material};
use super::{Shapes, Store};
use crate::base::{Cold, Dim, Error, MAX_MASS, RECYCLE_SHARE, ShapeId, Tag, Tags, check, digest_bit};
use scruff_arena::Occupied;
use scruff_filter::{GroupId, GroupTree, Interaction, InteractionFilter, Party};
use scruff_geom::Geometry;
use scruff_math::Vect;
use scruff_math::prelude::*;

/// A shape's lasting properties, but for its geometry.
#[derive(Clone, Debug, PartialEq)]
#[repr(C)]
pub(crate) struct ShapeSpec<D: Dim> {
    /// In its body's frame.
    pub pose: scruff_math::Pose<D>,
    pub material: Material,
    pub sensor: bool,
    pub extras: Cold<Extras<D>>,
    pub filter: InteractionFilter,
    pub density: f32,
    pub group: Option<GroupId>,
    pub tags: Tags,
    pub user_data: u64,
}

/// The properties that few shapes have. Directions are in the body's frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Extras<D: Dim> {
    pub fluid: Option<Fluid<D>>,
    pub one_way: Option<Vect<D>>,
    pub surface_velocity: Vect<D>,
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

    /// Checks a shape and normalises its directions.
    pub fn check(&mut self, geometry: &Geometry<D>, groups: &GroupTree) -> Result<(), Error> {
        self.pose = check::pose(self.pose)?;
        self.material.check()?;
        check::within("density", self.density, 0.0, MAX_MASS)?;
        check::vector("surface_velocity", self.surface_velocity())?;
        if let Some(fluid) = self.fluid() {
            fluid.check()?;
            if !geometry.can_be_dynamic() && !is_half_space(geometry) {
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

fn is_half_space<D: Dim>(geometry: &Geometry<D>) -> bool {
    matches!(geometry.form(), scruff_geom::Form::HalfSpace { .. })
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

    /// What the filter needs to know of it to decide a pair.
    #[inline]
    pub fn party(&self, dynamic: bool) -> Party<'_> {
        let party = Party::new(self.body, &self.spec.filter).dynamic(dynamic).group(self.inherited.group);
        party.sensor(self.spec.sensor).fluid(self.spec.fluid().is_some())
    }

    /// Whether a turn about its own centre leaves it as it was.
    pub fn is_ball(&self) -> bool {
        self.reach == self.inner_radius
    }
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
        self.inherit(key.index);
        ShapeId(key)
    }

    /// A character goes with its shape.
    pub fn remove_shape(&mut self, shape: u32) {
        self.remove_character_with(shape);
        self.bodies[self.shapes[shape].body].shapes.remove(shape);
        self.shapes.remove(self.shapes.key_at(shape));
    }

    /// Gives a shape new properties, and perhaps a new geometry. It leaves [`Store::inherit`] to the caller.
    pub fn set_shape(&mut self, shape: u32, geometry: Option<Geometry<D>>, spec: ShapeSpec<D>) {
        let record = &mut self.shapes[shape];
        match geometry {
            Some(geometry) => {
                let inherited = record.inherited;
                *record = ShapeRecord { inherited, ..ShapeRecord::new(record.body, geometry, spec, record.born) };
            }
            None => record.spec = spec,
        }
    }

    /// Renews a shape's [`Inherited`] after a change of groups, tags or compounds. Gives whether its group changed.
    pub fn inherit(&mut self, shape: u32) -> bool {
        let inherited = self.inheritance(shape);
        std::mem::replace(&mut self.shapes[shape].inherited, inherited).group != inherited.group
    }

    fn inheritance(&self, shape: u32) -> Inherited {
        let spec = &self.shapes[shape].spec;
        let body = &self.bodies[self.shapes[shape].body];
        let mut group = spec.group.or(body.spec.group);
        let mut tag_digest =
            spec.tags.digest() | body.spec.tags.digest() | digest_bit(Tag::ANY_SHAPE) | digest_bit(Tag::ANY_BODY);
        for compound in self.compounds_from(body.compound).map(|compound| &self.compounds[compound]) {
            group = group.or(compound.group);
            tag_digest |= compound.tags.digest() | digest_bit(Tag::ANY_COMPOUND);
        }
        Inherited { group, tag_digest }
    }

    /// How two shapes would interact if their bodies were dynamic and not jointed.
    pub fn meets(&self, shapes: [u32; 2]) -> Option<Interaction> {
        let [own, other] = shapes.map(|shape| self.shapes[shape].party(true));
        scruff_filter::decide(own, other, &self.groups, || false).interaction()
    }
}
