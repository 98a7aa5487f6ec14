//! The digests are worth only as much as their worlds use.

use scruff::{D2, D3, Error, Interaction, Status};
use scruff_checks::{Stage, digest};
use std::collections::BTreeSet;

/// Words for all that happens in the run.
fn happenings<D: Stage>() -> Result<BTreeSet<String>, Error> {
    let mut seen = BTreeSet::new();
    digest::<D>(1, false, |world, report| {
        for event in world.events() {
            for shape in event.shapes().into_iter().flat_map(|id| world.shape(id)) {
                let role = if shape.fluid().is_some() { "medium" } else { "solid" };
                seen.insert(format!("{:?} {role} {}", event.interaction(), shape.geometry().name()));
            }
        }
        seen.extend(world.events().iter().any(|event| event.gave_way()).then(|| "breach".to_owned()));
        seen.extend(world.bodies().any(|body| !body.is_enabled()).then(|| "disabled".to_owned()));
        seen.extend(world.status_events().iter().map(|event| format!("{:?}", event.status())));
        seen.extend(world.joints().map(|joint| format!("{:?}", joint.joint_type())));
        seen.extend((report.swept_bodies > 0).then(|| "sweep".to_owned()));
        seen.extend(world.characters().any(|character| character.is_grounded()).then(|| "walk".to_owned()));
        seen.extend(world.characters().any(|it| D::vector_in(it.knockback())[0] > 1.0).then(|| "knock".to_owned()));
        seen.extend(world.vehicles().all(|vehicle| vehicle.speed() > 1.0).then(|| "drive".to_owned()));
    })?;
    Ok(seen)
}

fn assert_uses_everything<D: Stage>(own_solids: &[&str], surfaces: &[&str]) -> Result<(), Error> {
    let solids = [&["ball", "box", "capsule", "ellipsoid", "convex"], own_solids].concat();
    let joints = "Weld Revolute Prismatic Distance Wheel Target Gear Pulley Generic Filter Mimic";
    let mut wanted: BTreeSet<String> =
        joints.split(' ').chain(["sweep", "walk", "knock", "drive", "breach", "disabled"]).map(String::from).collect();
    wanted.extend((D::DIM == 3).then(|| "Spherical".to_owned()));
    wanted.extend([Status::Break, Status::Wake, Status::Sleep].map(|status| format!("{status:?}")));
    for kind in Interaction::ALL {
        wanted.extend(solids.iter().map(|solid| format!("{kind:?} solid {solid}")));
    }
    wanted.extend(solids.iter().chain(&["half-space", "heightfield"]).map(|medium| format!("Fluid medium {medium}")));
    wanted.extend(surfaces.iter().chain(&["half-space"]).map(|surface| format!("Collision solid {surface}")));
    assert_eq!(&wanted - &happenings::<D>()?, BTreeSet::new());
    Ok(())
}

#[test]
fn the_digests_use_every_shape_joint_and_interaction() -> Result<(), Error> {
    assert_uses_everything::<D2>(&["polygon"], &["chain", "heightfield"])?;
    assert_uses_everything::<D3>(&["cylinder", "cone", "decomposed mesh"], &["mesh", "heightfield"])
}
