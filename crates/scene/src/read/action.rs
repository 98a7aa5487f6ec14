//! Actions: what they do, and doing it.

use super::body::{body_type, filter};
use super::joint::{limits, number};
use super::{Reader, point, posed, spin};
use crate::error::Result;
use crate::json::{Node, NodeId};
use crate::names::Sort;
use scruff_world::{Body, BodyId, Dim, Error, GroupId, JointId, ShapeId, World};

#[derive(Debug)]
pub(crate) struct Action<D: Dim> {
    pub step: u32,
    pub node: NodeId,
    /// What it acts on.
    pub sort: Sort,
    pub number: usize,
    pub deed: Deed<D>,
}

#[derive(Debug)]
pub(crate) enum Deed<D: Dim> {
    Add(Box<Body<D>>),
    Remove,
    /// What its `set` or its `impulse` says.
    Change,
}

impl Reader<'_> {
    /// The scene's actions, in the order in which they happen.
    pub fn actions<D: Dim>(&mut self, first_added_body: usize) -> Result<Vec<Action<D>>> {
        let (mut actions, mut added) = (Vec::new(), first_added_body..);
        for node in self.names.document.root().list("actions") {
            let (sort, number, deed) = match Sort::ALL.into_iter().find_map(|sort| Some((sort, node.get(sort.noun())?)))
            {
                Some((sort, name)) => (sort, self.names.resolve(sort, name)?, deed(node)?),
                None => {
                    let number = added.next().unwrap_or_default();
                    (Sort::Body, number, Deed::Add(Box::new(self.body(number)?)))
                }
            };
            actions.push(Action { step: node.get("step").map_or(1, Node::whole), node: node.id(), sort, number, deed });
        }
        actions.sort_by_key(|action| action.step);
        Ok(actions)
    }
}

fn deed<D: Dim>(node: Node) -> Result<Deed<D>> {
    if let Some(at) = node.get("at").filter(|_| !node.has("impulse")) {
        return Err(at.invalid("`at` needs `impulse`"));
    }
    match (node.get("remove").is_some_and(Node::is_true), node.has("set"), node.has("impulse")) {
        (true, false, false) => Ok(Deed::Remove),
        (false, true, false) | (false, false, true) => Ok(Deed::Change),
        _ => Err(node.invalid("an action does exactly one thing: `\"remove\": true`, `set` or `impulse`")),
    }
}

type Done = std::result::Result<(), Error>;

impl<D: Dim> Action<D> {
    /// Makes the change in `node`, its own, to the thing whose id has these bits.
    pub fn change(&self, node: Node, bits: u64, world: &mut World<D>) -> Done {
        let set = node.get("set").unwrap_or(node);
        match self.sort {
            Sort::Body => change_body(set, BodyId::from_bits(bits), world),
            Sort::Shape => change_shape(set, ShapeId::from_bits(bits), world),
            Sort::Joint => change_joint(set, JointId::from_bits(bits), world),
            _ => world.group_mut(GroupId::from_bits(bits))?.set_ignore(set.get("ignore").is_some_and(Node::is_true)),
        }
    }
}

fn change_body<D: Dim>(node: Node, id: BodyId, world: &mut World<D>) -> Done {
    let mut body = world.body_mut(id)?;
    // The type comes first, since a static body takes no velocity.
    node.get("type").map_or(Ok(()), |stated| body.set_body_type(body_type(stated)))?;
    if node.has("position") || node.has("rotation") {
        body.set_pose(posed(body.get().pose(), node))?;
    }
    node.fields().try_for_each(|(key, value)| match (&*key, node.get("at")) {
        ("velocity", _) => body.set_velocity(point::<D>(value)),
        ("angular_velocity", _) => body.set_angular_velocity(spin::<D>(value)),
        ("impulse", Some(at)) => body.apply_impulse_at(point::<D>(value), point::<D>(at)),
        ("impulse", None) => body.apply_impulse(point::<D>(value)),
        _ => Ok(()),
    })
}

fn change_shape<D: Dim>(node: Node, id: ShapeId, world: &mut World<D>) -> Done {
    let mut shape = world.shape_mut(id)?;
    node.fields().try_for_each(|(key, value)| match &*key {
        "filter" => shape.set_filter(filter(value)),
        "sensor" => shape.set_sensor(value.is_true()),
        _ => Ok(()),
    })
}

fn change_joint<D: Dim>(node: Node, id: JointId, world: &mut World<D>) -> Done {
    let mut joint = world.joint_mut(id)?;
    node.fields().try_for_each(|(key, value)| match &*key {
        "limits" => {
            let [low, high] = limits(value);
            joint.set_limits(low, high)
        }
        "motor" => joint.set_motor(number(value, "speed"), number(value, "max_force")),
        "servo" => joint.set_servo(number(value, "target"), number(value, "max_force")),
        "target" => joint.set_target_point(point::<D>(value)),
        _ => Ok(()),
    })
}
