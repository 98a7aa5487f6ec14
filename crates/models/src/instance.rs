//! A model in a world.

use crate::error::Result;
use crate::motion::Motion;
use crate::plan::{Freedom, Mount, Plan, TieKind};
use crate::pose::narrowed;
use crate::{Model, ModelError};
use scruff_world::{BodyId, CompoundId, D3, Drive, GroupId, JointAxis, JointId, World};

/// The greatest position, speed or control.
const MAX_VALUE: f32 = 1e9;

/// The ids of one copy of a [`Model`]. It holds no state of its own, so it serves for every snapshot, fork and save of
/// its world too.
///
/// # Errors
///
/// A call fails with [`ModelError::BadArray`] for a faulty array, and with [`ModelError::World`] once a part has been
/// removed. It then changes nothing.
#[derive(Clone, Debug)]
#[doc(alias("robot", "articulation"))]
pub struct Instance {
    model: Model,
    compound: CompoundId,
    groups: [Option<GroupId>; 2],
    bodies: Vec<BodyId>,
    joints: Vec<JointId>,
    /// For each link, its joint.
    mountings: Vec<Option<JointId>>,
}

impl Instance {
    pub(crate) fn new(
        model: Model,
        compound: CompoundId,
        groups: [Option<GroupId>; 2],
        bodies: Vec<BodyId>,
        joints: Vec<JointId>,
    ) -> Self {
        let mut mountings = vec![None; bodies.len()];
        model.0.mounts().zip(&joints).for_each(|((link, _), &joint)| mountings[link] = Some(joint));
        Self { model, compound, groups, bodies, joints, mountings }
    }

    /// Once it has been added.
    pub(crate) fn start(&self, world: &mut World<D3>) -> Result<()> {
        self.plan().mounts().try_for_each(|(link, mount)| self.wind(world, link, mount, mount.start))?;
        self.set_controls(world, &Vec::from_iter(self.plan().actuators.iter().map(|actuator| actuator.start as f32)))
    }

    /// Its ids as numbers, to store beside a saved world.
    pub fn to_bits(&self) -> Vec<u64> {
        let (bodies, joints) = (self.bodies.iter().map(|id| id.to_bits()), self.joints.iter().map(|id| id.to_bits()));
        let groups = self.groups.iter().flatten().map(|id| id.to_bits());
        [self.compound.to_bits()].into_iter().chain(bodies).chain(joints).chain(groups).collect()
    }

    /// The instance of `model` that gave `bits`; `None` if their count does not fit that model.
    pub fn from_bits(model: &Model, bits: &[u64]) -> Option<Self> {
        let (&compound, rest) = bits.split_first()?;
        let (bodies, rest) = rest.split_at_checked(model.body_names().len())?;
        let (joints, groups) =
            rest.split_at_checked(model.joint_names().count()).filter(|(_, rest)| rest.len() <= 2)?;
        Some(Self::new(
            model.clone(),
            CompoundId::from_bits(compound),
            [0, 1].map(|index| groups.get(index).copied().map(GroupId::from_bits)),
            bodies.iter().copied().map(BodyId::from_bits).collect(),
            joints.iter().copied().map(JointId::from_bits).collect(),
        ))
    }

    /// What it is a copy of.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The compound that holds it, by which it can be moved, tagged or disabled as a whole.
    pub fn compound(&self) -> CompoundId {
        self.compound
    }

    /// In the order of [`Model::body_names`].
    pub fn bodies(&self) -> &[BodyId] {
        &self.bodies
    }

    /// In the order of [`Model::joint_names`].
    pub fn joints(&self) -> &[JointId] {
        &self.joints
    }

    /// The body of a link or a node.
    pub fn body(&self, name: &str) -> Result<BodyId> {
        find("body", self.model.body_names(), name).map(|index| self.bodies[index])
    }

    /// A joint. Its angle or travel is the file's position.
    pub fn joint(&self, name: &str) -> Result<JointId> {
        find("joint", self.model.joint_names(), name).map(|index| self.joints[index])
    }

