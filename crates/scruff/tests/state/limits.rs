//! The limits of the world and of shapes in `docs/limits.md`: at each a call works, and past it the refusal names it.

use crate::support::DT;
use scruff::d3::*;
use scruff::{d2, math};
use std::iter::repeat_n;

/// Hands one number to a world that has a floor, and a box on it.
type Call = fn(&mut World, [BodyId; 2], f32) -> Result<(), Error>;

fn add(world: &mut World, shape: Shape) -> Result<(), Error> {
    world.add(Body::fixed().shape(shape)).map(drop)
}

fn ball() -> Shape {
    Shape::ball(0.5)
}

/// The argument, its least and greatest value, and a call that takes it.
const RANGES: &[(&str, [f32; 2], Call)] = &[
    ("position", [-1e9, 1e9], |world, [_, id], x| world.body_mut(id)?.set_position([x, 0.5, 0.0])),
    ("velocity", [-1e9, 1e9], |world, [_, id], x| world.body_mut(id)?.set_velocity([0.0, x, 0.0])),
    ("angular_velocity", [-1e9, 1e9], |world, [_, id], x| world.body_mut(id)?.set_angular_velocity([x, 0.0, 0.0])),
    ("gravity", [-1e9, 1e9], |world, _, x| world.set_gravity([0.0, x, 0.0])),
    ("gravity_scale", [-1e9, 1e9], |world, [_, id], x| world.body_mut(id)?.set_gravity_scale(x)),
    ("travel", [-1e9, 1e9], |world, _, x| world.cast_ray([0.0; 3], [x, 0.0, 0.0], QueryFilter::new()).map(drop)),
    ("linear_damping", [0.0, 1e9], |world, [_, id], x| world.body_mut(id)?.set_linear_damping(x)),
    ("friction", [0.0, 1e9], |world, _, x| add(world, ball().friction(x))),
    ("rolling_resistance", [0.0, 1e9], |world, _, x| add(world, ball().rolling_resistance(x))),
    ("restitution", [0.0, 1.0], |world, _, x| add(world, ball().restitution(x))),
    ("density", [0.0, 1e18], |world, _, x| add(world, ball().density(x))),
    ("density", [0.0, 1e9], |world, _, x| add(world, ball().fluid(Fluid::new(x, 1.0)))),
    ("mass", [1e-18, 1e18], |world, [_, id], x| world.body_mut(id)?.set_mass(Some(x))),
    ("force", [-1e18, 1e18], |world, [_, id], x| world.body_mut(id)?.apply_force([0.0, x, 0.0])),
    ("torque", [-1e18, 1e18], |world, [_, id], x| world.body_mut(id)?.apply_torque([0.0, x, 0.0])),
    ("hertz", [0.0, 1e6], |world, [a, b], x| world.add(Joint::revolute(a, b, [0.0; 3]).spring(x, 1.0)).map(drop)),
    ("damping_ratio", [0.0, 1e6], |world, [a, b], x| {
        world.add(Joint::revolute(a, b, [0.0; 3]).spring(1.0, x)).map(drop)
    }),
    ("stiffness", [0.0, 1e18], |world, [a, b], x| {
        world.add(Joint::revolute(a, b, [0.0; 3]).spring_damper(x, 1.0)).map(drop)
    }),
    ("damping", [0.0, 1e18], |world, [a, b], x| {
        world.add(Joint::revolute(a, b, [0.0; 3]).spring_damper(1.0, x)).map(drop)
    }),
    ("dt", [1e-7, 1e3], |world, _, x| world.step(x).map(drop)),
    ("length_unit", [1e-6, 1e6], |world, _, x| world.set_settings(Settings::new().length_unit(x))),
    ("slop", [1e-9, 1e6], |world, _, x| world.set_settings(Settings::new().slop(x))),
    ("contact_hertz", [1e-3, 1e9], |world, _, x| world.set_settings(Settings::new().contact_hertz(x))),
    ("max_speed", [0.0, 1e9], |world, _, x| world.set_settings(Settings::new().max_speed(x))),
    ("radius", [1e-6, 1e7], |world, _, x| add(world, Shape::ball(x))),
    ("half_extents", [1e-6, 1e7], |world, _, x| add(world, Shape::cuboid([x; 3]))),
    ("vertices", [-1e7, 1e7], |world, _, x| {
        add(world, Shape::mesh([[x, 0.0, 0.0], [0.0; 3], [0.0, 0.0, 1e6]], [[0, 1, 2]]))
    }),
];

