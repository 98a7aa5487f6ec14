use crate::{assert_near, random};
use fastrand::Rng;
use scruff_geom::limits::MAX_HULL_VERTICES;
use scruff_geom::{Convex, Core, Form, Geometry, Hull, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{D2, D3, Vec2, Vec3, Vect};

/// The hull of `points`, checked to be closed, to have flat faces, and to hold every point to within `tolerance`.
fn valid_hull<S: ShapeSpace>(points: &[Vect<S>], tolerance: f32) -> Hull<S> {
    let shape = Geometry::<S>::convex(points.iter().copied()).unwrap();
    let Form::Convex(Convex { core: Core::Hull(hull), .. }) = shape.form() else { panic!("{shape:?}") };
    for (face, plane) in hull.faces().zip(&hull.planes) {
        let height = |point: Vect<S>| plane.normal.dot(point) - plane.offset;
        assert!(points.iter().all(|&point| height(point) <= tolerance));
        face.iter().for_each(|&i| assert_near(height(hull.vertices[usize::from(i)]), 0.0, 1e-3 * hull.reach, &face));
    }
    for edge in &hull.edges {
        let runs = |face: u16, from: u16, to: u16| {
            let face = hull.face(face.into());
            (0..face.len()).any(|i| face[i] == from && face[(i + 1) % face.len()] == to)
        };
        let [from, to] = edge.vertices;
        assert!(runs(edge.faces[0], from, to) && runs(edge.faces[1], to, from));
    }
    assert!(S::DIM == 2 || hull.faces().map(<[u16]>::len).sum::<usize>() == 2 * hull.edges.len());
    assert!(hull.vertices.iter().all(|vertex| points.contains(vertex)));
    Hull::clone(hull)
}

#[test]
fn a_turned_grid_of_points_is_a_box() {
    let rng = &mut Rng::with_seed(1);
    for case in 0..600 {
        let (pose, side, noise) = (random::pose::<D3>(rng, 10.0), 3 + case % 3, if case % 2 == 0 { 0.0 } else { 2e-5 });
        let grid =
            |i: usize| Vec3::from([i % side, i / side % side, i / side / side].map(|i| i as f32 / (side - 1) as f32));
        let mut points: Vec<_> =
            (0..side.pow(3)).map(|i| pose.transform(grid(i) * 2.0) + random::vector(rng, noise)).collect();
        points.extend_from_within(..9);
        rng.shuffle(&mut points);
        let hull = valid_hull::<D3>(&points, 2e-4);
        assert_eq!((hull.vertices.len(), hull.planes.len(), hull.edges.len()), (8, 6, 12), "case {case}");
        assert_near(hull.mass.mass, 8.0, 1e-3, &case);
    }
}

#[test]
fn a_turned_grid_in_the_plane_is_a_square() {
    let rng = &mut Rng::with_seed(2);
    for case in 0..500 {
        let pose = random::pose::<D2>(rng, 10.0);
        let points: Vec<_> = (0..25).map(|i| pose.transform(Vec2::new((i % 5) as f32, (i / 5) as f32))).collect();
        let hull = valid_hull::<D2>(&points, 1e-5);
        assert_eq!(hull.vertices.len(), 4);
        assert_near(hull.mass.mass, 16.0, 1e-4, &case);
    }
}

#[test]
fn clouds_of_any_size_and_proportion_have_valid_hulls() {
    fn check<S: ShapeSpace>(rng: &mut Rng) {
        let size = [1e-3, 1.0, 1e4][rng.usize(..3)];
        let stretch = Vect::<S>::from_fn(|_| size * [1.0, 1.0, 0.1, 0.003][rng.usize(..4)]);
        let (pose, style) = (random::pose::<S>(rng, size), rng.u8(..3));
        let point = |rng: &mut Rng| match style {
            0 => random::vector::<Vect<S>>(rng, 1.0),
            1 => random::direction(rng),
            _ => Linear::from_fn(|_| rng.i8(-2..=2) as f32 / 2.0),
        };
        let points: Vec<_> = (0..rng.usize(12..120)).map(|_| pose.transform(point(rng).times(stretch))).collect();
        if stretch.least() > 1e-5 {
            valid_hull::<S>(&points, 4e-3 * stretch.greatest());
        }
    }
    let rng = &mut Rng::with_seed(3);
    for _ in 0..500 {
        check::<D2>(rng);
        check::<D3>(rng);
    }
}

#[test]
fn a_prism_keeps_its_many_sided_caps() {
    let rim = |i: usize| scruff_math::Rot2::from_angle(std::f32::consts::TAU * (i / 2) as f32 / 48.0);
    let points: Vec<_> = (0..96).map(|i| Vec3::new(rim(i).cos, (i % 2) as f32, rim(i).sin)).collect();
    let hull = valid_hull::<D3>(&points, 1e-6);
    assert_eq!((hull.vertices.len(), hull.planes.len()), (96, 50));
}

#[test]
fn a_hundred_thousand_points_are_simplified_to_the_limit() {
    let rng = &mut Rng::with_seed(4);
    let ball = valid_hull::<D3>(&(0..100_000).map(|_| random::direction(rng)).collect::<Vec<_>>(), 0.03);
    assert!((200..=MAX_HULL_VERTICES).contains(&ball.vertices.len()));
    assert_near(ball.mass.mass, 4.19, 0.2, &"ball");
    let disc = valid_hull::<D2>(&(0..100_000).map(|_| random::direction(rng)).collect::<Vec<_>>(), 1e-3);
    assert!(disc.vertices.len() <= MAX_HULL_VERTICES);
    assert_near(disc.mass.mass, std::f32::consts::PI, 3e-3, &"disc");
}

#[test]
fn a_polygon_is_tiled_by_convex_pieces_that_know_their_cuts() {
    let rng = &mut Rng::with_seed(5);
    let comb = [[0, 0], [5, 0], [5, 3], [4, 3], [4, 1], [3, 1], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3], [0, 1]];
    for case in 0..300 {
        let pose = random::pose::<D2>(rng, 3.0);
        let comb = comb.map(|point| pose.transform(point.map(|x| x as f32).into())).to_vec();
        let mut points = if case % 2 == 0 { comb } else { random::star(rng, 12 + case / 4, 1.0) };
        let sides = || points.iter().zip(points.iter().cycle().skip(1));
        let area: f32 = sides().map(|(&a, &b)| 0.5 * a.cross(b)).sum();
        let perimeter: f32 = sides().map(|(&a, &b)| (b - a).length()).sum();
        if rng.bool() {
            points.reverse();
        }
        let shape = Geometry::polygon(points).unwrap();
        let Form::Pieces(pieces) = shape.form() else { panic!("{shape:?}") };
        let mut outer = 0.0;
        for piece in &pieces.pieces {
            let corner = |i: usize| piece.hull.vertices[i % piece.inner.len()];
            for i in 0..piece.inner.len() {
                assert!((corner(i + 1) - corner(i)).cross(corner(i + 2) - corner(i + 1)) > 0.0);
                outer += if piece.inner[i] { 0.0 } else { (corner(i + 1) - corner(i)).length() };
            }
        }
        assert_near(pieces.pieces.iter().map(|piece| piece.hull.mass.mass).sum(), area, 1e-4, &case);
        assert_near(outer, perimeter, 1e-4, &case);
        assert!(case % 2 == 1 || shape.inner_radius() > 0.05, "a comb has no sliver: {case}");
    }
}
