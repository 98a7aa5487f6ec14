//! What went wrong in a run, and which things had a part in it.

use crate::expect::History;
use crate::format::joint;
use crate::ids::Sort;
use crate::names::Names;
use crate::state::StepView;
use crate::{Report, SceneError, Simulation, Verdict};
use scruff_world::Dim;

/// A failed expectation, or the error that ended a run.
pub(crate) struct Failure<'a> {
    pub step: u32,
    pub text: String,
    pub is_error: bool,
    /// By their numbers in the scene, the main ones first.
    pub things: Vec<(Sort, usize)>,
    pub history: Option<History<'a>>,
}

impl<'a> Failure<'a> {
    /// Those of a run that has ended, earliest first. It ran, or was to run, to step `end`.
    pub fn all<D: Dim>(ended: &'a Simulation<D>, report: &Report, error: Option<&SceneError>, end: u32) -> Vec<Self> {
        let (scene, names) = (&ended.scene, ended.names());
        let failed = report.checks().iter().enumerate().filter(|(_, check)| check.verdict() == Verdict::Failed);
        let failed = failed.map(|(index, check)| {
            let body = check.body().and_then(|name| names.find(Sort::Body, name));
            // The checks that follow the scene's own are of bodies that ceased to be finite.
            let history = scene.0.expectations.get(index).map(|expectation| {
                History::new(expectation, names, expectation.window(end, scene.steps()), check.step(), body)
            });
            let things =
                history.as_ref().map_or(Vec::from_iter(body.map(|body| (Sort::Body, body))), History::subjects);
            Self { step: check.step(), text: check.to_string(), is_error: false, things, history }
        });
        let error = error.map(|error| {
            let things = ended.refused.into_iter().collect();
            Self { step: ended.steps(), text: error.to_string(), is_error: true, things, history: None }
        });
        let mut failures: Vec<_> = failed.chain(error).collect();
        for failure in &mut failures {
            let bodies: Vec<_> = failure.things.iter().flat_map(|&thing| joined_bodies(names, thing)).collect();
            failure.things.extend(bodies);
            // A caption has no room for the scene's folders.
            if let Some(rest) = failure.text.strip_prefix(&names.document.name) {
                failure.text = format!("{}{rest}", scene.title());
            }
        }
        failures.sort_by_key(|failure| failure.step);
        failures
    }

    /// If `view` is of its step, adds the other bodies that break an expectation of every body.
    pub fn find_other_bodies(&mut self, view: &dyn StepView) {
        if let Some(history) = self.history.as_ref().filter(|_| view.step() == self.step && self.things.len() == 1) {
            self.things.extend(history.other_bodies(view).map(|body| (Sort::Body, body)));
        }
    }
}

fn joined_bodies(names: &Names, (sort, number): (Sort, usize)) -> impl Iterator<Item = (Sort, usize)> {
    let joint = (sort == Sort::Joint).then(|| names.node(sort, number));
    let bodies = joint.into_iter().flat_map(|joint| joint.list(joint::BODIES));
    bodies.filter_map(|name| Some((Sort::Body, names.find(Sort::Body, &name.text())?)))
}
