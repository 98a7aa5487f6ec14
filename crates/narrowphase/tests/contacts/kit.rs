//! Shapes, levels and a way to collide them, shared by the tests.

use fastrand::Rng;
use scruff_geom::{Description, Geometry};
use scruff_math::prelude::*;
use scruff_math::{Ang, D2, D3, Pose, Rot, Vect};
use scruff_narrowphase::{ContactSpace, Manifold, PairCache, Placed, Scratch, Tolerances, collide};

pub const SLOP: f32 = 0.005;
pub const SPECULATIVE: f32 = 0.02;

/// The plane drops z.
pub fn at<S: Space>(x: f32, y: f32, z: f32) -> Vect<S> {
    Linear::from_fn(|i| [x, y, z][i])
}

pub fn about_z<S: Space>(angle: f32) -> Rot<S> {
    S::rotation_from_turn(Ang::<S>::axis(S::SPINS - 1) * angle)
}

/// No rotation in the plane.
pub fn about_y<S: Space>(angle: f32) -> Rot<S> {
    S::rotation_from_turn(Ang::<S>::axis(1) * angle)
}

pub fn random<V: Linear<f32>>(rng: &mut Rng) -> V {
    V::from_fn(|_| 2.0 * rng.f32() - 1.0)
}

pub fn random_rotation<S: Space>(rng: &mut Rng) -> Rot<S> {
    S::rotation_from_turn(random::<Ang<S>>(rng) * 3.0)
}

pub fn cuboid<S: ContactSpace>(x: f32, y: f32, z: f32) -> Geometry<S> {
    Geometry::cuboid(at::<S>(x, y, z)).unwrap()
}

pub fn rock<S: ContactSpace>(rng: &mut Rng, corners: usize) -> Geometry<S> {
    Geometry::convex((0..corners).map(|_| random::<Vect<S>>(rng).normalized_or(Linear::axis(0)) * 0.45)).unwrap()
}

/// The height of the lowest point of `shape` at `pose`.
pub fn lowest<S: ContactSpace>(shape: &Geometry<S>, pose: &Pose<S>) -> f32 {
    shape.bounds(pose).min[1]
}

/// The pose over `(x, z)` at which the lowest point is at `height`.
pub fn standing<S: ContactSpace>(shape: &Geometry<S>, rotation: Rot<S>, [x, height, z]: [f32; 3]) -> Pose<S> {
    Pose::new(at::<S>(x, height - lowest(shape, &Pose::new(Linear::zero(), rotation)), z), rotation)
}

pub trait Kit: ContactSpace {
    /// The convex kinds that only this space has.
    fn own_kinds() -> Vec<Geometry<Self>>;
    /// The surface through these points `(x, y)`, from left to right, that reaches 2 each way along z.
    fn profile(points: &[[f32; 2]]) -> Geometry<Self>;
    /// The other level kinds, each level at y = 0 within 2 of the origin.
    fn own_floors() -> Vec<Geometry<Self>>;

    /// Each reaches from y = -0.3 to 0.3, on the y axis.
    fn convex_kinds() -> Vec<Geometry<Self>> {
        let corner = |bits: u8| {
            let (side, width) =
                (|bit: u8| if bits & bit == 0 { -1.0 } else { 1.0 }, if bits & 2 == 0 { 0.4 } else { 0.25 });
            at::<Self>(width * side(1), 0.3 * side(2), width * side(4))
        };
        let mut kinds = vec![
            Geometry::ball(0.3).unwrap(),
            cuboid(0.4, 0.3, 0.25),
            Geometry::capsule(0.18, 0.12).unwrap(),
            Geometry::ellipsoid(at::<Self>(0.45, 0.3, 0.2)).unwrap(),
            Geometry::convex((0..8).map(corner)).unwrap(),
            cuboid::<Self>(0.3, 0.2, 0.15).rounded(0.1).unwrap(),
        ];
        kinds.extend(Self::own_kinds());
        kinds
    }

    fn flat(from: f32, to: f32) -> Geometry<Self> {
        Self::profile(&(0..=12u8).map(|i| [from + (to - from) * f32::from(i) / 12.0, 0.0]).collect::<Vec<_>>())
    }
}

impl Kit for D2 {
    fn own_kinds() -> Vec<Geometry<Self>> {
        Vec::new()
    }

    fn profile(points: &[[f32; 2]]) -> Geometry<Self> {
        Geometry::chain(points.iter().copied(), false).unwrap()
    }

    fn own_floors() -> Vec<Geometry<Self>> {
        // Teeth under a level top, and a wall at each end, so that cuts end on the top.
        let teeth = (0..=12u8).map(|i| [0.5 * f32::from(i) - 3.0, if i % 2 == 0 { -1.0 } else { -0.1 }]);
        let top =
            [[3.0, 1.0], [2.5, 1.0], [2.5, 0.0], [0.2, 0.0], [-0.4, -1e-4], [-2.5, 0.0], [-2.5, 1.0], [-3.0, 1.0]];
        vec![Geometry::polygon(teeth.chain(top)).unwrap()]
    }
}

impl Kit for D3 {
    fn own_kinds() -> Vec<Geometry<Self>> {
        vec![Geometry::cylinder(0.3, 0.35).unwrap(), Geometry::cone(0.3, 0.35).unwrap()]
    }

