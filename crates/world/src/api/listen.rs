//! Hearing of events: by listener, by handler, or from the lists of the last step.

use super::callbacks::Callback;
use super::world::World;
use crate::base::{Dim, ListenerId};
use crate::events::{Answer, Event, Listener, Pre, PreListener, StatusListener};
use crate::island::StatusEvent;

/// Callbacks for one call of [`World::step_with`]. Unlike a listener's closure, it may borrow your own state.
/// It is called after the listeners of the same event.
#[expect(unused_variables, reason = "the names document the arguments")]
pub trait Handler<D: Dim> {
    /// Hears each begin and end between two shapes.
    fn event(&mut self, world: &mut World<D>, event: &Event<D>) {}

    /// Hears each break, wake and sleep.
    fn status(&mut self, world: &mut World<D>, event: &StatusEvent) {}

    /// Which interactions [`Handler::pre`] is asked about; none by default.
    fn pre_listener(&self) -> Option<PreListener> {
        None
    }

    /// As the callback of [`World::listen_pre`].
    fn pre(&mut self, world: &World<D>, pre: &mut Pre<D>) -> Option<Answer> {
        None
    }
}

impl<D: Dim> World<D> {
    /// Has `callback` hear of interactions after each step: sensor, then fluid, then collision. It may change the
    /// world, and remove what it was told about, or itself. Pairs that touch already are not replayed.
    ///
    /// It may also load a level with `*world = …`. The old world's listeners and its other events then go with it.
    pub fn listen(
        &mut self,
        listener: Listener,
        callback: impl FnMut(&mut Self, &Event<D>) + Send + Sync + 'static,
    ) -> ListenerId {
        let id = self.callbacks.insert(Callback::Event(Box::new(callback)));
        self.listeners.add(id, listener);
        id
    }

    /// Has `callback` hear of breaks, wakes or sleeps, after each step's interactions.
    pub fn listen_status(
        &mut self,
        listener: StatusListener,
        callback: impl FnMut(&mut Self, &StatusEvent) + Send + Sync + 'static,
    ) -> ListenerId {
        let id = self.callbacks.insert(Callback::Status(Box::new(callback)));
        self.listeners.add_status(id, listener);
        id
    }

    /// Has `callback` asked inside each step, once overlap is found and before it is solved, whether two
    /// interactors are to act on each other. With no answer, an earlier one from this step holds; if there is
    /// none, they interact and are asked about again.
    pub fn listen_pre(
        &mut self,
        listener: PreListener,
        callback: impl FnMut(&Self, &mut Pre<D>) -> Option<Answer> + Send + Sync + 'static,
    ) -> ListenerId {
        let id = self.callbacks.insert(Callback::Pre(Box::new(callback)));
        self.listeners.add_pre(id, listener);
        id
    }

    /// The begins, hits and ends between shapes in the last step, in the order of delivery: sensor, fluid, collision,
    /// and within each, ends first. The list is yours, so you may change the world while you walk it.
    pub fn events(&self) -> Vec<Event<D>> {
        self.history.events().collect()
    }

    /// The breaks, wakes and sleeps of the last step, in that order.
    pub fn status_events(&self) -> Vec<StatusEvent> {
        self.history.statuses().to_vec()
    }
}
