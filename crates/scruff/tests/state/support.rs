//! What lets one test serve both dimensions.

use scruff::nalgebra::{Matrix3, Vector2, Vector3};
use scruff::*;

pub const DT: f32 = 1.0 / 60.0;

pub trait Space: Dim {
    /// 2D drops `z`.
    fn point(xyz: [f32; 3]) -> Self::Point;
    fn coordinates(point: Self::Point) -> [f32; 3];
    /// 2D takes `z`.
    fn spin(xyz: [f32; 3]) -> Self::Spin;
    /// About `spin`'s direction, by its length.
    fn turn(xyz: [f32; 3]) -> Self::Orientation;
    /// The solids that only this dimension has, about `size` across.
    fn own_solids(size: f32) -> [Shape<Self>; 2];
    /// Two kinds of level ground, `size` to each side.
    fn terrains(size: f32) -> [Shape<Self>; 2];
    fn inertia(moment: f32) -> Self::InertiaTensor;
    /// Only 3D has such a limit.
    fn with_swing_limit(joint: Joint<Self>, _half_angle: f32) -> Joint<Self> {
        joint
    }
    /// In 3D a hinge or an elliptical cone, as the signs of `angles` decide.
    fn with_bone_axis(bone: Bone<Self>, _axis: [f32; 3], _angles: [f32; 3]) -> Bone<Self> {
        bone
    }
}

impl Space for D2 {
    fn point([x, y, _]: [f32; 3]) -> Vector2<f32> {
        Vector2::new(x, y)
    }

    fn coordinates(point: Vector2<f32>) -> [f32; 3] {
        [point.x, point.y, 0.0]
    }

    fn spin(xyz: [f32; 3]) -> f32 {
        xyz[2]
    }

    fn turn(xyz: [f32; 3]) -> f32 {
        xyz[2]
    }

    fn own_solids(size: f32) -> [Shape<Self>; 2] {
        let notched = [[-size, -size], [size, -size], [size, size], [0.0, 0.0], [-size, size]];
        [Shape::polygon(notched), Shape::polygon([[-size, 0.0], [size, 0.0], [0.0, size]])]
    }

    fn terrains(size: f32) -> [Shape<Self>; 2] {
        let line = [[-size, 0.0], [0.0, -0.1], [size, 0.0]];
        [Shape::chain(line, false), Shape::chain(line.into_iter().chain([[0.0, -1.0]]), true)]
    }

    fn inertia(moment: f32) -> f32 {
        moment
    }
}

impl Space for D3 {
    fn point(xyz: [f32; 3]) -> Vector3<f32> {
        xyz.into()
    }

    fn coordinates(point: Vector3<f32>) -> [f32; 3] {
        point.into()
    }

    fn spin(xyz: [f32; 3]) -> Vector3<f32> {
        xyz.into()
    }

    fn turn(xyz: [f32; 3]) -> d3::Rotation {
        d3::axis_angle(xyz, Vector3::from(xyz).norm())
    }

    fn own_solids(size: f32) -> [Shape<Self>; 2] {
        [Shape::cylinder(size, size), Shape::cone(size, size)]
    }

    fn terrains(size: f32) -> [Shape<Self>; 2] {
        let corners = [[-size, 0.0, -size], [-size, 0.0, size], [size, 0.0, size], [size, 0.0, -size]];
        let heights = [0.0, 0.0, 0.0, 0.0, -0.1, 0.0, 0.0, 0.0, 0.0];
        [Shape::mesh(corners, [[0, 1, 2], [0, 2, 3]]), Shape::heightfield(&heights, 3, [2.0 * size; 2])]
    }

    fn inertia(moment: f32) -> Matrix3<f32> {
        moment * Matrix3::new(1.0, 0.1, 0.0, 0.1, 2.0, 0.0, 0.0, 0.0, 1.5)
    }

    fn with_swing_limit(joint: Joint<Self>, half_angle: f32) -> Joint<Self> {
        joint.swing_limit(half_angle)
    }

    fn with_bone_axis(bone: Bone<Self>, axis: [f32; 3], angles: [f32; 3]) -> Bone<Self> {
        match angles {
            [..0.0, ..0.0, _] => bone.hinge(axis),
            [..0.0, half_angle, _] => bone.cone_axis(axis).swing_limit(half_angle),
            [about_axis, _, across] => bone.swing_limits(axis, about_axis, across.abs()),
        }
    }
}

pub fn xy<D: Space>(x: f32, y: f32) -> D::Point {
    D::point([x, y, 0.0])
}

pub fn cube<D: Space>(half: f32) -> Shape<D> {
    Shape::cuboid(D::point([half; 3]))
}

/// One of every kind of shape that can be on a dynamic body.
pub fn solids<D: Space>(size: f32) -> [Shape<D>; 8] {
    let corners = [[-size, -size, -size], [size, -size, -size], [0.0, size, 0.0], [0.0, -size, size]];
    let [first, second] = D::own_solids(size);
    [
        Shape::ball(size),
        cube(size),
        cube(0.8 * size).rounded(0.2 * size),
        Shape::capsule(size, 0.5 * size),
        Shape::ellipsoid(D::point([size, 0.6 * size, 0.8 * size])),
        Shape::convex(corners.map(D::point)),
        first,
        second,
    ]
}

pub fn run<D: Dim>(world: &mut World<D>, steps: usize) -> Result<(), Error> {
    (0..steps).try_for_each(|_| world.step(DT).map(drop))
}

/// Steps both worlds, which must keep the same bits and give the same events.
pub fn assert_same_future<D: Dim>(first: &mut World<D>, second: &mut World<D>, steps: usize) -> Result<(), Error> {
    for _ in 0..steps {
        first.step(DT)?;
        second.step(DT)?;
        assert_eq!(first.first_difference(second), None, "in step {}", first.steps());
        assert_eq!((first.events(), first.status_events()), (second.events(), second.status_events()));
    }
    Ok(())
}

/// Where the envelope has its numbers.
pub const DESCRIPTION_VERSION_AT: usize = 12;
pub const CACHES_VERSION_AT: usize = 16;
const LENGTHS_AT: usize = 20;
pub const LAYERS_AT: usize = 36;

pub fn with_mended_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let (content, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(content).to_le_bytes();
    bytes
}

/// A saved world as a release with other caches sees it.
pub fn without_caches(mut bytes: Vec<u8>) -> Vec<u8> {
    let description_length = u64::from_le_bytes(*bytes[LENGTHS_AT..].first_chunk().unwrap());
    bytes.truncate(LAYERS_AT + description_length as usize + 4);
    bytes[CACHES_VERSION_AT..LENGTHS_AT].fill(0);
    bytes[LENGTHS_AT + 8..LAYERS_AT].fill(0);
    with_mended_checksum(bytes)
}
