//! Moving characters: working out their walks in parallel, letting pre listeners open the way, and applying them.

use super::ground::{Ground, ground_of, wake_ground};
use super::momentum::Effort;
use super::surroundings::{Surroundings, Touch};
use super::walk::{MAX_TOUCHES, Walk};
use crate::base::{Dim, Error, ShapeId, check};
use crate::ccd::Impact;
use crate::edit::{Editor, View};
use crate::events::{Audience, Questions};
use crate::query::Hit;
use crate::store::{Bump, CharacterRecord, Store};
use scruff_math::prelude::*;
use scruff_math::{Simd, Vect};
use scruff_tasks::Scheduler;

/// Characters that are worth handing to another thread.
pub(super) const GRAIN: usize = 4;

/// The most shapes that pre listeners let one move through. Any more stop it.
const MAX_PASSAGES: usize = 64;

/// What came of a character's move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Movement<D: Dim> {
    /// How far it really moved (m).
    pub moved: D::Point,
    /// What it now stands on.
    pub ground: Option<Ground<D>>,
    /// Whether something above it cut its rise short.
    pub hit_ceiling: bool,
    /// Whether it is inside something, with no way out.
    pub crushed: bool,
    hits: [Option<Hit<D>>; MAX_TOUCHES],
}

impl<D: Dim> Movement<D> {
    /// Whether it now stands on something.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// The first eight surfaces that it ran into, in that order. Each one's distance is from where the move began,
    /// and its fraction is that distance's share of the travel that was asked for.
    ///
    /// The next step begins a collision with each that it did not touch already.
    pub fn hits(&self) -> impl Iterator<Item = &Hit<D>> {
        self.hits.iter().flatten()
    }
}

/// The world that characters move in. It is borrowed anew after each call of a pre listener.
pub(crate) trait Venue<D: Dim>: Audience<D> {
    fn venue_parts(&mut self) -> (Editor<'_, D>, &mut Scheduler, Simd);
}

/// One character's move.
#[derive(Clone, Copy)]
struct Move<D: Dim> {
    character: u32,
    travel: Vect<D>,
    effort: Effort<D>,
    walk: Walk<D>,
    dropping: Option<ShapeId>,
}

/// The moves of one call. It holds nothing from one to the next.
#[derive(Default)]
pub(crate) struct Crowd<D: Dim> {
    moves: Vec<Move<D>>,
    sorted: Vec<u32>,
    questions: Questions<D>,
    /// What pre listeners have let characters through, each after its move's place.
    passages: Vec<(usize, Touch<D>)>,
    passed: Vec<u32>,
}

impl<D: Dim> Crowd<D> {
    /// Moves each character by its travel among the others as they were before, and reports the moves in that order.
    pub fn walk(
        &mut self,
        venue: &mut impl Venue<D>,
        travels: &[(u32, Vect<D>)],
        dt: f32,
        report: &mut dyn FnMut(Movement<D>),
    ) -> Result<(), Error> {
        let (editor, scheduler, simd) = venue.venue_parts();
        let view = editor.view();
        self.list(view.store, travels, dt)?;
        scheduler.for_chunks(&mut self.moves, GRAIN, |_, moves| {
            moves.iter_mut().for_each(|planned| planned.plan(view, simd, &[], dt));
        });
        self.moves.iter().try_for_each(|planned| planned.check(view))?;
        self.passages.clear();
        if self.questions.may_ignore(venue) {
            (0..self.moves.len()).for_each(|place| self.open_the_way(venue, place, dt));
        }

        let (mut editor, ..) = venue.venue_parts();
        // Gaps are those at the start of the step, so they are noted before anyone has moved.
        for (place, touch) in &self.passages {
            self.moves[*place].note(&mut editor, touch, dt);
        }
        for planned in &self.moves {
            planned.walk.touches.iter().flatten().for_each(|touch| planned.note(&mut editor, touch, dt));
        }
        self.moves.iter().for_each(|planned| report(planned.apply(&mut editor, dt)));
        Ok(())
    }

    fn list(&mut self, store: &Store<D>, travels: &[(u32, Vect<D>)], dt: f32) -> Result<(), Error> {
        self.moves.clear();
        self.sorted.clear();
        for &(character, travel) in travels {
            check::vector("travel", travel)?;
            store.check_kinematic(character)?;
            store.check_enabled(store.character(character).body)?;
            let (effort, walk, dropping) = Default::default();
            self.moves.push(Move { character, travel, effort, walk, dropping });
            self.sorted.push(character);
        }
        check::step_length(dt)?;
        self.sorted.sort_unstable();
        let repeated = self.sorted.windows(2).find(|pair| pair[0] == pair[1]);
        repeated.map_or(Ok(()), |pair| Err(Error::MovedTwice(store.character_id(pair[0]))))
    }

