//! A platformer in pixels with y down, on a 144 Hz screen, played without one from a script.
//!
//! ```text
//!                                                   lamp
//!         o                                 o  crate  |
//!       =====    ####                     ##########################
//!  P                                 lift
//! #######################~~~~~~~####======
//!       ledge   tunnel   pool
//! ```

use scruff::d2::*;

const TILE: f32 = 32.0;
const GRAVITY: f32 = 900.0;
const RUN_SPEED: f32 = 120.0;
const JUMP_SPEED: f32 = 400.0;
const UP: [f32; 2] = [0.0, -1.0];

/// The heights of the two storeys.
const FLOOR: f32 = 320.0;
const DECK: f32 = 192.0;

const COIN: u64 = 1;

/// What the player does. Each lasts until it is done.
#[derive(Clone, Copy, Debug)]
enum Cue {
    RunTo(f32),
    Jump,
    Drop,
    LandAt(f32),
    Crouch,
    Stand,
    CallLift,
    Shoot,
}

const SCRIPT: &[Cue] = &[
    Cue::RunTo(144.0),
    Cue::Jump,
    Cue::LandAt(256.0),
    Cue::Drop,
    Cue::LandAt(FLOOR),
    Cue::Crouch,
    Cue::RunTo(384.0),
    Cue::Stand,
    Cue::RunTo(752.0),
    Cue::CallLift,
    Cue::LandAt(DECK),
    Cue::Shoot,
    Cue::RunTo(1000.0),
];

fn block([left, top]: [f32; 2], [right, bottom]: [f32; 2]) -> Shape {
    Shape::cuboid([(right - left) / 2.0, (bottom - top) / 2.0]).at([(left + right) / 2.0, (top + bottom) / 2.0])
}

fn tiles(columns: std::ops::Range<u8>, top: f32) -> impl Iterator<Item = Shape> {
    columns.map(f32::from).map(move |column| block([column * TILE, top], [(column + 1.0) * TILE, top + TILE]))
}

fn build_level(world: &mut World) -> Result<BodyId, Error> {
    let basin = [
        [448.0, 320.0],
        [448.0, 352.0],
        [576.0, 352.0],
        [640.0, 320.0],
        [640.0, 384.0],
        [416.0, 384.0],
        [416.0, 320.0],
    ];
    let level = Body::fixed()
        .shapes(tiles(0..13, FLOOR).chain(tiles(20..22, FLOOR)).chain(tiles(25..40, DECK)))
        .shapes(tiles(8..11, FLOOR - 2.0 * TILE))
        .shape(block([96.0, 256.0], [192.0, 264.0]).one_way(UP))
        .shape(Shape::polygon(basin))
        .shape(block([448.0, 324.0], [640.0, 352.0]).fluid(Fluid::WATER));
    for position in [[144.0, 224.0], [840.0, DECK - 24.0]] {
        world.add(Body::fixed().at(position).shape(Shape::ball(6.0).sensor(true)).user_data(COIN))?;
    }
    world.add(level)
}

struct Game {
    player: CharacterId,
    /// The player and the shots that it fires, which ignore each other.
    team: GroupId,
    lift: BodyId,
    is_lift_called: bool,
    cue: usize,
    fall_speed: f32,
    deepest_wade: f32,
}

impl Game {
    /// Runs before each fixed step.
    fn update(&mut self, world: &mut World, dt: f32) -> Result<(), Error> {
        let run = self.follow_script(world)?;
        if self.is_lift_called {
            let lift = world.body(self.lift)?.position();
            let risen = if lift.y - 64.0 * dt > DECK { lift.y - 64.0 * dt } else { DECK };
            world.body_mut(self.lift)?.move_to([lift.x, risen])?;
        }

        let mut player = world.character_mut(self.player)?;
        let wet = player.get().submerged_fraction();
        self.deepest_wade = if wet > self.deepest_wade { wet } else { self.deepest_wade };
        self.fall_speed += GRAVITY * (1.0 - wet) * dt;
        let movement = player.move_by(Vector::new(run * (1.0 - 0.5 * wet), self.fall_speed) * dt, dt)?;
        if movement.is_grounded() || movement.hit_ceiling {
            self.fall_speed = 0.0;
        }
        assert!(!movement.crushed);
        Ok(())
    }

