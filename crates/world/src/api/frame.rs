//! The frame loop: fixed steps from uneven frames, and what to draw between them.

use super::world::World;
use crate::base::{BodyId, Dim, Error, Pose, check};
use crate::step::StepReport;

/// The time that frames have brought and steps have not yet used. It decides only when steps are taken, so it is no
/// part of a snapshot.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    dt: f32,
    max_steps: u32,
    /// Less than `dt` between frames.
    lag: f64,
    /// How far through the last step bodies are drawn.
    alpha: f32,
}

impl Default for Clock {
    fn default() -> Self {
        Self { dt: 1.0 / 60.0, max_steps: 8, lag: 0.0, alpha: 1.0 }
    }
}

/// What [`World::advance`] did.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The steps that it took.
    pub steps: u32,
    /// The time left over, as a share of a step, from 0 to 1.
    pub alpha: f32,
    /// The time that it gave up on catching up with (s).
    pub dropped: f32,
    /// See [`StepReport::set_aside`].
    pub set_aside: Vec<BodyId>,
    /// See [`StepReport::speed_limits`].
    pub speed_limits: usize,
    /// See [`StepReport::pairs_rationed`]. It is true if that was in any step.
    pub pairs_rationed: bool,
}

/// What [`World::step_n`] or [`World::step_until`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The steps that it took.
    pub steps: u32,
    /// Whether it got to its goal. It is false only if `step_until` ran out of steps.
    pub done: bool,
    /// See [`StepReport::set_aside`].
    pub set_aside: Vec<BodyId>,
    /// See [`StepReport::speed_limits`].
    pub speed_limits: usize,
    /// See [`StepReport::pairs_rationed`]. It is true if that was in any step.
    pub pairs_rationed: bool,
}

impl<D: Dim> World<D> {
    /// Sets the length of [`World::advance`]'s steps (s), and the most that it takes in one call, from 1 to a
    /// million. By default they are 1/60 s and 8.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`].
    pub fn set_fixed_step(&mut self, dt: f32, max_steps: u32) -> Result<(), Error> {
        check::step_length(dt)?;
        check::within("max_steps", max_steps as f32, 1.0, 1e6)?;
        (self.clock.dt, self.clock.max_steps) = (dt, max_steps);
        Ok(())
    }

    /// The length of [`World::advance`]'s steps (s).
    pub fn fixed_step(&self) -> f32 {
        self.clock.dt
    }

    /// Takes the fixed steps that are due after another `elapsed` seconds, which may be none.
    ///
    /// [`World::events`] and [`World::moved_bodies`] then cover all of them.
    ///
    /// ```
    /// # use scruff::d2::*;
    /// # let mut world = World::new();
    /// # let ball = world.add(Body::dynamic().shape(Shape::ball(0.5)))?;
    /// let frame = world.advance(0.04)?;
    /// assert_eq!(frame.steps, 2);
    /// let drawn_at = world.interpolated_pose(ball)?.position();
    /// assert!(drawn_at.y > world.body(ball)?.position().y);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if `elapsed` is negative or not finite, or [`Error::InsideCallback`].
    pub fn advance(&mut self, elapsed: f32) -> Result<Frame, Error> {
        self.advance_with(elapsed, |_, _| Ok(()))
    }

    /// As [`World::advance`], and calls `before_step` with the step's length before each. That is the place to apply
    /// forces and move characters; stepping or restoring there is refused.
    ///
    /// # Errors
    ///
    /// As [`World::advance`], or what `before_step` gives. That step is then not taken, and the time for it and for
    /// the rest is kept for the next call.
    pub fn advance_with(
        &mut self,
        elapsed: f32,
        mut before_step: impl FnMut(&mut Self, f32) -> Result<(), Error>,
    ) -> Result<Frame, Error> {
        check::not_negative("elapsed", elapsed)?;
        let Clock { dt, max_steps, lag, .. } = self.clock;
        self.ready_to_step(dt)?;
        let (step, lag) = (f64::from(dt), lag + f64::from(elapsed));
        let left_over = lag % step;
        let due = ((lag - left_over) / step).round();
        let steps = (due as u32).min(max_steps);
        let dropped = ((due - f64::from(steps)) * step) as f32;
        let mut frame = Frame { steps, alpha: (left_over / step) as f32, dropped, ..Frame::default() };

        self.clock.lag = left_over + f64::from(steps) * step;
        for taken in 0..steps {
            self.call_between_steps(|world| before_step(world, dt))?;
            self.clock.lag = left_over + f64::from(steps - taken - 1) * step;
            let report = self.step_again(dt, taken);
            frame.set_aside.extend(report.set_aside);
            frame.speed_limits += report.speed_limits;
            frame.pairs_rationed |= report.pairs_rationed;
        }
        self.clock.alpha = frame.alpha;
        Ok(frame)
    }

