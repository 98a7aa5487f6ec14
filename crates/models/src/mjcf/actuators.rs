//! Actuators on joints. Each has the force `gain × control + b₀ + b₁ length + b₂ speed`, where the length is the
//! joint's position times the gear. The joint takes that force times the gear.

use super::defaults::{Layered, MAIN};
use super::{Reader, name_of, named, within};
use crate::actuator::{self, Actuator, Law, UNLIMITED};
use crate::error::{Result, quoted};

impl<'a> Reader<'a, '_> {
    pub(super) fn read_actuators(&mut self) -> Result<()> {
        for (number, element) in within(self.root, "actuator").enumerate() {
            match self.actuator(&self.classes.resolve(element, MAIN)?, number)? {
                Ok(actuator) => self.plan.actuators.push(actuator),
                Err(feature) => self.loader.unsupported(element.place(), feature)?,
            }
        }
        Ok(())
    }

    /// The inner error is what it has that is not supported.
    fn actuator(&self, element: &Layered<'a>, number: usize) -> Result<std::result::Result<Actuator, String>> {
        let Some(joint) = element.get("joint").or(element.get("jointinparent")) else {
            return Ok(Err("an actuator that drives no joint, but a tendon, a site or a body,".to_owned()));
        };
        let (link, joint_range) = named(&self.joints, "hinge, slide or ball joint", joint, element.own)?;
        let Some(mount) = self.plan.links[link].mount.as_ref().filter(|mount| mount.freedom.has_position()) else {
            return Ok(Err("an actuator on a ball joint".to_owned()));
        };
        let is_not = |name: &&str, plain: &[&str]| element.get(name).is_some_and(|word| !plain.contains(&word));
        let strange = ["dyntype", "gaintype"].into_iter().find(|name| is_not(name, &["none", "fixed"]));
        let strange = strange.or(Some("biastype").filter(|name| is_not(name, &["none", "affine"])));
        if let Some(name) = strange.or(element.first_set(&["dampratio", "timeconst", "armature", "damping", "delay"])) {
            return Ok(Err(format!("this `{name}` of an actuator")));
        }
        let ([gain, ..], general) = (element.numbers("gainprm", [1.0; 10])?, element.numbers("biasprm", [0.0; 10])?);
        let (gain, [bias, stiffness, damping]) = match &*element.own.tag {
            "motor" => (1.0, [0.0; 3]),
            "position" => element.amount("kp", gain).and_then(|kp| Ok((kp, [0.0, kp, element.amount("kv", 0.0)?])))?,
            "velocity" => element.amount("kv", gain).map(|kv| (kv, [0.0, 0.0, kv]))?,
            "general" if element.get("biastype") == Some("affine") => (gain, [general[0], -general[1], -general[2]]),
            "general" => (gain, [0.0; 3]),
            tag => return Ok(Err(format!("the actuator {}", quoted(tag)))),
        };

        let [gear, ..] = element.numbers("gear", [1.0; 6])?;
        let [low, high] =
            element.range("forcelimited", "forcerange")?.map(|force| if gear == 0.0 { 0.0 } else { force * gear });
        let force_range =
            if gear < 0.0 { [high, low] } else { [low, high] }.map(|force| actuator::within(force, joint_range));
        let (gain, bias, stiffness, damping) =
            (gain * gear, bias * gear, stiffness * gear * gear, damping * gear * gear);
        let law = match () {
            () if stiffness == 0.0 && damping == 0.0 => Law::Force { gain, bias },
            () if stiffness < 0.0 || damping < 0.0 => {
                return Ok(Err("a bias that grows with position or speed".to_owned()));
            }
            () if force_range[0] != -force_range[1] => return Ok(Err("an uneven `forcerange` on a servo".to_owned())),
            () => Law::Spring { gain, bias, stiffness, damping },
        };
        let control_range = match (element.amount("inheritrange", 0.0)?, mount.drive.limits) {
            _ if self.is_disabled("clampctrl") => UNLIMITED,
            (share, Some(limits)) if share > 0.0 => {
                let [low, high] = limits.map(f64::from);
                [-1.0, 1.0].map(|side| 0.5 * (low + high + side * share * (high - low)))
            }
            _ => element.range("ctrllimited", "ctrlrange")?,
        };
        Ok(Ok(Actuator {
            name: name_of(element.own, number),
            link,
            tie: None,
            law,
            control_range,
            force_range,
            start: 0.0,
        }))
    }
}
