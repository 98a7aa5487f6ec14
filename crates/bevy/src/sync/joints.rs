//! Adding, changing and removing joints.

use super::Syncer;
use crate::components::{Joint, JointKind, PhysicsDisabled};
use crate::dimension::{Dimension, Pose};
use bevy_ecs::prelude::*;
use bevy_math::{Mat3, Quat, Vec3};
use scruff::{BodyId, Error, JointId};

impl<D: Dimension> Syncer<'_, D> {
    pub(super) fn sync_joint(&mut self, entity: Entity) {
        let wanted = self.get::<Joint<D>>(entity).and_then(|joint| self.scaled_joint(entity, joint));
        let linked = self.links.joints.remove(&entity);
        let kept = linked.as_ref().zip(wanted.as_ref()).filter(|((_, old), new)| can_become(old, new));
        let id = match (kept, &wanted) {
            (Some(((id, old), new)), _) => {
                let result = self.move_first_anchor(*id, old, new);
                self.reports.check(entity, "Joint", result);
                Some(*id)
            }
            (None, wanted) => {
                linked.iter().for_each(|&(id, _)| _ = self.engine.remove(id));
                wanted.as_ref().and_then(|joint| self.add_joint(entity, joint))
            }
        };
        if let Some((id, joint)) = id.zip(wanted) {
            self.set_joint_properties(entity, id, &joint);
            self.links.joints.insert(entity, (id, joint));
        }
    }

    /// The joint with its bodies' scales worked in, or `None` while it waits for one of them.
    fn scaled_joint(&mut self, entity: Entity, joint: &Joint<D>) -> Option<Joint<D>> {
        let mut scaled = joint.clone();
        for (anchor, body) in scaled.anchors.iter_mut().zip([joint.first, joint.second]) {
            let Some(link) = self.links.bodies.get(&body) else {
                if let Some(collider) = self.links.colliders.get(&body) {
                    let cause = format!("entity {body} is no body, but a collider of entity {}", collider.body);
                    self.reports.add(Some(entity), "Joint", cause);
                }
                // One that is despawned will never have a body again.
                if self.world.get_entity(body).is_ok() {
                    self.links.waiting_joints.insert(entity);
                }
                return None;
            };
            *anchor = D::truncate(D::extend(*anchor) * link.scale);
        }
        Some(scaled)
    }

    fn add_joint(&mut self, entity: Entity, joint: &Joint<D>) -> Option<JointId> {
        let basis = self.reports.check(entity, "Joint", basis(joint))?;
        let bodies = [joint.first, joint.second].map(|body| self.links.bodies[&body].id);
        let rotations = [basis, joint.rest_rotation.conjugate() * basis];
        let frame = |side: usize| -> Result<Pose<D>, Error> {
            Ok(self.engine.body(bodies[side])?.pose() * D::to_pose(D::extend(joint.anchors[side]), rotations[side]))
        };
        let frames = frame(0).and_then(|first| Ok([first, frame(1)?]));
        let added =
            frames.and_then(|frames| self.engine.add(describe(joint, bodies, frames).user_data(entity.to_bits())));
        self.reports.check(entity, "Joint", added)
    }

    fn move_first_anchor(&mut self, id: JointId, old: &Joint<D>, new: &Joint<D>) -> Result<(), Error> {
        if old.anchors[0] == new.anchors[0] {
            return Ok(());
        }
        let point = self.engine.body(self.links.bodies[&new.first].id)?.pose().transform(D::to_point(new.anchors[0]));
        self.engine.joint_mut(id)?.set_target_point(point)
    }

    fn set_joint_properties(&mut self, entity: Entity, id: JointId, wanted: &Joint<D>) {
        let is_enabled = self.get::<PhysicsDisabled>(entity).is_none();
        let Ok(mut joint) = self.engine.joint_mut(id) else { return };
        joint.set_enabled(is_enabled);
        let results = [
            joint.set_break_force(wanted.break_force),
            joint.set_break_torque(wanted.break_torque),
            joint.set_collide(wanted.collide),
        ];
        let drives = wanted.drives.iter().map(|&(axis, drive)| joint.set_drive(axis.into(), drive.into()));
        for result in results.into_iter().chain(drives) {
            self.reports.check(entity, "Joint", result);
        }
    }
}

/// Whether setters can make the one joint of the other, so that it keeps its impulses and its count of whole turns.
fn can_become<D: Dimension>(old: &Joint<D>, new: &Joint<D>) -> bool {
    let fixed =
        |joint: &Joint<D>| (joint.first, joint.second, joint.kind, joint.anchors[1], joint.axis, joint.rest_rotation);
    fixed(old) == fixed(new)
        && (old.anchors[0] == new.anchors[0] || new.kind == JointKind::Target)
        && old.drives.iter().all(|(axis, _)| new.drives.iter().any(|(kept, _)| kept == axis))
}

/// The joint's frame in its first body's: its axis is x, and a wheel's `up` is y.
fn basis<D: Dimension>(joint: &Joint<D>) -> Result<Quat, &'static str> {
    let turns = matches!(joint.kind, JointKind::Revolute | JointKind::Wheel { .. } | JointKind::Gear { .. });
    let axis = joint.axis.map_or(if turns && D::HAS_DEPTH { Vec3::Z } else { Vec3::X }, D::extend);
    let mut x = axis.try_normalize().ok_or("`axis` is zero or not finite")?;
    let y = match joint.kind {
        JointKind::Wheel { up } => {
            let y = D::extend(up).try_normalize().ok_or("`up` is zero or not finite")?;
            let across = if D::HAS_DEPTH { x.reject_from_normalized(y) } else { y.cross(Vec3::Z) };
            x = across.try_normalize().ok_or("`axis` lies along `up`")?;
            y
        }
        _ => Vec3::Z.cross(x).try_normalize().unwrap_or(Vec3::Y),
    };
    Ok(Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))))
}

fn describe<D: Dimension>(joint: &Joint<D>, [a, b]: [BodyId; 2], frames: [Pose<D>; 2]) -> scruff::Joint<D::Engine> {
    let anchors @ [at, _] = frames.map(|frame| frame.position());
    // The frames replace the anchors and axes that the constructors ask for.
    match joint.kind {
        JointKind::Weld => scruff::Joint::weld(a, b, at),
        JointKind::Revolute => scruff::Joint::revolute(a, b, at),
        JointKind::Prismatic => scruff::Joint::prismatic(a, b, at, at),
        JointKind::Distance => scruff::Joint::distance(a, b, at, at),
        JointKind::Spherical => scruff::Joint::spherical(a, b, at),
        JointKind::Wheel { .. } => scruff::Joint::wheel(a, b, at, at),
        JointKind::Target => scruff::Joint::target(a, b, at, 0.0),
        JointKind::Gear { ratio } => scruff::Joint::gear(a, b, ratio),
        JointKind::Pulley { sheaves, ratio } => scruff::Joint::pulley(a, b, anchors, sheaves.map(D::to_point), ratio),
        JointKind::Generic => scruff::Joint::generic(a, b, frames[0]),
        JointKind::Filter => scruff::Joint::filter(a, b),
    }
    .frames(frames)
}
