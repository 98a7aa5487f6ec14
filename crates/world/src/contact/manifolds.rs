//! From a pair's fresh manifolds to its contacts, which are warm started with the impulses that they had before.

use super::collide::PlacedPair;
use super::narrow::{NarrowPhase, Worker};
use super::pair::{ContactHead, PairState};
use crate::base::{Dim, FAST_SHARE, NONE, ONE_WAY_COSINE, some};
use scruff_geom::query::{Sweep, first_touch};
use scruff_geom::{Convex, Core};
use scruff_math::prelude::*;
use scruff_math::{Pose, Rot, Vect};
use scruff_narrowphase::Manifold;
use scruff_solver::{Contact, Impulses, Patch, Surface};

/// A contact passes its impulses to a manifold whose normal is within about 25° of its own: the cosine.
const SAME_NORMAL: f32 = 0.9;

/// A rocking shape's point of contact is predicted for at most this much turning (rad).
const MAX_ROCKING_LEAD: f32 = 0.05;

impl<D: Dim> NarrowPhase<'_, D> {
    /// A one-way shape lets through what meets it from another side, until that is clear of it on the solid one.
    #[inline]
    pub fn passes_through(&self, subject: &PlacedPair<D>, state: &mut PairState<D>, manifolds: &[Manifold<D>]) -> bool {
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
        state.passing = !manifolds.iter().any(holds);
        state.passing
    }

    /// Whether fast shapes that are still apart will miss each other in this step. A contact made ahead of time is
    /// a whole plane, and would deflect a body from a corner that it only passes.
    #[inline]
    pub fn flies_past(&self, subject: &PlacedPair<D>, manifolds: &[Manifold<D>]) -> bool {
        let PlacedPair { shapes, bodies, placed, centers, .. } = subject;
        let travel = (bodies[1].velocity - bodies[0].velocity) * self.dt;
        let fast = (FAST_SHARE * shapes[1].inner_radius).at_least(self.tolerances.speculative);
        let points =
            || manifolds.iter().flat_map(|manifold| manifold.points().iter().map(move |point| (manifold, point)));
        if travel.length_squared() <= fast * fast
            || points().any(|(_, point)| point.separation <= self.tolerances.slop)
            || points().all(|(manifold, point)| point.separation + manifold.normal.dot(travel) >= 0.0)
        {
            return false;
        }
        let paths = [0, 1].map(|side| {
            let local = Pose::new(placed[side].pose.position - centers[side], placed[side].pose.rotation);
            let (travel, turn) = (bodies[side].velocity * self.dt, bodies[side].spin * self.dt);
            Sweep::still(&Pose::at(centers[side])).moving(travel).turning(turn).carrying(local)
        });
        first_touch(placed[1].geometry, &paths[1], placed[0].geometry, &paths[0], 1.0, self.tolerances.slop).is_none()
    }

    /// Has each of the pair's contacts take over the manifold most like it. The rest are dropped, or made.
    #[inline]
    pub fn renew_contacts(&self, subject: &PlacedPair<D>, state: &mut PairState<D>, worker: &mut Worker<D>) {
        let (pair, manifolds) = (subject.pair, &mut worker.manifolds);
        state.customized &= state.first != NONE;
        let mut surface = surface_of(subject, manifolds.first());
        let mut next = some(state.first);
        if next.is_none() && manifolds.is_empty() {
            worker.candidates.push(pair);
        }
        while let Some(id) = next {
            let (head, contact) = self.records.contact(id);
            next = some(head.next);
            if state.customized {
                (surface.friction, surface.restitution) = (contact.surface.friction, contact.surface.restitution);
            }
            let likeness = |place: usize| manifolds[place].normal.dot(contact.patch.normal);
            let best =
                (0..manifolds.len()).reduce(|best, place| if likeness(place) > likeness(best) { place } else { best });
            match best.filter(|&best| next.is_none() || likeness(best) > SAME_NORMAL) {
                Some(best) => {
                    self.fill(head, contact, &manifolds[best], subject, &surface);
                    if best + 1 < manifolds.len() {
                        manifolds.swap_remove(best);
                    } else {
                        manifolds.pop();
                    }
                }
                None => {
                    worker.dropped.push((pair, id));
                    worker.candidates.extend(state.touching.then_some(pair));
                }
            }
        }
        for manifold in manifolds.iter() {
            let place = worker.new_contacts.len();
            worker.new_contacts.push(Default::default());
            let (head, contact) = &mut worker.new_contacts[place];
            (head.pair, contact.impulses.touching) = (pair, if state.touching { 1.0 } else { 0.0 });
            self.fill(head, contact, manifold, subject, &surface);
        }
    }

    /// How far an ellipsoid's point of contact with the ground will have moved by the middle of the step. Held where
    /// it is at the start, it would always push late, and rock the body ever harder.
    #[inline]
    fn rocking_lead(&self, subject: &PlacedPair<D>, manifold: &Manifold<D>) -> Vect<D> {
        let (placed, [ground, body]) = (&subject.placed[1], subject.bodies);
        if !placed.geometry.has_varying_curvature() || self.is_between_dynamic_bodies(subject.pair) {
            return Linear::zero();
        }
        let Some(convex @ Convex { core: Core::Ellipsoid { .. }, .. }) = placed.geometry.as_convex() else {
            return Linear::zero();
        };
        let lowest = |rotation: Rot<D>| rotation.rotate(convex.support(rotation.unrotate(-manifold.normal)));
        let turn = ((body.spin - ground.spin) * (0.5 * self.dt)).capped(MAX_ROCKING_LEAD);
        let shift = lowest(Rot::<D>::from_small_turn(turn) * placed.pose.rotation) - lowest(placed.pose.rotation);
        shift - manifold.normal * shift.dot(manifold.normal)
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
    ) {
        let (old, old_ids) = (*contact, head.ids);
        let inherits = old.patch.normal.dot(manifold.normal) > SAME_NORMAL;
        let mut unclaimed: u32 = if inherits { (1 << old.patch.count as u32) - 1 } else { 0 };
        let offset = subject.centers[1] - subject.centers[0];
        let Contact { patch, impulses, .. } = contact;
        *patch = Patch { normal: manifold.normal, offset, count: manifold.count as f32, ..Patch::default() };
        *impulses = Impulses { touching: old.impulses.touching, ..Impulses::default() };
        if inherits {
            (impulses.friction, impulses.twist, impulses.rolling) =
                (old.impulses.friction, old.impulses.twist, old.impulses.rolling);
        }

        (head.new_points, head.made_at) = (0, self.step);
        let lead = self.rocking_lead(subject, manifold);
        let near = self.tolerances.speculative * self.tolerances.speculative;
        for (index, point) in manifold.points.iter().enumerate().take(manifold.count.min(D::POINTS)) {
            let anchor = point.position - subject.centers[1] + lead;
            (patch.anchors[index], impulses.separations[index], head.ids[index]) = (anchor, point.separation, point.id);
            let open = (0..D::POINTS).filter(|former| unclaimed >> former & 1 == 1);
            let by_id = open.clone().find(|&former| old_ids[former] == point.id);
            match by_id
                .or_else(|| open.clone().find(|&former| (old.patch.anchors[former] - anchor).length_squared() < near))
            {
                Some(former) => {
                    impulses.normal[index] = old.impulses.normal[former];
                    unclaimed &= !(1 << former);
                }
                None => head.new_points |= 1 << index,
            }
        }
        contact.surface = *surface;
    }
}

#[inline(always)]
fn surface_of<D: Dim>(subject: &PlacedPair<D>, manifold: Option<&Manifold<D>>) -> Surface<D> {
    let Some(manifold) = manifold else { return Surface::default() };
    let (first, second) = (&subject.shapes[0].spec, &subject.shapes[1].spec);
    let (friction, restitution) = first.material.against(&second.material);
    let mut surface = Surface { friction, restitution, ..Surface::default() };
    let resistance = first.material.rolling_resistance.at_least(second.material.rolling_resistance);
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
    }
    surface
}
