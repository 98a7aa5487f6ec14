//! A platformer in pixels, with water, one-way ledges, a lift and coins.
//!
//! The arrow keys walk, space jumps or swims, down drops through a ledge, and tab shows the colliders.

use bevy::color::palettes::tailwind::*;
use bevy::prelude::*;
use bevy_scruff::d2::*;

const PIXELS_PER_METRE: f32 = 40.0;
const WALK_SPEED: f32 = 220.0;
const JUMP_SPEED: f32 = 480.0;
const SWIM_SPEED: f32 = 260.0;

#[derive(Component, Default)]
struct Player {
    coins: u32,
}

#[derive(Component)]
struct Lift;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, PhysicsPlugin::default().with_length_unit(PIXELS_PER_METRE)))
        .add_plugins(PhysicsDebugPlugin::default())
        .insert_gizmo_config(PhysicsGizmos::default(), GizmoConfig { enabled: false, ..default() })
        .insert_resource(ClearColor(SKY_100.into()))
        .add_systems(Startup, (spawn_level, spawn_things))
        .add_systems(FixedUpdate, (control_player, move_lift))
        .add_systems(Update, (toggle_outlines, show_score))
        .run();
}

fn block(color: Srgba, [x, y]: [f32; 2], [width, height]: [f32; 2]) -> impl Bundle {
    let sprite = Sprite::from_color(color, Vec2::new(width, height));
    (sprite, Collider::rectangle(width, height), Transform::from_xyz(x, y, 0.0))
}

fn spawn_level(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn(block(STONE_600, [-430.0, -260.0], [420.0, 200.0]));
    commands.spawn(block(STONE_600, [0.0, -345.0], [440.0, 30.0]));
    commands.spawn(block(STONE_600, [430.0, -260.0], [420.0, 200.0]));
    for x in [-660.0, 660.0] {
        commands.spawn(block(STONE_600, [x, 0.0], [40.0, 2000.0]));
    }
    for place in [[-440.0, -70.0], [-330.0, 20.0], [340.0, 110.0]] {
        commands.spawn((block(LIME_700, place, [150.0, 12.0]), OneWay::default()));
    }
    commands.spawn((
        block(SLATE_500, [0.0, 60.0], [120.0, 14.0]),
        Lift,
        RigidBody::Kinematic,
        KinematicTarget::default(),
    ));
    let water = block(SKY_500.with_alpha(0.55), [0.0, -255.0], [440.0, 150.0]);
    commands.spawn((water, Fluid::default())).insert(Transform::from_xyz(0.0, -255.0, 1.0));
}

fn spawn_things(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
) {
    let mut paint = |color: Srgba| MeshMaterial2d(materials.add(Color::from(color)));
    let figure = Capsule2d::new(14.0, 28.0);
    commands.spawn((
        (Player::default(), CharacterController::default(), Collider::from(figure), GravityScale(2.5)),
        (Mesh2d(meshes.add(figure)), paint(ROSE_600), Transform::from_xyz(-560.0, -120.0, 0.0)),
    ));
    for (x, size, density) in [(-110.0, [150.0, 36.0], 0.35), (60.0, [50.0, 50.0], 0.5), (160.0, [30.0, 30.0], 3.0)] {
        let color = if density < 1.0 { AMBER_700 } else { ZINC_700 };
        commands.spawn((RigidBody::Dynamic, block(color, [x, -100.0], size), Density(density)));
    }
    for place in [[420.0, -140.0], [464.0, -140.0], [442.0, -100.0]] {
        commands.spawn((RigidBody::Dynamic, block(AMBER_700, place, [40.0, 40.0]), Density(0.4)));
    }
    let coin = (Mesh2d(meshes.add(Circle::new(9.0))), paint(YELLOW_500), Collider::circle(9.0), Sensor);
    for [x, y] in [[-440.0, -130.0], [-440.0, -30.0], [-330.0, 60.0], [0.0, 130.0], [340.0, 150.0], [0.0, -300.0]] {
        commands.spawn((coin.clone(), Transform::from_xyz(x, y, 0.0))).observe(take_coin);
    }
}

fn take_coin(touch: On<ContactBegan>, mut players: Query<&mut Player>, mut commands: Commands) {
    if let Ok(mut player) = players.get_mut(touch.other_body) {
        player.coins += 1;
        commands.entity(touch.entity).despawn();
    }
}

fn control_player(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    player: Single<(&mut CharacterMotion, &CharacterState), With<Player>>,
) {
    let (mut motion, state) = player.into_inner();
    let held = |key| f32::from(keys.pressed(key));
    motion.velocity.x =
        (held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft)) * WALK_SPEED * (1.0 - 0.4 * state.submerged);
    motion.drop_through = keys.pressed(KeyCode::ArrowDown);
    // Water draws its speed towards a slow rise, or towards a stroke up or down.
    let stroke = 60.0 + (2.0 * held(KeyCode::Space) - held(KeyCode::ArrowDown)) * SWIM_SPEED;
    motion.velocity.y.smooth_nudge(&(stroke + 120.0), 8.0 * state.submerged, time.delta_secs());
    if state.is_grounded() && keys.pressed(KeyCode::Space) {
        motion.velocity.y = JUMP_SPEED;
    }
}

fn move_lift(time: Res<Time>, mut lift: Single<&mut KinematicTarget, With<Lift>>) {
    lift.position = Vec2::new(150.0 * ops::sin(0.7 * time.elapsed_secs()), 60.0);
}

fn toggle_outlines(keys: Res<ButtonInput<KeyCode>>, mut gizmos: ResMut<GizmoConfigStore>) {
    gizmos.config_mut::<PhysicsGizmos>().0.enabled ^= keys.just_pressed(KeyCode::Tab);
}

fn show_score(player: Single<&Player, Changed<Player>>, mut window: Single<&mut Window>) {
    window.title = format!("Coins: {}. Arrows walk, space jumps, tab shows colliders", player.coins);
}
