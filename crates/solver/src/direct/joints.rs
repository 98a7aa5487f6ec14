//! An island's joints, as rows. [`Coordinate`] gives their values and Jacobians, as it does for the iterative solver.

use super::axis::{Axis, Role};
use super::island::Edge;
use super::kick::{Bulk, Kick};
use super::link::{Levers, frames_of, store_loads};
use super::mimic::Mimic;
use super::node::{Node, Path};
use super::problem::{Extension, Problem};
use super::row::Row;
use super::spatial::{Spatial, widen};
use crate::context::Records;
use crate::joint::Frames;
use crate::{AxisSettings, AxisState, Coordinate, JointLayout, Reaction, SolverSpace, Transmission};
use scruff_math::prelude::*;
use scruff_math::{Double, Precise, Vect};
use std::ops::Range;

#[derive(Clone, Debug)]
struct Link<S: SolverSpace> {
    id: u32,
    nodes: [u32; 2],
    axes: Range<usize>,
    rows: Range<usize>,
    /// As the step began.
    frames: Frames<S, Double>,
    transmission: Transmission<S, Double>,
    /// What a gear's two bodies turn against, and the first of their extensions.
    housings: Option<([u32; 2], usize)>,
    /// A mimic's place among those of the island.
    mimic: Option<usize>,
    levers: Levers<S>,
    next_levers: Levers<S>,
    /// Its force as the last solve left it, and its impulse in the step so far.
    present: Reaction<S, Double>,
    total: Reaction<S, Double>,
}

#[derive(Debug, Default)]
pub(super) struct Joints<S: SolverSpace> {
    links: Vec<Link<S>>,
    axes: Vec<Axis<S>>,
    /// For each row. Joints have the problem's first ones.
    roles: Vec<Role>,
    mimics: Vec<Mimic<S>>,
    pub has_own_loads: bool,
}

/// `array::map` copies large items through memory.
#[inline(always)]
fn both<T>(of: impl Fn(usize) -> T) -> [T; 2] {
    [of(0), of(1)]
}

