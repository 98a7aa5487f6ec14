//! One contact in the direct solver: its rows, and their laws in a kick, in a correction and in an impact.

use super::island::Edge;
use super::kick::{CLOSED_GAP, Kick, MAX_ERROR, Scales};
use super::node::Path;
use super::patch::{Patch, couple};
use super::problem::{Cone, Problem};
use super::row::Row;
use super::spatial::{Spatial, narrow, widen};
use crate::context::Records;
use crate::{Contact, Impulses, ROCKING_IMPACT, Settings, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Double, Precise, Vect};
use std::ops::Range;

/// The share of an overlap that one step corrects, so that what soft contacts let sink does not jump out.
const EASING: f64 = 0.3;

/// In a correction, a contact that spares its body has this share of the weight of one that does not.
const YIELDING: f64 = 1e-2;

/// Points whose gaps are within this share of a body's size take part in an impact.
const STRIKING_GAP: f64 = 1e-3;

/// As do those that would close within this share of a step.
const STRIKING_TIME: f64 = 2e-3;

/// An impulse within this share of a contact's budget is all of it.
const BUDGET_TOLERANCE: f64 = 1e-4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Point {
    gap: f64,
    /// The gap to which a correction of positions may take it in this step.
    least_gap: f64,
    /// What turning adds to its row's speed, in the mean over a drift.
    swerve: f64,
    /// Whether it is on its way to an impact, and so must not be braked.
    is_awaited: bool,
    /// Whether it is stopped in the present impact, and whether it then bounces.
    is_struck: bool,
    bounces: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Manifold<S: SolverSpace> {
    id: u32,
    nodes: [u32; 2],
    /// As the step began, and where the bodies are about to be.
    patch: Patch<S>,
    next_patch: Patch<S>,
    points: S::PerPoint<Point>,
    /// One row for each point. Those of friction and of rolling follow in that order, where there are any.
    normals: Range<usize>,
    friction: Range<usize>,
    rolling: Range<usize>,
    is_in_reach: bool,
    /// Whether a blow on one of its bodies reaches the other at once: it bears a load, or cannot bounce or give way.
    is_firm: bool,
    size: f64,
    /// For a contact with a kinematic body, the most impulse that a point can need in one solve, unless it crushes.
    strength: f64,
    /// The greatest normal impulse of the whole step.
    budget: f64,
    /// For each row of friction, its speed without slip, and its swerve.
    surface_speeds: [f64; 3],
    swerves: [f64; 3],
    restitution: f64,
    /// Twice the acceleration with which gravity closes the gaps.
    pull: f64,
    normal_total: f64,
    total: Vect<S, Double>,
}

/// The gap to which a correction of positions may take an overlap, in a step of `span`.
#[inline(always)]
pub(super) fn eased_gap<S: SolverSpace>(gap: f64, span: f64, settings: &Settings<S>) -> f64 {
    let (most_push, easing) = (f64::from(settings.push_speed) * span, EASING * span / f64::from(settings.dt));
    (gap + (-easing * gap).at_most(most_push)).at_most(0.0)
}

/// Ends a contact's step, in which its points have given an impulse of `load`.
#[inline(always)]
pub(super) fn store_impulses<S: SolverSpace>(id: u32, mut impulses: Impulses<S>, load: f64, records: &Records<S>) {
    let contact = records.contacts.own(id as usize);
    let gaps = &impulses.separations.as_ref()[..contact.patch.count as usize];
    let least_gap = gaps.iter().fold(f32::MAX, |least, &gap| least.at_most(gap));
    impulses.note_touch(contact.impulses.touching, load as f32, least_gap, &records.tuning.settings);
    if std::mem::replace(&mut contact.impulses, impulses).touching != impulses.touching {
        records.findings().touch_changes.push(id);
    }
}

/// Makes the rows from `first` on share one bound: `factor` times the impulses of `normals`.
fn close_cone<S: SolverSpace>(
    problem: &mut Problem<S>,
    first: usize,
    normals: &Range<usize>,
    factor: f32,
) -> Range<usize> {
    let rows = &mut problem.rows[first..];
    let width = rows.len() as u8;
    rows.iter_mut().for_each(|row| row.width = 0);
    if let Some(row) = rows.first_mut() {
        row.width = width;
        problem.cones.push(Cone { row: first, normals: normals.clone(), factor: factor.into() });
    }
    first..problem.rows.len()
}

/// Solves again for as long as that takes some contact past its budget.
#[inline(always)]
pub(super) fn keep_to_budgets<S: SolverSpace>(manifolds: &[Manifold<S>], problem: &mut Problem<S>) {
    for _ in 0..manifolds.len() {
        if !manifolds.iter().fold(false, |any, manifold| manifold.give_way(&mut problem.rows) | any) {
            return;
        }
        problem.solve();
    }
}

impl<S: SolverSpace> Manifold<S> {
    /// `span` is the time to be stepped.
    pub fn new(edge: &Edge, scales: &Scales, span: f64, records: &Records<S>, problem: &mut Problem<S>) -> Self {
        let (contact, settings) = (records.contacts.get(edge.id), &records.tuning.settings);
        let states = [records.states.get(edge.bodies[0]), records.states.get(edge.bodies[1])];
        let mut own = Self {
            id: edge.id,
            nodes: edge.nodes,
            is_in_reach: edge.is_in_reach,
            size: scales.size,
            budget: contact.budget().into(),
            ..Self::default()
        };
        own.patch = Patch::new(contact, widen(contact.patch.offset), settings.slop);
        own.add_rows(contact, scales, records.tuning.inverse_h.into(), problem);

        for (index, point) in own.points.as_mut()[..own.normals.len()].iter_mut().enumerate() {
            point.gap = contact.impulses.separations[index].into();
            point.least_gap = eased_gap(point.gap, span, settings);
        }
        (own.is_firm, own.strength) = (true, f64::INFINITY);
        if contact.surface.restitution > 0.0 {
            let pull = contact.pull(&edge.bodies.map(|body| *records.params.get(body)), settings);
            let is_loaded = contact.is_loaded();
            (own.restitution, own.pull) =
                (contact.surface.restitution.into(), if is_loaded { 0.0 } else { pull.into() });
            own.is_firm = is_loaded || !records.members[edge.bodies[0] as usize].dynamic;
            for (index, point) in own.points.as_mut()[..own.normals.len()].iter_mut().enumerate() {
                // What bounces leaves its overlap by itself, and would be higher for a push.
                if contact.approach(index, &[*states[0], *states[1]]).abs() > settings.bounce_threshold {
                    point.least_gap = point.gap.at_most(0.0);
                }
            }
        }
        own
    }

    /// `rate` turns the impulse of one of the world's substeps into a force.
    fn add_rows(&mut self, contact: &Contact<S>, scales: &Scales, rate: f64, problem: &mut Problem<S>) {
        let (Contact { surface, impulses, .. }, nodes, patch) = (contact, self.nodes, &self.patch);
        let row = |jacobian, scale, impulse: f64| Row { jacobian, ..Row::new(nodes, scale, impulse * rate) };
        self.normals = problem.rows.len()..problem.rows.len() + contact.patch.count as usize;
        for point in 0..self.normals.len() {
            problem.rows.push(row(patch.pushing(point), scales.linear, impulses.normal[point].into()));
        }
        if surface.friction > 0.0 {
            for index in 0..S::DIM - 1 {
                let along = |vector: Vect<S>| patch.tangent(index).dot(widen(vector)).0;
                problem.rows.push(row(patch.rubbing(index), scales.linear, along(impulses.friction)));
                self.surface_speeds[index] = along(surface.velocity);
            }
            if patch.twist_radius > 0.0 {
                problem.rows.push(row(patch.rubbing(2), scales.linear, f64::from(impulses.twist) / patch.twist_radius));
            }
        }
        self.friction = close_cone(problem, self.normals.end, &self.normals, surface.friction);
        for axis in (0..S::SPINS).filter(|_| surface.rolling > 0.0) {
            problem.rows.push(row(couple::<S>(Linear::axis(axis)), scales.angular, impulses.rolling[axis].into()));
        }
        self.rolling = close_cone(problem, self.friction.end, &self.normals, surface.rolling);
    }

    /// Has it give way before it would crush a body against something static. The island has `mass`, and one of its
    /// solves needs at most `impulse` besides what this contact's approach calls for.
    pub fn spare(&mut self, problem: &Problem<S>, mass: f64, impulse: f64) {
        let approach = problem.rows[self.normals.clone()].iter().map(|row| row.speed.abs()).fold(0.0, f64::at_least);
        self.strength = 2.0 * (mass * approach + impulse);
    }

    pub fn driver(&self) -> u32 {
        self.nodes[0]
    }

    pub fn moves(&self) -> bool {
        self.patch.moves() && self.is_in_reach
    }

    /// Whether it turns on a corner.
    pub fn pivots(&self) -> bool {
        self.moves() && self.patch.radii[0] + self.patch.radii[1] < CLOSED_GAP * self.size
    }

    /// Whether the moment of an impact matters: it bounces, or it rocks from one point to another.
    pub fn times_impacts(&self) -> bool {
        (self.restitution > 0.0 || self.patch.moves()) && self.is_in_reach
    }

    /// The least speed of an impact that is timed, given that of one that bounces.
    fn least_impact(&self, threshold: f64) -> f64 {
        if self.patch.moves() { f64::from(ROCKING_IMPACT) * threshold } else { threshold }
    }

    /// Sets each row's law for a kick.
    #[inline(always)]
    pub fn aim(&self, kick: &Kick, rows: &mut [Row<S>]) {
        let share = if kick.drift > 0.0 && !kick.is_cautious { 1.0 } else { 0.0 };
        for (point, row) in self.points.as_ref().iter().zip(&mut rows[self.normals.clone()]) {
            row.is_passive = true;
            match kick.least_speed(point.gap, self.size).filter(|_| self.is_in_reach && !point.is_awaited) {
                Some(speed) => row.keep_above(speed - share * point.swerve, kick.duration),
                None => row.release(),
            }
            row.upper = row.upper.at_most(self.strength);
        }
        for (index, row) in rows[self.friction.clone()].iter_mut().enumerate() {
            row.hold(self.surface_speeds[index] - share * self.swerves[index], kick.duration);
        }
        rows[self.rolling.clone()].iter_mut().for_each(|row| row.hold(0.0, kick.duration));
    }

    /// The deepest overlap that is still to be corrected, over what is tolerated.
    pub fn error(&self) -> f64 {
        let errors = self.points.as_ref().iter().map(|point| point.least_gap - point.gap);
        errors.fold(0.0, f64::at_least) / (MAX_ERROR * self.size)
    }

    /// Sets each row's law for a correction of positions, in which speeds stand for displacements.
    pub fn aim_correction(&self, rows: &mut [Row<S>]) {
        rows[self.normals.start..self.rolling.end].iter_mut().for_each(Row::release);
        for (point, row) in
            self.points.as_ref().iter().zip(&mut rows[self.normals.clone()]).filter(|_| self.is_in_reach)
        {
            row.correct(point.least_gap - point.gap, 0.0);
            if self.strength < f64::INFINITY {
                (row.weight, row.offset) = (YIELDING * row.weight, YIELDING * row.offset);
            }
        }
    }

    /// Notes which points close fast enough for an impact, and gives the time until the first of them touches.
    pub fn await_impacts(&mut self, rows: &[Row<S>], threshold: f64) -> f64 {
        let (mut first, least) = (f64::INFINITY, self.least_impact(threshold));
        for (point, row) in self.points.as_mut().iter_mut().zip(&rows[self.normals.clone()]) {
            let arrival = (row.speed * row.speed + self.pull * point.gap).at_least(0.0).sqrt();
            point.is_awaited = point.gap > 0.0 && row.speed < 0.0 && arrival > least;
            if point.is_awaited {
                first = (2.0 * point.gap / (arrival - row.speed)).at_most(first);
            }
        }
        first
    }

    /// Notes which points touch while they close that fast, and says whether any does. They bounce above `threshold`.
    pub fn find_strikes(&mut self, rows: &[Row<S>], threshold: f64, dt: f64) -> bool {
        let least = self.least_impact(threshold);
        for (point, row) in self.points.as_mut().iter_mut().zip(&rows[self.normals.clone()]) {
            let reach = STRIKING_GAP * self.size - row.speed * STRIKING_TIME * dt;
            point.is_struck = -row.speed > least && point.gap <= reach;
            point.bounces = point.is_struck && -row.speed > threshold;
        }
        self.points.as_ref().iter().any(|point| point.is_struck)
    }

    /// Sets each row's law for an impact's compression, which ends when nothing approaches.
    pub fn aim_compression(&self, rows: &mut [Row<S>]) {
        for (point, row) in self.points.as_ref().iter().zip(&mut rows[self.normals.clone()]) {
            let is_closed = self.is_in_reach && self.is_firm && point.gap <= STRIKING_GAP * self.size;
            if point.is_struck || is_closed {
                row.correct(0.0, 0.0)
            } else {
                row.release()
            }
            row.upper = row.upper.at_most(self.strength);
        }
        for (index, row) in rows[self.friction.start..self.rolling.end].iter_mut().enumerate() {
            row.correct(if index < self.friction.len() { self.surface_speeds[index] } else { 0.0 }, 0.0);
        }
    }

    pub fn bounces(&self) -> bool {
        self.restitution > 0.0 && self.points.as_ref().iter().any(|point| point.bounces)
    }

    /// Turns the laws of a compression that has been solved into those of the expansion (Poisson's hypothesis).
    pub fn aim_expansion(&self, rows: &mut [Row<S>]) {
        let mut least = S::PerPoint::<f64>::default();
        (0..self.normals.len())
            .for_each(|point| least[point] = self.restitution * rows[self.normals.start + point].impulse);
        self.aim_compression(rows);
        for (index, row) in
            rows[self.normals.clone()].iter_mut().enumerate().filter(|&(index, _)| self.points[index].bounces)
        {
            row.push_at_least(least[index]);
        }
    }

    /// If its rows ask for more than is left of the budget, it fixes their impulses at that, and says so.
    #[inline(always)]
    fn give_way(&self, rows: &mut [Row<S>]) -> bool {
        let (rows, left) = (&mut rows[self.normals.clone()], (self.budget - self.normal_total).at_least(0.0));
        let load = rows.iter().map(|row| row.impulse).sum::<f64>();
        let is_over = load > left * (1.0 + BUDGET_TOLERANCE);
        for row in rows.iter_mut().filter(|_| is_over) {
            row.impulse *= left / load;
            (row.lower, row.upper) = (row.impulse, row.impulse);
        }
        is_over
    }

    /// Adds the rows' impulses to the totals. A contact that has used up its budget acts no more.
    #[inline(always)]
    pub fn tally(&mut self, rows: &[Row<S>]) {
        self.normal_total += rows[self.normals.clone()].iter().map(|row| row.impulse).sum::<f64>();
        self.is_in_reach &= self.normal_total < self.budget * (1.0 - BUDGET_TOLERANCE);
        for row in &rows[self.normals.start..self.friction.end] {
            self.total += row.jacobian[1].linear() * Double(row.impulse);
        }
    }

    /// Finds the patch where `paths` lead, and how the rows swerve on the way there at `velocities`. It gives how wrong
    /// the old swerves were, as a speed over the manifold's size.
    pub fn look_ahead(&mut self, paths: &[Path<S>], velocities: &[Spatial<S>], rows: &[Row<S>]) -> f64 {
        let [first, second] = self.nodes.map(|node| node as usize);
        self.next_patch = self.patch.after([&paths[first], &paths[second]]);
        let (patch, mut worst) = (&self.next_patch, 0.0);
        let mut update = |swerve: &mut f64, jacobian: [Spatial<S>; 2], row: &Row<S>| {
            let new = 0.5 * (Spatial::dot_both(&jacobian, [&velocities[first], &velocities[second]]) - row.speed);
            let error = (new - std::mem::replace(swerve, new)).abs();
            worst = if row.model.direction == 0.0 { error.at_least(worst) } else { worst };
        };
        for (index, row) in rows[self.normals.clone()].iter().enumerate() {
            update(&mut self.points[index].swerve, patch.pushing(index), row);
        }
        for (index, row) in rows[self.friction.clone()].iter().enumerate() {
            update(&mut self.swerves[index], patch.rubbing(index), row);
        }
        worst / self.size
    }

    /// Brings the gaps up to date, once bodies have moved at the rows' speeds for `time`.
    #[inline(always)]
    pub fn follow(&mut self, rows: &[Row<S>], time: f64) {
        for (point, row) in self.points.as_mut().iter_mut().zip(&rows[self.normals.clone()]) {
            point.gap += (row.speed + point.swerve) * time;
        }
    }

    /// The bodies have moved to where the last look ahead was.
    pub fn arrive(&self, rows: &mut [Row<S>]) {
        let patch = &self.next_patch;
        rows[self.normals.clone()].iter_mut().enumerate().for_each(|(index, row)| row.jacobian = patch.pushing(index));
        rows[self.friction.clone()].iter_mut().enumerate().for_each(|(index, row)| row.jacobian = patch.rubbing(index));
    }

    pub fn store(&self, rows: &[Row<S>], records: &Records<S>) {
        let h = f64::from(records.tuning.h);
        let sum = |range: &Range<usize>| {
            let mut sum = Spatial::<S>::default();
            rows[range.clone()].iter().for_each(|row| sum.add(&row.jacobian[1], row.force * h));
            sum
        };
        let mut impulses = Impulses::<S> {
            friction: narrow(sum(&self.friction).linear()),
            twist: rows[self.friction.clone()]
                .get(2)
                .map_or(0.0, |row| (row.force * h * self.patch.twist_radius) as f32),
            rolling: narrow(sum(&self.rolling).angular()),
            total: narrow(self.total),
            ..Impulses::default()
        };
        for (index, row) in rows[self.normals.clone()].iter().enumerate() {
            (impulses.separations[index], impulses.normal[index]) =
                (self.points[index].gap as f32, (row.force * h) as f32);
        }
        store_impulses(self.id, impulses, self.normal_total, records);
    }
}
