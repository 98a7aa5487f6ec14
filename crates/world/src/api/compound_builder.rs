//! Describing a compound.

use crate::base::{BodyId, CompoundId, Dim, Tag};
use crate::edit::{Body, Compound, Joint, draft_id, draft_place};
use crate::store::CompoundRecord;
use scruff_filter::GroupId;

impl<D: Dim> Default for Compound<D> {
    fn default() -> Self {
        Self { parent: None, nodes: vec![CompoundRecord::default()], bodies: Vec::new(), joints: Vec::new() }
    }
}

impl<D: Dim> Compound<D> {
    /// An empty compound.
    pub fn new() -> Self {
        Self::default()
    }

    /// The compound in the world that it joins.
    pub fn parent(mut self, parent: CompoundId) -> Self {
        self.parent = Some(parent);
        self
    }

    /// The interaction group of all in it that has none nearer.
    pub fn group(mut self, group: GroupId) -> Self {
        self.nodes[0].group = Some(group);
        self
    }

    /// One more tag.
    pub fn tag(mut self, tag: Tag) -> Self {
        self.nodes[0].tags.set(tag, true);
        self
    }

    /// A number of your own, which events repeat; 0 by default.
    pub fn user_data(mut self, user_data: u64) -> Self {
        self.nodes[0].user_data = user_data;
        self
    }

    /// Puts a body in it. The id is only for this compound's joints; the world gives the body another, which
    /// [`CompoundRef::bodies`](crate::CompoundRef::bodies) lists in this order.
    pub fn add_body(&mut self, body: Body<D>) -> BodyId {
        self.bodies.push((0, body));
        draft_id(self.bodies.len() - 1)
    }

    /// Puts a joint in it, between its own bodies or bodies in the world.
    pub fn add_joint(&mut self, joint: Joint<D>) {
        self.joints.push((0, joint));
    }

    /// Nests `inner` in it. The function turns an id from `inner`'s `add_body` into one for this compound's joints.
    pub fn add_compound(&mut self, inner: Self) -> impl Fn(BodyId) -> BodyId + use<D> {
        let (first_node, first_body) = (self.nodes.len() as u32, self.bodies.len());
        let renamed = move |id| draft_place(id).map_or(id, |place| draft_id(first_body.saturating_add(place)));
        let nested = |node: CompoundRecord| CompoundRecord {
            parent: Some(node.parent.map_or(0, |parent| first_node + parent)),
            ..node
        };
        self.nodes.extend(inner.nodes.into_iter().map(nested));
        self.bodies.extend(inner.bodies.into_iter().map(|(node, body)| (first_node + node, body)));
        for (node, mut joint) in inner.joints {
            joint.bodies = joint.bodies.map(renamed);
            self.joints.push((first_node + node, joint));
        }
        renamed
    }
}
