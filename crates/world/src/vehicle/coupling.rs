//! Wheels on dynamic ground. A fixed force would shoot a pebble away and shake a light bridge apart, so for one step
//! the wheel is a joint in the world's solver: a damper along each of its rows, which gives the wheel's own force at
//! the speed that was foreseen, and less if the ground yields.

use super::corner::{BLOW_OFF_RATE, Corner, Twist};
use super::shaft::Shaft;
use crate::base::Dim;
use crate::edit::{Editor, Lent, frame_along};
use scruff_math::Pose;
use scruff_math::prelude::*;
use scruff_solver::{AxisSettings, ConstraintKind, Coordinate, JointLayout, Mounting, NO_LIMIT, Solver, UNLIMITED};
use std::ops::Range;

/// The solver's joints that stand for wheels. They come after the slots of the world's own.
#[derive(Default)]
pub(super) struct Couplings(Range<u32>);

impl Couplings {
    /// `bodies` are the ground and the chassis, and `velocity` is the one that the chassis is to end the step with.
    pub fn add<D: Dim>(
        &mut self,
        editor: &mut Editor<'_, D>,
        bodies: [u32; 2],
        corner: &Corner<D>,
        shaft: &Shaft,
        velocity: &Twist<D>,
        radius: f32,
    ) {
        let directions = corner.rows.map(|row| row.jacobian.linear);
        let Ok(rotation) = frame_along::<D>(Some(directions[0]), Some(directions[1])) else { return };
        if !editor.view().trackers[bodies[0]].is_awake() {
            editor.wake(bodies[0]);
        }
        let Lent { store, solver, .. } = editor.lend();
        let (dt, origin) = (store.last_dt(), solver.body(bodies[1]).pose.position);
        let frames =
            bodies.map(|body| solver.body(body).pose_from(origin).localize(&Pose::new(corner.patch.point, rotation)));
        if self.0.is_empty() {
            self.0 = store.joints().slots() as u32..store.joints().slots() as u32;
        }
        let (id, joints) = (self.0.end, solver.joints_mut());
        self.0.end += 1;
        joints.reserve(self.0.end as usize);
        joints.set_layout(
            id,
            (0..D::DIM as u8).fold(JointLayout::default(), |layout, axis| layout.with(Coordinate::Slide(axis), false)),
        );
        joints[id].mounting = Mounting { frames, break_force: f32::INFINITY, break_torque: f32::INFINITY };

        let [along, across] = corner.stiffness.map(|stiffness| stiffness * corner.rows[0].impulse);
        let rolling = if shaft.is_locked() { along } else { along * shaft.mass / (along + shaft.mass) };
        for (axis, (row, drag)) in corner.rows.iter().zip([corner.drag, rolling, across]).enumerate().take(D::DIM) {
            // However hard the wheel presses, loose ground is not thrown faster than this lets it.
            let drag = drag.at_least(row.impulse.abs() / (BLOW_OFF_RATE * radius));
            let sign = rotation.rotate(Linear::axis(axis)).dot(directions[axis]).signum();
            let settings = AxisSettings {
                lower: -NO_LIMIT,
                upper: NO_LIMIT,
                damping: (drag / dt).at_most(UNLIMITED),
                target_speed: sign
                    * (0.5 * (row.first_speed + row.speed(velocity)) + row.impulse * drag.inverse_or_zero()),
                max_spring_force: if axis == 0 { UNLIMITED } else { (corner.grip() / dt).at_most(UNLIMITED) },
                ..AxisSettings::default()
            };
            joints.set_settings(id, Coordinate::Slide(axis as u8), settings);
            joints.states_mut(id)[axis].spring = sign * row.impulse / store.settings().substeps as f32;
        }
        solver.link(ConstraintKind::Joint, id, bodies);
    }

    pub fn clear<D: Dim>(&mut self, solver: &mut Solver<D>) {
        for id in std::mem::take(&mut self.0) {
            solver.unlink(ConstraintKind::Joint, id);
            solver.joints_mut().set_layout(id, JointLayout::default());
        }
    }
}
