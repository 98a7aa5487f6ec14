//! From an island's bodies and joints to trees of links, if that is what they are; and back after the step.

use super::actuator::Actuator;
use super::algebra::Vector;
use super::tree::{GROUND, Link, Mobility, Mount, Tree};
use crate::context::Records;
use crate::direct::island::{Edge, Island};
use crate::direct::node::velocity_of;
use crate::direct::spatial::{Spatial, narrow, widen, widen_rotation};
use crate::graph::ConstraintKind;
use crate::joint::unwrapped;
use crate::space::recast;
use crate::{Coordinate, JointLayout, Loads, Reaction, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Ang, Double, Pose, Rot, Vect};

/// The most freedoms in an island, and in a chain. The work grows with the square of the second.
const MAX_FREEDOMS: usize = 96;
const MAX_CHAIN: usize = 24;

/// A joint that is open by up to this angle (rad) or share of its link's size is closed at once.
const MAX_OPENING: f64 = 2e-3;

/// Links whose velocities disagree with their joints by up to this much in a step, measured likewise, are taken.
const MAX_DISAGREEMENT: f64 = 1e-2;

/// Damping is a plain force here, so it may take only this share of a body's speed in a substep.
const MAX_DAMPING: f32 = 0.02;

/// What a link's joint is to the solver's records.
#[derive(Clone, Copy, Debug)]
struct Source {
    link: usize,
    id: u32,
    first_body: u32,
    /// Whether the link is the joint's first body.
    is_reversed: bool,
}

#[derive(Debug, Default)]
pub(super) struct Assembly {
    /// By node, its link. Until it has one, that is the ground.
    pub links: Vec<usize>,
    sources: Vec<Source>,
    /// The joints that are still to be placed.
    waiting: Vec<Edge>,
}

fn mobility<S: SolverSpace>(layout: JointLayout) -> Option<Mobility> {
    use Coordinate::{Lean, Slide, Turn};
    let locks = layout.locks();
    let has_locks = |wanted: &[Coordinate]| {
        locks == wanted.len() && wanted.iter().enumerate().all(|(index, &own)| layout.get(index).0 == own)
    };
    let (hinge, slider): (&[_], &[_]) = match S::DIM {
        2 => (&[Slide(0), Slide(1)], &[Slide(1), Turn(0)]),
        _ => (&[Slide(0), Slide(1), Slide(2), Lean(1), Lean(2)], &[Slide(1), Slide(2), Turn(0), Turn(1), Turn(2)]),
    };
    let is_driven_along = |axis| layout.len() == locks || (layout.len() == locks + 1 && layout.get(locks).0 == axis);
    match () {
        () if has_locks(hinge) && is_driven_along(Turn(0)) => Some(Mobility::Turns),
        () if has_locks(slider) && is_driven_along(Slide(0)) => Some(Mobility::Slides),
        () => (locks == Spatial::<S>::LEN && (0..locks).all(|index| matches!(layout.get(index).0, Slide(_) | Turn(_))))
            .then_some(Mobility::Fixed),
    }
}

impl Assembly {
    /// Lists an island's joints, and says whether one is driven and they could all be those of trees.
    pub fn survey<S: SolverSpace>(&mut self, island: &Island, records: &Records<S>) -> bool {
        self.waiting.clear();
        let joints = island.edges.iter().take_while(|edge| edge.kind == ConstraintKind::Joint);
        self.waiting.extend(joints.filter(|edge| edge.layout != JointLayout::default()).take(MAX_FREEDOMS + 1));
        let is_driven = |edge: &Edge| {
            let (_, axes) = records.axes(records.joints.get(edge.id));
            axes.iter().any(|axis| axis.max_motor_force > 0.0 || axis.has_spring() || axis.has_own_load())
        };
        self.waiting.len() <= island.bodies.len().min(MAX_FREEDOMS)
            && island.drivers.is_empty()
            && self.waiting.iter().any(is_driven)
    }

