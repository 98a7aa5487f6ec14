//! Each kind of joint, as the solver's coordinates that it locks and those that it leaves to a [`Drive`].

use super::drive::Drive;
use super::joint::JointSpec;
use crate::base::{Dim, Error, JointAxis, JointType};
use scruff_solver::Coordinate::{self, Distance, Gear, Lean, Miss, Orbit, Pulley, Roll, Slide, Steer, Swing, Turn};
use scruff_solver::JointLayout;

impl JointType {
    /// The axis that `limits`, `motor` and `spring` mean when they name none.
    pub(crate) fn main_axis(self) -> JointAxis {
        match self {
            Self::Prismatic | Self::Distance | Self::Target | Self::Pulley => JointAxis::Travel,
            _ => JointAxis::Angle,
        }
    }

    /// The coordinates that it always locks.
    fn locks<D: Dim>(self) -> &'static [Coordinate] {
        match (self, D::DIM) {
            (Self::Weld, 2) => &[Slide(0), Slide(1), Turn(0)],
            (Self::Weld, _) => &[Slide(0), Slide(1), Slide(2), Turn(0), Turn(1), Turn(2)],
            (Self::Revolute | Self::Spherical, 2) => &[Slide(0), Slide(1)],
            (Self::Revolute, _) => &[Slide(0), Slide(1), Slide(2), Lean(1), Lean(2)],
            (Self::Spherical, _) => &[Slide(0), Slide(1), Slide(2)],
            (Self::Prismatic, 2) => &[Slide(1), Turn(0)],
            (Self::Prismatic, _) => &[Slide(1), Slide(2), Turn(0), Turn(1), Turn(2)],
            (Self::Wheel, 2) => &[Slide(0)],
            (Self::Wheel, _) => &[Slide(0), Slide(2), Lean(1)],
            _ => &[],
        }
    }

    /// Its axes, with the coordinate that each drives.
    pub(crate) fn axes<D: Dim>(self) -> &'static [(JointAxis, Coordinate)] {
        use JointAxis::{Angle, Rotation, Steering, Travel, TurnX, TurnY, TurnZ, X, Y, Z};
        match (self, D::DIM) {
            (Self::Weld | Self::Filter | Self::Mimic, _) => &[],
            (Self::Revolute, _) | (Self::Spherical, 2) => &[(Angle, Turn(0))],
            (Self::Spherical, _) => &[
                (JointAxis::Swing, Swing),
                (Angle, Turn(0)),
                (Rotation, Miss(0)),
                (Rotation, Miss(1)),
                (Rotation, Miss(2)),
            ],
            (Self::Prismatic, _) => &[(Travel, Slide(0))],
            (Self::Distance, _) => &[(Travel, Distance)],
            (Self::Wheel, 2) => &[(Travel, Slide(1)), (Angle, Turn(0))],
            (Self::Wheel, _) => &[(Steering, Steer), (Travel, Slide(1)), (Angle, Roll)],
            (Self::Target, 2) => &[(Travel, Slide(0)), (Travel, Slide(1))],
            (Self::Target, _) => &[(Travel, Slide(0)), (Travel, Slide(1)), (Travel, Slide(2))],
            (Self::Gear, _) => &[(Angle, Gear)],
            (Self::Pulley, _) => &[(Travel, Pulley)],
            (Self::Generic, 2) => &[(X, Slide(0)), (Y, Slide(1)), (TurnZ, Turn(0))],
            (Self::Generic, _) => {
                &[(X, Slide(0)), (Y, Slide(1)), (Z, Slide(2)), (TurnX, Turn(0)), (TurnY, Turn(1)), (TurnZ, Turn(2))]
            }
        }
    }

    pub(crate) fn coordinate<D: Dim>(self, axis: JointAxis) -> Result<Coordinate, Error> {
        let found = self.axes::<D>().iter().find(|(own, _)| *own == axis);
        found.map(|(_, coordinate)| *coordinate).ok_or(Error::NoSuchAxis { joint_type: self, axis })
    }
}

impl JointSpec {
    /// The strength of a motor that only brakes a swing. It also brakes going round the cone, which keeps the angle.
    pub fn swing_friction(&self) -> f32 {
        self.drive(JointAxis::Swing).motor.filter(|motor| motor.speed == 0.0).map_or(0.0, |motor| motor.max_force)
    }

    /// The rows that the solver needs. An axis with nothing on it gets none, unless its turns must be counted.
    pub fn layout<D: Dim>(&self, ratio: f32) -> JointLayout {
        if self.joint_type == JointType::Mimic {
            return JointLayout::mimic();
        }
        let axes = self.joint_type.axes::<D>().iter().map(|&(axis, coordinate)| (coordinate, self.drive(axis)));
        let is_locked = |&(coordinate, drive): &(Coordinate, Drive)| {
            drive == Drive::locked() && !matches!(coordinate, Swing | Distance | Pulley | Miss(_))
        };
        // A locked `Turn` does not count turns, so only a generic joint may use one for an axis.
        let is_lock = |axis: &(Coordinate, Drive)| {
            is_locked(axis) && (self.joint_type == JointType::Generic || !matches!(axis.0, Turn(_)))
        };
        let counts_turns = |coordinate| match coordinate {
            Turn(_) => D::DIM == 3 && self.joint_type != JointType::Spherical,
            other => matches!(other, Roll | Gear),
        };
        let locks = self.joint_type.locks::<D>().iter().copied().chain(axes.clone().filter(is_lock).map(|axis| axis.0));
        let driven = axes.clone().filter(|axis| !is_lock(axis) && (axis.1 != Drive::free() || counts_turns(axis.0)));
        let layout = locks.fold(JointLayout::default(), |layout, coordinate| layout.with(coordinate, true));
        let layout = driven.fold(layout, |layout, (coordinate, _)| layout.with(coordinate, false));
        let layout = if self.swing_friction() > 0.0 { layout.with(Orbit, false) } else { layout };
        if ratio > 0.0 && layout.find(Swing).is_some() { layout.oval() } else { layout }
    }
}
