//! An island's contacts, as rows. The model is that of the [iterative solver](crate::contact), without its softness.

use super::island::Edge;
use super::kick::{Bulk, Kick, MAX_ERROR};
use super::node::Node;
use super::problem::{Cone, Problem};
use super::row::{Row, Scale};
use super::spatial::{Bounded, Spatial, narrow, widen};
use crate::context::Records;
use crate::space::recast;
use crate::{Contact, Impulses, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Ang, Double, Vect};
use std::ops::Range;

/// The share of an overlap that one step corrects, so that what soft contacts let sink does not jump out.
const EASING: f64 = 0.3;

#[derive(Clone, Debug, Default)]
struct Manifold<S: SolverSpace> {
    id: u32,
    /// One for each point.
    normals: Range<usize>,
    /// Those of sliding, twisting and rolling follow in that order, where there are any.
    sliding: Range<usize>,
    twisting: Range<usize>,
    rolling: Range<usize>,
    is_in_reach: bool,
    size: f64,
    gaps: S::PerPoint<f64>,
    /// The gap to which a correction of positions may take each point in this step.
    least_gaps: S::PerPoint<f64>,
    surface_speeds: S::PerTangent<f64>,
    restitution: f64,
    /// Twice the acceleration with which gravity closes the gap.
    pull: f64,
    /// At each point that may bounce, the square of the speed of impact at a gap of zero.
    impacts: S::PerPoint<Option<f64>>,
    has_bounced: bool,
    normal_total: f64,
    total: Vect<S, Double>,
}

#[derive(Debug, Default)]
pub(super) struct Contacts<S: SolverSpace>(Vec<Manifold<S>>);

/// Makes a manifold's rows.
struct Builder<'a, S: SolverSpace> {
    problem: &'a mut Problem<S>,
    contact: &'a Contact<S>,
    bodies: [u32; 2],
    /// From the impulse of one of the world's substeps to a force.
    rate: f64,
}

impl<S: SolverSpace> Builder<'_, S> {
    fn push(&mut self, jacobian: [Spatial<S>; 2], scale: Scale, impulse: f32) {
        self.problem.rows.push(Row { jacobian, ..Row::new(self.bodies, scale, f64::from(impulse) * self.rate) });
    }

    fn pull(&self, anchor: Vect<S>, direction: Vect<S>) -> [Spatial<S>; 2] {
        let (anchor, direction): (Vect<S, Double>, Vect<S, Double>) = (widen(anchor), widen(direction));
        let first_arm = anchor + widen(self.contact.patch.offset);
        [
            Spatial::new(-direction, -S::cross(first_arm, direction)),
            Spatial::new(direction, S::cross(anchor, direction)),
        ]
    }

    /// Adds rows that share one bound: the sum of `factor` times the impulse of each of `normals`.
    fn cone(
        &mut self,
        normals: &Range<usize>,
        factor: impl Fn(usize) -> f32,
        add_rows: impl FnOnce(&mut Self),
    ) -> Range<usize> {
        let (row, mut factors) = (self.problem.rows.len(), S::PerPoint::<f64>::default());
        (0..normals.len()).for_each(|point| factors[point] = factor(point).into());
        if factors.as_ref().iter().any(|&factor| factor > 0.0) {
            add_rows(self);
            let rows = &mut self.problem.rows[row..];
            rows.iter_mut().for_each(|row| row.width = 0);
            rows[0].width = rows.len() as u8;
            self.problem.cones.push(Cone { row, first_normal: normals.start, points: normals.len(), factors });
        }
        row..self.problem.rows.len()
    }
}

fn couple<S: SolverSpace>(axis: Ang<S, Double>) -> [Spatial<S>; 2] {
    [Spatial::new(Linear::zero(), -axis), Spatial::new(Linear::zero(), axis)]
}

