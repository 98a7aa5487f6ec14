//! The row that solves eight contacts at a time.

use super::friction::{Friction, Rolling};
use super::normal::Normal;
use super::restitution::Restitution;
use super::{Contact, Impulses, RowSize};
use crate::context::{Context, Pass};
use crate::graph::Entry;
use crate::pair::{BodyPair, Both, Lanes};
use crate::table::{Indices, prefetch_later, whole};
use crate::{Method, SolverSpace};
use scruff_math::Wide;

/// Calls a method of a row with the most points that its lanes have. A point that is not in use takes no impulse, so a
/// batch may skip those that no lane uses.
macro_rules! with_points {
    ($row:ident.$method:ident($($argument:expr),*)) => {
        match $row.points {
            3.. if const { R::POINTS == 4 } => $row.$method::<4>($($argument),*),
            2.. if const { R::POINTS > 1 } => $row.$method::<2>($($argument),*),
            _ => $row.$method::<1>($($argument),*),
        }
    };
}
pub(super) use with_points;

/// How far ahead rows are prefetched. Main memory takes about as long as so many take to solve.
const ROWS_AHEAD: usize = 2;

/// Ordered so that each pass reads a prefix.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(crate) struct ContactRow<S: SolverSpace, W: Wide, R: RowSize<S>> {
    pub(super) points: u8,
    /// A bit for each lane that is in use.
    used: u8,
    rolls: bool,
    bounces: bool,
    is_limited: bool,
    /// There if it rolls, bounces or is limited.
    extras: Option<Box<Extras<S, W>>>,
    ids: Indices,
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

    /// The contact in each lane.
    pub fn ids(&self) -> &Indices {
        &self.ids
    }

    /// Takes on a batch, in which no contact has more than `points`.
    #[inline(always)]
    pub(super) fn seat(&mut self, lanes: Lanes, points: u8, context: &Context<S>) {
        (self.points, self.used, self.ids) = (points, lanes.used(), lanes.ids());
        self.pair.seat(lanes, context);
    }

    /// Asks the cache for what a later row will need, if it is like this one.
    #[inline(always)]
    fn prefetch_next<const N: usize>(&self, pass: Pass, context: &Context<S>) {
        if !context.streams {
            return;
        }
        prefetch_later::<Self, _>(&self.points, ROWS_AHEAD + 1);
        prefetch_later::<Self, _>(&self.pair, ROWS_AHEAD);
        prefetch_later::<Self, _>(&self.normal.direction, ROWS_AHEAD);
        prefetch_later::<Self, _>(&self.normal.points.as_ref()[..N], ROWS_AHEAD);
        if N > 1 {
            prefetch_later::<Self, _>(&self.normal.coupling, ROWS_AHEAD);
        }
        if pass != Pass::BiasedSolve {
            prefetch_later::<Self, _>(&self.normal.total, ROWS_AHEAD);
            prefetch_later::<Self, _>(&self.friction, ROWS_AHEAD);
        }
    }

    /// Builds the rows, and applies the last step's impulses.
    #[inline(always)]
    pub(super) fn prepare<const N: usize>(&mut self, entries: &[Entry], context: &Context<S>) {
        self.prefetch_next::<N>(Pass::Prepare, context);
        let contact = context.records.contacts.read::<Contact<S>, W>(&self.ids, whole);
        let scales = self.pair.load(context);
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
                .prepare::<N>(&contact, entries, context);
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
        match &self.extras {
            Some(extras) if N > 1 && self.bounces => Some(extras.restitution.landings(&self.normal)),
            _ => None,
        }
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
    pub(super) fn biased_solve<const N: usize>(&mut self, context: &Context<S>) {
        self.prefetch_next::<N>(Pass::BiasedSolve, context);
        let mut velocities = self.pair.velocities(context);
        self.normal.biased_solve::<N>(self.landings::<N>(context), &self.pair, &mut velocities, context.records.tuning);
        self.limit::<N>(&mut velocities);
        self.pair.set_velocities(&velocities, context);
    }

    /// In the last substep it is told which `batch` of its group it is, and ends the step unless it bounces.
    #[inline(always)]
    pub(super) fn relax<const N: usize>(&mut self, batch: Option<usize>, context: &Context<S>) {
        self.prefetch_next::<N>(Pass::Relax { last: batch.is_some() }, context);
        self.normal.follow::<N>(&self.pair.shifts(context));
        let mut velocities = self.pair.velocities(context);
        self.normal.relax::<N>(self.landings::<N>(context), &self.pair, &mut velocities, context.records.tuning);
        self.limit::<N>(&mut velocities);
        let load = self.normal.load::<N>();
        self.normal.total += load;
        if self.rolls
            && let Some(extras) = &mut self.extras
        {
            extras.rolling.solve(load, &self.pair, &mut velocities);
        }
        self.friction.solve::<N>(load, &self.normal, &self.pair, &mut velocities);
        self.friction.tally();
        self.pair.set_velocities(&velocities, context);
        if let Some(batch) = batch.filter(|_| !self.bounces) {
            self.store::<N>(batch, context);
        }
    }

    #[inline(always)]
    pub(super) fn bounce<const N: usize>(&mut self, batch: usize, context: &Context<S>) {
        let Some(extras) = self.extras.as_ref().filter(|_| self.bounces) else { return };
        let mut velocities = self.pair.velocities(context);
        let (budget, tuning) = (self.is_limited.then_some(extras.budget), context.records.tuning);
        extras.restitution.solve::<N>(&mut self.normal, budget, &self.pair, &mut velocities, tuning);
        self.pair.set_velocities(&velocities, context);
        self.store::<N>(batch, context);
    }

    #[inline(always)]
    fn store<const N: usize>(&self, batch: usize, context: &Context<S>) {
        let mut impulses = Impulses::<S, W>::default();
        self.normal.store::<N>(&mut impulses);
        self.friction.store::<N>(&mut impulses);
        if let Some(extras) = self.extras.as_ref().filter(|_| self.rolls) {
            impulses.rolling = extras.rolling.impulse;
        }
        let settings = &context.records.tuning.settings;
        impulses.note_touch(self.touching, self.normal.total, self.normal.least_gap::<N>(), settings);
        let changes = W::bits(impulses.touching.above(W::zero())) ^ W::bits(self.touching.above(W::zero()));
        *context.touch_changes.own(batch) = changes & self.used;

        let contacts = &context.records.contacts;
        contacts.write::<Impulses<S>, W>(&self.ids, self.used, &impulses, |contact| &mut contact.impulses);
    }
}
