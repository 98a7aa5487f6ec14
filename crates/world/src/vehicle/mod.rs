//! Vehicles on cast wheels. Before the solver, each finds the forces of its wheels for the coming step by a small solve
//! of its own, and loads its chassis with them.
//!
//! | Module | Its job |
//! | --- | --- |
//! | `hub` | where a wheel is, and how it is steered |
//! | `cast` | what it rolls on |
//! | `engine` | gears, and the engine's torque |
//! | `shaft` | wheels' spin: brakes, differentials and tracks |
//! | `corner`, `solve` | the laws of a suspension and a tyre, and the iteration over them |
//! | `coupling` | handing a wheel on dynamic ground over to the world's solver |

mod cast;
mod corner;
mod coupling;
mod engine;
mod hub;
mod shaft;
mod solve;

pub(crate) use hub::Hubs;

use crate::base::Dim;
use crate::edit::{Editor, View};
use crate::island::LinkScratch;
use crate::store::VehicleState;
use coupling::Couplings;
use scruff_math::Simd;
use scruff_tasks::Scheduler;
use solve::Solve;

/// Vehicles that are worth handing to another thread.
const GRAIN: usize = 4;

/// One awake vehicle in the present step.
#[derive(Default)]
struct Job<D: Dim> {
    vehicle: u32,
    state: VehicleState<D>,
    solve: Solve<D>,
}

/// The vehicles in the present step. It holds nothing from one to the next.
#[derive(Default)]
pub(crate) struct Fleet<D: Dim> {
    /// The first `count` are in use, and the rest keep their memory.
    jobs: Vec<Job<D>>,
    count: usize,
    /// By vehicle, whether it has a job.
    is_listed: Vec<bool>,
    couplings: Couplings,
}

impl<D: Dim> Fleet<D> {
    /// Once the islands are linked, loads each awake chassis, and wakes the ground under it.
    pub fn drive(&mut self, editor: &mut Editor<'_, D>, link: &mut LinkScratch, scheduler: &mut Scheduler, simd: Simd) {
        self.count = 0;
        self.is_listed.clear();
        self.is_listed.resize(editor.view().store.vehicles().slots(), false);
        // Ground that wakes brings the other vehicles on it.
        loop {
            let first = self.count;
            self.list_awake(editor.view());
            let jobs = &mut self.jobs[first..self.count];
            if jobs.is_empty() {
                return;
            }
            jobs.iter_mut().for_each(|job| job.state = editor.take_vehicle_state(job.vehicle));
            let view = editor.view();
            scheduler.for_chunks(jobs, GRAIN, |_, jobs| {
                jobs.iter_mut()
                    .for_each(|job| job.solve.run(view, simd, view.store.vehicle(job.vehicle), &mut job.state));
            });
            jobs.iter_mut().for_each(|job| editor.put_vehicle_state(job.vehicle, std::mem::take(&mut job.state)));
            jobs.iter().for_each(|job| job.solve.apply(editor, &mut self.couplings));
            editor.link_constraints(link);
        }
    }

    /// Just after the solver, takes its wheels back.
    pub fn uncouple(&mut self, editor: &mut Editor<'_, D>) {
        self.couplings.clear(editor.lend().solver);
    }

    /// Once the chassis have moved for good, brings the wheels along.
    pub fn follow(&mut self, editor: &mut Editor<'_, D>) {
        for Job { vehicle, solve, .. } in &mut self.jobs[..self.count] {
            let mut state = editor.take_vehicle_state(*vehicle);
            solve.follow(editor.view(), editor.view().store.vehicle(*vehicle), &mut state);
            editor.put_vehicle_state(*vehicle, state);
        }
    }

    fn list_awake(&mut self, View { store, trackers, .. }: View<'_, D>) {
        for (key, vehicle) in store.vehicles().iter() {
            let (tracker, is_listed) = (&trackers[vehicle.body()], &mut self.is_listed[key.index as usize]);
            if tracker.is_loose() && tracker.is_awake() && !std::mem::replace(is_listed, true) {
                self.jobs.resize_with(self.jobs.len().max(self.count + 1), Job::default);
                self.jobs[self.count].vehicle = key.index;
                self.count += 1;
            }
        }
    }
}
