//! The queries for faces, against the distance to every face taken alone, and against closed forms.

use crate::support::*;
use fastrand::Rng;
use scruff::geom::{Description, query};
use scruff::*;
use scruff_math::Vect;

const TOLERANCE: f32 = 1e-3;
const SPACING: f32 = 0.2;

/// One face of a surface, as a shape of its own.
struct Face<D: Dim> {
    index: u32,
    vertices: Vec<Vect<D>>,
    alone: Geometry<D>,
}

type Surface<D> = (Geometry<D>, Vec<Face<D>>);

fn face<D: Dim>(index: usize, vertices: &[[f32; 3]], alone: Description) -> Result<Face<D>, Error> {
    let vertices = vertices.iter().map(|&vertex| raw::<D>(xyz::<D>(vertex))).collect();
    Ok(Face { index: index as u32, vertices, alone: Geometry::from_description(&alone)? })
}

fn mesh_of(polygons: &[Vec<[f32; 3]>]) -> Description {
    let (vertices, face_sizes) = (polygons.concat(), polygons.iter().map(|polygon| polygon.len() as u32).collect());
    Description::Mesh { corners: (0..vertices.len() as u32).collect(), vertices, face_sizes }
}

fn chain<D: Dim>(rng: &mut Rng) -> Result<Surface<D>, Error> {
    let points: Vec<_> = (-8..=8).map(|step| [0.7 * step as f32, 4.0 * rng.f32(), 0.0]).collect();
    let chain = |points: &[[f32; 3]]| Description::Chain { points: points.to_vec(), closed: false };
    let faces = points.windows(2).enumerate().map(|(index, ends)| face(index, ends, chain(ends)));
    Ok((Geometry::from_description(&chain(&points))?, faces.collect::<Result<_, _>>()?))
}

/// Loose triangles, and concave faces in the shape of an L.
fn mesh<D: Dim>(rng: &mut Rng) -> Result<Surface<D>, Error> {
    let ell = [[0.0, 0.0], [3.0, 0.0], [3.0, 0.5], [0.5, 0.5], [0.5, 3.0], [0.0, 3.0]];
    let polygon = |index: u32| {
        let corner: math::Vec3 = random(rng, 4.0);
        match index % 3 {
            0 => ell.map(|[x, y]| [corner[0] + x, corner[1] + y, corner[2]]).to_vec(),
            _ => (0..3).map(|_| (corner + random(rng, 3.0)).0).collect(),
        }
    };
    let polygons: Vec<_> = (0..24).map(polygon).collect();
    let faces = polygons.iter().enumerate().map(|(index, one)| face(index, one, mesh_of(std::slice::from_ref(one))));
    Ok((Geometry::from_description(&mesh_of(&polygons))?, faces.collect::<Result<_, _>>()?))
}

/// Five by four cells of 2 m, without cell 7.
fn heightfield<D: Dim>(rng: &mut Rng) -> Result<Surface<D>, Error> {
    let heights: Vec<_> = (0..30).map(|_| 2.0 * rng.f32()).collect();
    let cell = |index: usize| {
        let corner = |[x, z]: [usize; 2]| [2.0 * x as f32 - 5.0, heights[6 * z + x], 2.0 * z as f32 - 4.0];
        let [a, b, c, d] = [[0, 0], [0, 1], [1, 0], [1, 1]].map(|[x, z]| corner([index % 5 + x, index / 5 + z]));
        face(index, &[a, b, c, d], mesh_of(&[vec![a, b, c], vec![d, c, b]]))
    };
    let faces = (0..20).filter(|&index| index != 7).map(cell).collect::<Result<_, _>>()?;
    let field = Description::Heightfield { heights, columns: 6, size: [10.0, 8.0], holes: vec![[1, 2]] };
    Ok((Geometry::from_description(&field)?, faces))
}

fn random_pose<D: Dim>(rng: &mut Rng) -> Pose<D> {
    Pose::new(random::<Vect<D>>(rng, 4.0), D::rotation_out(D::rotation_from_turn(random(rng, 3.0))))
}

/// Turned surfaces on two layers, among balls, which have no faces.
struct Level<D: Dim> {
    world: World<D>,
    surfaces: Vec<(ShapeId, Vec<Face<D>>)>,
}

