//! The terms in which the format is described.

use crate::json::Node;

/// What a value may be.
#[derive(Clone, Copy)]
pub(crate) enum ValueKind {
    Null,
    Bool,
    Text,
    /// A finite `f32`.
    Number(Range),
    /// An integer from the first to the second.
    Whole(u32, u32),
    /// 64 bits, as a number of either sign or as text.
    Bits,
    /// One of these, in any letter case.
    Word(&'static [&'static str]),
    /// As many numbers as there are dimensions.
    Vector(Range),
    /// A vector that is not zero.
    Direction,
    /// Exactly so many.
    Tuple(&'static ValueKind, usize),
    List(&'static ValueKind),
    Object(&'static Form),
    /// An object whose `type` names its form.
    Typed(&'static str, &'static [Form]),
    /// An object whose form is the first whose name is among its keys.
    Keyed(&'static str, &'static [Form]),
    /// Whichever has the value's JSON type.
    Either(&'static [ValueKind]),
    /// One kind in 2D and another in 3D.
    ByDimension(&'static [ValueKind; 2]),
}

#[derive(Clone, Copy)]
pub(crate) enum Range {
    Any,
    NotNegative,
    Positive,
}

/// The keys that an object may have.
#[derive(Clone, Copy)]
pub(crate) struct Form {
    pub name: &'static str,
    /// At most 64 keys in all.
    key_sets: [Option<&'static dyn KeySet>; 4],
    /// The only number of dimensions in which it exists.
    only_in: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub name: &'static str,
    pub kind: ValueKind,
    pub meaning: &'static str,
    pub required: bool,
    /// A default that is the format's own, where the engine has none.
    pub default: Option<f32>,
    /// The only number of dimensions in which it exists.
    only_in: Option<usize>,
}

/// A table whose rows each have a key.
pub(crate) trait KeySet {
    fn key(&self, index: usize) -> Option<&Key>;
}

impl<const N: usize> KeySet for [Key; N] {
    fn key(&self, index: usize) -> Option<&Key> {
        self.get(index)
    }
}

impl<T> KeySet for &[(Key, T)] {
    fn key(&self, index: usize) -> Option<&Key> {
        self.get(index).map(|(key, _)| key)
    }
}

pub(super) const BOOL: ValueKind = ValueKind::Bool;
pub(super) const TEXT: ValueKind = ValueKind::Text;
pub(super) const NUMBER: ValueKind = ValueKind::Number(Range::Any);
pub(super) const NOT_NEGATIVE: ValueKind = ValueKind::Number(Range::NotNegative);
pub(super) const POSITIVE: ValueKind = ValueKind::Number(Range::Positive);
pub(super) const VECTOR: ValueKind = ValueKind::Vector(Range::Any);
pub(super) const INDEX: ValueKind = ValueKind::Whole(0, u32::MAX);
pub(super) const TWO_NAMES: ValueKind = ValueKind::Tuple(&TEXT, 2);

/// Any object may carry a remark.
pub(crate) const ABOUT: Key = key("about", TEXT, "Free text.");
/// Names the form of a [`ValueKind::Typed`] object.
pub(crate) const TYPE: Key = required("type", TEXT, "What kind it is.");

pub(super) const fn key(name: &'static str, kind: ValueKind, meaning: &'static str) -> Key {
    Key { name, kind, meaning, required: false, default: None, only_in: None }
}

pub(super) const fn required(name: &'static str, kind: ValueKind, meaning: &'static str) -> Key {
    key(name, kind, meaning).required()
}

pub(super) const fn form(name: &'static str, keys: &'static dyn KeySet) -> Form {
    Form { name, key_sets: [Some(keys), None, None, None], only_in: None }
}

/// The first column of a table, such as the words of a table of words and their meanings.
pub(super) const fn firsts<A: Copy, B, const N: usize>(rows: &[(A, B); N]) -> [A; N] {
    let (mut column, mut index) = ([rows[0].0; N], 1);
    while index < N {
        column[index] = rows[index].0;
        index += 1;
    }
    column
}

impl Key {
    pub const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub const fn optional(self) -> Self {
        Self { required: false, ..self }
    }

    pub const fn or(self, default: f32) -> Self {
        Self { default: Some(default), ..self }
    }

    /// The same key, as another object has it.
    pub const fn meaning(self, meaning: &'static str) -> Self {
        Self { meaning, ..self }
    }

    pub const fn of_kind(self, kind: ValueKind) -> Self {
        Self { kind, ..self }
    }

    pub const fn only_in(self, dimensions: usize) -> Self {
        Self { only_in: Some(dimensions), ..self }
    }

    pub fn exists_in(&self, dimensions: usize) -> bool {
        self.only_in.is_none_or(|only| only == dimensions)
    }

    /// Its number in `object`, or else its default.
    pub fn number(&self, object: Node) -> f32 {
        object.get(self).map_or(self.default.unwrap_or(0.0), Node::number)
    }
}

impl AsRef<str> for Key {
    fn as_ref(&self) -> &str {
        self.name
    }
}

impl Form {
    /// This form with more keys.
    pub const fn and(mut self, keys: &'static dyn KeySet) -> Self {
        let mut index = 0;
        while self.key_sets[index].is_some() {
            index += 1;
        }
        self.key_sets[index] = Some(keys);
        self
    }

    pub const fn only_in(self, dimensions: usize) -> Self {
        Self { only_in: Some(dimensions), ..self }
    }

    pub fn exists_in(&self, dimensions: usize) -> bool {
        self.only_in.is_none_or(|only| only == dimensions)
    }

    pub fn keys(&self) -> impl Iterator<Item = &'static Key> + Clone + use<> {
        let sets = self.key_sets.into_iter().flatten();
        sets.flat_map(|set| (0..).map_while(move |index| set.key(index))).chain([&ABOUT])
    }
}
