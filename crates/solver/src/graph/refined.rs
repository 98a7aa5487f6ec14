//! Packs the islands of one refined method into groups of their own, for one step.
//!
//! They are few, and scattered over the groups. Left there, they would take their many substeps in batches with few
//! lanes in use, and beside bodies that have nothing to do with them.

use super::{Color, ConstraintKind, GROUP_WORK, Graph, Group, RESERVED_SLOTS};
use crate::Method;

#[derive(Debug, Default)]
pub(crate) struct RefinedGroups {
    groups: Vec<Group>,
    in_use: usize,
    /// Each of their bodies, with its slot in its own group.
    former_slots: Vec<(u32, u32)>,
}

impl RefinedGroups {
    pub fn groups(&self) -> &[Group] {
        &self.groups[..self.in_use]
    }

    /// The last group, unless that has `enough` work.
    fn open(&mut self, enough: usize) -> &mut Group {
        if self.groups().last().is_none_or(|last| last.work() >= enough) {
            self.in_use += 1;
            self.groups.resize_with(self.in_use.max(self.groups.len()), Group::default);
            self.groups[self.in_use - 1].bodies.clear();
            self.groups[self.in_use - 1].clear_constraints();
        }
        &mut self.groups[self.in_use - 1]
    }
}

impl Graph {
    /// Until [`Graph::unpack_refined`], the bodies of `refined` have their slots there. Kinematic ones come along.
    pub(crate) fn pack_refined(&mut self, method: Method, threads: usize, refined: &mut RefinedGroups) {
        let (Self { groups, members, .. }, mut former_slots) = (self, std::mem::take(&mut refined.former_slots));
        let enough = GROUP_WORK / (2 * threads * threads).min(2 * method.refinement() as usize);
        refined.in_use = 0;
        for source in groups.iter().filter(|group| group.has(method)) {
            let packed = refined.open(enough);
            packed.methods = method.bit();
            for &body in &source.bodies {
                let member = &mut members[body as usize];
                if member.method == method || !member.dynamic {
                    let slot = (RESERVED_SLOTS + packed.bodies.len()) as u32;
                    former_slots.push((body, std::mem::replace(&mut member.slot, slot)));
                    packed.bodies.push(body);
                }
            }
            packed.add_constraints_of(source, method, members);
        }
        refined.former_slots = former_slots;
        for group in &mut refined.groups[..refined.in_use] {
            for color in group.colors(&[ConstraintKind::Joint]).filter(|&color| color != Color::OVERFLOW) {
                group.list_mut(ConstraintKind::Joint, color).sort_unstable_by_key(|entry| entry.layout);
            }
        }
    }

    pub(crate) fn unpack_refined(&mut self, refined: &mut RefinedGroups) {
        refined.former_slots.drain(..).for_each(|(body, slot)| self.members[body as usize].slot = slot);
    }
}
