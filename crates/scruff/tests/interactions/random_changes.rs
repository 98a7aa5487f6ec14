//! Random changes to a small, crowded world. After every step, the pairs that listeners have heard begin and not
//! end must be those of the model, at every level.

use crate::model::{self, Meeting};
use crate::support::*;
use fastrand::Rng;
use scruff::*;
use std::collections::BTreeSet;

in_both_dimensions!(events_among_pinned_bodies_match_the_model, every_begin_among_moving_bodies_has_one_end);

const SEEDS: u64 = 5;
const ROUNDS: usize = 120;
/// Balls on a grid of 1 m overlap their four neighbours, and are well clear of the rest.
const RADIUS: f32 = 0.6;

fn events_among_pinned_bodies_match_the_model<D: Planar>() -> Outcome {
    (0..SEEDS).try_for_each(|seed| Trial::<D>::new(seed, true)?.run())
}

fn every_begin_among_moving_bodies_has_one_end<D: Planar>() -> Outcome {
    (0..SEEDS).try_for_each(|seed| Trial::<D>::new(seed, false)?.run())
}

/// Makes the changes, between steps and from inside callbacks.
struct Meddler {
    rng: Rng,
    /// Whether bodies stay on the grid, so that the model knows what overlaps.
    pinned: bool,
    /// Whether a callback has changed the world since the step's events were made.
    meddled: bool,
}

impl Meddler {
    fn pick<T>(&mut self, items: impl Iterator<Item = T>) -> Option<T> {
        self.rng.choice(items.collect::<Vec<_>>())
    }

    fn maybe<T>(&mut self, items: impl Iterator<Item = T>) -> Option<T> {
        self.pick(items).filter(|_| self.rng.u8(..4) > 0)
    }

    fn place<D: Planar>(&mut self, reach: i8) -> D::Point {
        D::xy(self.rng.i8(-reach..=reach).into(), self.rng.i8(0..=reach).into())
    }

    fn filter(&mut self) -> InteractionFilter {
        let filter = InteractionFilter::default();
        Interaction::ALL
            .iter()
            .copied()
            .fold(filter, |filter, kind| filter.with(kind, self.rng.u8(1..8), self.rng.u8(1..8) | self.rng.u8(..8)))
    }

    fn fluid<D: Dim>(&mut self) -> Option<Fluid<D>> {
        (self.rng.u8(..3) == 0).then_some(Fluid::WATER)
    }

    fn shape<D: Planar>(&mut self) -> Shape<D> {
        let shape = if self.pinned || self.rng.bool() { Shape::ball(RADIUS) } else { cube() };
        let shape = shape.at(self.place::<D>(1)).sensor(self.rng.u8(..4) == 0).filter(self.filter());
        self.fluid().into_iter().fold(shape, Shape::fluid)
    }

    fn body_type(&mut self) -> BodyType {
        [BodyType::Static, BodyType::Kinematic].get(self.rng.usize(..5)).copied().unwrap_or(BodyType::Dynamic)
    }

    fn change<D: Planar>(&mut self, world: &mut World<D>) {
        let result = match self.rng.u8(..10) {
            0..4 => self.change_body(world),
            4..7 => self.change_shape(world),
            7..9 => self.change_compound(world),
            _ => self.change_group(world),
        };
        assert!(
            matches!(
                result,
                Ok(())
                    | Err(Error::CompoundCycle(_)
                        | Error::GroupCycle(_)
                        | Error::StaleGroup(_)
                        | Error::JointOnOneBody(_))
            ),
            "{result:?}"
        );
    }

