//! What lets one test serve both dimensions. Tests think in 3D, and 2D drops z.

pub use scruff::*;
pub use scruff_math::{Linear, Real, Vec3};
pub use std::f32::consts::{FRAC_PI_2, PI, TAU};

use scruff_math::{Ang, Vect};
use std::ops::{Deref, DerefMut};

pub const DT: f32 = 1.0 / 60.0;
pub const G: f32 = 9.81;
/// The mass of a [`Kit::bob`].
pub const MASS: f32 = 2.0;

#[track_caller]
pub fn near(seen: f32, expected: f32, within: f32) {
    assert!((seen - expected).abs() <= within, "expected {expected} ± {within}, but saw {seen}");
}

#[track_caller]
pub fn near_xy(seen: Vec3, [x, y]: [f32; 2], within: f32) {
    assert!((seen - Vec3::new(x, y, 0.0)).length() <= within, "expected [{x}, {y}] ± {within}, but saw {seen:?}");
}

/// A convex shape whose top and bottom are `reach` above and below its body's origin.
pub struct Solid<D: Dim> {
    pub name: &'static str,
    pub shape: Shape<D>,
    pub reach: f32,
}

pub trait Kit: Dim {
    /// Convex kinds that only this dimension has.
    fn own_solids(size: f32) -> Vec<(&'static str, Shape<Self>)>;
    /// Level geometry of each kind: flat at y = 0 over ±`half`, and made of `cells` pieces a side.
    fn terrains(half: f32, cells: usize) -> Vec<(&'static str, Shape<Self>)>;
    /// The thin closed wall through the ends of `radii` on every axis.
    fn room(radii: Vec3) -> Shape<Self>;

    fn point(vector: Vec3) -> Vect<Self> {
        Vect::<Self>::from_fn(|axis| vector[axis])
    }

    fn xy(x: f32, y: f32) -> Vect<Self> {
        Self::point(Vec3::new(x, y, 0.0))
    }

    fn lift(point: impl Into<Self::Point>) -> Vec3 {
        let vector = Self::vector_in(point);
        Vec3::from_fn(|axis| if axis < Self::DIM { vector[axis] } else { 0.0 })
    }

    fn spin(vector: Vec3) -> Self::Spin {
        Self::spin_out(Ang::<Self>::from_fn(|axis| vector[3 - Self::SPINS + axis]))
    }

    fn about_z(z: f32) -> Self::Spin {
        Self::spin(Vec3::new(0.0, 0.0, z))
    }

    fn z_of(spin: Self::Spin) -> f32 {
        Self::spin_in(spin)[Self::SPINS - 1]
    }

    fn turned_by(turn: Self::Spin) -> Self::Orientation {
        Self::rotation_out(Self::rotation_from_turn(Self::spin_in(turn)))
    }

    fn turned(angle: f32) -> Self::Orientation {
        Self::turned_by(Self::about_z(angle))
    }

    /// A box that is 1 m deep in 3D, and so has the same mass in both dimensions.
    fn slab(half_x: f32, half_y: f32) -> Shape<Self> {
        Shape::cuboid(Self::point(Vec3::new(half_x, half_y, 0.5)))
    }

    /// A ball of [`MASS`] and radius 0.1.
    fn bob(x: f32, y: f32) -> Body<Self> {
        Body::dynamic().at(Self::xy(x, y)).shape(Shape::ball(0.1)).mass(MASS)
    }

    /// A cube of 1 m and 1 kg, whose moment of inertia is 1/6.
    fn cube(x: f32, y: f32) -> Body<Self> {
        Body::dynamic().at(Self::xy(x, y)).shape(Self::slab(0.5, 0.5))
    }

    /// The ends of `radii` on every axis.
    fn diamond(radii: Vec3) -> Vec<Vect<Self>> {
        let ends = (0..Self::DIM).flat_map(|axis| [1.0, -1.0].map(|sign| Vec3::axis(axis) * (sign * radii[axis])));
        ends.map(Self::point).collect()
    }

    fn solids(size: f32) -> Vec<Solid<Self>> {
        let sized = |x: f32, y: f32, z: f32| Vec3::new(x, y, z) * size;
        let shared = [
            ("ball", Shape::ball(size)),
            ("box", Shape::cuboid(Self::point(sized(1.2, 1.0, 0.8)))),
            ("rounded box", Shape::cuboid(Self::point(sized(1.0, 0.75, 0.6))).rounded(0.25 * size)),
            ("capsule", Shape::capsule(0.5 * size, 0.5 * size)),
            ("lying capsule", Shape::capsule(0.7 * size, size).rotation(Self::turned(FRAC_PI_2))),
            ("ellipsoid", Shape::ellipsoid(Self::point(sized(1.5, 1.0, 0.7)))),
            ("hull", Shape::convex(Self::diamond(sized(1.6, 1.0, 1.4)))),
            ("rounded hull", Shape::convex(Self::diamond(sized(1.0, 0.7, 1.0))).rounded(0.3 * size)),
        ];
        let all = shared.into_iter().chain(Self::own_solids(size));
        all.map(|(name, shape)| Solid { name, shape, reach: size }).collect()
    }
}

fn ticks(half: f32, cells: usize) -> impl DoubleEndedIterator<Item = f32> + Clone {
    (0..=cells).map(move |tick| half * (2.0 * tick as f32 / cells as f32 - 1.0))
}

impl Kit for D2 {
    fn own_solids(_: f32) -> Vec<(&'static str, Shape<Self>)> {
        Vec::new()
    }

    fn terrains(half: f32, cells: usize) -> Vec<(&'static str, Shape<Self>)> {
        let top = ticks(half, cells).map(|x| [x, 0.0]);
        let teeth = ticks(half, cells).rev().enumerate().map(|(index, x)| [x, -1.0 - (index % 2) as f32]);
        vec![("chain", Shape::chain(top.clone(), false)), ("concave polygon", Shape::polygon(top.chain(teeth)))]
    }

    fn room(radii: Vec3) -> Shape<Self> {
        Shape::chain([[radii[0], 0.0], [0.0, radii[1]], [-radii[0], 0.0], [0.0, -radii[1]]], true)
    }
}

impl Kit for D3 {
    fn own_solids(size: f32) -> Vec<(&'static str, Shape<Self>)> {
        vec![
            ("cylinder", Shape::cylinder(size, 0.8 * size)),
            ("lying cylinder", Shape::cylinder(1.2 * size, size).rotation(Self::turned(FRAC_PI_2))),
            ("cone", Shape::cone(size, size)),
            ("upturned cone", Shape::cone(size, 1.2 * size).rotation(Self::turned(PI))),
        ]
    }

    fn terrains(half: f32, cells: usize) -> Vec<(&'static str, Shape<Self>)> {
        let vertices = || ticks(half, cells).flat_map(|z| ticks(half, cells).map(move |x| [x, 0.0, z]));
        let row = cells as u32 + 1;
        let corners = (0..row - 1).flat_map(|z| (0..row - 1).map(move |x| z * row + x));
        let quads = corners.map(|first| [first, first + row, first + row + 1, first + 1]);
        vec![
            ("mesh of quads", Shape::mesh(vertices(), quads.clone())),
            ("mesh of triangles", Shape::mesh(vertices(), quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]))),
            ("heightfield", Shape::heightfield(&vec![0.0; (row * row) as usize], cells + 1, [2.0 * half; 2])),
        ]
    }

