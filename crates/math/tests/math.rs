//! Closed forms, and lanes against plain `f32`.

use scruff_math::prelude::*;
use scruff_math::{
    D3, DOUBLE_LANES, Double, Kernel, LANES, Precise, Quat, Rot2, Simd, Symmetric, Vec3, Vector, Wide, atan2, gather,
};

fn random_vector(random: &mut fastrand::Rng) -> Vec3 {
    Vec3::from_fn(|_| 2.0 * random.f32() - 1.0)
}

#[test]
fn angle_of_agrees_with_libm_all_round_the_circle() {
    let mut random = fastrand::Rng::with_seed(1);
    for Vector([x, y, _]) in (0..10_000).map(|_| random_vector(&mut random)) {
        assert!((f32::angle_of(y, x) - atan2(y, x)).abs() < 1e-6, "at ({x}, {y})");
    }
    assert_eq!(f32::angle_of(0.0, 0.0), 0.0);
}

#[test]
fn small_turns_agree_with_trigonometry() {
    let mut random = fastrand::Rng::with_seed(2);
    for turn in (0..1000).map(|_| random_vector(&mut random).capped(0.8)) {
        assert!((Quat::from_small_turn(turn).scaled_axis() - turn).length() < 1e-5);
        assert!((Rot2::from_small_turn(Vector([turn[0]])).angle() - turn[0]).abs() < 1e-5);
    }
}

#[test]
fn a_turned_inertia_has_the_turned_principal_axes() {
    let mut random = fastrand::Rng::with_seed(3);
    for rotation in (0..100).map(|_| Quat::from_scaled_axis(random_vector(&mut random) * 2.0)) {
        let inertia = D3::rotate_inertia(rotation, Symmetric::diagonal(Vector([1.0, 2.0, 4.0])));
        for (axis, moment) in rotation.axes().into_iter().zip([1.0, 2.0, 4.0]) {
            assert!((inertia.apply(axis) - axis * moment).length() < 1e-5);
            assert!((inertia.inverse().apply(axis) - axis / moment).length() < 1e-5);
        }
    }
}

#[test]
fn inverting_leaves_out_an_axis_that_is_zero() {
    let inverse = Symmetric::<f32, 3, 6>::diagonal(Vector([2.0, 0.0, 4.0])).inverse();
    assert_eq!(inverse.apply(Vec3::splat(1.0)), Vector([0.5, 0.0, 0.25]));
}

/// Most of `Real`, with ties between zeros of both signs.
#[inline(always)]
fn exercise<T: Real>(Vector([a, b, c, d, e]): Vector<T, 5>) -> T {
    T::angle_of(a.at_least(b), c.at_most(-d)) * (e * T::splat(9.0)).nearest_whole()
        + (a.abs().sqrt() - b).inverse_or_zero()
}

struct InLanes([Vector<f32, 5>; LANES]);

impl Kernel for InLanes {
    type Output = [f32; LANES];

    #[inline(always)]
    fn run<W: Wide>(self) -> Self::Output {
        exercise(gather::<Vector<f32, 5>, W>(self.0.each_ref())).to_array()
    }
}

#[test]
fn each_lane_has_the_bits_of_f32_on_every_instruction_set() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..if cfg!(miri) { 3 } else { 1000 } {
        let records =
            [(); LANES].map(|()| Vector::from_fn(|_| [0.0, -0.0, random.f32(), -random.f32()][random.usize(..4)]));
        for simd in [Simd::BASELINE, Simd::detect()] {
            assert_eq!(simd.run(InLanes(records)).map(f32::to_bits), records.map(|record| exercise(record).to_bits()));
        }
    }
}

struct InDoubleLanes([Vector<Double, 5>; DOUBLE_LANES]);

impl Kernel for InDoubleLanes {
    type Output = [f64; DOUBLE_LANES];

    #[inline(always)]
    fn run<W: Wide>(self) -> Self::Output {
        let wide = exercise(Vector::from_fn(|i| Double(W::Doubles::from_lanes(|lane| self.0[lane][i].0))));
        std::array::from_fn(|lane| wide.0.lane(lane))
    }
}

#[test]
fn each_double_lane_has_the_bits_of_f64_on_every_instruction_set() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..if cfg!(miri) { 3 } else { 1000 } {
        let records = [(); DOUBLE_LANES]
            .map(|()| Vector::from_fn(|_| Double([0.0, -0.0, random.f64(), -random.f64()][random.usize(..4)])));
        for simd in [Simd::BASELINE, Simd::detect()] {
            let alone = records.map(|record| exercise(record).0.to_bits());
            assert_eq!(simd.run(InDoubleLanes(records)).map(f64::to_bits), alone);
        }
    }
}

struct Extremes([f32; LANES], [f32; LANES]);

impl Kernel for Extremes {
    type Output = [[f32; LANES]; 2];

    #[inline(always)]
    fn run<W: Wide>(self) -> Self::Output {
        let (first, second) = (W::load(&self.0), W::load(&self.1));
        [first.at_least(second).to_array(), first.at_most(second).to_array()]
    }
}

/// `fearless_simd` leaves these cases of its `min` and `max` open, so an update of it could change them.
#[test]
fn minimum_and_maximum_give_the_second_operand_on_a_nan_or_a_tie_of_zeros() {
    let (nan, infinity) = (f32::NAN, f32::INFINITY);
    let first = [0.0, -0.0, nan, 1.0, nan, -nan, nan, -infinity];
    let second = [-0.0, 0.0, 1.0, nan, -nan, -0.0, infinity, nan];
    let bits = |lanes: [f32; LANES]| lanes.map(f32::to_bits);
    let expected = [bits(second); 2];
    let (first, second) = std::hint::black_box((first, second));
    let scalar = [f32::at_least, f32::at_most].map(|pick| std::array::from_fn(|lane| pick(first[lane], second[lane])));
    assert_eq!(scalar.map(bits), expected, "f32");
    for simd in [Simd::BASELINE, Simd::detect()] {
        assert_eq!(simd.run(Extremes(first, second)).map(bits), expected, "{}", simd.name());
    }
}

/// At `opt-level = 1`, Rust 1.95 gives both closures one copy of `*point`.
#[test]
fn an_operator_in_a_closure_leaves_the_next_closure_its_argument() {
    #[inline(never)]
    fn shifted_and_height(point: &Vec3, shift: Vec3) -> (Vec3, f32) {
        let shifted = std::convert::identity(
            #[inline(never)]
            |point: Vec3| point - shift,
        );
        let height = |point: Vec3| point[1];
        (shifted(*point), height(*point))
    }
    let ones = std::hint::black_box(Vec3::splat(1.0));
    assert_eq!(shifted_and_height(&ones, ones), (Vec3::zero(), 1.0));
}

#[test]
fn a_vector_too_long_to_measure_is_capped_all_the_same() {
    for length in [1e30, f32::INFINITY] {
        assert!((Vec3::new(0.0, -length, 1.0).capped(2.0) - Vec3::new(0.0, -2.0, 0.0)).length() < 1e-6);
    }
}
