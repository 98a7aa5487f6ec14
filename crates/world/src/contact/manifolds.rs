//! From a pair's fresh manifolds to its contacts, which are warm started with the impulses that they had before.

use super::breach::spent_on_blow;
use super::collide::PlacedPair;
use super::narrow::{NarrowPhase, Worker};
use super::pair::{ContactHead, PairState};
use super::rocking::Following;
use crate::base::{Dim, ONE_WAY_COSINE, SAME_NORMAL, some};
use crate::store::{Material, weakness};
use scruff_math::prelude::*;
use scruff_narrowphase::Manifold;
use scruff_solver::{Contact, Impulses, Patch, Surface};

/// Among manifolds of one normal, a contact takes that of its own material: what this adds to their likeness.
const SAME_MATERIAL: f32 = 1e-4;

/// A contact on a face with a material of its own is looked at again once it has slid by this many slops.
const FACE_SLOPS: f32 = 0.2;

impl<D: Dim> NarrowPhase<'_, D> {
    /// A one-way shape lets through what meets it from another side, until that is clear of it on the solid one. This
    /// drops those manifolds, and says whether either shape is one-way.
    #[inline]
    pub fn let_through(
        &self,
        subject: &PlacedPair<D>,
        state: &mut PairState<D>,
        manifolds: &mut Vec<Manifold<D>>,
    ) -> bool {
        if subject.shapes.iter().all(|shape| shape.spec.one_way().is_none()) {
            state.passing = false;
            return false;
        }
        let ups = [0, 1]
            .map(|side| subject.shapes[side].spec.one_way().map(|up| subject.bodies[side].pose.rotation.rotate(up)));
        let holds = |manifold: &Manifold<D>| {
            let sunk =
                manifold.points[..manifold.count].iter().any(|point| point.separation < -2.0 * self.tolerances.slop);
            let from_solid_side = |side: usize, outward| ups[side].is_none_or(|up| up.dot(outward) > ONE_WAY_COSINE);
            from_solid_side(0, manifold.normal) && from_solid_side(1, -manifold.normal) && !(state.passing && sunk)
        };
        let count = manifolds.len();
        manifolds.retain(holds);
        state.passing = manifolds.len() < count;
        true
    }

    /// Has each of the pair's contacts take over the manifold most like it. The rest are dropped, or made. It gives the
    /// most that their surfaces let the pair's allowance be.
    #[inline]
    pub fn renew_contacts(
        &self,
        subject: &PlacedPair<D>,
        state: &mut PairState<D>,
        following: Following,
        worker: &mut Worker<D>,
    ) -> f32 {
        let (pair, mut next) = (subject.pair, some(state.first));
        state.customized &= next.is_some();
        state.limited &= next.is_some();
        let faces = subject.shapes[0].spec.faces().filter(|_| !state.customized && !worker.manifolds.is_empty());
        faces.into_iter().for_each(|faces| self.part_by_material(subject, faces, worker));
        // `surfaces` is empty, or has one for each manifold.
        let Worker { manifolds, surfaces, .. } = worker;
        let material = &subject.shapes[0].spec.material;
        let mut surface = manifolds.first().map_or_else(Surface::default, |first| surface_of(subject, material, first));
        if next.is_none() && manifolds.is_empty() {
            worker.candidates.push(pair);
        }
        while let Some(id) = next {
            let (head, contact) = self.records.contact(id);
            next = some(head.next);
            if state.customized {
                (surface.friction, surface.restitution) = (contact.surface.friction, contact.surface.restitution);
            }
            if state.limited {
                surfaces.iter_mut().chain([&mut surface]).for_each(|own| own.weakness = contact.surface.weakness);
            }
            let likeness = |place: usize| {
                let is_of_kind = surfaces.get(place).is_some_and(|own| own.friction == contact.surface.friction);
                manifolds[place].normal.dot(contact.patch.normal) + if is_of_kind { SAME_MATERIAL } else { 0.0 }
            };
            let best =
                (0..manifolds.len()).reduce(|best, place| if likeness(place) > likeness(best) { place } else { best });
            match best.filter(|&best| next.is_none() || likeness(best) > SAME_NORMAL) {
                Some(best) => {
                    // A lone point that bears a load is rolling, not landing. One that joins it may well land.
                    let was_loaded = contact.is_loaded() && contact.patch.count == 1.0 && manifolds[best].count == 1;
                    self.fill(
                        head,
                        contact,
                        &manifolds[best],
                        subject,
                        surfaces.get(best).unwrap_or(&surface),
                        following,
                    );
                    worker
                        .candidates
                        .extend((state.touching && !was_loaded && self.is_struck(contact, subject)).then_some(pair));
                    if best + 1 < manifolds.len() {
                        manifolds.swap_remove(best);
                    } else {
                        manifolds.pop();
                    }
                    if faces.is_some() {
                        surfaces.swap_remove(best);
                    }
                }
                None => {
                    worker.dropped.push((pair, id));
                    worker.candidates.extend(state.touching.then_some(pair));
                }
            }
        }
        for (index, manifold) in manifolds.iter().enumerate() {
            let place = worker.new_contacts.len();
            worker.new_contacts.push(Default::default());
            let (head, contact) = &mut worker.new_contacts[place];
            (head.pair, contact.impulses.touching) = (pair, if state.touching { 1.0 } else { 0.0 });
            self.fill(head, contact, manifold, subject, surfaces.get(index).unwrap_or(&surface), following);
            worker.candidates.extend((state.touching && self.is_struck(contact, subject)).then_some(pair));
        }
        surfaces.clear();
        if surface.weakness > 0.0 {
            worker.weak.push(pair);
            return -1.0;
        }
        if faces.is_some() { FACE_SLOPS * self.tolerances.slop } else { f32::MAX }
    }

    /// Whether one of a pair's bodies took a blow in the last step, whose impulses then say nothing of the next one's.
    #[inline(always)]
    fn was_struck(&self, subject: &PlacedPair<D>) -> bool {
        subject.bodies.iter().any(|body| (body.velocity - body.former_velocity).length() > self.hit_speed)
    }

    /// Whether a point that bears no load is about to be hit.
    #[inline(always)]
    fn is_struck(&self, contact: &Contact<D>, subject: &PlacedPair<D>) -> bool {
        (0..contact.patch.count as usize).any(|point| {
            contact.impulses.normal[point] == 0.0
                && contact.patch.approach(contact.patch.anchors[point], subject.bodies) > self.hit_speed
        })
    }

    /// Writes a manifold into a contact, and carries over the impulses of the points that it had before.
    ///
    /// It writes in place: copying a record that was only just written stalls the processor.
    fn fill(
        &self,
        head: &mut ContactHead,
        contact: &mut Contact<D>,
        manifold: &Manifold<D>,
        subject: &PlacedPair<D>,
        surface: &Surface<D>,
        following: Following,
    ) {
        let (old, old_ids) = (*contact, head.ids);
        let is_same = old.patch.normal.dot(manifold.normal) > SAME_NORMAL;
        let inherits = is_same && (self.is_crowded(subject.pair) || !self.was_struck(subject));
        let mut unclaimed: u32 = if is_same { (1 << old.patch.count as u32) - 1 } else { 0 };
        let curvature = if following == Following::Not { [0.0; 2] } else { self.radii(subject, manifold) };
        let radii = if following == Following::Exactly { curvature } else { [0.0; 2] };
        let leads = following == Following::Ahead && curvature[1] > 0.0 && curvature[0] == 0.0;
        let carried = if radii == [0.0; 2] { self.riding_lead(subject) } else { Linear::zero() };
        let offset = subject.centers[1] - subject.centers[0] + carried;
        let Contact { patch, impulses, .. } = contact;
        *patch = Patch { normal: manifold.normal, offset, radii, count: manifold.count as f32, ..Patch::default() };
        *impulses = Impulses { touching: old.impulses.touching, ..Impulses::default() };
        if inherits {
            (impulses.friction, impulses.twist, impulses.rolling) =
                (old.impulses.friction, old.impulses.twist, old.impulses.rolling);
        }

        (head.new_points, head.made_at) = (0, self.step);
        let lead = self.rocking_lead(subject, manifold);
        let near = self.tolerances.speculative * self.tolerances.speculative;
        for (index, point) in manifold.points.iter().enumerate().take(manifold.count.min(D::POINTS)) {
            let mut anchor = point.position - subject.centers[1] + lead;
            if leads {
                anchor += self.turning_lead(subject, anchor + manifold.normal * curvature[1]);
            }
            (patch.anchors[index], impulses.separations[index], head.ids[index]) = (anchor, point.separation, point.id);
            let open = (0..D::POINTS).filter(|former| unclaimed >> former & 1 == 1);
            let by_id = open.clone().find(|&former| old_ids[former] == point.id);
            match by_id
                .or_else(|| open.clone().find(|&former| (old.patch.anchors[former] - anchor).length_squared() < near))
            {
                Some(former) => {
                    impulses.normal[index] = if inherits { old.impulses.normal[former] } else { 0.0 };
                    unclaimed &= !(1 << former);
                }
                None => head.new_points |= 1 << index,
            }
        }
        contact.surface = *surface;
        if surface.weakness > 0.0 {
            contact.surface.spent = spent_on_blow(&old, subject.bodies, self.hit_speed);
        }
    }
}

/// `material` is the first shape's, where `manifold` is.
#[inline(always)]
pub(super) fn surface_of<D: Dim>(subject: &PlacedPair<D>, material: &Material, manifold: &Manifold<D>) -> Surface<D> {
    let (first, second) = (&subject.shapes[0].spec, &subject.shapes[1].spec);
    let (friction, restitution) = material.against(&second.material);
    let mut surface = Surface { friction, restitution, ..Surface::default() };
    let resistance = material.rolling_resistance.at_least(second.material.rolling_resistance);
    if resistance > 0.0 {
        // The smaller shape does the rolling, on the distance from its own origin to the contact.
        let roller = usize::from(subject.shapes[1].reach <= subject.shapes[0].reach);
        surface.rolling = resistance
            * (manifold.points[0].position - subject.placed[roller].pose.position).dot(manifold.normal).abs();
    }
    if first.extras.stated().is_some() || second.extras.stated().is_some() {
        let belt =
            |side: usize| subject.bodies[side].pose.rotation.rotate(subject.shapes[side].spec.surface_velocity());
        surface.velocity = belt(0) - belt(1);
        surface.weakness = weakness(first.max_impulse().at_most(second.max_impulse()));
    }
    surface
}
