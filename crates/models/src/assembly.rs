//! Turns a plan into a world's bodies and joints.

use crate::Model;
use crate::error::Result;
use crate::instance::Instance;
use crate::plan::{Freedom, Link, Mount, Plan, Tie, TieKind};
use crate::pose::{Frame, narrowed, widened};
use scruff_world::{Body, BodyId, BodyType, Compound, D3, Group, Joint, JointAxis, Pose, ShapeRef, World};

pub(crate) fn add(model: &Model, world: &mut World<D3>, pose: Pose<D3>) -> Result<Instance> {
    let (plan, origin) = (&*model.0, widened(pose));
    let mut compound = Compound::new();
    // The medium is the last link, and no joint holds it.
    let links = &plan.links[..plan.medium.unwrap_or(plan.links.len())];
    let drafts = Vec::from_iter(links.iter().map(|link| compound.add_body(body(link, &origin))));
    let placer = Placer { plan, origin, bodies: &drafts };
    plan.mounts().for_each(|(index, mount)| compound.add_joint(placer.mounting(index, mount)));
    plan.ties.iter().for_each(|tie| compound.add_joint(placer.tie(tie)));

    let compound = world.add(compound)?;
    let group = (!plan.collides_with_itself).then(|| world.add(Group::new().ignore(true))).transpose()?;
    world.compound_mut(compound)?.set_group(group)?;
    let (mut bodies, joints): (Vec<_>, _) =
        (world.compound(compound)?.bodies().collect(), world.compound(compound)?.joints().collect());
    // The robot collides with its floor, whether or not it does with itself.
    let floor_group = plan.ground.map(|_| world.add(Group::new())).transpose()?;
    plan.ground.into_iter().try_for_each(|link| world.body_mut(bodies[link])?.set_group(floor_group))?;
    if let Some(link) = plan.medium {
        bodies.push(medium(&plan.links[link], &origin, world)?);
    }
    let instance = Instance::new(model.clone(), compound, [group, floor_group], bodies, joints);
    match instance.start(world) {
        Ok(()) => Ok(instance),
        Err(error) => {
            instance.remove(world);
            Err(error)
        }
    }
}

fn body(link: &Link, origin: &Frame) -> Body<D3> {
    let body = Body::new(link.body_type).pose(narrowed(&(origin * link.pose)));
    let body = body.shapes(link.parts.iter().map(|part| part.shape.clone()));
    if link.body_type != BodyType::Dynamic {
        return body;
    }
    let inertia = (link.mass.inertia + link.mass.inertia.transpose()) * 0.5;
    body.mass(link.mass.mass as f32)
        .center_of_mass(link.mass.center.cast::<f32>())
        .inertia(inertia.cast::<f32>())
        .gravity_scale(link.gravity_scale as f32)
        .linear_damping((link.damping[0] / link.mass.mass) as f32)
        .angular_damping((link.damping[1] / link.mass.mean_moment()) as f32)
}

/// A second medium would double the drag on every instance, so one that the world has already is kept.
fn medium(link: &Link, origin: &Frame, world: &mut World<D3>) -> Result<BodyId> {
    let own = world.add(body(link, origin))?;
    let fluids = || world.shapes().filter(|shape| shape.fluid().is_some());
    let look = |shape: ShapeRef<'_, D3>| (shape.fluid(), shape.filter());
    let wanted = fluids().find(|shape| shape.body() == own).map(look);
    let other = fluids().find(|&shape| shape.body() != own && Some(look(shape)) == wanted).map(|shape| shape.body());
    Ok(other.inspect(|_| _ = world.remove(own)).unwrap_or(own))
}

struct Placer<'a> {
    plan: &'a Plan,
    origin: Frame,
    bodies: &'a [BodyId],
}

impl Placer<'_> {
    fn frames(&self, link: usize, mount: &Mount) -> [Pose<D3>; 2] {
        [(mount.parent, 0), (link, 1)]
            .map(|(link, side)| narrowed(&(self.origin * self.plan.links[link].pose * mount.frames[side])))
    }

    /// Whether its links collide is left to the plan's excludes.
    fn mounting(&self, link: usize, mount: &Mount) -> Joint<D3> {
        let (parent, child, zero) = (self.bodies[mount.parent], self.bodies[link], [0.0; 3]);
        let joint = match mount.freedom {
            Freedom::Fixed => Joint::weld(parent, child, zero),
            Freedom::Hinge => Joint::revolute(parent, child, zero).drive(JointAxis::Angle, mount.drive),
            Freedom::Slider => {
                Joint::prismatic(parent, child, zero, [1.0, 0.0, 0.0]).drive(JointAxis::Travel, mount.drive)
            }
            Freedom::Ball => {
                let (mut drive, joint) = (mount.drive, Joint::spherical(parent, child, zero));
                let limit = |[_, most]: [f32; 2]| joint.clone().swing_limit(most).twist_limits(-most, most);
                drive.limits.take().map_or(joint.clone(), limit).drive(JointAxis::Rotation, drive)
            }
        };
        joint.frames(self.frames(link, mount)).collide(true)
    }

    fn tie(&self, tie: &Tie) -> Joint<D3> {
        let ([a, b], second) = (tie.links.map(|link| self.bodies[link]), &self.plan.links[tie.links[1]]);
        let joint = match (&tie.kind, &second.mount) {
            (&TieKind::Mimic { ratio, offset }, _) => Joint::mimic(a, b, ratio as f32, offset as f32),
            (&TieKind::Ball(point), _) => {
                Joint::spherical(a, b, (self.origin * nalgebra::Point3::from(point)).coords.cast::<f32>())
            }
            (TieKind::Weld, _) => Joint::weld(a, b, narrowed(&(self.origin * second.pose)).position()),
            (TieKind::Beside, Some(mount)) => {
                Joint::generic(a, b, Pose::default()).frames(self.frames(tie.links[1], mount))
            }
            _ => return Joint::filter(a, b),
        };
        joint.collide(true)
    }
}
