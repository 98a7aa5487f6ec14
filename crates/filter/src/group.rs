//! The forest of interaction groups.

use scruff_arena::{Arena, Key};
use std::fmt;

/// Names a group in a [`GroupTree`], and nothing once that group is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct GroupId(Key);

impl GroupId {
    /// The id as one number.
    pub const fn to_bits(self) -> u64 {
        self.0.to_bits()
    }

    /// The inverse of [`GroupId::to_bits`]. Any bits are safe to use.
    pub const fn from_bits(bits: u64) -> Self {
        Self(Key::from_bits(bits))
    }
}

impl fmt::Display for GroupId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Key { index, generation: 0 } => write!(formatter, "#{index}"),
            Key { index, generation } => write!(formatter, "#{index}v{generation}"),
        }
    }
}

/// Why a [`GroupTree`] refused a call. The tree is unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GroupError {
    /// The id is stale, or was never issued.
    #[error("group {0} does not exist; it may have been removed")]
    Unknown(GroupId),
    /// A group would have become its own ancestor.
    #[error("group {parent} cannot be the parent of group {group}: that would make a cycle")]
    #[non_exhaustive]
    Cycle {
        /// The group that was to move.
        group: GroupId,
        /// That group itself, or one of its descendants.
        parent: GroupId,
    },
}

/// A forest of groups. Two shapes ignore each other when the nearest common ancestor of their groups says so;
/// that ancestor's parents and children play no part.
///
/// Finding the ancestor takes time logarithmic in the depth. Moving or removing a group takes time in proportion
/// to its descendants.
#[derive(Debug, Default)]
pub struct GroupTree {
    nodes: Arena<Node>,
}

/// Links are slots. All but `parent` and `ignore` can be derived, and are not saved.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Node {
    parent: Option<u32>,
    ignore: bool,
    #[cfg_attr(feature = "serde", serde(skip))]
    links: Links,
}

#[derive(Clone, Copy, Debug, Default)]
struct Links {
    depth: u32,
    /// An ancestor at a skew-binary distance, which depends on depth alone (Myers, 1983). A root's is itself.
    jump: u32,
    first_child: Option<u32>,
    previous_sibling: Option<u32>,
    next_sibling: Option<u32>,
}

impl GroupTree {
    /// Adds a group under `parent`, or as a root.
    pub fn add(&mut self, parent: Option<GroupId>, ignore: bool) -> Result<GroupId, GroupError> {
        let parent = parent.map(|parent| self.slot(parent)).transpose()?;
        let key = self.nodes.insert(Node { ignore, ..Node::default() });
        self.move_under(key.index, parent);
        Ok(GroupId(key))
    }

    /// Removes a group. Its children move to its parent, or become roots.
    pub fn remove(&mut self, group: GroupId) -> Result<(), GroupError> {
        let slot = self.slot(group)?;
        while let Some(child) = self.links(slot).first_child {
            self.move_under(child, self.nodes[slot].parent);
        }
        self.unlink(slot);
        self.nodes.remove(group.0);
        Ok(())
    }

    /// Moves a group, with its descendants, under `parent`, or makes it a root.
    pub fn set_parent(&mut self, group: GroupId, parent: Option<GroupId>) -> Result<(), GroupError> {
        let (slot, parent_slot) = (self.slot(group)?, parent.map(|parent| self.slot(parent)).transpose()?);
        if let Some(parent) = parent.filter(|&parent| self.common_ancestor(group, parent) == Some(group)) {
            return Err(GroupError::Cycle { group, parent });
        }
        self.move_under(slot, parent_slot);
        Ok(())
    }

    /// Sets whether shapes whose nearest common group is this one ignore each other.
    pub fn set_ignore(&mut self, group: GroupId, ignore: bool) -> Result<(), GroupError> {
        let slot = self.slot(group)?;
        self.nodes[slot].ignore = ignore;
        Ok(())
    }

    /// A group's parent, or `None` for a root.
    pub fn parent(&self, group: GroupId) -> Result<Option<GroupId>, GroupError> {
        Ok(self.nodes[self.slot(group)?].parent.map(|parent| self.id(parent)))
    }

    /// Whether shapes whose nearest common group is this one ignore each other.
    pub fn ignores(&self, group: GroupId) -> Result<bool, GroupError> {
        Ok(self.nodes[self.slot(group)?].ignore)
    }

    /// The groups directly in a group, in no set order. There are none if it does not exist.
    pub fn children(&self, group: GroupId) -> impl Iterator<Item = GroupId> {
        let first = self.nodes.get(group.0).and_then(|node| node.links.first_child);
        std::iter::successors(first, |&slot| self.links(slot).next_sibling).map(|slot| self.id(slot))
    }

    /// Whether the group exists.
    pub fn contains(&self, group: GroupId) -> bool {
        self.nodes.contains(group.0)
    }

    /// The number of groups.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether there are no groups.
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Removes every group. Their ids stay stale.
    pub fn clear(&mut self) {
        self.nodes.clear();
    }

    /// Makes a copy cheaper once many groups have been removed. It changes no id, present or future.
    pub fn trim(&mut self) {
        self.nodes.trim();
    }

    /// Every group, in order of id.
    pub fn iter(&self) -> impl Iterator<Item = GroupId> {
        self.nodes.iter().map(|(key, _)| GroupId(key))
    }