impl<S: SolverSpace> Contacts<S> {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn add(&mut self, edge: &Edge, nodes: &[Node<S>], bulk: &Bulk, records: &Records<S>, problem: &mut Problem<S>) {
        let (contact, settings) = (records.contacts.get(edge.id), &records.tuning.settings);
        let Contact { patch, surface, impulses } = contact;
        let scales = bulk.scales(edge.nodes.map(|node| nodes.get(node as usize)), [0.0; 2]);
        let (points, center) = (patch.count as usize, contact.friction_center(S::POINTS, settings.slop));
        let normals = problem.rows.len()..problem.rows.len() + points;
        let mut manifold =
            Manifold::<S> { id: edge.id, is_in_reach: edge.is_in_reach, size: scales.size, ..Manifold::default() };
        let mut rows = Builder { problem, contact, bodies: edge.nodes, rate: records.tuning.inverse_h.into() };

        for point in 0..points {
            rows.push(rows.pull(patch.anchors[point], patch.normal), scales.linear, impulses.normal[point]);
            manifold.gaps[point] = impulses.separations[point].into();
            let most_push = f64::from(settings.push_speed * settings.dt);
            manifold.least_gaps[point] =
                (manifold.gaps[point] + (-EASING * manifold.gaps[point]).at_most(most_push)).at_most(0.0);
        }
        manifold.sliding = rows.cone(
            &normals,
            |_| surface.friction,
            |rows| {
                for (index, &tangent) in S::tangents(patch.normal).as_ref().iter().enumerate() {
                    rows.push(rows.pull(center, tangent), scales.linear, tangent.dot(impulses.friction));
                    manifold.surface_speeds[index] = tangent.dot(surface.velocity).into();
                }
            },
        );
        let radius = |point: usize| if S::DIM == 3 { (patch.anchors[point] - center).length() } else { 0.0 };
        manifold.twisting = rows.cone(
            &normals,
            |point| surface.friction * radius(point),
            |rows| {
                rows.push(couple::<S>(widen(recast::<f32, _, Ang<S>>(patch.normal))), scales.angular, impulses.twist);
            },
        );
        manifold.rolling = rows.cone(
            &normals,
            |_| surface.rolling,
            |rows| {
                (0..S::SPINS).for_each(|axis| {
                    rows.push(couple::<S>(Linear::axis(axis)), scales.angular, impulses.rolling[axis])
                });
            },
        );
        manifold.normals = normals;
        if surface.restitution > 0.0 {
            manifold.note_impacts(contact, edge, records);
        }
        self.0.push(manifold);
    }

    /// Sets each row's law for a kick.
    pub fn aim(&mut self, kick: &Kick, rows: &mut [Row<S>], slop: f64) {
        for manifold in &mut self.0 {
            for (point, row) in rows[manifold.normals.clone()].iter_mut().enumerate() {
                let rebound = if kick.drift == 0.0 { manifold.rebound(point, slop) } else { None };
                manifold.has_bounced |= rebound.is_some();
                row.is_passive = rebound.is_none();
                match rebound.or(kick.least_speed(manifold.gaps[point], manifold.size)).filter(|_| manifold.is_in_reach)
                {
                    Some(speed) => row.keep_above(speed, kick.duration),
                    None => row.release(),
                }
            }
            for (index, row) in rows[manifold.normals.end..manifold.rolling.end].iter_mut().enumerate() {
                let speed = if index < manifold.sliding.len() { manifold.surface_speeds[index] } else { 0.0 };
                row.hold(speed, kick.duration);
            }
        }
    }

    /// The deepest overlap that is still to be corrected, over what is tolerated.
    pub fn error(&self) -> f64 {
        let errors = self.0.iter().flat_map(|manifold| {
            let error = |point| (manifold.least_gaps[point] - manifold.gaps[point]) / (MAX_ERROR * manifold.size);
            (0..manifold.normals.len()).map(error)
        });
        errors.fold(0.0, f64::at_least)
    }

