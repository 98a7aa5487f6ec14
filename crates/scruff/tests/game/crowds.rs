//! Characters among each other.

use crate::support::*;
use scruff::*;
use scruff_math::Vect;

struct Throng<D: Dim> {
    world: World<D>,
    ids: Vec<CharacterId>,
    /// Whether each call moves one character, and not all of them.
    one_by_one: bool,
}

impl<D: Dim> Throng<D> {
    /// Each has its x, its z and its mass.
    fn new(people: impl IntoIterator<Item = [f32; 3]>, one_by_one: bool) -> Result<Self, Error> {
        let mut world = World::new();
        world.add(Body::fixed().shape(slope(0.0, 0.0)))?;
        let add =
            |[x, z, mass]: [f32; 3]| world.add(Character::new(capsule()).at(xyz::<D>([x, STANDING, z])).mass(mass));
        Ok(Self { ids: people.into_iter().map(add).collect::<Result<_, _>>()?, world, one_by_one })
    }

    fn at(&self, index: usize) -> Vect<D> {
        self.world.character(self.ids[index]).unwrap().position().into()
    }

    /// Gives how many moves ended crushed.
    fn run(&mut self, ticks: u32, velocity: impl Fn(usize, Vect<D>) -> Vect<D>) -> Result<usize, Error> {
        let mut crushed = 0;
        for _ in 0..ticks {
            let travel = |index: usize| velocity(index, self.at(index)) * DT - Vect::<D>::axis(1) * 0.01;
            let travels: Vec<_> = self.ids.iter().enumerate().map(|(index, &id)| (id, travel(index))).collect();
            for travels in travels.chunks(if self.one_by_one { 1 } else { travels.len() }) {
                crushed +=
                    self.world.move_characters(travels.to_vec(), DT)?.iter().filter(|moved| moved.crushed).count();
            }
            self.world.step(DT)?;
        }
        self.world.validate().unwrap();
        Ok(crushed)
    }
}

fn a_wall_pushes_a_queue_and_crushes_it_only_against_another<D: Dim>() -> Outcome {
    for one_by_one in [false, true] {
        let mut throng = Throng::<D>::new([0.0, 1.0, 2.0, 3.0].map(|x| [x, 0.0, 80.0]), one_by_one)?;
        throng.world.add(Body::kinematic().velocity(xy::<D>(1.0, 0.0)).shape(slab([-2.0, -1.0], [0.0, 3.0])))?;
        throng.world.add(Body::fixed().shape(slab([7.0, 8.0], [0.0, 3.0])))?;
        assert_eq!(throng.run(300, |_, _| Linear::zero())?, 0);
        (0..4).for_each(|index| assert_near(throng.at(index)[0], 4.0 + SKIN + RADIUS * (2 * index + 1) as f32, 0.02));
        assert!(throng.run(70, |_, _| Linear::zero())? > 0);
        assert!((0..4).all(|index| throng.at(index)[0] < 7.0));
    }
    Ok(())
}

fn the_heavier_wins_a_shoving_match<D: Dim>() -> Outcome {
    for (one_by_one, mass) in [(false, 80.0), (false, 240.0), (true, 80.0), (true, 240.0)] {
        let mut throng = Throng::<D>::new([[-1.0, 0.0, mass], [1.0, 0.0, 80.0]], one_by_one)?;
        let towards = |index: usize, _| Vect::<D>::axis(0) * [2.0, -2.0][index];
        assert_eq!(throng.run(60, towards)?, 0);
        let before = throng.at(0)[0];
        assert_eq!(throng.run(60, towards)?, 0);
        assert_near(throng.at(0)[0] - before, if mass > 80.0 { 2.0 } else { 0.0 }, 0.05);
        assert_near(throng.at(1)[0] - throng.at(0)[0], 2.0 * RADIUS, 0.02);
    }
    Ok(())
}

fn a_file_marches_at_full_speed_in_any_order<D: Dim>() -> Outcome {
    for (one_by_one, speed) in [(false, 4.0), (true, 4.0), (true, -4.0)] {
        let mut throng = Throng::<D>::new((0..10).map(|place| [0.62 * place as f32, 0.0, 80.0]), one_by_one)?;
        throng.run(120, |_, _| Vect::<D>::axis(0) * speed)?;
        (0..10).for_each(|place| assert_near(throng.at(place)[0], 0.62 * place as f32 + 2.0 * speed, 0.1));
    }
    Ok(())
}

fn a_packed_crowd_keeps_its_distance_with_the_same_bits_on_any_threads<D: Dim>() -> Outcome {
    let (columns, count) = if D::DIM == 2 { (24, 24) } else { (10, 100) };
    let place = |index: usize| [index % columns, index / columns].map(|at| 0.8 * (at as f32 - 0.5 * columns as f32));
    let hashes = [1, 2, 5].map(|threads| {
        let mut throng = Throng::<D>::new((0..count).map(place).map(|[x, z]| [x, z, 80.0]), false).unwrap();
        throng.world.set_threads(threads);
        let inward = |_, at: Vect<D>| (Vect::<D>::axis(1) * at[1] - at).capped(1.5);
        assert_eq!(throng.run(240, inward), Ok(0));
        for first in 0..count {
            assert_near(throng.at(first)[1], STANDING, 0.01);
            assert!((0..first).all(|second| (throng.at(first) - throng.at(second)).length() > 2.0 * RADIUS - 0.05));
        }
        throng.world.state_hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
    Ok(())
}

fn a_bad_move_in_a_crowd_moves_nobody<D: Dim>() -> Outcome {
    let Throng { mut world, ids, .. } = Throng::<D>::new([0.0, 2.0, 4.0].map(|x| [x, 0.0, 80.0]), false)?;
    world.remove(ids[2]);
    let (hash, fine) = (world.state_hash(), (ids[0], xy::<D>(0.1, 0.0)));
    assert_eq!(world.move_characters([fine, fine], DT), Err(Error::MovedTwice(ids[0])));
    assert_eq!(world.move_characters([fine, (ids[2], fine.1)], DT), Err(Error::StaleCharacter(ids[2])));
    let refused = world.move_characters([fine, (ids[1], xy::<D>(f32::NAN, 0.0))], DT);
    assert!(matches!(refused, Err(Error::OutOfRange { name: "travel", .. })));
    assert_eq!(world.state_hash(), hash);
    Ok(())
}

in_both_dimensions!(
    a_wall_pushes_a_queue_and_crushes_it_only_against_another,
    the_heavier_wins_a_shoving_match,
    a_file_marches_at_full_speed_in_any_order,
    a_packed_crowd_keeps_its_distance_with_the_same_bits_on_any_threads,
    a_bad_move_in_a_crowd_moves_nobody
);
