use crate::{assert_near, random};
use fastrand::Rng;
use scruff_geom::{Description, Form, Geometry, ShapeSpace, query};
use scruff_math::prelude::*;
use scruff_math::{D2, D3, Pose, Vec3, Vect};

/// `Debug` prints every float exactly.
fn inner_data<S: ShapeSpace>(shape: &Geometry<S>) -> String {
    match shape.form() {
        Form::Pieces(pieces) => format!("{:?}", pieces.pieces),
        Form::Surface(_) => format!("{:?}", random::triangles(shape)),
        kind => format!("{kind:?}"),
    }
}

fn round_trip<S: ShapeSpace>(shape: &Geometry<S>) {
    let description = shape.describe();
    #[cfg(feature = "serde")]
    let description = serde_json::from_str(&serde_json::to_string(&description).unwrap()).unwrap();
    let copy = Geometry::<S>::from_description(&description).unwrap();
    assert_eq!((copy.describe(), inner_data(&copy)), (description, inner_data(shape)));
}

#[test]
fn a_description_rebuilds_the_same_bits() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..200 {
        round_trip(&random::convex::<D2>(rng, 1.0));
        round_trip(&random::convex::<D3>(rng, 1.0));
    }
    for _ in 0..15 {
        random::planar_composites(rng).iter().for_each(round_trip);
        random::spatial_composites(rng).iter().for_each(round_trip);
    }
    round_trip(&Geometry::<D3>::convex((0..3000).map(|_| random::direction::<Vec3>(rng))).unwrap());
}

#[cfg(feature = "serde")]
#[test]
fn the_saved_form_is_stable() {
    let text = r#"{"cuboid":{"half_extents":[1.0,2.0,0.0],"rounding":0.5}}"#;
    let shape = Geometry::<D2>::cuboid([1.0, 2.0]).unwrap().rounded(0.5).unwrap();
    assert_eq!(serde_json::to_string(&shape.describe()).unwrap(), text);
}

#[test]
fn a_scaled_shape_is_hit_where_the_scaled_ray_hits() {
    fn check<S: ShapeSpace>(rng: &mut Rng, shape: &Geometry<S>) {
        let uneven = Vect::<S>::from_fn(|_| random::between(rng, 0.5, 3.0));
        // A round shape that no kind equals becomes a hull, which is only close to it.
        let is_round = match shape.describe() {
            Description::Cuboid { rounding, .. } | Description::Convex { rounding, .. } => rounding > 0.0,
            Description::Capsule { .. } | Description::Cylinder { .. } | Description::Cone { .. } => true,
            _ => false,
        };
        let factors = if is_round { Linear::splat(uneven[0]) } else { uneven };
        let scaled = shape.scaled(factors).unwrap();
        for _ in 0..10 {
            let origin = random::direction::<Vect<S>>(rng) * 9.0;
            let cast = |shape, origin: Vect<S>| {
                query::cast_ray(shape, &Pose::default(), origin, -origin, 2.0).map_or(-1.0, |hit| hit.fraction)
            };
            assert_near(cast(&scaled, origin.times(factors)), cast(shape, origin), 1e-3, &shape.describe());
        }
    }
    let rng = &mut Rng::with_seed(2);
    let (mut planar, mut spatial) = (random::planar_composites(rng), random::spatial_composites(rng));
    planar.extend((0..50).map(|_| random::convex(rng, 1.0)));
    spatial.extend((0..50).map(|_| random::convex(rng, 1.0)));
    planar.iter().for_each(|shape| check(rng, shape));
    spatial.iter().for_each(|shape| check(rng, shape));
}

#[test]
fn clones_share_their_data() {
    let rng = &mut Rng::with_seed(3);
    let (field, other) = (random::heightfield(rng, 3, 3), random::heightfield(rng, 3, 3));
    assert_eq!(field.clone().shared_address(), field.shared_address());
    assert_ne!(field.shared_address(), other.shared_address());
}
