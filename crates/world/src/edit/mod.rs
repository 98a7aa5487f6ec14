//! Every change to the world from outside the solver. An [`Editor`] checks a change, makes it in the store, and keeps
//! the solver, the broad phase, the pairs and the islands in step with it.
//!
//! A call that gives an error has changed nothing. What can wait for the next step goes on the [`Agenda`].

mod agenda;
mod body;
mod character;
mod compound;
mod drafts;
mod enable;
mod joint;
mod joint_frames;
mod labels;
mod lift;
mod mass;
mod motion;
mod ragdoll;
mod shape;
mod split;
mod terrain;
mod trim;
mod vehicle;
mod vehicle_defaults;
mod wake;
mod whole;

pub use drafts::{Body, Compound, Joint, Shape};

pub(crate) use agenda::Agenda;
pub(crate) use drafts::{draft_id, draft_place};
pub(crate) use joint::measure_joint;
pub(crate) use joint_frames::frame_along;

use crate::base::Dim;
use crate::bounds::{Bounds, Trackers};
use crate::contact::Pairs;
use crate::island::{Islands, IslandsMut, LinkScratch};
use crate::store::Store;
use scruff_broadphase::Broadphase;
use scruff_solver::Solver;

/// All that an edit may touch. Outside this module it can only be read, through a [`View`], or changed by its methods.
pub(crate) struct Editor<'a, D: Dim> {
    store: &'a mut Store<D>,
    solver: &'a mut Solver<D>,
    bounds: &'a mut Bounds<D>,
    pairs: &'a mut Pairs<D>,
    islands: &'a mut Islands,
    agenda: &'a mut Agenda,
}

/// The bodies, their shapes and their pairs, to read.
#[derive(Clone, Copy)]
pub(crate) struct View<'a, D: Dim> {
    pub store: &'a Store<D>,
    pub solver: &'a Solver<D>,
    pub trackers: &'a Trackers,
    pub broadphase: &'a Broadphase<D>,
    pub pairs: &'a Pairs<D>,
}

/// What a step works on.
pub(crate) struct Lent<'a, D: Dim> {
    pub store: &'a Store<D>,
    pub solver: &'a mut Solver<D>,
    pub bounds: &'a mut Bounds<D>,
    pub pairs: &'a mut Pairs<D>,
}

impl<'a, D: Dim> View<'a, D> {
    #[inline]
    pub fn new(store: &'a Store<D>, solver: &'a Solver<D>, bounds: &'a Bounds<D>, pairs: &'a Pairs<D>) -> Self {
        Self { store, solver, trackers: bounds.trackers(), broadphase: bounds.broadphase(), pairs }
    }
}

impl<'a, D: Dim> Editor<'a, D> {
    #[inline]
    pub fn new(
        store: &'a mut Store<D>,
        solver: &'a mut Solver<D>,
        bounds: &'a mut Bounds<D>,
        pairs: &'a mut Pairs<D>,
        islands: &'a mut Islands,
        agenda: &'a mut Agenda,
    ) -> Self {
        Self { store, solver, bounds, pairs, islands, agenda }
    }

    #[inline]
    pub fn view(&self) -> View<'_, D> {
        View::new(self.store, self.solver, self.bounds, self.pairs)
    }

    /// For CCD, which retakes steps and so keeps these in order itself.
    #[inline]
    pub fn lend(&mut self) -> Lent<'_, D> {
        Lent { store: self.store, solver: self.solver, bounds: self.bounds, pairs: self.pairs }
    }

    pub fn link_constraints(&mut self, scratch: &mut LinkScratch) {
        self.islands().link_constraints(scratch);
    }

    #[inline]
    fn islands(&mut self) -> IslandsMut<'_, D> {
        self.islands.with(self.store, self.solver, self.bounds.trackers_mut(), self.pairs)
    }

    /// Calls `visit` on each pair of `shape`. It may destroy the pair that it is given, and add others.
    fn for_pairs_of(&mut self, shape: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut cursor = self.pairs.cursor(shape);
        while let Some(pair) = cursor.next(self.pairs) {
            visit(self, pair);
        }
    }

    fn for_pairs_of_body(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        for &shape in self.store.body(body).shapes.clone().iter() {
            self.for_pairs_of(shape, &mut visit);
        }
    }
}
