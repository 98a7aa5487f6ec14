//! Everything that decides a world's future, and so everything that a snapshot copies.
//!
//! [`Parts`] only owns them and lends them out. No module that works on them can name it, so each must ask for the
//! parts that it needs.

mod validate;

pub(crate) use validate::validate;

use crate::base::Dim;
use crate::bounds::Bounds;
use crate::contact::Pairs;
use crate::edit::{Agenda, Editor, View};
use crate::events::{Arbiters, Verdicts};
use crate::island::{Islands, IslandsMut};
use crate::store::Store;
use scruff_math::clone_in_place;
use scruff_solver::Solver;

clone_in_place! {
    #[derive(Debug, Default)]
    pub(crate) struct Parts<D: Dim> {
        pub store: Store<D>,
        pub solver: Solver<D>,
        pub bounds: Bounds<D>,
        pub pairs: Pairs<D>,
        pub islands: Islands,
        pub agenda: Agenda,
        pub verdicts: Verdicts,
    }
}

impl<D: Dim> Parts<D> {
    #[inline]
    pub fn view(&self) -> View<'_, D> {
        View::new(&self.store, &self.solver, &self.bounds, &self.pairs)
    }

    #[inline]
    pub fn editor(&mut self) -> Editor<'_, D> {
        let Self { store, solver, bounds, pairs, islands, agenda, .. } = self;
        Editor::new(store, solver, bounds, pairs, islands, agenda)
    }

    pub fn islands_mut(&mut self) -> IslandsMut<'_, D> {
        self.islands.with(&self.store, &mut self.solver, self.bounds.trackers_mut(), &mut self.pairs)
    }

    pub fn arbiters(&self) -> Arbiters<'_, D> {
        let Self { store, solver, bounds, pairs, verdicts, .. } = self;
        Arbiters { store, solver, trackers: bounds.trackers(), pairs, verdicts }
    }
}
