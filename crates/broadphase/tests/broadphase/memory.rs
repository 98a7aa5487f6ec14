//! Steady use allocates nothing.

use crate::model::random_vector;
use fastrand::Rng;
use scruff_broadphase::{Broadphase, Class, Moved, Scheduler, Scratch, Simd};
use scruff_math::prelude::*;
use scruff_math::{Aabb, D2, Vec2};

#[test]
fn a_fountain_of_boxes_stops_allocating() {
    const BOXES: u32 = 1000;
    let (mut broadphase, mut snapshot) = (Broadphase::<D2>::default(), Broadphase::default());
    let (simd, mut scheduler, mut scratch) = (Simd::detect(), Scheduler::alone(), Scratch::default());
    let (mut random, mut pairs, mut moved) = (Rng::with_seed(5), Vec::new(), Moved::default());
    let velocities: Vec<_> = (0..BOXES).map(|_| random_vector::<D2>(&mut random, 0.2) + Vec2::new(0.0, 0.3)).collect();
    let mut run = |steps: u32| {
        for step in 0..steps {
            for id in (step * 10..step * 10 + 10).map(|id| id % BOXES) {
                broadphase.remove(id);
                broadphase.insert(id, Aabb::around(Vec2::zero(), Vec2::splat(0.3)), Class::Moving);
            }
            let (bounds, places) = broadphase.lend_bounds();
            for (id, (bounds, &velocity)) in (0..).zip(bounds.iter_mut().zip(&velocities)) {
                *bounds = bounds.shifted(velocity);
                moved.note(places, id);
            }
            broadphase.take_up([&mut moved].into_iter(), &mut scheduler);
            broadphase.find_new_pairs(simd, &mut scheduler, &mut scratch, &|_, _| true, &mut pairs);
            snapshot.clone_from(&broadphase);
        }
    };
    run(3000);
    assert_eq!(allocation_counter::measure(|| run(2000)).count_total, 0);
}
