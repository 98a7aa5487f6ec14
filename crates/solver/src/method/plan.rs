//! Chooses each island's method, and steps those of the direct solver, on all threads.

use super::Method;
use super::census::Census;
use super::choice::Choice;
use crate::context::Records;
use crate::direct::{Island, Stepper};
use crate::graph::{Entry, Graph, Group, Outline};
use crate::{ConstraintKind, SolverSpace};
use scruff_tasks::{PerWorker, Scheduler};
use std::ops::Range;

/// The constraints that are worth another thread's solving.
const SHARED_WORK: usize = 48;

/// An island that may need more than the plain method.
#[derive(Clone, Debug)]
struct Candidate {
    outline: Outline,
    census: Census,
    constraints: Range<usize>,
}

/// One group's candidates.
#[derive(Debug, Default)]
struct Plan {
    candidates: Vec<Candidate>,
    constraints: Vec<(ConstraintKind, Entry)>,
    /// By a body's place in the group, its island's among the candidates.
    owners: Vec<Option<u32>>,
}

#[derive(Clone, Copy, Debug)]
struct Job {
    group: usize,
    candidate: usize,
    method: Method,
    is_limp: bool,
}

#[derive(Debug, Default)]
struct Worker<S: SolverSpace> {
    island: Island,
    stepper: Stepper<S>,
}

/// Memory that steps reuse. It holds nothing from one to the next.
#[derive(Debug, Default)]
pub(crate) struct Planner<S: SolverSpace> {
    /// By group.
    plans: Vec<Plan>,
    jobs: Vec<Job>,
    workers: PerWorker<Worker<S>>,
}

impl<S: SolverSpace> Planner<S> {
    /// Lists the bodies whose method is not the plain one in `chosen`. The groups' islands must be current.
    pub fn step(
        &mut self,
        graph: &Graph,
        records: &Records<S>,
        scheduler: &mut Scheduler,
        chosen: &mut Vec<(u32, Method, bool)>,
    ) {
        let (Self { plans, jobs, workers }, groups) = (self, graph.groups());
        plans.resize_with(groups.len().max(plans.len()), Plan::default);
        scheduler.for_chunks(&mut plans[..groups.len()], graph.group_grain(), |first, plans| {
            plans.iter_mut().zip(&groups[first..]).for_each(|(plan, group)| plan.draw(group, records));
        });

        jobs.clear();
        let mut work = 0;
        for (group, plan) in plans[..groups.len()].iter().enumerate() {
            jobs.extend((0..plan.candidates.len()).map(|candidate| Job {
                group,
                candidate,
                method: Method::PLAIN,
                is_limp: false,
            }));
            work += plan.constraints.len();
        }
        let grain = (SHARED_WORK * jobs.len()).div_ceil(work.max(1)).max(1);
        scheduler.for_chunks_with(jobs, grain, workers, |_, jobs, worker| {
            for job in jobs {
                let plan = &plans[job.group];
                (job.method, job.is_limp) =
                    worker.step(&plan.candidates[job.candidate], plan, &groups[job.group], graph, records);
            }
        });
        for job in jobs.iter().filter(|job| job.method != Method::PLAIN) {
            let bodies = groups[job.group].islands.bodies(&plans[job.group].candidates[job.candidate].outline);
            chosen.extend(bodies.iter().map(|&body| (body, job.method, job.is_limp)));
        }
    }
}

impl Plan {
    fn draw<S: SolverSpace>(&mut self, group: &Group, records: &Records<S>) {
        self.candidates.clear();
        self.constraints.clear();
        let mut count = 0;
        for outline in &group.islands.outlines {
            if let Some(census) = Census::of(outline, group.islands.bodies(outline), records) {
                self.candidates.push(Candidate { outline: *outline, census, constraints: count..count });
                count += outline.constraint_count();
            }
        }
        if !self.candidates.is_empty() {
            self.constraints.resize(count, (ConstraintKind::Joint, Entry::default()));
            self.collect_constraints(group, records);
        }
    }

    fn collect_constraints<S: SolverSpace>(&mut self, group: &Group, records: &Records<S>) {
        let place = |body: u32| records.members[body as usize].dynamic_place().map(|place| place as usize);
        self.owners.clear();
        self.owners.resize(group.bodies.len(), None);
        for (index, candidate) in (0..).zip(&self.candidates) {
            let places = group.islands.bodies(&candidate.outline).iter().filter_map(|&body| place(body));
            places.for_each(|place| self.owners[place] = Some(index));
        }
        group.for_constraints(|kind, _, entry| {
            let place = place(entry.bodies[1]).or_else(|| place(entry.bodies[0]));
            if let Some(owner) = place.and_then(|place| self.owners[place]) {
                let constraints = &mut self.candidates[owner as usize].constraints;
                self.constraints[constraints.end] = (kind, entry);
                constraints.end += 1;
            }
        });
    }
}

impl<S: SolverSpace> Worker<S> {
    /// Gives the island's method and whether it is limp, and has stepped it if that is the direct one.
    fn step(
        &mut self,
        candidate: &Candidate,
        plan: &Plan,
        group: &Group,
        graph: &Graph,
        records: &Records<S>,
    ) -> (Method, bool) {
        let (Self { island, stepper }, Candidate { outline, census, constraints }) = (self, candidate);
        let constraints = &plan.constraints[constraints.clone()];
        let Choice { budget, iterative, is_limp } = Choice::of(census, outline, constraints, records);
        let Some(budget) = budget else { return (iterative, is_limp) };
        island.gather(group.islands.bodies(outline), constraints, graph, records);
        (if stepper.step(island, budget, 1.0, records) { Method::DIRECT } else { iterative }, is_limp)
    }
}
