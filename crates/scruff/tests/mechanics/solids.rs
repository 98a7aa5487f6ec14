//! Decomposed meshes and many-faced hulls, as bodies.

use crate::kit::*;
use scruff_math::sin;

/// The solid that a line of `[radius, y]` sweeps about y.
fn lathed(profile: &[[f32; 2]], sides: u32) -> Geometry<D3> {
    let ring = |&[radius, y]: &[f32; 2]| {
        let angles = (0..sides).map(move |side| TAU * side as f32 / sides as f32);
        angles.map(move |angle| [radius * sin(angle), y, radius * sin(angle + FRAC_PI_2)])
    };
    let next = |i: u32| i / sides * sides + (i + 1) % sides;
    let quads = (0..sides * (profile.len() as u32 - 1)).map(|i| [i, next(i), next(i) + sides, i + sides]);
    Geometry::mesh(profile.iter().flat_map(ring), quads).unwrap().decomposed().unwrap()
}

fn mug() -> Geometry<D3> {
    lathed(&[[0.0, 0.0], [0.04, 0.0], [0.04, 0.1], [0.036, 0.1], [0.036, 0.005], [0.0, 0.005]], 20)
}

#[test]
fn small_solids_come_to_rest_when_dropped() {
    // Its base is level only to a tenth of a millimetre, and so is many faces.
    let rim = (0..48).map(|i| (TAU * (i / 2) as f32 / 24.0, (i % 2) as f32 * 0.04 + 1e-4 * sin((i * i) as f32)));
    let puck = Geometry::convex(rim.map(|(angle, y)| [0.05 * sin(angle), y, 0.05 * sin(angle + FRAC_PI_2)])).unwrap();
    for (geometry, tilt) in [puck, mug()].iter().flat_map(|geometry| [0.1, 0.3, 3.0].map(|tilt| (geometry, tilt))) {
        let mut sim = Sim::<D3>::on_floor(|floor| floor);
        let body = Body::dynamic().at([0.0, 0.2, 0.0]).rotation(d3::axis_angle([1.0, 0.0, 0.3], tilt));
        let body = sim.put(body.shape(Shape::new(geometry.clone())));
        sim.run(600);
        assert!(sim.get(body).is_asleep(), "{} at a tilt of {tilt}", geometry.name());
    }
}

#[test]
fn a_solid_of_half_the_density_floats_half_under() {
    let ring = lathed(&[[0.9, -0.2], [1.0, -0.2], [1.0, 0.2], [0.9, 0.2], [0.9, -0.2]], 24);
    let mut sim = Sim::<D3>::new();
    sim.put(Body::fixed().shape(Shape::half_space([0.0, 1.0, 0.0]).fluid(Fluid::WATER)));
    let body = sim.put(Body::dynamic().at([0.0, 0.1, 0.0]).shape(Shape::new(ring).density(0.5)));
    sim.run(1200);
    near(sim.position(body)[1], 0.0, 0.01);
    near(sim.get(body).submerged_fraction(), 0.5, 0.01);
}

#[cfg(feature = "serde")]
#[test]
fn a_saved_world_keeps_a_solids_own_mass() {
    let mut world = World::<D3>::new();
    let body = world.add(Body::dynamic().shape(Shape::new(mug()))).unwrap();
    let loaded = World::<D3>::from_bytes(&world.to_bytes()).unwrap();
    let shape = loaded.body(body).unwrap().shapes().next().unwrap();
    assert_eq!(loaded.shape(shape).unwrap().geometry().mass_properties(1.0), mug().mass_properties(1.0));
}
