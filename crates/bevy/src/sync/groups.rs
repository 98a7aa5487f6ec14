//! Adding, changing and removing interaction groups.

use super::Syncer;
use crate::components::{InGroup, InteractionGroup};
use crate::dimension::Dimension;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use scruff::{Group, GroupId};

impl<D: Dimension> Syncer<'_, D> {
    /// The group that an entity has joined, if that exists yet.
    pub(super) fn group_of(&self, source: EntityRef) -> Option<GroupId> {
        self.links.groups.get(&source.get::<InGroup>()?.0).copied()
    }

    pub(super) fn sync_groups(&mut self) {
        let (mut added_or_removed, mut any_changed) = (Vec::new(), false);
        for entity in self.sorted_marks() {
            let (is_wanted, id) =
                (self.get::<InteractionGroup>(entity).is_some(), self.links.groups.get(&entity).copied());
            any_changed |= is_wanted || id.is_some();
            match (is_wanted, id) {
                (true, None) => self.links.groups.extend(self.engine.add(Group::new()).map(|id| (entity, id))),
                (false, Some(id)) => _ = (self.links.groups.remove(&entity), self.engine.remove(id)),
                _ => continue,
            }
            added_or_removed.push(entity);
        }
        if any_changed {
            self.set_group_properties();
        }
        self.mark_members(added_or_removed.into_iter().collect());
    }

    fn mark_members(&mut self, groups: EntityHashSet) {
        if !groups.is_empty()
            && let Some(mut members) = self.world.try_query::<(Entity, &InGroup)>()
        {
            let members = members.iter(self.world).filter(|(_, group)| groups.contains(&group.0));
            self.marked.extend(members.map(|(member, _)| member));
        }
    }

    /// All that change their parent leave the old one first, so that no cycle is met on the way.
    fn set_group_properties(&mut self) {
        let mut entities: Vec<_> = self.links.groups.keys().copied().collect();
        self.changes.sort(&mut entities);
        let mut moves = Vec::new();
        for entity in entities {
            let Some(wanted) = self.get::<InteractionGroup>(entity) else { continue };
            let parent = wanted.parent.and_then(|parent| self.links.groups.get(&parent).copied());
            let Ok(mut group) = self.engine.group_mut(self.links.groups[&entity]) else { continue };
            self.reports.check(entity, "InteractionGroup", group.set_ignore(wanted.ignore));
            if group.get().parent() != parent {
                self.reports.check(entity, "InteractionGroup", group.set_parent(None));
                moves.push((entity, group.get().id(), parent));
            }
        }
        for (entity, id, parent) in moves {
            let result = self.engine.group_mut(id).and_then(|mut group| group.set_parent(parent));
            self.reports.check(entity, "InteractionGroup", result);
        }
    }
}
