//! Debug drawing.

use super::game::*;

/// The ends of all lines that gizmos hold for the renderer.
fn drawn_points(game: &Game) -> Vec<Vec3> {
    let assets = game.world().resource::<Assets<GizmoAsset>>();
    assets.iter().flat_map(|(_, asset)| asset.buffer().list_positions.clone()).collect()
}

#[test]
fn a_blocks_outline_reaches_the_gizmos_until_the_group_is_switched_off() {
    let bevys = (AssetPlugin::default(), bevy::mesh::MeshPlugin, bevy::gizmos::GizmoPlugin);
    let mut game = Game::with((bevys, PhysicsPlugin::default(), PhysicsDebugPlugin::default()));
    game.spawn((block(2.0, 4.0), at(10.0, 0.0)));
    game.steps(2);
    let points = drawn_points(&game);
    assert_eq!(points.len(), 2 * if Dim::HAS_DEPTH { 12 } else { 4 });
    assert!(points.iter().all(|point| ((point.x - 10.0).abs(), point.y.abs()) == (1.0, 2.0)));

    game.world_mut().resource_mut::<GizmoConfigStore>().config_mut::<PhysicsGizmos>().0.enabled = false;
    game.steps(3);
    assert_eq!(drawn_points(&game), []);
}
