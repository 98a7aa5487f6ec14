//! The constraint solver of scruff. It knows no shape. This crate serves `scruff-world` and is no part of the API.
//!
//! An island that iteration would leave soft is solved directly. Other constraints are coloured so that no two of a
//! colour share a dynamic body, and solved eight at a time. Only islands and colours decide the result: lanes, groups
//! and threads are layout, and never reach it. `docs/solver.md` explains both methods.
//!
//! | Read | For |
//! | --- | --- |
//! | `interface` | what a world does with a [`Solver`] between steps |
//! | `graph` | what is awake, its colours, its groups and their islands |
//! | `method` | which solver each island gets |
//! | `direct`, `party` | the direct solver, and how a world has it retake part of a step |
//! | `group_step` | the order of the iterative solver's passes |
//! | `body`, `integrate`, `pair` | bodies in lanes, and how they move |
//! | `softness`, `contact`, `joint`, `fluid` | each kind of constraint, with its equations |
//! | `table` | the one rule that lets threads share records |

mod body;
mod contact;
mod context;
mod direct;
mod finish;
mod fluid;
mod graph;
mod group_step;
mod gyroscope;
mod integrate;
mod interface;
mod joint;
mod method;
mod pair;
mod party;
mod pool;
mod schedule;
mod settings;
mod softness;
mod space;
mod table;

pub use body::{BodyParams, BodyState};
pub use contact::{Contact, Impulses, Patch, ROCKING_IMPACT, Surface};
pub use fluid::{FluidImpulses, FormDrag, Immersion};
pub use graph::{Color, ConstraintKind, SMALL_ISLAND, SMALL_ISLAND_CONTACTS, Seat};
pub use joint::{
    AxisSettings, AxisState, Coordinate, Joint, JointLayout, Joints, Loads, Mounting, NO_LIMIT, Reaction, Transmission,
    UNLIMITED,
};
pub use method::Method;
pub use party::Party;
pub use settings::Settings;
pub use space::SolverSpace;

use context::Records;
use graph::{Graph, Group};
use group_step::GroupScratch;
use method::Planner;
use scruff_math::{Kernel, Simd, Wide, clone_in_place};
use scruff_tasks::{PerWorker, Scheduler};
use settings::Tuning;
use std::any::Any;
use std::sync::{Mutex, PoisonError};

clone_in_place! {
    /// Bodies and constraints, by index. `interface.rs` has all that can be done to them between steps.
    #[derive(Debug, Default)]
    pub struct Solver<S: SolverSpace> {
        /// Where each body is and how it moves.
        states: Vec<BodyState<S>>,
        /// How each body answers forces.
        params: Vec<BodyParams<S>>,
        /// Contact manifolds.
        contacts: Vec<Contact<S>>,
        free_contacts: Vec<u32>,
        /// Joints.
        joints: Joints<S>,
        /// Overlaps with fluids.
        immersions: Vec<Immersion<S>>,
        free_immersions: Vec<u32>,
        /// What is awake, and its colours.
        graph: Graph,
    }
}

/// Memory that steps reuse. It holds nothing from one to the next.
#[derive(Debug, Default)]
pub struct Workspace {
    /// The caller's also serves the groups that all threads share.
    own: PerWorker<AnyScratch>,
    planner: AnyScratch,
    chosen: Vec<(u32, Method, bool)>,
    island_search: PerWorker<graph::IslandSearch>,
    small_groups: Vec<usize>,
    refined: graph::RefinedGroups,
    sorting: graph::Sorting,
}

/// Rows are typed by their space, and by their instruction set, which is chosen at run time.
#[derive(Debug, Default)]
struct AnyScratch(Option<Box<dyn Any + Send + Sync>>);

impl AnyScratch {
    fn get<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        if !self.0.as_ref().is_some_and(|any| any.is::<T>()) {
            self.0 = Some(Box::<T>::default());
        }
        self.0.as_mut().and_then(|any| any.downcast_mut()).expect("it has just been given that type")
    }
}

