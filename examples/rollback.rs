//! A game server with rollback: 16 players and 500 props at 60 Hz, with every input eight ticks late.
//!
//! Each tick it goes back eight steps, and plays them again with the input that has just come. It ends on the same
//! bits as a client that joined halfway, and as a replay that never rolled back.

use scruff::d3::*;
use scruff::math::{cos, sin};
use std::time::Instant;

const DT: f32 = 1.0 / 60.0;
const PLAYERS: usize = 16;
/// By how many ticks inputs are late.
const DELAY: u64 = 8;

/// What a body is, as its user data.
const PROP: u64 = 1;
const GRENADE: u64 = 2;

#[derive(Clone, Copy, Default)]
struct Input {
    heading: f32,
    throw: bool,
}

/// What a player really did in a tick.
fn input(player: usize, tick: u64) -> Input {
    let turn = tick / 20 + player as u64;
    Input { heading: (turn * turn % 13) as f32, throw: (tick + 5 * player as u64).is_multiple_of(80) }
}

fn arena(props: u16) -> Result<World, Error> {
    let mut world = World::new();
    let hills: Vec<f32> = (0..33 * 33u16).map(|i| 0.2 * sin(f32::from(i % 33)) * cos(f32::from(i / 33))).collect();
    world.add(Body::fixed().shape(Shape::heightfield(&hills, 33, [128.0, 128.0])))?;

    let rock = Shape::convex([[-0.5, -0.4, -0.4], [0.5, -0.4, -0.3], [0.0, -0.4, 0.5], [0.1, 0.4, 0.0]]);
    for i in 0..props {
        let shape = if i % 4 == 3 { rock.clone() } else { Shape::cuboid([0.4; 3]) };
        let at = [f32::from(i / 4 % 12) * 3.0 - 16.0, f32::from(i % 4) * 0.85 + 0.7, f32::from(i / 48) * 3.0 - 16.0];
        world.add(Body::dynamic().at(at).shape(shape.density(50.0)).user_data(PROP))?;
    }
    for player in 0..PLAYERS {
        let at = [(player % 4) as f32 * 6.0 - 14.5, 1.2, (player / 4) as f32 * 6.0 - 14.5];
        world.add(Character::new(Shape::capsule(0.5, 0.4)).at(at).mass(80.0))?;
    }
    Ok(world)
}

/// One tick of the game. It keeps all its state in the world, so a snapshot is all that a rollback needs.
fn play(world: &mut World, input_of: impl Fn(usize) -> Input) -> Result<(), Error> {
    let players: Vec<CharacterId> = world.characters().map(|player| player.id()).collect();
    for (number, id) in players.into_iter().enumerate() {
        let Input { heading, throw } = input_of(number);
        let ahead = Vector::new(cos(heading), 0.0, sin(heading));
        world.character_mut(id)?.move_by((ahead * 4.0 - Vector::y() * 3.0) * DT, DT)?;
        if throw {
            let hand = world.character(id)?.position() + ahead;
            let grenade = Body::dynamic().at(hand).velocity(ahead * 40.0).bullet(true).user_data(GRENADE);
            world.add(grenade.shape(Shape::ball(0.1).density(100.0)))?;
        }
    }
    world.step(DT)?;

    for event in world.events().into_iter().filter(|event| event.phase() == Phase::Begin) {
        for (body, kind) in event.bodies().into_iter().zip(event.body_user_data()) {
            if let (GRENADE, Some(point)) = (kind, event.point())
                && world.remove(body)
            {
                explode(world, point)?;
            }
        }
    }
    Ok(())
}

fn explode(world: &mut World, center: Vector) -> Result<(), Error> {
    for shape in world.overlap_ball(center, 2.0, QueryFilter::new().body_type(BodyType::Dynamic))? {
        let mut body = world.body_mut(world.shape(shape)?.body())?;
        let outward = body.get().position() - center;
        body.apply_impulse(outward * body.get().mass())?;
    }
    Ok(())
}

/// Runs ahead of its inputs, on the guess that everyone keeps their heading and throws nothing.
struct Server {
    world: World,
    /// The world after the last tick whose inputs are known.
    confirmed: Snapshot,
}

impl Server {
    /// Takes the inputs of the oldest tick that was guessed at, and catches up with the present again.
    fn receive(&mut self, inputs: [Input; PLAYERS]) -> Result<(), Error> {
        self.world.restore(&self.confirmed)?;
        play(&mut self.world, |player| inputs[player])?;
        self.world.snapshot_into(&mut self.confirmed);
        (1..DELAY).try_for_each(|_| play(&mut self.world, |player| Input { throw: false, ..inputs[player] }))
    }

    /// Lag compensation: whether a shot hits in the past that the shooter saw.
    fn hits(&self, from: Vector, travel: Vector) -> Result<bool, Error> {
        World::from_snapshot(&self.confirmed).cast_ray_any(from, travel, QueryFilter::new())
    }
}

fn run(props: u16, ticks: u64) -> Result<(), Error> {
    let mut replay = arena(props)?;
    let mut server = Server { world: replay.fork(), confirmed: replay.snapshot() };
    let start = Instant::now();
    let mut welcome = Vec::new();
    for tick in 0..ticks {
        if tick == ticks / 2 {
            welcome = World::from_snapshot(&server.confirmed).to_bytes();
        }
        server.receive(std::array::from_fn(|player| input(player, tick)))?;
    }
    println!("{:.2?} a tick, for a restore, a snapshot and {DELAY} steps", start.elapsed() / ticks as u32);
    assert!(server.hits(Vector::new(0.0, 20.0, 0.0), Vector::new(0.0, -40.0, 0.0))?);

    let mut latecomer = World::from_bytes(&welcome)?;
    println!("a client joined at tick {} from {} bytes", latecomer.steps(), welcome.len());
    for world in [&mut replay, &mut latecomer] {
        (world.steps()..ticks).try_for_each(|tick| play(world, |player| input(player, tick)))?;
    }
    server.world.restore(&server.confirmed)?;
    assert_eq!(server.world.first_difference(&replay), None);
    assert_eq!(server.world.state_hash(), latecomer.state_hash());
    println!("server, client and replay all end on {:016x}", replay.state_hash());
    Ok(())
}

fn main() -> Result<(), Error> {
    run(500, 300)
}

#[test]
fn the_server_ends_where_a_replay_does() -> Result<(), Error> {
    run(96, 60)
}
