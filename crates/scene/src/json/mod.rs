//! JSON as people write it, kept as its text and a flat list of where each value lies.
//!
//! That costs 8 bytes a value, and lets any later complaint point at its place.

mod node;
mod parse;
mod write;

pub(crate) use node::{Node, Type};
pub(crate) use write::{decimal, to_line, to_text, write_line};

use crate::error::{Place, Result};
use crate::limits::MAX_FILE_BYTES;
use crate::{ErrorKind, SceneError};

/// A parsed file.
#[derive(Debug)]
pub(crate) struct Document {
    /// What messages call it.
    pub name: String,
    pub text: String,
    /// Every value and key, in the order of the text.
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// Its first byte, which also tells its type.
    start: u32,
    /// For a list or an object, the entry after its contents. Otherwise the byte after its last.
    end: u32,
}

/// A [`Node`] without the borrow of its document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NodeId(u32);

impl Document {
    pub fn from_bytes(name: String, bytes: Vec<u8>) -> Result<Self> {
        let text = decode(&name, bytes)?;
        Self::from_text(name, text)
    }

    pub fn from_text(name: String, text: String) -> Result<Self> {
        if text.len() > MAX_FILE_BYTES {
            return Err(crate::files::too_large(&name, MAX_FILE_BYTES));
        }
        let entries = parse::parse(&name, &text)?;
        Ok(Self { name, text, entries })
    }

    pub fn root(&self) -> Node<'_> {
        self.node(NodeId(0))
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { document: self, index: id.0 }
    }
}

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark.
fn decode(name: &str, bytes: Vec<u8>) -> Result<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let fault = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(SceneError::new(ErrorKind::Syntax, "the text is not valid UTF-8 or UTF-16 from here on")
            .at(Place::new(name, &text[..fault], fault..fault, String::new()))
            .with_help("save the file as UTF-8".to_owned()));
    }
    // A copy of a large scene would raise the peak of memory that a trace reports.
    Ok(if text.as_bytes() == bytes { String::from_utf8(bytes).unwrap_or_default() } else { text.into_owned() })
}
