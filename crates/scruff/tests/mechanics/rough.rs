//! Seeded scenes with no closed form, in which the invariants must still hold.

use crate::kit::*;

in_both_dimensions!(
    tumbling_shapes_settle_on_the_surface_of_every_terrain,
    thin_and_compound_bodies_stay_in_a_room_while_they_hit_each_other,
    a_shaken_room_keeps_its_contents,
    a_rocking_ellipsoid_gains_no_energy,
    a_whipping_chain_of_any_joints_holds_together_and_calms_down,
);

const RADII: [f32; 3] = [4.0, 2.0, 3.0];

fn tossed<D: Kit>(random: &mut fastrand::Rng, place: Vec3, speed: f32) -> Body<D> {
    Body::dynamic()
        .at(D::point(place))
        .rotation(D::turned_by(D::spin(scatter(random) * PI)))
        .velocity(D::point(scatter(random) * speed))
        .angular_velocity(D::spin(scatter(random) * 5.0))
}

/// The bodies whose centres are outside the room on `room`.
fn outside<D: Kit>(sim: &Sim<D>, room: BodyId) -> Vec<String> {
    let pose = sim.get(room).pose();
    let strays = sim.bodies().filter(|body| body.body_type() == BodyType::Dynamic).filter_map(|body| {
        let place = D::lift(pose.untransform(body.center_of_mass()));
        ((0..3).map(|axis| place[axis].abs() / RADII[axis]).sum::<f32>() > 1.0)
            .then(|| format!("{} at {place:?} in step {}", body.id(), sim.steps()))
    });
    strays.collect()
}

fn tumbling_shapes_settle_on_the_surface_of_every_terrain<D: Kit>() {
    let (mut random, mut faults) = (fastrand::Rng::with_seed(3), Vec::new());
    for (terrain, ground) in D::terrains(30.0, 75) {
        let mut sim = Sim::<D>::new();
        sim.put(Body::fixed().shape(ground.rolling_resistance(0.15)));
        let mut bodies = Vec::new();
        for (index, solid) in D::solids(0.3).into_iter().enumerate() {
            let body = tossed(&mut random, Vec3::new(4.0 * index as f32 - 22.0, 2.0, 0.0), 1.0);
            bodies.push((solid.name, sim.put(body.shape(solid.shape))));
        }
        sim.run(480);
        for (name, body) in bodies {
            let shape = sim.get(body).shapes().next().unwrap();
            let lowest = D::lift(sim.shape(shape).unwrap().bounds()[0])[1];
            if lowest.abs() > 0.005 || !sim.get(body).is_asleep() {
                faults.push(format!("{name} on {terrain}: at {lowest} with {:?}", sim.velocity(body)));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn thin_and_compound_bodies_stay_in_a_room_while_they_hit_each_other<D: Kit>() {
    let (mut random, mut faults) = (fastrand::Rng::with_seed(4), Vec::new());
    for round in 0..20 {
        let mut sim = Sim::<D>::new();
        let room = sim.put(Body::fixed().shape(D::room(RADII.into())));
        for index in 0..12 {
            let shapes = match index % 4 {
                0 => vec![Shape::cuboid(D::point(Vec3::new(0.2, 0.005, 0.15)))],
                1 => vec![Shape::capsule(0.25, 0.01)],
                2 => [-0.2, 0.2].map(|x| Shape::ball(0.04).at(D::xy(x, 0.0))).into(),
                _ => vec![Shape::ball(0.1).density(20.0)],
            };
            let place = scatter(&mut random) * 0.6;
            let body = tossed(&mut random, place, 200.0).bullet(round % 2 == 0);
            sim.put(body.shapes(shapes.into_iter().map(|shape| shape.restitution(0.6))));
        }
        sim.run(40);
        faults.extend(outside(&sim, room).into_iter().map(|fault| format!("round {round}: {fault}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn a_shaken_room_keeps_its_contents<D: Kit>() {
    let (mut random, mut faults) = (fastrand::Rng::with_seed(6), Vec::new());
    for rate in [2.0, 6.0, 15.0] {
        let mut sim = Sim::<D>::new();
        let room = sim.put(Body::kinematic().shape(D::room(RADII.into())));
        for solid in D::solids(0.08) {
            let place = scatter(&mut random) * 0.7;
            sim.put(tossed(&mut random, place, 0.0).shape(solid.shape));
        }
        sim.watch(120, |sim| {
            let phase = rate * DT * sim.steps() as f32;
            let pose = Pose::new(D::xy(2.0 * math::sin(phase), math::sin(1.3 * phase)), D::turned(0.2 * phase));
            sim.edit(room).move_to_pose(pose).unwrap();
        });
        faults.extend(outside(&sim, room).into_iter().map(|fault| format!("rate {rate}: {fault}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn a_whipping_chain_of_any_joints_holds_together_and_calms_down<D: Kit>() {
    let (mut random, mut faults) = (fastrand::Rng::with_seed(7), Vec::new());
    for round in 0..12 {
        let mut sim = Sim::<D>::new();
        let (mut before, mut pinned) = (sim.ground, Vec::new());
        for index in 0..6 {
            let (x, axis) = (index as f32, D::point(scatter(&mut random)));
            let shape = Shape::cuboid(D::point(Vec3::new(0.4, 0.1, 0.2))).sensor(true);
            let body = sim.put(Body::dynamic().at(D::xy(x + 0.5, 0.0)).shape(shape).mass(1.0 + 3.0 * random.f32()));
            let (anchor, kind) = (D::xy(x, 0.0), random.u8(..5));
            let joint = sim.put(match kind {
                0 => Joint::weld(before, body, anchor),
                1 => Joint::spherical(before, body, anchor),
                2 => Joint::revolute(before, body, anchor).axis(axis).limits(-1.0, 1.0),
                3 => Joint::prismatic(before, body, anchor, axis).limits(-0.2, 0.2),
                _ => Joint::distance(before, body, anchor, D::xy(x + 0.3, 0.0)),
            });
            pinned.extend((kind < 3).then_some(joint));
            before = body;
        }
        let mut gap = 0.0;
        sim.watch(240, |sim| {
            for &joint in &pinned {
                let [first, second] = sim.link(joint).frames().map(|frame| D::lift(frame.position()));
                gap = (first - second).length().at_least(gap);
            }
        });
        let own = |body: BodyRef<D>| body.kinetic_energy() + body.mass() * G * D::lift(body.position())[1];
        let energy: f32 = sim.bodies().map(own).sum();
        if energy > 0.0 || gap > 0.1 {
            faults.push(format!("round {round}: gained {energy} J, and parted by {gap} m"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn a_rocking_ellipsoid_gains_no_energy<D: Kit>() {
    for (radii, tilt) in [([0.45, 0.3, 0.4], 0.3), ([0.5, 0.15, 0.3], 0.1), ([0.1, 0.05, 0.08], 0.5)] {
        let mut sim = Sim::<D>::on_floor(|floor| floor);
        let [long, short] = [radii[0] * math::sin(tilt), radii[1] * math::cos(tilt)];
        let height = (long * long + short * short).sqrt();
        let body = Body::dynamic().at(D::xy(0.0, height)).rotation(D::turned(tilt));
        let body = sim.put(body.shape(Shape::ellipsoid(D::point(radii.into()))));
        let [_, widest] = sim.range(600, |sim| sim.angle(body).abs());
        assert!(widest < 1.05 * tilt, "{radii:?} was let go at {tilt} rad, and rocked to {widest}");
    }
}
