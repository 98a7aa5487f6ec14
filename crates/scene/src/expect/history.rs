//! What a failed expectation measures at every step of its run, for a replay to plot.

use super::quantity::{ValueType, scalar};
use super::{Expectation, Subject};
use crate::ids::Sort;
use crate::names::Names;
use crate::state::StepView;
use scruff_replay::Plot;

pub(crate) struct History<'a> {
    expectation: &'a Expectation,
    names: &'a Names,
    /// The expectation's, with the body that failed in place of every body.
    subject: Subject,
    window: [u32; 2],
    events: usize,
    pub plot: Plot,
}

impl<'a> History<'a> {
    /// It failed at `step`, and `body` decided it.
    pub fn new(
        expectation: &'a Expectation,
        names: &'a Names,
        window: [u32; 2],
        step: u32,
        body: Option<usize>,
    ) -> Self {
        let subject = match (expectation.subject, body) {
            (Subject::EveryBody(quantity), Some(body)) => Subject::Body(body, quantity),
            (subject, _) => subject,
        };
        let bound = &expectation.bound;
        let words = Expectation { subject, over: None, ..expectation.clone() }.subject_words(names);
        let [least, most] = bound.range();
        let plot = Plot::new(bound.plotted_words(words)).bound(least, most);
        let plot = plot.steps(window[0].into(), window[1].into()).detail_at(step.into());
        let plot = if bound.value_type == ValueType::Flag { plot.flag() } else { plot };
        Self { expectation, names, subject, window, events: 0, plot }
    }

    pub fn subjects(&self) -> Vec<(Sort, usize)> {
        match self.subject {
            Subject::Body(body, _) => vec![(Sort::Body, body)],
            Subject::EveryBody(_) => Vec::new(),
            Subject::Joint(joint, _) => vec![(Sort::Joint, joint)],
            Subject::Distance(bodies) => bodies.map(|body| (Sort::Body, body)).into(),
            Subject::Events((sort, both), _) => both.map(|number| (sort, number)).into(),
        }
    }

    /// For an expectation of every body, the others that are out of its bound in `view`.
    pub fn other_bodies(&self, view: &dyn StepView) -> impl Iterator<Item = usize> {
        let both = match (self.expectation.subject, self.subject, self.expectation.over) {
            (Subject::EveryBody(_), Subject::Body(first, quantity), None) => Some((first, quantity)),
            _ => None,
        };
        both.into_iter().flat_map(move |(first, quantity)| {
            self.names.dynamic_bodies().filter(move |&body| {
                let value = Subject::Body(body, quantity).measure(view);
                body != first && value.is_some_and(|value| self.expectation.bound.margin(&value) < 0.0)
            })
        })
    }

    pub fn observe(&mut self, view: &dyn StepView) {
        let value = if let Subject::Events(pair, filter) = self.subject {
            if (self.window[0]..=self.window[1]).contains(&view.step()) {
                self.events += view.events().filter(|event| filter.admits(event) && event.is_between(pair)).count();
            }
            Some(scalar(self.events as f64))
        } else {
            self.subject.measure(view)
        };
        self.plot.push(view.step().into(), value.map(|value| self.expectation.bound.plotted(&value) as f32));
    }
}
