//! The row that solves eight contacts at a time.

use super::friction::{Friction, Rolling};
use super::normal::Normal;
use super::restitution::{LANDING_SWEEPS, Restitution};
use super::{Contact, Impulses, RowSize};
use crate::context::{Context, Pass};
use crate::pair::{BodyPair, Both, Lanes};
use crate::table::{prefetch_later, whole};
use crate::{Method, SolverSpace};
use scruff_math::Wide;
use scruff_math::prelude::*;

/// Ordered so that each pass reads a prefix.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(crate) struct ContactRow<S: SolverSpace, W: Wide, R: RowSize<S>> {
    points: usize,
    rolls: bool,
    bounces: bool,
    is_limited: bool,
    /// There if it rolls, bounces or is limited.
    extras: Option<Box<Extras<S, W>>>,
    pair: BodyPair<S, W>,
    normal: Normal<S, W, R>,
    friction: Friction<S, W, R>,
    touching: W,
}

/// The parts that most contacts do without, which take neither cache nor memory until one needs them.
#[derive(Clone, Copy, Debug, Default)]
struct Extras<S: SolverSpace, W: Wide> {
    rolling: Rolling<S, W>,
    restitution: Restitution<S, W>,
    /// The greatest normal impulse of the step.
    budget: W,
}

impl<S: SolverSpace, W: Wide> Extras<S, W> {
    #[cold]
    fn first(context: &Context<S>) -> Box<Self> {
        context.request_extras();
        Box::default()
    }
}

impl<S: SolverSpace, W: Wide, R: RowSize<S>> ContactRow<S, W, R> {
    /// Makes room for rolling and bouncing ahead of need, so that later steps allocate nothing.
    pub fn equip(&mut self) {
        self.extras.get_or_insert_default();
    }

    #[inline(always)]
    pub fn run(&mut self, pass: Pass, lanes: Lanes, context: &Context<S>) {
        if R::POINTS > 1 && pass == Pass::Prepare {
            let mut most = 1.0;
            for entry in lanes.entries {
                most = context.records.contacts.own(entry.id as usize).patch.count.at_least(most);
            }
            self.points = most as usize;
        }
        // A point that is not in use takes no impulse, so a batch may skip those that no lane uses.
        match self.points {
            3.. if const { R::POINTS == 4 } => self.run_points::<4>(pass, lanes, context),
            2.. if const { R::POINTS > 1 } => self.run_points::<2>(pass, lanes, context),
            _ => self.run_points::<1>(pass, lanes, context),
        }
    }

    #[inline(always)]
    fn run_points<const N: usize>(&mut self, pass: Pass, lanes: Lanes, context: &Context<S>) {
        if context.streams && pass != Pass::Restitution {
            self.prefetch_ahead::<N>(pass, lanes, context);
        }
        match pass {
            Pass::Prepare => self.prepare::<N>(lanes, context),
            Pass::BiasedSolve => {
                let mut velocities = self.pair.velocities(context);
                self.normal.biased_solve::<N>(None, &self.pair, &mut velocities, context.records.tuning);
                if let Some(landings) = self.landings::<N>(context) {
                    for _ in 0..LANDING_SWEEPS {
                        self.normal.biased_solve::<N>(
                            Some(landings),
                            &self.pair,
                            &mut velocities,
                            context.records.tuning,
                        );
                    }
                }
                self.limit::<N>(&mut velocities);
                self.pair.set_velocities(&velocities, context);
            }
            Pass::Relax { last } => {
                self.relax::<N>(context);
                if last && !self.bounces {
                    self.store::<N>(lanes, context);
                }
            }
            Pass::Restitution => {
                let Some(extras) = self.extras.as_ref().filter(|_| self.bounces) else { return };
                let mut velocities = self.pair.velocities(context);
                let (budget, tuning) = (self.is_limited.then_some(extras.budget), context.records.tuning);
                extras.restitution.solve::<N>(&mut self.normal, budget, &self.pair, &mut velocities, tuning);
                self.pair.set_velocities(&velocities, context);
                self.store::<N>(lanes, context);
            }
        }
    }

    /// Asks the cache for what a later batch will need, if it is like this one.
    #[inline(always)]
    fn prefetch_ahead<const N: usize>(&self, pass: Pass, lanes: Lanes, context: &Context<S>) {
        if pass.uses_records() {
            for entry in lanes.upcoming() {
                context.records.contacts.prefetch(entry.id);
            }
        }

        prefetch_later::<Self, _>(&self.points, 1);
        prefetch_later::<Self, _>(&self.pair, 1);
        prefetch_later::<Self, _>(&self.normal.direction, 1);
        prefetch_later::<Self, _>(&self.normal.points.as_ref()[..N], 1);
        if N > 1 {
            prefetch_later::<Self, _>(&self.normal.coupling, 1);
        }
        if pass != Pass::BiasedSolve {
            prefetch_later::<Self, _>(&self.normal.total, 1);
            prefetch_later::<Self, _>(&self.friction, 1);
        }
    }

