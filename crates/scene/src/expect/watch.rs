//! Checks expectations as a run goes. A step that none of them names costs two comparisons.

use super::quantity::{Value, scalar};
use super::{Check, CountedPair, Expectation, Subject, Verdict, pair};
use crate::format::expectation::Extreme;
use crate::format::values::NAME;
use crate::ids::Sort;
use crate::names::Names;
use crate::state::StepView;
use std::cmp::Reverse;
use std::collections::HashMap;

#[derive(Debug)]
pub(crate) struct Watch<'a> {
    names: &'a Names,
    tallies: Vec<Tally<'a>>,
    /// The tallies whose first step is still to come, soonest last.
    waiting: Vec<usize>,
    /// The tallies that measure bodies at every step just now.
    measuring: Vec<usize>,
    /// The tallies that have begun to count a pair's events.
    counting: HashMap<CountedPair, Vec<usize>>,
    /// The last step whose events any of those counts.
    counting_until: Option<u32>,
    /// What `*` stands for.
    dynamic_bodies: Vec<usize>,
}

/// What has been seen for one expectation.
#[derive(Debug)]
struct Tally<'a> {
    expectation: &'a Expectation,
    window: [u32; 2],
    started: bool,
    /// The sample that decides it so far.
    deciding: Option<Sample>,
    /// It has failed, whatever later steps show.
    failed: bool,
    events: u64,
}

#[derive(Debug)]
struct Sample {
    /// `None` if there was nothing to measure.
    value: Option<Value>,
    body: Option<usize>,
    step: u32,
    /// The sample with the lowest rank decides.
    rank: f64,
}

impl<'a> Watch<'a> {
    /// Watches the expectations that begin at step `start` or later, in a run that ends at step `end`.
    pub fn new(expectations: &'a [Expectation], names: &'a Names, start: u32, end: u32, scene_end: u32) -> Self {
        let tally = |expectation: &'a Expectation| {
            let window = expectation.window(end, scene_end);
            Tally { expectation, window, started: false, deciding: None, failed: false, events: 0 }
        };
        let tallies: Vec<Tally> = expectations.iter().map(tally).collect();
        let mut waiting: Vec<usize> = (0..tallies.len()).filter(|&index| tallies[index].window[0] >= start).collect();
        waiting.sort_by_key(|&index| Reverse(tallies[index].window[0]));
        let has_star = expectations.iter().any(|expectation| matches!(expectation.subject, Subject::EveryBody(_)));
        let dynamic_bodies = if has_star { names.dynamic_bodies().collect() } else { Vec::new() };
        Self {
            names,
            tallies,
            waiting,
            measuring: Vec::new(),
            counting: HashMap::new(),
            counting_until: None,
            dynamic_bodies,
        }
    }

    pub fn observe(&mut self, view: &dyn StepView) {
        let step = view.step();
        while let Some(index) = self.waiting.pop_if(|index| self.tallies[*index].window[0] <= step) {
            let tally = &mut self.tallies[index];
            tally.started = true;
            if let Subject::Events(pair, _) = tally.expectation.subject {
                self.counting.entry(pair).or_default().push(index);
                self.counting_until = self.counting_until.max(Some(tally.window[1]));
            } else {
                self.measuring.push(index);
            }
        }
        self.measuring.retain(|&index| {
            let tally = &mut self.tallies[index];
            tally.measure(view, &self.dynamic_bodies);
            !tally.failed && step < tally.window[1]
        });
        if self.counting_until >= Some(step) {
            self.count(view);
        }
    }

    fn count(&mut self, view: &dyn StepView) {
        for event in view.events() {
            let pairs = [pair(Sort::Shape, event.shapes), pair(Sort::Body, event.bodies)];
            for &index in pairs.iter().filter_map(|pair| self.counting.get(pair)).flatten() {
                let tally = &mut self.tallies[index];
                if let Subject::Events(_, filter) = tally.expectation.subject
                    && view.step() <= tally.window[1]
                    && filter.admits(&event)
                {
                    tally.count(view.step());
                }
            }
        }
    }

    /// Every expectation's outcome, in a run that reached step `reached`.
    pub fn checks(&self, reached: u32) -> Vec<Check> {
        self.tallies.iter().map(|tally| tally.check(self.names, reached)).collect()
    }
}

