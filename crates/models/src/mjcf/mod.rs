//! MJCF, the format of MuJoCo: nested bodies, whose elements take their defaults from classes.

mod actuators;
mod bodies;
mod compiler;
mod constraints;
mod defaults;
mod geoms;
mod includes;
mod medium;

use crate::error::{Result, quoted};
use crate::loader::Loader;
use crate::plan::Plan;
use crate::xml::Element;
use crate::{collisions, mass};
use compiler::Compiler;
use defaults::Classes;
use scruff_world::BodyType;
use std::collections::HashMap;

/// The sections that are read, or that have no bearing on the physics.
const SECTIONS: [&str; 15] = [
    "compiler",
    "option",
    "size",
    "visual",
    "statistic",
    "default",
    "custom",
    "asset",
    "worldbody",
    "contact",
    "equality",
    "tendon",
    "actuator",
    "sensor",
    "keyframe",
];

struct Reader<'a, 'o> {
    root: &'a Element,
    loader: &'a mut Loader<'o>,
    compiler: Compiler,
    classes: Classes<'a>,
    meshes: HashMap<&'a str, &'a Element>,
    plan: Plan,
    /// The link of each body; and that of each joint, with the range of the force that actuators may put on it.
    bodies: HashMap<&'a str, usize>,
    joints: HashMap<&'a str, (usize, [f64; 2])>,
    /// Whether any geom that collides has friction.
    has_friction: bool,
}

pub(crate) fn read(mut root: Element, loader: &mut Loader<'_>) -> Result<Plan> {
    includes::expand(&mut root, loader)?;
    let root = &root;
    for section in
        root.children.iter().filter(|section| !SECTIONS.contains(&&*section.tag) && !section.children.is_empty())
    {
        loader.unsupported(section.place(), format!("the section {}", quoted(&section.tag)))?;
    }
    let mut reader = Reader {
        root,
        compiler: Compiler::read(root, loader)?,
        classes: Classes::read(root)?,
        meshes: geoms::meshes(root),
        plan: Plan { collides_with_itself: true, ..Plan::with_z_up() },
        loader,
        bodies: HashMap::new(),
        joints: HashMap::new(),
        has_friction: false,
    };
    reader.read_bodies()?;
    reader.weigh();
    reader.read_actuators()?;
    reader.read_tendons()?;
    reader.read_equalities()?;
    reader.read_contacts()?;
    reader.read_medium()?;
    Ok(reader.plan)
}

/// The elements within every section of this name.
fn within<'a>(root: &'a Element, section: &'a str) -> impl Iterator<Item = &'a Element> + Clone {
    root.all(section).flat_map(|section| &section.children)
}

impl Reader<'_, '_> {
    fn weigh(&mut self) {
        mass::repair(&mut self.plan);
        if let Some(wanted) = self.compiler.total_mass {
            let total: f64 = self.plan.links.iter().map(|link| link.mass.mass).sum();
            self.plan.links.iter_mut().for_each(|link| link.mass = link.mass.times(wanted / total));
        }
    }

    /// A body does not collide with its parent, unless that is static.
    fn read_contacts(&mut self) -> Result<()> {
        let mut pairs = Vec::new();
        for element in within(self.root, "contact") {
            match &*element.tag {
                "exclude" => pairs.push([self.body(element, "body1")?, self.body(element, "body2")?]),
                tag => self.loader.unsupported(element.place(), format!("a contact {}", quoted(tag)))?,
            }
        }
        let neighbours = collisions::neighbours(&self.plan).filter(|&pair| collisions::filters_agree(&self.plan, pair));
        let moving = neighbours.filter(|&[upper, _]| self.plan.links[upper].body_type == BodyType::Dynamic);
        let excludes = collisions::excludes(&self.plan, moving.chain(pairs), self.root.place())?;
        self.plan.ties.extend(excludes);
        Ok(())
    }

    /// The link of the body that an attribute names.
    fn body(&self, element: &Element, attribute: &str) -> Result<usize> {
        named(&self.bodies, "body", element.required(attribute)?, element)
    }
}

fn named<T: Copy>(things: &HashMap<&str, T>, sort: &str, name: &str, user: &Element) -> Result<T> {
    things.get(name).copied().ok_or_else(|| user.invalid(format!("there is no {sort} called {}", quoted(name))))
}

/// Notes what `element` has become, under its name if it has one.
fn enter<'a, T>(things: &mut HashMap<&'a str, T>, element: &'a Element, thing: T) -> Result<()> {
    match element.get("name").filter(|name| !name.is_empty()) {
        Some(name) if things.insert(name, thing).is_some() => {
            Err(element.invalid(format!("the {} name {} is used twice", element.tag, quoted(name))))
        }
        _ => Ok(()),
    }
}

/// Its own, or else one such as `body3`.
fn name_of(element: &Element, number: usize) -> String {
    element
        .get("name")
        .filter(|name| !name.is_empty())
        .map_or_else(|| format!("{}{number}", element.tag), str::to_owned)
}
