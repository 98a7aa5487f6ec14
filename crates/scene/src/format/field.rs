//! Binds keys to the engine: one row of a table says what a key is, how it is read, and how it is written.

use super::grammar::{Key, KeySet, ValueKind, key};
use crate::error::Result;
use crate::ids::{Id, Labels, Sort};
use crate::json::Node;
use serde_json::{Map, Value};

/// The members of a JSON object, in order.
pub(crate) type Members = Map<String, Value>;

/// Something of the engine's that is a JSON object in a scene.
pub(crate) trait Object: Sized + 'static {
    /// What reading changes: usually the engine's builder, which starts with the engine's defaults.
    type Draft;
    /// What writing looks at: usually a reference into a world.
    type View<'a>: Copy;

    const FIELDS: &'static [Field<Self>];

    /// `draft`, with each of the fields that `node` has.
    fn read_fields(draft: Self::Draft, node: Node, resolver: &Resolver) -> Result<Self::Draft> {
        node.fields().try_fold(draft, |draft, (name, value)| {
            match Self::FIELDS.iter().find(|field| field.key.name == name).map(|field| &field.read) {
                Some(Read::Plain(read)) => Ok(read(draft, value)),
                Some(Read::Fallible(read)) => read(draft, value, resolver),
                Some(Read::Elsewhere) | None => Ok(draft),
            }
        })
    }

    /// As [`Object::read_fields`], for an object none of whose fields names anything or can be wrong.
    fn read_plain_fields(draft: Self::Draft, node: Node) -> Self::Draft {
        Self::FIELDS.iter().fold(draft, |draft, field| match (&field.read, node.get(field.key)) {
            (Read::Plain(read), Some(value)) => read(draft, value),
            _ => draft,
        })
    }

    /// Every field that has a value, even if that is its default.
    fn write_fields(view: Self::View<'_>, labels: &Labels) -> Members {
        members(Self::FIELDS.iter().map(|field| {
            let value = match field.write {
                Write::Plain(write) => write(view),
                Write::Labelled(write) => write(view, labels),
                Write::Elsewhere => Value::Null,
            };
            (field.key, value)
        }))
    }
}

/// A key of `T`. If it has no `read` or no `write`, the code that makes or exports the whole object sees to that.
pub(crate) struct Field<T: Object> {
    key: Key,
    read: Read<T::Draft>,
    write: Write<T>,
}

enum Read<Draft> {
    Elsewhere,
    Plain(fn(Draft, Node) -> Draft),
    Fallible(fn(Draft, Node, &Resolver) -> Result<Draft>),
}

enum Write<T: Object> {
    Elsewhere,
    Plain(fn(T::View<'_>) -> Value),
    Labelled(fn(T::View<'_>, &Labels) -> Value),
}

/// A field with an optional key of its own.
pub(super) const fn field<T: Object>(name: &'static str, kind: ValueKind, meaning: &'static str) -> Field<T> {
    bind(key(name, kind, meaning))
}

/// A field for a key that other code uses too.
pub(super) const fn bind<T: Object>(key: Key) -> Field<T> {
    Field { key, read: Read::Elsewhere, write: Write::Elsewhere }
}

impl<T: Object> Field<T> {
    /// The value has been checked against the key's kind.
    pub const fn read(self, read: fn(T::Draft, Node) -> T::Draft) -> Self {
        Self { read: Read::Plain(read), ..self }
    }

    /// For a value that names something, or that may be wrong though it is of the right kind.
    pub const fn try_read(self, read: fn(T::Draft, Node, &Resolver) -> Result<T::Draft>) -> Self {
        Self { read: Read::Fallible(read), ..self }
    }

    /// `null` leaves the key out. `None` and infinity convert to it.
    pub const fn write(self, write: fn(T::View<'_>) -> Value) -> Self {
        Self { write: Write::Plain(write), ..self }
    }

    /// For a value that names something.
    pub const fn write_labelled(self, write: fn(T::View<'_>, &Labels) -> Value) -> Self {
        Self { write: Write::Labelled(write), ..self }
    }
}

impl<T: Object> KeySet for &[Field<T>] {
    fn key(&self, index: usize) -> Option<&Key> {
        self.get(index).map(|field| &field.key)
    }
}

/// Turns the names in a scene into the ids of what has been added to its world.
pub(crate) struct Resolver<'a>(pub &'a dyn Fn(Sort, Node) -> Result<u64>);

impl Resolver<'_> {
    pub fn id<I: Id>(&self, name: Node) -> Result<I> {
        self.0(I::SORT, name).map(I::with_bits)
    }
}

/// An object with these keys, but for those whose value is `null`.
pub(crate) fn members(values: impl IntoIterator<Item = (Key, Value)>) -> Members {
    values.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.name.to_owned(), value)).collect()
}

/// `object`, less the members that have their default.
pub(crate) fn without(defaults: &Members, mut object: Members) -> Members {
    object.retain(|key, value| defaults.get(key) != Some(value));
    object
}