    /// Grows the trees from the ground, and then from each heaviest body that is left. It gives `None` for a loop, or
    /// for anything else that joint space cannot hold.
    #[inline(always)]
    pub fn load<S: SolverSpace>(
        &mut self,
        island: &Island,
        tree: &mut Tree<S>,
        actuators: &mut Vec<Actuator>,
        speeds: &mut Vec<f64>,
        records: &Records<S>,
    ) -> Option<()> {
        let (count, origin) = (island.bodies.len(), records.states.get(island.bodies[0]).pose.position);
        self.links.clear();
        self.links.resize(count + 1, GROUND);
        self.sources.clear();
        tree.links.clear();
        tree.links.push(Link::default());
        tree.matrix.clear();
        tree.owners.clear();
        actuators.clear();
        speeds.clear();

        while !self.waiting.is_empty() || tree.links.len() <= count {
            let is_placed = |node: u32| node as usize == count || self.links[node as usize] != GROUND;
            let Some(place) = self.waiting.iter().position(|edge| edge.nodes.into_iter().any(is_placed)) else {
                let left = (0..count).filter(|&node| self.links[node] == GROUND);
                let node =
                    left.min_by_key(|&node| records.params.get(island.bodies[node]).inverse_mass[0].to_bits())?;
                let index = tree.links.len();
                let root = push_link(tree, island.bodies[node], origin, records)?;
                (root.mount.mobility, root.root) = (Mobility::Floats, index);
                speeds.extend((0..Spatial::<S>::LEN).map(|index| root.first_velocity[index]));
                self.links[node] = push_freedoms(tree, Spatial::<S>::LEN)?;
                continue;
            };
            let edge = self.waiting.remove(place);
            let is_reversed = is_placed(edge.nodes[1]);
            let [parent, node] = if is_reversed { [edge.nodes[1], edge.nodes[0]] } else { edge.nodes };
            if is_placed(node) {
                return None;
            }
            push_link(tree, island.bodies[node as usize], origin, records)?.parent = self.links[parent as usize];
            let source = Source { link: tree.links.len() - 1, id: edge.id, first_body: edge.bodies[0], is_reversed };
            let coordinate = source.attach(&edge, tree, origin, records)?;
            self.links[node as usize] = push_freedoms(tree, coordinate.iter().len())?;
            self.sources.push(source);
            if let Some([value, speed]) = coordinate {
                let (states, settings) = records.axes(records.joints.get(edge.id));
                if let Some((state, settings)) = states.last().zip(settings.first()) {
                    let link = &tree.links[source.link];
                    actuators.push(Actuator::new(edge.id, speeds.len(), link, value, state, settings, records.tuning)?);
                }
                speeds.push(speed);
            }
        }
        Some(())
    }

    /// Writes the bodies' states and the joints' loads. The last kick was of `duration`.
    #[inline(always)]
    pub fn store<S: SolverSpace>(&self, tree: &Tree<S>, duration: f64, records: &Records<S>) {
        for link in &tree.links[1..] {
            link.path.finish(&link.velocity(), 0, link.body, records);
        }
        for source in &self.sources {
            source.store(&tree.links[source.link], duration, records);
        }
    }
}

#[inline(always)]
fn push_link<'a, S: SolverSpace>(
    tree: &'a mut Tree<S>,
    body: u32,
    origin: Vect<S>,
    records: &Records<S>,
) -> Option<&'a mut Link<S>> {
    let (state, params, tuning) = (records.states.get(body), records.params.get(body), records.tuning);
    let damping = [params.linear_damping, params.angular_damping];
    let is_free = params.inverse_mass.least() > 0.0 && params.turns.least() > 0.0 && params.inertia.trace() > 0.0;
    if !is_free || damping[0].at_least(damping[1]) * tuning.h > MAX_DAMPING {
        return None;
    }
    let (mass, weight): (_, Vector<S>) =
        (Double::splat(params.mass()), widen(params.free_fall(tuning.settings.gravity)));
    let center = widen::<Vector<S>>(state.pose.position) - widen(origin) + widen(state.residue) + widen(state.arm);
    let pose = Pose::new(center, widen_rotation::<S, f64>(|_| state.pose.rotation));
    tree.links.push(Link {
        body,
        size: params.size(&tuning.settings).into(),
        mass,
        local_inertia: Tensor::from_fn(|row, column| Double::splat(params.inertia.get(row, column))),
        force: Spatial::new(weight * mass + widen(params.force), widen(params.torque)),
        // As a force, this rate takes as much in a substep as dividing the velocity would.
        damping: damping.map(|rate| (rate / (1.0 + 0.5 * rate * tuning.h)).into()),
        start: pose,
        pose,
        first_velocity: velocity_of(state),
        ..Link::default()
    });
    tree.links.last_mut()
}

