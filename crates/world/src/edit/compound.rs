//! Adding, copying, regrouping, moving and removing compounds.

use super::Editor;
use super::drafts::{Body, Compound, Shape, draft_place};
use crate::base::{CompoundId, Dim, Error, JointType, check};
use crate::contact::Phase;
use crate::store::{CompoundRecord, JointRecord, Labelled, Store};
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect};
use std::collections::BTreeMap;

impl<D: Dim> Editor<'_, D> {
    pub fn add_compound(
        &mut self,
        Compound { parent, nodes, mut bodies, mut joints }: Compound<D>,
    ) -> Result<CompoundId, Error> {
        let parent = self.store.optional_compound(parent)?;
        nodes.iter().try_for_each(|node| self.store.check_group(node.group))?;
        check::shape_count(
            self.store.shapes().len() + bodies.iter().map(|(_, body)| body.shapes.len()).sum::<usize>(),
        )?;
        let weights = bodies.iter_mut().map(|(_, body)| self.check_body(body)).collect::<Result<Vec<_>, _>>()?;
        for (_, joint) in &mut joints {
            for id in joint.bodies.into_iter().filter(|&id| draft_place(id).is_none_or(|place| place >= bodies.len())) {
                self.store.body_index(id)?;
            }
            joint.resolve()?;
        }

        let mut made: Vec<u32> = Vec::with_capacity(nodes.len());
        for node in nodes {
            made.push(self.store.insert_compound(node.parent.map(|parent| made[parent as usize]).or(parent), &node));
        }
        let bodies = bodies
            .into_iter()
            .zip(weights)
            .map(|((node, body), weight)| self.insert_body(body, weight, Some(made[node as usize])));
        let bodies: Vec<_> = bodies.collect();
        for (node, joint) in joints {
            let ends =
                joint.bodies.map(|id| draft_place(id).and_then(|place| bodies.get(place)).unwrap_or(&id).0.index);
            self.insert_joint(joint, ends, Some(made[node as usize]));
        }
        Ok(self.store.compound_id(made[0]))
    }

    pub fn copy_compound(&mut self, root: u32) -> Result<CompoundId, Error> {
        check::shape_count(self.store.shapes().len() + self.store.shapes_under(root).len())?;
        let originals = self.store.compounds_under(root);
        let mut drafts = Vec::new();
        for body in self.store.bodies_under(root) {
            let mut draft = self.draft_of(body);
            drafts.push((body, self.check_body(&mut draft)?, draft));
        }

        let (mut compounds, mut bodies) = (BTreeMap::new(), BTreeMap::new());
        for &original in &originals {
            let model = self.store.compound(original).clone();
            let parent = model.parent.map(|parent| compounds.get(&parent).copied().unwrap_or(parent));
            compounds.insert(original, self.store.insert_compound(parent, &model));
        }
        for (original, weight, draft) in drafts {
            let compound = self.store.body(original).compound.map(|compound| compounds[&compound]);
            let copy = self.insert_body(draft, weight, compound).0.index;
            let winding = self.bounds.trackers()[original].winding;
            self.bounds.trackers_mut().set_winding(copy, winding);
            self.copy_vehicle(original, copy);
            bodies.insert(original, copy);
        }
        for original in originals {
            for &joint in self.store.compound(original).joints.clone().iter() {
                let record = self.store.joint(joint).clone();
                let ends = record.bodies.map(|body| bodies.get(&body).copied().unwrap_or(body));
                let record = JointRecord { bodies: ends, compound: Some(compounds[&original]), ..record };
                let scruff_solver::Joint { mounting, transmission, .. } = *self.solver.joint(joint);
                let copy = self.attach_joint(record, mounting, transmission).0.index;
                let states = self.solver.joints().states(joint).to_vec();
                self.solver.joints_mut().states_mut(copy).copy_from_slice(&states);
            }
        }
        Ok(self.store.compound_id(compounds[&root]))
    }

    fn draft_of(&self, body: u32) -> Body<D> {
        let (record, state) = (self.store.body(body), self.solver.body(body));
        let shapes = record.shapes.iter().map(|&shape| self.store.shape(shape));
        let shapes =
            shapes.map(|shape| Shape { geometry: Ok(shape.geometry.clone()), spec: shape.spec.clone() }).collect();
        Body {
            spec: record.spec.clone(),
            pose: state.pose,
            velocity: state.velocity,
            spin: state.spin,
            asleep: false,
            compound: None,
            shapes,
        }
    }

    pub fn remove_compound(&mut self, root: u32) {
        for compound in self.store.compounds_under(root).into_iter().rev() {
            while let Some(&joint) = self.store.compound(compound).joints.last() {
                self.remove_joint(joint);
            }
            while let Some(&body) = self.store.compound(compound).bodies.last() {
                self.remove_body(body);
            }
            self.store.remove_compound(compound);
        }
    }

    pub fn break_apart(&mut self, compound: u32) {
        let CompoundRecord { parent, bodies, joints, children, .. } = self.store.compound(compound).clone();
        bodies.iter().for_each(|&body| self.move_body_to_compound(body, parent));
        joints.iter().for_each(|&joint| self.move_joint_to_compound(joint, parent));
        children.iter().for_each(|&child| self.move_compound_to_compound(child, parent));
        self.store.remove_compound(compound);
    }

    pub fn move_body_to_compound(&mut self, body: u32, compound: Option<u32>) {
        self.change_compounds_of(&self.store.shapes_in(Labelled::Body(body)), |store| {
            store.move_body_to_compound(body, compound)
        });
    }

    pub fn move_joint_to_compound(&mut self, joint: u32, compound: Option<u32>) {
        self.store.move_joint_to_compound(joint, compound);
    }

    /// `parent` is not inside `child`.
    pub fn move_compound_to_compound(&mut self, child: u32, parent: Option<u32>) {
        self.change_compounds_of(&self.store.shapes_under(child), |store| {
            store.move_compound_to_compound(child, parent)
        });
    }

    /// Makes a change to the compounds that hold `shapes`. Their pairs end on the old chains and begin on the new,
    /// which cancels at every level that is on both.
    fn change_compounds_of(&mut self, shapes: &[u32], change: impl FnOnce(&mut Store<D>)) {
        let mut pairs: Vec<u32> = shapes.iter().flat_map(|&shape| self.pairs.of_shape(shape)).collect();
        pairs.sort_unstable_by_key(|&pair| self.pairs.head(pair).order());
        pairs.dedup();
        pairs.iter().for_each(|&pair| self.pairs.note_change_of_compound(self.store, self.solver, pair, Phase::End));
        change(self.store);
        pairs.iter().for_each(|&pair| self.pairs.note_change_of_compound(self.store, self.solver, pair, Phase::Begin));
        shapes.iter().for_each(|&shape| self.inherit(shape));
    }

    /// Moves everything in a compound rigidly. Velocities, and its pulleys' sheaves, go along.
    pub fn transform_compound(&mut self, root: u32, pivot: Vect<D>, motion: Pose<D>) -> Result<(), Error> {
        let moved = |point| motion.transform(point - pivot) + pivot;
        let mut poses = Vec::new();
        for body in self.store.bodies_under(root) {
            let pose = self.solver.body(body).pose;
            poses.push((body, check::pose::<D>(Pose::new(moved(pose.position), motion.rotation * pose.rotation))?));
        }
        let joints = self
            .store
            .compounds_under(root)
            .into_iter()
            .flat_map(|compound| self.store.compound(compound).joints.iter());
        let pulleys: Vec<u32> =
            joints.copied().filter(|&joint| self.store.joint(joint).spec.joint_type == JointType::Pulley).collect();
        for sheave in pulleys.iter().flat_map(|&pulley| self.solver.joint(pulley).transmission.sheaves) {
            check::vector("sheaves", moved(sheave))?;
        }
        for (body, pose) in poses {
            let state = *self.solver.body(body);
            self.teleport(body, pose);
            self.set_velocities(
                body,
                motion.rotation.rotate(state.velocity),
                D::rotate_angular(motion.rotation, state.spin),
            );
        }
        for pulley in pulleys {
            let transmission = &mut self.solver.joint_mut(pulley).transmission;
            transmission.sheaves = transmission.sheaves.map(moved);
        }
        Ok(())
    }
}
