//! The method for one island: the cheapest that holds it, among those that cannot stall.
//!
//! The direct solver is exact, and cheap for mechanisms and thin stacks. But it factors its matrix anew whenever
//! contacts open, close or slip, which a heap's do all the time. A heap takes more substeps instead: twice as many make
//! its contacts four times as stiff.

use super::Method;
use super::census::{Census, EVEN_MASSES, ROTOR_BODIES, widened};
use crate::context::Records;
use crate::direct::is_in_reach;
use crate::graph::{Entry, MAX_ISLAND_WORK, Outline};
use crate::{ConstraintKind, JointLayout, SolverSpace};
use scruff_math::prelude::*;

/// A mechanism of more bodies than this is too long for iteration to pass a load along.
const SHORT_MECHANISM: u32 = 16;

/// The contacts that the direct solver takes in any island, in a mechanism or a stack that has begun to move, and in a
/// calm one that nothing else holds. Each link of a mechanism may have two more.
const FEW_CONTACTS: usize = 24;
const MECHANISM_CONTACTS: usize = 64;
const CALM_CONTACTS: usize = 256;

/// The products of blocks that a factorisation may take: so many for each body, and so many more.
const WORK_PER_BODY: usize = 16;
const SPARE_WORK: usize = 60_000;

/// A net of more loops than this is not worth ordering to find that out.
const MAX_JOINT_LOOPS: u32 = 1024;

/// Refinement aims for this share of the tolerated strain.
const MARGIN: f32 = 0.25;

#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    /// The work that a factorisation may take, if the direct solver is to be tried.
    pub budget: Option<usize>,
    /// What serves otherwise.
    pub iterative: Method,
    /// Whether it is a ragdoll that lies on something: a loose tree of limbs, which stops only by its joints' limits.
    pub is_limp: bool,
}

impl Choice {
    /// `constraints` are in the order of their kinds.
    pub fn of<S: SolverSpace>(
        census: &Census,
        outline: &Outline,
        constraints: &[(ConstraintKind, Entry)],
        records: &Records<S>,
    ) -> Self {
        let [joints, contacts, _] = outline.constraints.map(|count| count as usize);
        let (joints, contacts) = (&constraints[..joints], &constraints[joints..][..contacts]);
        let joints = || joints.iter().map(|(_, joint)| joint);
        let contacts = || contacts.iter().map(|(_, contact)| contact).filter(|contact| is_in_reach(contact, records));
        let strains = contacts().map(|contact| strain(census, contact, records));
        let strain =
            if census.may_bear_load() || !census.has_even_masses { strains.fold(0.0, Real::at_least) } else { 0.0 };
        let softness = (strain / census.tolerated_strain).at_least(census.overheight);
        let is_soft = softness > census.patience() || (census.has_small_parts && contacts().next().is_some());
        let are_limp = joints().all(|joint| is_limp(joint, records));
        let is_loaded = !are_limp
            || (!census.has_even_masses && !has_even_masses(joints().flat_map(|joint| joint.bodies), records));
        let is_mechanism = is_loaded
            || (census.has_joints && (is_unruly(census, outline) || joints().any(|joint| is_anchored(joint, records))));

        let finest = Method::iterative()
            .rfind(|method| outline.constraint_count() * method.refinement() as usize <= MAX_ISLAND_WORK);
        let finest = finest.unwrap_or(Method::PLAIN);
        let iterative = match () {
            () if is_loaded => finest,
            () if is_soft => refinement_for(softness, census.former).min(finest),
            () => Method::PLAIN,
        };
        let has_no_other_way = is_mechanism || census.is_thin || softness > stiffening(finest);
        let affordable_contacts = match () {
            () if census.is_calm && has_no_other_way => CALM_CONTACTS,
            () if is_mechanism || (census.is_thin && census.former == Method::DIRECT) => MECHANISM_CONTACTS,
            () => FEW_CONTACTS,
        } + 2 * outline.largest_mechanism as usize;
        let is_direct = census.requested == Method::DIRECT
            || (is_mechanism || is_soft)
                && outline.joint_loops <= MAX_JOINT_LOOPS
                // A mimic acts on four bodies, which only the direct solver can do.
                && (contacts().count() <= affordable_contacts || joints().any(|it| JointLayout(it.layout).is_mimic()));
        Self {
            budget: is_direct.then_some(WORK_PER_BODY * outline.bodies as usize + SPARE_WORK),
            iterative: iterative.max(census.requested.min(Method::FINE)),
            is_limp: are_limp
                && outline.largest_mechanism as usize > ROTOR_BODIES
                && outline.joint_loops == 0
                && contacts().next().is_some()
                && !joints().any(|joint| is_anchored(joint, records)),
        }
    }
}

