//! A contact of a link, whose rows are made only in the kicks that need them.

use super::rows::{Friction, Rigidity, Row, Rows};
use super::tree::{GROUND, Tree};
use crate::context::Records;
use crate::direct::island::Edge;
use crate::direct::kick::{Kick, MAX_ERROR};
use crate::direct::manifold::{eased_gap, store_impulses};
use crate::direct::patch::Patch;
use crate::direct::spatial::{Spatial, narrow, widen};
use crate::{Impulses, SolverSpace};
use scruff_math::prelude::*;
use scruff_math::{Double, Precise, Vect};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Point {
    gap: f64,
    /// The gap to which a correction of positions takes it in this step.
    least_gap: f64,
    force: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Touch<S: SolverSpace> {
    id: u32,
    links: [usize; 2],
    size: f64,
    /// As the step began, and now.
    first_patch: Patch<S>,
    patch: Patch<S>,
    points: S::PerPoint<Point>,
    count: usize,
    friction: f64,
    /// The rows of friction: how many there are, and each one's speed without slip and its force.
    rubs: usize,
    surface_speeds: [f64; 3],
    rubbing: [f64; 3],
    /// In this kick.
    first_row: Option<usize>,
    normal_total: f64,
    total: Vect<S, Double>,
}

impl<S: SolverSpace> Touch<S> {
    /// `None` if it bounces, resists rolling or gives way. `span` is the time to be stepped.
    #[inline(always)]
    pub fn new(edge: &Edge, links: [usize; 2], tree: &Tree<S>, span: f64, records: &Records<S>) -> Option<Self> {
        let (contact, settings) = (records.contacts.get(edge.id), &records.tuning.settings);
        let (surface, impulses, rate) = (&contact.surface, &contact.impulses, f64::from(records.tuning.inverse_h));
        if surface.restitution + surface.rolling + surface.weakness > 0.0 {
            return None;
        }
        let patch = Patch::new(contact, widen(contact.patch.offset), settings.slop);
        let sizes = links.into_iter().filter(|&link| link != GROUND).map(|link| tree.links[link].size);
        let mut own = Self {
            id: edge.id,
            links,
            size: sizes.fold(f64::MAX, f64::at_most),
            first_patch: patch,
            patch,
            count: contact.patch.count as usize,
            friction: surface.friction.into(),
            rubs: if surface.friction > 0.0 { S::DIM - 1 + usize::from(patch.twist_radius > 0.0) } else { 0 },
            ..Self::default()
        };
        for (index, point) in own.points.as_mut()[..own.count].iter_mut().enumerate() {
            let gap = impulses.separations[index].into();
            *point = Point {
                gap,
                least_gap: eased_gap(gap, span, settings),
                force: f64::from(impulses.normal[index]) * rate,
            };
        }
        for index in 0..S::DIM - 1 {
            let along = |vector: Vect<S>| patch.tangent(index).dot(widen(vector)).0;
            (own.surface_speeds[index], own.rubbing[index]) =
                (along(surface.velocity), along(impulses.friction) * rate);
        }
        if own.rubs == 3 {
            own.rubbing[2] = f64::from(impulses.twist) * rate / patch.twist_radius;
        }
        Some(own)
    }

    fn points(&self) -> &[Point] {
        &self.points.as_ref()[..self.count]
    }

    pub fn needs_correction(&self) -> bool {
        self.points().iter().any(|point| point.least_gap - point.gap > MAX_ERROR * self.size)
    }

    /// A row's force on the second link: those of the points come first, and then those of friction.
    #[inline(always)]
    fn wrench(&self, row: usize, tree: &Tree<S>) -> Spatial<S> {
        let [_, own] = if row < self.count { self.patch.pushing(row) } else { self.patch.rubbing(row - self.count) };
        own.force_through(tree.links[self.links[1]].pose.position)
    }

    /// What the links' curved paths add to a row's speed, in the mean over the drift after a kick.
    #[inline(always)]
    fn swerve(&self, row: usize, wrench: &Spatial<S>, kick: &Kick, tree: &Tree<S>) -> f64 {
        let [first, second] = self.links.map(|link| &tree.links[link]);
        let (carrier, arm) = self.patch.carrier(Some(row).filter(|&row| row < self.count));
        let velocity = tree.links[self.links[carrier]].motion.velocity_at(second.pose.position + arm);
        let turning = S::spin_cross(second.motion.angular() - first.motion.angular(), velocity);
        0.5 * kick.drift * (wrench.dot(&second.bias) - wrench.dot(&first.bias) + wrench.linear().dot(turning).0)
    }

    /// The least speed of a point, if it has any. With no kick, that is the displacement of a correction.
    #[inline(always)]
    fn least_speed(&self, index: usize, wrench: &Spatial<S>, kick: Option<&Kick>, tree: &Tree<S>) -> Option<f64> {
        let point = &self.points[index];
        let Some(kick) = kick else { return Some(point.least_gap - point.gap) };
        Some(kick.least_speed_after(point.gap, self.size, point.force > 0.0)? - self.swerve(index, wrench, kick, tree))
    }

    #[inline(always)]
    fn is_needed(&self, kick: Option<&Kick>, speeds: &[f64], tree: &Tree<S>) -> bool {
        if kick.is_some() && self.points().iter().any(|point| point.force > 0.0) {
            return true;
        }
        let mut motion = Spatial::default();
        tree.chain(self.links[0]).for_each(|freedom| motion.add(&tree.axes[freedom], -speeds[freedom]));
        tree.chain(self.links[1]).for_each(|freedom| motion.add(&tree.axes[freedom], speeds[freedom]));
        (0..self.count).any(|index| {
            let wrench = self.wrench(index, tree);
            self.least_speed(index, &wrench, kick, tree).is_some_and(|least| wrench.dot(&motion) < least)
        })
    }

    /// Adds its rows, if it pushed in the last kick or if `speeds` would close it too fast.
    #[inline(always)]
    pub fn add_rows(
        &mut self,
        kick: Option<&Kick>,
        speeds: &[f64],
        rigidity: &Rigidity,
        tree: &Tree<S>,
        rows: &mut Rows,
    ) {
        if self.first_row.is_some() || !self.is_needed(kick, speeds, tree) {
            return;
        }
        let (first, scale, duration) =
            (rows.len(), rigidity.scale(false, self.size), kick.map_or(0.0, |kick| kick.duration));
        self.first_row = Some(first);
        for index in 0..self.count + kick.map_or(0, |_| self.rubs) {
            let wrench = self.wrench(index, tree);
            let row = match (index.checked_sub(self.count), kick) {
                (Some(rub), Some(kick)) => {
                    let speed = self.surface_speeds[rub] - self.swerve(index, &wrench, kick, tree);
                    let friction = Friction {
                        width: self.rubs,
                        normals: self.count,
                        coefficient: self.friction,
                        ceiling: f64::INFINITY,
                    };
                    Row {
                        friction: (rub == 0).then_some(friction),
                        ..Row::holding(speed, self.rubbing[rub] * duration, scale)
                    }
                }
                _ => match self.least_speed(index, &wrench, kick, tree) {
                    Some(least) => Row::holding(least, self.points[index].force * duration, scale).pushing(),
                    None => Row::holding(0.0, 0.0, scale).within(0.0),
                },
            };
            rows.push(row, &tree.matrix, |jacobian| {
                tree.chain(self.links[1]).for_each(|freedom| jacobian[freedom] = tree.axes[freedom].dot(&wrench));
                tree.chain(self.links[0]).for_each(|freedom| jacobian[freedom] -= tree.axes[freedom].dot(&wrench));
            });
        }
    }

    pub fn forget_rows(&mut self) {
        self.first_row = None;
    }

    /// Ends a kick, and puts its impulse on the links. It gives the work that it has done as a conveyor.
    #[inline(always)]
    pub fn tally(&mut self, rows: &Rows, rate: f64, tree: &mut Tree<S>) -> f64 {
        self.rubbing = [0.0; 3];
        let Some(first) = self.first_row.take() else { return 0.0 };
        let (mut sum, mut work) = (Spatial::default(), 0.0);
        for index in 0..self.count + self.rubs {
            let impulse = rows.impulse(first + index);
            sum.add(&self.wrench(index, tree), impulse);
            match index.checked_sub(self.count) {
                Some(rub) => (self.rubbing[rub], work) = (impulse * rate, work + impulse * self.surface_speeds[rub]),
                None => (self.points[index].force, self.normal_total) = (impulse * rate, self.normal_total + impulse),
            }
        }
        self.total += sum.linear();
        tree.links[self.links[1]].push.add(&sum, 1.0);
        if self.links[0] != GROUND {
            tree.links[self.links[0]].push.add(&sum, -1.0);
        }
        work
    }

    /// Brings the patch and the gaps up to date after a drift.
    #[inline(always)]
    pub fn follow(&mut self, tree: &Tree<S>) {
        let [first, second] = self.links.map(|link| &tree.links[link]);
        let widen_gaps = |own: &mut Self, share: f64| {
            for (index, point) in own.points.as_mut()[..own.count].iter_mut().enumerate() {
                point.gap += share * Spatial::dot_both(&own.patch.pushing(index), [&first.shift, &second.shift]);
            }
        };
        if !self.patch.moves() {
            return widen_gaps(self, 1.0);
        }
        widen_gaps(self, 0.5);
        self.patch = self.first_patch.after([&first.path, &second.path]);
        widen_gaps(self, 0.5);
    }

    #[inline(always)]
    pub fn store(&self, records: &Records<S>) {
        let (h, mut impulses) =
            (f64::from(records.tuning.h), Impulses::<S> { total: narrow(self.total), ..Impulses::default() });
        for (index, point) in self.points().iter().enumerate() {
            (impulses.separations[index], impulses.normal[index]) = (point.gap as f32, (point.force * h) as f32);
        }
        for index in 0..self.rubs.min(S::DIM - 1) {
            impulses.friction += narrow(self.patch.tangent(index) * Double(self.rubbing[index] * h));
        }
        impulses.twist = (self.rubbing[2] * h * self.patch.twist_radius) as f32;
        store_impulses(self.id, impulses, self.normal_total, records);
    }
}
