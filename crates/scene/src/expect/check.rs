//! How an expectation fared.

use crate::Place;
use crate::spelling::quoted;
use std::fmt;

/// Whether an expectation held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It held at every step that it names.
    Held,
    /// It did not.
    Failed,
    /// The run did not cover the steps that it names.
    Skipped,
}

/// One expectation's outcome. `Display` gives its `name`, what was expected, what was seen, and at which step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    pub(super) name: String,
    /// Whether the file gives that name.
    pub(super) is_named: bool,
    pub(super) expected: String,
    pub(super) verdict: Verdict,
    pub(super) seen: Option<String>,
    pub(super) body: Option<String>,
    pub(super) step: u32,
    pub(super) place: Option<Place>,
}

impl Check {
    /// The failure of what every scene expects without saying so: that `body` stays finite.
    pub(crate) fn not_finite(body: String, step: u32) -> Self {
        let (name, expected) = ("finite".to_owned(), "every body to stay finite".to_owned());
        Self {
            name,
            is_named: false,
            expected,
            verdict: Verdict::Failed,
            seen: Some("NaN".to_owned()),
            body: Some(body),
            step,
            place: None,
        }
    }

    /// Its `name`, or else words for what it measures.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What was expected and when, in words.
    pub fn expected(&self) -> &str {
        &self.expected
    }

    /// Whether it held.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The value that decided it, as JSON: the first that failed, or else the nearest to failing. `None` if it was
    /// skipped, or if its body or joint did not exist.
    pub fn seen(&self) -> Option<&str> {
        self.seen.as_deref()
    }

    /// The body that decided it, if it is about bodies.
    pub fn body(&self) -> Option<&str> {
        self.body.as_deref()
    }

    /// The step that decided it.
    pub fn step(&self) -> u32 {
        self.step
    }

    /// Where it stands in the file, if it failed.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }
}

impl fmt::Display for Check {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(formatter, "{place}: ")?;
        }
        if self.is_named {
            write!(formatter, "{}: ", quoted(&self.name))?;
        }
        write!(formatter, "expected {}", self.expected)?;
        let (body, step) = (self.body().map(quoted), self.step);
        match (self.verdict, &self.seen, body) {
            (Verdict::Skipped, ..) => write!(formatter, "; skipped"),
            (_, Some(seen), Some(body)) => write!(formatter, "; saw {seen} for {body} at step {step}"),
            (_, Some(seen), None) => write!(formatter, "; saw {seen} at step {step}"),
            (_, None, Some(body)) => write!(formatter, "; {body} does not exist at step {step}"),
            (_, None, None) => write!(formatter, "; there was nothing to measure at step {step}"),
        }
    }
}