/// What a step found. The lists are in no order, and are the caller's to empty.
#[derive(Debug, Default)]
pub struct Findings {
    /// Joints loaded past their strength.
    pub overloaded: Vec<u32>,
    /// Contacts that began or ceased to touch.
    pub touch_changes: Vec<u32>,
    /// How often a speed limit slowed a body.
    pub speed_limits: usize,
}

impl<S: SolverSpace> Solver<S> {
    /// Moves every awake body through one step.
    pub fn step(
        &mut self,
        settings: &Settings<S>,
        simd: Simd,
        scheduler: &mut Scheduler,
        workspace: &mut Workspace,
        findings: &mut Findings,
    ) {
        self.graph.tidy();
        if scheduler.threads() > 1 {
            self.graph.localize(&self.states, scheduler, &mut workspace.sorting);
        }
        let shared = Mutex::new(std::mem::take(findings));
        S::run_step(simd, Step { solver: self, settings, simd, scheduler, workspace, findings: &shared });
        *findings = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
    }
}

/// A step to take.
pub struct Step<'a, S: SolverSpace> {
    solver: &'a mut Solver<S>,
    settings: &'a Settings<S>,
    simd: Simd,
    scheduler: &'a mut Scheduler,
    workspace: &'a mut Workspace,
    findings: &'a Mutex<Findings>,
}

impl<S: SolverSpace> Step<'_, S> {
    /// Chooses each island's method, and steps those of the direct solver. It gives a bit for each method in use.
    #[inline(never)]
    fn plan(&mut self) -> u8 {
        let Self { solver, settings, simd, scheduler, workspace, findings } = self;
        let Workspace { planner, chosen, island_search, .. } = workspace;
        solver.graph.find_islands(scheduler, island_search);
        let tuning = Tuning::new(settings, Method::PLAIN);
        let (records, graph) = Records::share(solver, &tuning, *simd, findings);
        planner.get::<Planner<S>>().step(graph, &records, scheduler, chosen);
        solver.graph.assign_methods(chosen);
        chosen.drain(..).fold(Method::PLAIN.bit(), |methods, (_, method, _)| methods | method.bit())
    }

    /// Large groups are shared by all threads, one after another. Each small one goes through all its
    /// substeps on one thread, inside that thread's cache and with no waiting.
    fn iterate<W: Wide>(&mut self, method: Method) {
        let Self { solver, settings, simd, scheduler, workspace, findings } = self;
        let Workspace { own, small_groups, refined, .. } = workspace;
        let (tuning, threads) = (Tuning::new(settings, method), scheduler.threads());
        if method != Method::PLAIN {
            solver.graph.pack_refined(method, threads, refined);
        }
        let (records, graph) = Records::share(solver, &tuning, *simd, findings);
        let groups = if method == Method::PLAIN { graph.groups() } else { refined.groups() };
        let total_work: usize = groups.iter().map(Group::work).sum();

        small_groups.clear();
        for (index, group) in groups.iter().enumerate().filter(|(_, group)| group.has(method)) {
            if group.is_shared(total_work, threads) {
                own.callers().get::<GroupScratch<S, W>>().step(group, &records, scheduler);
            } else {
                small_groups.push(index);
            }
        }
        let grain = Group::grain(total_work * method.refinement() as usize);
        scheduler.for_ranges_with(small_groups.len(), grain, own, |range, own| {
            let scratch = own.get::<GroupScratch<S, W>>();
            for &index in &small_groups[range] {
                scratch.step(&groups[index], &records, &mut Scheduler::alone());
            }
        });
        solver.graph.unpack_refined(refined);
    }
}

impl<S: SolverSpace> Kernel for Step<'_, S> {
    type Output = ();

    /// The plain method comes last. It moves kinematic bodies, which the others must see as the step began.
    fn run<W: Wide>(mut self) {
        let methods = self.plan();
        Method::iterative()
            .rev()
            .filter(|method| methods & method.bit() != 0)
            .for_each(|method| self.iterate::<W>(method));
    }
}
