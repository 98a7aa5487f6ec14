//! Taking one step, or moving characters, with the user's callbacks.

use super::callbacks::{Callback, Running};
use super::listen::Handler;
use super::world::World;
use crate::base::{Dim, Error, ListenerId, check};
use crate::character::{Movement, Venue};
use crate::edit::Editor;
use crate::events::{Answer, Audience, Event, EventParts, Pre, PreListener};
use crate::island::StatusEvent;
use crate::parts::Parts;
use crate::step::{Host, StepParts, StepReport, take_step};
use scruff_math::{Simd, Vect};
use scruff_tasks::Scheduler;

impl<D: Dim> World<D> {
    /// Moves the world on by `dt` seconds, and then calls its listeners.
    ///
    /// Keep `dt` the same from step to step: a sixtieth of a second suits most games. If a callback panics, the
    /// step is finished and the other callbacks are called before the panic goes on to the caller.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] unless `dt` is from 10⁻⁷ to 1,000, or [`Error::InsideCallback`].
    pub fn step(&mut self, dt: f32) -> Result<StepReport, Error> {
        self.ready_to_step(dt)?;
        Ok((D::entries().step)(self, dt, None))
    }

    /// As [`World::step`], with a handler that may borrow your own state.
    ///
    /// # Errors
    ///
    /// As [`World::step`].
    pub fn step_with(&mut self, dt: f32, handler: &mut impl Handler<D>) -> Result<StepReport, Error> {
        self.ready_to_step(dt)?;
        Ok((D::entries().step)(self, dt, Some(handler)))
    }

    /// Checks that a step may be taken, and forgets the events of earlier ones.
    pub(super) fn ready_to_step(&mut self, dt: f32) -> Result<(), Error> {
        self.callbacks.refuse_inside("step")?;
        check::step_length(dt)?;
        self.clear_history();
        Ok(())
    }

    pub(super) fn clear_history(&mut self) {
        self.history.clear();
        self.settled_earlier.clear();
    }

    pub(super) fn run_step(&mut self, dt: f32, handler: Option<&mut dyn Handler<D>>) -> StepReport {
        let mut scratch = self.scratch.take().unwrap_or_default();
        let report = take_step(&mut Stepping::new(self, handler), &mut scratch, dt);
        self.scratch = Some(scratch);
        self.callbacks.resume_panic();
        report
    }

    pub(super) fn run_moves(
        &mut self,
        travels: &[(u32, Vect<D>)],
        dt: f32,
        report: &mut dyn FnMut(Movement<D>),
    ) -> Result<(), Error> {
        let mut crowd = self.crowd.take().unwrap_or_default();
        let result = crowd.walk(&mut Stepping::new(self, None), travels, dt, report);
        self.crowd = Some(crowd);
        self.callbacks.resume_panic();
        result
    }
}

/// A world in the middle of a step, or of moving characters.
struct Stepping<'a, 'h, D: Dim> {
    world: &'a mut World<D>,
    handler: Option<&'h mut dyn Handler<D>>,
    running: Running,
}

impl<'a, 'h, D: Dim> Stepping<'a, 'h, D> {
    fn new(world: &'a mut World<D>, handler: Option<&'h mut dyn Handler<D>>) -> Self {
        Self { running: world.callbacks.running(), world, handler }
    }

    /// Whether a listener has put another world in this one's place. The step's other events are then told to nobody.
    fn is_replaced(&self) -> bool {
        !self.world.callbacks.are_those_of(&self.running)
    }

    fn call_handler<T>(&mut self, call: impl FnOnce(&mut dyn Handler<D>, &mut World<D>) -> T) -> Option<T> {
        let handler = self.handler.as_deref_mut()?;
        self.world.run_user_code(|world| call(handler, world))
    }
}

impl<D: Dim> Host<D> for Stepping<'_, '_, D> {
    fn step_parts(&mut self) -> StepParts<'_, D> {
        let World { parts, history, scheduler, simd, .. } = self.world;
        StepParts { parts, history, scheduler, simd: *simd }
    }
}

impl<D: Dim> Venue<D> for Stepping<'_, '_, D> {
    fn venue_parts(&mut self) -> (Editor<'_, D>, &mut Scheduler, Simd) {
        (self.world.parts.editor(), &mut self.world.scheduler, self.world.simd)
    }
}

impl<D: Dim> Audience<D> for Stepping<'_, '_, D> {
    #[inline]
    fn lend(&mut self) -> EventParts<'_, D> {
        let World { parts: Parts { store, solver, bounds, pairs, islands, verdicts, .. }, listeners, history, .. } =
            self.world;
        let (trackers, statuses) = (bounds.trackers_mut(), islands.statuses_mut());
        EventParts { store, listeners, solver, trackers, pairs, statuses, verdicts, history }
    }

    fn has_handler(&self) -> bool {
        self.handler.is_some()
    }

    fn handler_terms(&mut self) -> Option<PreListener> {
        self.call_handler(|handler, _| handler.pre_listener())?
    }

    fn ask(&mut self, listener: Option<ListenerId>, pre: &mut Pre<D>) -> Option<Answer> {
        let Some(id) = listener else { return self.call_handler(|handler, world| handler.pre(world, pre))? };
        self.world.call(id, |world, callback| match callback {
            Callback::Pre(callback) => callback(world, pre),
            _ => None,
        })?
    }

    fn tell(&mut self, listener: Option<ListenerId>, event: &Event<D>) {
        match listener {
            _ if self.is_replaced() => None,
            Some(id) => self.world.call(id, |world, callback| {
                if let Callback::Event(callback) = callback {
                    callback(world, event);
                }
            }),
            None => self.call_handler(|handler, world| handler.event(world, event)),
        };
    }

    fn tell_status(&mut self, listener: Option<ListenerId>, event: &StatusEvent) {
        match listener {
            _ if self.is_replaced() => None,
            Some(id) => self.world.call(id, |world, callback| {
                if let Callback::Status(callback) = callback {
                    callback(world, event);
                }
            }),
            None => self.call_handler(|handler, world| handler.status(world, event)),
        };
    }
}
