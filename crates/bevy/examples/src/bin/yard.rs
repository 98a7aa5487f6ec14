//! A yard with a character, a car, crates, a ramp and a swing.
//!
//! The arrow keys walk or drive, space jumps or pulls the handbrake, enter changes between the character and the car,
//! and tab shows the colliders.

use bevy::color::palettes::tailwind::*;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_scruff::d3::*;
use std::f32::consts::FRAC_PI_2;

const WALK_SPEED: f32 = 4.0;
const JUMP_SPEED: f32 = 5.0;
const CAMERA_OFFSET: Vec3 = Vec3::new(0.0, 6.0, 11.0);

/// What the keys move, and the camera follows.
#[derive(Component)]
struct Controlled;

/// Gives one of Bevy's primitives both a mesh and a collider.
#[derive(SystemParam)]
struct Workshop<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
}

impl Workshop<'_> {
    fn look(&mut self, mesh: Mesh, color: Srgba) -> (Mesh3d, MeshMaterial3d<StandardMaterial>) {
        (Mesh3d(self.meshes.add(mesh)), MeshMaterial3d(self.materials.add(Color::from(color))))
    }

    fn solid<S: Copy + Into<Mesh> + Into<Collider>>(
        &mut self,
        shape: S,
        color: Srgba,
        [x, y, z]: [f32; 3],
    ) -> impl Bundle + use<S> {
        (self.look(shape.into(), color), Into::<Collider>::into(shape), Transform::from_xyz(x, y, z))
    }
}

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, PhysicsPlugin::default(), PhysicsDebugPlugin::default()))
        .insert_gizmo_config(PhysicsGizmos::default(), GizmoConfig { enabled: false, ..default() })
        .insert_resource(ClearColor(SKY_200.into()))
        .add_systems(Startup, (spawn_view, spawn_yard, spawn_swing, spawn_character, spawn_car))
        .add_systems(FixedUpdate, (walk, drive))
        .add_systems(Update, (change_places, follow, toggle_outlines))
        .run();
}

fn spawn_view(mut commands: Commands, mut window: Single<&mut Window>) {
    window.title = "Arrows walk or drive, space jumps, enter changes places, tab shows colliders".into();
    let view = Transform::from_translation(CAMERA_OFFSET).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::None, view));
    let sun = DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(-4.0, 8.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y)));
    commands.insert_resource(GlobalAmbientLight { brightness: 400.0, ..default() });
}

fn spawn_yard(mut commands: Commands, mut shop: Workshop) {
    commands.spawn(shop.solid(Cuboid::new(60.0, 1.0, 60.0), LIME_600, [0.0, -0.5, 0.0]));
    for side in [-30.0, 30.0] {
        commands.spawn(shop.solid(Cuboid::new(1.0, 2.0, 60.0), STONE_400, [side, 1.0, 0.0]));
        commands.spawn(shop.solid(Cuboid::new(60.0, 2.0, 1.0), STONE_400, [0.0, 1.0, side]));
    }
    for step in (1..=5).map(|step| step as f32) {
        commands.spawn(shop.solid(Cuboid::new(3.0, 0.2 * step, 0.8), STONE_400, [-2.0, 0.1 * step, -1.0 - 0.8 * step]));
    }
    let ramp = Triangle2d::new(Vec2::ZERO, Vec2::new(5.0, 0.0), Vec2::new(5.0, 0.9));
    let place = Transform::from_xyz(3.0, 0.0, -4.0).with_rotation(Quat::from_rotation_y(FRAC_PI_2));
    commands.spawn((shop.look(Extrusion::new(ramp, 4.0).into(), STONE_500), ColliderFromMesh::default(), place));
    for (row, column) in (0..5).flat_map(|row| (row..5).map(move |column| (row as f32, column as f32))) {
        let place = [1.3 + 0.85 * (column - 0.5 * row), 0.4 + 0.8 * row, -15.0];
        commands.spawn((RigidBody::Dynamic, shop.solid(Cuboid::from_length(0.8), AMBER_600, place), Mass(10.0)));
    }
}

