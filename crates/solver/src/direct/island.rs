//! One island's bodies and constraints, in an order that ids and ranks decide, so that layout never reaches a result.

use crate::context::Records;
use crate::graph::{Entry, Graph};
use crate::{ConstraintKind, Coordinate, JointLayout, SolverSpace};
use scruff_math::prelude::*;

/// A constraint.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub kind: ConstraintKind,
    pub id: u32,
    pub layout: JointLayout,
    pub bodies: [u32; 2],
    /// Their places in the problem: the island's own bodies, then its drivers, and then one for all that stands still.
    pub nodes: [u32; 2],
    /// Whether it may act in this step.
    pub is_in_reach: bool,
    /// For a gear or a mimic, the node that each of its bodies moves against.
    pub housings: Option<[u32; 2]>,
    /// For a mimic, the edges of the two joints that it ties together.
    pub mimicked: Option<[u32; 2]>,
    rank: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Island {
    pub bodies: Vec<u32>,
    /// The kinematic bodies that act on it.
    pub drivers: Vec<u32>,
    /// Joints come first.
    pub(super) edges: Vec<Edge>,
    /// The pairs of its own bodies that share a block of the matrix.
    pub couplings: Vec<[u32; 2]>,
}

impl Island {
    pub fn gather<S: SolverSpace>(
        &mut self,
        bodies: &[u32],
        constraints: &[(ConstraintKind, Entry)],
        graph: &Graph,
        records: &Records<S>,
    ) {
        bodies.clone_into(&mut self.bodies);
        self.bodies.sort_unstable();
        self.drivers.clear();
        let ends = constraints.iter().flat_map(|(_, entry)| entry.bodies);
        self.drivers.extend(ends.filter(|&body| graph.is_awake(body) && !records.members[body as usize].dynamic));
        self.drivers.sort_unstable();
        self.drivers.dedup();

        let node = |body: u32| {
            let driver = || self.bodies.len() + self.drivers.binary_search(&body).unwrap_or(self.drivers.len());
            // A mechanism's bodies were mostly added one after another.
            let guess = body.wrapping_sub(self.bodies[0]);
            if self.bodies.get(guess as usize) == Some(&body) {
                return guess;
            }
            self.bodies.binary_search(&body).unwrap_or_else(|_| driver()) as u32
        };
        self.edges.clear();
        self.edges.extend(constraints.iter().map(|&(kind, entry @ Entry { id, bodies, layout })| Edge {
            kind,
            id,
            layout: JointLayout(layout),
            bodies,
            nodes: bodies.map(node),
            is_in_reach: kind != ConstraintKind::Contact || is_in_reach(&entry, records),
            housings: None,
            mimicked: None,
            rank: graph.seat(kind, id).map_or(0, |seat| seat.rank),
        }));
        self.edges.sort_unstable_by_key(|edge| (edge.kind as u8, edge.nodes, edge.rank));
    }

    fn edges_of(&self, kind: ConstraintKind) -> &[Edge] {
        let start = self.edges.partition_point(|edge| (edge.kind as u8) < kind as u8);
        &self.edges[start..self.edges.partition_point(|edge| edge.kind as u8 <= kind as u8)]
    }

    /// Finds the gears' housings, and lists the couplings.
    pub fn couple<S: SolverSpace>(&mut self) {
        self.find_housings::<S>();
        self.find_mimicked::<S>();
        self.couplings.clear();
        let count = self.bodies.len() as u32;
        let mut couple = |first: u32, second: u32| {
            if first != second && first.max(second) < count {
                self.couplings.push([first, second]);
            }
        };
        for edge in self.edges.iter().filter(|edge| edge.is_in_reach && edge.kind != ConstraintKind::Fluid) {
            couple(edge.nodes[0], edge.nodes[1]);
            if let Some([first, second]) = edge.housings {
                couple(first, second);
                edge.nodes.into_iter().for_each(|node| [first, second].into_iter().for_each(|own| couple(node, own)));
            }
        }
    }

