//! The records that the narrow phase's threads rewrite.
#![allow(unsafe_code)]

use super::pair::{Baseline, ContactHead, PairState};
use crate::base::Dim;
use scruff_solver::{Contact, Immersion};
use scruff_tasks::Disjoint;

/// A pair is watched once, and its contacts and immersion are its own, so a thread that keeps to its present pair,
/// one record at a time, shares nothing.
pub(super) struct Records<'a, D: Dim> {
    pub states: Disjoint<'a, PairState<D>>,
    pub contact_heads: Disjoint<'a, ContactHead>,
    pub contacts: Disjoint<'a, Contact<D>>,
    pub immersions: Disjoint<'a, Immersion<D>>,
}

impl<'a, D: Dim> Records<'a, D> {
    pub fn state(&self, pair: u32) -> &'a mut PairState<D> {
        // SAFETY: see the type.
        unsafe { self.states.get_mut(pair as usize) }
    }

    #[inline(always)]
    pub fn baseline(&self, pair: u32) -> &Baseline<D> {
        // SAFETY: see the type.
        unsafe { &self.states.get(pair as usize).baseline }
    }

    pub fn contact(&self, id: u32) -> (&'a mut ContactHead, &'a mut Contact<D>) {
        // SAFETY: see the type.
        unsafe { (self.contact_heads.get_mut(id as usize), self.contacts.get_mut(id as usize)) }
    }

    pub fn immersion(&self, id: u32) -> &'a mut Immersion<D> {
        // SAFETY: see the type.
        unsafe { self.immersions.get_mut(id as usize) }
    }
}
