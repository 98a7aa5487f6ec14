//! Writes JSON: numbers in their shortest exact form, and scenes laid out for people.

use std::fmt::Write;

/// A value that would be longer than this on one line is spread over several, if it has parts worth a line.
const LINE_WIDTH: usize = 110;

/// The shortest text that reads back as `value`, or `null` if it is not finite.
pub(crate) fn write_number(out: &mut String, value: f32) {
    if value.is_finite() {
        let mut buffer = zmij::Buffer::new();
        let text = buffer.format_finite(value);
        out.push_str(text.strip_suffix(".0").filter(|&whole| whole != "-0").unwrap_or(text));
    } else {
        out.push_str("null");
    }
}

/// `value` as a reader of [`write_number`]'s text sees it: 0.1, not 0.100000001490116.
pub(crate) fn decimal(value: f32) -> f64 {
    zmij::Buffer::new().format(value).parse().unwrap_or(f64::NAN)
}

pub(crate) fn write_text(out: &mut String, text: &str) {
    out.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            // Some readers of JSON Lines also split lines at the last three.
            '\0'..='\x1F' | '\u{85}' | '\u{2028}' | '\u{2029}' => _ = write!(out, "\\u{:04x}", character as u32),
            _ => out.push(character),
        }
    }
    out.push('"');
}

/// A value to be written. Objects keep their order.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Json {
    Null,
    Bool(bool),
    Number(f32),
    Integer(i128),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(&'static str, Json)>),
}

impl Json {
    pub fn object<const N: usize>(members: [(&'static str, Json); N]) -> Self {
        Self::Object(members.into())
    }

    pub fn list(items: impl IntoIterator<Item = impl Into<Json>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// This object with one more member.
    pub fn with(self, key: &'static str, value: impl Into<Json>) -> Self {
        self.with_some(key, Some(value))
    }

    pub fn with_some(mut self, key: &'static str, value: Option<impl Into<Json>>) -> Self {
        if let (Self::Object(members), Some(value)) = (&mut self, value) {
            members.push((key, value.into()));
        }
        self
    }

    /// This object with one more member, unless that would say what goes without saying.
    pub fn unless<T: Into<Json> + PartialEq>(self, key: &'static str, value: T, default: T) -> Self {
        self.with_some(key, (value != default).then_some(value))
    }

    pub fn to_text(&self) -> String {
        let mut text = String::new();
        self.write(&mut text, Some(0));
        text + "\n"
    }

    fn parts(&self) -> impl Iterator<Item = (Option<&'static str>, &Json)> {
        let items = if let Self::List(items) = self { &items[..] } else { &[] };
        let members = if let Self::Object(members) = self { &members[..] } else { &[] };
        items.iter().map(|item| (None, item)).chain(members.iter().map(|(key, value)| (Some(*key), value)))
    }

    /// Writes it on one line if `depth` is `None`, or if it fits.
    fn write(&self, out: &mut String, depth: Option<usize>) {
        let brackets = match self {
            Self::Null => return out.push_str("null"),
            Self::Bool(value) => return out.push_str(if *value { "true" } else { "false" }),
            Self::Number(value) => return write_number(out, *value),
            Self::Integer(value) => return out.push_str(&value.to_string()),
            Self::Text(text) => return write_text(out, text),
            Self::List(_) => ['[', ']'],
            Self::Object(_) => ['{', '}'],
        };
        let start = out.len();
        if depth != Some(0) && self.write_parts(out, brackets, None, depth.map(|_| start + LINE_WIDTH)) {
            return;
        }
        out.truncate(start);
        let is_row =
            self.parts().all(|(key, part)| key.is_none() && matches!(part, Self::Number(_) | Self::Integer(_)));
        self.write_parts(out, brackets, depth.filter(|_| !is_row), None);
    }

    /// Gives up, and returns false, once `out` is longer than `limit`.
    fn write_parts(&self, out: &mut String, brackets: [char; 2], depth: Option<usize>, limit: Option<usize>) -> bool {
        let new_line =
            |out: &mut String, depth| out.extend(std::iter::once("\n").chain(std::iter::repeat_n("  ", depth)));
        out.push(brackets[0]);
        for (index, (key, part)) in self.parts().enumerate() {
            out.extend((index > 0).then_some(if depth.is_some() { "," } else { ", " }));
            depth.inspect(|depth| new_line(out, depth + 1));
            key.inspect(|key| out.extend(["\"", key, "\": "]));
            part.write(out, depth.map(|depth| depth + 1));
            if limit.is_some_and(|limit| out.len() > limit) {
                return false;
            }
        }
        depth.inspect(|&depth| new_line(out, depth));
        out.push(brackets[1]);
        true
    }
}

impl From<bool> for Json {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<f32> for Json {
    fn from(value: f32) -> Self {
        Self::Number(value)
    }
}

impl From<u32> for Json {
    fn from(value: u32) -> Self {
        Self::Integer(value.into())
    }
}

impl From<u64> for Json {
    /// As text if a reader that has only `f64`s would lose bits of the number.
    fn from(bits: u64) -> Self {
        let signed = bits as i64;
        if signed.unsigned_abs() < 1 << 53 { Self::Integer(signed.into()) } else { Self::Text(format!("{bits:#x}")) }
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Json {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&[f32]> for Json {
    fn from(numbers: &[f32]) -> Self {
        Self::list(numbers.iter().copied())
    }
}
