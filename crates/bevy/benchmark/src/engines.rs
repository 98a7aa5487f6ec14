//! The pile under each engine, at its default settings but for sleep.
//!
//! Sleep is off, or the figure would tell of when each engine's pile dozes off and not of what its frame costs.

use crate::pile::{FRICTION, Pile, SIZE};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_scruff::{Dimension, scruff};
use std::marker::PhantomData;
use std::time::Duration;

const STEP: Duration = Duration::from_nanos(16_666_667);

/// Something whose frames are timed.
pub trait Runner {
    fn frame(&mut self);

    /// The heights of the pile's pieces (m).
    fn heights(&mut self) -> Vec<f32>;
}

#[derive(Component)]
struct InPile;

impl Runner for App {
    fn frame(&mut self) {
        self.update();
    }

    fn heights(&mut self) -> Vec<f32> {
        let mut pieces = self.world_mut().query_filtered::<&GlobalTransform, With<InPile>>();
        pieces.iter(self.world()).map(|transform| transform.translation().y).collect()
    }
}

/// An app that takes one step in each frame.
fn app<M, W: Bundle, P: Bundle>(
    plugins: impl bevy::app::Plugins<M>,
    pile: &Pile,
    threads: usize,
    wall: impl Fn(Vec3) -> W,
    piece: impl Fn(bool) -> P,
) -> App {
    let pool = TaskPoolPlugin { task_pool_options: TaskPoolOptions::with_num_threads(threads) };
    let mut app = App::new();
    // Bevy's default would keep some of the threads for files and background work.
    bevy::tasks::ComputeTaskPool::get_or_init(|| bevy::tasks::TaskPoolBuilder::new().num_threads(threads).build());
    app.add_plugins((MinimalPlugins.set(pool), TransformPlugin)).add_plugins(plugins);
    app.insert_resource(Time::<Fixed>::from_duration(STEP)).insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
    app.finish();
    app.cleanup();
    for each in &pile.walls {
        app.world_mut().spawn((Transform::from_translation(each.center), wall(each.size)));
    }
    for each in &pile.pieces {
        app.world_mut().spawn((InPile, Transform::from_translation(each.position), piece(each.is_ball)));
    }
    // The first frame has no time in it.
    app.update();
    app
}

macro_rules! avian {
    ($name:ident, $krate:ident, $ball:ident, |$size:ident| $cuboid:expr) => {
        pub fn $name(pile: &Pile, threads: usize) -> Box<dyn Runner> {
            use $krate::prelude::*;
            let cuboid = |$size: Vec3| $cuboid;
            let wall = |size| (RigidBody::Static, cuboid(size), Friction::new(FRICTION));
            let shape = |is_ball| if is_ball { Collider::$ball(SIZE / 2.0) } else { cuboid(Vec3::splat(SIZE)) };
            let piece = |is_ball| (RigidBody::Dynamic, shape(is_ball), Friction::new(FRICTION), SleepingDisabled);
            Box::new(app(PhysicsPlugins::default(), pile, threads, wall, piece))
        }
    };
}

avian!(avian_2d, avian2d, circle, |size| Collider::rectangle(size.x, size.y));
avian!(avian_3d, avian3d, sphere, |size| Collider::cuboid(size.x, size.y, size.z));

macro_rules! rapier {
    ($name:ident, $krate:ident, |$half:ident| $cuboid:expr) => {
        pub fn $name(pile: &Pile, threads: usize) -> Box<dyn Runner> {
            use $krate::prelude::*;
            let cuboid = |$half: Vec3| $cuboid;
            let wall = |size| (RigidBody::Fixed, cuboid(size / 2.0), Friction::new(FRICTION));
            let shape = |is_ball| if is_ball { Collider::ball(SIZE / 2.0) } else { cuboid(Vec3::splat(SIZE / 2.0)) };
            let piece = |is_ball| (RigidBody::Dynamic, shape(is_ball), Friction::new(FRICTION), Sleeping::disabled());
            let fixed =
                |app: &mut App| _ = app.insert_resource(TimestepMode::Fixed { dt: STEP.as_secs_f32(), substeps: 1 });
            let plugin = RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule();
            Box::new(app((fixed, plugin), pile, threads, wall, piece))
        }
    };
}

