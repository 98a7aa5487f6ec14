//! Posing a compound as a ragdoll. Its bodies are the bones, and a bone's joint is the hinge or ball joint of the
//! compound that has it as its second body.

use super::{Editor, measure_joint};
use crate::base::{Dim, Error, JointAxis, JointType, Pose, check};
use crate::store::{BodyType, Drive, JointPlan};
use scruff_math::prelude::*;
use scruff_math::{Ang, Rot};
use scruff_solver::Coordinate;
use std::f32::consts::TAU;

/// A joint, with the places of its parent and its own bone among the bones.
type Articulation = (u32, [usize; 2]);

impl<D: Dim> Editor<'_, D> {
    /// Puts the bones at `now`, with the velocities that brought them there from `before` in `dt`.
    pub fn take_over_pose(&mut self, compound: u32, before: &[Pose<D>], now: &[Pose<D>], dt: f32) -> Result<(), Error> {
        let (before, now) = (self.checked_pose(compound, before)?, self.checked_pose(compound, now)?);
        let (bones, rate) = (self.store.compound(compound).bodies.clone(), 1.0 / check::step_length(dt)?);
        let mut motions = Vec::new();
        for (&bone, (before, now)) in bones.iter().zip(before.iter().zip(&now)) {
            let center = self.solver.params(bone).center;
            let travel =
                (now.position - before.position) + (now.rotation.rotate(center) - before.rotation.rotate(center));
            let turn = D::turn_of(now.rotation * before.rotation.inverse());
            motions.push((check::vector("velocity", travel * rate)?, check::vector("angular_velocity", turn * rate)?));
        }
        for (&bone, (pose, (velocity, spin))) in bones.iter().zip(now.into_iter().zip(motions)) {
            self.teleport(bone, pose);
            self.set_velocities(bone, velocity, spin);
            self.wake(bone);
        }
        for (joint, _) in self.articulations(compound) {
            self.forget_joint_history(joint);
        }
        Ok(())
    }

    /// Has each joint's servo bring its bone to `pose` in the next `dt`, and kinematic bones travel there.
    pub fn drive_to_pose(&mut self, compound: u32, pose: &[Pose<D>], strengths: &[f32], dt: f32) -> Result<(), Error> {
        let (pose, rate) = (self.checked_pose(compound, pose)?, 1.0 / check::step_length(dt)?);
        check::count("strengths", strengths.len(), pose.len())?;
        strengths.iter().try_for_each(|&strength| check::strength("strengths", strength).map(drop))?;
        let mut plans = Vec::new();
        for (joint, [parent, bone]) in self.articulations(compound) {
            let mut plan = self.store.joint_plan(self.solver, joint);
            let rotation = pose[parent].rotation.inverse() * pose[bone].rotation;
            match (strengths[bone], servo_axis(&plan)) {
                (0.0, _) => relax(&mut plan),
                (strength, JointAxis::Rotation) => drive_ball(&mut plan, rotation, strength, rate),
                (strength, _) => {
                    let angle = measure_joint(self.view(), joint, Coordinate::Turn(0));
                    drive_hinge(&mut plan, rotation, angle, strength, rate);
                }
            }
            plan.check()?;
            plans.push((joint, plan));
        }
        for (&bone, pose) in self.store.compound(compound).bodies.clone().iter().zip(pose) {
            if self.store.body(bone).spec.body_type == BodyType::Kinematic {
                self.aim_at(bone, pose);
            }
        }
        plans.into_iter().try_for_each(|(joint, plan)| self.change_joint(joint, plan))
    }

    /// Turns every servo off.
    pub fn go_limp(&mut self, compound: u32) {
        for (joint, _) in self.articulations(compound) {
            let mut plan = self.store.joint_plan(self.solver, joint);
            relax(&mut plan);
            // Taking a servo away leaves nothing to refuse.
            _ = self.change_joint(joint, plan);
        }
    }

    fn checked_pose(&self, compound: u32, pose: &[Pose<D>]) -> Result<Vec<scruff_math::Pose<D>>, Error> {
        check::count("pose", pose.len(), self.store.compound(compound).bodies.len())?;
        pose.iter().map(|pose| check::pose(pose.0)).collect()
    }

    fn articulations(&self, compound: u32) -> Vec<Articulation> {
        let record = self.store.compound(compound);
        let mut places: Vec<(u32, usize)> = record.bodies.iter().copied().zip(0..).collect();
        places.sort_unstable();
        let place = |body: u32| Some(places[places.binary_search_by_key(&body, |&(body, _)| body).ok()?].1);
        let articulation = |&index: &u32| {
            let joint = self.store.joint(index);
            let turns = matches!(joint.spec.joint_type, JointType::Revolute | JointType::Spherical);
            Some((index, [place(joint.bodies[0])?, place(joint.bodies[1])?])).filter(|_| turns)
        };
        record.joints.iter().filter_map(articulation).collect()
    }

    /// After a jump to another pose, a joint's impulses, its whole turns and its servo's last target mean nothing.
    fn forget_joint_history(&mut self, joint: u32) {
        let mut plan = self.store.joint_plan(self.solver, joint);
        relax(&mut plan);
        _ = self.change_joint(joint, plan);
        self.solver.reset_joint_warm_start(joint);
        let (record, solved) = (self.store.joint(joint), self.solver.joint(joint));
        let angle = solved.measure(Coordinate::Turn(0), 0.0, &record.bodies.map(|body| *self.solver.body(body)));
        if let Some(state) = self.solver.joints_mut().state_mut(joint, Coordinate::Turn(0)) {
            state.value = angle;
        }
    }
}

