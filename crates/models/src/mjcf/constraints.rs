//! Equalities, and the tendons that can be passed over.

use super::defaults::{Layered, MAIN};
use super::{Reader, name_of, named, within};
use crate::actuator::UNLIMITED;
use crate::error::{Result, quoted};
use crate::plan::{Tie, TieKind};
use crate::xml::Element;

impl<'a> Reader<'a, '_> {
    /// A fixed tendon that nothing acts on only measures.
    pub(super) fn read_tendons(&mut self) -> Result<()> {
        for element in within(self.root, "tendon") {
            let tendon = self.classes.resolve(element, MAIN)?;
            let acts = tendon.first_set(&["stiffness", "damping", "frictionloss", "armature"]).is_some();
            if element.tag != "fixed" {
                self.loader.unsupported(element.place(), format!("a {} tendon", element.tag))?;
            } else if acts || tendon.range("limited", "range")? != UNLIMITED {
                self.loader.unsupported(element.place(), "a fixed tendon with a range, a spring or friction")?;
            }
        }
        Ok(())
    }

    pub(super) fn read_equalities(&mut self) -> Result<()> {
        for (number, element) in within(self.root, "equality").enumerate() {
            let own = Layered::plain(element);
            if self.is_disabled("equality") || own.word("active", &["true", "false"])? == "false" {
                continue;
            }
            let second = || element.get("body2").map_or(Ok(0), |_| self.body(element, "body2"));
            let has_pose = own.numbers("relpose", [0.0; 7])?[3..] != [0.0; 4];
            let tie = match &*element.tag {
                "connect" if element.get("site1").is_none() => {
                    let first = self.body(element, "body1")?;
                    let anchor =
                        self.plan.links[first].pose * nalgebra::Point3::from(element.numbers("anchor", [0.0; 3])?);
                    Some(([first, second()?], TieKind::Ball(anchor.coords)))
                }
                "weld" if element.get("site1").is_none() && !has_pose => {
                    Some(([second()?, self.body(element, "body1")?], TieKind::Weld))
                }
                "joint" => self.joint_equality(element)?,
                "connect" | "weld" => self.lacks(element, "an equality that is given by sites or by `relpose`")?,
                tag => self.lacks(element, &format!("a {} equality", quoted(tag)))?,
            };
            if let Some((links, kind)) = tie {
                if links[0] == links[1] {
                    return Err(element.invalid("this equality ties a body or a joint to itself"));
                }
                self.plan.ties.push(Tie { name: name_of(element, number), links, kind });
            }
        }
        Ok(())
    }

    /// `y - y₀ = a₀ + a₁ (x - x₀)`, from the joints' positions at the start.
    fn joint_equality(&mut self, element: &Element) -> Result<Option<([usize; 2], TieKind)>> {
        let [constant, ratio, higher @ ..] = Layered::plain(element).numbers("polycoef", [0.0, 1.0, 0.0, 0.0, 0.0])?;
        let joint = |name: &str| {
            let (link, _) = named(&self.joints, "hinge or slide joint", name, element)?;
            let mount = self.plan.links[link].mount.as_ref().filter(|mount| mount.freedom.has_position());
            mount
                .map(|mount| (link, mount.start))
                .ok_or_else(|| element.invalid(format!("{} is a ball joint", quoted(name))))
        };
        let (follower, start) = joint(element.required("joint1")?)?;
        match element.get("joint2").map(joint).transpose()? {
            Some(_) if higher != [0.0; 3] => self.lacks(element, "a joint equality that is not linear"),
            Some((leader, leaders_start)) => Ok(Some((
                [follower, leader],
                TieKind::Mimic { ratio, offset: start + constant - ratio * leaders_start },
            ))),
            None => {
                self.plan.links[follower]
                    .mount
                    .iter_mut()
                    .for_each(|mount| mount.drive.limits = Some([(start + constant) as f32; 2]));
                Ok(None)
            }
        }
    }

    fn lacks<T>(&mut self, element: &Element, feature: &str) -> Result<Option<T>> {
        self.loader.unsupported(element.place(), feature).map(|()| None)
    }
}
