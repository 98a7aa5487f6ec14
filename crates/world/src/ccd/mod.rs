//! Continuous collision detection (CCD). A fast body is swept along the path that the solver gave it, to its first time
//! of impact (TOI). The same goes for a slow body in the way of a fast kinematic one.
//!
//! | Where an impact is | What is done | Module |
//! | --- | --- | --- |
//! | between small islands, or with what is not dynamic | their step is taken again, in spans that end at each impact | `retake` |
//! | in or against a crowd, or only a soft landing | the body is put back to its TOI, and the next step's contact stops or bounces it | `stop` |
//!
//! A step calls [`Ccd::find_impacts`], works through [`Ccd::next_retake`], lets pre listeners confirm or ignore each
//! impact that is left, and calls [`Ccd::resolve`].

mod impact;
mod ledger;
mod retake;
mod roster;
mod stale;
mod stop;

pub(crate) use impact::Impact;
pub(crate) use retake::Retake;

use crate::base::{CROWDING, Dim};
use crate::contact::Touches;
use crate::edit::{Editor, View};
use impact::{Crossing, ImpactSearch, SweptBody};
use scruff_math::{Linear, Simd};
use scruff_tasks::{PerWorker, Scheduler};
use stop::stop_at;

/// Fast bodies that are worth handing to another thread.
const GRAIN: usize = 24;

/// A fast body looks whether it is in a swarm once in so many steps. In one, it is swept less.
const SWARM_PERIOD: u64 = 8;

/// The lists that CCD works in. They hold nothing from one step to the next.
#[derive(Default)]
pub(crate) struct Ccd<D: Dim> {
    bodies: Vec<SweptBody>,
    workers: PerWorker<Findings<D>>,
    /// An impact is `None` for a body with only a stale contact, or once pre listeners have ignored all that it hits.
    stops: Vec<(SweptBody, Option<Impact<D>>)>,
    retake: Retake<D>,
    /// How many of the stops have been dealt with.
    confirmed: usize,
    /// The pairs of shapes that the next stop's body passes through.
    ignored: Vec<[u32; 2]>,
    /// All the impacts that have been ignored, which begin and end all the same.
    passed: Vec<Impact<D>>,
}

/// One thread's findings.
#[derive(Default)]
struct Findings<D: Dim> {
    stops: Vec<(SweptBody, Option<Impact<D>>)>,
    crossings: Vec<Crossing>,
    swarming: Vec<u32>,
}

impl<D: Dim> Ccd<D> {
    /// Finds the first impact of each of the `fast` and `sunk` bodies, and of those in their way. It empties both
    /// lists, and gives how many bodies it swept.
    pub fn find_impacts(
        &mut self,
        view: View<'_, D>,
        fast: &mut Vec<u32>,
        sunk: &mut Vec<u32>,
        scheduler: &mut Scheduler,
        simd: Simd,
    ) -> usize {
        let search = ImpactSearch::new(view, simd);
        self.bodies.clear();
        self.bodies.extend(fast.drain(..).map(SweptBody::fast));
        let only_fast = self.bodies.len();
        search.add_bodies_in_the_way(&mut self.bodies);
        self.bodies.extend(sunk.drain(..).map(|body| SweptBody { is_sunk: true, ..SweptBody::fast(body) }));
        if self.bodies.len() > only_fast {
            self.bodies.sort_unstable_by_key(|swept| swept.body);
            self.bodies.dedup_by(|later, kept| {
                let is_same = later.body == kept.body;
                kept.in_the_way |= is_same && later.in_the_way;
                kept.is_sunk |= is_same && later.is_sunk;
                is_same
            });
        }
        scheduler.for_chunks_with(&mut self.bodies, GRAIN, &mut self.workers, |_, bodies, own| {
            for swept in bodies {
                let is_due = view.store.steps().wrapping_add(swept.body.into()).is_multiple_of(SWARM_PERIOD);
                own.swarming.extend((is_due && search.finds_swarm(swept.body)).then_some(swept.body));
                let (impact, tracker) = (search.sweep(swept, &[], &mut own.crossings), &view.trackers[swept.body]);
                if impact.is_some()
                    || (tracker.is_loose() && !tracker.is_crowded() && search.has_stale_contact(swept.body))
                {
                    own.stops.push((*swept, impact));
                }
            }
        });
        for own in self.workers.iter_mut() {
            self.stops.append(&mut own.stops);
            self.retake.crossings.append(&mut own.crossings);
        }
        self.stops.sort_unstable_by_key(|(swept, impact)| (impact.map(|impact| impact.order()), swept.body));
        self.confirmed = 0;
        self.bodies.len()
    }

