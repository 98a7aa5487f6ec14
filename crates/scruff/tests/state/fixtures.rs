//! The saved worlds in `fixtures/`, which every release must open. Only the running ones hold caches.
//!
//! The tests that save a world are the generators: they leave new ones in `target/tmp/`. Add such a world when the
//! description gets a new version, and never replace the old.

use crate::playground::{additions, playground};
use crate::showcase::{self, LIFT, PHANTOM, REMOVED, SLEEPER, SPINNER, find, inventory, showcase};
use crate::support::*;
use scruff::*;

in_both_dimensions!(
    a_world_without_its_caches_opens_whole,
    the_first_version_opens_whole,
    a_playground_without_its_caches_opens_whole,
    the_second_version_opens_whole,
    a_running_playground_opens_whole,
    the_second_version_opens_whole_in_mid_run,
);

fn fixture<D: Space>(version: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/state/fixtures/v{version}-{}d.scruff", env!("CARGO_MANIFEST_DIR"), D::DIM)).unwrap()
}

fn a_world_without_its_caches_opens_whole<D: Space>() -> Result<(), Error> {
    let bytes = without_caches(showcase::<D>()?.to_bytes());
    std::fs::write(format!("{}/showcase-{}d.scruff", env!("CARGO_TARGET_TMPDIR"), D::DIM), &bytes).unwrap();
    assert_opens_whole::<D>(&bytes)
}

fn the_first_version_opens_whole<D: Space>() -> Result<(), Error> {
    assert_opens_whole::<D>(&fixture::<D>("1"))
}

fn a_playground_without_its_caches_opens_whole<D: Space>() -> Result<(), Error> {
    let bytes = without_caches(playground::<D>()?.to_bytes());
    std::fs::write(format!("{}/playground-{}d.scruff", env!("CARGO_TARGET_TMPDIR"), D::DIM), &bytes).unwrap();
    assert_is_playground::<D>(&bytes)
}

fn the_second_version_opens_whole<D: Space>() -> Result<(), Error> {
    let bytes = fixture::<D>("2");
    assert_eq!(bytes[DESCRIPTION_VERSION_AT..CACHES_VERSION_AT], 2u32.to_le_bytes());
    assert_is_playground::<D>(&bytes)
}

fn a_running_playground_opens_whole<D: Space>() -> Result<(), Error> {
    let mut world = playground::<D>()?;
    run(&mut world, 60)?;
    std::fs::write(format!("{}/running-{}d.scruff", env!("CARGO_TARGET_TMPDIR"), D::DIM), world.to_bytes()).unwrap();
    assert_is_running::<D>(&world.to_bytes())
}

fn the_second_version_opens_whole_in_mid_run<D: Space>() -> Result<(), Error> {
    let bytes = fixture::<D>("2-running");
    assert_is_running::<D>(&bytes)?;
    assert_is_running::<D>(&without_caches(bytes))
}

/// It is the playground after a second.
fn assert_is_running<D: Space>(bytes: &[u8]) -> Result<(), Error> {
    let (mut world, model) = (World::<D>::from_bytes(bytes)?, playground::<D>()?);
    let counts = |world: &World<D>| [world.bodies().count(), world.shapes().count(), world.joints().count()];
    assert_eq!((world.steps(), counts(&world), world.validate()), (60, counts(&model), Ok(())));
    assert!(world.vehicles().next().unwrap().speed() > 1.0);

    let block = world.shapes().find(|shape| shape.max_impulse() == 40.0).unwrap().body();
    world.body_mut(block)?.wake();
    world.step(DT)?;
    assert_eq!(world.body(block)?.arbiters().len(), 1);
    assert!(world.events().into_iter().all(|event| !event.bodies().contains(&block)), "it does not land again");
    run(&mut world, 30)?;
    assert_eq!(world.validate(), Ok(()));
    Ok(())
}

fn assert_is_playground<D: Space>(bytes: &[u8]) -> Result<(), Error> {
    let (mut world, model) = (World::<D>::from_bytes(bytes)?, playground::<D>()?);
    assert_eq!(inventory(&world), inventory(&model));
    assert_eq!(additions(&world), additions(&model));

    run(&mut world, 60)?;
    assert_eq!(world.validate(), Ok(()));
    assert!(world.vehicles().next().unwrap().speed() > 1.0, "the throttle is still open");
    let disabled = world.bodies().find(|body| !body.is_enabled()).unwrap();
    assert_eq!(disabled.position(), xy::<D>(0.0, 5.0));
    Ok(())
}

fn assert_opens_whole<D: Space>(bytes: &[u8]) -> Result<(), Error> {
    let (mut world, mut model) = (World::<D>::from_bytes(bytes)?, showcase::<D>()?);
    assert_eq!(world.validate(), Ok(()));
    assert_eq!(inventory(&world), inventory(&model));
    let next_ids = |world: &mut World<D>| {
        (world.add(Body::fixed()), world.add(Compound::new()), world.add(Group::new().ignore(true)))
    };
    assert_eq!(next_ids(&mut world), next_ids(&mut model));

    let axle = find(&world, SPINNER).joints().next().unwrap();
    let turned = showcase::SPINNER_SPEED * showcase::STEPS as f32 * DT;
    assert!((world.joint(axle)?.angle() - turned).abs() < 0.3, "whole turns are kept");

    showcase::listen(&mut world, Answer::Accept);
    world.step(DT)?;
    let events_of = |user_data| {
        let events = world.events().into_iter().filter(|event| event.body_user_data().contains(&user_data));
        events.map(|event| event.phase()).collect::<Vec<_>>()
    };
    assert_eq!(events_of(REMOVED), [Phase::End], "a pending end is delivered");
    assert_eq!(events_of(SLEEPER), [], "open pairs do not begin again");
    assert_eq!(find(&world, SLEEPER).arbiters().len(), 2);
    assert!(find(&world, SLEEPER).is_asleep());
    assert_eq!(find(&world, LIFT).position(), xy::<D>(-30.0, 2.01));
    // It is still ignored inside its wall, and has had 6 N on 1 kg for a step.
    let [along, up, _] = D::coordinates(find(&world, PHANTOM).velocity());
    assert!((along - 6.0 * DT).abs() < 1e-4 && up == 0.0, "{along}, {up}");

    run(&mut world, 30)?;
    assert_eq!(world.validate(), Ok(()));
    Ok(())
}
