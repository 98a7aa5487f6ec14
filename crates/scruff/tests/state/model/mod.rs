//! Long random sequences of every public call, with stale ids, extreme values and calls from inside callbacks.
//!
//! After each call the world must be valid, unchanged if the call was refused, and in step with a model of its ids
//! and open pairs. Now and then it gets a twin, by loading or restoring, which must answer every call alike.
//! `SCRUFF_SEEDS=100..2000` runs other seeds.

mod calls;
mod dice;
mod getters;
mod ledger;
mod levels;
mod ragdolls;
mod vehicles;

use crate::seeds::seeds;
use crate::support::*;
use calls::{Outcome, call, read, shown};
use dice::Dice;
use ledger::Ledger;
use scruff::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

const CALLS: usize = 700;

in_both_dimensions!(random_calls_keep_the_world_sound_and_its_twins_alike);

fn random_calls_keep_the_world_sound_and_its_twins_alike<D: Space>() -> Result<(), Error> {
    let failed: Vec<u64> = seeds(0..12).filter(|&seed| catch_unwind(|| play::<D>(seed).unwrap()).is_err()).collect();
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    Ok(())
}

/// A world, and what its listeners have heard.
struct Player<D: Dim> {
    world: World<D>,
    wildness: f32,
    /// Each with the seed that made it.
    listeners: Vec<(u64, ListenerId)>,
    heard: Arc<Mutex<Vec<String>>>,
}

impl<D: Space> Player<D> {
    fn new(world: World<D>, wildness: f32) -> Self {
        Self { world, wildness, listeners: Vec::new(), heard: Arc::default() }
    }

    /// Has `world` play on from here, with the same listeners.
    fn twin(&self, world: World<D>) -> Self {
        let mut twin = Self::new(world, self.wildness);
        self.listeners.iter().for_each(|&(seed, _)| twin.listen(seed));
        twin
    }

    /// Callbacks keep no state, which a snapshot would not hold: their dice come from what they are told.
    fn listen(&mut self, seed: u64) {
        let (dice, wildness, heard) = (&mut Dice::new(seed, 0.0), self.wildness, self.heard.clone());
        let kind = dice.one_in(2).then(|| dice.pick(Interaction::ALL));
        let precedence = dice.pick(&[0, 0, 1, i32::MIN, i32::MAX]);
        let dice_for = move |step: u64, id: u64| Dice::new(seed ^ step << 8 ^ id.rotate_left(24), wildness);
        let react = move |world: &mut World<D>, event: String, mut dice: Dice| {
            assert!(matches!(world.step(DT), Err(Error::InsideCallback { call: "step", .. })));
            let outcome = dice.one_in(12).then(|| call(world, &mut dice));
            heard.lock().unwrap().push(format!("{event} {outcome:?}"));
        };
        let id = match dice.below(6) {
            0 => self.world.listen_status(
                StatusListener::new(dice.pick(&[Status::Break, Status::Wake, Status::Sleep]))
                    .of([dice.tag(), Tag::ANY_JOINT])
                    .precedence(precedence),
                move |world, event| react(world, format!("{event:?}"), dice_for(event.step(), event.user_data())),
            ),
            1 | 2 => {
                let terms = PreListener::new(kind).between(dice.tag(), dice.selector()).precedence(precedence);
                self.world.listen_pre(dice.perhaps(2, terms, |terms, _| terms.pure(true)), move |world, pre| {
                    answer(world, pre, &mut dice_for(world.steps(), pre.arbiter().shapes()[1].to_bits()))
                })
            }
            _ => {
                let terms =
                    dice.pick(&[Listener::begin(kind), Listener::end(kind), Listener::ongoing(kind), Listener::hit()]);
                let terms = terms.while_asleep(dice.one_in(3)).precedence(precedence);
                self.world.listen(terms.between(dice.selector(), dice.tag()), move |world, event| {
                    let who = (event.interactors(), event.shapes(), event.shape_user_data(), event.body_user_data());
                    let told = format!(
                        "{:?}",
                        (who, event.point(), event.normal(), event.speed(), event.face(), event.arbiters())
                    );
                    react(world, told, dice_for(event.step(), event.shapes()[1].to_bits()));
                })
            }
        };
        self.listeners.push((seed, id));
    }

    fn take_turn(&mut self, seed: u64) -> (Outcome, Vec<String>) {
        let mut dice = Dice::new(seed, self.wildness);
        let outcome = if dice.one_in(40) {
            if self.listeners.len() > dice.below(6) {
                assert!(self.world.remove(self.listeners.remove(0).1));
            } else {
                self.listen(dice.bits());
            }
            Ok(String::new())
        } else {
            call(&mut self.world, &mut dice)
        };
        (outcome, std::mem::take(&mut self.heard.lock().unwrap()))
    }
}

fn answer<D: Space>(world: &World<D>, pre: &mut Pre<D>, dice: &mut Dice) -> Option<Answer> {
    _ = match dice.below(16) {
        0 => pre.set_friction(dice.number(0.0, 1.0)),
        1 => pre.set_restitution(dice.number(0.0, 1.0)),
        2 => pre.set_overlap(dice.number(0.0, 1.0)),
        3 => pre.set_centroid(dice.place::<D>()),
        4 => read(world, dice).map(drop),
        5 => pre.set_max_impulse(dice.number(0.0, 2.0)),
        _ => Ok(()),
    };
    (!dice.one_in(5)).then(|| dice.pick(&[Answer::Accept, Answer::Ignore, Answer::AcceptOnce, Answer::IgnoreOnce]))
}