    fn profile(points: &[[f32; 2]]) -> Geometry<Self> {
        let vertices = points.iter().flat_map(|&[x, y]| (0..9u8).map(move |i| [x, y, 0.5 * f32::from(i) - 2.0]));
        let cells = (0..9 * (points.len() as u32 - 1)).filter(|i| i % 9 != 8);
        Geometry::mesh(vertices, cells.flat_map(|i| [[i, i + 1, i + 9], [i + 1, i + 10, i + 9]])).unwrap()
    }

    fn own_floors() -> Vec<Geometry<Self>> {
        // A concave face, and two faces in its notch that meet it in the middle of an edge and share no vertex with it.
        let outline =
            [[-3, -3], [-3, 3], [3, 3], [3, 0], [0, 0], [0, -3], [0, -3], [0, 0], [1, 0], [1, -3], [3, 0], [3, -3]];
        let faces: [&[u32]; 3] = [&[0, 1, 2, 3, 4, 5], &[6, 7, 8, 9], &[9, 8, 10, 11]];
        let patchwork = Geometry::mesh(outline.map(|[x, z]| [x as f32, 0.0, z as f32]), faces).unwrap();
        let block = |[x, z]: [f32; 2]| {
            (0..8u8).map(|i| [x * f32::from(i & 1), -f32::from(i >> 1 & 1), z * f32::from(i >> 2)]).collect()
        };
        let hulls = [[2.0, 2.0], [-2.0, 2.0], [2.0, -2.0], [-2.0, -3.0]].map(block).to_vec();
        let pieces = Geometry::from_description(&Description::Pieces { hulls }).unwrap();
        vec![Geometry::heightfield(&[0.0; 400], 20, [5.0, 5.0]).unwrap(), patchwork, pieces]
    }
}

/// Level shapes, each of which has the others as its neighbours.
pub type Level<S> = Vec<(Geometry<S>, Pose<S>)>;

#[derive(Default)]
pub struct Bench<S: Space> {
    pub cache: PairCache,
    pub scratch: Scratch<S>,
    pub bound: f32,
    /// Where [`Bench::level`] puts the whole scene. Its manifolds come back as if it were not moved.
    pub frame: Pose<S>,
}

impl<S: ContactSpace> Bench<S> {
    pub fn pair(&mut self, a: &Geometry<S>, pose_a: Pose<S>, b: &Geometry<S>, pose_b: Pose<S>) -> Vec<Manifold<S>> {
        let (a, b, mut out) = (Placed { geometry: a, pose: pose_a }, Placed { geometry: b, pose: pose_b }, Vec::new());
        self.bound = collide(&a, &b, Tolerances::default(), None, &mut self.cache, &mut self.scratch, &mut out);
        out
    }

    /// The manifolds of `shape` with every part of `level` that is near it.
    pub fn level(&mut self, level: &Level<S>, shape: &Geometry<S>, pose: Pose<S>) -> Vec<Manifold<S>> {
        let bounds = shape.bounds(&pose).grown(2.0 * SPECULATIVE);
        let near = level.iter().filter(|(geometry, pose)| geometry.bounds(pose).overlaps(&bounds));
        let near: Vec<_> = near.map(|(geometry, pose)| Placed { geometry, pose: self.frame * *pose }).collect();
        let (mut all, mut out) = (Vec::new(), Vec::new());
        for (i, &part) in near.iter().enumerate() {
            let others =
                |visit: &mut dyn FnMut(Placed<'_, S>) -> bool| (0..near.len()).any(|j| j != i && visit(near[j]));
            let (body, tolerances) = (Placed { geometry: shape, pose: self.frame * pose }, Tolerances::default());
            let neighbours = (near.len() > 1).then_some(&others as _);
            collide(&part, &body, tolerances, neighbours, &mut PairCache::default(), &mut self.scratch, &mut out);
            all.append(&mut out);
        }
        for manifold in &mut all {
            manifold.normal = self.frame.rotation.unrotate(manifold.normal);
            manifold.points.iter_mut().for_each(|point| point.position = self.frame.untransform(point.position));
        }
        all
    }
}

/// The least separation: infinity with no manifold.
pub fn deepest<'a, S: Space>(manifolds: impl IntoIterator<Item = &'a Manifold<S>>) -> f32 {
    manifolds.into_iter().flat_map(Manifold::points).fold(f32::INFINITY, |least, point| point.separation.at_most(least))
}

/// The least separation among the manifolds whose normal is within about a degree of `normal`.
pub fn deepest_along<S: Space>(manifolds: &[Manifold<S>], normal: Vect<S>) -> f32 {
    deepest(manifolds.iter().filter(|manifold| (manifold.normal - normal).length() < 0.02))
}

/// Whether every manifold is within the angle with this `cosine` of one of `normals`.
pub fn all_along<S: Space>(manifolds: &[Manifold<S>], normals: &[Vect<S>], cosine: f32) -> bool {
    manifolds.iter().all(|manifold| normals.iter().any(|&normal| manifold.normal.dot(normal) > cosine))
}

/// Declares a test that runs a function in the plane and in space.
macro_rules! in_both_spaces {
    ($(fn $name:ident<$space:ident>() $body:block)*) => {$(
        #[test]
        fn $name() {
            fn in_space<$space: $crate::kit::Kit>() $body
            in_space::<scruff_math::D2>();
            in_space::<scruff_math::D3>();
        }
    )*};
}

pub(crate) use in_both_spaces;