fn stiffening(method: Method) -> f32 {
    (method.refinement() * method.refinement()) as f32
}

/// For contacts that are `softness` times too soft. A method that is one finer than that is kept, so that it rests.
fn refinement_for(softness: f32, former: Method) -> Method {
    let needed = Method::iterative().find(|&method| MARGIN * stiffening(method) >= softness).unwrap_or(Method::FINEST);
    if former.0 == needed.0 + 1 { former } else { needed }
}

/// Whether limp joints are too many, or spin too freely, for iteration.
fn is_unruly(census: &Census, outline: &Outline) -> bool {
    let spins_freely = census.spins && outline.constraints[ConstraintKind::Contact as usize] == 0;
    spins_freely || outline.joint_loops > 0 || outline.largest_mechanism > SHORT_MECHANISM
}

/// What a contact has or is about to have, by the plain method.
fn strain<S: SolverSpace>(census: &Census, entry: &Entry, records: &Records<S>) -> f32 {
    let (contact, tuning) = (records.contacts.get(entry.id), records.tuning);
    let bodies = || entry.bodies.into_iter().filter(|&body| records.members[body as usize].dynamic);
    let load = contact.impulses.normal.as_ref().iter().sum::<f32>() * tuning.inverse_h;
    let force = match () {
        () if !census.has_even_masses && !has_even_masses(bodies(), records) => {
            load.at_least(coming_load(entry, records))
        }
        // Impacts are left out by the bound of the weight, since they are over before a body can sink far.
        () if census.may_bear_load() => load.at_most(census.weight),
        () => return 0.0,
    };
    let strengths =
        bodies().map(|body| records.params.get(body)).map(|params| params.mass() * params.size(&tuning.settings));
    force / (strengths.fold(f32::MAX, Real::at_most) * tuning.contact_stiffness)
}

fn has_even_masses<S: SolverSpace>(bodies: impl Iterator<Item = u32>, records: &Records<S>) -> bool {
    let dynamic = bodies.filter(|&body| records.members[body as usize].dynamic);
    let [least, most] = dynamic.map(|body| records.params.get(body).mass()).fold([f32::MAX, 0.0], widened);
    most <= EVEN_MASSES * least
}

/// The force that would stop a contact's heavier body in this step, if the lighter one could not give way.
fn coming_load<S: SolverSpace>(entry: &Entry, records: &Records<S>) -> f32 {
    let (contact, settings) = (records.contacts.get(entry.id), &records.tuning.settings);
    let (states, params) =
        (entry.bodies.map(|body| *records.states.get(body)), entry.bodies.map(|body| records.params.get(body)));
    let (heavy, inward) = if params[0].mass() > params[1].mass() { (params[0], 1.0) } else { (params[1], -1.0) };
    let fall =
        inward * contact.patch.normal.dot(heavy.free_fall(settings.gravity) + heavy.force.times(heavy.inverse_mass));
    let closing = |point: usize| {
        (contact.approach(point, &states) - contact.impulses.separations[point].at_least(0.0) / settings.dt)
            / settings.dt
    };
    heavy.mass() * (fall + (0..contact.patch.count as usize).map(closing).fold(f32::MIN, Real::at_least))
}

fn is_anchored<S: SolverSpace>(entry: &Entry, records: &Records<S>) -> bool {
    entry.bodies.iter().any(|&body| !records.members[body as usize].dynamic)
}

/// Whether a joint only keeps a point together, with at most limits and a little friction.
fn is_limp<S: SolverSpace>(entry: &Entry, records: &Records<S>) -> bool {
    let (layout, settings) = (JointLayout(entry.layout), &records.tuning.settings);
    let own_torque = || {
        let params = records.params.get(entry.bodies[1]);
        params.mass() * settings.gravity.length() * params.size(settings)
    };
    let axes = if layout.drives() == 0 { &[] } else { records.axes(records.joints.get(entry.id)).1 };
    layout.is_swivel::<S>()
        && axes.iter().all(|axis| {
            let is_weak =
                axis.max_motor_force == 0.0 || (axis.speed == 0.0 && axis.max_motor_force < 0.25 * own_torque());
            axis.lower < axis.upper && !axis.has_spring() && !axis.has_own_load() && is_weak
        })
}
