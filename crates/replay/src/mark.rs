//! Marks on a replay's timeline.

use crate::bytes::Bytes;
use scruff_world::BodyId;

/// The most characters that are kept of a name, a title or a mark.
const LONGEST_TEXT: usize = 1000;

/// Something to point out on a replay's timeline. [`Recorder::mark`](crate::Recorder::mark) puts it there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Mark {
    pub(crate) is_failure: bool,
    pub(crate) step: Option<u64>,
    pub(crate) body: Option<BodyId>,
    text: String,
}

impl Mark {
    /// Something that went wrong. The replay opens at the earliest, and keeps the steps around each.
    pub fn failure(text: impl Into<String>) -> Self {
        Self { is_failure: true, ..Self::note(text) }
    }

    /// Anything else that is worth finding again.
    pub fn note(text: impl Into<String>) -> Self {
        Self { is_failure: false, step: None, body: None, text: shortened(text.into()) }
    }

    /// The step that it is about, which may be still to come; by default the one recorded last.
    pub fn step(self, step: u64) -> Self {
        Self { step: Some(step), ..self }
    }

    /// The body that it is about, which the viewer selects; none by default.
    pub fn body(self, body: BodyId) -> Self {
        Self { body: Some(body), ..self }
    }

    pub(crate) fn write(&self, out: &mut Bytes) {
        out.number(self.is_failure.into());
        out.number(self.step.unwrap_or_default());
        out.list(self.body.iter(), |out, body| out.wide(body.to_bits()));
        out.block(self.text.as_bytes());
    }
}

pub(crate) fn shortened(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(LONGEST_TEXT) {
        text.replace_range(end.., "…");
    }
    text
}
