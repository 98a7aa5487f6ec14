//! What every step reads of a body: how far it has moved, and for how long it has been at rest.

use crate::base::{DASH_SHARE, DASH_SLOPS, Dim, FAST_SHARE, NONE, SLEEP_TIME, SPECULATIVE_SLOPS, put};
use crate::store::{BodySpec, BodyType, Extent};
use scruff_math::prelude::*;
use scruff_math::{clone_in_place, prefetch_item};
use scruff_solver::BodyState;
use std::ops::Index;

/// A body's hot data, in one small record.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tracker {
    /// The reading of its [odometer](Trackers::odometer) up to which its shapes stay inside their fat AABBs.
    pub bounds_deadline: f64,
    /// In 2D, its angle with whole turns counted.
    pub winding: f64,
    pub extent: Extent,
    /// For how long it has been at rest (s).
    pub rest_time: f32,
    /// Its place in the list of awake bodies, or [`NONE`].
    pub place: u32,
    /// Whether the solver moves it, as it does an enabled dynamic body and one that `walks`.
    pub dynamic: bool,
    /// Whether it is a character's.
    pub walks: bool,
    pub may_sleep: bool,
    pub bullet: bool,
    /// For how many more steps it counts as part of a crowd: a large island, or a swarm of loose bodies.
    pub crowding: u8,
}

impl Default for Tracker {
    fn default() -> Self {
        Self {
            bounds_deadline: -1.0,
            winding: 0.0,
            extent: Extent::NONE,
            rest_time: 0.0,
            place: NONE,
            dynamic: false,
            walks: false,
            may_sleep: true,
            bullet: false,
            crowding: 0,
        }
    }
}

impl Tracker {
    #[inline(always)]
    pub fn is_awake(&self) -> bool {
        self.place != NONE
    }

    /// Whether its type is dynamic, and it is enabled.
    #[inline(always)]
    pub fn is_loose(&self) -> bool {
        self.dynamic && !self.walks
    }

    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        self.crowding > 0
    }

    /// How far a surface of its own may move unswept, if its thickness allows `limit`. Outside a crowd, where the
    /// overlap would be seen, that is at most twice the distance at which contacts are made.
    #[inline(always)]
    pub fn unswept_travel(&self, limit: f32, slop: f32) -> f32 {
        if self.is_crowded() { limit } else { limit.at_most(2.0 * SPECULATIVE_SLOPS * slop) }
    }

    /// That of its thinnest shape.
    #[inline(always)]
    pub fn thickness(&self) -> f32 {
        DASH_SHARE / FAST_SHARE * self.extent.fast_travel
    }

    /// A bound on how fast its points move.
    #[inline(always)]
    pub fn speed<D: Dim>(&self, state: &BodyState<D>) -> f32 {
        state.velocity.length() + state.spin.length() * self.extent.reach
    }

    /// Whether a move by `distance` has it swept against dynamic bodies too.
    #[inline(always)]
    pub fn dashes(&self, distance: f32, slop: f32) -> bool {
        let limit = self.thickness();
        self.bullet || distance > if self.is_crowded() { limit } else { limit.at_most(DASH_SLOPS * slop) }
    }
}

/// Past this reading (m), an odometer rounds small moves away.
const COARSE_ODOMETER: f64 = 1e9;

/// The reading at which `allowance` is used up. One that is too coarse to tell is always past it.
#[inline(always)]
pub(crate) fn deadline(reading: f64, allowance: f32) -> f64 {
    if reading < COARSE_ODOMETER { reading + f64::from(allowance) } else { -1.0 }
}

clone_in_place! {
    /// Every body's tracker. Index it by the body to read one.
    #[derive(Debug, Default)]
    pub(crate) struct Trackers {
        pub(super) by_body: Vec<Tracker>,
        /// By body too. Every watched pair reads two in each step, so they lie close together.
        pub(super) odometers: Vec<f64>,
        pub(super) bullets: u32,
    }
}

impl Index<u32> for Trackers {
    type Output = Tracker;

    #[inline(always)]
    fn index(&self, body: u32) -> &Tracker {
        &self.by_body[body as usize]
    }
}

