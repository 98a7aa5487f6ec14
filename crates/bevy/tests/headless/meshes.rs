//! Colliders from meshes and from glTF scenes.

use crate::deep::both::game::*;
use bevy::asset::RenderAssetUsages;
use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::mesh::{Indices, MeshPlugin, PrimitiveTopology};
use bevy_scruff::d2;

fn game() -> Game {
    Game::with((AssetPlugin::default(), MeshPlugin, PhysicsPlugin::default(), d2::PhysicsPlugin::default()))
}

fn meshes(game: &mut Game) -> Mut<'_, Assets<Mesh>> {
    game.world_mut().resource_mut()
}

fn triangles(points: &[[f32; 3]]) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::all())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, points.to_vec())
}

#[test]
fn a_mesh_is_a_surface_on_a_static_body_and_a_solid_on_a_dynamic_one() {
    let mut game = game();
    let mesh = meshes(&mut game).add(Cuboid::new(1.0, 2.0, 3.0));
    let body = game.spawn((RigidBody::Static, Mesh3d(mesh), ColliderFromMesh::default()));
    game.steps(1);
    assert_eq!(game.physics().shape(body).unwrap().geometry().face_count(), 12);
    game.entity(body).insert(RigidBody::Dynamic);
    game.steps(1);
    near(game.mass(body), 6.0, 1e-3);
    assert_eq!(game.heard::<PhysicsError>(), []);
}

#[test]
fn colliders_follow_a_mesh_as_it_arrives_changes_and_is_no_longer_asked_for() {
    let mut game = game();
    let mesh = meshes(&mut game).reserve_handle();
    let body = game.spawn((RigidBody::Dynamic, ColliderFromMesh(MeshShape::ConvexHull)));
    let twins = [(); 2].map(|()| game.spawn((Mesh3d(mesh.clone()), ChildOf(body))));
    game.spawn((Mesh3d(mesh.clone()), block(1.0, 1.0), ChildOf(body)));
    game.steps(2);
    near(game.mass(body), 1.0, 1e-4);
    for size in [2.0, 3.0] {
        meshes(&mut game).insert(&mesh, Cuboid::from_length(size).into()).unwrap();
        game.steps(2);
        near(game.mass(body), 1.0 + 2.0 * size * size * size, 1e-3);
        assert_eq!(game.get::<Collider>(twins[0]), game.get::<Collider>(twins[1]));
    }
    game.entity(body).remove::<ColliderFromMesh>();
    game.steps(1);
    near(game.mass(body), 1.0, 1e-4);
}

#[test]
fn a_2d_mesh_gives_the_polygon_of_its_outline() {
    let mut game = game();
    let [a, b, c, d] = [[0.0, 1.0, 0.0], [-2.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 3.0, 0.0]];
    let arrowhead = meshes(&mut game).add(triangles(&[b, a, d, a, c, d]));
    for (shape, area) in [(MeshShape::Auto, 4.0), (MeshShape::ConvexHull, 6.0)] {
        let body = game.spawn((d2::RigidBody::Dynamic, Mesh2d(arrowhead.clone()), ColliderFromMesh(shape)));
        game.steps(1);
        near(game.world().resource::<d2::PhysicsWorld>().body(body).unwrap().mass(), area, 1e-4);
    }
    let ring = d2::Collider::from_mesh(&Annulus::new(1.0, 2.0).into(), MeshShape::Auto);
    assert!(matches!(ring, Err(MeshError::NotOneOutline)));
}

#[test]
fn an_unusable_mesh_is_an_error_that_names_its_entity() {
    let mut game = game();
    let points = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    let unusable = [
        triangles(&points).with_inserted_indices(Indices::U16(vec![0, 1, 3])),
        triangles(&[[f32::NAN; 3]; 3]),
        Mesh::new(PrimitiveTopology::LineList, RenderAssetUsages::all()),
    ];
    for mesh in unusable {
        let mesh = meshes(&mut game).add(mesh);
        let entity = game.spawn((Mesh3d(mesh), ColliderFromMesh::default()));
        game.steps(4);
        assert_eq!(game.heard::<PhysicsError>().iter().map(|error| error.entity).collect::<Vec<_>>(), [Some(entity)]);
    }
}

/// A level triangle under a node that lifts it by 1, under one that doubles all of that.
const LEVEL: &str = r#"{
    "asset": { "version": "2.0" },
    "scenes": [{ "nodes": [0] }],
    "nodes": [{ "scale": [2, 2, 2], "children": [1] }, { "translation": [0, 1, 0], "mesh": 0 }],
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
    "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
        "min": [-4, 0, -4], "max": [4, 0, 4] }],
    "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
    "buffers": [{ "uri": "level.bin", "byteLength": 36 }]
}"#;

#[test]
fn a_gltf_scene_holds_a_ball_once_it_has_loaded() {
    let files = Dir::default();
    let corners: [f32; 9] = [-4.0, 0.0, -4.0, 0.0, 0.0, 4.0, 4.0, 0.0, -4.0];
    files.insert_asset_text("level.gltf".as_ref(), LEVEL);
    files.insert_asset("level.bin".as_ref(), corners.map(f32::to_le_bytes).concat());
    let source = move |app: &mut App| {
        let files = files.clone();
        let reader = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: files.clone() }));
        app.register_asset_source(AssetSourceId::Default, reader);
        // `DefaultPlugins` would register all that a scene holds.
        app.register_type::<(Transform, GlobalTransform, TransformTreeChanged, ChildOf, Children, Name, Mesh3d)>();
        app.register_type::<(Visibility, InheritedVisibility, ViewVisibility, bevy::camera::primitives::Aabb)>();
        app.register_type::<(bevy::gltf::GltfSceneName, bevy::gltf::GltfMeshName, bevy::gltf::GltfMaterialName)>();
    };
    let loaders = (bevy::world_serialization::WorldSerializationPlugin, MeshPlugin, bevy::gltf::GltfPlugin::default());
    let mut game = Game::with((source, AssetPlugin::default(), loaders, PhysicsPlugin::default()));
    let scene = game.world().resource::<AssetServer>().load("level.gltf#Scene0");
    let level = game.spawn((WorldAssetRoot(scene), ColliderFromMesh::default(), RigidBody::Static, at(0.0, 1.0)));
    for _ in 0..6000 {
        game.steps(1);
        if game.physics().engine().shapes().count() > 0 {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let body = game.spawn((RigidBody::Dynamic, ball(0.5), Transform::from_xyz(5.0, 5.0, -6.0)));
    game.steps(64);
    near(game.position(body).y, 3.5, 0.01);
    assert_eq!(game.physics().touching(body)[0].body, level);
}
