//! The layout of the JSON that we write. `serde_json`'s own two are no spaces at all, or a line for every number.

use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{Formatter, Serializer};
use std::io::{self, Write};

/// `value` as a reader of our JSON sees it: 0.1, not 0.100000001490116.
pub(crate) fn decimal(value: f32) -> f64 {
    zmij::Buffer::new().format(value).parse().unwrap_or(f64::NAN)
}

/// Writes one line of JSON Lines.
pub(crate) fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut Serializer::with_formatter(&mut *out, Layout::default()))?;
    out.write_all(b"\n")
}

/// A file's text, with a line for each key of the root and for each object in a list. Its floats must be `f32`s.
pub(crate) fn to_text(value: &Value) -> String {
    format(value, true) + "\n"
}

/// As [`to_text`], on one line.
pub(crate) fn to_line(value: &Value) -> String {
    format(value, false)
}

fn format(value: &Value, breaks_lines: bool) -> String {
    let mut text = Vec::new();
    let layout = Layout { breaks_lines, narrows: true, ..Layout::default() };
    value.serialize(&mut Serializer::with_formatter(&mut text, layout)).expect("memory takes any value");
    String::from_utf8(text).expect("JSON is UTF-8")
}

#[derive(Default)]
struct Layout {
    breaks_lines: bool,
    /// Whether each `f64` is an `f32` that a [`Value`] has widened.
    narrows: bool,
    open_objects: usize,
    /// Whether the value that comes next is an item of a list.
    in_list: bool,
    after_object: bool,
}

impl Layout {
    fn new_line<W: Write + ?Sized>(out: &mut W, indent: usize) -> io::Result<()> {
        write!(out, "\n{:1$}", "", 2 * indent)
    }
}

impl Formatter for Layout {
    /// The shortest text that reads back as `value`.
    fn write_f32<W: Write + ?Sized>(&mut self, out: &mut W, value: f32) -> io::Result<()> {
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format_finite(value);
        out.write_all(text.strip_suffix(".0").filter(|&whole| whole != "-0").unwrap_or(text).as_bytes())
    }

    fn write_f64<W: Write + ?Sized>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        if self.narrows { self.write_f32(out, value as f32) } else { write!(out, "{value}") }
    }

    /// Some readers of JSON Lines also split lines at these three characters, so they are escaped.
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        if fragment.is_ascii() {
            return out.write_all(fragment.as_bytes());
        }
        fragment.chars().try_for_each(|character| match character {
            '\u{85}' | '\u{2028}' | '\u{2029}' => write!(out, "\\u{:04x}", character as u32),
            _ => write!(out, "{character}"),
        })
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        let line_ends = std::mem::take(&mut self.after_object) && self.breaks_lines;
        self.in_list = true;
        out.write_all(match (first, line_ends) {
            (true, _) => b"",
            (false, true) => b",",
            (false, false) => b", ",
        })
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open_objects += 1;
        if self.breaks_lines && self.in_list {
            Self::new_line(out, self.open_objects)?;
        }
        out.write_all(b"{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if self.breaks_lines && self.open_objects == 1 {
            out.write_all(if first { b"" } else { b"," })?;
            return Self::new_line(out, 1);
        }
        out.write_all(if first { b"" } else { b", " })
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.in_list = false;
        out.write_all(b": ")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        (self.open_objects, self.after_object) = (self.open_objects - 1, true);
        out.write_all(if self.breaks_lines && self.open_objects == 0 { b"\n}" } else { b"}" })
    }
}
