//! One value in a document.

use super::{Document, Entry, NodeId, parse};
use crate::error::Place;
use crate::spelling::quoted;
use crate::{ErrorKind, SceneError};
use jsonc_parser::tokens::Token;
use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::ops::Range;

/// The largest number up to which an `f64` holds every integer.
const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Null,
    Bool,
    Number,
    Text,
    List,
    Object,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<'a> {
    pub(super) document: &'a Document,
    pub(super) index: u32,
}

impl<'a> Node<'a> {
    pub fn id(self) -> NodeId {
        NodeId(self.index)
    }

    fn entry(self) -> Entry {
        self.document.entries[self.index as usize]
    }

    pub fn json_type(self) -> Type {
        match self.document.text.as_bytes()[self.entry().start as usize] {
            b'{' => Type::Object,
            b'[' => Type::List,
            b'"' | b'\'' => Type::Text,
            b't' | b'f' => Type::Bool,
            b'n' => Type::Null,
            _ => Type::Number,
        }
    }

    fn is_container(self) -> bool {
        matches!(self.json_type(), Type::List | Type::Object)
    }

    /// The index of the entry after this one and its contents.
    fn after(self) -> u32 {
        if self.is_container() { self.entry().end } else { self.index + 1 }
    }

    /// Where it lies in the text, with its contents.
    pub fn span(self) -> Range<usize> {
        let start = self.entry().start as usize;
        if !self.is_container() {
            return start..self.entry().end as usize;
        }
        let contents_end = self.items().last().map_or(start + 1, |last| last.span().end);
        let mut rest = parse::scanner(&self.document.text[contents_end..]);
        while !matches!(rest.scan(), Ok(Some(Token::CloseBrace | Token::CloseBracket) | None) | Err(_)) {}
        start..contents_end + rest.token_end()
    }

    /// As it is written.
    pub fn source(self) -> &'a str {
        &self.document.text[self.span()]
    }

    /// A list's items, or an object's keys and values in turn.
    pub fn items(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let (mut index, end) = (self.index + 1, self.after());
        std::iter::from_fn(move || {
            let item = (index < end).then_some(Self { index, ..self })?;
            index = item.after();
            Some(item)
        })
    }

    /// The items of a list that is known to have `N`.
    pub fn array<T, const N: usize>(self, mut read: impl FnMut(Self) -> T) -> [T; N] {
        let mut items = self.items();
        std::array::from_fn(|_| read(items.next().unwrap_or(self)))
    }

    /// An object's keys and values.
    pub fn members(self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> + Clone {
        let mut items = self.items().take(if self.json_type() == Type::Object { usize::MAX } else { 0 });
        std::iter::from_fn(move || items.next().zip(items.next()))
    }

    /// An object's keys, in lower case, and their values. `null` means the default, so it is left out.
    pub fn fields(self) -> impl Iterator<Item = (Cow<'a, str>, Node<'a>)> {
        self.members().filter(|(_, value)| value.json_type() != Type::Null).map(|(key, value)| (key.word(), value))
    }

    /// Whether it has one of [`fields`](Self::fields).
    pub fn has(self, key: impl AsRef<str>) -> bool {
        self.get(key).is_some()
    }

    /// The value of one of [`fields`](Self::fields).
    pub fn get(self, key: impl AsRef<str>) -> Option<Node<'a>> {
        self.fields().find(|(name, _)| name == key.as_ref()).map(|(_, value)| value)
    }

    /// The items of the list under `key`, if there is one.
    pub fn list<K: AsRef<str>>(self, key: K) -> impl Iterator<Item = Node<'a>> + Clone + use<'a, K> {
        self.get(key).map(Self::items).into_iter().flatten()
    }

    /// A string's or a key's contents.
    pub fn text(self) -> Cow<'a, str> {
        let source = self.source();
        if self.json_type() != Type::Text {
            source.into()
        } else if !source.bytes().any(|byte| byte == b'\\') {
            source[1..source.len() - 1].into()
        } else if let Ok(Some(Token::String(text))) = parse::scanner(source).scan() {
            text
        } else {
            source.into()
        }
    }

    /// The text in lower case, without the spaces around it.
    pub fn word(self) -> Cow<'a, str> {
        let text = self.text();
        let is_plain = text.bytes().all(|byte| byte.is_ascii_graphic() && !byte.is_ascii_uppercase());
        if is_plain { text } else { text.trim().to_ascii_lowercase().into() }
    }

    pub fn is_true(self) -> bool {
        self.source() == "true"
    }

    /// The nearest `f32`; NaN for what is not a number.
    pub fn number(self) -> f32 {
        self.source().parse().unwrap_or_else(|_| self.precise() as f32)
    }

    /// The nearest `f64`; NaN for what is not a number.
    pub fn precise(self) -> f64 {
        self.source().parse().unwrap_or_else(|_| integer(self.source()).map_or(f64::NAN, |whole| whole as f64))
    }

    /// The exact value of a whole number, which may be written as `60.0`, `6e1`, `"60"`, `"0x3c"` or `"0b111100"`.
    pub fn integer(self) -> Option<i128> {
        integer(self.text().trim()).or_else(|| {
            let value = self.precise();
            (value.fract() == 0.0 && value.abs() < EXACT_INTEGERS).then_some(value as i128)
        })
    }

    /// A number that is known to be a `u32`.
    pub fn whole(self) -> u32 {
        self.integer().unwrap_or(0) as u32
    }

    /// A number that is known to have 64 bits. A negative one is two's complement.
    pub fn bits(self) -> u64 {
        self.integer().unwrap_or(0) as u64
    }

    /// What it is, for a message.
    pub fn describe(self) -> String {
        match self.json_type() {
            Type::Object => "an object".to_owned(),
            Type::List => format!("a list of {}", self.items().count()),
            Type::Text => format!("the text {}", quoted(&self.text())),
            _ => quoted(self.source()),
        }
    }

    pub fn place(self) -> Place {
        Place::new(&self.document.name, &self.document.text, self.span(), self.path())
    }

    /// A mistake in this value.
    pub fn invalid(self, message: impl Into<String>) -> SceneError {
        SceneError::invalid(message).at(self.place())
    }

    /// The world's complaint about this value.
    pub fn refused(self, reason: impl Display) -> SceneError {
        SceneError::new(ErrorKind::Refused, reason.to_string()).at(self.place())
    }

    fn path(self) -> String {
        let (mut path, mut outer) = (String::new(), self.document.root());
        let reaches_self = |node: &Self| self.index < node.after();
        while outer.index < self.index {
            if outer.json_type() == Type::Object {
                let Some((key, value)) = outer.members().find(|(_, value)| reaches_self(value)) else { break };
                let key = quoted(&key.text());
                path.extend([if path.is_empty() { "" } else { "." }, key.trim_matches('`')]);
                outer = value;
            } else {
                let Some((index, item)) = outer.items().enumerate().find(|(_, item)| reaches_self(item)) else { break };
                let _ = write!(path, "[{index}]");
                outer = item;
            }
        }
        path
    }
}

fn integer(text: &str) -> Option<i128> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        _ => match digits.split_once('.') {
            Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => (10, whole),
            _ => (10, digits),
        },
    };
    let digits: Cow<str> = if digits.contains('_') { digits.replace('_', "").into() } else { digits.into() };
    Some(sign * i128::try_from(u128::from_str_radix(&digits, radix).ok()?).ok()?)
}
