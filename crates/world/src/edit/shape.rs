//! Adding, changing and removing shapes.

use super::Editor;
use super::drafts::Shape;
use crate::base::{BodyId, Dim, Error, ShapeId, check};
use crate::store::{ShapeRecord, ShapeSpec};
use scruff_geom::Geometry;

impl<D: Dim> Editor<'_, D> {
    pub fn add_shape(&mut self, body: BodyId, Shape { geometry, mut spec }: Shape<D>) -> Result<ShapeId, Error> {
        let (body, geometry) = (self.store.body_index(body)?, geometry?);
        spec.check(&geometry, self.store.groups())?;
        check::shape_count(self.store.shapes().len() + 1)?;
        self.store.weigh_changed(body, &self.store.body(body).spec, &[], Some((&geometry, spec.pose, spec.density)))?;
        let id = self.insert_shape(body, geometry, spec);
        self.reweigh(body);
        Ok(id)
    }

    /// Leaves the body's mass to the caller.
    pub(super) fn insert_shape(&mut self, body: u32, geometry: Geometry<D>, spec: ShapeSpec<D>) -> ShapeId {
        let id = self.store.insert_shape(body, geometry, spec);
        self.pairs.reserve_shapes(self.store.shapes().slots());
        self.bounds.insert_shape(self.store, self.solver, id.0.index);
        id
    }

    pub fn remove_shape(&mut self, shape: u32) {
        let body = self.store.shape(shape).body;
        let was_character = self.store.character_with(shape).is_some();
        self.discard_shape(shape);
        if was_character {
            self.begin_retyping(body);
            self.end_retyping(body);
        } else {
            self.reweigh(body);
        }
    }

    /// Leaves the body's mass to the caller.
    pub(super) fn discard_shape(&mut self, shape: u32) {
        self.withdraw_shape(shape);
        self.store.remove_shape(shape);
    }

    /// Wakes what a shape holds, ends its pairs, and takes it out of the broad phase.
    pub(super) fn withdraw_shape(&mut self, shape: u32) {
        self.wake_held(shape);
        self.for_pairs_of(shape, |editor, pair| {
            editor.pairs.note_parting(editor.store, editor.solver, pair, true);
            editor.pairs.destroy(editor.solver, editor.bounds.trackers_mut(), pair);
        });
        self.bounds.remove_shape(shape);
    }

    /// Gives a shape new properties, and perhaps a new geometry.
    pub fn change_shape(
        &mut self,
        shape: u32,
        geometry: Option<Geometry<D>>,
        mut new: ShapeSpec<D>,
    ) -> Result<(), Error> {
        let ShapeRecord { body, geometry: old_geometry, spec: old, .. } = self.store.shape(shape);
        let (body, current) = (*body, geometry.as_ref().unwrap_or(old_geometry));
        new.check(current, self.store.groups())?;
        let moved = geometry.is_some() || old.pose != new.pose;
        let reweighed = moved || old.density != new.density;
        if reweighed {
            self.store.weigh_changed(
                body,
                &self.store.body(body).spec,
                &[shape],
                Some((current, new.pose, new.density)),
            )?;
        }
        let resurfaced = (old.material, &old.extras) != (new.material, &new.extras);
        let roles = |spec: &ShapeSpec<D>| (spec.sensor, spec.fluid().is_some(), spec.filter);
        let (undecided, sensor_changed) = (moved || roles(old) != roles(&new), old.sensor != new.sensor);

        let was_sea = self.store.shape(shape).is_sea;
        self.store.set_shape(shape, geometry, new);
        self.inherit(shape);
        if moved || sensor_changed || was_sea != self.store.shape(shape).is_sea {
            self.reinsert_in_broadphase(shape);
        }
        if undecided {
            self.agenda.undecided.push(shape);
        }
        if moved || resurfaced {
            self.disturb_shape(shape);
        }
        if reweighed {
            self.reweigh(body);
        }
        Ok(())
    }

    /// After the body's type has changed.
    pub(super) fn retype_shapes(&mut self, body: u32) {
        for &shape in self.store.body(body).shapes.clone().iter() {
            self.reinsert_in_broadphase(shape);
            self.agenda.undecided.push(shape);
        }
        self.bounds.trackers_mut().expire_bounds(body);
        // A character keeps its pair with a fluid, but only a dynamic body has an immersion.
        self.for_pairs_of_body(body, |Self { pairs, solver, bounds, .. }, pair| {
            if pairs.immersion_of(pair).is_some() && !bounds.trackers().any_floats(pairs.head(pair).bodies) {
                pairs.drop_constraints(solver, bounds.trackers_mut(), pair);
            }
        });
    }

    fn reinsert_in_broadphase(&mut self, shape: u32) {
        self.bounds.remove_shape(shape);
        self.bounds.insert_shape(self.store, self.solver, shape);
    }
}
