//! Shapes and their queries, against closed forms, brute force and parry.

mod casts;
#[cfg(feature = "decompose")]
mod decomposition;
mod descriptions;
mod distances;
mod files;
mod hulls;
mod mass;
mod random;
mod refusals;
mod surfaces;
mod sweeps;

/// Checks that two numbers agree, and names the case if they do not.
#[track_caller]
fn assert_near(seen: f32, expected: f32, tolerance: f32, case: &dyn std::fmt::Debug) {
    assert!((seen - expected).abs() <= tolerance, "{seen} is not within {tolerance} of {expected}: {case:?}");
}
