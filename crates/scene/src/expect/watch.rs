//! Checks expectations as a run goes. A step that none of them names costs two comparisons.

use super::quantity::{Value, distance, scalar, shown};
use super::{Check, CountedPair, Expectation, Subject, Verdict, pair};
use crate::format::expectation::{Extreme, Quantity};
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
                    && filter.begins == event.begins
                    && filter.interaction.is_none_or(|interaction| interaction == event.interaction)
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
        let step = view.step();
        let measure = |index, quantity: Quantity| {
            view.body(index).map(|body| quantity.measure(&body, view.first_placement(index)))
        };
        match self.expectation.subject {
            Subject::Body(index, quantity) => self.take(measure(index, quantity), Some(index), step),
            Subject::EveryBody(quantity) => {
                for (index, value) in
                    dynamic_bodies.iter().filter_map(|&index| Some((index, measure(index, quantity)?)))
                {
                    self.take(Some(value), Some(index), step);
                }
            }
            Subject::Joint(index, quantity) => self.take(quantity.measure(view.joint(index)), None, step),
            Subject::Distance(bodies) => {
                match bodies.map(|index| view.body(index).map(|body| shown(&body.placement.position))) {
                    [Some(a), Some(b)] => self.take(Some(scalar(distance(&a, &b))), None, step),
                    [first, _] => self.take(None, Some(bodies[usize::from(first.is_some())]), step),
                }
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

    fn verdict(&self, reached: u32) -> Verdict {
        match self.value() {
            _ if self.failed => Verdict::Failed,
            _ if !self.started || reached < self.window[1] => Verdict::Skipped,
            Some(value) if self.expectation.bound.margin(&value) < 0.0 => Verdict::Failed,
            _ => Verdict::Held,
        }
    }

    fn check(&self, names: &Names, reached: u32) -> Check {
        let (expectation, [first, last]) = (self.expectation, self.window);
        let (value, verdict) = (self.value(), self.verdict(reached));
        let step = self.deciding.as_ref().map_or(last, |sample| sample.step);
        let (node, subject) = (names.document.node(expectation.node), expectation.subject_words(names));
        let when = if first == last { format!("at step {last}") } else { format!("in steps {first} to {last}") };
        Check {
            expected: format!("{subject} to be {} {when}", expectation.bound),
            name: node.get(NAME).map_or(subject, |name| name.text().into()),
            verdict,
            seen: value.filter(|_| verdict != Verdict::Skipped).map(|value| expectation.bound.show(&value)),
            body: self.deciding.as_ref().and_then(|sample| sample.body).map(|body| names.name(Sort::Body, body).into()),
            step,
            place: (verdict == Verdict::Failed).then(|| node.place()),
        }
    }
}