    /// Gives the speed to run at.
    fn follow_script(&mut self, world: &mut World) -> Result<f32, Error> {
        let Some(&cue) = SCRIPT.get(self.cue) else { return Ok(0.0) };
        let mut player = world.character_mut(self.player)?;
        let (position, ground) = (player.get().position(), player.get().ground());
        let is_done = match cue {
            Cue::RunTo(x) if position.x < x => return Ok(RUN_SPEED),
            Cue::RunTo(_) => true,
            Cue::Jump => {
                self.fall_speed = -JUMP_SPEED;
                true
            }
            Cue::Drop => player.drop_through(),
            Cue::LandAt(y) => ground.is_some_and(|ground| (ground.point.y - y).abs() < 0.5),
            Cue::Crouch => player.try_set_geometry(Geometry::capsule(2.0, 10.0)?)?,
            Cue::Stand => player.try_set_geometry(Geometry::capsule(14.0, 10.0)?)?,
            Cue::CallLift => {
                self.is_lift_called = true;
                true
            }
            Cue::Shoot => self.shoot(world, position - Vector::new(0.0, 20.0))?,
        };
        if is_done {
            println!("{:5.2} s  {cue:?}", world.steps() as f32 * world.fixed_step());
            self.cue += 1;
        }
        Ok(0.0)
    }

    /// Fires straight ahead, if there is anything to hit.
    fn shoot(&self, world: &mut World, muzzle: Vector) -> Result<bool, Error> {
        let others = QueryFilter::new().excluding(world.character(self.player)?.body());
        let is_in_sight = world.cast_ray_any(muzzle, [600.0, 0.0], others)?;
        if is_in_sight {
            let shot = Body::dynamic().at(muzzle).velocity([3000.0, 0.0]).gravity_scale(0.0).bullet(true);
            world.add(shot.group(self.team).shape(Shape::ball(3.0).density(20.0)))?;
        }
        Ok(is_in_sight)
    }
}

fn main() -> Result<(), Error> {
    let mut world = World::with_settings(Settings::new().length_unit(TILE).gravity([0.0, GRAVITY]))?;
    let level = build_level(&mut world)?;
    let cargo = world.add(Body::dynamic().at([900.0, DECK - 14.0]).shape(Shape::cuboid([20.0, 14.0]).density(0.3)))?;
    let lamp = world.add(Body::dynamic().at([1150.0, DECK - 44.0]).shape(Shape::ball(8.0)))?;
    let cord = Joint::distance(level, lamp, [1150.0, DECK - 80.0], [1150.0, DECK - 44.0]);
    let cord = world.add(cord.break_force(3.0 * world.body(lamp)?.mass() * GRAVITY))?;

    let team = world.add(Group::new().ignore(true))?;
    let player = world.add(Character::new(Shape::capsule(14.0, 10.0)).at([48.0, FLOOR - 30.0]).group(team))?;
    let lift = world.add(Body::kinematic().at([752.0, FLOOR]).shape(block([-48.0, 0.0], [48.0, 8.0])))?;
    let mut game = Game { player, team, lift, is_lift_called: false, cue: 0, fall_speed: 0.0, deepest_wade: 0.0 };

    let (body, mut coins, mut splashes) = (world.character(player)?.body(), 0, 0);
    let mut drawn = world.body(body)?.position();
    for _frame in 0..144 * 16 {
        world.advance_with(1.0 / 144.0, |world, dt| game.update(world, dt))?;
        for event in world.events() {
            let [other, visitor] = event.bodies();
            if event.phase() == Phase::Begin && visitor == body {
                splashes += u32::from(event.interaction() == Interaction::Fluid);
                coins += u32::from(event.body_user_data()[0] == COIN && world.remove(other));
            }
        }
        // Interpolation moves the sprite a little in every frame, not a whole step's way in some.
        let sprite = world.interpolated_pose(body)?.position();
        assert!((sprite.x - drawn.x).abs() < 1.2 * RUN_SPEED / 144.0);
        drawn = sprite;
    }

    println!("{coins} coins, and waded {:.0}% deep", 100.0 * game.deepest_wade);
    assert_eq!((game.cue, coins, splashes), (SCRIPT.len(), 2, 1));
    assert!((0.5..0.65).contains(&game.deepest_wade), "28 of the player's 48 pixels were under water");
    assert!(world.body(cargo)?.position().x > 1025.0, "the crate was pushed ahead");
    assert!(world.joint(cord).is_err(), "the shot broke the lamp's cord");
    Ok(())
}

#[test]
fn the_script_plays_through_the_level() -> Result<(), Error> {
    main()
}