    /// Begins to retake the step of the next party that needs it. When none is left, only stops remain.
    pub fn next_retake(&mut self, editor: &mut Editor<'_, D>, simd: Simd) -> Option<&mut Retake<D>> {
        while let Some(&(swept, impact)) = self.stops.get(self.confirmed) {
            self.confirmed += 1;
            let target = impact.map_or(swept.body, |impact| editor.view().store.shape(impact.shapes[0]).body);
            let view = editor.view();
            let is_slow = view.solver.body(swept.body).travel.length() <= view.trackers[swept.body].extent.fast_travel;
            if (swept.is_sunk && is_slow)
                || self.retake.roster.origin(swept.body).is_some()
                || view.trackers[swept.body].is_crowded()
                || view.trackers[target].is_crowded()
                || impact.is_some_and(|impact| ImpactSearch::new(view, simd).is_soft_landing(&impact))
            {
                continue;
            }
            if ImpactSearch::new(view, simd).finds_swarm(swept.body) {
                editor.lend().bounds.trackers_mut().set_crowding(swept.body, CROWDING);
            } else if self.retake.begin(editor, [swept.body, target]) {
                return Some(&mut self.retake);
            }
        }
        self.stops.retain(|(swept, impact)| impact.is_some() && self.retake.roster.origin(swept.body).is_none());
        self.stops.sort_unstable_by_key(|(swept, _)| swept.body);
        self.confirmed = 0;
        None
    }

    /// The next impact that has been neither confirmed nor ignored.
    pub fn pending_impact(&self) -> Option<Impact<D>> {
        self.stops.get(self.confirmed)?.1
    }

    /// The body stops at the pending impact.
    pub fn confirm_impact(&mut self) {
        self.confirmed += 1;
        self.ignored.clear();
    }

    /// The body passes through the shape of the pending impact, and on to its next impact, if it has one.
    pub fn ignore_impact(&mut self, view: View<'_, D>, simd: Simd) {
        let (swept, impact) = &mut self.stops[self.confirmed];
        self.ignored.extend(impact.map(|impact| impact.shapes));
        self.passed.extend(*impact);
        *impact = ImpactSearch::new(view, simd).sweep(swept, &self.ignored, &mut self.retake.crossings);
        if impact.is_none() {
            self.confirm_impact();
        }
    }

    /// Trips the sensors that bodies crossed before their impacts, and puts each body back to its time of
    /// impact. It adds to `failed` the bodies whose numbers ceased to be finite in a retake.
    pub fn resolve(&mut self, editor: &mut Editor<'_, D>, touches: &mut Touches<D>, failed: &mut Vec<u32>, simd: Simd) {
        self.retake.ledger.hand_over(touches);
        self.retake.roster.clear();
        let trackers = editor.lend().bounds.trackers_mut();
        self.workers
            .iter_mut()
            .flat_map(|own| own.swarming.drain(..))
            .for_each(|body| trackers.set_crowding(body, CROWDING));
        failed.append(&mut self.retake.failed);
        for crossing in self.retake.crossings.drain(..) {
            let stop = self.stops.binary_search_by_key(&crossing.body, |(swept, _)| swept.body);
            if stop.ok().and_then(|stop| self.stops[stop].1).is_none_or(|impact| crossing.fraction <= impact.fraction) {
                touches.candidates.push(editor.trip_sensor(crossing.shapes));
            }
        }
        for (swept, impact) in self.stops.drain(..) {
            impact.iter().for_each(|impact| stop_at(editor, swept.body, impact, simd));
        }
        for Impact { shapes, point, normal, .. } in self.passed.drain(..) {
            touches.candidates.push(editor.pass_through(shapes, point, normal));
        }
    }
}
