//! A pool of the lists in arbiters that callbacks are done with, so that steady steps allocate nothing.

use super::arbiter::{Arbiter, ContactPoint};
use crate::base::Dim;

/// Every list in it is empty.
#[derive(Default)]
pub(super) struct ArbiterPool<D: Dim> {
    /// Only one callback runs at a time.
    list: Vec<Arbiter<D>>,
    points: Vec<Vec<ContactPoint<D>>>,
}

impl<D: Dim> ArbiterPool<D> {
    pub fn list(&mut self) -> Vec<Arbiter<D>> {
        std::mem::take(&mut self.list)
    }

    pub fn points(&mut self) -> Vec<ContactPoint<D>> {
        self.points.pop().unwrap_or_default()
    }

    /// Takes back what [`ArbiterPool::list`] and [`ArbiterPool::points`] gave.
    pub fn recycle(&mut self, mut list: Vec<Arbiter<D>>) {
        for Arbiter { mut points, .. } in list.drain(..) {
            points.clear();
            self.points.push(points);
        }
        self.list = list;
    }
}
