//! Interaction groups, which `scruff_filter` keeps in trees.

use super::Store;
use crate::base::{Dim, Error};
use scruff_filter::{GroupId, GroupTree};

/// Refuses a stale group.
pub(crate) fn check_group(groups: &GroupTree, group: Option<GroupId>) -> Result<(), Error> {
    group.filter(|&group| !groups.contains(group)).map_or(Ok(()), |stale| Err(Error::StaleGroup(stale)))
}

impl<D: Dim> Store<D> {
    #[inline(always)]
    pub fn groups(&self) -> &GroupTree {
        &self.groups
    }

    /// To remove a group that has members, use [`Store::remove_group`].
    pub fn groups_mut(&mut self) -> &mut GroupTree {
        &mut self.groups
    }

    pub fn check_group(&self, group: Option<GroupId>) -> Result<(), Error> {
        check_group(&self.groups, group)
    }

    /// Its members pass to its parent. Gives the shapes that must [`inherit`](Store::inherit) anew, or `None` if the
    /// group is stale.
    pub fn remove_group(&mut self, group: GroupId) -> Option<Vec<u32>> {
        let parent = self.groups.parent(group).ok()?;
        let shapes = self.shapes.iter_mut().map(|(_, shape)| &mut shape.spec.group);
        let bodies = self.bodies.iter_mut().map(|(_, body)| &mut body.spec.group);
        let compounds = self.compounds.iter_mut().map(|(_, compound)| &mut compound.group);
        shapes.chain(bodies).chain(compounds).filter(|own| **own == Some(group)).for_each(|own| *own = parent);
        self.groups.remove(group).ok()?;

        let members = self.shapes.iter().filter(|(_, shape)| shape.inherited.group == Some(group));
        Some(members.map(|(key, _)| key.index).collect())
    }
}