    /// Each body of a mimic stands for the first hinge or slider of which it is the second body.
    fn find_mimicked<S: SolverSpace>(&mut self) {
        let joints = self.edges_of(ConstraintKind::Joint).len();
        if !self.edges[..joints].iter().any(|edge| edge.layout.is_mimic()) {
            return;
        }
        self.couplings.clear();
        let own = (0..).zip(&self.edges[..joints]).filter(|(_, edge)| edge.layout.only_freedom::<S>().is_some());
        self.couplings.extend(own.map(|(index, edge)| [edge.bodies[1], index]));
        self.couplings.sort_unstable_by_key(|&[body, index]| (body, self.edges[index as usize].id));
        for index in 0..joints {
            let found = self.edges[index].bodies.map(|body| {
                let first = self.couplings.get(self.couplings.partition_point(|&[own, _]| own < body));
                first.filter(|&&[own, _]| own == body).map(|&[_, edge]| edge)
            });
            if let (true, [Some(follower), Some(leader)]) = (self.edges[index].layout.is_mimic(), found) {
                self.edges[index].housings = Some([follower, leader].map(|edge| self.edges[edge as usize].nodes[0]));
                self.edges[index].mimicked = Some([follower, leader]);
            }
        }
    }

    /// A gear turns against what it is hinged to: a body that carries both gears, or else the other body of its first
    /// hinge. Without a hinge it turns against the world.
    fn find_housings<S: SolverSpace>(&mut self) {
        let is_gear = |&Edge { layout, .. }: &Edge| layout.get(0).0 == Coordinate::Gear && !layout.is_mimic();
        let joints = self.edges_of(ConstraintKind::Joint).len();
        if !self.edges[..joints].iter().any(is_gear) {
            return;
        }
        // For now, each hinge from both of its ends, with the lower joint ids first.
        self.couplings.clear();
        for (index, edge) in (0..).zip(&self.edges[..joints]).filter(|(_, edge)| edge.layout.is_bearing::<S>()) {
            self.couplings.extend(edge.nodes.map(|node| [node, index]));
        }
        self.couplings.sort_unstable_by_key(|&[node, index]| (node, self.edges[index as usize].id));

        let still = (self.bodies.len() + self.drivers.len()) as u32;
        for index in 0..joints {
            let Some(Edge { nodes, .. }) = Some(self.edges[index]).filter(is_gear) else { continue };
            let carriers = |node: u32| {
                let hinges = &self.couplings[self.couplings.partition_point(|&[own, _]| own < node)..];
                let hinges = hinges.iter().take_while(move |&&[own, _]| own == node && node != still);
                let ends = hinges.map(|&[_, hinge]| self.edges[hinge as usize].nodes);
                ends.map(move |[a, b]| if a == node { b } else { a }).filter(|other| !nodes.contains(other))
            };
            let shared = carriers(nodes[0]).find(|&first| carriers(nodes[1]).any(|second| second == first));
            let own = nodes.map(|node| shared.or_else(|| carriers(node).next()));
            // A gear that is fixed, as a ring gear is, meshes where the other one's carrier takes that.
            let housings = [own[0].or(own[1]), own[1].or(own[0])].map(|housing| housing.unwrap_or(still));
            self.edges[index].housings = Some(housings).filter(|&housings| housings != [still; 2]);
        }
    }
}

/// Contacts are made some centimetres ahead, so a part of a millimetre has one with dozens that it cannot reach.
pub(crate) fn is_in_reach<S: SolverSpace>(&Entry { id, bodies, .. }: &Entry, records: &Records<S>) -> bool {
    let (contact, settings) = (records.contacts.get(id), &records.tuning.settings);
    let gaps = &contact.impulses.separations.as_ref()[..contact.patch.count as usize];
    let gap = gaps.iter().fold(f32::MAX, |least, &gap| gap.at_most(least));
    if gap <= 0.0 || !records.members[bodies[0] as usize].dynamic {
        return true;
    }
    let [first, second] = bodies.map(|body| records.states.get(body));
    let sizes = bodies.map(|body| records.params.get(body).size(settings));
    let speed =
        (second.velocity - first.velocity).length() + first.spin.length() * sizes[0] + second.spin.length() * sizes[1];
    gap < 0.5 * sizes[0].at_most(sizes[1]) + 2.0 * speed * settings.dt
}
