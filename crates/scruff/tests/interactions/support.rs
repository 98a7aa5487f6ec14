//! Scenery that is the same in both dimensions. It lies in the plane z = 0, and boxes are 1 m deep, so that their
//! volumes equal their areas.

use scruff::nalgebra::{Vector2, Vector3};
use scruff::*;
use std::sync::{Arc, Mutex};

pub type Outcome = Result<(), Error>;

pub const DT: f32 = 1.0 / 60.0;
pub const GRAVITY: f32 = 10.0;
/// Steps in which anything at rest falls asleep.
pub const SETTLE: usize = 90;

pub const RED: Tag = Tag::new(0);
pub const GREEN: Tag = Tag::new(1);
pub const BLUE: Tag = Tag::new(2);
pub const ANY_LEVEL: [Tag; 3] = [Tag::ANY_SHAPE, Tag::ANY_BODY, Tag::ANY_COMPOUND];

pub trait Planar: Dim {
    fn xy(x: f32, y: f32) -> Self::Point;
    fn flat(point: Self::Point) -> Vector2<f32>;
    fn slab(half_width: f32, half_height: f32) -> Shape<Self>;
    fn turn(angle: f32) -> Self::Orientation;
    fn spin_about_z(spin: Self::Spin) -> f32;
}

impl Planar for D2 {
    fn xy(x: f32, y: f32) -> Vector2<f32> {
        Vector2::new(x, y)
    }

    fn flat(point: Vector2<f32>) -> Vector2<f32> {
        point
    }

    fn slab(half_width: f32, half_height: f32) -> Shape<Self> {
        Shape::cuboid([half_width, half_height])
    }

    fn turn(angle: f32) -> f32 {
        angle
    }

    fn spin_about_z(spin: f32) -> f32 {
        spin
    }
}

impl Planar for D3 {
    fn xy(x: f32, y: f32) -> Vector3<f32> {
        Vector3::new(x, y, 0.0)
    }

    fn flat(point: Vector3<f32>) -> Vector2<f32> {
        point.xy()
    }

    /// Scenery is deeper than what stands on it or floats in it.
    fn slab(half_width: f32, half_height: f32) -> Shape<Self> {
        Shape::cuboid([half_width, half_height, if half_width >= 5.0 { 5.0 } else { 0.5 }])
    }

    fn turn(angle: f32) -> d3::Rotation {
        d3::axis_angle([0.0, 0.0, 1.0], angle)
    }

    fn spin_about_z(spin: Vector3<f32>) -> f32 {
        spin.z
    }
}

pub fn earth<D: Planar>() -> Result<World<D>, Error> {
    World::with_settings(Settings::new().gravity(D::xy(0.0, -GRAVITY)))
}

pub fn space<D: Planar>() -> Result<World<D>, Error> {
    World::with_settings(Settings::new().gravity(D::xy(0.0, 0.0)))
}

/// A shape 1 m across, which weighs 1 kg.
pub fn cube<D: Planar>() -> Shape<D> {
    D::slab(0.5, 0.5)
}

pub fn block<D: Planar>(x: f32, y: f32) -> Body<D> {
    Body::dynamic().at(D::xy(x, y)).shape(cube())
}

/// A body of two cubes, at 1 m to each side.
pub fn dumbbell<D: Planar>(x: f32, y: f32) -> Body<D> {
    Body::dynamic().at(D::xy(x, y)).shapes([-1.0, 1.0].map(|x| cube().at(D::xy(x, 0.0))))
}

/// Its top is at y = 0.
pub fn ground<D: Planar>() -> Body<D> {
    Body::fixed().at(D::xy(0.0, -1.0)).shape(D::slab(50.0, 1.0))
}

/// Its surface is at y = 0.
pub fn pool<D: Planar>(fluid: Fluid<D>) -> Body<D> {
    Body::fixed().at(D::xy(0.0, -20.0)).shape(D::slab(50.0, 20.0).fluid(fluid))
}

/// A sensor that reaches 5 m from the origin each way.
pub fn zone<D: Planar>() -> Body<D> {
    Body::fixed().shape(D::slab(5.0, 5.0).sensor(true))
}

pub fn run<D: Dim>(world: &mut World<D>, steps: usize) -> Outcome {
    (0..steps).try_for_each(|_| world.step(DT).map(drop))?;
    assert_eq!(world.validate(), Ok(()));
    Ok(())
}

pub fn shapes_of<D: Dim>(world: &World<D>, body: BodyId) -> Result<Vec<ShapeId>, Error> {
    Ok(world.body(body)?.shapes().collect())
}

pub fn shape_of<D: Dim>(world: &World<D>, body: BodyId) -> Result<ShapeId, Error> {
    Ok(shapes_of(world, body)?[0])
}

pub fn position<D: Planar>(world: &World<D>, body: BodyId) -> Result<Vector2<f32>, Error> {
    Ok(D::flat(world.body(body)?.position()))
}

pub fn velocity<D: Planar>(world: &World<D>, body: BodyId) -> Result<Vector2<f32>, Error> {
    Ok(D::flat(world.body(body)?.velocity()))
}

pub fn pair(first: impl Into<Interactor>, second: impl Into<Interactor>) -> [Interactor; 2] {
    [first.into(), second.into()]
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_at(actual: Vector2<f32>, expected: [f32; 2], tolerance: f32) {
    assert!((actual - Vector2::from(expected)).norm() <= tolerance, "{actual:?} is not near {expected:?}");
}

/// A list that callbacks write to.
pub struct Log<T>(Arc<Mutex<Vec<T>>>);

impl<T> Log<T> {
    pub fn new() -> Self {
        Self(Arc::default())
    }

    pub fn share(&self) -> Self {
        Self(Arc::clone(&self.0))
    }

    pub fn push(&self, entry: T) {
        self.0.lock().unwrap().push(entry);
    }

    /// What has been written since the last call.
    pub fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }

    pub fn count(&self) -> usize {
        self.take().len()
    }
}

impl<T: Clone + Send + 'static> Log<T> {
    /// Writes `entry` whenever `listener` hears something.
    pub fn note<D: Dim>(&self, world: &mut World<D>, listener: Listener, entry: T) -> ListenerId
    where
        T: Sync,
    {
        let log = self.share();
        world.listen(listener, move |_, _| log.push(entry.clone()))
    }
}

impl<D: Dim> Log<Event<D>> {
    /// The interactors of the events since the last call, sorted.
    pub fn pairs(&self) -> Vec<[Interactor; 2]> {
        sorted(self.take().iter().map(Event::interactors))
    }

    #[track_caller]
    pub fn only(&self) -> Event<D> {
        only(self.take())
    }
}

pub fn record<D: Dim>(world: &mut World<D>, listener: Listener) -> Log<Event<D>> {
    let log = Log::new();
    let writer = log.share();
    world.listen(listener, move |_, event| writer.push(event.clone()));
    log
}

#[track_caller]
pub fn only<T>(mut items: Vec<T>) -> T {
    assert_eq!(items.len(), 1);
    items.remove(0)
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}
