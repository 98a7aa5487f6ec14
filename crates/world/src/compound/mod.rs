//! Compounds: nested sets of bodies, joints and compounds that are handled as one.

mod access;
mod builder;
mod lifecycle;

pub use access::{CompoundMut, CompoundRef};
pub use builder::Compound;

use crate::GroupId;
use crate::roster::Roster;
use crate::tags::Tags;

#[derive(Clone, Debug, Default)]
pub(crate) struct CompoundRecord {
    pub parent: Option<u32>,
    pub bodies: Roster,
    pub joints: Roster,
    pub children: Roster,
    pub group: Option<GroupId>,
    pub tags: Tags,
    pub user_data: u64,
}
