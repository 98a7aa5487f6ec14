use crate::random;
use fastrand::Rng;
use scruff_geom::query::{self, Sweep};
use scruff_geom::{Description, Geometry, GeometryError, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{Ang, D2, D3, Pose, Vec2, Vect};

#[track_caller]
fn assert_refused<S: ShapeSpace>(made: Result<Geometry<S>, GeometryError>, words: &str) {
    let message = made.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn bad_sizes_are_refused_by_name() {
    for bad in [f32::NAN, f32::INFINITY, -1.0, 1e30] {
        assert_refused(Geometry::<D2>::ball(bad), "radius");
        assert_refused(Geometry::<D3>::cuboid([1.0, bad, 1.0]), "half_extents");
        assert_refused(Geometry::<D3>::capsule(bad, 1.0), "half_height");
        assert_refused(Geometry::<D2>::ellipsoid([bad, 1.0]), "radii");
        assert_refused(Geometry::cylinder(1.0, bad), "radius");
        assert_refused(Geometry::cone(bad, 1.0), "half_height");
        assert_refused(Geometry::heightfield(&[0.0; 4], 2, [1.0, bad]), "size");
        assert_refused(Geometry::<D2>::ball(1.0).unwrap().rounded(bad), "radius");
        // A negative factor mirrors.
        assert_refused(
            Geometry::<D2>::ball(1.0).unwrap().scaled([if bad == -1.0 { -0.0 } else { bad }, 1.0]),
            "factors",
        );
    }
    assert_refused(Geometry::<D3>::half_space([0.0; 3]), "normal");
}

#[test]
fn bad_lists_are_refused_with_their_fault() {
    let triangle = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    assert_refused(Geometry::<D2>::convex([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]), "hull is flat");
    assert_refused(Geometry::<D3>::convex(triangle.repeat(3)), "hull is flat");
    assert_refused(Geometry::<D2>::convex([[1.0, 1.0]; 5]), "hull is flat");
    assert_refused(Geometry::<D2>::convex([[0.0, 0.0], [1.0, f32::NAN], [2.0, 2.0]]), "points[1]");
    assert_refused(Geometry::<D2>::convex(Vec::<Vec2>::new()), "too few points");
    assert_refused(Geometry::polygon([[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 1.0]]), "crosses itself");
    assert_refused(Geometry::polygon(std::iter::repeat([0.0, 0.0])), "the limit is 4096");
    assert_refused(Geometry::chain([[1.0, 1.0]; 4], false), "distinct points");
    assert_refused(Geometry::mesh(triangle, [[0, 1, 3]]), "faces[0] names vertex 3");
    assert_refused(Geometry::heightfield(&[0.0; 7], 2, [1.0; 2]), "7 heights");
    assert_refused(Geometry::heightfield(&[0.0; 6], 0, [1.0; 2]), "columns");
    assert_refused(Geometry::heightfield(&[0.0; 6], 2, [1.0; 2]).unwrap().with_holes([[0, 1]]), "column 1");
    assert_refused(Geometry::cone(1.0, 1.0).unwrap().rounded(0.1), "cone cannot be rounded");
}

#[test]
fn bad_descriptions_are_refused() {
    let mesh = Description::Mesh { vertices: vec![[0.0; 3]; 3], face_sizes: vec![u32::MAX; 2], corners: vec![0; 3] };
    assert_refused(Geometry::<D3>::from_description(&mesh), "corners");
    assert_refused(Geometry::<D2>::from_description(&mesh), "2D");
    assert_refused(Geometry::<D2>::from_description(&Description::Ellipsoid { radii: [1.0; 3] }), "z in 2D");
    assert_refused(Geometry::<D3>::from_description(&Description::Pieces { hulls: Vec::new() }), "pieces");
}

#[test]
fn queries_with_extreme_arguments_end_and_give_no_nan() {
    fn check<S: ShapeSpace>(rng: &mut Rng, mut shapes: Vec<Geometry<S>>) {
        shapes.extend((0..12).map(|i| random::convex(rng, [1e-4, 1.0, 1e6][i % 3])));
        for _ in 0..4000 {
            let [a, b] = [(); 2].map(|()| &shapes[rng.usize(..shapes.len())]);
            let extremes = [0.0, -0.0, 1e-40, 1e-20, 1e9, -1e18, f32::MAX, f32::INFINITY, f32::NAN];
            let mut number =
                || if rng.u8(..6) == 0 { extremes[rng.usize(..extremes.len())] } else { rng.i8(-2..=2).into() };
            let [origin, travel] = [(); 2].map(|()| Vect::<S>::from_fn(|_| number()));
            let (turn, limit, gap, pose, still) =
                (Ang::<S>::from_fn(|_| number()), number(), number(), Pose::at(origin), Pose::default());
            let sweep = Sweep::still(&pose).moving(travel).turning(turn);
            let answers = (
                query::cast_ray(a, &still, origin, travel, limit),
                query::closest_point(a, &still, origin).distance,
                query::closest(a, &still, b, &pose, limit),
                query::cast_shape(b, &pose, travel, a, &still, limit, gap),
                query::first_touch(b, &sweep, a, &Sweep::default(), limit, gap),
                query::time_of_impact(a, &Sweep::default(), b, &sweep, limit, gap),
            );
            assert!(
                !format!("{answers:?}").contains("NaN"),
                "{answers:?} {:?}",
                (a.name(), b.name(), sweep, limit, gap)
            );
        }
    }
    let rng = &mut Rng::with_seed(1);
    let (planar, spatial) = (random::planar_composites(rng), random::spatial_composites(rng));
    check(rng, planar);
    check(rng, spatial);
}
