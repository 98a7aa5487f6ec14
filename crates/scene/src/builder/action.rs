//! A scene's actions, ready to be applied at their steps.

use super::{Arrival, Builder};
use crate::error::Result;
use crate::format::action::{self, AT, EXPLODE, IMPULSE, REMOVE, SET, SPLIT, STEP, TAKE};
use crate::format::model::ACTUATOR;
use crate::format::scene::ACTIONS;
use crate::ids::Sort;
use crate::json::{Node, NodeId};
use crate::walkers::Walkers;
use scruff_world::{BodyId, CompoundId, Dim, Error, GroupId, JointId, ShapeId, World};

#[derive(Debug)]
pub(crate) struct Action<D: Dim> {
    pub step: u32,
    pub node: NodeId,
    /// The sort and number of what it acts on. An explosion and a control have none.
    pub subject: Option<(Sort, usize)>,
    pub effect: Effect<D>,
}

#[derive(Debug)]
pub(crate) enum Effect<D: Dim> {
    Add(Box<Arrival<D>>),
    Remove,
    /// What its `set` or its `impulse` says.
    Change,
    /// The numbers of the new body, and of its shapes.
    Split(usize, Vec<usize>),
    Explode,
    /// A model, and one of its actuators.
    Control([usize; 2]),
}

impl Builder<'_> {
    /// The scene's actions, in the order in which they happen.
    pub fn actions<D: Dim>(&mut self, first_added_body: usize) -> Result<Vec<Action<D>>> {
        let (mut actions, mut newcomer) = (Vec::new(), first_added_body);
        for node in self.names.document.root().list(ACTIONS) {
            let (subject, effect) = match Sort::ALL.into_iter().find_map(|sort| Some((sort, node.get(sort.noun())?))) {
                Some((sort, name)) => {
                    let subject = (sort, self.names.resolve(sort, name)?);
                    (Some(subject), self.effect(node, subject, newcomer)?)
                }
                None if node.has(EXPLODE) => (None, Effect::Explode),
                None if node.has(ACTUATOR) => {
                    (None, Effect::Control(self.names.resolve_actuator(node.get(ACTUATOR).unwrap_or(node))?))
                }
                None => (Some((Sort::Body, newcomer)), Effect::Add(Box::new(self.body(newcomer)?))),
            };
            newcomer += usize::from(action::newcomer(node).is_some());
            actions.push(Action { step: node.get(STEP).map_or(1, Node::whole), node: node.id(), subject, effect });
        }
        actions.sort_by_key(|action| action.step);
        Ok(actions)
    }

    fn effect<D: Dim>(&self, node: Node, (sort, number): (Sort, usize), newcomer: usize) -> Result<Effect<D>> {
        if let Some(at) = node.get(AT).filter(|_| !node.has(IMPULSE)) {
            return Err(at.invalid("`at` needs `impulse`"));
        }
        match (node.get(REMOVE).is_some_and(Node::is_true), node.get(SET), node.has(IMPULSE), node.get(SPLIT)) {
            (true, None, false, None) => Ok(Effect::Remove),
            (false, Some(set), false, None) if sort == Sort::Body => {
                action::check_steering(set, self.names.node(sort, number)).map(|()| Effect::Change)
            }
            (false, Some(set), false, None) => action::check_heights(set).map(|()| Effect::Change),
            (false, None, true, None) => Ok(Effect::Change),
            (false, None, false, Some(split)) => {
                let shapes = split.list(TAKE).map(|name| self.names.resolve(Sort::Shape, name));
                Ok(Effect::Split(newcomer, shapes.collect::<Result<_>>()?))
            }
            _ => Err(node.invalid("an action does exactly one thing: `\"remove\": true`, `set`, `impulse` or `split`")),
        }
    }
}

/// Applies the `set` or `impulse` of the action in `node` to the thing whose id has these bits.
pub(crate) fn change<D: Dim>(
    node: Node,
    (sort, bits): (Sort, u64),
    world: &mut World<D>,
    walkers: &mut Walkers<D>,
) -> std::result::Result<(), Error> {
    let set = node.get(SET).unwrap_or(node);
    match sort {
        Sort::Body => {
            action::change_body(world.body_mut(BodyId::from_bits(bits))?, set)?;
            action::steer(world, walkers, BodyId::from_bits(bits), set)
        }
        Sort::Shape => action::change_shape(world.shape_mut(ShapeId::from_bits(bits))?, set),
        Sort::Joint => action::change_joint(world.joint_mut(JointId::from_bits(bits))?, set),
        Sort::Group => action::change_group(world.group_mut(GroupId::from_bits(bits))?, set),
        Sort::Compound => world.compound_mut(CompoundId::from_bits(bits)).map(|it| action::change_compound(it, set)),
    }
}