impl<S: SolverSpace> Joints<S> {
    pub fn clear(&mut self) {
        self.links.clear();
        self.axes.clear();
        self.roles.clear();
        self.mimics.clear();
        self.has_own_loads = false;
    }

    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    /// `edge` is one of `edges`.
    pub fn add(
        &mut self,
        edge: &Edge,
        edges: &[Edge],
        nodes: &[Node<S>],
        bulk: &Bulk,
        records: &Records<S>,
        problem: &mut Problem<S>,
    ) {
        let (joint, layout) = (records.joints.get(edge.id), edge.layout);
        let mimicked = edge.mimicked.map(|both| both.map(|index| &edges[index as usize]));
        if layout.is_mimic() && mimicked.is_none() {
            return;
        }
        let slides =
            mimicked.is_some_and(|[follower, _]| follower.layout.only_freedom::<S>() == Some(Coordinate::Slide(0)));
        let (frames, states) = frames_of(|_| edge, records);
        let Transmission { sheaves, ratio, aim, aim_spin, .. } = joint.transmission;
        let (aim, aim_spin) = (Rotation::from_parts(widen(aim.parts())), widen(aim_spin));
        let (ratio, offset) = (Double::splat(ratio), Double::zero());
        let transmission =
            Transmission { sheaves: sheaves.map(widen), ratio, offset, aim, aim_spin }.relative_to(&states);
        let own_nodes = edge.nodes.map(|node| nodes.get(node as usize));
        let scales = bulk.scales(own_nodes, frames.anchors.arms.map(|arm| arm.length().0));
        let (first_axis, first_row) = (self.axes.len(), problem.rows.len());

        let (axis_states, axis_settings) = records.axes(joint);
        for index in 0..layout.len() {
            let (coordinate, is_locked) = layout.get(index);
            let settings = index.checked_sub(layout.locks()).map_or_else(AxisSettings::default, |i| axis_settings[i]);
            let state = axis_states.get(index).copied().unwrap_or_default();
            let (scale, unit) = scales.of(coordinate.is_angle() && !slides);
            let first = problem.rows.len();
            for role in Role::all(&settings) {
                let force = role.impulse(&state) * f64::from(records.tuning.inverse_h);
                problem.rows.push(Row::new(edge.nodes, scale, force));
                self.roles.push(role);
            }
            self.axes.push(Axis::new(coordinate, is_locked, settings, first..problem.rows.len(), unit, state.value));
        }
        let rows = first_row..problem.rows.len();
        let housings = edge.housings.map(|housings| (housings, problem.extensions.len()));
        for row in rows.clone().filter(|_| housings.is_some()) {
            let extension = |body| Extension { row, body, jacobian: Spatial::default() };
            problem.extensions.extend(edge.housings.into_iter().flatten().map(extension));
        }
        let (axes, levers, total) = (first_axis..self.axes.len(), Levers::default(), Reaction::default());
        let mut link = Link {
            id: edge.id,
            nodes: edge.nodes,
            axes,
            rows,
            frames,
            transmission,
            housings,
            mimic: mimicked.map(|_| self.mimics.len()),
            levers,
            next_levers: levers,
            present: total,
            total,
        };
        let axes = &mut self.axes[first_axis..];
        self.mimics.extend(mimicked.map(|joints| Mimic::new(joints, &joint.transmission, axes, records)));
        let start = Path::default();
        link.measure(&mut self.axes, &mut self.mimics, |_| &start);
        link.arrive(&mut self.axes, &self.roles, &self.mimics, problem);

        if layout.is_pivot::<S>() {
            let force: Vect<S, Double> = widen(joint.loads.pivot_impulse * records.tuning.inverse_h);
            problem.rows[first_row..].iter_mut().for_each(|row| row.force = row.jacobian[1].linear().dot(force).0);
        }
        let axes = &mut self.axes[first_axis..];
        axes.iter_mut().zip(axis_states).for_each(|(axis, state)| axis.find_pace(state, bulk.dt));
        self.has_own_loads |= axes.iter().any(|axis| axis.settings.has_own_load());
        if axes.iter().any(|axis| axis.settings.has_spring() || axis.settings.own_damping > 0.0) {
            tune_springs(axes, own_nodes);
        }
        self.links.push(link);
    }

    /// Measures each joint where `paths` lead, which is `time` ahead at the rows' speeds.
    #[inline(always)]
    pub fn look_ahead(&mut self, paths: &[Path<S>], rows: &[Row<S>], time: f64) {
        self.follow_rates(rows, time);
        for link in &mut self.links {
            link.measure(&mut self.axes, &mut self.mimics, |node| &paths[node as usize]);
        }
    }

    /// As [`Joints::look_ahead`], for a move so small that Jacobians may stay.
    pub fn follow_rates(&mut self, rows: &[Row<S>], time: f64) {
        for axis in &mut self.axes {
            axis.next.0 = axis.value + self.roles[axis.rows.start].sign() * rows[axis.rows.start].speed * time;
        }
    }

    /// Takes each axis's curvature from the last look ahead. It gives how wrong the old one was, at worst, as an angle
    /// or as a share of a body's size.
    pub fn update_curvatures(&mut self, rows: &[Row<S>], time: f64) -> f64 {
        let mut worst: f64 = 0.0;
        for axis in &mut self.axes {
            let speed = self.roles[axis.rows.start].sign() * rows[axis.rows.start].speed;
            let curvature = axis.next.0 - axis.value - speed * time;
            let error = (curvature - std::mem::replace(&mut axis.curvature, curvature)).abs();
            if error > worst * axis.unit && axis.is_held(rows) {
                worst = error / axis.unit;
            }
        }
        worst
    }

    /// Notes how fast each value changes in the drift of `time` that follows.
    pub fn note_speeds(&mut self, rows: &[Row<S>], time: f64) {
        for axis in &mut self.axes {
            axis.former_speed = self.roles[axis.rows.start].sign() * rows[axis.rows.start].speed + axis.drift(time);
        }
    }

    pub fn forget_curvatures(&mut self) {
        self.axes.iter_mut().for_each(|axis| axis.curvature = 0.0);
    }

