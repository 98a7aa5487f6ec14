//! Adding, changing and removing shapes.

use super::{Inherited, ShapeRecord, ShapeSpec};
use crate::body::weigh;
use crate::constants::{BOUNDS_MARGIN, BOUNDS_MARGIN_SHARE, MAX_MASS, RECYCLE_SHARE};

use crate::state::State;
use crate::tags::digest_bit;
use crate::{BodyId, BodyType, Dim, Error, Geometry, Shape, ShapeId, Tag, check};
use scruff_broadphase::Class;
use scruff_filter::{Occupied, Party};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Pose, Vect};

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

    /// What decides its interactions.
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

impl<D: Dim> State<D> {
    /// Checks a shape and normalises its directions.
    pub fn check_shape(&self, geometry: &Geometry<D>, spec: &mut ShapeSpec<D>) -> Result<(), Error> {
        spec.pose = check::pose(spec.pose)?;
        spec.material.check()?;
        check::within("density", spec.density, 0.0, MAX_MASS)?;
        check::vector("surface_velocity", spec.surface_velocity())?;
        if let Some(fluid) = spec.fluid() {
            fluid.check()?;
            if !geometry.can_be_dynamic() && !is_half_space(geometry) {
                return Err(Error::CannotBeFluid { shape: geometry.name() });
            }
        }
        if let Some(up) = spec.one_way() {
            let up = check::direction("one_way", up)?;
            spec.extras.change(|extras| extras.one_way = Some(up));
        }
        self.check_group(spec.group)
    }

    pub fn add_shape(&mut self, body: BodyId, Shape { geometry, mut spec }: Shape<D>) -> Result<ShapeId, Error> {
        let (body, geometry) = (self.body_index(body)?, geometry?);
        self.check_shape(&geometry, &mut spec)?;
        check::shape_count(self.shapes.len() + 1)?;
        let parts = self.parts_of(body).map(|(_, part)| part).chain([(&geometry, spec.pose, spec.density)]);
        let weight = weigh(&self.bodies[body].spec, parts)?;
        let id = self.insert_shape(body, geometry, spec);
        self.reweigh(body, weight);
        Ok(id)
    }

    /// Leaves the body's mass to the caller.
    pub fn insert_shape(&mut self, body: u32, geometry: Geometry<D>, spec: ShapeSpec<D>) -> ShapeId {
        let key = self.shapes.insert(ShapeRecord::new(body, geometry, spec, self.shapes_born));
        self.shapes_born += 1;
        self.bodies[body].shapes.push(key.index);
        self.shapes[key.index].inherited = self.inheritance(key.index);
        self.enter_broadphase(key.index, self.roomy_bounds(key.index));
        self.trackers[body as usize].bounds_deadline = -1.0;
        ShapeId(key)
    }

    pub fn enter_broadphase(&mut self, shape: u32, bounds: Aabb<D>) {
        self.pairs.lists.resize(self.shapes.slots(), Default::default());
        let record = &self.shapes[shape];
        let dynamic = self.bodies[record.body].spec.body_type == BodyType::Dynamic;
        self.broadphase.insert(shape, bounds, if dynamic { Class::Moving } else { Class::Static });
        if !dynamic && (record.spec.sensor || self.is_character(shape)) {
            self.broadphase.set_watchful(shape, true);
        }
    }

    pub fn remove_shape(&mut self, shape: u32) {
        let body = self.shapes[shape].body;
        self.discard_shape(shape);
        self.reweigh(body, self.weight_of(body));
    }

    /// Leaves the body's mass to the caller.
    pub fn discard_shape(&mut self, shape: u32) {
        self.release_held(shape);
        self.for_pairs_of(shape, |state, pair| {
            state.note_parting(pair, true);
            state.destroy_pair(pair);
        });
        self.forget_character_with(shape);
        self.broadphase.remove(shape);
        self.bodies[self.shapes[shape].body].shapes.remove(shape);
        self.shapes.remove(self.shapes.key_at(shape));
    }

