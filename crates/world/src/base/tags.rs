//! Tags, by which listeners choose what they hear of.

use super::small_set::SmallSet;
use std::fmt;

/// A label on a shape, body, compound or joint. Each may carry any number, and none is inherited.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tag(pub(crate) u32);

impl Tag {
    /// Every shape has it.
    pub const ANY_SHAPE: Self = Self(0);
    /// Every body has it.
    pub const ANY_BODY: Self = Self(1);
    /// Every compound has it.
    pub const ANY_COMPOUND: Self = Self(2);
    /// Every joint has it.
    pub const ANY_JOINT: Self = Self(3);

    const BUILT_IN: u32 = 4;

    /// Your tag with this number.
    pub const fn new(number: u16) -> Self {
        Self(Self::BUILT_IN + number as u32)
    }

    /// The number that [`Tag::new`] was given; `None` for a built-in tag.
    pub const fn number(self) -> Option<u16> {
        if self.0 < Self::BUILT_IN { None } else { Some((self.0 - Self::BUILT_IN) as u16) }
    }
}

impl fmt::Debug for Tag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.number() {
            Some(number) => write!(formatter, "Tag({number})"),
            None => formatter.write_str(["ANY_SHAPE", "ANY_BODY", "ANY_COMPOUND", "ANY_JOINT"][self.0 as usize]),
        }
    }
}

/// The tags that were put on something.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Tags(pub SmallSet);

impl fmt::Debug for Tags {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}

impl Tags {
    pub fn set(&mut self, tag: Tag, present: bool) {
        self.0.remove(tag.0);
        if present {
            self.0.push(tag.0);
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Tag> {
        self.0.iter().map(|&tag| Tag(tag))
    }

    pub fn has(&self, built_in: Tag, tag: Tag) -> bool {
        tag == built_in || self.0.contains(&tag.0)
    }

    /// A bit for each tag, shared with others. Two sets with no bit in common have no tag in common.
    pub fn digest(&self) -> u64 {
        self.iter().fold(0, |digest, tag| digest | digest_bit(tag))
    }
}

pub(crate) fn digest_bit(tag: Tag) -> u64 {
    1 << tag.0.checked_sub(Tag::BUILT_IN).map_or(tag.0, |number| Tag::BUILT_IN + number % (64 - Tag::BUILT_IN))
}

/// Matches what has at least one of its included tags, and none of its excluded ones.
/// A [`Tag`], or an array of them, converts into one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selector {
    included: Tags,
    excluded: Tags,
}

impl Selector {
    /// Also matches what has `tag`.
    #[must_use]
    pub fn including(mut self, tag: Tag) -> Self {
        self.included.set(tag, true);
        self
    }

    /// Never matches what has `tag`.
    #[must_use]
    pub fn excluding(mut self, tag: Tag) -> Self {
        self.excluded.set(tag, true);
        self
    }

    pub(crate) fn matches(&self, built_in: Tag, tags: &Tags) -> bool {
        let shares_one = |set: &Tags| set.iter().any(|tag| tags.has(built_in, tag));
        shares_one(&self.included) && !shares_one(&self.excluded)
    }

    pub(crate) fn included(&self) -> impl Iterator<Item = Tag> {
        self.included.iter()
    }

    pub(crate) fn digest(&self) -> u64 {
        self.included.digest()
    }
}

impl From<Tag> for Selector {
    fn from(tag: Tag) -> Self {
        Self::default().including(tag)
    }
}

impl<const N: usize> From<[Tag; N]> for Selector {
    fn from(tags: [Tag; N]) -> Self {
        tags.into_iter().fold(Self::default(), Self::including)
    }
}