    /// Sets each row's law for a correction of positions, in which speeds stand for displacements.
    pub fn aim_correction(&self, rows: &mut [Row<S>]) {
        for manifold in &self.0 {
            rows[manifold.normals.start..manifold.rolling.end].iter_mut().for_each(Row::release);
            for (point, row) in rows[manifold.normals.clone()].iter_mut().enumerate().filter(|_| manifold.is_in_reach) {
                row.correct(manifold.least_gaps[point] - manifold.gaps[point], 0.0);
            }
        }
    }

    /// Adds a kick's impulses to the totals.
    pub fn tally(&mut self, rows: &[Row<S>]) {
        for manifold in &mut self.0 {
            manifold.normal_total += rows[manifold.normals.clone()].iter().map(|row| row.impulse).sum::<f64>();
            for row in &rows[manifold.normals.start..manifold.sliding.end] {
                manifold.total += row.jacobian[1].linear() * Double(row.impulse);
            }
        }
    }

    /// Brings the gaps up to date, once bodies have moved at the rows' speeds for `time`.
    pub fn follow(&mut self, rows: &[Row<S>], time: f64) {
        for manifold in &mut self.0 {
            for (gap, row) in manifold.gaps.as_mut().iter_mut().zip(&rows[manifold.normals.clone()]) {
                *gap += row.speed * time;
            }
        }
    }

    pub fn store(&self, rows: &[Row<S>], records: &Records<S>) {
        for manifold in &self.0 {
            let record = &mut records.contacts.own(manifold.id as usize).impulses;
            let impulses = manifold.impulses(rows, record.touching, records);
            if std::mem::replace(record, impulses).touching != impulses.touching {
                records.findings().touch_changes.push(manifold.id);
            }
        }
    }
}

impl<S: SolverSpace> Manifold<S> {
    fn note_impacts(&mut self, contact: &Contact<S>, edge: &Edge, records: &Records<S>) {
        let settings = &records.tuning.settings;
        let states = edge.bodies.map(|body| *records.states.get(body));
        let pull = contact.pull(&edge.bodies.map(|body| *records.params.get(body)), settings);
        (self.restitution, self.pull) = (contact.surface.restitution.into(), pull.into());
        for point in 0..self.normals.len() {
            let impact = contact.impact(point, &states, pull, records.tuning);
            self.impacts[point] = (impact >= 0.0).then_some(impact.into());
        }
    }

    /// The speed at which a point leaves, if it has hit in this step.
    fn rebound(&self, point: usize, slop: f64) -> Option<f64> {
        let impact = self.impacts[point].filter(|_| self.normal_total > 0.0 && self.gaps[point] <= slop)?;
        Some(self.restitution * (impact - self.pull * self.gaps[point]).at_least(0.0).sqrt())
    }

    fn impulses(&self, rows: &[Row<S>], was_touching: f32, records: &Records<S>) -> Impulses<S> {
        // A bounce says nothing of the next step's forces.
        let h = if self.has_bounced { 0.0 } else { f64::from(records.tuning.h) };
        let sum = |range: &Range<usize>| {
            let mut sum = Spatial::<S>::default();
            rows[range.clone()].iter().for_each(|row| sum.add(&row.jacobian[1], row.force * h));
            sum
        };
        let mut impulses = Impulses::<S> {
            friction: narrow(sum(&self.sliding).linear()),
            twist: rows[self.twisting.clone()].first().map_or(0.0, |row| (row.force * h) as f32),
            rolling: narrow(sum(&self.rolling).angular()),
            total: narrow(self.total),
            ..Impulses::default()
        };
        let mut least_gap = f32::MAX;
        for (point, row) in rows[self.normals.clone()].iter().enumerate() {
            (impulses.separations[point], impulses.normal[point]) = (self.gaps[point] as f32, (row.force * h) as f32);
            least_gap = least_gap.at_most(impulses.separations[point]);
        }
        impulses.note_touch(was_touching, self.normal_total as f32, least_gap, &records.tuning.settings);
        impulses
    }
}
