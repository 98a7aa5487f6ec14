//! Working out a move: up, then along, then down, each part sliding on what it meets.

use super::planes::Planes;
use super::surroundings::{Surroundings, Touch};
use crate::base::Dim;
use crate::store::Footing;
use scruff_math::Vect;
use scruff_math::prelude::*;

/// The most touches that a move reports.
pub(super) const MAX_TOUCHES: usize = 8;

/// The most surfaces that one part of a move slides along.
const MAX_SLIDES: usize = 6;

/// The most bodies that one move pushes aside. Any more stop it.
const MAX_SHOVES: usize = 8;

/// The most steps that one move climbs.
const MAX_STEPS: usize = 4;

/// A move so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Walk<D: Dim> {
    pub offset: Vect<D>,
    pub footing: Option<Footing<D>>,
    pub touches: [Option<Touch<D>>; MAX_TOUCHES],
    /// The dynamic bodies that have made way, and are no obstacle any more.
    pub shoved: [Option<u32>; MAX_SHOVES],
    /// The part of the travel that dynamic bodies have held back, which the step is to press them with.
    pub thrust: Vect<D>,
    pub hit_ceiling: bool,
    pub crushed: bool,
}

impl<D: Dim> Walk<D> {
    /// Goes as far as `touch`, and notes it unless that surface is noted already.
    fn reach(&mut self, touch: Touch<D>) {
        self.offset = touch.offset;
        let is_same = |other: Touch<D>| other.shape == touch.shape && other.normal.dot(touch.normal) > 0.99;
        if let Some(slot) = self.touches.iter_mut().find(|slot| slot.is_none_or(is_same)) {
            slot.get_or_insert(touch);
        }
    }
}

/// Where a horizontal move was first stopped by something too steep.
#[derive(Clone, Copy)]
struct Obstruction<D: Dim> {
    before: Walk<D>,
    touch: Touch<D>,
    remaining: Vect<D>,
}

