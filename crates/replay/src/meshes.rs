//! The triangles and lines of each geometry, made once and shared by all the shapes that look alike.

use crate::bytes::{Bytes, zigzag};
use crate::framing::Bounds;
use crate::moment::{Pose, lifted, lifted_rotation};
use scruff_geom::{self as geom, Convex, Core, Geometry};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Quat, Vec3, Vect, Vector, cos, sin};
use scruff_world::Dim;
use std::any::Any;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::f32::consts::TAU;
use std::ptr::from_ref;
use std::sync::Arc;

/// The sides of a disc.
const DISC_SIDES: u32 = 48;

/// What a mesh stands for. The viewer knows these by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// A convex solid with flat faces.
    Faceted,
    /// A convex solid with curved faces.
    Curved,
    /// The unit ball.
    Ball,
    /// A square of the half-space below y = 0, which is moved and stretched to fill the view.
    Plane,
    /// A solid that need not be convex.
    Concave,
    /// Facets that are seen from both sides.
    Surface,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mesh {
    pub form: Form,
    /// The bits of each vertex, so that equal meshes can be found.
    pub vertices: Vec<[u32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// In 2D they follow each other around the outline.
    pub lines: Vec<[u32; 2]>,
    /// What its kind of geometry is called.
    name: &'static str,
    /// The bits of the least and the greatest corner of its bounds.
    corners: [[u32; 3]; 2],
}

impl Mesh {
    fn new(form: Form, vertices: Vec<[u32; 3]>, triangles: Vec<[u32; 3]>, lines: Vec<[u32; 2]>) -> Self {
        let Aabb { min, max } = Bounds::of_points(vertices.iter().map(point));
        Self { form, vertices, triangles, lines, name: "", corners: [min, max].map(bits) }
    }

    /// When it is stretched and placed.
    pub fn bounds(&self, scale: Vec3, pose: &Pose) -> Bounds {
        let [min, max] = self.corners.each_ref().map(|corner| point(corner).times(scale));
        let bounds = Aabb::new(min, max);
        if self.form == Form::Ball { bounds.shifted(pose.position) } else { bounds.transformed(pose) }
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.vertices.iter().map(point)
    }

    /// No fewer than the bytes that it takes when written.
    pub fn size(&self) -> usize {
        let index = (2 * self.vertices.len() + 1).ilog2() as usize / 7 + 1;
        32 + self.name.len() + 15 * self.vertices.len() + index * (3 * self.triangles.len() + 2 * self.lines.len())
    }

    fn write(&self, out: &mut Bytes) {
        out.number(self.form as u64);
        out.block(self.name.as_bytes());
        out.list(self.vertices.as_flattened().iter(), |out, &bits| out.number(bits.into()));
        for indices in [self.triangles.as_flattened(), self.lines.as_flattened()] {
            let mut last = 0;
            out.list(indices.iter().map(|&index| i64::from(index)), |out, index| {
                out.number(zigzag(index - std::mem::replace(&mut last, index)));
            });
        }
    }

    fn of<D: Dim>(form: Form, geometry: &Geometry<D>) -> Self {
        let (mut vertices, mut triangles, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        let mut numbers = HashMap::new();
        let mut number = |point: Vect<D>| {
            *numbers.entry(bits(lifted(point))).or_insert_with_key(|&bits| {
                vertices.push(bits);
                vertices.len() as u32 - 1
            })
        };
        geometry.triangles(|corners| triangles.push(corners.map(&mut number)));
        geometry.outline(|from, to| lines.push([from, to].map(&mut number)));
        Self::new(form, vertices, triangles, lines)
    }

    /// With a spoke, so that its rotation can be seen.
    fn disc() -> Self {
        let angles = (0..DISC_SIDES).map(|side| TAU * side as f32 / DISC_SIDES as f32);
        let rim = angles.map(|angle| Vec3::new(cos(angle), sin(angle), 0.0));
        let sides = (0..DISC_SIDES).map(|side| [side, (side + 1) % DISC_SIDES]);
        let triangles = sides.clone().map(|[from, to]| [DISC_SIDES, from, to]).collect();
        let lines = sides.chain([[0, DISC_SIDES]]).collect();
        Self::new(Form::Ball, rim.chain([Vec3::zero()]).map(bits).collect(), triangles, lines)
    }

    fn plane(dimensions: usize) -> Self {
        let corner = |[x, far]: [f32; 2]| if dimensions == 2 { [x, far - 1.0, 0.0] } else { [x, 0.0, -far] };
        let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].map(|place| bits(Vector(corner(place))));
        let lines = if dimensions == 2 { vec![[0, 1], [1, 2], [2, 3], [3, 0]] } else { Vec::new() };
        Self::new(Form::Plane, corners.into(), vec![[0, 1, 2], [0, 2, 3]], lines)
    }
}

/// Adding zero turns -0 into 0, so that equal vertices have equal bits.
fn bits(point: Vec3) -> [u32; 3] {
    point.0.map(|coordinate| (coordinate + 0.0).to_bits())
}

fn point(bits: &[u32; 3]) -> Vec3 {
    Vector(bits.map(f32::from_bits))
}

/// How to show a geometry: a mesh, stretched and then turned.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Look {
    pub mesh: u32,
    pub scale: Vec3,
    pub rotation: Quat,
}