impl<D: Dim> Level<D> {
    fn new(rng: &mut Rng) -> Result<Self, Error> {
        let (mut world, mut surfaces) = (World::new(), Vec::new());
        for index in 0..6 {
            let make = if D::DIM == 2 { chain } else { [mesh, heightfield][index % 2] };
            let (geometry, faces) = make(rng)?;
            let filter = InteractionFilter::default().collision(1 << (index / 3), !0);
            let shape = Shape::new(geometry).at(random::<Vect<D>>(rng, 1.0)).filter(filter);
            world.add(Body::dynamic().pose(random_pose(rng)).shape(Shape::ball(1.0)))?;
            let body = world.add(Body::fixed().pose(random_pose(rng)).shape(shape))?;
            surfaces.extend(world.shapes().find(|shape| shape.body() == body).map(|shape| shape.id()).zip(Some(faces)));
        }
        Ok(Self { world, surfaces })
    }

    /// Checks that `found` is in order, and holds only faces on the layers of `mask`. `gaps` gives two distances for a
    /// face at a pose: it must be found if the first is negative, and must not if the second is positive.
    #[track_caller]
    fn check(&self, found: &[FaceHit], mask: u64, gaps: impl Fn(&Face<D>, &math::Pose<D>) -> [f32; 2]) -> Outcome {
        assert!(found.is_sorted_by(|a, b| (a.shape, a.face) < (b.shape, b.face)), "{found:?}");
        let mut known = 0;
        for (id, faces) in &self.surfaces {
            let shape = self.world.shape(*id)?;
            for face in faces.iter().filter(|_| shape.filter().group(Interaction::Collision) & mask != 0) {
                let is_found =
                    found.iter().any(|hit| (hit.shape, hit.body, hit.face) == (*id, shape.body(), face.index));
                let [must, may] = gaps(face, &shape.pose().into());
                assert!(
                    if is_found { may < TOLERANCE } else { must > -TOLERANCE },
                    "face {}: {must}, {may}",
                    face.index
                );
                known += usize::from(is_found);
            }
        }
        assert_eq!(known, found.len());
        Ok(())
    }
}

fn gap<D: Dim>(face: &Face<D>, at: &math::Pose<D>, solid: &Geometry<D>, pose: Pose<D>) -> f32 {
    query::closest(&face.alone, at, solid, &pose.into(), f32::INFINITY).unwrap().distance
}

fn a_convex_solid_finds_the_faces_that_it_overlaps<D: Dim>() -> Outcome {
    let rng = &mut Rng::with_seed(1);
    let (level, mut counts) = (Level::<D>::new(rng)?, [0; 7]);
    for round in 0..420 {
        let size = random::<Vect<D>>(rng, 1.5).abs() + Linear::splat(0.1);
        let solid = match round % 7 {
            0 => Geometry::cuboid(size),
            1 => Geometry::convex((0..10).map(|_| random::<Vect<D>>(rng, 2.0))),
            2 => Geometry::half_space(size),
            3 => Geometry::ball(size[0]),
            4 => Geometry::capsule(size[0], size[1]),
            5 => Geometry::ellipsoid(size),
            _ => Geometry::cuboid(size)?.rounded(0.3),
        }?;
        let (pose, mask) = (random_pose(rng), rng.u64(1..4));
        let found = level.world.faces_overlapping(&solid, pose, mask)?;
        level.check(&found, mask, |face, at| [gap(face, at, &solid, pose); 2])?;
        counts[round % 7] += found.len();
    }
    assert!(counts.iter().all(|&count| count > 40), "{counts:?}");
    Ok(())
}