    fn change_body<D: Planar>(&mut self, world: &mut World<D>) -> Outcome {
        let crowded = world.bodies().count() > self.rng.usize(4..14);
        let Some(id) = self.pick(world.bodies().map(|body| body.id())).filter(|_| crowded) else {
            let body = Body::new(self.body_type()).at(self.place::<D>(2)).shapes([self.shape(), self.shape()]);
            return world.add(if self.pinned { body.locks(Locks::all()) } else { body }).map(drop);
        };
        let compound = self.maybe(world.compounds().map(|compound| compound.id()));
        let (other, group) = (
            self.pick(world.bodies().map(|body| body.id())).unwrap_or(id),
            self.maybe(world.groups().map(|group| group.id())),
        );
        let (joint, at) = (self.pick(world.joints().map(|joint| joint.id())), world.body(id)?.position());
        match self.rng.u8(..12) {
            0 | 1 => assert!(world.remove(id)),
            2 | 3 => world.body_mut(id)?.set_position(self.place::<D>(2))?,
            4 | 5 => world.body_mut(id)?.set_compound(compound)?,
            6 => world.body_mut(id)?.set_body_type(self.body_type())?,
            7 => world.body_mut(id)?.set_group(group)?,
            8 => _ = world.add(Joint::spherical(id, other, at).collide(self.rng.bool()))?,
            9 => joint.into_iter().for_each(|joint| assert!(world.remove(joint))),
            _ if self.pinned || world.body(id)?.body_type() != BodyType::Dynamic => world.body_mut(id)?.wake(),
            _ => world.body_mut(id)?.set_velocity(D::xy(60.0 * self.rng.f32() - 30.0, -30.0 * self.rng.f32()))?,
        }
        Ok(())
    }

    fn change_shape<D: Planar>(&mut self, world: &mut World<D>) -> Outcome {
        let Some(id) = self.pick(world.shapes().map(|shape| shape.id())) else { return Ok(()) };
        let (body, group) = (world.shape(id)?.body(), self.maybe(world.groups().map(|group| group.id())));
        match self.rng.u8(..7) {
            0 => assert!(world.remove(id)),
            1 => _ = world.add_shape(body, self.shape())?,
            2 => world.shape_mut(id)?.set_sensor(self.rng.bool())?,
            3 => world.shape_mut(id)?.set_fluid(self.fluid())?,
            4 => world.shape_mut(id)?.set_filter(self.filter())?,
            5 => world.shape_mut(id)?.set_group(group)?,
            _ => world.shape_mut(id)?.set_local_pose(Pose::at(self.place::<D>(1)))?,
        }
        Ok(())
    }

    fn change_compound<D: Planar>(&mut self, world: &mut World<D>) -> Outcome {
        let enough = world.compounds().count() > self.rng.usize(1..6);
        let Some(id) = self.pick(world.compounds().map(|compound| compound.id())).filter(|_| enough) else {
            return world.add(Compound::new()).map(drop);
        };
        let (parent, group) = (
            self.maybe(world.compounds().map(|compound| compound.id())),
            self.maybe(world.groups().map(|group| group.id())),
        );
        match self.rng.u8(..9) {
            0 => assert!(world.remove(id)),
            1 => world.compound_mut(id)?.break_apart(),
            2 if world.bodies().count() < 10 => _ = world.compound_mut(id)?.copy()?,
            3 => world.compound_mut(id)?.translate(self.place::<D>(1))?,
            4 => world.compound_mut(id)?.set_group(group)?,
            _ => world.compound_mut(id)?.set_parent(parent)?,
        }
        Ok(())
    }

    fn change_group<D: Planar>(&mut self, world: &mut World<D>) -> Outcome {
        let (parent, enough) = (self.maybe(world.groups().map(|group| group.id())), world.groups().count() > 2);
        match (self.pick(world.groups().map(|group| group.id())).filter(|_| enough), self.rng.u8(..4)) {
            (None, _) => {
                world.add(parent.into_iter().fold(Group::new(), Group::parent).ignore(self.rng.bool())).map(drop)
            }
            (Some(id), 0) => world.remove(id).then_some(()).ok_or_else(|| panic!("{id} was there")),
            (Some(id), 1) => world.group_mut(id)?.set_parent(parent),
            (Some(id), _) => world.group_mut(id)?.set_ignore(self.rng.bool()),
        }
    }
}

impl<D: Planar> Handler<D> for Meddler {
    fn event(&mut self, world: &mut World<D>, _: &Event<D>) {
        if self.rng.u8(..40) == 0 {
            self.meddled = true;
            self.change(world);
        }
    }

    fn pre_listener(&self) -> Option<PreListener> {
        Some(PreListener::new(None).between(ANY_LEVEL, Tag::ANY_COMPOUND).pure(true))
    }

    fn pre(&mut self, _: &World<D>, _: &mut Pre<D>) -> Option<Answer> {
        let answers = [Answer::Accept, Answer::AcceptOnce, Answer::Ignore, Answer::IgnoreOnce];
        self.maybe(answers.into_iter())
    }
}

