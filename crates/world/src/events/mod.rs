//! What listeners are asked and told, and in what order.
//!
//! Inside a step, `ask` puts questions to pre listeners, and `verdict` keeps their answers. After the solver,
//! `history` finds the begins and ends, and `deliver` turns those into each listener's events.
//!
//! Callbacks are given the whole world, which this module does not know. It reaches them through [`Audience`].

mod arbiter;
mod ask;
mod deliver;
mod event;
mod history;
mod listener;
mod matching;
mod pool;
mod pre;
mod registry;
mod ruling;
mod search;
mod sighting;
mod verdict;

pub use arbiter::{Arbiter, ContactPoint};
pub use event::Event;
pub use listener::{Listener, PreListener, StatusListener};
pub use pre::{Answer, Pre};

pub(crate) use arbiter::Arbiters;
pub(crate) use ask::Questions;
pub(crate) use deliver::Delivery;
pub(crate) use history::History;
pub(crate) use listener::Listeners;
#[cfg(feature = "serde")]
pub(crate) use verdict::Verdict;
pub(crate) use verdict::Verdicts;

use crate::base::{Dim, ListenerId};
use crate::bounds::Trackers;
use crate::contact::Pairs;
use crate::island::StatusEvent;
use crate::store::Store;
use scruff_solver::Solver;

/// The world and the user's callbacks. A listener of `None` stands for the step's handler.
pub(crate) trait Audience<D: Dim> {
    /// Lends what events are made from. No callback can run until it is given back.
    fn lend(&mut self) -> EventParts<'_, D>;

    fn has_handler(&self) -> bool;

    /// What the step's handler wants to be asked about.
    fn handler_terms(&mut self) -> Option<PreListener>;

    /// Calls a pre listener, which can only read the world.
    fn ask(&mut self, listener: Option<ListenerId>, pre: &mut Pre<D>) -> Option<Answer>;

    /// Calls a listener, which can change anything.
    fn tell(&mut self, listener: Option<ListenerId>, event: &Event<D>);

    /// As [`Audience::tell`].
    fn tell_status(&mut self, listener: Option<ListenerId>, event: &StatusEvent);
}

/// All that this module may touch.
pub(crate) struct EventParts<'a, D: Dim> {
    pub store: &'a Store<D>,
    pub listeners: &'a Listeners,
    /// For the contacts that a pre listener ignores or changes.
    pub solver: &'a mut Solver<D>,
    pub trackers: &'a mut Trackers,
    pub pairs: &'a mut Pairs<D>,
    /// The wakes, sleeps and breaks to deliver.
    pub statuses: &'a mut Vec<StatusEvent>,
    pub verdicts: &'a mut Verdicts,
    pub history: &'a mut History<D>,
}

impl<D: Dim> EventParts<'_, D> {
    fn arbiters(&self) -> Arbiters<'_, D> {
        Arbiters {
            store: self.store,
            solver: self.solver,
            trackers: self.trackers,
            pairs: self.pairs,
            verdicts: self.verdicts,
        }
    }
}
