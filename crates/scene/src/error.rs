//! What went wrong with a scene, and where.

use crate::Report;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use std::fmt;
use std::ops::Range;

pub(crate) type Result<T> = std::result::Result<T, SceneError>;

/// How many characters of a long line are quoted on each side of a mistake.
const QUOTED_CHARACTERS: usize = 50;

/// Why a scene could not be read or run, or did not do what it expects.
///
/// `Display` gives one line. `Debug` gives [`render`](Self::render)'s quotation of the file, so that is what a
/// test shows when it ends in `?` or `unwrap`.
#[derive(Clone)]
pub struct SceneError(Box<Details>);

/// The broad cause of a [`SceneError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    Io(std::io::ErrorKind),
    /// The text is not JSON.
    Syntax,
    /// It is JSON, but not a scene, or it passes one of the [`limits`](crate::limits).
    Invalid,
    /// The world refused something that the scene asks for.
    Refused,
    /// The scene ran, and an expectation did not hold.
    Unmet,
    /// The run was [told to stop](crate::Runner::stop_when).
    Interrupted,
}

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    place: Option<Place>,
    report: Option<Report>,
}

/// A spot in a scene file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    file: String,
    line: usize,
    column: usize,
    path: String,
    quotation: String,
    marked: Range<usize>,
}

impl Place {
    pub(crate) fn new(file: &str, text: &str, span: Range<usize>, path: String) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(span.start));
        // A whole file may be one line, and a search for one character at a time is many times as fast.
        let head = ['\n', '\r'].iter().fold(before, |head, &end| head.rsplit(end).next().unwrap_or_default());
        let tail = ['\n', '\r'].iter().fold(after, |tail, &end| tail.split(end).next().unwrap_or_default());
        let line_breaks = before.matches('\n').count().max(before.matches('\r').count());

        let head_start = head.char_indices().rev().nth(QUOTED_CHARACTERS).map_or(0, |(start, _)| start);
        let tail_end = tail.char_indices().nth(QUOTED_CHARACTERS).map_or(tail.len(), |(end, _)| end);
        let mut quotation = format!("{}{}", if head_start > 0 { "..." } else { "" }, &head[head_start..]);
        let marked = quotation.len()..quotation.len() + tail.floor_char_boundary(span.len().min(tail_end));
        quotation.extend([&tail[..tail_end], if tail_end < tail.len() { "..." } else { "" }]);
        Self { file: file.to_owned(), line: line_breaks + 1, column: head.chars().count() + 1, path, quotation, marked }
    }

    /// The file's name, as it was given.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The way to the value, such as `bodies[1].shapes[0].radius`. Empty for the scene as a whole.
    pub fn path(&self) -> &str {
        &self.path
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)?;
        if self.path.is_empty() { Ok(()) } else { write!(formatter, ": {}", self.path) }
    }
}

impl SceneError {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), help: None, place: None, report: None }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// `attempt` completes "cannot ...".
    pub(crate) fn io(attempt: impl fmt::Display, error: &std::io::Error) -> Self {
        Self::new(ErrorKind::Io(error.kind()), format!("cannot {attempt}: {error}"))
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.0.help = help.into();
        self
    }

    pub(crate) fn with_message(mut self, message: String) -> Self {
        self.0.message = message;
        self
    }

    pub(crate) fn with_report(mut self, report: Report) -> Self {
        self.0.report = Some(report);
        self
    }

    /// What had come of the run by then, if it had begun. Expectations may have failed before the error.
    pub fn report(&self) -> Option<&Report> {
        self.0.report.as_ref()
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to mend it, such as the nearest valid spelling.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Where it is, if it is in a scene's text.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// Several lines that quote the file and mark the mistake, with terminal colours if `colored`.
    pub fn render(&self, colored: bool) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(self.message()));
        if let Some(place) = self.place() {
            let label = Some(place.path()).filter(|path| !path.is_empty());
            let mark = AnnotationKind::Primary.span(place.marked.clone()).label(label);
            let snippet = Snippet::source(&place.quotation).line_start(place.line).annotation(mark);
            // A snippet counts the column itself, which is wrong if the start of its line was cut off.
            group = if place.column <= QUOTED_CHARACTERS + 1 {
                group.element(snippet.path(&place.file))
            } else {
                group.element(Origin::path(&place.file).line(place.line).char_column(place.column)).element(snippet)
            };
        }
        let group = group.elements(self.help().map(|help| Level::HELP.message(help)));
        if colored { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.place() {
            write!(formatter, "{place}: ")?;
        }
        formatter.write_str(self.message())?;
        self.help().map_or(Ok(()), |help| write!(formatter, " ({help})"))
    }
}

impl fmt::Debug for SceneError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\n{}", self.render(false))
    }
}

impl std::error::Error for SceneError {}
