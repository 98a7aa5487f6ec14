//! The order of a step's phases. Each is the work of another module, whose arguments here show what it may touch.

mod report;

pub use report::{StepPhase, StepReport};

use crate::base::Dim;
use crate::bounds::Finalized;
use crate::ccd::Ccd;
use crate::character::Riders;
use crate::contact::{NarrowScratch, NewPairScratch, Touches};
use crate::edit::Editor;
use crate::events::{Audience, Delivery, History, Questions};
use crate::island::{LinkScratch, SleepScratch};
use crate::parts::Parts;
use crate::vehicle::Fleet;
use report::Stopwatch;
use scruff_math::Simd;
use scruff_solver::ConstraintKind;
use scruff_tasks::Scheduler;

/// Memory that steps reuse. It holds nothing from one to the next.
#[derive(Default)]
pub(crate) struct StepScratch<D: Dim> {
    riders: Riders<D>,
    fleet: Fleet<D>,
    new_pairs: NewPairScratch,
    narrow: NarrowScratch<D>,
    questions: Questions<D>,
    link: LinkScratch,
    solver: scruff_solver::Workspace,
    solved: scruff_solver::Findings,
    finalized: Finalized,
    ccd: Ccd<D>,
    sleep: SleepScratch,
    delivery: Delivery<D>,
    touches: Touches<D>,
}

/// The world that is stepped. It is borrowed anew after each phase that calls the user's code.
pub(crate) trait Host<D: Dim>: Audience<D> {
    fn step_parts(&mut self) -> StepParts<'_, D>;
}

/// What a step borrows of its world.
pub(crate) struct StepParts<'a, D: Dim> {
    pub parts: &'a mut Parts<D>,
    pub history: &'a mut History<D>,
    pub scheduler: &'a mut Scheduler,
    pub simd: Simd,
}

pub(crate) fn take_step<D: Dim>(host: &mut impl Host<D>, scratch: &mut StepScratch<D>, dt: f32) -> StepReport {
    let (mut report, mut clock) = (StepReport::default(), Stopwatch::start());
    let StepParts { parts, scheduler, simd, .. } = host.step_parts();
    scheduler.take_shared_time();
    parts.editor().begin_step(dt);
    scratch.riders.launch(&mut parts.editor(), dt);
    let Parts { store, solver, bounds, pairs, .. } = parts;
    report.pairs_rationed = pairs.find_new(store, bounds, &mut scratch.new_pairs, scheduler, simd);
    clock.lap(StepPhase::BroadPhase, &mut report);

    report.pairs_measured =
        pairs.narrow_phase(store, solver, bounds, &mut scratch.touches, &mut scratch.narrow, scheduler, simd);
    report.pairs = pairs.len();
    scratch.riders.fit_contacts(&mut parts.editor());
    scratch.questions.ask_about_pairs(host, &mut scratch.touches.candidates);
    clock.lap(StepPhase::NarrowPhase, &mut report);

    let StepParts { parts, scheduler, .. } = host.step_parts();
    parts.islands_mut().link_constraints(&mut scratch.link);
    clock.lap(StepPhase::Islands, &mut report);

    scratch.fleet.drive(&mut parts.editor(), &mut scratch.link, scheduler, simd);
    solve(parts, scratch, scheduler, simd, &mut report);
    scratch.fleet.uncouple(&mut parts.editor());
    parts.editor().end_aims();
    clock.lap(StepPhase::Solver, &mut report);

    parts.bounds.finalize_bodies(&parts.store, &parts.solver, parts.islands.awake(), scheduler, &mut scratch.finalized);
    scratch.riders.carry(&mut parts.editor(), &mut scratch.finalized.fast, scheduler, simd);
    clock.lap(StepPhase::Bounds, &mut report);

    report.swept_bodies =
        scratch.ccd.find_impacts(parts.view(), &mut scratch.finalized.fast, &mut scratch.touches.sunk, scheduler, simd);
    retake_steps(host, scratch, simd, &mut report);
    ask_about_impacts(host, scratch, simd);
    let StepParts { parts, history, scheduler, .. } = host.step_parts();
    scratch.ccd.resolve(&mut parts.editor(), &mut scratch.touches, &mut scratch.finalized.failed, simd);
    scratch.riders.settle(&mut parts.editor(), &mut scratch.touches);
    scratch.fleet.follow(&mut parts.editor());
    parts.editor().end_forces();
    clock.lap(StepPhase::Sweeps, &mut report);

    history.record_touches(&parts.store, &parts.solver, &mut parts.pairs, &mut scratch.touches, scheduler);
    clock.lap(StepPhase::Events, &mut report);

    remove_failures(&mut parts.editor(), scratch, &mut report);
    parts.islands_mut().put_islands_to_sleep(&mut scratch.finalized.drowsy, &mut scratch.sleep);
    clock.lap(StepPhase::Islands, &mut report);

    scratch.delivery.deliver(host);
    clock.lap(StepPhase::Events, &mut report);

    report.shared_time = host.step_parts().scheduler.take_shared_time();
    report
}

