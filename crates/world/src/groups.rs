//! Interaction groups: trees that say which shapes ignore each other.

use crate::state::State;
use crate::{Dim, Error, GroupId, World};

impl<D: Dim> World<D> {
    /// Adds an interaction group. Two shapes ignore each other when the nearest common ancestor of their
    /// groups says `ignore`; a group is its own ancestor.
    pub fn add_group(&mut self, parent: Option<GroupId>, ignore: bool) -> Result<GroupId, Error> {
        Ok(self.state.groups.add(parent, ignore)?)
    }

    /// Every group, in the order of their ids.
    pub fn groups(&self) -> impl Iterator<Item = GroupId> {
        self.state.groups.iter()
    }

    /// A group's parent.
    pub fn group_parent(&self, group: GroupId) -> Result<Option<GroupId>, Error> {
        Ok(self.state.groups.parent(group)?)
    }

    /// Whether a group says `ignore`.
    pub fn group_ignores(&self, group: GroupId) -> Result<bool, Error> {
        Ok(self.state.groups.ignores(group)?)
    }

    /// Moves a group in the trees. A cycle is refused.
    pub fn set_group_parent(&mut self, group: GroupId, parent: Option<GroupId>) -> Result<(), Error> {
        self.state.groups.set_parent(group, parent)?;
        self.state.agenda.groups_changed = true;
        Ok(())
    }

    /// Changes whether a group says `ignore`.
    pub fn set_group_ignore(&mut self, group: GroupId, ignore: bool) -> Result<(), Error> {
        self.state.agenda.groups_changed |= self.state.groups.ignores(group)? != ignore;
        Ok(self.state.groups.set_ignore(group, ignore)?)
    }
}

impl<D: Dim> State<D> {
    pub fn remove_group(&mut self, group: GroupId) -> bool {
        let Ok(parent) = self.groups.parent(group) else { return false };
        let shapes = self.shapes.iter_mut().map(|(_, shape)| &mut shape.spec.group);
        let bodies = self.bodies.iter_mut().map(|(_, body)| &mut body.spec.group);
        let compounds = self.compounds.iter_mut().map(|(_, compound)| &mut compound.group);
        shapes.chain(bodies).chain(compounds).filter(|own| **own == Some(group)).for_each(|own| *own = parent);

        let members = self.shapes.iter().filter(|(_, shape)| shape.inherited.group == Some(group));
        let members: Vec<u32> = members.map(|(key, _)| key.index).collect();
        members.into_iter().for_each(|shape| self.inherit(shape));
        self.agenda.groups_changed = true;
        self.groups.remove(group).is_ok()
    }
}
