//! A small program that embeds a world: a crate falls into a pool, and a callback hears the splash.

use scruff::d2::*;
use std::sync::mpsc;

const CARGO: Tag = Tag::new(0);

fn main() -> Result<(), Error> {
    let mut world = World::new();
    world.add(Body::fixed().at([0.0, -2.0]).shape(Shape::cuboid([10.0, 2.0]).fluid(Fluid::WATER)))?;
    let cargo =
        world.add(Body::dynamic().at([0.0, 1.25]).shape(Shape::cuboid([1.0, 0.25]).density(0.75)).tag(CARGO))?;

    let (sender, splashes) = mpsc::channel();
    world.listen(Listener::begin(Interaction::Fluid).between(CARGO, Tag::ANY_BODY), move |_world, event| {
        println!("splash at {:.1} m/s in step {}", event.speed(), event.step());
        sender.send(event.speed()).ok();
    });

    for _ in 0..600 {
        world.step(1.0 / 60.0)?;
    }

    let cargo = world.body(cargo)?;
    println!("the crate floats with {:.0}% under water", 100.0 * cargo.submerged_fraction());

    // It fell 1 m, and is three quarters as dense as the water.
    let speeds: Vec<f32> = splashes.try_iter().collect();
    assert_eq!(speeds.len(), 1);
    assert!((speeds[0] - f32::sqrt(2.0 * 9.81)).abs() < 0.2);
    assert!((cargo.submerged_fraction() - 0.75).abs() < 0.02);
    assert!(cargo.is_asleep());
    Ok(())
}

#[test]
fn the_crate_splashes_once_and_floats() -> Result<(), Error> {
    main()
}
