//! Contacts with a surface whose faces have materials of their own.
//!
//! Friction acts once for each manifold. So a manifold whose points lie on unlike faces is parted, and each part rubs
//! by its own load: a sledge with one runner on ice turns.

use super::collide::PlacedPair;
use super::manifolds::surface_of;
use super::narrow::{NarrowPhase, Worker};
use crate::base::Dim;
use crate::store::{FaceMaterials, Material};
use scruff_geom::Form;
use scruff_math::prelude::*;
use scruff_math::{Aabb, Vect};
use scruff_narrowphase::{Manifold, ManifoldPoint};
use scruff_solver::Surface;

/// The halvings that find where in a step a sliding point crosses to another material.
const HALVINGS: u32 = 5;

impl<D: Dim> NarrowPhase<'_, D> {
    /// Parts the worker's manifolds, and lists a surface for each. The first shape is the one that has `faces`.
    #[inline(never)]
    pub fn part_by_material(&self, subject: &PlacedPair<D>, faces: &FaceMaterials, worker: &mut Worker<D>) {
        let Worker { manifolds, later: wholes, surfaces, .. } = worker;
        std::mem::swap(manifolds, wholes);
        manifolds.clear();
        for whole in wholes.iter() {
            if let Some(material) = self.sole_material(subject, faces, whole) {
                manifolds.push(*whole);
                surfaces.push(surface_of(subject, material, whole));
                continue;
            }
            let first = manifolds.len();
            for point in whole.points() {
                let surface = self.surface_under(subject, whole, point);
                let place = (first..surfaces.len()).find(|&place| surfaces[place] == surface).unwrap_or_else(|| {
                    manifolds.push(Manifold { count: 0, ..*whole });
                    surfaces.push(surface);
                    surfaces.len() - 1
                });
                let part = &mut manifolds[place];
                part.points[part.count] = *point;
                part.count += 1;
            }
        }
    }

    /// Where a point of a manifold is on the first shape as the step begins and as it ends, in that shape's frame.
    fn track(&self, subject: &PlacedPair<D>, normal: Vect<D>, point: &ManifoldPoint<D>) -> [Vect<D>; 2] {
        let start = point.position - normal * (0.5 * point.separation);
        let velocity = |side: usize| subject.bodies[side].velocity_at(start - subject.centers[side]);
        let travel = (velocity(1) - velocity(0)) * self.dt;
        [start, start + travel - normal * travel.dot(normal)].map(|point| subject.placed[0].pose.untransform(point))
    }

    /// The material of all the faces that a manifold can touch in this step, if they have only one.
    fn sole_material<'a>(
        &self,
        subject: &PlacedPair<D>,
        faces: &'a FaceMaterials,
        manifold: &Manifold<D>,
    ) -> Option<&'a Material> {
        let Form::Surface(ground) = subject.placed[0].geometry.form() else { return None };
        let ends = manifold.points().iter().flat_map(|point| self.track(subject, manifold.normal, point));
        let (mut sole, mut is_mixed) = (None, false);
        ground.facets_in(&Aabb::of_points(ends).grown(self.tolerances.slop), &mut |facet| {
            let own = faces.of(facet.face).map(|(material, _)| material);
            is_mixed = *sole.get_or_insert(own) != own;
            !is_mixed
        });
        sole.flatten().filter(|_| !is_mixed)
    }

    /// A point that slides to another material within the step has the mean friction of its way.
    fn surface_under(&self, subject: &PlacedPair<D>, manifold: &Manifold<D>, point: &ManifoldPoint<D>) -> Surface<D> {
        let ([start, end], ground) = (self.track(subject, manifold.normal, point), &subject.placed[0]);
        let material_at = |share: f32| {
            let Form::Surface(surface) = ground.geometry.form() else { return &subject.shapes[0].spec.material };
            let normal = ground.pose.rotation.unrotate(manifold.normal);
            subject.shapes[0].spec.material_of(surface.face_at(
                start.lerp(end, share),
                normal,
                self.tolerances.speculative,
            ))
        };
        let (first, last) = (material_at(0.0), material_at(1.0));
        let mut surface = surface_of(subject, first, manifold);
        if first != last {
            let (mut crossing, mut stride) = (0.5, 0.25);
            for _ in 0..HALVINGS {
                crossing += if material_at(crossing) == first { stride } else { -stride };
                stride *= 0.5;
            }
            surface.friction += (surface_of(subject, last, manifold).friction - surface.friction) * (1.0 - crossing);
        }
        surface
    }
}