    /// An actuator's place among the controls.
    pub fn actuator(&self, name: &str) -> Result<usize> {
        find("actuator", self.model.actuator_names(), name)
    }

    /// The positions of its hinges and sliders (rad or m), in the order of [`Model::position_names`].
    #[doc(alias = "qpos")]
    pub fn positions(&self, world: &World<D3>) -> Result<Vec<f32>> {
        self.coordinates().map(|(joint, axis)| Ok(world.joint(joint)?.position(axis)?)).collect()
    }

    /// Their speeds.
    #[doc(alias = "qvel")]
    pub fn velocities(&self, world: &World<D3>) -> Result<Vec<f32>> {
        self.coordinates().map(|(joint, axis)| Ok(world.joint(joint)?.speed(axis)?)).collect()
    }

    /// Teleports its links to these positions of its joints, which keep their speeds. Roots stay as they are, and so do
    /// ball joints. A joint that mimics another follows that, whatever it is given.
    pub fn set_positions(&self, world: &mut World<D3>, positions: &[f32]) -> Result<()> {
        self.set_state(world, positions, &self.velocities(world)?)
    }

    /// As [`Instance::set_positions`], for their speeds.
    pub fn set_velocities(&self, world: &mut World<D3>, velocities: &[f32]) -> Result<()> {
        self.set_state(world, &self.positions(world)?, velocities)
    }

    /// Both at once.
    pub fn set_state(&self, world: &mut World<D3>, positions: &[f32], velocities: &[f32]) -> Result<()> {
        let plan = self.plan();
        check_array("positions", positions, plan.coordinates.len())?;
        check_array("velocities", velocities, plan.coordinates.len())?;
        self.joints.iter().try_for_each(|&joint| world.joint(joint).map(drop))?;
        let mut states = vec![[0.0; 2]; plan.links.len()];
        for (index, &link) in plan.coordinates.iter().enumerate() {
            states[link] = [positions[index].into(), velocities[index].into()];
        }
        for tie in &plan.ties {
            if let (TieKind::Mimic { ratio, offset }, [follower, leader]) = (&tie.kind, tie.links) {
                states[follower] = [ratio * states[leader][0] + offset, ratio * states[leader][1]];
            }
        }

        let before = self.bodies.iter().map(|&body| Ok(Motion::of(world.body(body)?))).collect::<Result<Vec<_>>>()?;
        let mut after = before.clone();
        for (link, mount) in plan.mounts() {
            let own = match mount.freedom {
                Freedom::Ball => before[link].against(&before[mount.parent]),
                _ => Motion::through(mount, states[link]),
            };
            after[link] = own.on(&after[mount.parent]);
        }
        let center = |link: usize| (after[link].pose * nalgebra::Point3::from(plan.links[link].mass.center)).coords;
        let vectors = |link: usize| {
            [after[link].pose.translation.vector, after[link].velocity_at(center(link)), after[link].spin]
        };
        if plan.mounts().any(|(link, _)| vectors(link).iter().any(|vector| vector.amax() > f64::from(MAX_VALUE))) {
            let (expected, problem) = (positions.len(), "a body would lie or move beyond that".to_owned());
            return Err(ModelError::BadArray { name: "positions` and `velocities", expected, problem });
        }
        for (link, mount) in plan.mounts() {
            let mut body = world.body_mut(self.bodies[link])?;
            body.set_pose(narrowed(&after[link].pose))?;
            body.set_velocity(after[link].velocity_at(body.get().center_of_mass().cast()).cast::<f32>())?;
            body.set_angular_velocity(after[link].spin.cast::<f32>())?;
            self.wind(world, link, mount, states[link][0])?;
        }
        Ok(())
    }