    /// Builds the rows, and applies the last step's impulses.
    #[inline(always)]
    fn prepare<const N: usize>(&mut self, lanes: Lanes, context: &Context<S>) {
        let contact = context.records.contacts.read::<Contact<S>, W>(&lanes.ids(), whole);
        let scales = self.pair.load(lanes, context);
        self.normal.prepare::<N>(&contact, &self.pair, &scales);
        self.friction.prepare::<N>(&contact, &self.pair, &scales, context.records.tuning.settings.slop);

        self.touching = contact.impulses.touching;

        let mut velocities = self.pair.velocities(context);
        self.normal.warm_start::<N>(&self.pair, &mut velocities);
        self.friction.warm_start::<N>(&self.pair, &mut velocities);
        self.rolls = W::any(contact.surface.rolling.above(W::zero()));
        if self.rolls {
            let extras = self.extras.get_or_insert_with(|| Extras::first(context));
            extras.rolling.prepare(&contact, &self.pair, &scales, &mut velocities);
        }
        self.pair.set_velocities(&velocities, context);

        self.is_limited = W::any(contact.surface.weakness.above(W::zero()));
        if self.is_limited {
            self.extras.get_or_insert_with(|| Extras::first(context)).budget = contact.budget();
        }
        self.bounces = W::any(contact.surface.restitution.above(W::zero()))
            && self
                .extras
                .get_or_insert_with(|| Extras::first(context))
                .restitution
                .prepare::<N>(&contact, lanes, context);
        if self.bounces {
            context.request_restitution();
        }
    }

    /// The lanes whose points take further sweeps: those with several that bounce, or that were refined for an impact.
    #[inline(always)]
    fn landings<const N: usize>(&self, context: &Context<S>) -> Option<W::Mask> {
        if N > 1 && context.records.tuning.method == Method::FINE {
            return Some(self.normal.points[1].mass.above(W::zero()));
        }
        self.extras.as_ref().filter(|_| N > 1 && self.bounces).map(|extras| extras.restitution.landings(&self.normal))
    }

    #[inline(always)]
    fn limit<const N: usize>(&mut self, velocities: &mut Both<S, W>) {
        if self.is_limited
            && let Some(extras) = &self.extras
        {
            self.normal.limit::<N>(extras.budget, &self.pair, velocities);
        }
    }

    #[inline(always)]
    fn relax<const N: usize>(&mut self, context: &Context<S>) {
        self.normal.follow::<N>(&self.pair.shifts(context));
        let mut velocities = self.pair.velocities(context);
        self.normal.relax::<N>(None, &self.pair, &mut velocities, context.records.tuning);
        if let Some(landings) = self.landings::<N>(context) {
            for _ in 0..LANDING_SWEEPS {
                self.normal.relax::<N>(Some(landings), &self.pair, &mut velocities, context.records.tuning);
            }
        }
        self.limit::<N>(&mut velocities);
        let load = self.normal.load::<N>();
        self.normal.total += load;
        if let Some(extras) = self.extras.as_mut().filter(|_| self.rolls) {
            extras.rolling.solve(load, &self.pair, &mut velocities);
        }
        self.friction.solve::<N>(load, &self.normal, &self.pair, &mut velocities);
        self.friction.tally();
        self.pair.set_velocities(&velocities, context);
    }

    #[inline(always)]
    fn store<const N: usize>(&self, lanes: Lanes, context: &Context<S>) {
        let mut impulses = Impulses::<S, W>::default();
        self.normal.store::<N>(&mut impulses);
        self.friction.store::<N>(&mut impulses);
        if let Some(extras) = self.extras.as_ref().filter(|_| self.rolls) {
            impulses.rolling = extras.rolling.impulse;
        }
        let settings = &context.records.tuning.settings;
        impulses.note_touch(self.touching, self.normal.total, self.normal.least_gap::<N>(), settings);
        let changes = W::bits(impulses.touching.above(W::zero())) ^ W::bits(self.touching.above(W::zero()));
        *context.touch_changes.own(lanes.batch) = changes;

        let contacts = &context.records.contacts;
        contacts.write::<Impulses<S>, W>(&lanes.ids(), lanes.used(), &impulses, |contact| &mut contact.impulses);
    }
}
