//! Overlaps against closed forms, brute-force integration and finite differences.

mod closed_forms;
mod oracle;
mod properties;

use super::{Submersion, SubmersionScratch, submersion};
use crate::{Geometry, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect};

fn overlap<S: ShapeSpace>(a: &Geometry<S>, pose: &Pose<S>, b: &Geometry<S>, medium_pose: &Pose<S>) -> Submersion<S> {
    submersion(a, pose, b, medium_pose, Vect::<S>::axis(1), &mut SubmersionScratch::default()).unwrap_or_default()
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32, what: &str) {
    assert!((found - expected).abs() <= tolerance, "{what}: {found} is not within {tolerance} of {expected}");
}
