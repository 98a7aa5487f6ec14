//! The saved worlds in `fixtures/`, which every release must open. They hold no caches.
//!
//! `a_world_without_its_caches_opens_whole` is their generator: it leaves new ones in `target/tmp/`. Add those
//! when the description gets a new version, and never replace the old.

use crate::showcase::{self, LIFT, PHANTOM, REMOVED, SLEEPER, SPINNER, find, inventory, showcase};
use crate::support::*;
use scruff::*;

in_both_dimensions!(a_world_without_its_caches_opens_whole, the_first_version_opens_whole);

fn a_world_without_its_caches_opens_whole<D: Space>() -> Result<(), Error> {
    let bytes = without_caches(showcase::<D>()?.to_bytes());
    std::fs::write(format!("{}/showcase-{}d.scruff", env!("CARGO_TARGET_TMPDIR"), D::DIM), &bytes).unwrap();
    assert_opens_whole::<D>(&bytes)
}

fn the_first_version_opens_whole<D: Space>() -> Result<(), Error> {
    let path = format!("{}/tests/state/fixtures/v1-{}d.scruff", env!("CARGO_MANIFEST_DIR"), D::DIM);
    assert_opens_whole::<D>(&std::fs::read(path).unwrap())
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