/// Gives the last link `count` freedoms, and then its index.
#[inline(always)]
fn push_freedoms<S: SolverSpace>(tree: &mut Tree<S>, count: usize) -> Option<usize> {
    let index = tree.links.len() - 1;
    let mut last = tree.links[tree.links[index].parent].freedom;
    for _ in 0..count {
        last = Some(tree.matrix.push(last));
        tree.owners.push(index);
    }
    tree.links[index].freedom = last;
    (tree.matrix.len() <= MAX_FREEDOMS && last.is_none_or(|last| tree.matrix.chain(last).len() <= MAX_CHAIN))
        .then_some(index)
}

/// The part of `rotation` that is about the first axis, its angle, and the square of the angle that is left.
#[inline(always)]
fn twist<S: SolverSpace>(rotation: Rot<S, Double>) -> (Rot<S, Double>, f64, f64) {
    let mut parts = rotation.parts();
    if S::DIM == 2 {
        return (rotation, Double::angle_of(parts[1], parts[0]).0, 0.0);
    }
    let rest = 4.0 * (parts[1] * parts[1] + parts[2] * parts[2]).0;
    (parts[1], parts[2]) = (Double::zero(), Double::zero());
    (Rotation::from_parts(parts), 2.0 * Double::angle_of(parts[0], parts[S::SPINS]).0, rest)
}

