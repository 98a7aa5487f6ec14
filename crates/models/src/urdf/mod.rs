//! URDF: a tree of links, each of which hangs from its parent by one joint.

mod joints;
mod links;

use crate::error::{Result, quoted};
use crate::limits::MAX_LINKS;
use crate::loader::Loader;
use crate::plan::{Link, Part, Plan};
use crate::pose::{Frame, Vector, frame, turn};
use crate::xml::Element;
use crate::{Base, collisions, mass};
use joints::Joints;
use scruff_math::Real;
use scruff_world::{BodyType, Geometry};
use std::collections::HashMap;

pub(crate) fn read(robot: &Element, loader: &mut Loader<'_>) -> Result<Plan> {
    for child in &robot.children {
        match &*child.tag {
            "xacro" => return Err(child.invalid("this is a xacro macro: expand the file with `xacro` first")),
            "deformable" | "reduced_deformable" => loader.unsupported(child.place(), "a soft body")?,
            _ => {}
        }
    }
    let links = Vec::from_iter(robot.all("link"));
    if !(1..=MAX_LINKS).contains(&links.len()) {
        return Err(robot.invalid(format!("a robot has 1 to {MAX_LINKS} links, but this has {}", links.len())));
    }
    let numbers = numbered(&links)?;
    let joints = Joints::new(robot, &numbers, loader)?;

    let (mut plan, mut places) = (Plan::with_z_up(), vec![None; links.len()]);
    let mut waiting = Vec::from_iter((0..links.len()).rev().filter(|&link| joints.parent_of(link).is_none()));
    while let Some(number) = waiting.pop() {
        let mut link = Link::new(links[number].required("name")?);
        link.mass = links::mass(links[number])?;
        let place = match joints.parent_of(number).and_then(|parent| places[parent]) {
            Some(parent) => joints.hang(number, link, parent, &mut plan)?,
            None => {
                let is_anchor =
                    link.name == "world" || (link.mass.mass == 0.0 && links[number].child("inertial").is_some());
                if loader.options.base == Base::Fixed || (loader.options.base == Base::Auto && is_anchor) {
                    link.body_type = BodyType::Static;
                }
                plan.add(link)
            }
        };
        plan.links[place].parts = links::parts(links[number], plan.links[place].body_type, loader)?;
        places[number] = Some(place);
        waiting.extend(joints.children_of(number).rev());
    }
    if let Some(lost) = places.iter().position(Option::is_none) {
        return Err(links[lost].invalid("this link hangs from a cycle of joints, but a URDF robot is a tree"));
    }
    let places = Vec::from_iter(places.into_iter().flatten());
    joints.finish(&places, loader.options.control, &mut plan)?;

    mass::repair(&mut plan);
    plan.collides_with_itself = loader.options.self_collision;
    if plan.collides_with_itself {
        let pairs = collisions::neighbours(&plan).chain(collisions::overlapping(&plan));
        let excludes = collisions::excludes(&plan, pairs, robot.place())?;
        plan.ties.extend(excludes);
    }
    if loader.options.ground && plan.links[0].body_type == BodyType::Dynamic {
        add_ground(&mut plan).map_err(|error| robot.invalid(error))?;
    }
    Ok(plan)
}

/// Each element's place in the list, by its name.
fn numbered<'a>(elements: &[&'a Element]) -> Result<HashMap<&'a str, usize>> {
    let mut numbers = HashMap::new();
    for (number, element) in elements.iter().enumerate() {
        let name = element.required("name")?;
        if numbers.insert(name, number).is_some() {
            return Err(element.invalid(format!("the {} name {} is used twice", element.tag, quoted(name))));
        }
    }
    Ok(numbers)
}

/// The `<origin>` within `element`. Roll, pitch and yaw are about fixed axes.
fn origin(element: &Element) -> Result<Frame> {
    let Some(origin) = element.child("origin") else { return Ok(Frame::identity()) };
    let [roll, pitch, yaw] = origin.numbers("rpy", [0.0; 3])?;
    let rotation = turn(Vector::z(), yaw) * turn(Vector::y(), pitch) * turn(Vector::x(), roll);
    Ok(frame(origin.numbers("xyz", [0.0; 3])?.into(), rotation))
}

fn add_ground(plan: &mut Plan) -> std::result::Result<(), scruff_world::GeometryError> {
    let solids = plan.links.iter().filter(|link| !link.parts.is_empty());
    if let Some(lowest) = solids.map(|link| collisions::bounds(link).min[2]).reduce(Real::at_most) {
        let floor = Part::new(Geometry::half_space([0.0, 0.0, 1.0])?, Frame::identity());
        plan.ground = Some(plan.add(Link::fixed("ground", Frame::translation(0.0, 0.0, lowest.into()), vec![floor])));
    }
    Ok(())
}
