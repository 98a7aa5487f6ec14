//! A ball of a tonne bursts through a wall, which is one static body until bricks are knocked out of it.
//! It writes the replay `wall.html`.

use scruff::d3::*;
use scruff::replay::Recorder;
use std::fs::File;

const BALL: Tag = Tag::new(0);
const BRICK: Tag = Tag::new(1);

const DT: f32 = 1.0 / 60.0;
/// N s
const STRENGTH: f32 = 2000.0;

fn wall() -> Body {
    let brick = |row: u8, column: u8| {
        let place = [0.0, 0.25 + 0.5 * f32::from(row), f32::from(column) + 0.5 * f32::from(row % 2) - 3.75];
        Shape::cuboid([0.2, 0.245, 0.495]).at(place).density(600.0).max_impulse(STRENGTH).tag(BRICK)
    };
    Body::fixed().shapes((0..8).flat_map(|row| (0..8).map(move |column| brick(row, column))))
}

/// Frees the bricks around `point`, and throws them along `direction`.
fn knock_out(world: &mut World, wall: BodyId, point: Vector, direction: Vector) -> Result<(), Error> {
    for brick in world.overlap_ball(point, 0.6, !0)? {
        if world.shape(brick)?.body() == wall {
            let piece = world.body_mut(wall)?.split_off([brick])?;
            world.shape_mut(brick)?.set_max_impulse(f32::INFINITY)?;
            world.body_mut(piece)?.apply_impulse_at(0.3 * STRENGTH * direction, point)?;
        }
    }
    Ok(())
}

fn film() -> Result<Recorder, Error> {
    let mut world = World::new();
    world.add(Body::fixed().shape(Shape::half_space([0.0, 1.0, 0.0])))?;
    let wall = world.add(wall())?;
    let ball = Body::dynamic().at([-8.0, 2.1, 0.1]).velocity([30.0, 0.0, 0.0]).shape(Shape::ball(0.5)).mass(1000.0);
    let ball = world.add(ball.tag(BALL))?;

    world.listen(Listener::begin(Interaction::Collision).between(BALL, BRICK), move |world, event| {
        if let (true, Some(point), Some(normal)) = (event.gave_way(), event.point(), event.normal()) {
            knock_out(world, wall, point, normal).expect("the wall is there");
        }
    });

    let mut recorder = Recorder::new().title("A wall");
    recorder.name(ball, "ball");
    for _ in 0..120 {
        world.step(DT)?;
        recorder.record(&world);
    }
    let (ball, left) = (world.body(ball)?, world.body(wall)?.shapes().len());
    println!("the ball knocked out {} bricks, and goes on at {:.1} m/s", 64 - left, ball.velocity().x);
    assert!(ball.position().x > 2.0 && (40..64).contains(&left));
    Ok(recorder)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    Ok(film()?.write_html(File::create("wall.html")?)?)
}

#[test]
fn the_ball_bursts_through_the_wall() -> Result<(), Error> {
    film().map(drop)
}
