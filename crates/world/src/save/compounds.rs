//! Compounds, as saved.

use super::plain::{SavedLabels, Slots, existing, small_set};
use super::{Checked, ensure};
use crate::base::Dim;
use crate::store::{CompoundRecord, Contents, Store, check_group};
use scruff_arena::Arena;
use scruff_filter::GroupId;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedCompound {
    bodies: Vec<u32>,
    joints: Vec<u32>,
    children: Vec<u32>,
    group: Option<u64>,
    labels: SavedLabels,
}

impl SavedCompound {
    pub fn of(compound: &CompoundRecord) -> Self {
        Self {
            bodies: compound.bodies.to_vec(),
            joints: compound.joints.to_vec(),
            children: compound.children.to_vec(),
            group: compound.group.map(GroupId::to_bits),
            labels: SavedLabels::of(&compound.tags, compound.user_data),
        }
    }

    fn record(&self) -> Checked<CompoundRecord> {
        Ok(CompoundRecord {
            bodies: small_set(&self.bodies),
            joints: small_set(&self.joints),
            children: small_set(&self.children),
            group: self.group.map(GroupId::from_bits),
            tags: self.labels.tags()?,
            user_data: self.labels.user_data,
            ..CompoundRecord::default()
        })
    }
}

/// Once the bodies and joints are there.
pub(super) fn read<D: Dim>(contents: &mut Contents<D>, compounds: &Slots<SavedCompound>) -> Checked {
    contents.compounds = compounds.map(|compound| compound).try_map(|compound| compound.record())?;
    for (key, compound) in compounds.iter() {
        check_group(&contents.groups, contents.compounds[key.index].group)?;
        claim(&mut contents.bodies, &compound.bodies, key.index, |body| &mut body.compound)?;
        claim(&mut contents.joints, &compound.joints, key.index, |joint| &mut joint.compound)?;
        claim(&mut contents.compounds, &compound.children, key.index, |child| &mut child.parent)?;
    }
    Ok(())
}

pub(super) fn check_for_cycles<D: Dim>(store: &Store<D>) -> Checked {
    // Each has one parent at most, so those that no root reaches hang from a cycle.
    let roots = store.compounds().iter().filter(|(_, compound)| compound.parent.is_none());
    let reached: usize = roots.map(|(root, _)| store.compounds_under(root.index).len()).sum();
    ensure(reached == store.compounds().len(), "compounds form a cycle")
}

fn claim<T>(arena: &mut Arena<T>, members: &[u32], owner: u32, owner_of: fn(&mut T) -> &mut Option<u32>) -> Checked {
    members.iter().try_for_each(|&member| {
        existing(arena, member)?;
        ensure(owner_of(&mut arena[member]).replace(owner).is_none(), "something is in two compounds")
    })
}