    fn room(radii: Vec3) -> Shape<Self> {
        let faces = (0..8).map(|octant| [octant & 1, 2 + (octant >> 1 & 1), 4 + (octant >> 2)]);
        Shape::mesh(Self::diamond(radii), faces)
    }
}

/// A world whose calls are expected to succeed, and which is validated after each run.
pub struct Sim<D: Kit> {
    world: World<D>,
    /// A static body at the origin, at first without shapes.
    pub ground: BodyId,
}

impl<D: Kit> Sim<D> {
    pub fn with(settings: Settings<D>) -> Self {
        let mut world = World::with_settings(settings).unwrap();
        Self { ground: world.add(Body::fixed()).unwrap(), world }
    }

    pub fn new() -> Self {
        Self::with(Settings::new())
    }

    pub fn sleepless() -> Self {
        Self::with(Settings::new().sleep(false))
    }

    pub fn weightless() -> Self {
        Self::with(Settings::new().gravity(D::xy(0.0, 0.0)).sleep(false))
    }

    /// With ground whose top is at y = 0.
    pub fn on_floor(finish: impl FnOnce(Shape<D>) -> Shape<D>) -> Self {
        let mut sim = Self::new();
        let floor = Shape::cuboid(D::point(Vec3::new(100.0, 1.0, 100.0))).at(D::xy(0.0, -1.0));
        sim.world.add_shape(sim.ground, finish(floor)).unwrap();
        sim
    }

