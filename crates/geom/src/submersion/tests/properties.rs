//! What holds for every pair of kinds, at every ratio of sizes.

use super::oracle::{Sample, TestSpace, half_space, integrate, random_pose, random_vector, surface_point};
use super::{assert_near, overlap};
use fastrand::Rng;
use scruff_math::prelude::*;
use scruff_math::{D2, D3, Pose, Vect};

/// Calls `check` with an immersed shape of size 1, placed across the surface of a medium at the origin.
fn for_each_pair<S: TestSpace>(sizes: &[f32], mut check: impl FnMut(&Sample<S>, Pose<S>, &Sample<S>, &str)) {
    let mut random = Rng::with_seed(11);
    for &size in sizes {
        for medium in S::samples(size).into_iter().chain([half_space()]) {
            for solid in S::samples(1.0) {
                let position = surface_point(&medium, size, &mut random) + random_vector::<S>(&mut random, 0.3);
                let what = format!("{} in {} of size {size}", solid.name, medium.name);
                check(&solid, random_pose(&mut random, position), &medium, &what);
            }
        }
    }
}

fn volume_of<S: TestSpace>(shape: &Sample<S>) -> f32 {
    shape.geometry.mass_properties(1.0).mass
}

fn matches_brute_force<S: TestSpace>() {
    for_each_pair::<S>(&[0.7, 1.3, 20.0, 3000.0], |solid, pose, medium, what| {
        let holds = |point| (solid.holds)(point) && (medium.holds)(pose.transform(point));
        let (volume, moment) = integrate(&solid.geometry.bounds(&Pose::default()), holds);
        let wet = overlap(&solid.geometry, &pose, &medium.geometry, &Pose::default());
        let tolerance = volume_of(solid) * if solid.is_flat && medium.is_flat { 0.004 } else { 0.01 };
        assert_near(wet.volume, volume, tolerance, what);
        assert_near((pose.untransform(wet.centroid) * wet.volume - moment).length(), 0.0, tolerance, what);
    });
}

#[test]
fn every_pair_is_within_one_percent_of_brute_force() {
    matches_brute_force::<D2>();
    matches_brute_force::<D3>();
}

/// All along two surfaces that nearly coincide, the errors of a stand-in and of a cutter's planes have one sign.
#[test]
fn a_shape_in_its_own_twin_is_within_one_percent() {
    let mut random = Rng::with_seed(18);
    for (solid, shift) in D3::samples(1.0).iter().flat_map(|solid| [(solid, 0.03), (solid, 0.1)]) {
        let pose = Pose::at(random_vector::<D3>(&mut random, shift));
        let is_dry = |point| (solid.holds)(point) && !(solid.holds)(pose.transform(point));
        let (dry, _) = integrate::<D3>(&solid.geometry.bounds(&Pose::default()), is_dry);
        let wet = overlap(&solid.geometry, &pose, &solid.geometry, &Pose::default());
        assert_near(wet.volume / volume_of(solid), 1.0 - dry / volume_of(solid), 0.01, solid.name);
    }
}

fn predicts_motion<S: TestSpace>() {
    const STEP: f32 = 0.004;
    let (up, mut random) = (Vect::<S>::axis(1), Rng::with_seed(12));
    for_each_pair::<S>(&[0.6, 1.5, 20.0], |solid, pose, medium, what| {
        // Both shapes are turned, so that `up` is no axis of either.
        let frame = random_pose::<S>(&mut random, -pose.position);
        let frame = Pose::new(frame.rotation.rotate(frame.position), frame.rotation);
        let pose = frame * pose;
        let at = |pose: Pose<S>| overlap(&solid.geometry, &pose, &medium.geometry, &frame);
        let wet = at(pose);
        let [above, below] = [STEP, -STEP].map(|lift| at(Pose::new(pose.position + up * lift, pose.rotation)));
        assert_near((below.volume - above.volume) / (2.0 * STEP), wet.waterplane, 0.02, what);
        // The wet part rises with the solid, and loses the layer along the waterplane.
        let [high, low] = [above, below].map(|moved| (moved.centroid - wet.centroid) * moved.volume);
        let expected = up * wet.volume - wet.waterplane_moment;
        assert_near(((high - low) / (2.0 * STEP) - expected).length(), 0.0, 0.02, what);
    });
}

