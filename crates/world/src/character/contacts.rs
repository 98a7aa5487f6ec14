//! A character's contacts in the solver. Its walk has already found a way past what cannot move, so those contacts
//! only back it up when it is pushed. The one under its feet bears its weight, and its friction is the legs' push.

use super::ground::belt_velocity;
use super::ride::Rider;
use super::surroundings::skin;
use crate::base::{Dim, SAME_NORMAL};
use crate::contact::{Meeting, Phase, Touches, decide};
use crate::edit::{Editor, Lent, View};
use crate::store::{Bump, CharacterRecord, Footing};
use scruff_filter::Interaction;
use scruff_math::Vect;
use scruff_math::prelude::*;
use scruff_solver::{Contact, Surface};

/// The friction with which a character takes on the velocity of a dynamic body that it boards.
const BOARDING_FRICTION: f32 = 1e3;

/// It is squeezed by a body that is this share of its inner radius deep in it, if another holds it from behind.
const SQUEEZE_SHARE: f32 = 0.25;

/// The cosine (60°) within which a contact is on its head, or two are on opposite sides.
const OPPOSITE: f32 = -0.5;

/// One of a character's contacts.
#[derive(Clone, Copy)]
pub(super) struct Side<D: Dim> {
    pair: u32,
    id: u32,
    other: u32,
    /// Towards the character.
    normal: Vect<D>,
}

fn sides_of<D: Dim>(view: View<'_, D>, body: u32) -> impl Iterator<Item = Side<D>> + Clone {
    let pairs = view.store.body(body).shapes.iter().flat_map(move |&shape| view.pairs.of_shape(shape));
    pairs.flat_map(move |pair| view.pairs.contacts_of(pair).map(move |id| side_of(view, body, pair, id)))
}

fn side_of<D: Dim>(view: View<'_, D>, body: u32, pair: u32, id: u32) -> Side<D> {
    let ([first, second], normal) = (view.pairs.head(pair).bodies, view.solver.contact(id).patch.normal);
    if second == body {
        Side { pair, id, other: first, normal }
    } else {
        Side { pair, id, other: second, normal: -normal }
    }
}

fn gaps_mut<D: Dim>(contact: &mut Contact<D>) -> &mut [f32] {
    &mut contact.impulses.separations.as_mut()[..contact.patch.count as usize]
}

fn least_gap<D: Dim>(contact: &Contact<D>) -> f32 {
    contact.impulses.separations.as_ref()[..contact.patch.count as usize]
        .iter()
        .fold(f32::MAX, |least, &gap| gap.at_most(least))
}

impl<D: Dim> Rider<D> {
    /// After the narrow phase, which saw the character where the step begins. `sides` is scratch.
    pub fn fit_contacts(&self, editor: &mut Editor<'_, D>, sides: &mut Vec<Side<D>>) {
        let character = *editor.view().store.character(self.character);
        let (skin, ground) = (skin(editor.view().store), editor.view().store.ground_body(&character));
        for bump in character.motion.bumps.iter().flatten() {
            find_contact(editor, &character, bump);
        }
        sides.clear();
        sides.extend(sides_of(editor.view(), character.body));
        let Lent { solver, bounds, pairs, .. } = editor.lend();
        for &Side { pair, id, other, normal } in &*sides {
            let (contact, is_firm) =
                (solver.contact_mut(id), !bounds.trackers()[other].dynamic || Some(other) == ground);
            if is_firm && !pairs.state(pair).ignored {
                // Twice the way, since the last substep already brakes for the one after it.
                let least = (-2.0 * normal.dot(self.stride)).at_least(0.0);
                gaps_mut(contact).iter_mut().for_each(|gap| *gap = (*gap - skin).at_least(least));
                contact.surface.restitution = 0.0;
            }
            if (is_firm || normal.dot(character.spec.up) > OPPOSITE) && !pairs.state(pair).customized {
                contact.surface = Surface { restitution: contact.surface.restitution, ..Surface::default() };
            }
        }
        character.footing.into_iter().for_each(|footing| self.plant_feet(editor, &character, &footing));
    }

    fn plant_feet(&self, editor: &mut Editor<'_, D>, character: &CharacterRecord<D>, footing: &Footing<D>) {
        let Footing { shape, arm, normal, face, .. } = *footing;
        let sole = Bump { shape, arm: arm + character.pending, normal, distance: 0.0, speed: 0.0 };
        let Some(Side { pair, id, other, .. }) = find_contact(editor, character, &sole) else { return };
        let slip = self.wanted + belt_velocity(editor.view(), footing);
        let Lent { store, solver, bounds, pairs } = editor.lend();
        let (spec, contact, is_dynamic) = (&character.spec, solver.contact_mut(id), bounds.trackers()[other].dynamic);
        let gap = (-normal.dot(self.stride)).at_least(0.0) * if is_dynamic { 1.0 } else { 2.0 } - character.motion.sunk;
        let least = least_gap(contact);
        gaps_mut(contact).iter_mut().for_each(|own| *own += gap - least);

        let upright = normal.dot(spec.up).at_least(0.01);
        let load = spec.mass * store.settings().gravity_vector().length() * upright;
        let grip = match () {
            () if self.is_boarding => BOARDING_FRICTION,
            () if spec.horizontal(self.wanted) != Linear::zero() => spec.push_force * load.inverse_or_zero(),
            () if pairs.state(pair).customized => contact.surface.friction,
            () => store.shape(shape.0.index).spec.material_of(face).friction,
        };
        // It does not slide down what it can stand on.
        let slope = spec.horizontal(normal).length() / upright;
        let sign = if pairs.head(pair).bodies[1] == character.body { 1.0 } else { -1.0 };
        let (friction, velocity) =
            (grip.at_most(BOARDING_FRICTION).at_least(1.1 * slope), slip - normal * slip.dot(normal));
        contact.surface = Surface { friction, velocity: velocity * sign, ..Surface::default() };
    }
}