fn stage() -> Result<(World, [BodyId; 2]), Error> {
    let mut world = World::new();
    let floor = world.add(Body::fixed().shape(Shape::half_space([0.0, 1.0, 0.0])))?;
    let resting = world.add(Body::dynamic().at([0.0, 0.5, 0.0]).shape(Shape::cuboid([0.5; 3])))?;
    Ok((world, [floor, resting]))
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T, impl ToString>, words: &str) {
    let message = outcome.err().unwrap_or_else(|| panic!("no refusal says {words:?}")).to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_number_works_at_each_end_of_its_range_and_is_refused_just_past_it() -> Result<(), Error> {
    for &(name, [least, greatest], call) in RANGES {
        for (end, past) in [(least, least.next_down()), (greatest, greatest.next_up())] {
            let (mut world, bodies) = stage()?;
            let before = world.to_bytes();
            for bad in [past, f32::NAN] {
                assert_refused(call(&mut world, bodies, bad), name);
                assert!(world.to_bytes() == before, "{name} of {bad} changed the world");
            }
            assert_eq!(call(&mut world, bodies, end), Ok(()), "{name} of {end}");
            assert_eq!((world.step_n(DT, 3)?.set_aside, world.validate()), (vec![], Ok(())), "{name} of {end}");
        }
    }
    Ok(())
}

#[test]
fn substeps_and_steps_in_a_frame_are_bounded() -> Result<(), Error> {
    let (mut world, [_, resting]) = stage()?;
    assert_refused(world.set_settings(Settings::new().substeps(1025)), "from 1 to 1024");
    assert_refused(world.set_fixed_step(DT, 1_000_001), "from 1 to 1e6");
    world.set_settings(Settings::new().substeps(1024))?;
    world.set_fixed_step(DT, 1_000_000)?;
    assert_eq!(world.advance(10.5 * DT)?.steps, 10);
    assert!((world.body(resting)?.position().y - 0.5).abs() < 0.005);
    Ok(())
}

#[test]
#[cfg(feature = "parallel")]
fn a_world_takes_no_more_than_256_threads() {
    let mut world = World::new();
    for (asked, taken) in [(0, 1), (256, 256), (257, 256), (usize::MAX, 256)] {
        world.set_threads(asked);
        assert_eq!(world.threads(), taken);
    }
}

fn ring(count: usize) -> impl Iterator<Item = [f32; 2]> {
    let angles = (0..count).map(move |index| std::f32::consts::TAU * index as f32 / count as f32);
    angles.map(|angle| [100.0 * math::cos(angle), 100.0 * math::sin(angle)])
}

#[test]
fn outlines_and_pieces_are_bounded() -> Result<(), GeometryError> {
    let face = |count| Geometry::mesh(ring(count).map(|[x, z]| [x, 0.0, z]), [Vec::from_iter(0..count as u32)]);
    let corner = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let pieces =
        |count| Geometry::from_description(&scruff::geom::Description::Pieces { hulls: vec![corner.clone(); count] });
    let area = d2::Geometry::polygon(ring(4096))?.mass_properties(1.0).mass;
    assert!((area / (1e4 * std::f32::consts::PI) - 1.0).abs() < 1e-3);
    assert_eq!(face(4096)?.dropped_faces(), 0);
    assert!(pieces(4096)?.can_be_dynamic());
    assert_refused(d2::Geometry::polygon(ring(4097)), "points: the limit is 4096");
    assert_refused(face(4097), "corners in one face: the limit is 4096");
    assert_refused(pieces(4097), "pieces: the limit is 4096");
    Ok(())
}

/// Items that repeat count against a limit, and cost little to build from.
#[test]
fn points_and_faces_are_bounded() -> Result<(), GeometryError> {
    const MOST: usize = 8_000_000;
    let points = |count: usize| [[1.0, 0.0], [0.0, 1.0]].into_iter().chain(repeat_n([0.0, 0.0], count - 2));
    let vertices = |count| points(count).map(|[x, y]| [x, y, 0.0]);
    let faces = |count: usize| [[0, 1, 2]].into_iter().chain(repeat_n([2, 2, 2], count - 1));
    assert_eq!(Geometry::mesh(vertices(MOST), faces(MOST))?.dropped_faces(), MOST - 1);
    assert_refused(d2::Geometry::convex(points(usize::MAX)), "points: the limit is 8000000");
    assert_refused(d2::Geometry::chain(points(MOST + 1), false), "points: the limit is 8000000");
    assert_refused(Geometry::mesh(vertices(MOST + 1), faces(1)), "vertices: the limit is 8000000");
    assert_refused(Geometry::mesh(vertices(3), faces(MOST + 1)), "corners of faces: the limit is 24000000");
    Ok(())
}

#[test]
fn heightfields_are_bounded() -> Result<(), GeometryError> {
    let field = |columns: usize, rows: usize| Geometry::heightfield(&vec![0.0; columns * rows], columns, [1e4; 2]);
    field(1 << 20, 2)?;
    field(8193, 8193)?;
    assert_refused(field((1 << 20) + 1, 2), "along one side: the limit is 1048576");
    assert_refused(field(8193, 8194), "heights: the limit is 67125249");
    Ok(())
}

#[test]
fn a_concave_mesh_of_too_many_faces_is_not_decomposed() -> Result<(), GeometryError> {
    let vertices = (0..500_003).map(|index| [(index / 2) as f32, (index % 2) as f32, (index % 5) as f32]);
    let strip = Geometry::mesh(vertices, (0..500_001).map(|first| [first, first + 1, first + 2]))?;
    assert_refused(strip.decomposed(), "faces to decompose: the limit is 500000");
    Ok(())
}

/// Zeroed memory that is never read costs nothing.
#[test]
fn a_mesh_file_is_bounded() {
    let bytes = vec![0; (1 << 30) + 1];
    assert_refused(Geometry::from_obj(&bytes), "the limit is 1073741824");
    assert_refused(Geometry::from_stl(&bytes), "the limit is 1073741824");
    assert_refused(Geometry::from_stl(&bytes[1..]), "too many triangles: the limit is 8000000");
}
