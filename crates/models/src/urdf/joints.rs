//! A URDF robot's joints, with their limits, mimics and actuators.

use super::{numbered, origin};
use crate::Control;
use crate::actuator::{Actuator, Law, UNLIMITED, within};
use crate::error::{Result, quoted};
use crate::loader::Loader;
use crate::plan::{Freedom, Link, Mount, Plan, Tie, TieKind};
use crate::pose::{Frame, Vector, between};
use crate::xml::Element;
use scruff_world::Drive;
use std::collections::HashMap;

/// A velocity actuator reaches its effort at this error (rad/s or m/s).
const SPEED_ERROR: f64 = 1e-3;
/// That of one whose effort has no limit, in N s/m or N m s/rad.
const STIFFEST_DAMPER: f64 = 1e9;

struct Joint<'a> {
    element: &'a Element,
    name: &'a str,
    kind: &'a str,
    /// The parent's and the child's number in the file.
    links: [usize; 2],
    range: [f64; 2],
    /// The joint that it follows, which follows none, with the ratio and the offset.
    leader: Option<(usize, f64, f64)>,
}

pub(super) struct Joints<'a> {
    joints: Vec<Joint<'a>>,
    /// For each link, the joint that it hangs by, and those that hang from it.
    above: Vec<Option<usize>>,
    below: Vec<Vec<usize>>,
}

impl<'a> Joint<'a> {
    fn read(element: &'a Element, links: &HashMap<&str, usize>, notes: &mut Vec<String>) -> Result<Self> {
        let link = |tag| {
            let (end, name) = element.required_child(tag).and_then(|end| Ok((end, end.required("link")?)))?;
            links.get(name).copied().ok_or_else(|| end.invalid(format!("there is no link called {}", quoted(name))))
        };
        let (name, kind) = (element.required("name")?, element.required("type")?);
        let limit = element.child("limit").filter(|_| matches!(kind, "revolute" | "prismatic"));
        let mut range = match limit.filter(|limit| limit.get("lower").or(limit.get("upper")).is_some()) {
            Some(limit) => [limit.number("lower", 0.0)?, limit.number("upper", 0.0)?],
            None => UNLIMITED,
        };
        if range[0] > range[1] {
            notes.push(format!(
                "{} has its lower limit above its upper one, which is taken for no limits",
                quoted(name)
            ));
            range = UNLIMITED;
        }
        Ok(Self {
            element,
            name,
            kind,
            links: [link("parent")?, link("child")?],
            range: range.map(unlimited_if_vast),
            leader: None,
        })
    }

    fn has_position(&self) -> bool {
        matches!(self.kind, "revolute" | "continuous" | "prismatic")
    }

    /// The `effort` or `velocity` of its limit. Exporters write 0 where they do not know.
    fn most(&self, name: &str) -> Result<f64> {
        let most = self.element.child("limit").map_or(Ok(0.0), |limit| limit.number(name, 0.0))?;
        Ok(if most > 0.0 { unlimited_if_vast(most) } else { f64::INFINITY })
    }

    fn drive(&self) -> Result<Drive> {
        let amount = |name| self.element.child("dynamics").map_or(Ok(0.0), |dynamics| dynamics.amount(name, 0.0));
        let (friction, mut drive) = (amount("friction")? as f32, Drive::free().damping(amount("damping")? as f32));
        drive.limits = (self.range != UNLIMITED).then(|| self.range.map(|limit| limit as f32));
        Ok(if friction > 0.0 { drive.motor(0.0, friction) } else { drive })
    }

    fn axis(&self) -> Result<Vector> {
        let Some(axis) = self.element.child("axis") else { return Ok(Vector::x()) };
        axis.direction("xyz", axis.numbers("xyz", [1.0, 0.0, 0.0])?)
    }

    fn actuator(&self, link: usize, control: Control, start: f64) -> Result<Actuator> {
        let (effort, speed) = (self.most("effort")?, self.most("velocity")?);
        let damping = within(effort / SPEED_ERROR, [0.0, STIFFEST_DAMPER]);
        let (law, control_range, start) = match control {
            Control::Effort => (Law::Force { gain: 1.0, bias: 0.0 }, [-effort, effort], 0.0),
            Control::Position => (Law::Servo, self.range, start),
            Control::Velocity => {
                (Law::Spring { gain: damping, bias: 0.0, stiffness: 0.0, damping }, [-speed, speed], 0.0)
            }
        };
        Ok(Actuator {
            name: self.name.to_owned(),
            link,
            tie: None,
            law,
            control_range,
            force_range: [-effort, effort],
            start,
        })
    }
}

/// Files write a vast number for no limit.
fn unlimited_if_vast(limit: f64) -> f64 {
    if limit.abs() >= 1e9 { limit * f64::INFINITY } else { limit }
}