    /// Takes `steps` steps of `dt` seconds. [`World::events`] and [`World::moved_bodies`] then cover all of them.
    ///
    /// # Errors
    ///
    /// As [`World::step`].
    pub fn step_n(&mut self, dt: f32, steps: u32) -> Result<Progress, Error> {
        Ok(Progress { done: true, ..self.step_until(dt, steps, |_| false)? })
    }

    /// Takes steps of `dt` seconds until `done`, which is asked first, but no more than `max_steps`.
    /// [`World::events`] and [`World::moved_bodies`] then cover all of them.
    ///
    /// # Errors
    ///
    /// As [`World::step`].
    pub fn step_until(
        &mut self,
        dt: f32,
        max_steps: u32,
        mut done: impl FnMut(&Self) -> bool,
    ) -> Result<Progress, Error> {
        self.ready_to_step(dt)?;
        let mut progress = Progress { done: done(self), ..Progress::default() };
        while !progress.done && progress.steps < max_steps {
            let report = self.step_again(dt, progress.steps);
            progress.set_aside.extend(report.set_aside);
            progress.speed_limits += report.speed_limits;
            progress.pairs_rationed |= report.pairs_rationed;
            (progress.steps, progress.done) = (progress.steps + 1, done(self));
        }
        Ok(progress)
    }

    /// Whether no dynamic body is awake.
    #[doc(alias("island"))]
    pub fn all_asleep(&self) -> bool {
        !self.parts.islands.awake().iter().any(|&body| self.parts.bounds.trackers()[body].is_loose())
    }

    /// Where to draw a body after [`World::advance`]: [`Frame::alpha`] of the way through the last step. A body that
    /// was put somewhere since is drawn there.
    ///
    /// # Errors
    ///
    /// [`Error::StaleBody`].
    pub fn interpolated_pose(&self, body: BodyId) -> Result<Pose<D>, Error> {
        self.pose_during_step(body, self.clock.alpha)
    }

    /// Where a body was after `fraction` of the last step, from 0 to 1, for a frame loop of your own.
    ///
    /// # Errors
    ///
    /// [`Error::StaleBody`], or [`Error::OutOfRange`].
    pub fn pose_during_step(&self, body: BodyId, fraction: f32) -> Result<Pose<D>, Error> {
        let (index, back) = (self.parts.store.body_index(body)?, check::within("fraction", fraction, 0.0, 1.0)? - 1.0);
        Ok(Pose((D::entries().pose_before)(self, index, back)))
    }

    /// The bodies that are awake or came to rest in the last call that stepped, in the order of their ids. No other
    /// body has been moved by a step.
    pub fn moved_bodies(&self) -> Vec<BodyId> {
        (D::entries().moved_bodies)(self)
    }

    /// `back` is a share of the last step, from -1 to 0.
    pub(super) fn pose_before(&self, body: u32, back: f32) -> scruff_math::Pose<D> {
        let mut motion = *self.parts.solver.body(body);
        if back != 0.0 && (motion.travel, motion.turn) != Default::default() {
            let rotation = D::rotation_from_turn(motion.turn * back) * motion.pose.rotation;
            motion.displace(motion.travel * back, rotation, self.parts.solver.params(body).center);
        }
        motion.pose
    }

    pub(super) fn list_moved_bodies(&self) -> Vec<BodyId> {
        let parts = &self.parts;
        let slots = parts.islands.awake().iter().chain(parts.islands.settled()).chain(&self.settled_earlier);
        let mut moved: Vec<_> = slots
            .filter(|&&body| parts.store.bodies().try_at(body).is_some())
            .map(|&body| parts.store.body_id(body))
            .collect();
        moved.sort_unstable();
        moved.dedup();
        moved
    }

    /// A step after `taken` others in the same call, whose history it keeps.
    fn step_again(&mut self, dt: f32, taken: u32) -> StepReport {
        if taken > 0 {
            self.settled_earlier.extend(self.parts.islands.settled());
        }
        (D::entries().step)(self, dt, None)
    }

    /// Runs user code, which may not step or restore.
    fn call_between_steps(&mut self, call: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        let result = self.run_user_code(call);
        self.callbacks.resume_panic();
        result.unwrap_or(Ok(()))
    }
}
