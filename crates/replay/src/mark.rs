//! Marks on a replay's timeline.

use crate::bytes::Bytes;
use crate::{Plot, Thing};
use scruff_world::BodyId;

/// The most characters that are kept of a name, a title or a mark.
const LONGEST_TEXT: usize = 1000;
const MOST_THINGS: usize = 10_000;

/// Something to point out on a replay's timeline. [`Recorder::mark`](crate::Recorder::mark) puts it there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Mark {
    pub(crate) is_failure: bool,
    pub(crate) step: Option<u64>,
    pub(crate) things: Vec<Thing>,
    plot: Option<Plot>,
    text: String,
}

impl Mark {
    /// Something that went wrong. The replay opens at the earliest, and keeps the steps around each.
    pub fn failure(text: impl Into<String>) -> Self {
        Self { is_failure: true, ..Self::note(text) }
    }

    /// Anything else that is worth finding again.
    pub fn note(text: impl Into<String>) -> Self {
        Self { is_failure: false, step: None, things: Vec::new(), plot: None, text: shortened(text.into()) }
    }

    /// The step that it is about, which may be still to come; by default the one recorded last.
    pub fn step(self, step: u64) -> Self {
        Self { step: Some(step), ..self }
    }

    /// The same as [`about`](Self::about), for a body.
    pub fn body(self, body: BodyId) -> Self {
        self.about(body)
    }

    /// Adds a body, shape or joint that it is about, up to 10,000. The viewer frames them all, and selects the first.
    pub fn about(mut self, thing: impl Into<Thing>) -> Self {
        self.things.extend((self.things.len() < MOST_THINGS).then(|| thing.into()));
        self
    }

    /// A value over time to show with it; none by default.
    pub fn plot(self, plot: Plot) -> Self {
        Self { plot: Some(plot), ..self }
    }

    /// Its plot is thinned to about `samples`.
    pub(crate) fn write(&self, samples: usize, out: &mut Bytes) {
        out.number(self.is_failure.into());
        out.number(self.step.unwrap_or_default());
        out.list(self.things.iter(), |out, thing| thing.write(out));
        out.block(self.text.as_bytes());
        out.list(self.plot.iter(), |out, plot| plot.write(samples, out));
    }
}

pub(crate) fn shortened(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(LONGEST_TEXT) {
        text.replace_range(end.., "…");
    }
    text
}