    /// Gives a shape new properties, and perhaps a new geometry.
    pub fn change_shape(
        &mut self,
        shape: u32,
        geometry: Option<Geometry<D>>,
        mut new: ShapeSpec<D>,
    ) -> Result<(), Error> {
        let ShapeRecord { body, geometry: old_geometry, spec: old, .. } = &self.shapes[shape];
        let (body, current) = (*body, geometry.as_ref().unwrap_or(old_geometry));
        self.check_shape(current, &mut new)?;
        let moved = geometry.is_some() || old.pose != new.pose;
        let weight = (moved || old.density != new.density).then(|| {
            let changed = (current, new.pose, new.density);
            weigh(
                &self.bodies[body].spec,
                self.parts_of(body).map(|(index, part)| if index == shape { changed } else { part }),
            )
        });
        let weight = weight.transpose()?;
        let resurfaced = (old.material, &old.extras) != (new.material, &new.extras);
        let roles = |spec: &ShapeSpec<D>| (spec.sensor, spec.fluid().is_some(), spec.filter);
        let (undecided, sensor_changed) = (moved || roles(old) != roles(&new), old.sensor != new.sensor);

        let record = &mut self.shapes[shape];
        record.spec = new;
        if let Some(geometry) = geometry {
            let inherited = record.inherited;
            *record = ShapeRecord { inherited, ..ShapeRecord::new(body, geometry, record.spec.clone(), record.born) };
        }
        self.inherit(shape);
        if moved || sensor_changed {
            self.broadphase.remove(shape);
            self.enter_broadphase(shape, self.roomy_bounds(shape));
            self.trackers[body as usize].bounds_deadline = -1.0;
        }
        if undecided {
            self.agenda.undecided.push(shape);
        }
        if moved || resurfaced {
            self.disturb_shape(shape);
        }
        weight.into_iter().for_each(|weight| self.reweigh(body, weight));
        Ok(())
    }

    /// After the body's type has changed.
    pub fn retype_shapes(&mut self, body: u32) {
        for &shape in self.bodies[body].shapes.clone().iter() {
            self.broadphase.remove(shape);
            self.enter_broadphase(shape, self.roomy_bounds(shape));
            self.agenda.undecided.push(shape);
        }
        self.trackers[body as usize].bounds_deadline = -1.0;
        // A character keeps its pair with a fluid, but only a dynamic body has an immersion.
        self.for_pairs_of_body(body, |state, pair| {
            let is_inert = !state.has_dynamic_body(pair);
            state
                .pairs
                .immersion_of(pair)
                .filter(|_| is_inert)
                .into_iter()
                .for_each(|id| state.drop_constraint(pair, id));
        });
    }

    /// Takes up a change in the groups or tags of a shape or of what holds it.
    pub fn inherit(&mut self, shape: u32) {
        let inherited = self.inheritance(shape);
        if std::mem::replace(&mut self.shapes[shape].inherited, inherited).group != inherited.group {
            self.agenda.undecided.push(shape);
        }
    }

    pub fn inheritance(&self, shape: u32) -> Inherited {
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

    pub fn shape_bounds(&self, shape: u32) -> Aabb<D> {
        let shape = &self.shapes[shape];
        shape.geometry.bounds(&(self.solver.body(shape.body).pose * shape.spec.pose))
    }

    /// Bounds for the broad phase. Two that do not overlap hold shapes too far apart for a contact.
    pub fn roomy_bounds(&self, shape: u32) -> Aabb<D> {
        let record = &self.shapes[shape];
        let is_static = self.bodies[record.body].spec.body_type == BodyType::Static;
        let room = if is_static { 0.0 } else { record.bounds_margin(self.settings.length_unit) };
        self.shape_bounds(shape).grown(0.5 * self.settings.tolerances().speculative + room)
    }
}

impl<D: Dim> ShapeRecord<D> {
    pub fn bounds_margin(&self, length_unit: f32) -> f32 {
        (BOUNDS_MARGIN_SHARE * self.reach).at_most(BOUNDS_MARGIN * length_unit)
    }
}

/// A shape's pose in world axes, measured from `origin`.
#[inline(always)]
pub(crate) fn pose_from<D: Dim>(
    body: &scruff_solver::BodyState<D>,
    shape: &ShapeRecord<D>,
    origin: Vect<D>,
) -> Pose<D> {
    body.pose_from(origin) * shape.spec.pose
}

fn is_half_space<D: Dim>(geometry: &Geometry<D>) -> bool {
    matches!(geometry.kind(), scruff_geom::Kind::HalfSpace { .. })
}
