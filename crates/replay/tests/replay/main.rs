//! Recordings and pictures, through the public API. `browser/` tests what the page does with them.

mod pictures;
mod recordings;

use scruff_world::{Body, BodyId, D2, Shape, World};

const DT: f32 = 1.0 / 60.0;
const HOSTILE: &str = "</script></title><!--<img src=x onerror=alert(1)>]]>&amp;\"'\u{0}\u{1b}\u{ffff}é";

/// Balls that fall for ever, each at its own speed, so that no step is like another.
fn rain(count: u16) -> (World<D2>, Vec<BodyId>) {
    let mut world = World::new();
    let drop = |index| {
        let index = f32::from(index);
        Body::dynamic().at([2.0 * index, 0.0]).velocity([0.0, -index]).angular_velocity(index).shape(Shape::ball(0.5))
    };
    let balls = (0..count).map(|index| world.add(drop(index)).unwrap()).collect();
    (world, balls)
}