fn servo_axis<D: Dim>(plan: &JointPlan<D>) -> JointAxis {
    if plan.spec.joint_type.coordinate::<D>(JointAxis::Rotation).is_ok() {
        JointAxis::Rotation
    } else {
        JointAxis::Angle
    }
}

fn is_driven<D: Dim>(plan: &JointPlan<D>) -> bool {
    plan.spec.drive(servo_axis(plan)).spring.is_some_and(|spring| spring.is_servo())
}

fn relax<D: Dim>(plan: &mut JointPlan<D>) {
    if is_driven(plan) {
        plan.spec.change_drive(servo_axis(plan), |drive| Drive {
            limits: drive.limits,
            motor: drive.motor,
            ..Drive::free()
        });
        plan.transmission.aim_spin = Linear::zero();
    }
}

/// The target's speed is its change since the last call, which was `1 / rate` ago.
fn drive_ball<D: Dim>(plan: &mut JointPlan<D>, rotation: Rot<D>, strength: f32, rate: f32) {
    let (was_driven, former) = (is_driven(plan), plan.transmission.aim);
    plan.set_target_rotation(rotation);
    let moves = was_driven && plan.transmission.aim != former;
    plan.transmission.aim_spin =
        if moves { D::turn_of(plan.transmission.aim * former.inverse()) * rate } else { Ang::<D>::zero() };
    plan.spec.change_drive(JointAxis::Rotation, |drive| drive.servo(0.0, strength));
}

/// As [`drive_ball`], for the part of `rotation` that is about the axis of a hinge which is now at `angle`.
fn drive_hinge<D: Dim>(plan: &mut JointPlan<D>, rotation: Rot<D>, angle: f32, strength: f32, rate: f32) {
    let [first, second] = plan.mounting.frames.map(|frame| frame.rotation);
    let relative = first.inverse() * rotation * second;
    let twist = match *relative.parts().as_ref() {
        [x, _, _, w] => 2.0 * scruff_math::atan2(x, w),
        _ => D::turn_of(relative)[0],
    };
    let drive = plan.spec.drive(JointAxis::Angle);
    let former = drive.target.filter(|_| is_driven(plan));
    let middle = drive.limits.map(|[lower, upper]| 0.5 * (lower + upper)).filter(|middle| middle.is_finite());
    let target = twist + ((former.or(middle).unwrap_or(angle) - twist) / TAU).nearest_whole() * TAU;
    let speed = former.map_or(0.0, |former| (target - former) * rate);
    plan.spec.change_drive(JointAxis::Angle, |drive| drive.servo(target, strength).target_speed(speed));
}
