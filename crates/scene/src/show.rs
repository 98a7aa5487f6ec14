//! Shows a run: its names and what went wrong, in a picture or a replay.

use crate::error::Result;
use crate::ids::Sort;
use crate::{Report, Simulation};
use scruff_replay::{Mark, Picture, Recorder};
use scruff_world::{BodyId, Dim};
use std::borrow::Cow;

/// A failed expectation, or the error that ended a run.
pub(crate) struct Failure {
    pub step: u32,
    text: String,
    body: Option<BodyId>,
}

/// What went wrong in a run that has ended, earliest first.
pub(crate) fn failures<D: Dim>(simulation: &Simulation<D>, outcome: &Result<Report>) -> Vec<Failure> {
    let id = |name: &str| simulation.ids.get(simulation.names().find(Sort::Body, name)?);
    let mut failures: Vec<_> = match outcome {
        Ok(report) => report
            .failures()
            .map(|check| Failure { step: check.step(), text: check.to_string(), body: check.body().and_then(id) })
            .collect(),
        Err(error) => vec![Failure { step: simulation.steps(), text: error.to_string(), body: None }],
    };
    failures.sort_by_key(|failure| failure.step);
    failures
}

/// Every body that has been added so far.
fn named_bodies<D: Dim>(simulation: &Simulation<D>) -> impl Iterator<Item = (BodyId, Cow<'_, str>)> {
    let names = simulation.names().all(Sort::Body).enumerate();
    names.filter_map(|(number, name)| Some((simulation.ids.get(number)?, name)))
}

/// Gives `recorder` a run's title, its names and its failures.
pub(crate) fn annotated<D: Dim>(recorder: Recorder, ended: &Simulation<D>, failures: &[Failure]) -> Recorder {
    let mut recorder = recorder.title(ended.scene.title());
    named_bodies(ended).for_each(|(body, name)| recorder.name(body, name));
    for Failure { step, text, body } in failures {
        recorder.mark(body.iter().copied().fold(Mark::failure(text).step((*step).into()), Mark::body));
    }
    recorder
}

/// Whether `recorder` has lost steps, some of which may have been near a failure.
pub(crate) fn has_gaps(recorder: &Recorder) -> bool {
    recorder.steps().zip(recorder.steps().skip(1)).any(|(step, next)| next > step + 1)
}

/// The world as it is, with the failures of this step.
pub(crate) fn picture<D: Dim>(simulation: &Simulation<D>, failures: &[Failure]) -> Picture {
    let step = simulation.steps();
    let mut caption = format!("{}, step {step}", simulation.scene.title());
    let mut picture = Picture::new(simulation.world());
    for failure in failures.iter().filter(|failure| failure.step == step) {
        caption.extend(["\n", &failure.text]);
        picture = failure.body.into_iter().fold(picture, Picture::highlight);
    }
    named_bodies(simulation).fold(picture.caption(caption), |picture, (body, name)| picture.name(body, name))
}