    /// The nearest ancestor of both groups, counting a group as its own ancestor. `None` if they are in separate
    /// trees, or if one does not exist.
    pub fn common_ancestor(&self, a: GroupId, b: GroupId) -> Option<GroupId> {
        let (a, b) = (self.slot(a).ok()?, self.slot(b).ok()?);
        let depth = self.links(a).depth.min(self.links(b).depth);
        let (mut a, mut b) = (self.ancestor_at(a, depth)?, self.ancestor_at(b, depth)?);
        while a != b {
            let parents = (self.nodes[a].parent?, self.nodes[b].parent?);
            let jumps = (self.links(a).jump, self.links(b).jump);
            (a, b) = if jumps.0 == jumps.1 { parents } else { jumps };
        }
        Some(self.id(a))
    }

    /// The nearest common ancestor, if it says to ignore.
    #[inline]
    pub(crate) fn ignoring(&self, a: Option<GroupId>, b: Option<GroupId>) -> Option<GroupId> {
        self.common_ancestor(a?, b?).filter(|ancestor| self.nodes[ancestor.0.index].ignore)
    }

    fn ancestor_at(&self, mut slot: u32, depth: u32) -> Option<u32> {
        while self.links(slot).depth > depth {
            let jump = self.links(slot).jump;
            slot = if self.links(jump).depth >= depth { jump } else { self.nodes[slot].parent? };
        }
        Some(slot)
    }

    fn slot(&self, group: GroupId) -> Result<u32, GroupError> {
        if self.contains(group) { Ok(group.0.index) } else { Err(GroupError::Unknown(group)) }
    }

    fn id(&self, slot: u32) -> GroupId {
        GroupId(self.nodes.key_at(slot))
    }

    fn links(&self, slot: u32) -> &Links {
        &self.nodes[slot].links
    }

    fn move_under(&mut self, slot: u32, parent: Option<u32>) {
        self.unlink(slot);
        self.link(slot, parent);
        self.measure_subtree(slot);
    }

    fn unlink(&mut self, slot: u32) {
        let Node { parent, links: Links { previous_sibling, next_sibling, .. }, .. } = self.nodes[slot];
        match (previous_sibling, parent) {
            (Some(previous), _) => self.nodes[previous].links.next_sibling = next_sibling,
            (None, Some(parent)) => self.nodes[parent].links.first_child = next_sibling,
            (None, None) => {}
        }
        if let Some(next) = next_sibling {
            self.nodes[next].links.previous_sibling = previous_sibling;
        }
    }

    fn link(&mut self, slot: u32, parent: Option<u32>) {
        let next_sibling = parent.and_then(|parent| self.nodes[parent].links.first_child.replace(slot));
        if let Some(next) = next_sibling {
            self.nodes[next].links.previous_sibling = Some(slot);
        }
        let node = &mut self.nodes[slot];
        (node.parent, node.links.previous_sibling, node.links.next_sibling) = (parent, None, next_sibling);
    }

    /// Sets the depth and jump of `top` and its descendants, parents first, and counts them.
    fn measure_subtree(&mut self, top: u32) -> usize {
        let (mut next, mut count) = (Some(top), 0);
        while let Some(slot) = next {
            let measures = self.nodes[slot].parent.map_or((0, slot), |parent| self.measures_under(parent));
            let links = &mut self.nodes[slot].links;
            (links.depth, links.jump) = measures;
            next = links.first_child.or_else(|| self.after_subtree(slot, top));
            count += 1;
        }
        count
    }

    /// The depth and jump of a child of `parent`: two equal jumps in a row merge into one.
    fn measures_under(&self, parent: u32) -> (u32, u32) {
        let near = self.links(parent);
        let middle = self.links(near.jump);
        let are_equal = near.depth - middle.depth == middle.depth - self.links(middle.jump).depth;
        (near.depth + 1, if are_equal { middle.jump } else { parent })
    }

    /// The group that follows `slot` and its descendants in a walk of the subtree under `top`.
    fn after_subtree(&self, slot: u32, top: u32) -> Option<u32> {
        std::iter::successors(Some(slot), |&slot| self.nodes[slot].parent)
            .take_while(|&slot| slot != top)
            .find_map(|slot| self.links(slot).next_sibling)
    }
}

impl Clone for GroupTree {
    fn clone(&self) -> Self {
        Self { nodes: self.nodes.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.nodes.clone_from(&source.nodes);
    }
}

#[cfg(feature = "serde")]
mod saving {
    use super::{Arena, GroupTree};
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    impl Serialize for GroupTree {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            self.nodes.serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for GroupTree {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let mut tree = Self { nodes: Arena::deserialize(deserializer)? };
            let parents: Vec<_> = tree.nodes.iter().map(|(key, node)| (key.index, node.parent)).collect();
            for &(slot, parent) in &parents {
                if parent.is_some_and(|parent| tree.nodes.try_at(parent).is_none()) {
                    return Err(Error::custom("a group's parent does not exist"));
                }
                tree.link(slot, parent);
            }
            let roots = parents.iter().filter(|(_, parent)| parent.is_none());
            let reached: usize = roots.map(|&(root, _)| tree.measure_subtree(root)).sum();
            if reached == tree.len() { Ok(tree) } else { Err(Error::custom("the groups' parents form a cycle")) }
        }
    }
}