#[test]
fn the_waterplane_and_its_moment_predict_a_lift() {
    predicts_motion::<D2>();
    predicts_motion::<D3>();
}

/// Raising the level by `slope · x` adds `spread × slope` to the first moment.
fn predicts_tilt<S: TestSpace>() {
    const TILT: f32 = 0.004;
    let (sea, up, mut random) = (half_space::<S>().geometry, Vect::<S>::axis(1), Rng::with_seed(13));
    for solid in (0..8).flat_map(|_| S::samples(1.0)) {
        let position = random_vector::<S>(&mut random, 0.3);
        let pose = random_pose::<S>(&mut random, position);
        let wet = overlap(&solid.geometry, &pose, &sea, &Pose::default());
        for slope in (0..S::DIM).filter(|&axis| axis != 1).map(Vect::<S>::axis) {
            let [raised, lowered] = [TILT, -TILT].map(|tilt| {
                let turn = S::rotation_between(up, (up - slope * tilt).normalized_or(up));
                let tilted =
                    overlap(&solid.geometry, &pose, &sea, &Pose::new(wet.centroid - up * wet.centroid[1], turn));
                (tilted.centroid - wet.centroid) * tilted.volume
            });
            let error = (raised - lowered) / (2.0 * TILT) - wet.waterplane_spread.apply(slope);
            assert_near(error.length(), 0.0, 0.005, solid.name);
        }
    }
}

#[test]
fn the_waterplanes_spread_predicts_a_tilt() {
    predicts_tilt::<D2>();
    predicts_tilt::<D3>();
}

fn is_whole_inside<S: TestSpace>() {
    let mut random = Rng::with_seed(14);
    for (large, small) in
        (0..S::samples(1.0).len()).flat_map(|i| S::samples(1.0).into_iter().map(move |small| (i, small)))
    {
        let large = S::samples(12.0).swap_remove(large);
        let pose = random_pose::<S>(&mut random, Linear::splat(-1.2 * f32::from(large.name == "pieces") - 1.0));
        let mass = small.geometry.mass_properties(1.0);
        let what = format!("{} and {}", small.name, large.name);
        let inside = overlap(&small.geometry, &pose, &large.geometry, &Pose::default());
        let around = overlap(&large.geometry, &Pose::default(), &small.geometry, &pose);
        for wet in [inside, around] {
            assert_near(wet.volume, mass.mass, 1e-5 * mass.mass, &what);
            assert_near((wet.centroid - pose.transform(mass.center)).length(), 0.0, 2e-5, &what);
            assert_near(wet.waterplane, 0.0, 1e-4, &what);
        }
    }
}

#[test]
fn a_shape_wholly_in_another_is_exact() {
    is_whole_inside::<D2>();
    is_whole_inside::<D3>();
}

/// Follows a path out of the medium, and closes in on the step whose change is the least like its neighbours'.
fn has_no_jump<S: TestSpace>() {
    const STEPS: usize = 16;
    for_each_pair::<S>(&[6.0], |solid, pose, medium, what| {
        let volume = |share: f32| {
            let pose = Pose::new(pose.position * (0.3 + 1.3 * share), pose.rotation);
            overlap(&solid.geometry, &pose, &medium.geometry, &Pose::default()).volume
        };
        let (mut start, mut stride, mut surprise) = (0.0, 1.0 / STEPS as f32, 0.0);
        for _ in 0..5 {
            let volumes: [f32; STEPS + 1] = std::array::from_fn(|step| volume(start + step as f32 * stride));
            let third_difference =
                |i: usize| (volumes[i + 3] - volumes[i] - 3.0 * (volumes[i + 2] - volumes[i + 1])).abs();
            let worst = (0..STEPS - 2).max_by(|&a, &b| third_difference(a).total_cmp(&third_difference(b))).unwrap();
            (start, stride, surprise) =
                (start + worst as f32 * stride, 3.0 * stride / STEPS as f32, third_difference(worst));
        }
        assert_near(surprise, 0.0, 2e-4 * volume_of(solid), what);
    });
}

#[test]
fn the_volume_never_jumps() {
    has_no_jump::<D2>();
    has_no_jump::<D3>();
}
