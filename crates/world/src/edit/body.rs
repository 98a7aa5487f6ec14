//! Adding, changing and removing bodies.

use super::Editor;
use super::drafts::Body;
use crate::base::{BodyId, Dim, Error, check};
use crate::store::{BodySpec, BodyType, Weight, weigh};
use scruff_solver::BodyState;

impl<D: Dim> Editor<'_, D> {
    pub fn add_body(&mut self, mut body: Body<D>) -> Result<BodyId, Error> {
        let compound = self.store.optional_compound(body.compound)?;
        let weight = self.check_body(&mut body)?;
        Ok(self.insert_body(body, weight, compound))
    }

    /// Checks a body and normalises its rotations.
    pub(super) fn check_body(&self, body: &mut Body<D>) -> Result<Weight<D>, Error> {
        body.spec.check()?;
        check::shape_count(self.store.shapes().len() + body.shapes.len())?;
        self.store.check_group(body.spec.group)?;
        body.pose = check::pose(body.pose)?;
        check::vector("velocity", body.velocity)?;
        check::vector("angular_velocity", body.spin)?;
        for shape in &mut body.shapes {
            shape.spec.check(shape.geometry.as_ref().map_err(Clone::clone)?, self.store.groups())?;
        }
        let parts = body
            .shapes
            .iter()
            .filter_map(|shape| Some((shape.geometry.as_ref().ok()?, shape.spec.pose, shape.spec.density)));
        weigh(&body.spec, parts)
    }

    pub(super) fn insert_body(&mut self, body: Body<D>, weight: Weight<D>, compound: Option<u32>) -> BodyId {
        let Body { spec, pose, velocity, spin, asleep, shapes, .. } = body;
        let asleep = asleep && spec.body_type == BodyType::Dynamic && spec.can_sleep && self.store.settings().sleep;
        let id = self.store.insert_body(spec, compound);
        let index = id.0.index;
        let (velocity, spin) = if asleep { Default::default() } else { (velocity, spin) };
        self.solver.insert_body(index, BodyState { pose, velocity, spin, ..BodyState::default() });
        self.bounds.trackers_mut().reset(index);
        for shape in shapes {
            if let Ok(geometry) = shape.geometry {
                self.insert_shape(index, geometry, shape.spec);
            }
        }
        self.set_mass(index, if self.store.is_weighed_in_order(index) { weight } else { self.store.weight_of(index) });
        if !asleep {
            self.islands().start_moving(index);
        }
        id
    }

    pub fn remove_body(&mut self, body: u32) {
        self.store.body(body).vehicle.into_iter().for_each(|vehicle| self.remove_vehicle(vehicle));
        while let Some(&joint) = self.store.body(body).joints.last() {
            self.wake_jointed(joint, body);
            self.discard_joint(joint);
        }
        while let Some(&shape) = self.store.body(body).shapes.last() {
            self.discard_shape(shape);
        }
        self.islands().leave_awake(body);
        self.bounds.trackers_mut().reset(body);
        self.store.remove_body(body);
    }

    /// Gives a body new properties.
    pub fn change_body(&mut self, body: u32, new: BodySpec<D>) -> Result<(), Error> {
        let old = &self.store.body(body).spec;
        if *old == new {
            return Ok(());
        }
        new.check()?;
        self.store.check_group(new.group)?;
        let labels_only =
            BodySpec { group: old.group, tags: old.tags.clone(), user_data: old.user_data, ..new.clone() } == *old;
        let relabelled = (old.group, &old.tags) != (new.group, &new.tags);
        let (retyped, reweighed) = (old.body_type != new.body_type, old.given != new.given);
        if !labels_only {
            weigh(&new, self.store.body(body).shapes.iter().map(|&shape| self.store.mass_part(shape)))?;
        }

        if retyped {
            self.begin_retyping(body);
        }
        self.store.set_body_spec(body, new);
        if retyped {
            self.end_retyping(body);
        } else if !labels_only {
            self.set_mass(body, self.store.weight_of(body));
            if reweighed { self.disturb(body) } else { self.wake(body) }
        }
        if relabelled {
            self.store.body(body).shapes.clone().iter().for_each(|&shape| self.inherit(shape));
        }
        Ok(())
    }

    /// Takes a body out of the step, before its type changes or it becomes or ceases to be a character.
    pub(super) fn begin_retyping(&mut self, body: u32) {
        self.disturb(body);
        self.islands().unlink_body(body);
        self.islands().leave_awake(body);
        self.cancel_aim(body);
        let state = self.solver.body_mut(body);
        (state.travel, state.turn) = Default::default();
    }

    pub(super) fn end_retyping(&mut self, body: u32) {
        self.set_mass(body, self.store.weight_of(body));
        self.retype_shapes(body);
        self.islands().start_moving(body);
        self.disturb(body);
    }

    /// Makes a body whose numbers ceased to be finite static where it last was sound, and clears its warm start.
    pub fn set_aside(&mut self, body: u32) {
        self.solver.body_mut(body).failed = 0.0;
        self.for_pairs_of_body(body, |editor, pair| {
            editor.pairs.drop_constraints(editor.solver, editor.bounds.trackers_mut(), pair)
        });
        self.store.body(body).joints.iter().for_each(|&joint| self.solver.reset_joint_warm_start(joint));
        // A static body needs no mass, so this cannot be refused.
        _ = self.change_body(body, BodySpec { body_type: BodyType::Static, ..self.store.body(body).spec.clone() });
    }
}
