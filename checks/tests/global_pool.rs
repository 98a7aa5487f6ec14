//! Rayon's global pool can be built once in a process, so this test has a process to itself.

use scruff::d2::{Body, Shape, World};

#[test]
fn a_small_world_leaves_the_global_pool_to_the_program() -> Result<(), scruff::Error> {
    let mut world = World::new();
    world.add(Body::dynamic().shape(Shape::ball(0.5)))?;
    world.step(1.0 / 60.0)?;
    assert!(world.threads() >= 1);

    rayon::ThreadPoolBuilder::new().num_threads(5).build_global().expect("nothing has started the pool");
    for index in 1..5000 {
        world.add(Body::dynamic().at([2.0 * index as f32, 0.0]).shape(Shape::ball(0.5)))?;
    }
    world.step(1.0 / 60.0)?;
    assert_eq!(world.threads(), 5, "a large world uses the pool that the program built");
    Ok(())
}
