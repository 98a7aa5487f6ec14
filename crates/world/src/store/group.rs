//! Interaction groups, which `scruff_filter` keeps in trees.

use super::{Labelled, Store};
use crate::base::{Dim, Error};
use scruff_filter::{GroupId, GroupTree};
use std::collections::BTreeSet;
use std::sync::Arc;

/// What names each group as its own. Clones share it until one of them changes it.
pub(super) type Memberships = Arc<BTreeSet<(GroupId, Labelled)>>;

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

    /// The bodies, shapes and compounds that name `group` as their own.
    pub fn members_of(&self, group: GroupId) -> impl Iterator<Item = Labelled> {
        let onwards = self.memberships.range((group, Labelled::Body(0))..);
        onwards.map_while(move |&(own, member)| (own == group).then_some(member))
    }

    /// Its members pass to its parent. Gives those, which must inherit anew, or `None` if the group is stale.
    pub fn remove_group(&mut self, group: GroupId) -> Option<Vec<Labelled>> {
        let (parent, members) = (self.groups.parent(group).ok()?, Vec::from_iter(self.members_of(group)));
        for &member in &members {
            self.note_group(member, [Some(group), parent]);
            match member {
                Labelled::Body(body) => self.bodies[body].spec.group = parent,
                Labelled::Shape(shape) => self.shapes[shape].spec.group = parent,
                Labelled::Compound(compound) => self.compounds[compound].group = parent,
                Labelled::Joint(_) => {}
            }
        }
        self.groups.remove(group).ok().map(|()| members)
    }

    /// It goes with every change of a record's group.
    #[inline]
    pub(super) fn note_group(&mut self, member: Labelled, [from, to]: [Option<GroupId>; 2]) {
        if from != to {
            let memberships = Arc::make_mut(&mut self.memberships);
            from.into_iter().for_each(|from| _ = memberships.remove(&(from, member)));
            memberships.extend(to.map(|to| (to, member)));
        }
    }

    /// Notes the group of every record.
    #[cfg(feature = "serde")]
    pub(super) fn note_groups(&mut self) {
        let bodies = self.bodies.iter().map(|(key, body)| (body.spec.group, Labelled::Body(key.index)));
        let shapes = self.shapes.iter().map(|(key, shape)| (shape.spec.group, Labelled::Shape(key.index)));
        let compounds = self.compounds.iter().map(|(key, compound)| (compound.group, Labelled::Compound(key.index)));
        let all = bodies.chain(shapes).chain(compounds);
        self.memberships = Arc::new(all.filter_map(|(group, member)| Some((group?, member))).collect());
    }
}
