//! Compounds: nested sets of bodies, joints and compounds. Nothing here recurses, so trees may be deep.

use super::lineage::Lineage;
use super::{Compounds, Labelled, Store};
use crate::base::{CompoundId, Dim, Error, SmallSet, Tags};
use scruff_filter::GroupId;

#[derive(Clone, Debug, Default)]
pub(crate) struct CompoundRecord {
    pub parent: Option<u32>,
    pub bodies: SmallSet,
    pub joints: SmallSet,
    pub children: SmallSet,
    pub group: Option<GroupId>,
    pub tags: Tags,
    pub user_data: u64,
    pub lineage: Lineage,
}

impl<D: Dim> Store<D> {
    pub fn compounds(&self) -> &Compounds {
        &self.compounds
    }

    pub fn compound(&self, compound: u32) -> &CompoundRecord {
        &self.compounds[compound]
    }

    pub fn compound_index(&self, id: CompoundId) -> Result<u32, Error> {
        if self.compounds.contains(id.0) { Ok(id.0.index) } else { Err(Error::StaleCompound(id)) }
    }

    pub fn optional_compound(&self, id: Option<CompoundId>) -> Result<Option<u32>, Error> {
        id.map(|id| self.compound_index(id)).transpose()
    }

    pub fn compound_id(&self, index: u32) -> CompoundId {
        CompoundId(self.compounds.key_at(index))
    }

    /// `first`, and the compounds that hold it, outwards.
    pub fn compounds_from(&self, first: Option<u32>) -> impl Iterator<Item = u32> {
        std::iter::successors(first, |&compound| self.compounds[compound].parent)
    }

    /// `root`, and all the compounds in it, each after its parent.
    pub fn compounds_under(&self, root: u32) -> Vec<u32> {
        let (mut found, mut next) = (vec![root], 0);
        while let Some(&compound) = found.get(next) {
            found.extend(self.compounds[compound].children.iter());
            next += 1;
        }
        found
    }

    pub fn bodies_under(&self, root: u32) -> Vec<u32> {
        self.compounds_under(root)
            .into_iter()
            .flat_map(|compound| self.compounds[compound].bodies.iter().copied())
            .collect()
    }

    pub fn shapes_under(&self, root: u32) -> Vec<u32> {
        self.bodies_under(root).into_iter().flat_map(|body| self.bodies[body].shapes.iter().copied()).collect()
    }

    /// An empty compound with the labels of `model`.
    pub fn insert_compound(&mut self, parent: Option<u32>, model: &CompoundRecord) -> u32 {
        let (group, tags, user_data) = (model.group, model.tags.clone(), model.user_data);
        let index =
            self.compounds.insert(CompoundRecord { parent, group, tags, user_data, ..CompoundRecord::default() }).index;
        if let Some(parent) = parent {
            self.compounds[parent].children.push(index);
        }
        self.note_group(Labelled::Compound(index), [None, group]);
        self.renew_lineage(index);
        index
    }

    /// Removes a compound that is empty.
    pub fn remove_compound(&mut self, compound: u32) {
        if let Some(parent) = self.compounds[compound].parent {
            self.compounds[parent].children.remove(compound);
        }
        self.set_compound_group(compound, None);
        self.compounds.remove(self.compounds.key_at(compound));
    }

    /// It leaves [`Store::renew_lineages`] to the caller.
    pub fn set_compound_group(&mut self, compound: u32, group: Option<GroupId>) {
        let former = std::mem::replace(&mut self.compounds[compound].group, group);
        self.note_group(Labelled::Compound(compound), [former, group]);
    }

    pub fn move_body_to_compound(&mut self, body: u32, compound: Option<u32>) {
        let former = std::mem::replace(&mut self.bodies[body].compound, compound);
        self.move_member(body, [former, compound], |compound| &mut compound.bodies);
    }

    pub fn move_joint_to_compound(&mut self, joint: u32, compound: Option<u32>) {
        let former = std::mem::replace(&mut self.joints[joint].compound, compound);
        self.move_member(joint, [former, compound], |compound| &mut compound.joints);
    }

    /// `parent` is not inside `child`.
    pub fn move_compound_to_compound(&mut self, child: u32, parent: Option<u32>) {
        let former = std::mem::replace(&mut self.compounds[child].parent, parent);
        self.move_member(child, [former, parent], |compound| &mut compound.children);
        self.renew_lineages(child);
    }

    fn move_member(
        &mut self,
        member: u32,
        [from, to]: [Option<u32>; 2],
        list: fn(&mut CompoundRecord) -> &mut SmallSet,
    ) {
        from.into_iter().for_each(|from| list(&mut self.compounds[from]).remove(member));
        to.into_iter().for_each(|to| list(&mut self.compounds[to]).push(member));
    }
}
