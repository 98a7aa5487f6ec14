//! Layouts that trouble other broad phases.

use crate::model::{Model, random_vector};
use fastrand::Rng;
use scruff_broadphase::{Class, Classes, Simd};
use scruff_math::prelude::*;
use scruff_math::{Aabb, D3, Vec3};

fn cube(center: [u32; 3], half: f32) -> Aabb<D3> {
    Aabb::around(center.map(|x| x as f32).into(), Vec3::splat(half))
}

/// Checks a layout as built, and as it is shaken.
fn check_layout(count: u32, bounds: impl Fn(u32) -> Aabb<D3>) {
    let (mut model, mut random) = (Model::new(Simd::detect(), 3), Rng::with_seed(3));
    (0..count).for_each(|id| model.insert(id, bounds(id), Class::Moving));
    assert!(model.check_pairs() >= count as usize / 2);
    assert_eq!(model.check_pairs(), 0);
    for _ in 0..4 {
        let mut moves = model.boxes();
        moves.iter_mut().for_each(|(_, bounds)| *bounds = bounds.shifted(random_vector::<D3>(&mut random, 0.2)));
        model.set_many(&moves);
        model.check_query(&cube([1, 1, 1], 3.0), Classes::ALL);
        model.check_cast(Vec3::splat(-1.0), Vec3::zero(), Vec3::splat(30.0), Classes::ALL);
        model.check_pairs();
    }
}

#[test]
fn a_tall_tower_and_a_flat_field_pair_their_neighbours() {
    check_layout(2000, |id| cube([id % 2, id / 2, 0], 0.5));
    check_layout(2000, |id| cube([id % 50, 0, id / 50], 0.5));
}

#[test]
fn one_huge_box_pairs_with_every_tiny_one() {
    check_layout(2000, |id| cube([id % 50, 0, id / 50], if id == 0 { 1e15 } else { 0.01 }));
}

#[test]
fn boxes_at_one_point_all_pair() {
    check_layout(700, |_| cube([0; 3], 0.5));
}

#[test]
fn static_boxes_pair_only_with_watchful_ones() {
    let mut model = Model::new(Simd::detect(), 1);
    (0..1000).for_each(|id| model.insert(id, cube([id % 50, 0, id / 50], 0.6), Class::Static));
    assert_eq!(model.check_pairs(), 0);
    model.set_watchful(125, true);
    assert_eq!(model.check_pairs(), 0);
    model.refresh(125);
    assert!(model.check_pairs() > 4);
}

#[test]
fn travellers_meet_what_they_cross_in_a_sleeping_field() {
    let mut model = Model::new(Simd::detect(), 1);
    (0..1600).for_each(|id| model.insert(id, cube([id % 40, 0, id / 40], 0.4), Class::Moving));
    for step in 0..60 {
        model.set_many(&[0, 1, 2, 3].map(|id| (id, cube([step, 0, 10 * id + step / 4], 0.4))));
        model.check_pairs();
    }
}

#[test]
fn swarms_in_a_sleeping_field_keep_their_pairs_as_they_mix() {
    let (mut model, mut random) = (Model::new(Simd::detect(), 3), Rng::with_seed(4));
    (0..2000).for_each(|id| model.insert(id, cube([id % 20, 0, id / 20], 0.4), Class::Moving));
    let swarming = (0..2000).filter(|id| id % 1000 < 250);
    let velocities: Vec<_> = swarming.map(|id| (id, random_vector::<D3>(&mut random, 0.3))).collect();
    for _ in 0..40 {
        let moved = |&(id, velocity): &(u32, Vec3)| (id, model.broadphase.bounds(id).shifted(velocity));
        model.set_many(&velocities.iter().map(moved).collect::<Vec<_>>());
        assert!(model.check_pairs() > 0);
    }
}

#[test]
fn boxes_that_are_not_numbers_meet_nothing_and_hide_nothing() {
    let mut model = Model::new(Simd::detect(), 1);
    let broken = Aabb::new(Vec3::new(0.0, f32::NAN, 0.0), Vec3::splat(9.0));
    let endless = Aabb::new(Vec3::new(f32::NEG_INFINITY, 0.0, 0.0), Vec3::splat(f32::INFINITY));
    for round in 0..3 {
        for id in 0..500 {
            let sound = if id == 7 { endless } else { cube([id % 20, 0, id / 20], 0.6) };
            let bounds = if id % 3 == round { broken } else { sound };
            if round == 0 { model.insert(id, bounds, Class::Moving) } else { model.set_bounds(id, bounds) }
        }
        assert!(model.check_pairs() > 100);
        model.check_query(&cube([5, 0, 5], 4.0), Classes::ALL);
        model.check_query(&broken, Classes::ALL);
    }
    model.broadphase.cast(
        Simd::detect(),
        broken.min,
        Vec3::zero(),
        Vec3::zero(),
        Classes::ALL,
        &mut |_| unreachable!(),
    );
    assert_eq!(model.broadphase.bounds(9999), &Aabb::empty());
}
