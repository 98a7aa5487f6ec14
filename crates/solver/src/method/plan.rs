//! Chooses each island's method, and steps those of the direct solver, on all threads.

use super::Method;
use super::census::Census;
use super::choice::Choice;
use crate::context::Records;
use crate::direct::{Island, Linkage, LinkageStepper, Stepper};
use crate::graph::{Entry, GROUP_WORK, Graph, Group, Outline};
use crate::{ConstraintKind, SolverSpace};
use scruff_math::DOUBLE_LANES;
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

#[derive(Debug, Default)]
struct Job {
    group: usize,
    candidate: usize,
    method: Method,
    is_limp: bool,
    /// Whether it is a `linkage`, which waits for others to share lanes with.
    waits: bool,
    linkage: Linkage,
}

#[derive(Debug, Default)]
struct Worker<S: SolverSpace> {
    island: Island,
    stepper: Stepper<S>,
    linkages: LinkageStepper<S>,
}

/// Memory that steps reuse. It holds nothing from one to the next.
#[derive(Debug, Default)]
pub(crate) struct Planner<S: SolverSpace> {
    /// By group.
    plans: Vec<Plan>,
    jobs: Vec<Job>,
    /// The jobs that wait, by topology, and the runs of those that share lanes.
    waiting: Vec<usize>,
    batches: Vec<Range<usize>>,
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
        let (Self { plans, jobs, workers, .. }, groups) = (&mut *self, graph.groups());
        plans.resize_with(groups.len().max(plans.len()), Plan::default);
        scheduler.for_chunks(&mut plans[..groups.len()], graph.group_grain(), |first, plans| {
            plans.iter_mut().zip(&groups[first..]).for_each(|(plan, group)| plan.draw(group, records));
        });

        let plans = &plans[..groups.len()];
        let count = plans.iter().map(|plan| plan.candidates.len()).sum();
        jobs.resize_with(count, Job::default);
        let places =
            plans.iter().enumerate().flat_map(|(group, plan)| (0..plan.candidates.len()).map(move |own| (group, own)));
        jobs.iter_mut().zip(places).for_each(|(job, place)| (job.group, job.candidate) = place);
        let work = plans.iter().map(|plan| plan.constraints.len()).sum();
        scheduler.for_chunks_with(jobs, grain(count, work), workers, |_, jobs, worker| {
            jobs.iter_mut().for_each(|job| worker.step(job, &plans[job.group], &groups[job.group], graph, records));
        });
        for job in jobs.iter().filter(|job| job.method != Method::PLAIN) {
            let bodies = groups[job.group].islands.bodies(&plans[job.group].candidates[job.candidate].outline);
            chosen.extend(bodies.iter().map(|&body| (body, job.method, job.is_limp)));
        }
        self.step_linkages(records, scheduler);
    }

    fn step_linkages(&mut self, records: &Records<S>, scheduler: &mut Scheduler) {
        let Self { jobs, waiting, batches, workers, .. } = self;
        let linkage = |job: usize| &jobs[job].linkage;
        waiting.clear();
        waiting.extend((0..jobs.len()).filter(|&job| jobs[job].waits));
        waiting.sort_unstable_by_key(|&job| &linkage(job).topology);
        batches.clear();
        let (mut start, mut work) = (0, 0);
        for alike in waiting.chunk_by(|&first, &second| linkage(first).topology == linkage(second).topology) {
            for batch in alike.chunks(DOUBLE_LANES) {
                batches.push(start..start + batch.len());
                start += batch.len();
                work += linkage(batch[0]).island.bodies.len();
            }
        }
        scheduler.for_ranges_with(batches.len(), grain(batches.len(), work), workers, |range, worker| {
            for batch in batches[range].iter().map(|batch| &waiting[batch.clone()]) {
                let lanes: [_; DOUBLE_LANES] = std::array::from_fn(|lane| linkage(batch[lane % batch.len()]));
                worker.linkages.step(&lanes[..batch.len()], &mut worker.stepper, records);
            }
        });
    }
}

/// How many of `count` items, which have `work` constraints in all, are worth another thread's solving.
fn grain(count: usize, work: usize) -> usize {
    (SHARED_WORK * count).div_ceil(work.max(1)).max(1)
}

impl Plan {
    fn draw<S: SolverSpace>(&mut self, group: &Group, records: &Records<S>) {
        self.candidates.clear();
        self.constraints.clear();
        // A large group's index changes as groups are drawn anew, and each plan would keep the room for it.
        if self.constraints.capacity() > 4 * group.work().max(GROUP_WORK) {
            self.constraints = Vec::new();
        }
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
    /// Chooses the island's method. If that is the direct one, it steps the island or has it wait.
    fn step(&mut self, job: &mut Job, plan: &Plan, group: &Group, graph: &Graph, records: &Records<S>) {
        let Candidate { outline, census, constraints } = &plan.candidates[job.candidate];
        let constraints = &plan.constraints[constraints.clone()];
        let Choice { budget, iterative, is_limp } = Choice::of(census, outline, constraints, records);
        (job.method, job.is_limp, job.waits) = (iterative, is_limp, false);
        job.linkage.trim(constraints.len());
        let Some(budget) = budget else { return };

        job.waits = Linkage::has(constraints, records);
        let island = if job.waits { &mut job.linkage.island } else { &mut self.island };
        island.gather(group.islands.bodies(outline), constraints, graph, records);
        let is_direct = match job.waits {
            true => self.stepper.can_afford(island, budget),
            false => self.stepper.step(island, budget, 1.0, records),
        };
        job.waits &= is_direct;
        if job.waits {
            job.linkage.survey(records);
        }
        if is_direct {
            job.method = Method::DIRECT;
        }
    }
}
