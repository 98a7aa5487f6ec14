//! An app to test in, and all else that the tests import.

pub use super::super::*;
pub use bevy::ecs::system::RunSystemOnce;
pub use bevy::prelude::*;
pub use bevy_scruff::Dimension;
pub use std::f32::consts::{FRAC_PI_2, PI};

use bevy::ecs::component::Mutable;
use bevy::time::TimeUpdateStrategy;
use std::time::Duration;

/// Bevy's default step (s).
pub const DT: f32 = 1.0 / 64.0;
pub const G: f32 = 9.81;

#[derive(Deref, DerefMut)]
pub struct Game(pub App);

/// The messages that a reader in `Update` has had.
#[derive(Resource)]
struct Heard<M>(Vec<M>);

impl Game {
    pub fn new() -> Self {
        Self::with(PhysicsPlugin::default())
    }

    pub fn weightless() -> Self {
        Self::with(PhysicsPlugin::new(PhysicsSettings { gravity: Some(Vector::ZERO), ..default() }))
    }

    /// With ground at a height of 0.
    pub fn on_ground() -> (Self, Entity) {
        let mut game = Self::new();
        let ground = game.spawn((block(200.0, 2.0).deep(200.0), at(0.0, -1.0)));
        (game, ground)
    }

    pub fn with<M>(plugins: impl bevy::app::Plugins<M>) -> Self {
        crate::logs::keep();
        let mut game = Self(App::new());
        game.add_plugins((MinimalPlugins, TransformPlugin)).add_plugins(plugins);
        game.hear::<Contact>().hear::<PhysicsError>().hear::<JointBroke>().hear::<BodySlept>().hear::<BodyWoke>();
        game.finish();
        game.frame(0.0);
        game
    }

    fn hear<M: Message + Clone>(&mut self) -> &mut Self {
        let keep = |mut reader: MessageReader<M>, mut heard: ResMut<Heard<M>>| heard.0.extend(reader.read().cloned());
        self.insert_resource(Heard::<M>(Vec::new())).add_systems(Update, keep);
        self
    }

    /// Those since the last call.
    pub fn heard<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world_mut().resource_mut::<Heard<M>>().0)
    }

    /// One frame that is as long as `steps` steps.
    pub fn frame(&mut self, steps: f32) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(f64::from(steps * DT))));
        self.update();
    }

    /// Frames of one step each.
    pub fn steps(&mut self, steps: usize) {
        (0..steps).for_each(|_| self.frame(1.0));
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component + Clone>(&self, entity: Entity) -> C {
        self.world().get::<C>(entity).unwrap().clone()
    }

    pub fn edit<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn settings(&mut self) -> Mut<'_, PhysicsSettings> {
        self.world_mut().resource_mut()
    }

    pub fn physics(&self) -> &PhysicsWorld {
        self.world().resource()
    }

    /// Where the engine has a body.
    pub fn position(&self, entity: Entity) -> Vec3 {
        Dim::from_pose(self.physics().body(entity).unwrap().pose()).0
    }

    /// Where Bevy draws an entity.
    pub fn drawn(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    pub fn velocity(&self, entity: Entity) -> Vec3 {
        Dim::extend(self.get::<Velocity>(entity).linear)
    }

    pub fn mass(&self, entity: Entity) -> f32 {
        self.physics().body(entity).unwrap().mass()
    }
}

pub fn v(x: f32, y: f32) -> Vector {
    Dim::truncate(Vec3::new(x, y, 0.0))
}

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

pub fn ball(radius: f32) -> Collider {
    Collider::Ball { radius }
}

/// In 3D it is 1 deep.
pub fn block(width: f32, height: f32) -> Collider {
    Collider::Cuboid { size: Dim::truncate(Vec3::new(width, height, 1.0)) }
}

pub trait Deep {
    /// In 3D, this block with another depth.
    fn deep(self, depth: f32) -> Self;
}

impl Deep for Collider {
    fn deep(self, depth: f32) -> Self {
        let Self::Cuboid { size } = self else { return self };
        Self::Cuboid { size: Dim::truncate(Dim::extend(size).with_z(depth)) }
    }
}

#[track_caller]
pub fn near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn near_xy(found: Vec3, [x, y]: [f32; 2], tolerance: f32) {
    assert!(found.distance(Vec3::new(x, y, 0.0)) <= tolerance, "{found} is not within {tolerance} of [{x}, {y}]");
}
