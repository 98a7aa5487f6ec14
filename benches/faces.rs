//! The six face tests on random triangles, beside parry3d where it has the same query.

mod short_runs;

use criterion::Criterion;
use parry3d::math::{Pose, Vector};
use parry3d::query::{PointQuery, Ray, RayCast, details::intersection_test_aabb_triangle};
use scruff::geom::face::{self, Clipper, CollisionMap, MapError, Plane};
use scruff_math::{Aabb, Linear, Quat, Vec3};
use std::hint::black_box;

const FACES: usize = 256;

/// Times `test` on one face after another.
fn bench<F, R>(criterion: &mut Criterion, name: &str, faces: &[F], mut test: impl FnMut(&F) -> R) {
    let mut faces = faces.iter().cycle();
    criterion.bench_function(name, |bencher| bencher.iter(|| faces.next().map(|face| test(black_box(face)))));
}

fn main() -> Result<(), MapError> {
    let (criterion, mut random) = (&mut short_runs::criterion(), fastrand::Rng::with_seed(1));
    let mut corner = || Vec3::from_fn(|_| 3.0 * random.f32() - 1.5);
    let faces: Vec<[Vec3; 3]> = (0..FACES).map(|_| [corner(), corner(), corner()]).collect();
    let triangles: Vec<_> =
        faces.iter().map(|face| parry3d::shape::Triangle::from(face.map(|corner| Vector::from(corner.0)))).collect();
    let maps = faces.iter().map(|face| CollisionMap::new([face], 0.1)).collect::<Result<Vec<_>, _>>()?;

    let bounds = Aabb::around(Vec3::zero(), Vec3::splat(0.5));
    bench(criterion, "box_vertices/scruff", &faces, |face| face::box_vertices(&bounds, [face]).count());
    bench(criterion, "box_map/scruff", &maps, |map| face::box_map(&bounds, map).count());

    let ray = Ray::new(Vector::new(0.0, -2.0, 0.1), Vector::new(0.1, 4.0, 0.0));
    bench(criterion, "segment/scruff", &faces, |face| face::segment([0.0, -2.0, 0.1], [0.1, 2.0, 0.1], face));
    bench(criterion, "segment/parry", &triangles, |triangle| triangle.cast_ray(&Pose::IDENTITY, &ray, 1.0, true));

    // parry only says whether the box is hit; it does not give the clipped polygon.
    let planes: Vec<_> =
        (0..3).flat_map(|axis| [Vec3::axis(axis), -Vec3::axis(axis)]).map(|normal| Plane::new(normal, 0.5)).collect();
    let (mut clipper, cuboid) =
        (Clipper::default(), parry3d::bounding_volume::Aabb::new(Vector::splat(-0.5), Vector::splat(0.5)));
    bench(criterion, "convex/scruff", &faces, |face| clipper.clip(&planes, face).is_some());
    bench(criterion, "convex/parry", &triangles, |triangle| intersection_test_aabb_triangle(&cuboid, triangle));

    bench(criterion, "sphere/scruff", &faces, |face| face::sphere([0.0; 3], 0.5, face));
    bench(criterion, "sphere/parry", &triangles, |triangle| triangle.project_local_point(Vector::ZERO, true));

    let turned = Quat::from_scaled_axis(Vec3::new(0.3, 0.4, 0.5));
    bench(criterion, "ellipsoid/scruff", &faces, |face| face::ellipsoid([0.0; 3], turned, [0.3, 0.5, 0.7], face));
    criterion.final_summary();
    Ok(())
}