    /// Gives each actuator its control, in the order of [`Model::actuator_names`]. They last until they are set again.
    #[doc(alias = "ctrl")]
    pub fn set_controls(&self, world: &mut World<D3>, controls: &[f32]) -> Result<()> {
        check_array("controls", controls, self.plan().actuators.len())?;
        let drives = (0..controls.len()).map(|index| self.driven(world, index)).collect::<Result<Vec<_>>>()?;
        let set = |world: &mut World<D3>| {
            let all = self.plan().actuators.iter().zip(&drives).zip(controls).enumerate();
            // A control is often held for many steps.
            let mut changed =
                all.filter(|&(_, ((actuator, &(.., drive)), &own))| actuator.drive(drive, own.into()) != drive);
            changed.try_for_each(|(index, (_, &own))| self.set_control(world, index, own))
        };
        set(world).inspect_err(|_| {
            for &(joint, axis, drive) in &drives {
                _ = world.joint_mut(joint).and_then(|mut joint| joint.set_drive(axis, drive));
            }
        })
    }

    /// The same for one actuator, by its place.
    pub fn set_control(&self, world: &mut World<D3>, actuator: usize, control: f32) -> Result<()> {
        check_array("control", &[control], 1)?;
        let (joint, axis, drive) = self.driven(world, actuator)?;
        Ok(world.joint_mut(joint)?.set_drive(axis, self.plan().actuators[actuator].drive(drive, control.into()))?)
    }

    /// Takes it out of the world. A medium stays, since other instances may share it.
    pub fn remove(self, world: &mut World<D3>) {
        world.remove(self.compound);
        self.groups.into_iter().flatten().for_each(|group| _ = world.remove(group));
    }

    fn plan(&self) -> &Plan {
        &self.model.0
    }

    /// The joint of a link, or a tie beside that, with the axis that moves.
    fn axis(&self, link: usize, tie: Option<usize>) -> Option<(JointId, JointAxis)> {
        let freedom = self.plan().links[link].mount.as_ref()?.freedom;
        let Some(tie) = tie else { return Some((self.mountings[link]?, freedom.axis())) };
        let joint = self.joints[self.joints.len() - self.plan().ties.len() + tie];
        Some((joint, if freedom == Freedom::Hinge { JointAxis::TurnX } else { JointAxis::X }))
    }

    fn coordinates(&self) -> impl Iterator<Item = (JointId, JointAxis)> {
        self.plan().coordinates.iter().filter_map(|&link| self.axis(link, None))
    }

    /// What an actuator acts on, with its present drive.
    fn driven(&self, world: &World<D3>, actuator: usize) -> Result<(JointId, JointAxis, Drive)> {
        let found = self.plan().actuators.get(actuator).and_then(|actuator| self.axis(actuator.link, actuator.tie));
        let (joint, axis) =
            found.ok_or_else(|| ModelError::NoSuchName { sort: "actuator", name: format!("#{actuator}") })?;
        Ok((joint, axis, world.joint(joint)?.drive(axis)?))
    }

    /// Tells a hinge, and the joints beside it, which whole turn it is in.
    fn wind(&self, world: &mut World<D3>, link: usize, mount: &Mount, angle: f64) -> Result<()> {
        if mount.freedom == Freedom::Hinge {
            let beside =
                self.plan().actuators.iter().filter(|actuator| actuator.link == link && actuator.tie.is_some());
            for (joint, axis) in
                beside.map(|actuator| actuator.tie).chain([None]).filter_map(|tie| self.axis(link, tie))
            {
                world.joint_mut(joint)?.set_winding(axis, angle as f32)?;
            }
        }
        Ok(())
    }
}

fn find<'a>(sort: &'static str, mut names: impl Iterator<Item = &'a str>, name: &str) -> Result<usize> {
    names.position(|own| own == name).ok_or_else(|| ModelError::NoSuchName { sort, name: name.to_owned() })
}

fn check_array(name: &'static str, numbers: &[f32], expected: usize) -> Result<()> {
    let problem = match numbers.iter().position(|number| !(-MAX_VALUE..=MAX_VALUE).contains(number)) {
        _ if numbers.len() != expected => format!("has {}", numbers.len()),
        Some(index) => format!("number {index} is {}", numbers[index]),
        None => return Ok(()),
    };
    Err(ModelError::BadArray { name, expected, problem })
}