fn each_box_test_keeps_its_promise<D: Dim>() -> Outcome {
    let rng = &mut Rng::with_seed(2);
    let (level, mut counts) = (Level::<D>::new(rng)?, [0; 3]);
    for round in 0..240 {
        let (center, mask) = (random::<Vect<D>>(rng, 4.0), rng.u64(1..4));
        let half_extents = random::<Vect<D>>(rng, 1.5).abs() + Linear::splat(0.3);
        let (whole, core) = (Geometry::cuboid(half_extents)?, Geometry::cuboid(half_extents - Linear::splat(SPACING))?);
        let (mapped, pose) = (level.world.shape(level.surfaces[round % 6].0)?, Pose::at(center));
        let map = mapped.geometry().collision_map(SPACING).unwrap();
        let find = |test| level.world.faces_in_box(center, half_extents, test, mask);
        let [by_vertices, by_map, exact] = [find(BoxTest::Vertices)?, find(BoxTest::Map(&map))?, find(BoxTest::Exact)?];

        level.check(&exact, mask, |face, at| [gap(face, at, &whole, pose); 2])?;
        level.check(&by_map, mask, |face, at| [gap(face, at, &core, pose), gap(face, at, &whole, pose)])?;
        level.check(&by_vertices, mask, |face, at| {
            let outside = |&vertex: &Vect<D>| ((at.transform(vertex) - center).abs() - half_extents).greatest();
            [face.vertices.iter().map(outside).fold(f32::INFINITY, Real::at_most); 2]
        })?;
        let is_unmapped = |hit: &&FaceHit| hit.shape != mapped.id();
        assert!(by_map.iter().filter(is_unmapped).eq(exact.iter().filter(is_unmapped)));
        counts = [counts[0] + by_vertices.len(), counts[1] + by_map.len(), counts[2] + exact.len()];
    }
    // Each test sees more than the one before it, so none has stood in for another.
    assert!(100 < counts[0] && counts[0] < counts[1] && counts[1] < counts[2], "{counts:?}");
    Ok(())
}

/// Level ground from x = 0 to 4, whose face `i` runs from x = `i` to the next.
fn strip<D: Dim>() -> Result<Geometry<D>, Error> {
    let square = |x: f32| vec![[x, 0.0, -1.0], [x, 0.0, 1.0], [x + 1.0, 0.0, 1.0], [x + 1.0, 0.0, -1.0]];
    Ok(Geometry::from_description(&match D::DIM {
        2 => Description::Chain { points: (0..=4).map(|x| [x as f32, 0.0, 0.0]).collect(), closed: false },
        _ => mesh_of(&[0.0, 1.0, 2.0, 3.0].map(square)),
    })?)
}

fn touching_counts_near_the_origin_and_far_from_it<D: Dim>() -> Outcome {
    for start in [0.0, 65_536.0] {
        let mut world = World::<D>::new();
        let ground = world.add(Body::fixed().at(xy::<D>(start, 0.0)).shape(Shape::new(strip()?)))?;
        let indices = |found: Vec<FaceHit>| found.iter().map(|hit| hit.face).collect::<Vec<_>>();
        let half_extents = xyz::<D>([0.5; 3]);
        for (x, y, expected) in [(1.5, 0.5, &[0, 1, 2][..]), (1.75, 0.5, &[1, 2]), (1.5, 0.501, &[]), (4.5, -0.5, &[3])]
        {
            let center = xy::<D>(start + x, y);
            assert_eq!(indices(world.faces_in_box(center, half_extents, BoxTest::Exact, !0)?), expected);
            assert_eq!(
                indices(world.faces_overlapping(&Geometry::cuboid(half_extents)?, Pose::at(center), !0)?),
                expected
            );
        }
        // A unit ball at height `h` cuts a circle of radius √(1 - h²): 0.6 and then 0.44.
        let ball = Geometry::ball(1.0)?;
        let under_ball =
            |height, filter| world.faces_overlapping(&ball, Pose::at(xy::<D>(start + 1.5, height)), filter);
        assert_eq!(indices(under_ball(0.8, QueryFilter::new())?), [0, 1, 2]);
        assert_eq!(indices(under_ball(0.9, QueryFilter::new())?), [1]);
        assert_eq!(under_ball(0.8, QueryFilter::new().excluding(ground))?, []);
    }
    Ok(())
}

fn bad_input_is_refused_by_name<D: Dim>() -> Outcome {
    let (world, good, bad) = (World::<D>::new(), xyz::<D>([1.0; 3]), xy::<D>(f32::NAN, 0.0));
    for (error, name) in [
        (world.faces_in_box(bad, good, BoxTest::Exact, !0).err(), "center"),
        (world.faces_in_box(good, bad, BoxTest::Vertices, !0).err(), "half_extents"),
        (world.faces_overlapping(&Geometry::ball(1.0)?, Pose::at(bad), !0).err(), "position"),
    ] {
        assert!(error.is_some_and(|error| error.to_string().contains(name)), "{name}");
    }
    assert!(matches!(world.faces_overlapping(&strip()?, Pose::at(good), !0), Err(Error::NotConvex { .. })));
    Ok(())
}

in_both_dimensions!(
    a_convex_solid_finds_the_faces_that_it_overlaps,
    each_box_test_keeps_its_promise,
    touching_counts_near_the_origin_and_far_from_it,
    bad_input_is_refused_by_name
);
