//! Every shape rests on every other, and slides over level geometry without a bump.

use crate::kit::*;

in_both_dimensions!(
    every_convex_shape_rests_on_every_kind_at_the_right_height,
    shapes_slide_over_flush_floors_without_a_hop,
    a_ball_rolls_over_flush_floors_without_a_hop,
    a_real_kerb_still_stops_a_box,
);

fn every_convex_shape_rests_on_every_kind_at_the_right_height<D: Kit>() {
    let mut bases = D::solids(0.5);
    let flat = [("half-space", Shape::half_space(D::xy(0.0, 1.0)))].into_iter();
    let levels = flat.chain(D::terrains(2.0, 4)).chain(D::terrains(2.0, 15));
    bases.extend(levels.map(|(name, shape)| Solid { name, shape, reach: 0.0 }));

    let mut faults = Vec::new();
    for base in &bases {
        for top in D::solids(0.3) {
            let mut sim = Sim::<D>::new();
            sim.put(Body::fixed().shape(base.shape.clone()));
            let height = base.reach + top.reach;
            let body = sim.put(Body::dynamic().at(D::xy(0.0, height + 0.5)).shape(top.shape).locks(!Locks::Y));
            sim.run(90);
            let error = sim.position(body)[1] - height;
            if error.abs() > 0.005 || !sim.get(body).is_asleep() {
                faults.push(format!("{} on {}: off by {error} at {:?}", top.name, base.name, sim.velocity(body)));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// Floors at y = 0 that cover x from -8 to 8.
fn floors<D: Kit>() -> Vec<(String, Vec<Body<D>>)> {
    let rows = if D::DIM == 2 { 0..1 } else { -2..3 };
    let places = rows.flat_map(|z| (-8..=8).map(move |x| D::point(Vec3::new(x as f32, -0.5, z as f32))));
    let tile = || D::slab(0.5, 0.5);
    let mut floors = vec![
        ("tiles of one body".into(), vec![Body::fixed().shapes(places.clone().map(|place| tile().at(place)))]),
        ("tiles of many bodies".into(), places.map(|place| Body::fixed().at(place).shape(tile())).collect()),
    ];
    floors
        .extend(D::terrains(8.0, 20).into_iter().map(|(name, shape)| (name.into(), vec![Body::fixed().shape(shape)])));
    for (name, shape) in D::terrains(4.0, 5) {
        let halves = [-4.0, 4.0].map(|x| Body::fixed().at(D::xy(x, 0.0)).shape(shape.clone()));
        floors.push((format!("two of {name}"), halves.into()));
    }
    floors
}

/// Sends `body` across each floor, and names those on which it hopped or lost speed.
fn bumps<D: Kit>(body: &Body<D>, speed: f32, rolls: Option<f32>) -> Vec<String> {
    let velocity = D::lift(D::point(Vec3::new(speed, 0.0, 0.13 * speed)));
    let cross = |(name, floor): (String, Vec<Body<D>>)| {
        let mut sim = Sim::<D>::new();
        floor.into_iter().for_each(|piece| _ = sim.put(piece));
        let body = sim.put(body.clone());
        sim.run(20);
        sim.edit(body).set_velocity(D::point(velocity)).unwrap();
        let spin = rolls.map_or(Vec3::zero(), |radius| Vec3::axis(1).cross(velocity) / radius);
        sim.edit(body).set_angular_velocity(D::spin(spin)).unwrap();
        let [_, jolt] = sim.range((10.0 / (speed * DT)) as usize, |sim| (sim.velocity(body) - velocity).length());
        (jolt > 0.02).then(|| format!("{name} at {speed} m/s: {jolt}"))
    };
    floors::<D>().into_iter().filter_map(cross).collect()
}

fn shapes_slide_over_flush_floors_without_a_hop<D: Kit>() {
    let sliders = [
        ("box", Shape::<D>::cuboid(D::point(Vec3::splat(0.3)))),
        ("ball", Shape::ball(0.3)),
        ("capsule", Shape::capsule(0.1, 0.2)),
        ("lying capsule", Shape::capsule(0.4, 0.3).rotation(D::turned(FRAC_PI_2))),
    ];
    let mut faults = Vec::new();
    for (name, shape) in sliders {
        let locks = if name == "capsule" { Locks::ROTATION } else { Locks::empty() };
        let body = Body::dynamic().at(D::xy(-6.0, 0.3)).shape(shape.friction(0.0)).locks(locks);
        for speed in [2.0, 7.0, 40.0] {
            faults.extend(bumps(&body, speed, None).into_iter().map(|bump| format!("{name} on {bump}")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn a_ball_rolls_over_flush_floors_without_a_hop<D: Kit>() {
    let ball = Body::<D>::dynamic().at(D::xy(-6.0, 0.3)).shape(Shape::ball(0.3));
    let faults = [3.0, 25.0].map(|speed| bumps(&ball, speed, Some(0.3))).concat();
    assert!(faults.is_empty(), "{faults:#?}");
}

fn a_real_kerb_still_stops_a_box<D: Kit>() {
    let mut sim = Sim::<D>::on_floor(|floor| floor.friction(0.0));
    sim.put(Body::fixed().at(D::xy(3.0, -0.47)).shape(D::slab(0.5, 0.5)));
    let body = sim.put(D::cube(0.0, 0.5).locks(Locks::ROTATION).velocity(D::xy(3.0, 0.0)));
    sim.run(90);
    near_xy(sim.position(body), [2.0, 0.5], 0.01);
}

#[cfg(feature = "decompose")]
#[test]
fn a_decomposed_trough_stands_and_holds_a_ball_in_its_hollow() {
    let outline = [[-1.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.7, 1.0], [0.7, 0.3], [-0.7, 0.3], [-0.7, 1.0], [-1.0, 1.0]];
    let vertices = [0.5, -0.5].into_iter().flat_map(|z| outline.map(|[x, y]| [x, y, z]));
    let sides = (0..8).map(|i| vec![i, i + 8, (i + 1) % 8 + 8, (i + 1) % 8]);
    let mesh = Geometry::mesh(vertices, sides.chain([(0..8).collect(), (8..16).rev().collect()])).unwrap();

    let mut sim = Sim::<D3>::on_floor(|floor| floor);
    let refusal = sim.add(Body::dynamic().shape(Shape::new(mesh.clone())));
    assert!(matches!(refusal, Err(Error::CannotBeDynamic { shape: "mesh", .. })));
    let trough = sim.put(Body::dynamic().at([0.0, 0.3, 0.0]).shape(Shape::new(mesh.decomposed().unwrap())));
    let ball = sim.put(Body::dynamic().at([0.0, 2.0, 0.0]).shape(Shape::ball(0.2).rolling_resistance(0.2)));
    sim.run(180);
    near(sim.get(trough).mass(), 2.0 * 0.3 + 2.0 * 0.3 * 0.7, 1e-4);
    near_xy(sim.position(trough), [0.0, 0.0], 0.01);
    near(sim.position(ball)[1], 0.5, 0.05);
    assert!(sim.get(trough).is_asleep());
}