fn play<D: Space>(seed: u64) -> Result<(), Error> {
    let mut dice = Dice::new(seed, 0.0);
    let mut player = Player::new(World::<D>::new(), [0.0, 0.01, 0.04, 0.15][seed as usize % 4]);
    player.world.add(Body::fixed().shape(Shape::half_space(xy::<D>(0.0, 1.0))))?;
    let (mut ledger, mut twin) = (Ledger::default(), None);
    for turn in 0..CALLS {
        if dice.one_in(25) {
            twin = Some(player.twin(copy_of(&player.world, twin.take(), &mut dice)?));
        }
        // A calm spell lets bodies fall asleep.
        let turn_seed = (!dice.one_in(150)).then(|| dice.bits());
        let checked = catch_unwind(AssertUnwindSafe(|| match turn_seed {
            Some(turn_seed) => check_turn(&mut player, twin.as_mut(), &mut ledger, turn_seed),
            None => check_calm(&mut player, twin.as_mut(), &mut ledger),
        }));
        assert!(checked.is_ok(), "seed {seed}, call {turn}");
    }
    Ok(())
}

fn copy_of<D: Space>(world: &World<D>, former: Option<Player<D>>, dice: &mut Dice) -> Result<World<D>, Error> {
    let mut rebuilt = World::<D>::from_bytes(&without_caches(world.to_bytes()))?;
    assert_eq!((rebuilt.validate(), rebuilt.first_difference(world)), (Ok(()), None));
    rebuilt.step(DT)?;
    assert_eq!(rebuilt.validate(), Ok(()));
    match former.filter(|_| dice.one_in(4)) {
        Some(Player { world: mut used, listeners, .. }) => {
            listeners.into_iter().for_each(|(_, id)| _ = used.remove(id));
            let mut snapshot = used.snapshot();
            world.snapshot_into(&mut snapshot);
            used.restore(&snapshot).map(|()| used)
        }
        None if dice.one_in(6) => Ok(world.fork()),
        None if dice.one_in(6) => Ok(World::from_snapshot(&world.snapshot())),
        None => Ok(World::from_bytes(&world.to_bytes())?),
    }
}

fn check_turn<D: Space>(player: &mut Player<D>, twin: Option<&mut Player<D>>, ledger: &mut Ledger, seed: u64) {
    let (before, steps) = (player.world.to_bytes(), player.world.steps());
    let (outcome, heard) = player.take_turn(seed);
    if let Err(error) = &outcome {
        assert!(player.world.to_bytes() == before, "the world changed, though the call was refused: {error}");
    }
    let stepped = player.world.steps() > steps;
    check_world(&player.world, &before, ledger, stepped);
    if let Some(twin) = twin {
        let (twin_outcome, twin_heard) = twin.take_turn(seed);
        assert_eq!(format!("{twin_outcome:?}"), format!("{outcome:?}"));
        assert_eq!(twin_heard, heard);
        check_twin(&player.world, &twin.world, stepped);
    }
}

fn listing<D: Dim>(world: &World<D>) -> String {
    let line = |body: BodyRef<D>| {
        let is_character = world.characters().any(|character| character.body() == body.id());
        let motion = (body.position(), body.rotation(), body.velocity(), body.angular_velocity());
        let shapes = Vec::from_iter(body.shapes().flat_map(|id| world.shape(id)).map(|shape| shape.geometry().name()));
        format!("  {}: {:?} {motion:?}\n", body.id(), (body.body_type(), is_character, body.is_asleep(), shapes))
    };
    world.bodies().map(line).collect()
}

fn check_calm<D: Space>(player: &mut Player<D>, mut twin: Option<&mut Player<D>>, ledger: &mut Ledger) {
    for _ in 0..60 {
        let before = player.world.to_bytes();
        player.world.step(2.0 * DT).unwrap();
        check_world(&player.world, &before, ledger, true);
        let heard = std::mem::take(&mut *player.heard.lock().unwrap());
        if let Some(twin) = &mut twin {
            twin.world.step(2.0 * DT).unwrap();
            assert_eq!(std::mem::take(&mut *twin.heard.lock().unwrap()), heard);
            check_twin(&player.world, &twin.world, true);
        }
    }
}

fn check_world<D: Dim>(world: &World<D>, before: &[u8], ledger: &mut Ledger, stepped: bool) {
    let mut events = world.events().into_iter().filter(|_| stepped);
    let unsound = events
        .find(|event| shown((event.point(), event.normal(), event.speed())).contains("NaN"))
        .map(|event| format!("a NaN in {event:?}"));
    if let Some(fault) = world.validate().err().map(|fault| fault.to_string()).or(unsound) {
        panic!("{fault}\nbefore:\n{}after:\n{}", listing(&World::<D>::from_bytes(before).unwrap()), listing(world));
    }
    ledger.follow_ids(world);
    if stepped {
        ledger.follow_events(world);
    }
}

fn check_twin<D: Dim>(world: &World<D>, twin: &World<D>, stepped: bool) {
    assert_eq!((twin.validate(), twin.first_difference(world)), (Ok(()), None));
    if stepped {
        assert_eq!((twin.events(), twin.status_events()), (world.events(), world.status_events()));
    }
}
