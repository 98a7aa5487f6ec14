//! The rough test of balls, boxes and capsules, against the distances that `scruff-geom` finds.

use crate::kit::*;
use fastrand::Rng;
use scruff_geom::{Geometry, query};
use scruff_math::prelude::*;
use scruff_math::{D2, D3, Pose, Vect};
use scruff_narrowphase::{RoundedBox, least_gap};

fn gap<S: Kit>(shapes: [&Geometry<S>; 2], poses: [Pose<S>; 2]) -> f32 {
    least_gap(&shapes.map(|shape| RoundedBox::of(shape).unwrap()), &poses)
}

fn never_overstates<S: Kit>() {
    let mut rng = Rng::with_seed(8);
    let mut kinds = S::convex_kinds();
    kinds.retain(|kind| RoundedBox::of(kind).is_some());
    kinds.push(cuboid(1.5, 0.03, 0.2));
    assert_eq!(kinds.len(), 5);
    let (mut apart, mut told) = (0, 0);
    for _ in 0..5000 {
        let [a, b] = [(); 2].map(|()| &kinds[rng.usize(..kinds.len())]);
        let first = Pose::new(random::<Vect<S>>(&mut rng), random_rotation::<S>(&mut rng));
        let rotation = if rng.bool() { first.rotation } else { random_rotation::<S>(&mut rng) };
        let second = Pose::new(random::<Vect<S>>(&mut rng), rotation);
        let truth = query::closest(a, &first, b, &second, f32::INFINITY).unwrap().distance;
        let bound = gap([a, b], [first, second]);
        assert!(bound <= truth.at_least(0.0) + 1e-5, "{} and {} are {truth} apart, not {bound}", a.name(), b.name());
        apart += usize::from(truth > SPECULATIVE);
        told += usize::from(bound > SPECULATIVE);
    }
    assert!(10 * told > 9 * apart, "it tells only {told} of {apart}");
}

#[test]
fn it_never_overstates_a_distance_and_tells_most_pairs_that_are_apart() {
    never_overstates::<D2>();
    never_overstates::<D3>();
}

#[test]
fn it_is_exact_between_balls_over_a_face_and_across_edges() {
    let (ball, cube) = (Geometry::<D3>::ball(0.5).unwrap(), cuboid::<D3>(1.0, 1.0, 1.0));
    let (origin, eighth) = (Pose::<D3>::default(), std::f32::consts::FRAC_PI_4);
    assert!((gap([&ball, &ball], [origin, Pose::at([1.0, 2.0, 2.0].into())]) - 2.0).abs() < 1e-6);
    assert!((gap([&cube, &ball], [origin, Pose::at([0.3, 2.0, -0.6].into())]) - 0.5).abs() < 1e-6);
    let crossed =
        [Pose::new(Linear::zero(), about_z::<D3>(eighth)), Pose::new([4.0, 0.3, 0.2].into(), about_y::<D3>(eighth))];
    assert!((gap([&cube, &cube], crossed) - (4.0 - 2.0 * 2f32.sqrt())).abs() < 1e-5);
}
