//! Takes a step again for a *party* of small islands, in *spans* that each end where the contacts cease to be right.
//!
//! ```text
//!  rewind ─► collide ─► solve a span ─► sweep it ─┬─► all is well: book it, and go on from its end
//!     ▲                      ▲                    ├─► an impact, or a contact that has gone stale: shorten it
//!     │                      └────────────────────┘
//!     └─────────────── an impact with another small island: recruit that
//! ```

use super::impact::{Crossing, Impact, ImpactSearch, SweptBody};
use super::ledger::Ledger;
use super::roster::Roster;
use super::stop::{rewind, stop_at};
use crate::base::Dim;
use crate::contact::{NarrowScratch, Touches, decide};
use crate::edit::{Editor, Lent};
use crate::island::LinkScratch;
use scruff_broadphase::Classes;
use scruff_filter::Interaction;
use scruff_math::Simd;
use scruff_math::prelude::*;
use scruff_solver::{BodyState, ConstraintKind, Findings, Party, Reaction};

/// The most spans in a step. The last takes all that is left, and bodies stop at their impacts in it.
const MAX_SPANS: u32 = 48;

/// The most times that one span is shortened.
const MAX_TRIES: u32 = 6;

/// An impact within this share of the step is one that the span's contacts have failed to prevent.
const NO_PROGRESS: f32 = 1e-4;

/// A span in which a contact goes stale is cut to this share, but to no less than [`LEAST_STRIDE`] of the step.
const SHORTENING: f32 = 0.4;
const LEAST_STRIDE: f32 = 1.0 / 32.0;

#[derive(Default)]
pub(crate) struct Retake<D: Dim> {
    pub(super) roster: Roster<D>,
    pub(super) ledger: Ledger<D>,
    pub(super) crossings: Vec<Crossing>,
    /// Bodies whose numbers ceased to be finite.
    pub(super) failed: Vec<u32>,
    /// The party's collisions and fluids, among its own bodies and with those that are not dynamic.
    pairs: Vec<u32>,
    /// The kinematic bodies that act on it, as they are at the step's end.
    drivers: Vec<(u32, BodyState<D>)>,
    /// By joint of the party, its load so far.
    reactions: Vec<Reaction<D>>,
    /// The share of the step that is done, and the longest that the next span may be.
    time: f32,
    stride: f32,
    spans: u32,
    party: Party<D>,
    impacts: Vec<(u32, Impact<D>)>,
    span_crossings: Vec<Crossing>,
    near: Vec<[u32; 2]>,
    narrow: NarrowScratch<D>,
    link: LinkScratch,
}

impl<D: Dim> Retake<D> {
    /// Adds the islands of `bodies` to the party, and starts its step anew. It says so if they are too large for that.
    pub(super) fn begin(&mut self, editor: &mut Editor<'_, D>, bodies: [u32; 2]) -> bool {
        if !self.roster.recruit(editor.view(), bodies) {
            return false;
        }
        self.roster.rewind(editor);
        let (Lent { store, solver, pairs, .. }, roster) = (editor.lend(), &self.roster);
        self.ledger.open(pairs, |body| roster.is_member(body));
        self.crossings.retain(|crossing| !roster.is_member(crossing.body));
        for shape in roster.bodies.iter().flat_map(|&body| store.active_shapes(body)) {
            let mut cursor = pairs.cursor(shape);
            while let Some(pair) = cursor.next(pairs) {
                let touching = f32::from(pairs.state(pair).touching);
                pairs.contacts_of(pair).for_each(|id| solver.contact_mut(id).impulses.touching = touching);
                pairs.take_back_breach(solver, pair);
            }
        }
        self.reactions.clear();
        self.reactions.resize(roster.joints.len(), Reaction::default());
        (self.time, self.stride, self.spans) = (0.0, 1.0, 0);
        true
    }

