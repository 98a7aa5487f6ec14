//! Changing the form of a surface. Only what is near the change wakes, and what it rises under is
//! [lifted](super::lift).

use super::Editor;
use super::lift::Riders;
use crate::base::{Dim, Error};
use crate::contact::decide;
use scruff_broadphase::Classes;
use scruff_filter::Interaction;
use scruff_geom::{Form, Geometry, TerrainEdit};
use scruff_math::{Aabb, Simd};
use scruff_narrowphase::WIDEST_LOOK;

impl<D: Dim> Editor<'_, D> {
    pub fn edit_terrain(&mut self, shape: u32, edit: TerrainEdit) -> Result<(), Error> {
        let changes = self.store.shape(shape).geometry.changes(edit)?;
        if !changes.is_empty() {
            let riders = self.disturb_near(shape, &changes);
            self.store.edit_terrain(shape, edit);
            self.follow_change(shape, &riders);
        }
        Ok(())
    }

    pub fn set_geometry(&mut self, shape: u32, geometry: Geometry<D>) -> Result<(), Error> {
        let (old, mut spec) = (&self.store.shape(shape).geometry, self.store.shape(shape).spec.clone());
        let (Form::Surface(before), Form::Surface(after)) = (old.form(), geometry.form()) else {
            return self.change_shape(shape, Some(geometry), spec);
        };
        spec.check(&geometry, self.store.groups())?;
        if let Some(changes) = old.changes_to(&geometry) {
            let riders = self.disturb_near(shape, &changes);
            self.store.set_shape(shape, Some(geometry), spec);
            self.follow_change(shape, &riders);
        } else {
            let riders = self.disturb_near(shape, &[before.bounds().union(after.bounds())]);
            self.change_shape(shape, Some(geometry), spec)?;
            self.lift(&riders);
        }
        Ok(())
    }

    fn follow_change(&mut self, shape: u32, riders: &Riders<D>) {
        let body = self.store.shape(shape).body;
        self.set_mass(body, self.store.weight_of(body));
        self.bounds.cover(self.store, self.solver, shape);
        self.lift(riders);
    }

    /// Before `ground` changes within these local boxes, wakes what it may move, and has the pairs near them collided
    /// afresh. It gives what may have to be lifted.
    fn disturb_near(&mut self, ground: u32, changes: &[Aabb<D>]) -> Riders<D> {
        let (mut standing, mut near) = (Vec::new(), self.shapes_near(ground, changes));
        // Whether a shape is touched comes last in the order, so its last entry says whether it is at all.
        near.sort_unstable();
        for entries in near.chunk_by(|a, b| a.0 == b.0) {
            let (shape, is_touched) = entries[entries.len() - 1];
            let kind = decide(self.store, self.bounds.trackers(), [ground, shape]).interaction();
            if is_touched && kind.is_some_and(|kind| kind != Interaction::Sensor) {
                self.wake_dynamic(self.store.shape(shape).body);
                self.pairs.invalidate_shape(shape);
                standing.extend((kind == Some(Interaction::Collision)).then_some(shape));
            } else if let Some(pair) =
                self.pairs.find([ground, shape]).filter(|&pair| !self.pairs.state(pair).is_bond())
            {
                self.pairs.invalidate(pair);
            }
        }
        Riders::on(self.view(), ground, standing)
    }

    /// The shapes that may have been found clear of one of the boxes, each with whether it is within a contact's reach.
    fn shapes_near(&self, ground: u32, changes: &[Aabb<D>]) -> Vec<(u32, bool)> {
        let (record, speculative) = (self.store.shape(ground), self.store.settings().tolerances().speculative);
        let (pose, mut near) = (self.solver.body(record.body).pose * record.spec.pose, Vec::new());
        for change in changes.iter().filter(|_| record.is_active) {
            // A shape may be as far from where it was found clear as it was clear there.
            let around = change.grown(2.0 * WIDEST_LOOK * speculative).transformed(&pose);
            self.bounds.broadphase().query(Simd::BASELINE, &around, Classes::ALL, &mut |shape| {
                let own = self.store.shape(shape);
                if own.body != record.body {
                    let local = pose.localize(&(self.solver.body(own.body).pose * own.spec.pose));
                    near.push((shape, own.geometry.bounds(&local).overlaps(&change.grown(2.0 * speculative))));
                }
                true
            });
        }
        near
    }
}
