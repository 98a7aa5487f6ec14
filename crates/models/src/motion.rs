//! Forward kinematics, one link at a time.

use crate::plan::{Freedom, Mount};
use crate::pose::{Frame, Vector, widened};
use scruff_world::{BodyRef, D3};

/// A link's pose, and the velocity of its origin and its spin.
#[derive(Clone, Copy)]
pub(crate) struct Motion {
    pub pose: Frame,
    velocity: Vector,
    pub spin: Vector,
}

impl Motion {
    pub fn of(body: BodyRef<'_, D3>) -> Self {
        let velocity = body.velocity_at(body.position()).cast();
        Self { pose: widened(body.pose()), velocity, spin: body.angular_velocity().cast() }
    }

    pub fn velocity_at(&self, point: Vector) -> Vector {
        self.velocity + self.spin.cross(&(point - self.pose.translation.vector))
    }

    /// As `parent` sees it.
    pub fn against(&self, parent: &Self) -> Self {
        let (turn, carried) = (parent.pose.rotation.inverse(), parent.velocity_at(self.pose.translation.vector));
        Self {
            pose: parent.pose.inv_mul(&self.pose),
            velocity: turn * (self.velocity - carried),
            spin: turn * (self.spin - parent.spin),
        }
    }

    /// Undoes [`Motion::against`].
    pub fn on(&self, parent: &Self) -> Self {
        let (pose, turn) = (parent.pose * self.pose, parent.pose.rotation);
        Self {
            pose,
            velocity: parent.velocity_at(pose.translation.vector) + turn * self.velocity,
            spin: parent.spin + turn * self.spin,
        }
    }

    /// Against the parent, for a joint at this position and speed.
    pub fn through(mount: &Mount, [position, speed]: [f64; 2]) -> Self {
        let (pose, joint) = (mount.placement(position), mount.frames[0]);
        let rate = joint.rotation * Vector::x() * speed;
        match mount.freedom {
            Freedom::Hinge => {
                Self { pose, velocity: rate.cross(&(pose.translation.vector - joint.translation.vector)), spin: rate }
            }
            _ => Self { pose, velocity: rate, spin: Vector::zeros() },
        }
    }
}