    #[track_caller]
    pub fn put<T: Addable<D>>(&mut self, thing: T) -> T::Id {
        self.world.add(thing).unwrap()
    }

    #[track_caller]
    pub fn run(&mut self, steps: usize) {
        self.watch(steps, |_| {});
    }

    /// Calls `look` after each step.
    #[track_caller]
    pub fn watch(&mut self, steps: usize, mut look: impl FnMut(&mut Self)) {
        for _ in 0..steps {
            assert_eq!(self.world.step(DT).unwrap().set_aside, []);
            look(self);
        }
        self.world.validate().unwrap();
    }

    /// The least and greatest value of `measure` after any of the steps.
    #[track_caller]
    pub fn range(&mut self, steps: usize, measure: impl Fn(&Self) -> f32) -> [f32; 2] {
        let mut range = [f32::MAX, f32::MIN];
        self.watch(steps, |sim| range = [range[0].at_most(measure(sim)), range[1].at_least(measure(sim))]);
        range
    }

    /// The mean time between the moments at which `measure` rises through zero.
    pub fn period(&mut self, steps: usize, measure: impl Fn(&Self) -> f32) -> f32 {
        let (mut before, mut rises) = (measure(self), Vec::new());
        self.watch(steps, |sim| {
            let now = measure(sim);
            if before < 0.0 && now >= 0.0 {
                rises.push((sim.steps() as f32 - now / (now - before)) * DT);
            }
            before = now;
        });
        (rises[rises.len() - 1] - rises[0]) / (rises.len() - 1) as f32
    }

    pub fn get(&self, body: BodyId) -> BodyRef<'_, D> {
        self.world.body(body).unwrap()
    }

    pub fn edit(&mut self, body: BodyId) -> BodyMut<'_, D> {
        self.world.body_mut(body).unwrap()
    }

    pub fn link(&self, joint: JointId) -> JointRef<'_, D> {
        self.world.joint(joint).unwrap()
    }

    pub fn tune(&mut self, joint: JointId) -> JointMut<'_, D> {
        self.world.joint_mut(joint).unwrap()
    }

    pub fn position(&self, body: BodyId) -> Vec3 {
        D::lift(self.get(body).position())
    }

    pub fn velocity(&self, body: BodyId) -> Vec3 {
        D::lift(self.get(body).velocity())
    }

    /// About z.
    pub fn spin(&self, body: BodyId) -> f32 {
        D::z_of(self.get(body).angular_velocity())
    }

    /// About z, from -π to π.
    pub fn angle(&self, body: BodyId) -> f32 {
        D::turn_of(D::rotation_in(self.get(body).rotation()))[D::SPINS - 1]
    }

    pub fn force(&self, joint: JointId) -> Vec3 {
        D::lift(self.link(joint).force())
    }

    /// About z.
    pub fn torque(&self, joint: JointId) -> f32 {
        D::z_of(self.link(joint).torque())
    }
}

impl<D: Kit> Deref for Sim<D> {
    type Target = World<D>;

    fn deref(&self) -> &World<D> {
        &self.world
    }
}

impl<D: Kit> DerefMut for Sim<D> {
    fn deref_mut(&mut self) -> &mut World<D> {
        &mut self.world
    }
}

/// A point in the cube from -1 to 1.
pub fn scatter(random: &mut fastrand::Rng) -> Vec3 {
    Vec3::from_fn(|_| 2.0 * random.f32() - 1.0)
}
