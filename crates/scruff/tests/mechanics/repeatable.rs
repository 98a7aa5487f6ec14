//! The same calls give the same bits.

use crate::kit::*;

in_both_dimensions!(
    threads_and_instructions_never_change_a_result,
    a_pile_added_in_no_order_is_the_same_on_any_threads
);

/// A heap of every shape on terrain, with joints and bullets. It is large enough for threads to share each phase.
fn heap<D: Kit>(nudge: f32) -> Sim<D> {
    let (mut sim, mut random) = (Sim::<D>::new(), fastrand::Rng::with_seed(11));
    sim.put(Body::fixed().shapes(D::terrains(80.0, 80).pop().map(|(_, shape)| shape)));
    sim.put(Body::kinematic().at(D::xy(0.0, 1.0)).angular_velocity(D::about_z(2.0)).shape(D::slab(2.0, 0.1)));
    let (solids, [columns, rows]) = (D::solids(0.3), if D::DIM == 2 { [240, 1] } else { [14, 12] });
    let mut before = sim.ground;
    for index in 0..columns * rows * 6 {
        let cell = [index % columns, index / (columns * rows), index / columns % rows];
        let place =
            Vec3::from_fn(|axis| 0.58 * cell[axis] as f32) + Vec3::new(-0.29 * columns as f32, 0.3 + nudge, 0.0);
        let shape = solids[random.usize(..solids.len())].shape.clone().restitution(0.5 * random.f32());
        let speed = if index % 12 == 0 { 60.0 } else { 1.0 };
        let body = Body::dynamic().at(D::point(place)).velocity(D::point(scatter(&mut random) * speed));
        let body = sim.put(body.bullet(index % 24 == 0).shape(shape.rolling_resistance(0.02 * (index % 2) as f32)));
        let anchor = D::point(place);
        let joint = match index % 9 {
            1 => Some(Joint::revolute(before, body, anchor).limits(-0.3, 0.3).motor(1.0, 0.1)),
            2 => Some(Joint::spherical(before, body, anchor)),
            3 => Some(Joint::weld(before, body, anchor).break_force(20.0)),
            4 => Some(Joint::distance(before, body, D::point(sim.position(before)), anchor).spring(3.0, 0.2)),
            _ => None,
        };
        joint.filter(|_| cell[0] > 0).into_iter().for_each(|joint| _ = sim.put(joint));
        before = body;
    }
    sim
}

fn threads_and_instructions_never_change_a_result<D: Kit>() {
    let hash = |threads, baseline, nudge| {
        let mut sim = heap::<D>(nudge);
        sim.set_threads(threads);
        sim.set_baseline_simd(baseline);
        assert_eq!(sim.threads(), if cfg!(feature = "parallel") { threads } else { 1 });
        sim.run(10);
        let report = sim.step(DT).unwrap();
        assert!(report.contacts > 800 && report.joints > 200, "{report:?}");
        sim.state_hash()
    };
    let alone = hash(1, false, 0.0);
    assert_eq!([hash(2, false, 0.0), hash(3, false, 0.0), hash(8, false, 0.0), hash(2, true, 0.0)], [alone; 4]);
    assert_ne!(hash(1, false, 0.001), alone);
}

/// Threads sort such a pile by place, and sort its contacts again as it churns.
fn a_pile_added_in_no_order_is_the_same_on_any_threads<D: Kit>() {
    let hash = |threads| {
        let (mut sim, mut random) = (Sim::<D>::new(), fastrand::Rng::with_seed(3));
        let width = if D::DIM == 2 { 25 } else { 9 };
        let mut cells: Vec<usize> = (0..700).collect();
        random.shuffle(&mut cells);
        for cell in cells {
            let place = Vec3::new((cell % width) as f32, (cell / width % width) as f32, (cell / width / width) as f32);
            let place = if D::DIM == 2 { Vec3::new(place[0], (cell / width) as f32, 0.0) } else { place };
            let body = Body::dynamic().at(D::point(place * 0.98)).velocity(D::point(scatter(&mut random) * 2.0));
            sim.put(body.shape(Shape::ball(0.5)));
        }
        sim.set_threads(threads);
        for _ in 0..30 {
            sim.run(1);
            assert_eq!(sim.validate(), Ok(()));
        }
        sim.state_hash()
    };
    assert_eq!([hash(2), hash(5)], [hash(1); 2]);
}
