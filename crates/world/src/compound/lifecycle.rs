//! Adding, copying, regrouping and removing compounds. Nothing here recurses, so trees may be deep.

use super::CompoundRecord;
use super::builder::draft_place;
use crate::joint::JointRecord;
use crate::state::State;
use crate::{Body, Compound, CompoundId, Dim, Error, JointType, Shape, check};
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect};
use std::collections::BTreeMap;

impl<D: Dim> State<D> {
    /// `first`, and the compounds that hold it, outwards.
    pub fn compounds_from(&self, first: Option<u32>) -> impl Iterator<Item = u32> {
        std::iter::successors(first, |&compound| self.compounds[compound].parent)
    }

    /// `root`, and all the compounds in it, each after its parent.
    pub fn compounds_under(&self, root: u32) -> Vec<u32> {
        let (mut found, mut next) = (vec![root], 0);
        while let Some(&compound) = found.get(next) {
            found.extend_from_slice(&self.compounds[compound].children);
            next += 1;
        }
        found
    }

    pub fn bodies_under(&self, root: u32) -> Vec<u32> {
        self.compounds_under(root)
            .into_iter()
            .flat_map(|compound| self.compounds[compound].bodies.iter().copied())
            .collect()
    }

    pub fn shapes_under(&self, root: u32) -> Vec<u32> {
        self.bodies_under(root).into_iter().flat_map(|body| self.bodies[body].shapes.iter().copied()).collect()
    }

    pub fn add_compound(
        &mut self,
        Compound { parent, nodes, mut bodies, mut joints }: Compound<D>,
    ) -> Result<CompoundId, Error> {
        let parent = self.optional_compound(parent)?;
        nodes.iter().try_for_each(|node| self.check_group(node.group))?;
        check::shape_count(self.shapes.len() + bodies.iter().map(|(_, body)| body.shapes.len()).sum::<usize>())?;
        let weights = bodies.iter_mut().map(|(_, body)| self.check_body(body)).collect::<Result<Vec<_>, _>>()?;
        for (_, joint) in &mut joints {
            for id in joint.bodies.into_iter().filter(|&id| draft_place(id).is_none_or(|place| place >= bodies.len())) {
                self.body_index(id)?;
            }
            joint.resolve()?;
        }

        let mut made: Vec<u32> = Vec::with_capacity(nodes.len());
        for node in nodes {
            made.push(self.insert_compound(node.parent.map(|parent| made[parent as usize]).or(parent), &node));
        }
        let bodies = bodies
            .into_iter()
            .zip(weights)
            .map(|((node, body), weight)| self.insert_body(body, weight, Some(made[node as usize])));
        let bodies: Vec<_> = bodies.collect();
        for (node, joint) in joints {
            let ends =
                joint.bodies.map(|id| draft_place(id).and_then(|place| bodies.get(place)).unwrap_or(&id).0.index);
            self.insert_joint(joint.plan, ends, Some(made[node as usize]));
        }
        Ok(self.compound_id(made[0]))
    }

    /// An empty compound with the labels of `model`.
    fn insert_compound(&mut self, parent: Option<u32>, model: &CompoundRecord) -> u32 {
        let (group, tags, user_data) = (model.group, model.tags.clone(), model.user_data);
        let index =
            self.compounds.insert(CompoundRecord { parent, group, tags, user_data, ..CompoundRecord::default() }).index;
        if let Some(parent) = parent {
            self.compounds[parent].children.push(index);
        }
        index
    }

    pub fn copy_compound(&mut self, root: u32) -> Result<CompoundId, Error> {
        check::shape_count(self.shapes.len() + self.shapes_under(root).len())?;
        let originals = self.compounds_under(root);
        let mut drafts = Vec::new();
        for body in self.bodies_under(root) {
            let mut draft = self.draft_of(body);
            drafts.push((body, self.check_body(&mut draft)?, draft));
        }

        let (mut compounds, mut bodies) = (BTreeMap::new(), BTreeMap::new());
        for &original in &originals {
            let model = self.compounds[original].clone();
            let parent = model.parent.map(|parent| compounds.get(&parent).copied().unwrap_or(parent));
            compounds.insert(original, self.insert_compound(parent, &model));
        }
        for (original, weight, draft) in drafts {
            let compound = self.bodies[original].compound.map(|compound| compounds[&compound]);
            let copy = self.insert_body(draft, weight, compound).0.index;
            self.trackers[copy as usize].winding = self.trackers[original as usize].winding;
            bodies.insert(original, copy);
        }
        for original in originals {
            for &joint in self.compounds[original].joints.clone().iter() {
                let record = self.joints[joint].clone();
                let ends = record.bodies.map(|body| bodies.get(&body).copied().unwrap_or(body));
                let record = JointRecord { bodies: ends, compound: Some(compounds[&original]), ..record };
                let scruff_solver::Joint { mounting, transmission, .. } = *self.solver.joint(joint);
                let copy = self.attach_joint(record, mounting, transmission).0.index;
                let states = self.solver.joints().states(joint).to_vec();
                self.solver.joints_mut().states_mut(copy).copy_from_slice(&states);
            }
        }
        Ok(self.compound_id(compounds[&root]))
    }

