//! The terms in which the format is described.

/// What a value may be.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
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
    Tuple(&'static Kind, usize),
    List(&'static Kind),
    Object(&'static Form),
    /// An object whose `type` names its form.
    Typed(&'static str, &'static [Form]),
    /// An object whose form is the first whose name is among its keys.
    Keyed(&'static str, &'static [Form]),
    /// Whichever has the value's JSON type.
    Either(&'static [Kind]),
    /// One kind in 2D and another in 3D.
    ByDimension(&'static [Kind; 2]),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Range {
    Any,
    NotNegative,
    Positive,
}

/// The keys that an object may have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Form {
    pub name: &'static str,
    /// Its own keys, then those that it shares with others. At most 64 in all.
    pub key_sets: [&'static [Key]; 2],
    /// The only number of dimensions in which it exists.
    pub only_in: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Key {
    pub name: &'static str,
    pub kind: Kind,
    pub meaning: &'static str,
    pub required: bool,
    /// The only number of dimensions in which it exists.
    pub only_in: Option<usize>,
}

pub(super) const BOOL: Kind = Kind::Bool;
pub(super) const TEXT: Kind = Kind::Text;
pub(super) const NUMBER: Kind = Kind::Number(Range::Any);
pub(super) const NOT_NEGATIVE: Kind = Kind::Number(Range::NotNegative);
pub(super) const POSITIVE: Kind = Kind::Number(Range::Positive);
pub(super) const VECTOR: Kind = Kind::Vector(Range::Any);
pub(super) const INDEX: Kind = Kind::Whole(0, u32::MAX);
pub(super) const TWO_NAMES: Kind = Kind::Tuple(&TEXT, 2);
pub(super) const ANGULAR: Kind = Kind::ByDimension(&[NUMBER, VECTOR]);
pub(super) const ROTATION: Kind =
    Kind::ByDimension(&[NUMBER, Kind::Either(&[Kind::Tuple(&NUMBER, 4), Kind::Object(&AXIS_AND_ANGLE)])]);

const AXIS_AND_ANGLE: Form = form(
    "rotation",
    &[required("axis", Kind::Direction, "What it turns about."), required("angle", NUMBER, "How far (rad).")],
);

pub(super) const TAGS: Key =
    key("tags", Kind::List(&Kind::Whole(0, u16::MAX as u32)), "The numbers of its tags, for listeners.");
pub(super) const USER_DATA: Key = key("user_data", Kind::Bits, "A number of your own. Default 0.");

/// Any object may carry a remark.
const ABOUT: Key = key("about", TEXT, "Free text.");

pub(super) const fn key(name: &'static str, kind: Kind, meaning: &'static str) -> Key {
    Key { name, kind, meaning, required: false, only_in: None }
}

pub(super) const fn required(name: &'static str, kind: Kind, meaning: &'static str) -> Key {
    Key { required: true, ..key(name, kind, meaning) }
}

pub(super) const fn form(name: &'static str, keys: &'static [Key]) -> Form {
    Form { name, key_sets: [keys, &[]], only_in: None }
}

impl Key {
    pub const fn only_in(self, dimensions: usize) -> Self {
        Self { only_in: Some(dimensions), ..self }
    }

    pub fn exists_in(&self, dimensions: usize) -> bool {
        self.only_in.is_none_or(|only| only == dimensions)
    }
}

impl Form {
    pub const fn and(self, shared: &'static [Key]) -> Self {
        Self { key_sets: [self.key_sets[0], shared], ..self }
    }

    pub const fn only_in(self, dimensions: usize) -> Self {
        Self { only_in: Some(dimensions), ..self }
    }

    pub fn exists_in(&self, dimensions: usize) -> bool {
        self.only_in.is_none_or(|only| only == dimensions)
    }

    pub fn keys(&self) -> impl Iterator<Item = &'static Key> + Clone + use<> {
        self.key_sets[0].iter().chain(self.key_sets[1]).chain([&ABOUT])
    }
}
