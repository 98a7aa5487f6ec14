//! From a control to the drive of a joint.

use crate::plan::{Plan, Tie, TieKind};
use scruff_world::Drive;

pub(crate) const UNLIMITED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

pub(crate) struct Actuator {
    pub name: String,
    /// The link whose joint it drives.
    pub link: usize,
    /// The tie that carries it, unless that joint does.
    pub tie: Option<usize>,
    pub law: Law,
    pub control_range: [f64; 2],
    /// Of what reaches the joint. It is even, unless the law is a force.
    pub force_range: [f64; 2],
    /// Its control at the start.
    pub start: f64,
}

/// Each but the servo has a force of `gain × control + bias`, which its spring or damper then lessens.
#[derive(Clone, Copy)]
pub(crate) enum Law {
    Force { gain: f64, bias: f64 },
    Spring { gain: f64, bias: f64, stiffness: f64, damping: f64 },
    Servo,
}

pub(crate) fn within(value: f64, [least, most]: [f64; 2]) -> f64 {
    if value < least {
        least
    } else if value > most {
        most
    } else {
        value
    }
}

impl Actuator {
    /// `drive`, with this one's part of it set for `control`.
    pub fn drive(&self, drive: Drive, control: f64) -> Drive {
        let (control, strength) = (within(control, self.control_range), self.force_range[1] as f32);
        match self.law {
            Law::Force { gain, bias } => drive.force(within(gain * control + bias, self.force_range) as f32),
            Law::Servo => drive.servo(control as f32, strength),
            Law::Spring { gain, bias, stiffness, damping } => {
                let (drive, force) = (drive.spring_damper(stiffness as f32, damping as f32), gain * control + bias);
                let drive = drive.max_spring_force(strength);
                if stiffness > 0.0 {
                    drive.target((force / stiffness) as f32)
                } else {
                    drive.target_speed((force / damping) as f32)
                }
            }
        }
    }

    fn is_force(&self) -> bool {
        matches!(self.law, Law::Force { .. })
    }
}

/// A joint has room for one force and one spring. Its own spring adds up with an actuator's that has no limit, and each
/// actuator beyond that gets a joint beside it.
pub(crate) fn find_room(plan: &mut Plan) {
    let mut is_taken = vec![[false; 2]; plan.links.len()];
    for actuator in &mut plan.actuators {
        let Some(mount) = &plan.links[actuator.link].mount else { continue };
        let is_taken = &mut is_taken[actuator.link][usize::from(actuator.is_force())];
        let has_room = match (&mut actuator.law, mount.drive.spring) {
            _ if *is_taken => false,
            (Law::Force { .. }, _) | (_, None) => true,
            (Law::Spring { bias, stiffness, .. }, Some(own)) if actuator.force_range == UNLIMITED => {
                *stiffness += f64::from(own.stiffness);
                *bias += f64::from(own.stiffness) * f64::from(mount.drive.target.unwrap_or_default());
                true
            }
            _ => false,
        };
        *is_taken |= has_room;
        if !has_room {
            actuator.tie = Some(plan.ties.len());
            let name = format!("{}.{}", mount.name, actuator.name);
            plan.ties.push(Tie { name, links: [mount.parent, actuator.link], kind: TieKind::Beside });
        }
    }
}