    /// Finds the party's contacts at the start of a span, and gives the pairs to ask pre listeners about.
    pub fn collide(&mut self, editor: &mut Editor<'_, D>, touches: &mut Touches<D>, simd: Simd) -> &[u32] {
        self.roster.bodies.iter().for_each(|&body| editor.refit(body));
        let Lent { store, solver, bounds, pairs } = editor.lend();
        let takes_part = |body: u32| !bounds.trackers()[body].dynamic || self.roster.is_member(body);
        self.pairs.clear();
        for shape in self.roster.bodies.iter().flat_map(|&body| store.active_shapes(body)) {
            bounds.broadphase().query(simd, bounds.broadphase().bounds(shape), Classes::ALL, &mut |other| {
                self.near.extend(takes_part(store.shape(other).body).then_some([other, shape]));
                true
            });
            for shapes in self.near.drain(..) {
                let kind =
                    decide(store, bounds.trackers(), shapes).interaction().filter(|&kind| kind != Interaction::Sensor);
                if let Some(kind) = kind {
                    pairs.find_or_create(store, bounds.trackers(), kind, shapes);
                }
            }
            let acts = |&pair: &u32| {
                pairs.head(pair).kind != Interaction::Sensor && pairs.head(pair).bodies.into_iter().all(takes_part)
            };
            self.pairs.extend(pairs.of_shape(shape).filter(acts));
        }
        self.pairs.sort_unstable_by_key(|&pair| pairs.head(pair).order());
        self.pairs.dedup();

        let ends = self.pairs.iter().map(|&pair| pairs.head(pair).bodies);
        let ends = ends.chain(self.roster.joints.iter().map(|&joint| store.joint(joint).bodies)).flatten();
        self.drivers.clear();
        for body in ends.filter(|&body| !bounds.trackers()[body].dynamic && bounds.trackers()[body].is_awake()) {
            if self.drivers.iter().all(|&(driver, _)| driver != body) {
                self.drivers.push((body, *solver.body(body)));
            }
        }
        self.place_drivers(editor, self.time);
        let Lent { store, solver, bounds, pairs } = editor.lend();
        pairs.collide_afresh(&self.pairs, store, solver, bounds, touches, &mut self.narrow, simd);
        &self.pairs
    }

    /// Takes a span, or starts anew with more bodies, and says whether there is more to do.
    pub fn advance(&mut self, editor: &mut Editor<'_, D>, findings: &mut Findings, simd: Simd) -> bool {
        editor.link_constraints(&mut self.link);
        self.form_party(editor);
        self.spans += 1;
        let (rest, mut is_last) = (1.0 - self.time, self.spans == MAX_SPANS);
        let mut share = if is_last || self.stride > 0.9 * rest { rest } else { self.stride };
        for tries in 1.. {
            let limits = self.solve(editor, share, simd);
            let is_stale = self.sweep(editor, share, simd);
            let first = self.impacts.iter().map(|&(_, impact)| impact).min_by_key(Impact::order);
            if let Some(impact) = first.filter(|_| !is_last) {
                let target = editor.view().store.shape(impact.shapes[0]).body;
                // An impact that a shorter span still has is no first touch, but a sinking in.
                let sooner = share * if tries == 1 { impact.touch } else { 0.6 * impact.fraction };
                let is_outsider = editor.view().trackers[target].dynamic && !self.roster.is_member(target);
                if is_outsider && self.begin(editor, [target; 2]) {
                    return true;
                }
                is_last = is_outsider || sooner < NO_PROGRESS || tries >= MAX_TRIES;
                share = if is_last { rest } else { sooner };
            } else if is_stale && !is_last && share > LEAST_STRIDE && tries < MAX_TRIES {
                share = (SHORTENING * share).at_least(LEAST_STRIDE);
                self.stride = 0.5 * share;
            } else {
                findings.speed_limits += limits;
                break;
            }
        }
        self.book(editor, simd);
        (self.time, self.stride) = (self.time + share, 2.0 * self.stride);
        let is_done = share == rest || self.time >= 1.0;
        if is_done {
            self.finish(editor);
            findings.overloaded.extend(&self.roster.joints);
        }
        !is_done
    }

    fn place_drivers(&self, editor: &mut Editor<'_, D>, time: f32) {
        let solver = editor.lend().solver;
        for &(body, mut state) in &self.drivers {
            if time < 1.0 {
                let rotation = D::rotation_from_turn(state.turn * (time - 1.0)) * state.pose.rotation;
                state.displace(state.travel * (time - 1.0), rotation, solver.params(body).center);
            }
            *solver.body_mut(body) = state;
        }
    }

    fn form_party(&mut self, editor: &mut Editor<'_, D>) {
        let Lent { store, solver, pairs, .. } = editor.lend();
        let joints = self.roster.joints.iter().map(|&joint| (ConstraintKind::Joint, joint, store.joint(joint).bodies));
        let bonds = self.pairs.iter().filter(|&&pair| pairs.state(pair).is_bond());
        let bonds = bonds.flat_map(|&pair| pairs.constraints(pair).map(move |(kind, id)| (kind, id, pair)));
        let bonds = bonds.map(|(kind, id, pair)| (kind, id, pairs.head(pair).bodies));
        self.party.form(solver, &self.roster.bodies, joints.chain(bonds));
    }

