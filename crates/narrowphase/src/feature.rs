//! The vertex, edge or face that a shape shows in some direction, as a list of corners that carry feature ids.

use crate::segment::Segment;
use crate::tuning::PARALLEL;
use scruff_math::Vect;
use scruff_math::prelude::*;

/// The bits of an edge's name. The one above them marks an edge of the reference face.
pub const NAMES: u16 = 0x7fff;

/// A corner of a feature, named by the edges that arrive at it and leave it. An edge is named by its first vertex.
#[derive(Clone, Copy, Debug)]
pub struct Corner<S: Space> {
    pub point: Vect<S>,
    pub edges: [u16; 2],
}

/// What kind of feature a list of corners is.
#[derive(Clone, Copy, Debug)]
pub enum Feature<S: Space> {
    Point,
    Line,
    /// Its corners run counter-clockwise about `normal`. Those of a `disc` are only samples of its rim.
    Face {
        normal: Vect<S>,
        disc: bool,
    },
}

impl<S: Space> Corner<S> {
    /// The feature id of a contact point here.
    #[inline(always)]
    pub fn id(&self) -> u32 {
        u32::from(self.edges[0]) << 16 | u32::from(self.edges[1])
    }
}

impl<S: Space> Feature<S> {
    pub fn has_edges(&self) -> bool {
        matches!(self, Self::Line | Self::Face { disc: false, .. })
    }

    /// Whether it is a face whose normal is nearly `direction`.
    pub fn is_across(&self, direction: Vect<S>) -> bool {
        matches!(self, Self::Face { normal, .. } if normal.dot(direction) > PARALLEL)
    }
}

/// The edge of a line or a face that leads along `direction`.
pub fn leading_edge<S: Space>(corners: &[Corner<S>], direction: Vect<S>) -> Segment<S> {
    if let [start, end] = corners {
        return Segment::between(start.point, end.point);
    }
    let (last, height) = (corners.len() - 1, |i: usize| corners[i].point.dot(direction));
    let top = (1..=last).fold(0, |top, i| if height(i) > height(top) { i } else { top });
    let (before, after) = (if top == 0 { last } else { top - 1 }, if top == last { 0 } else { top + 1 });
    let fall = |i: usize| (height(top) - height(i)) * (height(top) - height(i));
    let square = |i: usize| (corners[top].point - corners[i].point).length_squared();
    let other = if fall(before) * square(after) < fall(after) * square(before) { before } else { after };
    // In the order of the corners, so that the ends keep their ids as the edge rocks.
    Segment::between(corners[top.min(other)].point, corners[top.max(other)].point)
}