    fn draft_of(&self, body: u32) -> Body<D> {
        let (record, state) = (&self.bodies[body], self.solver.body(body));
        let shapes = record.shapes.iter().map(|&shape| &self.shapes[shape]);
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
        for compound in self.compounds_under(root).into_iter().rev() {
            while let Some(&joint) = self.compounds[compound].joints.last() {
                self.remove_joint(joint);
            }
            while let Some(&body) = self.compounds[compound].bodies.last() {
                self.remove_body(body);
            }
            self.discard_compound(compound);
        }
    }

    /// Removes a compound that is empty.
    fn discard_compound(&mut self, compound: u32) {
        if let Some(parent) = self.compounds[compound].parent {
            self.compounds[parent].children.remove(compound);
        }
        self.compounds.remove(self.compounds.key_at(compound));
    }

    pub fn break_apart(&mut self, compound: u32) {
        let CompoundRecord { parent, bodies, joints, children, .. } = self.compounds[compound].clone();
        bodies.iter().for_each(|&body| self.move_body_to_compound(body, parent));
        joints.iter().for_each(|&joint| self.move_joint_to_compound(joint, parent));
        children.iter().for_each(|&child| self.move_compound_to_compound(child, parent));
        self.discard_compound(compound);
    }

    pub fn move_body_to_compound(&mut self, body: u32, compound: Option<u32>) {
        self.rechain(&self.bodies[body].shapes.clone(), |state| {
            let former = std::mem::replace(&mut state.bodies[body].compound, compound);
            former.into_iter().for_each(|former| state.compounds[former].bodies.remove(body));
            compound.into_iter().for_each(|compound| state.compounds[compound].bodies.push(body));
        });
    }

    pub fn move_joint_to_compound(&mut self, joint: u32, compound: Option<u32>) {
        let former = std::mem::replace(&mut self.joints[joint].compound, compound);
        former.into_iter().for_each(|former| self.compounds[former].joints.remove(joint));
        compound.into_iter().for_each(|compound| self.compounds[compound].joints.push(joint));
    }

    /// `parent` is not inside `child`.
    pub fn move_compound_to_compound(&mut self, child: u32, parent: Option<u32>) {
        self.rechain(&self.shapes_under(child), |state| {
            let former = std::mem::replace(&mut state.compounds[child].parent, parent);
            former.into_iter().for_each(|former| state.compounds[former].children.remove(child));
            parent.into_iter().for_each(|parent| state.compounds[parent].children.push(child));
        });
    }

    /// Moves everything in a compound rigidly. Velocities, and its pulleys' sheaves, go along.
    pub fn transform_compound(&mut self, root: u32, pivot: Vect<D>, motion: Pose<D>) -> Result<(), Error> {
        let moved = |point| motion.transform(point - pivot) + pivot;
        let mut poses = Vec::new();
        for body in self.bodies_under(root) {
            let pose = self.solver.body(body).pose;
            poses.push((body, check::pose::<D>(Pose::new(moved(pose.position), motion.rotation * pose.rotation))?));
        }
        let joints = self.compounds_under(root).into_iter().flat_map(|compound| self.compounds[compound].joints.iter());
        let pulleys: Vec<u32> =
            joints.copied().filter(|&joint| self.joints[joint].spec.joint_type == JointType::Pulley).collect();
        for sheave in pulleys.iter().flat_map(|&pulley| self.solver.joint(pulley).transmission.sheaves) {
            crate::check::vector("sheaves", moved(sheave))?;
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
