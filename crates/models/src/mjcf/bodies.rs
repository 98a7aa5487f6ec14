//! The tree of bodies, with their joints and masses.

use super::defaults::{Layered, MAIN};
use super::{Reader, enter, name_of};
use crate::actuator::UNLIMITED;
use crate::error::{Result, quoted};
use crate::limits::MAX_LINKS;
use crate::mass::Mass;
use crate::plan::{Freedom, Link, Mount};
use crate::pose::{Frame, Vector};
use crate::xml::Element;
use nalgebra::Matrix3;
use scruff_world::{BodyType, Drive};

/// An element of a body, out of the `<frame>`s that it may be in.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub element: &'a Element,
    /// What its own frame is given in, in the body's.
    pub within: Frame,
    /// That which it inherits.
    pub class: &'a str,
}

impl<'a> Reader<'a, '_> {
    /// Depth first, as MuJoCo numbers them.
    pub(super) fn read_bodies(&mut self) -> Result<()> {
        self.has_friction = self.any_friction(self.root, MAIN)?;
        let world = self.plan.add(Link::fixed("world", Frame::identity(), Vec::new()));
        self.bodies.insert("world", world);
        let mut members = Vec::new();
        for section in self.root.all("worldbody") {
            self.gather(section, Frame::identity(), MAIN, &mut members)?;
        }
        self.add_geoms(world, &members, false)?;

        let mut waiting = Vec::from_iter(tagged(&members, "body").rev().map(|body| (body, world)));
        for number in 1.. {
            let Some((body, parent)) = waiting.pop() else { break };
            if self.plan.links.len() > MAX_LINKS {
                return Err(body.element.invalid(format!("there are over {MAX_LINKS} bodies")));
            }
            members.clear();
            self.gather(body.element, Frame::identity(), body.class, &mut members)?;
            let link = self.add_link(body, number, parent, &members)?;
            enter(&mut self.bodies, body.element, link)?;
            self.add_mass(link, &members)?;
            waiting.extend(tagged(&members, "body").rev().map(|body| (body, link)));
        }
        Ok(())
    }

    fn gather(
        &mut self,
        holder: &'a Element,
        within: Frame,
        class: &'a str,
        members: &mut Vec<Member<'a>>,
    ) -> Result<()> {
        let class = holder.get("childclass").unwrap_or(class);
        for element in &holder.children {
            match &*element.tag {
                "body" | "geom" | "joint" | "freejoint" | "inertial" => members.push(Member { element, within, class }),
                "frame" => {
                    self.gather(element, within * self.compiler.frame(&Layered::plain(element))?, class, members)?
                }
                "site" | "camera" | "light" => {}
                tag => self.loader.unsupported(element.place(), format!("a {} in a body", quoted(tag)))?,
            }
        }
        Ok(())
    }

    /// A body with several joints becomes a chain, whose last link is the body.
    fn add_link(&mut self, body: Member<'a>, number: usize, parent: usize, members: &[Member<'a>]) -> Result<usize> {
        let own = Layered::plain(body.element);
        let placement = body.within * self.compiler.frame(&own)?;
        let mut link = Link::new(name_of(body.element, number));
        (link.pose, link.gravity_scale) =
            (self.plan.links[parent].pose * placement, 1.0 - own.number("gravcomp", 0.0)?);

        let joints = Vec::from_iter(members.iter().filter(|member| member.element.tag.ends_with("joint")));
        let mut holder = (parent, placement);
        for (index, member) in joints.iter().enumerate() {
            let joint = self.classes.resolve(member.element, member.class)?;
            let kind = if member.element.tag == "freejoint" {
                "free"
            } else {
                joint.word("type", &["hinge", "slide", "ball", "free"])?
            };
            if kind == "free" {
                if joints.len() > 1 || self.plan.links[parent].body_type != BodyType::Static {
                    return Err(member.element.invalid("a free joint must be the only one of a body in <worldbody>"));
                }
                return self.add_free_link(link, &joint);
            }
            let mount = self.mount(&joint, kind, member.within, holder)?;
            let (has_position, is_last) = (mount.freedom.has_position(), index + 1 == joints.len());
            let carrier = Link::carrier(format!("{}.{}", link.name, mount.name));
            let added = self.plan.hang(if is_last { std::mem::replace(&mut link, carrier) } else { carrier }, mount);
            enter(&mut self.joints, member.element, (added, joint.range("actuatorfrclimited", "actuatorfrcrange")?))?;
            self.plan.coordinates.extend(has_position.then_some(added));
            if is_last {
                return Ok(added);
            }
            holder = (added, Frame::identity());
        }
        if own.word("mocap", &["false", "true"])? == "true" {
            return Ok(self.plan.add(Link { body_type: BodyType::Kinematic, ..link }));
        }
        let weld = Mount::new(
            format!("{}.weld", link.name),
            parent,
            Freedom::Fixed,
            placement,
            [Vector::zeros(), Vector::x()],
            0.0,
        );
        Ok(self.plan.hang(link, weld))
    }

    fn add_free_link(&mut self, link: Link, joint: &Layered<'a>) -> Result<usize> {
        if let Some(name) = joint.first_set(&["armature", "stiffness", "frictionloss"]) {
            self.loader.unsupported(joint.own.place(), format!("`{name}` on a free joint"))?;
        }
        Ok(self.plan.add(Link { damping: [joint.amount("damping", 0.0)?; 2], ..link }))
    }

    /// `holder` is the link that it hangs from, with the body's pose in that.
    fn mount(&mut self, joint: &Layered<'a>, kind: &str, within: Frame, holder: (usize, Frame)) -> Result<Mount> {
        if let Some(name) = joint.first_set(&["springdamper"]) {
            self.loader.unsupported(joint.own.place(), format!("`{name}`"))?;
        }
        let (freedom, unit) = match kind {
            "slide" => (Freedom::Slider, 1.0),
            "ball" => (Freedom::Ball, self.compiler.angle_unit),
            _ => (Freedom::Hinge, self.compiler.angle_unit),
        };
        let position =
            |name| joint.number(name, 0.0).map(|value| if freedom == Freedom::Ball { 0.0 } else { value * unit });
        let anchor = within * nalgebra::Point3::from(joint.exactly("pos", [0.0; 3])?);
        let axis = within * joint.own.direction("axis", joint.exactly("axis", [0.0, 0.0, 1.0])?)?;
        let name = name_of(joint.own, self.plan.coordinates.len());

        let amount = |name| joint.amount(name, 0.0).map(|amount| amount as f32);
        let (stiffness, friction, range) =
            (amount("stiffness")?, amount("frictionloss")?, joint.range("limited", "range")?);
        let mut drive = Drive::free().damping(amount("damping")?).armature(amount("armature")?);
        drive.limits = (range != UNLIMITED).then(|| range.map(|limit| (limit * unit) as f32));
        if stiffness > 0.0 {
            drive = drive.spring_damper(stiffness, 0.0).target(position("springref")? as f32);
        }
        if friction > 0.0 {
            drive = drive.motor(0.0, friction);
        }
        Ok(Mount { drive, ..Mount::new(name, holder.0, freedom, holder.1, [anchor.coords, axis], position("ref")?) })
    }

    /// With its geoms, from which the mass may come.
    fn add_mass(&mut self, link: usize, members: &[Member<'a>]) -> Result<()> {
        let inertial = tagged(members, "inertial").next();
        let weighs_geoms = self.compiler.weighs_geoms.unwrap_or(inertial.is_none());
        let mut mass = self.add_geoms(link, members, weighs_geoms)?;
        if let Some(Member { element, within, .. }) = inertial.filter(|_| mass.mass == 0.0) {
            let [xx, yy, zz] = element.numbers("diaginertia", [0.0; 3])?;
            let [xx, yy, zz, xy, xz, yz] = element.numbers("fullinertia", [xx, yy, zz, 0.0, 0.0, 0.0])?;
            let frame = within * self.compiler.frame(&Layered::plain(element))?;
            mass = Mass::at(&frame, element.amount("mass", 0.0)?, Matrix3::new(xx, xy, xz, xy, yy, yz, xz, yz, zz));
        }
        let [least_mass, least_moment] = self.compiler.least;
        let at_least = |value: f64, least: f64| crate::actuator::within(value, [least, f64::INFINITY]);
        mass.mass = at_least(mass.mass, least_mass);
        (0..3).for_each(|axis| mass.inertia[(axis, axis)] = at_least(mass.inertia[(axis, axis)], least_moment));
        self.plan.links[link].mass = mass;
        Ok(())
    }
}

pub(super) fn tagged<'a>(members: &[Member<'a>], tag: &'static str) -> impl DoubleEndedIterator<Item = Member<'a>> {
    members.iter().copied().filter(move |member| member.element.tag == tag)
}
