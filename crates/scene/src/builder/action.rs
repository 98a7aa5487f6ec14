//! A scene's actions, ready to be applied at their steps.

use super::{Arrival, Builder};
use crate::error::Result;
use crate::format::action::{self, AT, IMPULSE, REMOVE, SET, STEP};
use crate::format::scene::ACTIONS;
use crate::ids::Sort;
use crate::json::{Node, NodeId};
use crate::walkers::Walkers;
use scruff_world::{BodyId, Dim, Error, GroupId, JointId, ShapeId, World};

#[derive(Debug)]
pub(crate) struct Action<D: Dim> {
    pub step: u32,
    pub node: NodeId,
    /// What it acts on.
    pub sort: Sort,
    pub number: usize,
    pub effect: Effect<D>,
}

#[derive(Debug)]
pub(crate) enum Effect<D: Dim> {
    Add(Box<Arrival<D>>),
    Remove,
    /// What its `set` or its `impulse` says.
    Change,
}

impl Builder<'_> {
    /// The scene's actions, in the order in which they happen.
    pub fn actions<D: Dim>(&mut self, first_added_body: usize) -> Result<Vec<Action<D>>> {
        let (mut actions, mut added) = (Vec::new(), first_added_body..);
        for node in self.names.document.root().list(ACTIONS) {
            let (sort, number, effect) =
                match Sort::ALL.into_iter().find_map(|sort| Some((sort, node.get(sort.noun())?))) {
                    Some((sort, name)) => (sort, self.names.resolve(sort, name)?, effect(node)?),
                    None => {
                        let number = added.next().unwrap_or_default();
                        (Sort::Body, number, Effect::Add(Box::new(self.body(number)?)))
                    }
                };
            if let Some(set) = node.get(SET).filter(|_| sort == Sort::Body) {
                action::check_steering(set, self.names.node(sort, number))?;
            }
            actions.push(Action { step: node.get(STEP).map_or(1, Node::whole), node: node.id(), sort, number, effect });
        }
        actions.sort_by_key(|action| action.step);
        Ok(actions)
    }
}

fn effect<D: Dim>(node: Node) -> Result<Effect<D>> {
    if let Some(at) = node.get(AT).filter(|_| !node.has(IMPULSE)) {
        return Err(at.invalid("`at` needs `impulse`"));
    }
    match (node.get(REMOVE).is_some_and(Node::is_true), node.has(SET), node.has(IMPULSE)) {
        (true, false, false) => Ok(Effect::Remove),
        (false, true, false) | (false, false, true) => Ok(Effect::Change),
        _ => Err(node.invalid("an action does exactly one thing: `\"remove\": true`, `set` or `impulse`")),
    }
}

impl<D: Dim> Action<D> {
    /// Applies the `set` or `impulse` of `node`, this action's own, to the thing whose id has these bits.
    pub fn change(
        &self,
        node: Node,
        bits: u64,
        world: &mut World<D>,
        walkers: &mut Walkers<D>,
    ) -> std::result::Result<(), Error> {
        let set = node.get(SET).unwrap_or(node);
        match self.sort {
            Sort::Body => {
                action::change_body(world.body_mut(BodyId::from_bits(bits))?, set)?;
                action::steer(world, walkers, BodyId::from_bits(bits), set)
            }
            Sort::Shape => action::change_shape(world.shape_mut(ShapeId::from_bits(bits))?, set),
            Sort::Joint => action::change_joint(world.joint_mut(JointId::from_bits(bits))?, set),
            _ => action::change_group(world.group_mut(GroupId::from_bits(bits))?, set),
        }
    }
}
