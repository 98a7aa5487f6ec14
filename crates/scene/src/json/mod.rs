//! JSON as people write it, kept as its text and a flat list of where each value lies.
//!
//! That costs 8 bytes a value, and lets any later complaint point at its place.

mod encoding;
mod node;
mod parse;
mod write;

pub(crate) use node::{Node, Type};
pub(crate) use write::{Json, decimal, write_number, write_text};

use crate::error::Result;
use crate::limits::MAX_FILE_BYTES;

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
        let text = encoding::decode(&name, bytes)?;
        Self::from_text(name, text)
    }

    pub fn from_text(name: String, text: String) -> Result<Self> {
        crate::files::check_size(&name, text.len() as u64, MAX_FILE_BYTES)?;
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