rapier!(rapier_2d, bevy_rapier2d, |half| Collider::cuboid(half.x, half.y));
rapier!(rapier_3d, bevy_rapier3d, |half| Collider::cuboid(half.x, half.y, half.z));

pub fn plugin<D: Dimension>(pile: &Pile, threads: usize, dynamic: D::RigidBody) -> Box<dyn Runner>
where
    bevy_scruff::PhysicsPlugin<D>: Plugin,
{
    use bevy_scruff::{Friction, PhysicsPlugin, PhysicsSettings};
    let settings = PhysicsSettings::<D> { sleep: false, threads: Some(threads), ..default() };
    let wall = |size| (cuboid::<D>(size), Friction::new(FRICTION));
    let piece = |is_ball| (dynamic, shape::<D>(is_ball), Friction::new(FRICTION));
    Box::new(app(PhysicsPlugin::new(settings), pile, threads, wall, piece))
}

fn cuboid<D: Dimension>(size: Vec3) -> bevy_scruff::Collider<D> {
    bevy_scruff::Collider::Cuboid { size: D::truncate(size) }
}

fn shape<D: Dimension>(is_ball: bool) -> bevy_scruff::Collider<D> {
    if is_ball { bevy_scruff::Collider::Ball { radius: SIZE / 2.0 } } else { cuboid(Vec3::splat(SIZE)) }
}

#[derive(Resource)]
struct Bare<D: Dimension>(scruff::World<D::Engine>);

impl<D: Dimension> Runner for Bare<D> {
    fn frame(&mut self) {
        self.0.step(STEP.as_secs_f32()).expect("the step's length is sound");
    }

    fn heights(&mut self) -> Vec<f32> {
        let pieces = self.0.bodies().filter(|body| body.body_type() == scruff::BodyType::Dynamic);
        pieces.map(|body| D::from_pose(body.pose()).0.y).collect()
    }
}

/// The engine's own step, with no Bevy at all.
pub fn bare<D: Dimension>(pile: &Pile, threads: usize) -> Box<dyn Runner> {
    Box::new(engine::<D>(pile, threads))
}

struct Unconnected<D>(App, PhantomData<D>);

impl<D: Dimension> Runner for Unconnected<D> {
    fn frame(&mut self) {
        self.0.update();
    }

    fn heights(&mut self) -> Vec<f32> {
        self.0.world_mut().resource_mut::<Bare<D>>().heights()
    }
}

/// What a frame costs with no plugin: the step, and Bevy's own work when as many transforms have changed. They are only
/// marked so, and nothing passes between them and the engine.
pub fn unconnected<D: Dimension>(pile: &Pile, threads: usize) -> Box<dyn Runner> {
    let step = |world: &mut World, pieces: &mut QueryState<&mut Transform, With<InPile>>| {
        world.resource_mut::<Bare<D>>().frame();
        pieces.iter_mut(world).for_each(|mut transform| transform.set_changed());
    };
    let mut app = app(move |app: &mut App| _ = app.add_systems(FixedPostUpdate, step), pile, threads, |_| (), |_| ());
    app.insert_resource(engine::<D>(pile, threads));
    Box::new(Unconnected::<D>(app, PhantomData))
}

fn engine<D: Dimension>(pile: &Pile, threads: usize) -> Bare<D> {
    let mut world = scruff::World::with_settings(scruff::Settings::new().sleep(false)).expect("the settings are sound");
    world.set_threads(threads);
    let walls = pile.walls.iter().map(|wall| (scruff::Body::fixed(), wall.center, cuboid::<D>(wall.size)));
    let pieces = pile.pieces.iter().map(|piece| (scruff::Body::dynamic(), piece.position, shape(piece.is_ball)));
    for (body, position, collider) in walls.chain(pieces) {
        let geometry = collider.geometry(D::truncate(Vec3::ONE)).expect("the sizes are sound");
        let body = body.at(D::to_point(D::truncate(position))).shape(scruff::Shape::new(geometry).friction(FRICTION));
        world.add(body).expect("the bodies are sound");
    }
    Bare(world)
}