    /// Asks about each shape that a move meets anew, and plans it again without those that are ignored.
    fn open_the_way(&mut self, venue: &mut impl Venue<D>, place: usize, dt: f32) {
        let Self { moves, questions, passages, passed, .. } = self;
        passed.clear();
        while passed.len() < MAX_PASSAGES {
            let (editor, _, simd) = venue.venue_parts();
            let around = Surroundings { passed, ..Surroundings::of(editor.view(), simd, moves[place].character) };
            let (origin, own) = (around.origin, around.character.shape);
            let inside = around.intruder(Linear::zero(), 0.0).map(|(_, touch)| touch);
            let is_ignored = |touch: &Touch<D>| {
                let (shapes, pairs) = ([touch.shape, own], &*venue.lend().pairs);
                // The last step has asked about those that were together in it.
                !pairs.find(shapes).is_some_and(|pair| pairs.state(pair).is_together())
                    && questions.ignores_impact(venue, &Impact::at(shapes, origin + touch.point, touch.normal))
            };
            let Some(touch) =
                inside.into_iter().chain(moves[place].walk.touches.into_iter().flatten()).find(is_ignored)
            else {
                return;
            };
            passed.push(touch.shape);
            let ((editor, ..), mut onward) = (venue.venue_parts(), moves[place]);
            onward.plan(editor.view(), simd, passed, dt);
            // The answers are kept, so it is too late to refuse a way that leads out of the world.
            if onward.check(editor.view()).is_err() {
                return;
            }
            passages.push((place, touch));
            moves[place] = onward;
        }
    }
}

impl<D: Dim> Move<D> {
    fn plan(&mut self, view: View<'_, D>, simd: Simd, passed: &[u32], dt: f32) {
        let around = Surroundings { passed, dt, ..Surroundings::of(view, simd, self.character) };
        self.effort = Effort::of(view.store, around.character, self.travel / dt, dt);
        let travel = self.travel + (self.effort.lag + self.effort.regained) * dt;
        let nearby = around.survey(travel.length() + 4.0 * around.skin);
        self.walk = Surroundings { nearby: nearby.as_ref(), ..around }.walk(travel);
        let is_dropping = around.character.dropping.is_some() && self.walk.footing.is_none();
        self.dropping = is_dropping.then(|| around.platform_level_with(self.walk.offset)).flatten();
    }

    fn check(&self, View { store, solver, .. }: View<'_, D>) -> Result<(), Error> {
        let origin = solver.body(store.character(self.character).body).pose.position;
        check::vector("position", origin + self.walk.offset).map(drop)
    }

    /// Keeps a touch for the next step, which makes a contact of it.
    fn note(&self, editor: &mut Editor<'_, D>, touch: &Touch<D>, dt: f32) {
        let store = editor.view().store;
        let pending = store.character(self.character).pending;
        let other = store.body(store.shape(touch.shape).body).character;
        let closed = other.map_or(Linear::zero(), |other| store.character(other).pending) - pending - touch.offset;
        let bump = Bump {
            shape: store.shape_id(touch.shape),
            arm: touch.point + pending,
            normal: touch.normal,
            distance: closed.dot(touch.normal).at_least(0.0),
            speed: (-self.travel.dot(touch.normal) / dt).at_least(0.0),
        };
        let bumps = &mut editor.character_mut(self.character).motion.bumps;
        if let Some(slot) = bumps.iter_mut().find(|slot| slot.is_none_or(|other| other.shape == bump.shape)) {
            slot.get_or_insert(bump);
        }
    }

    fn apply(&self, editor: &mut Editor<'_, D>, dt: f32) -> Movement<D> {
        let Walk { offset, footing, touches, hit_ceiling, crushed, .. } = self.walk;
        let before = *editor.view().store.character(self.character);
        let origin = editor.view().solver.body(before.body).pose.position;
        let (motion, dropping) = (self.effort.after(editor.view(), &before, &self.walk, dt), self.dropping);
        let after = CharacterRecord { pending: before.pending + offset, footing, dropping, crushed, motion, ..before };
        *editor.character_mut(self.character) = after;
        shift_character(editor, before.body, offset);
        wake_ground(editor, &before, &after);
        let hits = touches.map(|touch| touch.map(|touch| hit_of(editor.view().store, &touch, origin, self.travel)));
        let (ground, crushed) = (ground_of(editor.view(), &after), after.is_crushed());
        Movement { moved: offset.into(), ground, hit_ceiling, crushed, hits }
    }
}

/// Moves a character's body at once, and wakes nothing.
pub(super) fn shift_character<D: Dim>(editor: &mut Editor<'_, D>, body: u32, by: Vect<D>) {
    if by == Linear::zero() {
        return;
    }
    let state = editor.motion_mut(body);
    state.displace(by, state.pose.rotation, Linear::zero());
    editor.refit(body);
    editor.invalidate_pairs(body);
}

fn hit_of<D: Dim>(store: &Store<D>, touch: &Touch<D>, origin: Vect<D>, travel: Vect<D>) -> Hit<D> {
    let distance = touch.offset.length();
    Hit {
        shape: store.shape_id(touch.shape),
        body: store.body_id(store.shape(touch.shape).body),
        fraction: (distance * travel.length().inverse_or_zero()).at_most(1.0),
        distance,
        point: (origin + touch.point).into(),
        normal: touch.normal.into(),
        face: touch.face,
    }
}
