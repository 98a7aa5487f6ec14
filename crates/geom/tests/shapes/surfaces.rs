use crate::{assert_near, random};
use fastrand::Rng;
use scruff_geom::query::{self, BoxTest};
use scruff_geom::{Bend, Edge, Facet, Form, Geometry, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{Aabb, D3, Pose, Vec3};

fn facets_in<S: ShapeSpace>(shape: &Geometry<S>, bounds: &Aabb<S>) -> Vec<Facet<S>> {
    let (Form::Surface(surface), mut facets) = (shape.form(), Vec::new()) else { panic!("{shape:?}") };
    surface.facets_in(bounds, &mut |facet| {
        facets.push(facet.clone());
        true
    });
    facets
}

fn facets<S: ShapeSpace>(shape: &Geometry<S>) -> Vec<Facet<S>> {
    facets_in(shape, &shape.bounds(&Pose::default()).grown(1.0))
}

fn edges<S: ShapeSpace>(shape: &Geometry<S>, facet: &Facet<S>, front: bool) -> Vec<Edge<S>> {
    let Form::Surface(surface) = shape.form() else { panic!("{shape:?}") };
    (0..facet.corners().len()).map(|edge| surface.edge(facet, edge, front)).collect()
}

#[test]
fn facets_in_bounds_come_in_order_and_none_is_missed() {
    let rng = &mut Rng::with_seed(1);
    let field = random::heightfield(rng, 30, 21);
    for shape in [random::mesh(&random::triangles(&field)), field] {
        let all = facets(&shape);
        assert_eq!(all.len(), 2 * 29 * 20);
        for _ in 0..200 {
            let bounds = Aabb::<D3>::around(random::vector::<Vec3>(rng, 4.5), random::vector::<Vec3>(rng, 2.0).abs());
            let found: Vec<_> = facets_in(&shape, &bounds).iter().map(|facet| facet.index).collect();
            assert!(found.is_sorted_by(|a, b| a < b));
            assert!(all.iter().all(|facet| !facet.bounds().overlaps(&bounds) || found.contains(&facet.index)));
        }
    }
}

#[test]
fn a_box_of_loose_triangles_in_any_winding_has_its_edges_classed() {
    let rng = &mut Rng::with_seed(2);
    let mut triangles = random::triangles(&Geometry::<D3>::cuboid([1.0, 2.0, 3.0]).unwrap());
    triangles.iter_mut().filter(|_| rng.bool()).for_each(|triangle| triangle.reverse());
    let mesh = random::mesh(&triangles);
    for facet in facets(&mesh) {
        let outside = facet.normal.dot(facet.corners()[0]) > 0.0;
        for (front, bend, side) in [(outside, Bend::Convex, 1.0), (!outside, Bend::Concave, -1.0)] {
            let edges = edges(&mesh, &facet, front);
            let count = |bend| edges.iter().filter(|edge| edge.bend == bend).count();
            assert_eq!((count(Bend::Flat), count(bend)), (1, 2));
            assert!(edges.iter().zip(facet.corners()).all(|(edge, &corner)| side * edge.normal.dot(corner) > 0.0));
        }
    }
}

#[test]
fn a_wall_on_a_floor_is_a_valley_above_and_leaves_it_flat_below() {
    let vertices = [[0.0, 0.0, -1.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let mesh = Geometry::mesh(vertices, [[0, 1, 2], [1, 0, 3], [0, 1, 4], [2, 1, 0]]).unwrap();
    let floor = facets(&mesh).into_iter().find(|facet| facet.face == 0).unwrap();
    assert_eq!([true, false].map(|front| edges(&mesh, &floor, front)[0].bend), [Bend::Concave, Bend::Flat]);
}

#[test]
fn a_heightfield_has_the_edges_of_its_mesh() {
    let field = random::heightfield(&mut Rng::with_seed(3), 6, 7).with_holes([[1, 1], [4, 5]]).unwrap();
    let mesh = random::mesh(&random::triangles(&field));
    let twins = facets(&mesh);
    assert_eq!(twins.len(), 2 * (30 - 2));
    for facet in facets(&field) {
        let twin = twins.iter().find(|twin| twin.corners() == facet.corners()).unwrap();
        for (ours, theirs) in edges(&field, &facet, true).into_iter().zip(edges(&mesh, twin, true)) {
            assert_eq!(ours.bend, theirs.bend);
            assert_near((ours.normal - theirs.normal).length() + (ours.wing - theirs.wing).length(), 0.0, 1e-5, &facet);
        }
    }
}

/// From nearly flat to steep.
fn hills(rng: &mut Rng) -> Geometry<D3> {
    let height = [0.02, 0.2, 3.0][rng.usize(..3)];
    let heights: Vec<_> = (0..11 * 12).map(|_| height * rng.f32()).collect();
    Geometry::heightfield(&heights, 12, [8.0, 6.0]).unwrap().with_holes([[1, 1], [4, 5]]).unwrap()
}

#[test]
fn upright_rays_meet_a_heightfield_as_they_meet_its_mesh() {
    let (rng, mut hits) = (&mut Rng::with_seed(5), 0);
    for _ in 0..12 {
        let field = hills(rng);
        let mesh = random::mesh(&random::triangles(&field));
        for _ in 0..400 {
            let (origin, lean): (Vec3, _) = (random::vector(rng, 4.5), [0.0, 0.1, 1.0, 4.0][rng.usize(..4)]);
            let travel = random::vector::<Vec3>(rng, lean) + Vec3::axis(1) * if rng.bool() { 4.0 } else { -4.0 };
            match [&field, &mesh].map(|shape| query::cast_ray(shape, &Pose::default(), origin, travel, 1.0)) {
                [Some(ours), Some(theirs)] => {
                    assert_near((ours.point - theirs.point).length(), 0.0, 1e-4, &(origin, travel));
                    assert_near((ours.normal - theirs.normal).length(), 0.0, 1e-4, &(origin, travel));
                    hits += 1;
                }
                others => assert!(others.iter().all(Option::is_none), "{others:?}"),
            }
        }
    }
    assert!(hits > 500);
}

#[test]
fn a_lid_lies_on_all_that_is_under_it() {
    let (rng, mut lids) = (&mut Rng::with_seed(6), 0);
    for _ in 0..200 {
        let (field, bounds) = (hills(rng), Aabb::around(random::vector(rng, 3.0), Vec3::new(1.5, 9.0, 1.0)));
        let Form::Surface(surface) = field.form() else { panic!("{field:?}") };
        if let Some((point, normal)) = surface.lid(&bounds) {
            let corners: Vec<_> =
                facets_in(&field, &bounds).iter().flat_map(|facet| facet.corners().to_vec()).collect();
            assert!(corners.iter().all(|&corner| (corner - point).dot(normal) < 1e-5));
            lids += 1;
        }
    }
    assert!(lids > 100);
}

#[test]
fn a_heightfield_has_rows_along_z_and_names_its_cells() {
    let field = Geometry::heightfield(&[0.0, 1.0, 2.0, 4.0, 5.0, 6.0], 3, [4.0, 2.0]).unwrap();
    let drop = |field: &Geometry<D3>, x: f32, z: f32| {
        query::cast_ray(field, &Pose::default(), Vec3::new(x, 8.0, z), Vec3::new(0.0, -8.0, 0.0), 1.0)
            .map(|hit| (hit.point[1], hit.face))
    };
    assert_eq!([drop(&field, -1.0, -1.0), drop(&field, 1.0, 0.5)], [Some((0.5, 0)), Some((4.5, 1))]);
    assert_eq!(drop(&field.with_holes([[0, 1]]).unwrap(), 1.0, 0.5), None);
}

#[test]
fn a_chain_knows_its_ridges_valleys_and_ends() {
    let chain =
        Geometry::chain([[0.0, 0.0], [1.0, 0.0], [1.0, 0.0], [2.0, 0.0], [3.0, 1.0], [4.0, 0.0]], false).unwrap();
    let mut segments = facets(&chain);
    segments.sort_by_key(|facet| facet.face);
    let bends: Vec<_> = segments.iter().flat_map(|facet| edges(&chain, facet, true)).map(|edge| edge.bend).collect();
    use Bend::{Concave, Convex, Flat, Open};
    assert_eq!(bends, [Open, Flat, Flat, Concave, Concave, Convex, Convex, Open]);
}

#[test]
fn concave_and_warped_faces_are_split_and_empty_ones_are_counted() {
    let rng = &mut Rng::with_seed(4);
    for corners in 4..60 {
        let (outline, pose) = (random::star(rng, corners, 2.0), random::pose::<D3>(rng, 5.0));
        let warp = if corners % 2 == 0 { 0.0 } else { 1e-3 };
        let vertices: Vec<_> =
            outline.iter().map(|point| pose.transform(Vec3::new(point[0], point[1], warp * rng.f32()))).collect();
        let mesh =
            Geometry::mesh(vertices, [vec![], vec![0, 1, 0], (0..corners as u32).collect(), vec![2, 3]]).unwrap();
        assert_eq!(mesh.dropped_faces(), 3);
        let area: f32 = random::triangles(&mesh).iter().map(|&[a, b, c]| (b - a).cross(c - a).length()).sum();
        assert_near(area, (0..corners).map(|i| outline[i].cross(outline[(i + 1) % corners])).sum(), 0.01, &corners);
        let open = facets(&mesh)
            .iter()
            .flat_map(|facet| edges(&mesh, facet, true))
            .filter(|edge| edge.bend == Bend::Open)
            .count();
        assert_eq!(open, corners);
    }
}

#[test]
fn a_box_query_uses_the_test_that_is_asked_for() {
    let vertices =
        [[-9.0, 0.0, -9.0], [9.0, 0.0, -9.0], [-9.0, 0.0, 9.0], [-2.0, 0.2, -2.0], [-2.0, 5.0, -2.0], [-2.0, 5.0, 0.0]];
    let mesh = Geometry::mesh(vertices, [[0, 1, 2], [3, 4, 5]]).unwrap();
    let map = mesh.collision_map(0.2).unwrap();
    let touched = |center: [f32; 3]| {
        [BoxTest::Vertices, BoxTest::Map(&map), BoxTest::Exact].map(|test| {
            let mut faces = vec![7];
            mesh.faces_in_box(&Aabb::around(center.into(), Vec3::splat(0.5)), test, &mut faces);
            faces
        })
    };
    assert_eq!(touched([-2.0, 0.0, -2.0]), [vec![1], vec![0, 1], vec![0, 1]]);
    assert!(touched([4.0, 0.0, 4.0]).iter().all(Vec::is_empty));
}

#[test]
fn an_endless_box_holds_every_face_and_an_unsound_one_none() {
    let field = Geometry::heightfield(&[0.0; 9], 3, [4.0, 4.0]).unwrap().with_holes([[0, 1]]).unwrap();
    let map = field.collision_map(0.5).unwrap();
    for test in [BoxTest::Vertices, BoxTest::Map(&map), BoxTest::Exact] {
        let touched = |half_extent: f32| {
            let mut faces = vec![7];
            field.faces_in_box(&Aabb::around(Vec3::zero(), Vec3::splat(half_extent)), test, &mut faces);
            faces
        };
        assert_eq!(touched(f32::INFINITY), [0, 2, 3]);
        assert!(touched(f32::NAN).is_empty() && touched(-1.0).is_empty());
    }
}
