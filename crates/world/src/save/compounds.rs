//! Compounds, as saved.

use super::plain::{SavedLabels, Slots, existing, roster};
use super::{Checked, ensure};
use crate::compound::CompoundRecord;
use crate::state::State;
use crate::{Dim, GroupId};
use scruff_filter::Arena;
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
            parent: None,
            bodies: roster(&self.bodies),
            joints: roster(&self.joints),
            children: roster(&self.children),
            group: self.group.map(GroupId::from_bits),
            tags: self.labels.tags()?,
            user_data: self.labels.user_data,
        })
    }
}

/// Once the bodies and joints are there.
pub(super) fn read<D: Dim>(state: &mut State<D>, compounds: &Slots<SavedCompound>) -> Checked {
    state.compounds = compounds.map(|compound| compound).try_map(|compound| compound.record())?;
    for (key, compound) in compounds.iter() {
        state.check_group(state.compounds[key.index].group)?;
        claim(&mut state.bodies, &compound.bodies, key.index, |body| &mut body.compound)?;
        claim(&mut state.joints, &compound.joints, key.index, |joint| &mut joint.compound)?;
        claim(&mut state.compounds, &compound.children, key.index, |child| &mut child.parent)?;
    }
    // Each has one parent at most, so those that no root reaches hang from a cycle.
    let roots = state.compounds.iter().filter(|(_, compound)| compound.parent.is_none());
    let reached: usize = roots.map(|(root, _)| state.compounds_under(root.index).len()).sum();
    ensure(reached == compounds.len(), "compounds form a cycle")
}

fn claim<T>(arena: &mut Arena<T>, members: &[u32], owner: u32, owner_of: fn(&mut T) -> &mut Option<u32>) -> Checked {
    members.iter().try_for_each(|&member| {
        existing(arena, member)?;
        ensure(owner_of(&mut arena[member]).replace(owner).is_none(), "something is in two compounds")
    })
}
