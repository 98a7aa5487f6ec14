//! The memory of arbiters that callbacks are done with, kept so that steady steps allocate nothing.

use super::{Arbiter, ContactPoint};
use crate::Dim;

/// Every list in it is empty.
#[derive(Default)]
pub(super) struct Spares<D: Dim> {
    /// Only one callback runs at a time.
    list: Vec<Arbiter<D>>,
    points: Vec<Vec<ContactPoint<D>>>,
}

impl<D: Dim> Spares<D> {
    pub fn list(&mut self) -> Vec<Arbiter<D>> {
        std::mem::take(&mut self.list)
    }

    pub fn points(&mut self) -> Vec<ContactPoint<D>> {
        self.points.pop().unwrap_or_default()
    }

    /// Takes back what [`Spares::list`] and [`Spares::points`] gave.
    pub fn recycle(&mut self, mut list: Vec<Arbiter<D>>) {
        for Arbiter { mut points, .. } in list.drain(..) {
            points.clear();
            self.points.push(points);
        }
        self.list = list;
    }
}