/// The contact that a bump stands for. It is made if the narrow phase found none like it.
fn find_contact<D: Dim>(editor: &mut Editor<'_, D>, character: &CharacterRecord<D>, bump: &Bump<D>) -> Option<Side<D>> {
    let View { store, solver, trackers, .. } = editor.view();
    let shapes = [store.shape_index(bump.shape).ok()?, character.shape];
    decide(store, trackers, shapes).interaction().filter(|&kind| kind == Interaction::Collision)?;
    let (point, gap) = (solver.body(character.body).pose.position + bump.arm, bump.distance + skin(store));
    let pair = editor.collision_pair(shapes);
    let view = editor.view();
    let sides = view.pairs.contacts_of(pair).map(|id| side_of(view, character.body, pair, id));
    let likeness = |side: &Side<D>| side.normal.dot(bump.normal);
    let like = sides.filter(|side| likeness(side) > SAME_NORMAL).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    like.or_else(|| {
        let id = editor.add_point_contact(pair, shapes[0], point, bump.normal, gap);
        Some(side_of(editor.view(), character.body, pair, id))
    })
}

/// Whether something that moves, other than its ground, has pushed it in this step.
pub(super) fn is_pushed<D: Dim>(view: View<'_, D>, character: &CharacterRecord<D>) -> bool {
    let ground = view.store.ground_body(character);
    sides_of(view, character.body).any(|side| {
        view.trackers[side.other].is_awake()
            && Some(side.other) != ground
            && view.solver.contact(side.id).impulses.total != Linear::zero()
    })
}

/// How far the step has left its feet in their contact, as far as its skin hides that.
pub(super) fn sinking<D: Dim>(view: View<'_, D>, character: &CharacterRecord<D>) -> f32 {
    let (ground, normal) =
        (view.store.ground_body(character), character.footing.map(|footing| footing.normal).unwrap_or_default());
    let soles = sides_of(view, character.body)
        .filter(|side| Some(side.other) == ground && side.normal.dot(normal) > SAME_NORMAL);
    soles.map(|side| -least_gap(view.solver.contact(side.id))).fold(0.0, Real::at_least).at_most(0.5 * skin(view.store))
}

/// Whether the solver has found it no room between two things.
pub(super) fn is_squeezed<D: Dim>(view: View<'_, D>, character: &CharacterRecord<D>) -> bool {
    let within = |side: &Side<D>, gap: f32| {
        view.pairs.state(side.pair).is_bond() && least_gap(view.solver.contact(side.id)) < gap
    };
    let (sides, depth) =
        (sides_of(view, character.body), SQUEEZE_SHARE * view.store.shape(character.shape).inner_radius);
    sides.clone().filter(|side| view.trackers[side.other].dynamic && within(side, -depth)).any(|deep| {
        sides.clone().any(|side| side.normal.dot(deep.normal) < OPPOSITE && within(&side, skin(view.store)))
    })
}

/// Has a character touch what its moves ran into, although it stopped short.
pub(super) fn touch_bumps<D: Dim>(
    editor: &mut Editor<'_, D>,
    character: &CharacterRecord<D>,
    touches: &mut Touches<D>,
) {
    let Lent { store, solver, bounds, pairs } = editor.lend();
    for bump in character.motion.bumps.iter().flatten() {
        let Some(pair) = store.shape_index(bump.shape).ok().and_then(|shape| pairs.find([shape, character.shape]))
        else {
            continue;
        };
        let Some(id) = pairs.contacts_of(pair).next() else { continue };
        solver.contact_mut(id).impulses.touching = 1.0;
        touches.candidates.push(pair);
        // The solver never saw the speed that the walk took away.
        let (head, start) = (pairs.head(pair), solver.body(character.body));
        let is_new = !pairs.state(pair).touching && !bounds.trackers()[head.bodies[0]].dynamic;
        if is_new && touches.retaken.iter().all(|&(other, _)| other != pair) {
            let (point, Bump { normal, speed, .. }) = (start.pose.position - start.travel + bump.arm, *bump);
            let meeting = Meeting::between(store, Interaction::Collision, Phase::Begin, head.shapes);
            let face = store.face_at(solver, head.shapes[0], point, normal);
            touches.retaken.push((pair, Some(Meeting { point, normal, speed, face, ..meeting })));
        }
    }
}