    /// The bodies have moved to where the last look ahead was.
    pub fn arrive(&mut self, problem: &mut Problem<S>) {
        self.links.iter_mut().for_each(|link| link.arrive(&mut self.axes, &self.roles, &self.mimics, problem));
    }

    /// The bodies have moved as [`Joints::follow_rates`] foresaw.
    pub fn arrive_nearby(&mut self) {
        self.axes.iter_mut().for_each(|axis| axis.value = axis.next.0);
    }

    /// Sets each row's law for a kick.
    pub fn aim(&self, kick: &Kick, rows: &mut [Row<S>]) {
        for axis in &self.axes {
            axis.rows.clone().for_each(|row| axis.aim(self.roles[row], kick, &mut rows[row]));
        }
    }

    /// The worst violation of a lock or a limit, over what is tolerated.
    pub fn error(&self, time_left: f64) -> f64 {
        self.axes.iter().map(|axis| axis.error(&self.roles, time_left)).fold(0.0, f64::at_least)
    }

    /// Sets each row's law for a correction of positions, and loads the nodes with the forces that it starts from.
    pub fn aim_correction(&self, time_left: f64, rows: &mut [Row<S>], nodes: &mut [Node<S>]) {
        for link in &self.links {
            let mut wrench = Spatial::default();
            for axis in &self.axes[link.axes.clone()] {
                for index in axis.rows.clone() {
                    let (role, row) = (self.roles[index], &mut rows[index]);
                    axis.aim_correction(role, time_left, row);
                    wrench.add(&row.jacobian[1], row.scale.rigid_weight * axis.violation(role, time_left));
                }
            }
            link.levers.load(&link.levers.reaction(&wrench), link.nodes, nodes);
        }
    }

    /// Sets each row's law for an impact, which is too brief for motors and springs.
    pub fn aim_impact(&self, time_left: f64, rows: &mut [Row<S>]) {
        for axis in &self.axes {
            axis.rows.clone().for_each(|row| axis.aim_impact(self.roles[row], time_left, &mut rows[row]));
        }
    }

    /// Adds an impact's impulses to the totals.
    pub fn tally_impact(&mut self, rows: &[Row<S>]) {
        for link in &mut self.links {
            let mut wrench = Spatial::default();
            rows[link.rows.clone()].iter().for_each(|row| wrench.add(&row.jacobian[1], row.impulse));
            let Reaction { force, torque } = link.levers.reaction(&wrench);
            link.total = Reaction { force: link.total.force + force, torque: link.total.torque + torque };
        }
    }

    /// Loads the nodes with the rows' forces.
    pub fn load(&mut self, rows: &[Row<S>], nodes: &mut [Node<S>]) {
        for link in &mut self.links {
            link.present = link.levers.reaction(&link.wrench(rows));
            link.levers.load(&link.present, link.nodes, nodes);
        }
    }

    /// Adds the last load to the totals.
    pub fn tally(&mut self, duration: f64) {
        for link in &mut self.links {
            link.total.force += link.present.force * Double(duration);
            link.total.torque += link.present.torque * Double(duration);
        }
    }

    pub fn store(&self, rows: &[Row<S>], records: &Records<S>) {
        let h = f64::from(records.tuning.h);
        for link in &self.links {
            let joint = records.joints.own(link.id as usize);
            let states: &mut [AxisState] = records.own_axis_states(joint);
            for (state, axis) in states.iter_mut().zip(&self.axes[link.axes.clone()]) {
                *state = AxisState { former_value: state.value, ..axis.state(&self.roles, rows, h) };
            }
            store_loads(link.id, link.wrench(rows).linear(), &link.total, 0, records);
        }
    }
}