fn solve<D: Dim>(
    parts: &mut Parts<D>,
    scratch: &mut StepScratch<D>,
    scheduler: &mut Scheduler,
    simd: Simd,
    report: &mut StepReport,
) {
    let Parts { store, solver, pairs, islands, .. } = parts;
    for (body, method) in scratch.touches.requests.drain(..) {
        if solver.is_awake(body) {
            solver.request_method(body, method);
        }
    }
    solver.step(
        &store.settings().for_solver(store.last_dt()),
        simd,
        scheduler,
        &mut scratch.solver,
        &mut scratch.solved,
    );
    scratch
        .touches
        .candidates
        .extend(scratch.solved.touch_changes.drain(..).map(|contact| pairs.contact_head(contact).pair));
    pairs.find_breaches(solver, &mut scratch.touches.candidates);

    report.awake_bodies = islands.awake().len();
    report.contacts = solver.linked_count(ConstraintKind::Contact);
    report.joints = solver.linked_count(ConstraintKind::Joint);
    report.speed_limits = std::mem::take(&mut scratch.solved.speed_limits);
}

/// Takes the step again for the small islands whose sweeps found fault with it.
fn retake_steps<D: Dim>(host: &mut impl Host<D>, scratch: &mut StepScratch<D>, simd: Simd, report: &mut StepReport) {
    let StepScratch { ccd, questions, touches, .. } = scratch;
    while let Some(retake) = ccd.next_retake(&mut host.step_parts().parts.editor(), simd) {
        loop {
            let pairs = retake.collide(&mut host.step_parts().parts.editor(), touches, simd);
            questions.ask_about_some(host, pairs, &mut touches.candidates);
            if !retake.advance(&mut host.step_parts().parts.editor(), &mut scratch.solved, simd) {
                break;
            }
        }
    }
    report.speed_limits += std::mem::take(&mut scratch.solved.speed_limits);
}

/// Lets pre listeners have fast bodies pass through what they hit.
fn ask_about_impacts<D: Dim>(host: &mut impl Host<D>, scratch: &mut StepScratch<D>, simd: Simd) {
    while let Some(impact) = scratch.ccd.pending_impact() {
        if scratch.questions.ignores_impact(host, &impact) {
            scratch.ccd.ignore_impact(host.step_parts().parts.view(), simd);
        } else {
            scratch.ccd.confirm_impact();
        }
    }
}

/// Breaks the overloaded joints, and sets aside the bodies whose numbers ceased to be finite.
fn remove_failures<D: Dim>(editor: &mut Editor<'_, D>, scratch: &mut StepScratch<D>, report: &mut StepReport) {
    scratch.solved.overloaded.sort_unstable();
    scratch.solved.overloaded.dedup();
    // A step that was retaken may have spared one.
    scratch.solved.overloaded.retain(|&joint| editor.view().solver.joint(joint).is_overloaded());
    scratch.solved.overloaded.drain(..).for_each(|joint| editor.break_joint(joint));
    scratch.finalized.failed.sort_unstable();
    scratch.finalized.failed.dedup();
    for body in scratch.finalized.failed.drain(..) {
        report.set_aside.push(editor.view().store.body_id(body));
        editor.set_aside(body);
    }
}