/// Tells geometries apart without reading their vertices: a kind's name, and its sizes or the address of its data.
type Key = (&'static str, usize, [u32; 3], u32);

#[derive(Debug, Default)]
pub(crate) struct Meshes {
    by_number: BTreeMap<u32, Arc<Mesh>>,
    by_content: HashMap<Arc<Mesh>, u32>,
    /// Each holds its geometry, so that no other can take the address in its key, and an edit must copy it.
    by_key: HashMap<Key, (u32, Box<dyn Any + Send + Sync>)>,
    made: u32,
    size: usize,
}

impl Meshes {
    pub fn get(&self, number: u32) -> &Mesh {
        &self.by_number[&number]
    }

    /// No fewer than the bytes that they all take when written.
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn retain(&mut self, numbers: &HashSet<u32>) {
        self.by_number.retain(|number, _| numbers.contains(number));
        self.by_content.retain(|_, number| numbers.contains(number));
        self.by_key.clear();
        self.size = self.by_number.values().map(|mesh| mesh.size()).sum();
    }

    pub fn write(&self, numbers: &HashSet<u32>, out: &mut Bytes) {
        let meshes: Vec<_> = self.by_number.iter().filter(|(number, _)| numbers.contains(number)).collect();
        out.list(meshes.into_iter(), |out, (&number, mesh)| {
            out.number(number.into());
            mesh.write(out);
        });
    }

    /// All balls share a mesh, and so do all sharp boxes, all half-spaces, and the sizes of one surface.
    pub fn look<D: Dim>(&mut self, geometry: &Geometry<D>) -> Look {
        if let Some((original, factors)) = geometry.as_scaled() {
            // A mirror image has a mesh of its own, so that no scale is negative.
            let (signs, (form, (name, address, ..))) =
                (Vect::<D>::from_fn(|axis| factors[axis].signum()), classify(&original));
            let image = || Mesh::of(form, original.scaled(signs).as_ref().unwrap_or(&original));
            let mesh = self.number((name, address, bits(lifted(signs)), 0), &original, image);
            let scale = Vec3::from_fn(|axis| if axis < D::DIM { factors[axis].abs() } else { 1.0 });
            return Look { mesh, scale, rotation: Quat::identity() };
        }
        let (form, key) = classify(geometry);
        let (mut scale, mut rotation) = (Vec3::splat(1.0), Quat::identity());
        let mesh = match geometry.form() {
            geom::Form::Convex(Convex { core: Core::Point, radius }) => {
                scale = Vec3::splat(radius);
                let ball = || Mesh::of(form, Geometry::<D>::ball(1.0).as_ref().unwrap_or(geometry));
                self.number(key, geometry, || if D::DIM == 2 { Mesh::disc() } else { ball() })
            }
            geom::Form::Convex(Convex { core: Core::Cuboid { half_extents }, radius: 0.0 }) => {
                scale = lifted(half_extents);
                let cube = || Geometry::<D>::cuboid(Vect::<D>::splat(1.0));
                self.number(key, geometry, || Mesh::of(form, cube().as_ref().unwrap_or(geometry)))
            }
            geom::Form::HalfSpace { normal } => {
                rotation = lifted_rotation::<D>(D::rotation_between(Linear::axis(1), normal));
                self.number(key, geometry, || Mesh::plane(D::DIM))
            }
            _ => self.number(key, geometry, || Mesh::of(form, geometry)),
        };
        Look { mesh, scale, rotation }
    }

    fn number<D: Dim>(&mut self, key: Key, geometry: &Geometry<D>, make: impl FnOnce() -> Mesh) -> u32 {
        if let Some(&(number, _)) = self.by_key.get(&key) {
            return number;
        }
        let number =
            *self.by_content.entry(Arc::new(Mesh { name: geometry.name(), ..make() })).or_insert_with_key(|mesh| {
                self.made += 1;
                self.size += mesh.size();
                self.by_number.insert(self.made, Arc::clone(mesh));
                self.made
            });
        self.by_key.insert(key, (number, Box::new(geometry.clone())));
        number
    }
}

fn classify<D: Dim>(geometry: &Geometry<D>) -> (Form, Key) {
    let (form, address, sizes, radius) = match geometry.form() {
        geom::Form::Convex(Convex { core, radius }) => match core {
            Core::Point => (Form::Ball, 0, Vec3::zero(), 0.0),
            Core::Cuboid { .. } if radius == 0.0 => (Form::Faceted, 0, Vec3::zero(), 0.0),
            Core::Cuboid { half_extents: sizes } | Core::Ellipsoid { radii: sizes } => {
                (Form::Curved, 0, lifted(sizes), radius)
            }
            Core::Segment { half_height } => (Form::Curved, 0, Vec3::splat(half_height), radius),
            Core::Cylinder { half_height, radius } | Core::Cone { half_height, radius } => {
                (Form::Curved, 0, Vec3::splat(half_height), radius)
            }
            Core::Hull(hull) | Core::ErodedHull(hull, _) => {
                (if radius > 0.0 { Form::Curved } else { Form::Faceted }, from_ref(hull).addr(), Vec3::zero(), radius)
            }
            Core::Points(points) => (Form::Faceted, points.as_ptr().addr(), Vec3::zero(), radius),
        },
        geom::Form::HalfSpace { .. } => (Form::Plane, 0, Vec3::zero(), 0.0),
        geom::Form::Pieces(pieces) => (Form::Concave, from_ref(pieces).addr(), Vec3::zero(), 0.0),
        geom::Form::Surface(surface) => (Form::Surface, from_ref(surface).addr(), Vec3::zero(), 0.0),
    };
    (form, (geometry.name(), address, bits(sizes), radius.to_bits()))
}
