//! Reads bytes as OBJ and as STL, and drops a ball, a box and the mesh's own hull on the mesh.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use scruff::d3::*;
use scruff_fuzz::{exercise, mutate_text};

fuzz_target!(|bytes: &[u8]| {
    for read in [Geometry::from_obj(bytes), Geometry::from_stl(bytes)] {
        match read {
            Ok(mesh) => exercise(world_around(mesh).expect("a mesh that was read can be added")),
            Err(error) => assert!(!error.to_string().is_empty()),
        }
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| { mutate_text(data, size, max_size, seed) });

fn world_around(mesh: Geometry) -> Result<World, Error> {
    let mut corners = Vec::new();
    mesh.triangles(|triangle| corners.extend(triangle.map(|corner| corner.0)));
    let mut world = World::new();
    world.add(Body::fixed().shape(Shape::new(mesh)))?;
    world.add(Body::dynamic().at(corners[0]).shape(Shape::ball(0.5)))?;
    world.add(Body::dynamic().at(corners[1]).velocity([3.0, -90.0, 0.0]).shape(Shape::cuboid([0.3; 3])))?;
    // The hull may be flat, or too heavy.
    _ = world.add(Body::dynamic().shape(Shape::convex(corners)));
    Ok(world)
}
