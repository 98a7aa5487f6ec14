//! A compound before it is in a world.

use super::CompoundRecord;
use crate::{Body, BodyId, CompoundId, Dim, GroupId, Joint, Tag};
use scruff_filter::Key;

/// The generation of ids that name a body in a [`Compound`] rather than in a world.
const DRAFT: u32 = u32::MAX;

/// A set of bodies, joints and compounds to add to a world as one: all of it, or on an error none.
///
/// It may be empty, since bodies and joints can also join a compound that is in the world already.
///
/// ```
/// # use scruff::d2::*;
/// # let mut world = World::new();
/// let mut flail = Compound::new();
/// let handle = flail.add_body(Body::dynamic().shape(Shape::capsule(0.4, 0.05)));
/// let head = flail.add_body(Body::dynamic().at([0.0, 1.0]).shape(Shape::ball(0.2)));
/// flail.add_joint(Joint::distance(handle, head, [0.0, 0.4], [0.0, 1.0]));
///
/// let flail = world.add(flail)?;
/// let second = world.compound_mut(flail)?.copy()?;
/// world.compound_mut(second)?.translate([2.0, 0.0])?;
/// assert_eq!(world.bodies().count(), 4);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a compound does nothing until it is added to a world"]
pub struct Compound<D: Dim> {
    pub(super) parent: Option<CompoundId>,
    /// Itself, and then all that are nested in it, each after its parent.
    pub(super) nodes: Vec<CompoundRecord>,
    /// With the node that each is in.
    pub(super) bodies: Vec<(u32, Body<D>)>,
    pub(super) joints: Vec<(u32, Joint<D>)>,
}

/// The place in `Compound::bodies` that `id` names, unless it names a body in the world.
pub(super) fn draft_place(id: BodyId) -> Option<usize> {
    (id.0.generation == DRAFT).then_some(id.0.index as usize)
}

fn draft_id(place: usize) -> BodyId {
    BodyId(Key { index: place as u32, generation: DRAFT })
}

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