impl Trackers {
    /// A bound on how far any of a body's surface has ever moved. Pairs and fat AABBs note the reading up to which they
    /// are sure to hold, their *deadline*, and cost nothing until then.
    #[inline(always)]
    pub fn odometer(&self, body: u32) -> f64 {
        self.odometers[body as usize]
    }

    /// Whether it is dynamic and sleeps.
    #[inline]
    pub fn is_asleep(&self, body: u32) -> bool {
        self[body].dynamic && !self[body].is_awake()
    }

    #[inline(always)]
    pub fn any_awake(&self, [first, second]: [u32; 2]) -> bool {
        self[second].is_awake() || self[first].is_awake()
    }

    /// Whether a fluid acts on one of `bodies`. A character only senses it.
    #[inline]
    pub fn any_floats(&self, bodies: [u32; 2]) -> bool {
        bodies.iter().any(|&body| self[body].is_loose())
    }

    /// Whether one of `bodies` is both dynamic and awake.
    #[inline]
    pub fn moves_any(&self, bodies: [u32; 2]) -> bool {
        bodies.iter().any(|&body| self[body].dynamic && self[body].is_awake())
    }

    /// In 2D, the second body's angle less the first's, with whole turns counted.
    pub fn relative_winding(&self, [first, second]: [u32; 2]) -> f64 {
        self[second].winding - self[first].winding
    }

    #[inline(always)]
    pub fn prefetch(&self, body: u32) {
        prefetch_item(self.by_body.as_ptr(), body);
    }

    /// Clears the tracker of a body that is new, or has been removed.
    pub fn reset(&mut self, body: u32) {
        self.bullets -= u32::from(self.by_body.get(body as usize).is_some_and(|tracker| tracker.bullet));
        put(&mut self.by_body, body, Tracker::default());
        put(&mut self.odometers, body, 0.0);
    }

    /// Copies what a step reads of a body's properties.
    pub fn set_properties<D: Dim>(&mut self, body: u32, spec: &BodySpec<D>, extent: Extent, walks: bool) {
        let (tracker, dynamic) =
            (&mut self.by_body[body as usize], spec.body_type == BodyType::Dynamic && spec.enabled);
        let bullet = spec.bullet && dynamic;
        self.bullets = self.bullets + u32::from(bullet) - u32::from(tracker.bullet);
        *tracker = Tracker { dynamic: dynamic || walks, walks, bullet, may_sleep: spec.can_sleep, extent, ..*tracker };
    }

    #[inline]
    pub fn set_winding(&mut self, body: u32, winding: f64) {
        self.by_body[body as usize].winding = winding;
    }

    /// Counts a turn (rad) that the solver did not make.
    #[inline]
    pub fn add_winding(&mut self, body: u32, angle: f32) {
        self.by_body[body as usize].winding += f64::from(angle);
    }

    /// Only for the owner of the list of awake bodies.
    #[inline]
    pub fn set_place(&mut self, body: u32, place: u32) {
        self.by_body[body as usize].place = place;
    }

    #[inline]
    pub fn set_rest_time(&mut self, body: u32, rest_time: f32) {
        self.by_body[body as usize].rest_time = rest_time;
    }

    /// Has bodies that have rested long enough try again to sleep, since what kept them awake may be gone. A body
    /// tries in the step in which its rest time reaches the threshold, so this sets it back to just below.
    #[inline]
    pub fn reconsider_sleep(&mut self, bodies: [u32; 2]) {
        bodies
            .into_iter()
            .for_each(|body| self.set_rest_time(body, self[body].rest_time.at_most(SLEEP_TIME.next_down())));
    }

    /// Has the next step in which the body is awake check its fat AABBs.
    #[inline]
    pub fn expire_bounds(&mut self, body: u32) {
        self.by_body[body as usize].bounds_deadline = -1.0;
    }

    pub fn set_crowding(&mut self, body: u32, crowding: u8) {
        self.by_body[body as usize].crowding = crowding;
    }

    /// Puts back the readings that were saved.
    #[cfg(feature = "serde")]
    pub fn restore_odometer(&mut self, body: u32, odometer: f64, bounds_deadline: f64) {
        (self.odometers[body as usize], self.by_body[body as usize].bounds_deadline) = (odometer, bounds_deadline);
    }
}