fn spawn_swing(mut commands: Commands, mut shop: Workshop) {
    let beam = commands.spawn(shop.solid(Cuboid::new(3.0, 0.2, 0.2), STONE_600, [-7.0, 4.0, -3.0])).id();
    for x in [-8.5, -5.5] {
        commands.spawn(shop.solid(Cylinder::new(0.12, 4.1), STONE_600, [x, 2.05, -3.0]));
    }
    let rod = (shop.look(Cylinder::new(0.03, 3.0).into(), STONE_700), Transform::from_xyz(0.0, 1.5, 0.0));
    let ball = (RigidBody::Dynamic, shop.solid(Sphere::new(0.5), VIOLET_600, [-7.0, 1.0, -3.0]), Mass(30.0));
    let ball = commands.spawn((ball, Velocity::linear(3.0 * Vec3::Z), children![rod])).id();
    commands.spawn(Joint::spherical(beam, ball).with_anchors(Vec3::ZERO, 3.0 * Vec3::Y));
}

fn spawn_character(mut commands: Commands, mut shop: Workshop) {
    let figure = shop.solid(Capsule3d::new(0.3, 1.2), ROSE_600, [-2.0, 1.0, 1.0]);
    commands.spawn((figure, CharacterController::default(), Mass(80.0), Controlled));
}

fn spawn_car(mut commands: Commands, mut shop: Workshop) {
    let wheel = |x, z, steering| Wheel { steering, ..Wheel::new(Vec3::new(x, -0.3, z), 0.4) };
    let wheels = vec![wheel(-0.95, -1.3, 0.6), wheel(0.95, -1.3, 0.6), wheel(-0.95, 1.3, 0.0), wheel(0.95, 1.3, 0.0)];
    let axles = [[0, 1], [2, 3]].map(|wheels| Axle { wheels, ..default() }).into();
    let chassis = shop.solid(Cuboid::new(1.8, 0.6, 4.0), BLUE_600, [3.0, 0.7, 1.0]);
    let mut car = commands.spawn((RigidBody::Dynamic, chassis, Mass(1200.0), Vehicle { wheels, axles, ..default() }));
    car.with_child((shop.solid(Cuboid::new(1.6, 0.5, 1.8), BLUE_200, [0.0, 0.55, 0.3]), Density(0.1)));
    let tyre = shop.look(Mesh::from(Cylinder::new(0.4, 0.3)).rotated_by(Quat::from_rotation_z(FRAC_PI_2)), ZINC_800);
    for index in 0..4 {
        car.with_child((tyre.clone(), FollowWheel(index)));
    }
}

/// Right and up.
fn arrows(keys: &ButtonInput<KeyCode>) -> Vec2 {
    let held = |key| f32::from(keys.pressed(key));
    Vec2::new(held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft), held(KeyCode::ArrowUp) - held(KeyCode::ArrowDown))
}

fn walk(keys: Res<ButtonInput<KeyCode>>, character: Single<(&mut CharacterMotion, &CharacterState, Has<Controlled>)>) {
    let (mut motion, state, is_controlled) = character.into_inner();
    let way = if is_controlled { arrows(&keys).normalize_or_zero() * WALK_SPEED } else { Vec2::ZERO };
    let jumps = is_controlled && state.is_grounded() && keys.pressed(KeyCode::Space);
    motion.velocity = Vec3::new(way.x, if jumps { JUMP_SPEED } else { motion.velocity.y }, -way.y);
}

fn drive(keys: Res<ButtonInput<KeyCode>>, time: Res<Time>, car: Single<(&mut VehicleControls, Has<Controlled>)>) {
    let (mut controls, is_controlled) = car.into_inner();
    let way = if is_controlled { arrows(&keys) } else { Vec2::ZERO };
    controls.throttle = way.y;
    controls.handbrake = f32::from(!is_controlled || keys.pressed(KeyCode::Space));
    controls.steering.smooth_nudge(&-way.x, 6.0, time.delta_secs());
}

type Playable = Or<(With<Vehicle>, With<CharacterController>)>;

fn change_places(
    keys: Res<ButtonInput<KeyCode>>,
    both: Query<(Entity, Has<Controlled>), Playable>,
    mut commands: Commands,
) {
    for (entity, is_controlled) in both.iter().filter(|_| keys.just_pressed(KeyCode::Enter)) {
        commands.entity(entity).remove::<Controlled>().insert_if(Controlled, || !is_controlled);
    }
}

fn follow(
    time: Res<Time>,
    subject: Single<&Transform, With<Controlled>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Controlled>)>,
) {
    camera.translation.smooth_nudge(&(subject.translation + CAMERA_OFFSET), 4.0, time.delta_secs());
}

fn toggle_outlines(keys: Res<ButtonInput<KeyCode>>, mut gizmos: ResMut<GizmoConfigStore>) {
    gizmos.config_mut::<PhysicsGizmos>().0.enabled ^= keys.just_pressed(KeyCode::Tab);
}