impl<S: SolverSpace> Link<S> {
    #[inline(always)]
    fn measure<'a>(&mut self, axes: &mut [Axis<S>], mimics: &mut [Mimic<S>], path: impl Fn(u32) -> &'a Path<S>) {
        if let Some(mimic) = self.mimic {
            self.next_levers.spans = [f64::INFINITY; 2];
            return mimics[mimic].measure(&mut axes[self.axes.clone()], path);
        }
        let paths = both(|side| path(self.nodes[side]));
        let frames = self.frames.moved(&[paths[0].progress, paths[1].progress]);
        let transmission = self.transmission.after([paths[0].progress.travel, paths[1].progress.travel]);
        let (arms, gap) = (frames.anchors.arms, frames.anchors.gap());
        self.next_levers = Levers::of(&frames);
        for axis in &mut axes[self.axes.clone()] {
            let measure = axis.coordinate.measure(axis.is_locked, &frames, &transmission, Double(axis.next.0));
            axis.next = (measure.value.0, both(|side| Spatial::new(measure.forces[side], measure.torques[side])));
            let spans = match axis.coordinate {
                Coordinate::Distance => [gap; 2],
                Coordinate::Pulley => [0, 1].map(|side| arms[side] - transmission.sheaves[side]),
                _ => continue,
            };
            // A rod of no length has no direction to turn.
            self.next_levers = Levers { arms, spans: spans.map(|span| span.length().0.at_least(1e-3 * axis.unit)) };
        }
    }

    #[inline(always)]
    fn arrive(&mut self, axes: &mut [Axis<S>], roles: &[Role], mimics: &[Mimic<S>], problem: &mut Problem<S>) {
        self.levers = self.next_levers;
        for axis in &mut axes[self.axes.clone()] {
            axis.value = axis.next.0;
            for row in axis.rows.clone() {
                problem.rows[row].jacobian = both(|side| axis.next.1[side].times(roles[row].sign()));
            }
        }
        if let (Some((_, first)), Some(mimic)) = (self.housings, self.mimic) {
            (0..2).for_each(|side| problem.extensions[first + side].jacobian = mimics[mimic].next_housings[side]);
        } else if let Some((_, first)) = self.housings {
            let halves = problem.rows[self.rows.clone()].iter().flat_map(|row| &row.jacobian);
            problem.extensions[first..]
                .iter_mut()
                .zip(halves)
                .for_each(|(housing, half)| housing.jacobian = half.times(-1.0));
        }
    }

    /// The force on the second body, and the torque about its centre of mass.
    #[inline(always)]
    fn wrench(&self, rows: &[Row<S>]) -> Spatial<S> {
        let mut wrench = Spatial::default();
        rows[self.rows.clone()].iter().for_each(|row| wrench.add(&row.jacobian[1], row.force));
        wrench
    }
}

/// Finds the mass that each axis moves while the joint's locks hold, and from it the stiffness of its spring.
fn tune_springs<S: SolverSpace>(axes: &mut [Axis<S>], nodes: [Option<&Node<S>>; 2]) {
    let respond = |row: &[Spatial<S>; 2]| {
        [0, 1].map(|side| nodes[side].map(|node| node.response(&row[side])).unwrap_or_default())
    };
    let mut locks = [([Spatial::default(); 2], 0.0); JointLayout::MAX_AXES];
    for (index, axis) in axes.iter_mut().enumerate() {
        let mut row = axis.next.1;
        let response = respond(&row);
        for (lock, mass) in &locks[..index] {
            let share = -Spatial::dot_both(lock, response.each_ref()) * mass;
            (0..2).for_each(|side| row[side].add(&lock[side], share));
        }
        let inverse_mass = Spatial::dot_both(&row, respond(&row).each_ref());
        let is_needed = inverse_mass > 1e-12 * Spatial::dot_both(&axis.next.1, response.each_ref());
        axis.mass = if is_needed && inverse_mass > 1e-60 { 1.0 / inverse_mass } else { 0.0 };
        locks[index] = (row, if axis.is_locked { axis.mass } else { 0.0 });

        let load = match axis.coordinate {
            Coordinate::Distance if axis.mass > 0.0 => {
                let linear = row.map(|half| Spatial::new(half.linear(), Linear::zero()));
                Some(1.0 / Spatial::dot_both(&linear, respond(&linear).each_ref())).filter(|&mass| mass < 1e60)
            }
            _ => Some(axis.mass),
        };
        let (stiffness, damping) = axis.settings.spring_for(load.unwrap_or(0.0) as f32 + axis.settings.armature);
        axis.spring = [stiffness.into(), damping.into()];
    }
}
