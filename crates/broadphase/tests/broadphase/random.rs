//! Long random sequences of every call.

use crate::model::{Model, random_vector};
use fastrand::Rng;
use scruff_broadphase::{Class, Classes, Simd};
use scruff_math::prelude::*;
use scruff_math::{Aabb, D2, D3, Vect};

struct Script<S: Space> {
    model: Model<S>,
    random: Rng,
    ids: u32,
    reach: f32,
}

impl<S: Space> Script<S> {
    /// Often on a grid, so that boxes touch exactly and rays run along sides.
    fn vector(&mut self, reach: f32) -> Vect<S> {
        let vector = random_vector::<S>(&mut self.random, reach);
        if self.random.bool() { vector } else { Linear::from_fn(|axis| (2.0 * vector[axis]).round() / 2.0) }
    }

    fn bounds(&mut self) -> Aabb<S> {
        let size = if self.random.u32(..100) == 0 { self.reach } else { 1.0 };
        Aabb::around(self.vector(self.reach), self.vector(size).abs())
    }

    fn edit(&mut self, removals: u32) {
        let (id, bounds) = (self.random.u32(..self.ids), self.bounds());
        match self.random.u32(..8 + removals) {
            0..3 => self.model.insert(id, bounds, Class::Moving),
            3 => self.model.insert(id, bounds, Class::Static),
            4 => self.model.set_bounds(id, bounds),
            5 => self.model.refresh(id),
            6 | 7 => self.model.set_watchful(id, self.random.u32(..3) > 0),
            _ => self.model.remove(id),
        }
    }

    fn move_many(&mut self) {
        let share = self.random.choice([0.02, 0.3, 0.7, 1.0]).unwrap();
        let stride = self.random.choice([0.1, 0.1, 0.5, 0.5, 0.5, 1.0, 2.0, self.reach]).unwrap();
        let mut moves = self.model.boxes();
        moves.retain(|_| self.random.f32() < share);
        self.random.shuffle(&mut moves);
        for (_, bounds) in &mut moves {
            let center = Linear::from_fn(|axis| bounds.center()[axis].clamped(-self.reach, self.reach));
            *bounds = Aabb::around(self.vector(stride) + center, bounds.half_extents());
        }
        self.model.set_many(&moves);
    }

    fn look(&mut self) {
        let classes = self.random.choice([Classes::STATIC, Classes::MOVING, Classes::ALL]).unwrap();
        let bounds = self.bounds();
        self.model.check_query(&bounds, classes);
        let half = if self.random.bool() { bounds.half_extents() } else { Linear::zero() };
        let mut travel = self.vector(2.0 * self.reach);
        for axis in 0..S::DIM {
            travel[axis] *= self.random.choice([0.0, 1.0, 1.0]).unwrap();
        }
        self.model.check_cast(bounds.center(), half, travel, classes);
    }

    /// Grows, churns, and shrinks to almost nothing, by turns.
    fn run(&mut self, rounds: u32) {
        let (mut pairs, mut spare) = (0, Default::default());
        for round in 0..rounds {
            let removals = [0, 3, 3, 200][(round / 6 % 4) as usize];
            for _ in 0..self.random.u32(1..4) {
                let edits = if self.random.u32(..4) == 0 { self.ids } else { self.ids / 20 + 2 };
                (0..self.random.u32(..edits)).for_each(|_| self.edit(removals));
                if self.random.bool() {
                    self.move_many();
                }
                (0..4).for_each(|_| self.look());
            }
            if round % 5 == 0 {
                Clone::clone_from(&mut spare, &self.model.broadphase);
                std::mem::swap(&mut spare, &mut self.model.broadphase);
            }
            if round % 3 == 2 {
                self.model.broadphase.trim();
            }
            if round % 7 == 6 {
                self.model.check_too_many_pairs();
            }
            pairs += self.model.check_pairs();
        }
        assert!(pairs > self.ids as usize);
    }
}

fn random_calls<S: Space>() {
    let setups = [(Simd::detect(), 1), (Simd::BASELINE, 1), (Simd::detect(), 3), (Simd::BASELINE, 3)];
    for (seed, (simd, threads)) in (0..).zip(setups) {
        for (ids, rounds) in [(12, 300), (200, 200), (4000, 30)] {
            let reach = 0.7 * scruff_math::libm::powf(ids as f32, 1.0 / S::DIM as f32);
            Script::<S> { model: Model::new(simd, threads), random: Rng::with_seed(seed), ids, reach }.run(rounds);
        }
    }
}

#[test]
fn random_calls_match_brute_force_in_2d() {
    random_calls::<D2>();
}

#[test]
fn random_calls_match_brute_force_in_3d() {
    random_calls::<D3>();
}
