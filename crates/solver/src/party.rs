//! A few islands that a world steps by themselves, through part of a step, with the direct solver.

use crate::context::Records;
use crate::direct::{Island, Stepper};
use crate::graph::Entry;
use crate::settings::Tuning;
use crate::{
    AxisState, BodyState, ConstraintKind, Findings, FluidImpulses, Impulses, Loads, Method, Settings, Solver,
    SolverSpace,
};
use scruff_math::Simd;
use std::sync::{Mutex, PoisonError};

/// Awake dynamic bodies, with the linked constraints that act on them.
#[derive(Debug, Default)]
pub struct Party<S: SolverSpace> {
    bodies: Vec<u32>,
    constraints: Vec<(ConstraintKind, Entry)>,
    island: Island,
    stepper: Stepper<S>,
    findings: Findings,
    /// What a step overwrites, as it was when the party was formed.
    states: Vec<BodyState<S>>,
    contacts: Vec<(u32, Impulses<S>)>,
    immersions: Vec<(u32, FluidImpulses<S>)>,
    joints: Vec<(u32, Loads<S>)>,
    axes: Vec<AxisState>,
}

impl<S: SolverSpace> Party<S> {
    /// Each constraint is its kind, its index and its bodies.
    pub fn form(
        &mut self,
        solver: &Solver<S>,
        bodies: &[u32],
        constraints: impl Iterator<Item = (ConstraintKind, u32, [u32; 2])>,
    ) {
        bodies.clone_into(&mut self.bodies);
        self.states.clear();
        self.states.extend(bodies.iter().map(|&body| *solver.body(body)));
        self.constraints.clear();
        self.contacts.clear();
        self.immersions.clear();
        self.joints.clear();
        self.axes.clear();
        for (kind, id, bodies) in constraints {
            self.constraints.push((kind, Entry { id, bodies, layout: solver.layout_code(kind, id) }));
            match kind {
                ConstraintKind::Contact => self.contacts.push((id, solver.contact(id).impulses)),
                ConstraintKind::Fluid => self.immersions.push((id, solver.immersion(id).impulses)),
                ConstraintKind::Joint => {
                    self.joints.push((id, solver.joint(id).loads));
                    self.axes.extend_from_slice(solver.joints.states(id));
                }
            }
        }
    }

    /// Moves it through `share` of a step, from where it was formed. Kinematic bodies act, but stay where they are. It
    /// gives how often a speed limit acted.
    pub fn step(&mut self, solver: &mut Solver<S>, settings: &Settings<S>, share: f32, simd: Simd) -> usize {
        self.restore(solver);
        let (tuning, findings) = (Tuning::new(settings, Method::PLAIN), Mutex::new(std::mem::take(&mut self.findings)));
        let (records, graph) = Records::share(solver, &tuning, simd, &findings);
        self.island.gather(&self.bodies, &self.constraints, graph, &records);
        self.stepper.step(&mut self.island, usize::MAX, share.into(), &records);
        let scratch = &mut self.findings;
        *scratch = findings.into_inner().unwrap_or_else(PoisonError::into_inner);
        scratch.overloaded.clear();
        scratch.touch_changes.clear();
        std::mem::take(&mut scratch.speed_limits)
    }

    fn restore(&self, solver: &mut Solver<S>) {
        self.bodies.iter().zip(&self.states).for_each(|(&body, state)| *solver.body_mut(body) = *state);
        self.contacts.iter().for_each(|&(id, impulses)| solver.contact_mut(id).impulses = impulses);
        self.immersions.iter().for_each(|&(id, impulses)| solver.immersion_mut(id).impulses = impulses);
        let mut axes = self.axes.iter();
        for &(id, loads) in &self.joints {
            solver.joint_mut(id).loads = loads;
            solver.joints.states_mut(id).iter_mut().zip(&mut axes).for_each(|(state, saved)| *state = *saved);
        }
    }
}