struct Trial<D: Dim> {
    seed: u64,
    world: World<D>,
    meddler: Meddler,
    heard: Log<(Phase, Meeting)>,
    /// What listeners have heard begin and not end.
    open: BTreeSet<Meeting>,
    /// The same, from the world's list of events.
    listed: BTreeSet<Meeting>,
    begins: usize,
}

impl<D: Planar> Trial<D> {
    fn new(seed: u64, pinned: bool) -> Result<Self, Error> {
        let (mut world, heard) = (earth::<D>()?, Log::new());
        if !pinned {
            world.add(ground())?;
        }
        for kind in Interaction::ALL.iter().copied().map(Some).chain([None]) {
            for listener in [Listener::begin(kind), Listener::end(kind), Listener::ongoing(kind).while_asleep(true)] {
                let heard = heard.share();
                world.listen(listener.between(ANY_LEVEL, ANY_LEVEL), move |_, event| {
                    assert_eq!(event.arbiters().is_empty(), event.phase() == Phase::End);
                    heard.push((event.phase(), (event.interactors(), kind)));
                });
            }
        }
        let meddler = Meddler { rng: Rng::with_seed(seed), pinned, meddled: false };
        Ok(Self { seed, world, meddler, heard, open: BTreeSet::new(), listed: BTreeSet::new(), begins: 0 })
    }

    fn run(mut self) -> Outcome {
        for _ in 0..ROUNDS {
            for _ in 0..self.meddler.rng.usize(..6) {
                self.meddler.change(&mut self.world);
                assert_eq!(self.world.validate(), Ok(()), "{}", self.place());
            }
            // Long steps let pinned bodies fall asleep between changes.
            let dt = if self.meddler.pinned { 0.2 } else { DT };
            (0..self.meddler.rng.usize(1..4)).try_for_each(|_| self.step(dt))?;
        }
        self.world.clear();
        self.step(DT)?;
        assert!(self.open.is_empty() && self.listed.is_empty() && self.begins > 100, "{}", self.place());
        Ok(())
    }

    fn place(&self) -> String {
        format!("seed {}, step {}", self.seed, self.world.steps())
    }

    fn step(&mut self, dt: f32) -> Outcome {
        self.world.step_with(dt, &mut self.meddler)?;
        let place = self.place();
        assert_eq!(self.world.validate(), Ok(()), "{place}");

        let mut ongoing = BTreeSet::new();
        for (phase, meeting) in self.heard.take() {
            self.begins += usize::from(phase == Phase::Begin);
            let is_news =
                if phase == Phase::Ongoing { ongoing.insert(meeting) } else { follow(&mut self.open, phase, meeting) };
            assert!(is_news, "{place}: a second {phase:?} of {meeting:?}");
        }
        for event in self.world.events().into_iter().filter(|event| event.phase() != Phase::Hit) {
            let [a, b] = event.interactors();
            let meeting = ([a.min(b), a.max(b)], Some(event.interaction()));
            assert!(follow(&mut self.listed, event.phase(), meeting), "{place}: {event:?} is listed twice");
        }
        assert_same(&self.open, &ongoing, &place);
        let mut between_shapes = self.open.clone();
        between_shapes.retain(|meeting| matches!(meeting, ([_, Interactor::Shape(_)], Some(_))));
        assert_same(&between_shapes, &self.listed, &place);

        if !std::mem::take(&mut self.meddler.meddled) {
            assert_same(&self.open, &model::meetings(&self.world, |a, b| self.touch(a, b)), &place);
        }
        Ok(())
    }

    fn touch(&self, a: ShapeRef<D>, b: ShapeRef<D>) -> bool {
        if self.meddler.pinned {
            (D::flat(a.pose().position()) - D::flat(b.pose().position())).norm() < 2.0 * RADIUS
        } else {
            self.listed.iter().any(|(shapes, _)| *shapes == pair(a.id(), b.id()))
        }
    }
}

/// Opens or closes a meeting, and says whether that was due.
fn follow(open: &mut BTreeSet<Meeting>, phase: Phase, meeting: Meeting) -> bool {
    if phase == Phase::Begin { open.insert(meeting) } else { open.remove(&meeting) }
}

#[track_caller]
fn assert_same(heard: &BTreeSet<Meeting>, expected: &BTreeSet<Meeting>, place: &str) {
    assert!(heard == expected, "{place}: extra {:?}, missing {:?}", heard - expected, expected - heard);
}
