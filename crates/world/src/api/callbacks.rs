//! Keeping the user's closures, and running them so that a panic does not leave half a step behind.

use super::world::World;
use crate::base::{Dim, Error, ListenerId};
use crate::events::{Answer, Event, Pre};
use crate::island::StatusEvent;
use slotmap::{DefaultKey, Key as _, KeyData, SlotMap};
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

type EventCallback<D> = Box<dyn FnMut(&mut World<D>, &Event<D>) + Send + Sync>;

type StatusCallback<D> = Box<dyn FnMut(&mut World<D>, &StatusEvent) + Send + Sync>;

type PreCallback<D> = Box<dyn FnMut(&World<D>, &mut Pre<D>) -> Option<Answer> + Send + Sync>;

pub(super) enum Callback<D: Dim> {
    Event(EventCallback<D>),
    Status(StatusCallback<D>),
    Pre(PreCallback<D>),
}

/// Whether the user's code is running in one world. That code may put another world in its place, so whoever calls it
/// holds on to this, which also tells the two apart.
#[derive(Clone, Default)]
pub(super) struct Running(Arc<AtomicBool>);

#[derive(Default)]
pub(super) struct Callbacks<D: Dim> {
    /// A callback that runs is shared with its caller, and so outlives its removal. They are never saved, and nothing
    /// takes an order from this map.
    by_listener: SlotMap<DefaultKey, Arc<Mutex<Callback<D>>>>,
    running: Running,
    /// The first panic, kept until the step has ended. The mutex is only there to keep the world `Sync`.
    panic: Option<Mutex<Box<dyn Any + Send>>>,
}

impl<D: Dim> Callbacks<D> {
    pub fn insert(&mut self, callback: Callback<D>) -> ListenerId {
        ListenerId::from_bits(self.by_listener.insert(Arc::new(Mutex::new(callback))).data().as_ffi())
    }

    /// Gives whether it was there.
    pub fn remove(&mut self, id: ListenerId) -> bool {
        key_of(id).and_then(|key| self.by_listener.remove(key)).is_some()
    }

    pub fn running(&self) -> Running {
        self.running.clone()
    }

    /// Whether these are still the callbacks that gave `running`.
    pub fn are_those_of(&self, running: &Running) -> bool {
        Arc::ptr_eq(&self.running.0, &running.0)
    }

    /// Refuses `call` while the user's code is running.
    pub fn refuse_inside(&self, call: &'static str) -> Result<(), Error> {
        if self.running.0.load(Relaxed) { Err(Error::InsideCallback { call }) } else { Ok(()) }
    }

    /// Lets a callback's panic go on to the caller, unless that is a callback itself.
    pub fn resume_panic(&mut self) {
        if let Some(panic) = self.panic.take_if(|_| !self.running.0.load(Relaxed)) {
            resume_unwind(panic.into_inner().unwrap_or_else(PoisonError::into_inner));
        }
    }
}

/// slotmap rounds bits that it never gave out to those of a key that it may have, and such an id must stay stale.
fn key_of(id: ListenerId) -> Option<DefaultKey> {
    let data = KeyData::from_ffi(id.to_bits());
    (data.as_ffi() == id.to_bits()).then(|| data.into())
}

impl<D: Dim> World<D> {
    /// Runs a listener's callback. It gives `None` if that has been removed, or panics.
    pub(super) fn call<T>(&mut self, id: ListenerId, run: impl FnOnce(&mut Self, &mut Callback<D>) -> T) -> Option<T> {
        let shared = self.callbacks.by_listener.get(key_of(id)?)?.clone();
        let mut callback = shared.try_lock().ok()?;
        self.run_user_code(|world| run(world, &mut callback))
    }

    /// If `run` panics, it gives `None`, and keeps the panic for [`Callbacks::resume_panic`].
    pub(super) fn run_user_code<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let (Running(running), earlier) = (self.callbacks.running(), self.callbacks.panic.take());
        let was_running = running.swap(true, Relaxed);
        let outcome = catch_unwind(AssertUnwindSafe(|| run(self)));
        running.store(was_running, Relaxed);
        self.callbacks.panic = earlier.or(self.callbacks.panic.take());
        outcome.map_err(|panic| _ = self.callbacks.panic.get_or_insert(panic.into())).ok()
    }
}