    /// Gives how often a speed limit acted.
    fn solve(&mut self, editor: &mut Editor<'_, D>, share: f32, simd: Simd) -> usize {
        self.place_drivers(editor, self.time);
        let Lent { store, solver, pairs, .. } = editor.lend();
        let limits = self.party.step(solver, &store.settings().for_solver(store.last_dt()), share, simd);
        self.pairs.iter().for_each(|&pair| _ = pairs.review_breach(solver, pair));
        self.place_drivers(editor, 1.0);
        limits
    }

    /// Finds each body's first impact in the span, and says whether one was held up by a contact that had gone stale.
    fn sweep(&mut self, editor: &mut Editor<'_, D>, share: f32, simd: Simd) -> bool {
        let Lent { store, solver, bounds, .. } = editor.lend();
        self.roster.bodies.iter().for_each(|&body| bounds.refit_path(store, solver, body));
        let search = ImpactSearch::new(editor.view(), simd).within(&self.roster.bodies, [self.time, share]);
        self.impacts.clear();
        self.span_crossings.clear();
        for &body in &self.roster.bodies {
            let impact = search.sweep(&SweptBody::fast(body), &[], &mut self.span_crossings);
            self.impacts.extend(impact.map(|impact| (body, impact)));
        }
        self.impacts.is_empty() && self.roster.bodies.iter().any(|&body| search.has_stale_contact(body))
    }

    fn book(&mut self, editor: &mut Editor<'_, D>, simd: Simd) {
        let Lent { store, solver, bounds, pairs } = editor.lend();
        self.pairs.iter().for_each(|&pair| self.ledger.book(store, solver, pairs, pair));
        for (sum, &joint) in self.reactions.iter_mut().zip(&self.roster.joints) {
            let Reaction { force, torque } = solver.joint(joint).loads.reaction;
            *sum = Reaction { force: sum.force + force, torque: sum.torque + torque };
        }
        for &body in &self.roster.bodies {
            bounds.trackers_mut().add_winding(body, solver.body(body).turn[0]);
            self.failed.extend((solver.body(body).failed > 0.0).then_some(body));
        }
        let is_reached = |crossing: &Crossing| {
            self.impacts.iter().all(|(body, impact)| *body != crossing.body || crossing.fraction <= impact.fraction)
        };
        let reached = self.span_crossings.iter().filter(|crossing| is_reached(crossing));
        self.crossings.extend(reached.map(|crossing| Crossing { fraction: 0.0, ..*crossing }));
        self.stop(editor, simd);
    }

    /// Deals with the impacts that the last span has left. One within the party stops both of its bodies.
    fn stop(&mut self, editor: &mut Editor<'_, D>, simd: Simd) {
        self.impacts.sort_unstable_by_key(|(_, impact)| impact.order());
        while let Some(&(body, impact)) = self.impacts.first() {
            let target = editor.view().store.shape(impact.shapes[0]).body;
            if self.roster.is_member(target) {
                [body, target].into_iter().for_each(|body| rewind(editor, body, 1.0 - impact.fraction));
            } else {
                stop_at(editor, body, &impact, simd);
            }
            self.impacts.retain(|&(other, _)| other != body && other != target);
        }
    }

    /// Leaves the party as if it had taken the step in one piece.
    fn finish(&mut self, editor: &mut Editor<'_, D>) {
        let Lent { solver, bounds, pairs, .. } = editor.lend();
        self.ledger.close(solver, pairs);
        self.roster
            .joints
            .iter()
            .zip(&self.reactions)
            .for_each(|(&joint, sum)| solver.joint_mut(joint).loads.reaction = *sum);
        for (body, origin) in self.roster.bodies.iter().filter_map(|&body| Some((body, self.roster.origin(body)?))) {
            let (state, start) = (solver.body_mut(body), &origin.state);
            state.travel = state.center_from(start.pose.position) - start.center_from(start.pose.position);
            state.turn = match D::DIM {
                2 => Linear::splat((bounds.trackers()[body].winding - origin.winding) as f32),
                _ => D::turn_of(state.pose.rotation * start.pose.rotation.inverse()),
            };
            (state.former_velocity, state.former_spin) = (start.velocity, start.spin);
        }
        for body in self.roster.bodies.drain(..) {
            editor.refit(body);
            editor.invalidate_pairs(body);
        }
    }
}