impl Tally<'_> {
    fn measure(&mut self, view: &dyn StepView, dynamic_bodies: &[usize]) {
        let (step, subject) = (view.step(), self.expectation.subject);
        match subject {
            Subject::Body(body, _) => self.take(subject.measure(view), Some(body), step),
            Subject::EveryBody(quantity) => {
                for &body in dynamic_bodies {
                    if let Some(value) = Subject::Body(body, quantity).measure(view) {
                        self.take(Some(value), Some(body), step);
                    }
                }
            }
            Subject::Joint(..) => self.take(subject.measure(view), None, step),
            Subject::Distance(bodies) => {
                let absent = bodies.into_iter().find(|&body| view.body(body).is_none());
                self.take(subject.measure(view), absent, step);
            }
            Subject::Events(..) => {}
        }
    }

    fn take(&mut self, value: Option<Value>, body: Option<usize>, step: u32) {
        if self.failed {
            return;
        }
        let margin = value.as_ref().map_or(f64::NEG_INFINITY, |value| self.expectation.bound.margin(value));
        let rank = match (self.expectation.over, &value) {
            (Some(extreme), Some(value)) if margin.is_finite() => {
                if extreme == Extreme::Least {
                    value[0]
                } else {
                    -value[0]
                }
            }
            _ => {
                self.failed = margin < 0.0;
                margin
            }
        };
        if self.deciding.as_ref().is_none_or(|deciding| rank < deciding.rank) {
            self.deciding = Some(Sample { value, body, step, rank });
        }
    }

    /// Counts an event, and notes the step of the first that is one too many.
    fn count(&mut self, step: u32) {
        let margin = |count: u64| self.expectation.bound.margin(&scalar(count as f64));
        self.events += 1;
        if margin(self.events) < 0.0 && margin(self.events - 1) >= 0.0 {
            self.deciding = Some(Sample { value: None, body: None, step, rank: 0.0 });
        }
    }

    fn value(&self) -> Option<Value> {
        match self.expectation.subject {
            Subject::Events(..) => Some(scalar(self.events as f64)),
            _ => self.deciding.as_ref()?.value.clone(),
        }
    }

    /// Whether no later step could bring `value` back within the bound: a count or a greatest value only rises, and a
    /// least one only falls.
    fn is_beyond_recall(&self, value: &Value) -> bool {
        let Expectation { subject, over, bound, .. } = self.expectation;
        let [least, most] = bound.range();
        bound.margin(value) < 0.0
            && match (subject, over) {
                (Subject::Events(..), _) | (_, Some(Extreme::Greatest)) => value[0] > most,
                (_, Some(Extreme::Least)) => value[0] < least,
                _ => false,
            }
    }

    fn verdict(&self, reached: u32) -> Verdict {
        match self.value() {
            _ if self.failed => Verdict::Failed,
            Some(value) if self.started && self.is_beyond_recall(&value) => Verdict::Failed,
            _ if !self.started || reached < self.window[1] => Verdict::Skipped,
            Some(value) if self.expectation.bound.margin(&value) < 0.0 => Verdict::Failed,
            _ => Verdict::Held,
        }
    }

    fn check(&self, names: &Names, reached: u32) -> Check {
        let (expectation, [first, last]) = (self.expectation, self.window);
        let (value, verdict) = (self.value(), self.verdict(reached));
        let step = self.deciding.as_ref().map_or(last.min(reached), |sample| sample.step);
        let (node, subject) = (names.document.node(expectation.node), expectation.subject_words(names));
        let when = if first == last { format!("at step {last}") } else { format!("in steps {first} to {last}") };
        Check {
            expected: format!("{subject} to be {} {when}", expectation.bound),
            name: node.get(NAME).map_or(subject, |name| name.text().into()),
            is_named: node.has(NAME),
            verdict,
            seen: value.filter(|_| verdict != Verdict::Skipped).map(|value| expectation.bound.show(&value)),
            body: self.deciding.as_ref().and_then(|sample| sample.body).map(|body| names.name(Sort::Body, body).into()),
            step,
            place: (verdict == Verdict::Failed).then(|| node.place()),
        }
    }
}