impl<'a> Joints<'a> {
    /// `links` has each link's number in the file, by its name.
    pub fn new(robot: &'a Element, links: &HashMap<&str, usize>, loader: &mut Loader<'_>) -> Result<Self> {
        let elements = Vec::from_iter(robot.all("joint"));
        let numbers = numbered(&elements)?;
        let joints = elements.iter().map(|element| Joint::read(element, links, &mut loader.notes));
        let mut all = Self {
            joints: joints.collect::<Result<_>>()?,
            above: vec![None; links.len()],
            below: vec![Vec::new(); links.len()],
        };
        for (number, &Joint { element, links: [parent, child], .. }) in all.joints.iter().enumerate() {
            if let Some(other) = all.above[child].replace(number) {
                return Err(element.invalid(format!("its child already hangs by {}", quoted(all.joints[other].name))));
            }
            all.below[parent].push(child);
        }
        for number in 0..all.joints.len() {
            all.joints[number].leader = all.find_leader(number, &numbers)?;
        }
        Ok(all)
    }

    /// Follows a chain of mimics to its end.
    fn find_leader(&self, follower: usize, numbers: &HashMap<&str, usize>) -> Result<Option<(usize, f64, f64)>> {
        let (mut joint, mut ratio, mut offset) = (follower, 1.0, 0.0);
        for _ in 0..=self.joints.len() {
            let Some(mimic) = self.joints[joint].element.child("mimic").filter(|_| self.joints[joint].has_position())
            else {
                return Ok((joint != follower).then_some((joint, ratio, offset)));
            };
            let name = mimic.required("joint")?;
            joint = *numbers
                .get(name)
                .ok_or_else(|| mimic.invalid(format!("there is no joint called {}", quoted(name))))?;
            (offset, ratio) = (offset + ratio * mimic.number("offset", 0.0)?, ratio * mimic.number("multiplier", 1.0)?);
        }
        Err(self.joints[follower].element.invalid("this joint's mimics form a cycle"))
    }

    pub fn parent_of(&self, link: usize) -> Option<usize> {
        self.above[link].map(|joint| self.joints[joint].links[0])
    }

    pub fn children_of(&self, link: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.below[link].iter().copied()
    }

    /// Zero, or the limit that is nearest to that.
    fn start(&self, joint: &Joint<'_>) -> f64 {
        joint.leader.map_or(within(0.0, joint.range), |(leader, ratio, offset)| {
            ratio * self.start(&self.joints[leader]) + offset
        })
    }

    /// Adds the link of this number in the file, under the plan's `parent`, and gives its place in the plan.
    pub fn hang(&self, number: usize, mut link: Link, parent: usize, plan: &mut Plan) -> Result<usize> {
        let Some(joint) = self.above[number].map(|joint| &self.joints[joint]) else { return Ok(plan.add(link)) };
        let (placement, drive) = (origin(joint.element)?, joint.drive()?);
        let mount = |name: String, parent: usize, freedom: Freedom, placement: Frame, axis: Vector| Mount {
            drive,
            ..Mount::new(name, parent, freedom, placement, [Vector::zeros(), axis], 0.0)
        };
        let whole = |freedom: Freedom, axis: Vector| mount(joint.name.to_owned(), parent, freedom, placement, axis);
        let mount = match joint.kind {
            "fixed" => whole(Freedom::Fixed, Vector::x()),
            "spherical" => whole(Freedom::Ball, Vector::x()),
            "revolute" | "continuous" => Mount { start: self.start(joint), ..whole(Freedom::Hinge, joint.axis()?) },
            "prismatic" => Mount { start: self.start(joint), ..whole(Freedom::Slider, joint.axis()?) },
            "floating" => {
                link.pose = plan.links[parent].pose * placement;
                return Ok(plan.add(link));
            }
            "planar" => {
                let (plane, mut holder) = (between(Vector::z(), joint.axis()?), (parent, placement));
                for (part, axis) in [("x", Vector::x()), ("y", Vector::y())] {
                    let name = format!("{}.{part}", joint.name);
                    let slider = mount(name.clone(), holder.0, Freedom::Slider, holder.1, plane * axis);
                    holder = (plan.hang(Link::carrier(name), slider), Frame::identity());
                }
                mount(joint.name.to_owned(), holder.0, Freedom::Hinge, holder.1, joint.axis()?)
            }
            kind => return Err(joint.element.invalid(format!("unknown joint type {}", quoted(kind)))),
        };
        Ok(plan.hang(link, mount))
    }

    /// Adds positions, mimics and actuators, in the file's order. `places` has each link's place in the plan.
    pub fn finish(&self, places: &[usize], control: Control, plan: &mut Plan) -> Result<()> {
        for joint in &self.joints {
            let link = places[joint.links[1]];
            if joint.kind == "planar" {
                plan.coordinates.extend(link - 2..=link);
            }
            plan.coordinates.extend(joint.has_position().then_some(link));
            match joint.leader {
                Some((leader, ..)) if !self.joints[leader].has_position() => {
                    return Err(joint
                        .element
                        .invalid("a joint can mimic only a revolute, continuous or prismatic one"));
                }
                Some((leader, ratio, offset)) => plan.ties.push(Tie {
                    name: format!("{}.mimic", joint.name),
                    links: [link, places[self.joints[leader].links[1]]],
                    kind: TieKind::Mimic { ratio, offset },
                }),
                None if joint.has_position() => {
                    plan.actuators.push(joint.actuator(link, control, self.start(joint))?)
                }
                None => {}
            }
        }
        Ok(())
    }
}
