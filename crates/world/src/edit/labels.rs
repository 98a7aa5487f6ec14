//! Changing tags, user data and groups. None of it wakes anything at once.

use super::Editor;
use crate::base::{Dim, Error, Tag};
use crate::store::Labelled;
use scruff_filter::GroupId;

impl<D: Dim> Editor<'_, D> {
    pub fn set_tag(&mut self, thing: Labelled, tag: Tag, present: bool) {
        self.store.labels_mut(thing).0.set(tag, present);
        self.inherit_under(thing);
    }

    pub fn set_user_data(&mut self, thing: Labelled, user_data: u64) {
        *self.store.labels_mut(thing).1 = user_data;
    }

    pub fn set_compound_group(&mut self, compound: u32, group: Option<GroupId>) -> Result<(), Error> {
        self.store.check_group(group)?;
        self.store.set_compound_group(compound, group);
        self.inherit_under(Labelled::Compound(compound));
        Ok(())
    }

    pub fn add_group(&mut self, parent: Option<GroupId>, ignore: bool) -> Result<GroupId, Error> {
        self.store.check_group(parent)?;
        Ok(self.store.groups_mut().add(parent, ignore).expect("only a stale parent is refused"))
    }

    pub fn set_group_parent(&mut self, group: GroupId, parent: Option<GroupId>) -> Result<(), Error> {
        self.store.check_group(parent)?;
        self.store.groups_mut().set_parent(group, parent).map_err(|_| Error::GroupCycle(group))?;
        self.agenda.changed_groups.push(group);
        Ok(())
    }

    pub fn set_group_ignore(&mut self, group: GroupId, ignore: bool) -> Result<(), Error> {
        self.agenda.changed_groups.extend((self.store.groups().ignores(group) == Ok(!ignore)).then_some(group));
        self.store.groups_mut().set_ignore(group, ignore).map_err(|_| Error::StaleGroup(group))
    }

    /// Gives whether it was there.
    pub fn remove_group(&mut self, group: GroupId) -> bool {
        self.agenda.changed_groups.extend(self.store.groups().children(group));
        let Some(members) = self.store.remove_group(group) else { return false };
        members.into_iter().for_each(|member| self.inherit_under(member));
        true
    }

    /// No group may have a member left.
    pub fn clear_groups(&mut self) {
        self.store.groups_mut().clear();
    }

    /// Renews what a shape takes from its body and compounds. If its group changes, its pairs are decided again.
    pub(super) fn inherit(&mut self, shape: u32) {
        if self.store.inherit(shape) {
            self.agenda.undecided.push(shape);
        }
    }

    fn inherit_under(&mut self, thing: Labelled) {
        match thing {
            Labelled::Shape(shape) => self.inherit(shape),
            Labelled::Body(body) => self.store.body(body).shapes.clone().iter().for_each(|&shape| self.inherit(shape)),
            Labelled::Compound(compound) => {
                self.store.renew_lineages(compound);
                self.store.shapes_under(compound).into_iter().for_each(|shape| self.inherit(shape));
            }
            Labelled::Joint(_) => {}
        }
    }
}
