//! The scene, in terms that every engine takes.

use bevy::prelude::*;

/// The side of a box, and the diameter of a ball (m).
pub const SIZE: f32 = 1.0;
pub const FRICTION: f32 = 0.5;
pub const BODIES: usize = 5000;

const SPACING: f32 = 1.25 * SIZE;

pub struct Wall {
    pub center: Vec3,
    pub size: Vec3,
}

pub struct Piece {
    pub position: Vec3,
    pub is_ball: bool,
}

/// Boxes and balls by turns, in a loose grid that falls into a bin.
pub struct Pile {
    pub walls: Vec<Wall>,
    pub pieces: Vec<Piece>,
}

impl Pile {
    pub fn new(has_depth: bool) -> Self {
        let (columns, rows) = if has_depth { (19, 19) } else { (125, 1) };
        let piece = |index: usize| {
            let cell =
                Vec3::new((index % columns) as f32, (index / (columns * rows)) as f32, (index / columns % rows) as f32);
            let jitter = |prime: usize| (index * prime % 101) as f32 / 101.0 * 0.2 * SIZE;
            let offset = Vec3::new(jitter(37), 0.0, if has_depth { jitter(59) } else { 0.0 });
            Piece { position: (cell + Vec3::Y) * SPACING + offset, is_ball: index % 2 == 1 }
        };
        let inside = Vec3::new(columns as f32 + 1.0, 80.0, rows as f32 + 1.0) * SPACING;
        let middle = Vec3::new(columns as f32 - 1.0, 80.0, rows as f32 - 1.0) * SPACING / 2.0;
        let sides = [Vec3::NEG_Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
        let wall = |side: &Vec3| {
            let thickness = Vec3::splat(2.0);
            let size = Vec3::select(side.cmpeq(Vec3::ZERO), inside + 2.0 * thickness, thickness);
            Wall { center: middle + side * (inside + thickness) / 2.0, size }
        };
        let walls = sides[..if has_depth { 5 } else { 3 }].iter().map(wall).collect();
        Self { walls, pieces: (0..BODIES).map(piece).collect() }
    }
}
