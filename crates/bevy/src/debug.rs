//! Drawing the engine's world with gizmos.

use crate::dimension::{D2, D3, Dimension, Point};
use crate::physics_world::PhysicsWorld;
use bevy_app::prelude::*;
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_reflect::prelude::*;
use scruff::{DebugDraw, DebugStyle};
use std::marker::PhantomData;

/// Draws one dimension's colliders, wheels and joints where the last step left them, in a colour for each state.
/// It needs Bevy's `GizmoPlugin`, which `DefaultPlugins` has.
#[derive(Clone, Copy, Debug, Default)]
pub struct PhysicsDebugPlugin<D: Dimension>(PhantomData<D>);

/// The gizmo group of [`PhysicsDebugPlugin`]. Change it, or switch it off, in Bevy's `GizmoConfigStore`.
#[derive(GizmoConfigGroup, Reflect, Clone, Debug, Default)]
#[reflect(Default)]
pub struct PhysicsGizmos {
    /// Whether contacts' normals are drawn too; false by default.
    pub contacts: bool,
}

impl Plugin for PhysicsDebugPlugin<D2> {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<PhysicsGizmos>().add_systems(PostUpdate, draw::<D2>);
    }
}

impl Plugin for PhysicsDebugPlugin<D3> {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<PhysicsGizmos>().add_systems(PostUpdate, draw::<D3>);
    }
}

fn draw<D: Dimension>(physics: Option<Res<PhysicsWorld<D>>>, gizmos: Gizmos<PhysicsGizmos>) {
    if let Some(physics) = physics.filter(|_| gizmos.config.enabled) {
        physics.engine.debug_draw(&mut Canvas::<D>(gizmos, PhantomData));
    }
}

struct Canvas<'w, 's, D>(Gizmos<'w, 's, PhysicsGizmos>, PhantomData<D>);

impl<D: Dimension> DebugDraw<D::Engine> for Canvas<'_, '_, D> {
    fn line(&mut self, from: Point<D>, to: Point<D>, style: DebugStyle) {
        let ([from, to], [red, green, blue]) = ([from, to].map(|end| D::extend(D::from_point(end))), style.color());
        self.0.line(from, to, Color::srgb_u8(red, green, blue));
    }

    fn wants(&self, style: DebugStyle) -> bool {
        style != DebugStyle::Contact || self.0.config_ext.contacts
    }
}