impl Source {
    /// Hangs its link on the parent, and gives the joint's value and speed if it can move.
    #[inline(always)]
    fn attach<S: SolverSpace>(
        &self,
        edge: &Edge,
        tree: &mut Tree<S>,
        origin: Vect<S>,
        records: &Records<S>,
    ) -> Option<Option<[f64; 2]>> {
        let (mobility, joint) = (mobility::<S>(edge.layout)?, records.joints.get(edge.id));
        let (above, rest) = tree.links.split_at_mut(self.link);
        let (link, own_side) = (&mut rest[0], usize::from(!self.is_reversed));
        let parent = &above[link.parent];
        // From the centre of mass. That on the ground is in the world's axes.
        let frame = |side: usize, is_still: bool| {
            let (frame, body) = (&joint.mounting.frames[side], edge.bodies[side]);
            let (position, rotation) =
                (widen::<Vector<S>>(frame.position), Rot::<S, Double>::from_parts(widen(frame.rotation.parts())));
            if !is_still {
                return Pose::<S, Double>::new(position - widen(records.params.get(body).center), rotation);
            }
            let state = records.states.get(body);
            let place = widen::<Vector<S>>(state.pose.position) - widen(origin) + widen(state.residue);
            Pose::new(place, widen_rotation::<S, f64>(|_| state.pose.rotation)) * Pose::new(position, rotation)
        };
        let (upper, lower) = (frame(1 - own_side, link.parent == GROUND), frame(own_side, false));
        let (first, second) = (parent.start * upper, link.start * lower);

        let sign = if self.is_reversed { -1.0 } else { 1.0 };
        let (relative, mut gap) = (first.rotation.inverse() * second.rotation, second.position - first.position);
        let velocity_at_anchor =
            |link: &Link<S>| link.first_velocity.velocity_at(second.position - link.start.position);
        let mut slip = velocity_at_anchor(link) - velocity_at_anchor(parent);
        let mut spin = link.first_velocity.angular() - parent.first_velocity.angular();
        let (mut mount, mut coordinate) = (
            Mount {
                mobility,
                anchors: [upper.position, lower.position],
                is_reversed: self.is_reversed,
                ..Mount::default()
            },
            None,
        );
        let (turn, tilt) = if mobility == Mobility::Turns {
            let ((turn, angle, tilt), axis) = (twist::<S>(relative), Ang::<S, Double>::axis(0) * Double(sign));
            mount.axis = Spatial::new(Linear::zero(), S::rotate_angular(lower.rotation, axis));
            let (axle, previous) = (
                S::rotate_angular(second.rotation, axis),
                records.own_axis_states(joint).last().map_or(0.0, |state| state.value),
            );
            let speed = axle.dot(spin);
            (spin, coordinate) =
                (spin - axle * speed, Some([unwrapped(Double(sign * angle), Double::splat(previous)).0, speed.0]));
            (upper.rotation * turn, tilt)
        } else {
            let (parts, unturned) = (relative.parts(), Rot::<S, Double>::identity().parts());
            (
                upper.rotation,
                4.0 * (parts - unturned * parts.dot(unturned)).length_squared().0
                    + if S::DIM == 2 && parts[0].0 < 0.0 { 1.0 } else { 0.0 },
            )
        };
        if mobility == Mobility::Slides {
            let axis = Vector::<S>::axis(0) * Double(sign);
            mount.axis = Spatial::new(lower.rotation.rotate(axis), Linear::zero());
            let direction = first.rotation.rotate(axis);
            let (travel, speed) = (direction.dot(gap), direction.dot(slip));
            (gap, slip, mount.travel, coordinate) =
                (gap - direction * travel, slip - direction * speed, travel.0, Some([travel.0, speed.0]));
        }
        mount.rotation = (turn * lower.rotation.inverse()).normalized();
        (link.mount, link.root) = (mount, parent.root);

        let (area, dt) =
            (link.size * link.size + lower.position.length_squared().0, f64::from(records.tuning.settings.dt));
        let is_closed = tilt * area + gap.length_squared().0 <= MAX_OPENING * MAX_OPENING * area;
        let disagreement = (spin.length_squared().0 * area + slip.length_squared().0) * dt * dt;
        (is_closed && disagreement <= MAX_DISAGREEMENT * MAX_DISAGREEMENT * area).then_some(coordinate)
    }

    /// The locks get their impulses too, from which another method would start.
    #[inline(always)]
    fn store<S: SolverSpace>(&self, link: &Link<S>, duration: f64, records: &Records<S>) {
        let (joint, tuning) = (records.joints.own(self.id as usize), records.tuning);
        let on_second = |impulse: &Spatial<S>, factor: f64| -> (Vect<S>, Ang<S>) {
            let load = impulse.times(if self.is_reversed { -factor } else { factor });
            (narrow(load.linear()), narrow(load.angular()))
        };
        let (force, torque) = on_second(&link.total, 1.0 / f64::from(tuning.settings.dt));
        let (impulse, moment) = on_second(&link.reaction, f64::from(tuning.h) / duration);
        let (states, layout, reaction) = (records.own_axis_states(joint), joint.layout(), Reaction { force, torque });
        joint.loads = Loads { pivot_impulse: if states.is_empty() { impulse } else { Linear::zero() }, reaction };
        if joint.mounting.breaks_under(&reaction) {
            records.findings().overloaded.push(self.id);
        }

        let axes = (records.states.get(self.first_body).pose.rotation * joint.mounting.frames[0].rotation).inverse();
        let (impulse, moment): (_, scruff_math::Vec3) = (axes.rotate(impulse), recast(S::rotate_angular(axes, moment)));
        for (index, state) in states.iter_mut().enumerate().take(layout.locks()) {
            state.stop = match layout.get(index).0 {
                Coordinate::Slide(axis) => impulse[axis.into()],
                Coordinate::Turn(axis) => moment[axis.into()],
                Coordinate::Lean(1) => moment[2],
                _ => -moment[1],
            };
            (state.value, state.former_value) = (0.0, 0.0);
        }
    }
}
