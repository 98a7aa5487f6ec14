//! Every joint's record, and beside them as much for its axes as its layout needs.

use super::coordinate::Frames;
use super::{AxisSettings, AxisState, Coordinate, JointLayout, Loads, Mounting, Transmission};
use crate::pool::Pool;
use crate::{BodyState, SolverSpace};
use scruff_math::clone_in_place;
use std::ops::{Index, IndexMut};

/// A joint between two bodies.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Joint<S: SolverSpace> {
    /// Its frames and strength.
    pub mounting: Mounting<S>,
    /// Its load.
    pub loads: Loads<S>,
    layout: JointLayout,
    pub(crate) first_state: u32,
    pub(crate) first_settings: u32,
    /// Its gearing.
    pub transmission: Transmission<S>,
}

impl<S: SolverSpace> Joint<S> {
    /// Its coordinates.
    pub fn layout(&self) -> JointLayout {
        self.layout
    }

    /// Whether its load in the last step exceeded its strength.
    pub fn is_overloaded(&self) -> bool {
        self.mounting.breaks_under(&self.loads.reaction)
    }

    /// The present value of `coordinate`. An angle is taken within half a turn of `near`; a coordinate that is
    /// only known by its rate gives `near`.
    pub fn measure(&self, coordinate: Coordinate, near: f32, states: &[BodyState<S>; 2]) -> f32 {
        let frames = Frames::new(&self.mounting.frames, states);
        coordinate.measure(false, &frames, &self.transmission.relative_to(states), near).value
    }

    /// How fast `coordinate` changes, as far as that is its own two bodies' doing.
    pub fn speed(&self, coordinate: Coordinate, states: &[BodyState<S>; 2]) -> f32 {
        let frames = Frames::new(&self.mounting.frames, states);
        coordinate.measure(false, &frames, &self.transmission.relative_to(states), 0.0).speed(states)
    }
}

clone_in_place! {
    /// Joints, by indices that the caller chooses.
    #[derive(Debug, Default)]
    pub struct Joints<S: SolverSpace> {
        pub(crate) records: Vec<Joint<S>>,
        /// One for each row.
        pub(crate) states: Pool<AxisState>,
        /// One for each row that is not locked.
        pub(crate) settings: Pool<AxisSettings>,
    }
}

impl<S: SolverSpace> Joints<S> {
    /// Makes room for joints up to this count. They start out with no coordinates.
    pub fn reserve(&mut self, count: usize) {
        if self.records.len() < count {
            self.records.resize(count, Joint::default());
        }
    }

    /// Gives a joint other coordinates, which start cold and at zero. It must not be linked.
    pub fn set_layout(&mut self, id: u32, layout: JointLayout) {
        let joint = &mut self.records[id as usize];
        let old = std::mem::replace(&mut joint.layout, layout);
        self.states.free(joint.first_state, old.rows::<S>());
        self.settings.free(joint.first_settings, old.drives());
        joint.first_state = self.states.take(layout.rows::<S>());
        joint.first_settings = self.settings.take(layout.drives());
        joint.loads = Loads::default();
    }

    /// The state of each of a joint's rows. A bare pivot has none.
    pub fn states(&self, id: u32) -> &[AxisState] {
        self.states.run(self[id].first_state, self[id].layout.rows::<S>())
    }

    /// As [`Joints::states`].
    pub fn states_mut(&mut self, id: u32) -> &mut [AxisState] {
        let Joint { first_state, layout, .. } = self[id];
        self.states.run_mut(first_state, layout.rows::<S>())
    }

    /// The state of a coordinate, if it has a row.
    pub fn state(&self, id: u32, coordinate: Coordinate) -> Option<&AxisState> {
        self.states(id).get(self[id].layout.find(coordinate)?)
    }

    /// As [`Joints::state`].
    pub fn state_mut(&mut self, id: u32, coordinate: Coordinate) -> Option<&mut AxisState> {
        let row = self[id].layout.find(coordinate)?;
        self.states_mut(id).get_mut(row)
    }

    /// Sets what acts along a coordinate, if it has a row that is not locked.
    pub fn set_settings(&mut self, id: u32, coordinate: Coordinate, settings: AxisSettings) {
        let Joint { first_settings, layout, .. } = self[id];
        if let Some(drive) = layout.find(coordinate).and_then(|row| row.checked_sub(layout.locks())) {
            self.settings.run_mut(first_settings, layout.drives())[drive] = settings;
        }
    }

    /// Whether one of a joint's motors aims for some speed, or it exerts a set force.
    pub fn has_running_motor(&self, id: u32) -> bool {
        let joint = &self.records[id as usize];
        let settings = &self.settings.items[joint.first_settings as usize..][..joint.layout().drives()];
        settings.iter().any(|axis| axis.force != 0.0 || (axis.speed != 0.0 && axis.max_motor_force > 0.0))
    }

    /// Forgets the impulses that a joint would start the next step with, and any value that has overflowed.
    pub fn reset_warm_start(&mut self, id: u32) {
        self[id].loads = Loads::default();
        for state in self.states_mut(id) {
            let value = if state.value.is_finite() { state.value } else { 0.0 };
            *state = AxisState { value, ..AxisState::default() };
        }
    }
}

impl<S: SolverSpace> Index<u32> for Joints<S> {
    type Output = Joint<S>;

    fn index(&self, id: u32) -> &Joint<S> {
        &self.records[id as usize]
    }
}

impl<S: SolverSpace> IndexMut<u32> for Joints<S> {
    fn index_mut(&mut self, id: u32) -> &mut Joint<S> {
        &mut self.records[id as usize]
    }
}