impl<D: Dim> Surroundings<'_, D> {
    pub fn walk(&self, travel: Vect<D>) -> Walk<D> {
        let (spec, mut walk) = (&self.character.spec, Walk::default());
        self.recover(&mut walk);
        let horizontal = spec.horizontal(travel);
        // Rounding must not make a horizontal move a jump when up is oblique.
        let rise = Some(travel.dot(spec.up)).filter(|rise| rise.abs() > 1e-5 * horizontal.length()).unwrap_or(0.0);
        let stood =
            self.character.footing.filter(|footing| rise <= 0.0 && self.view.store.shapes().contains(footing.shape.0));
        if rise > 0.0 {
            let start = walk.offset;
            self.slide(&mut walk, spec.up * rise);
            let is_ceiling = |touch: &Touch<D>| spec.is_walkable(-touch.normal) && !self.is_dynamic(touch.shape);
            walk.hit_ceiling = (walk.offset - start).dot(spec.up) < 0.5 * rise - 1e-3 * self.skin
                || walk.touches.iter().flatten().any(is_ceiling);
        }

        let height = walk.offset.dot(spec.up);
        self.cross(&mut walk, horizontal, stood);
        if rise <= 0.0 && !self.is_thrown() {
            // What it climbed over a crest may have left it in the air.
            let climbed = (walk.offset.dot(spec.up) - height).at_least(0.0);
            let snap = if stood.is_some() { spec.snap_distance + climbed } else { 0.0 };
            walk.footing = None;
            self.descend(&mut walk, -rise, stood.is_none());
            self.snap(&mut walk, snap + self.skin);
        }
        walk.footing = walk.footing.filter(|_| !self.is_thrown());
        if walk.offset != Linear::zero() && !walk.crushed {
            self.recover(&mut walk);
        }
        walk
    }

    /// Moves by `travel`, less what the surfaces on the way take from it.
    pub fn slide(&self, walk: &mut Walk<D>, travel: Vect<D>) {
        let (mut planes, mut wanted, mut remaining) = (Planes::<D>::default(), travel, travel);
        for _ in 0..MAX_SLIDES + MAX_SHOVES {
            let Some((fraction, touch)) = self.cast(walk, remaining) else { return walk.offset += remaining };
            walk.reach(touch);
            wanted = wanted * (1.0 - fraction.at_least(0.0));
            if !self.shove(walk, &touch, touch.normal, &mut wanted) {
                planes.push(touch.normal, 0.0);
            }
            remaining = planes.nearest_to(wanted).unwrap_or_default();
        }
    }

    /// Takes from `wanted` what a dynamic body holds back along `normal`, and says whether that makes any way for it.
    fn shove(&self, walk: &mut Walk<D>, touch: &Touch<D>, normal: Vect<D>, wanted: &mut Vect<D>) -> bool {
        let needed = (-normal.dot(*wanted)).at_least(0.0);
        let Some(give) = self.give(touch, -normal, needed) else { return false };
        let slot = walk.shoved.iter_mut().find(|slot| slot.is_none()).filter(|_| give > 0.0);
        let held = normal * if slot.is_some() { needed - give } else { needed };
        (*wanted, walk.thrust) = (*wanted + held, walk.thrust - held);
        slot.map(|slot| *slot = Some(self.view.store.shape(touch.shape).body)).is_some()
    }

    /// Moves by a horizontal `travel`, up steps if it stands on something.
    fn cross(&self, walk: &mut Walk<D>, mut travel: Vect<D>, mut footing: Option<Footing<D>>) {
        let spec = &self.character.spec;
        for _ in 0..MAX_STEPS {
            let Some(obstruction) = self.traverse(walk, travel) else { return };
            let obstacle = self.view.store.shape(obstruction.touch.shape).body;
            let may_step = spec.step_height > 0.0 && !self.view.trackers[obstacle].walks;
            let Some(stood) = footing.filter(|_| may_step) else { return };
            // A long move is taken in strides, each of which can land on a step of its own.
            let stride = obstruction.remaining.capped(spec.step_height.at_least(4.0 * self.skin));
            // A very short one would not get past the gap that it keeps.
            let inward = spec.horizontal(-obstruction.touch.normal).normalized_or(Linear::zero());
            let longer = stride + inward * (2.0 * self.skin - stride.dot(inward)).at_least(0.0);
            let retry = || self.step_up(&obstruction, longer, &stood).filter(|_| longer != stride);
            let Some(stepped) = self.step_up(&obstruction, stride, &stood).or_else(retry) else { return };
            (*walk, travel, footing) = (stepped, obstruction.remaining - stride, stepped.footing);
        }
        self.traverse(walk, travel);
    }

    /// Moves by a horizontal `travel`. Ground lifts it without slowing or turning it, and anything steeper is a wall.
    fn traverse(&self, walk: &mut Walk<D>, travel: Vect<D>) -> Option<Obstruction<D>> {
        let spec = &self.character.spec;
        let (mut walls, mut wanted, mut horizontal) = (Planes::<D>::default(), travel, travel);
        let (mut gradient, mut obstruction) = (Vect::<D>::zero(), None);
        for _ in 0..MAX_SLIDES + MAX_SHOVES {
            let remaining = horizontal + spec.up * gradient.dot(horizontal).at_least(0.0);
            let Some((fraction, touch)) = self.cast(walk, remaining) else {
                walk.offset += remaining;
                break;
            };
            wanted = wanted * (1.0 - fraction.at_least(0.0));
            let (upward, sideways) = (touch.normal.dot(spec.up), spec.horizontal(touch.normal));
            if self.is_ground(&touch) {
                gradient = sideways / -upward;
            } else {
                let before = Walk { offset: touch.offset, ..*walk };
                obstruction.get_or_insert(Obstruction { before, touch, remaining: wanted });
                // Rising ground and a ceiling make a wedge, which is a wall across the way that it narrows.
                let wall = (sideways + gradient * upward.at_most(0.0)).normalized_or(Linear::zero());
                if !self.shove(walk, &touch, wall, &mut wanted) {
                    walls.push(wall, 0.0);
                }
            }
            walk.reach(touch);
            horizontal = walls.nearest_to(wanted).unwrap_or_default();
        }
        obstruction
    }

    /// Tries going up, along by `stride` and down. It must land past the obstruction, and not too high.
    fn step_up(&self, obstruction: &Obstruction<D>, stride: Vect<D>, stood: &Footing<D>) -> Option<Walk<D>> {
        let (spec, mut walk) = (&self.character.spec, obstruction.before);
        let (start, lift) = (walk.offset, spec.up * (spec.step_height + self.skin));
        walk.offset = self.cast(&walk, lift).map_or(start + lift, |(_, touch)| touch.offset);
        let raised = (walk.offset - start).dot(spec.up);
        self.traverse(&mut walk, stride);
        let advance = (walk.offset - start).dot(spec.horizontal(-obstruction.touch.normal));
        let (fraction, touch) = self.cast(&walk, spec.up * -(raised + self.skin))?;
        let footing = self.footing_on(&touch)?;
        self.land(&mut walk, touch, footing, fraction * (raised + self.skin));

        let floor = start.dot(spec.up) + stood.arm.dot(spec.up).at_least(self.feet() - self.skin);
        let is_low = touch.point.dot(spec.up) - floor <= spec.step_height + 0.1 * self.skin;
        let has_risen = (walk.offset - start).dot(spec.up) > 0.01 * self.skin;
        (is_low && has_risen && advance > 0.01 * self.skin).then_some(walk)
    }

    /// Falls by `distance`, sliding down what is steep, to a footing. Only a true fall `strikes` dynamic bodies.
    fn descend(&self, walk: &mut Walk<D>, distance: f32, strikes: bool) {
        let up = self.character.spec.up;
        let (mut planes, mut wanted, mut remaining) = (Planes::<D>::default(), up * -distance, up * -distance);
        for slides in 0..MAX_SLIDES + MAX_SHOVES {
            let Some((fraction, touch)) = self.cast(walk, remaining) else { return walk.offset += remaining };
            wanted = wanted * (1.0 - fraction.at_least(0.0));
            if let Some(footing) = self.footing_on(&touch) {
                walk.thrust += if strikes && self.is_dynamic(touch.shape) { wanted } else { Linear::zero() };
                return self.land(walk, touch, footing, if slides == 0 { fraction * distance } else { 0.0 });
            }
            walk.reach(touch);
            let unhindered = wanted;
            if !((strikes || self.is_debris(touch.shape)) && self.shove(walk, &touch, touch.normal, &mut wanted)) {
                planes.push(touch.normal, 0.0);
            }
            remaining = planes.nearest_to(wanted).unwrap_or_default();
            if remaining.length() < 0.02 * unhindered.length() {
                // Steep sides that hold it between them are as good as a floor.
                let (shape, arm) = (self.view.store.shape_id(touch.shape), touch.point - touch.offset);
                return walk.footing = Some(Footing { shape, arm, normal: up, face: touch.face });
            }
        }
    }

    /// Unless it has a footing, goes down to one that is within `distance`.
    fn snap(&self, walk: &mut Walk<D>, distance: f32) {
        if walk.footing.is_none() {
            let mut lowered = *walk;
            self.descend(&mut lowered, distance, false);
            if lowered.footing.is_some() {
                *walk = lowered;
            }
        }
    }

    /// A negative `fall` means that it is too near the ground. It then rises, since being pushed out along the normal
    /// would have it creep down slopes.
    fn land(&self, walk: &mut Walk<D>, touch: Touch<D>, footing: Footing<D>, fall: f32) {
        walk.reach(touch);
        let lift = if fall < -0.02 * self.skin { (-fall).at_most(self.skin) } else { 0.0 };
        let is_free = self.cast(walk, self.character.spec.up * lift).is_none();
        let lift = self.character.spec.up * if is_free { lift } else { 0.0 };
        walk.offset += lift;
        walk.footing = Some(Footing { arm: footing.arm - lift, ..footing });
    }
}
