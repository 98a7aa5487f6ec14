//! Whatever a replay can name and point at.

use crate::bytes::Bytes;
use scruff_world::{BodyId, GroupId, JointId, ShapeId};

/// A body, a shape, a joint or a group. Each one's id converts into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Thing {
    /// The viewer knows these by number.
    sort: u8,
    bits: u64,
}

macro_rules! sorts {
    ($($id:ty = $sort:literal),*) => {$(
        impl From<$id> for Thing {
            fn from(id: $id) -> Self {
                Self { sort: $sort, bits: id.to_bits() }
            }
        }
    )*};
}
sorts!(BodyId = 0, ShapeId = 1, JointId = 2, GroupId = 3);

impl Thing {
    /// The most bytes that one takes when written.
    pub(crate) const SIZE: usize = 11;

    pub(crate) fn write(self, out: &mut Bytes) {
        out.number(self.sort.into());
        out.wide(self.bits);
    }
}
