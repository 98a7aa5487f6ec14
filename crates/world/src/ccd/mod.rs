//! Continuous collision detection (CCD). A fast body is swept along the path that the solver gave it, and is put back
//! to its first time of impact (TOI). The next step's contact then stops it or bounces it. The same goes for a slow
//! body in the way of a fast kinematic one.
//!
//! A step calls [`Ccd::find_impacts`], lets pre listeners confirm or ignore each impact, and calls [`Ccd::resolve`].

mod impact;
mod stop;

pub(crate) use impact::Impact;

use crate::base::Dim;
use crate::edit::{Editor, View};
use impact::{Crossing, ImpactSearch, SweptBody};
use scruff_math::Simd;
use scruff_tasks::{PerWorker, Scheduler};
use stop::stop_at;

/// Fast bodies that are worth handing to another thread.
const GRAIN: usize = 24;

/// The lists that CCD works in. They hold nothing from one step to the next.
#[derive(Default)]
pub(crate) struct Ccd<D: Dim> {
    bodies: Vec<SweptBody>,
    workers: PerWorker<Findings<D>>,
    /// By body. An impact is `None` once pre listeners have ignored all that the body hits.
    stops: Vec<(SweptBody, Option<Impact<D>>)>,
    crossings: Vec<Crossing>,
    /// How many of the stops are confirmed.
    confirmed: usize,
    /// The pairs of shapes that the next stop's body passes through.
    ignored: Vec<[u32; 2]>,
}

/// One thread's findings.
#[derive(Default)]
struct Findings<D: Dim> {
    stops: Vec<(SweptBody, Option<Impact<D>>)>,
    crossings: Vec<Crossing>,
}

impl<D: Dim> Ccd<D> {
    /// Finds the first impact of each of the `fast` bodies, and of those in their way. It empties `fast`, and gives how
    /// many bodies it swept.
    pub fn find_impacts(
        &mut self,
        view: View<'_, D>,
        fast: &mut Vec<u32>,
        scheduler: &mut Scheduler,
        simd: Simd,
    ) -> usize {
        let search = ImpactSearch::new(view, simd);
        self.bodies.clear();
        self.bodies.extend(fast.drain(..).map(|body| SweptBody { body, in_the_way: false }));
        search.add_bodies_in_the_way(&mut self.bodies);
        scheduler.for_chunks_with(&mut self.bodies, GRAIN, &mut self.workers, |_, bodies, own| {
            for swept in bodies {
                own.stops.extend(search.sweep(swept, &[], &mut own.crossings).map(|impact| (*swept, Some(impact))));
            }
        });
        for own in self.workers.iter_mut() {
            self.stops.append(&mut own.stops);
            self.crossings.append(&mut own.crossings);
        }
        self.stops.sort_unstable_by_key(|(swept, _)| swept.body);
        self.confirmed = 0;
        self.bodies.len()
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
        *impact = ImpactSearch::new(view, simd).sweep(swept, &self.ignored, &mut self.crossings);
        if impact.is_none() {
            self.confirm_impact();
        }
    }

    /// Trips the sensors that bodies crossed before their impacts, and adds those pairs to `candidates`. Then it puts
    /// each body back to its time of impact.
    pub fn resolve(&mut self, editor: &mut Editor<'_, D>, candidates: &mut Vec<u32>, simd: Simd) {
        for crossing in self.crossings.drain(..) {
            let stop = self.stops.binary_search_by_key(&crossing.body, |(swept, _)| swept.body);
            if stop.ok().and_then(|stop| self.stops[stop].1).is_none_or(|impact| crossing.fraction <= impact.fraction) {
                candidates.push(editor.trip_sensor(crossing.shapes));
            }
        }
        for (swept, impact) in self.stops.drain(..) {
            impact.iter().for_each(|impact| stop_at(editor, swept.body, impact, simd));
        }
    }
}
