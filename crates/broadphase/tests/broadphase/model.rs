//! A broad phase beside a plain list of boxes, which answers everything by brute force.

use fastrand::Rng;
use scruff_broadphase::{Broadphase, Class, Classes, Moved, Scheduler, Scratch, Simd};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Vect};

#[derive(Clone, Copy)]
struct Entry<S: Space> {
    now: Aabb<S>,
    before: Option<Aabb<S>>,
    class: Class,
    watchful: bool,
}

pub struct Model<S: Space> {
    pub broadphase: Broadphase<S>,
    entries: Vec<Option<Entry<S>>>,
    simd: Simd,
    scheduler: Scheduler,
    scratch: Scratch,
}

pub fn random_vector<S: Space>(random: &mut Rng, reach: f32) -> Vect<S> {
    Linear::from_fn(|_| (2.0 * random.f32() - 1.0) * reach)
}

fn accept(low: u32, high: u32) -> bool {
    assert!(low < high);
    !(low + 3 * high).is_multiple_of(11)
}

impl<S: Space> Model<S> {
    pub fn new(simd: Simd, threads: usize) -> Self {
        let (broadphase, scheduler) = (Broadphase::default(), Scheduler::new(Some(threads)));
        Self { broadphase, entries: Vec::new(), simd, scheduler, scratch: Scratch::default() }
    }

    fn live(&self) -> impl Iterator<Item = (u32, Entry<S>)> {
        (0..).zip(&self.entries).filter_map(|(id, entry)| Some((id, (*entry)?)))
    }

    pub fn boxes(&self) -> Vec<(u32, Aabb<S>)> {
        self.live().map(|(id, entry)| (id, entry.now)).collect()
    }

    fn edit(&mut self, id: u32, edit: impl FnOnce(&mut Entry<S>)) {
        self.entries.get_mut(id as usize).and_then(Option::as_mut).map(edit);
    }

    pub fn insert(&mut self, id: u32, now: Aabb<S>, class: Class) {
        self.entries.resize(self.entries.len().max(id as usize + 1), None);
        self.entries[id as usize] = Some(Entry { now, before: None, class, watchful: false });
        self.broadphase.insert(id, now, class);
    }

    pub fn remove(&mut self, id: u32) {
        self.entries.get_mut(id as usize).map(Option::take);
        self.broadphase.remove(id);
    }

    pub fn set_bounds(&mut self, id: u32, bounds: Aabb<S>) {
        self.edit(id, |entry| entry.now = bounds);
        self.broadphase.set_bounds(id, bounds);
    }

    pub fn set_many(&mut self, moves: &[(u32, Aabb<S>)]) {
        moves.iter().for_each(|&(id, bounds)| self.edit(id, |entry| entry.now = bounds));
        let moves: Vec<_> = moves.iter().filter(|(id, _)| self.broadphase.contains(*id)).collect();
        let ((all, places), mut notes) = (self.broadphase.lend_bounds(), [Moved::default(), Moved::default()]);
        for (count, &(id, bounds)) in moves.into_iter().enumerate() {
            all[id as usize] = bounds;
            notes[count % 2].note(places, id);
        }
        self.broadphase.take_up(notes.iter_mut(), &mut self.scheduler);
    }

    pub fn refresh(&mut self, id: u32) {
        self.edit(id, |entry| entry.before = None);
        self.broadphase.refresh(id);
    }

    pub fn set_watchful(&mut self, id: u32, watchful: bool) {
        self.edit(id, |entry| entry.watchful = watchful);
        self.broadphase.set_watchful(id, watchful);
    }

    /// A search with room for all but one of the new pairs gives up, and makes every overlap new.
    pub fn check_too_many_pairs(&mut self) {
        let (Self { broadphase, simd, scheduler, scratch, .. }, mut found) = (&mut *self, Vec::new());
        broadphase.clone().find_new_pairs(*simd, scheduler, scratch, &accept, &mut found);
        assert!(broadphase.clone().find_new_pairs_up_to(found.len(), *simd, scheduler, scratch, &accept, &mut found));
        if let Some(most) = found.len().checked_sub(1) {
            assert!(!broadphase.find_new_pairs_up_to(most, *simd, scheduler, scratch, &accept, &mut found));
            assert!(found.is_empty());
            self.entries.iter_mut().flatten().for_each(|entry| entry.before = None);
        }
    }

    /// Checks the new pairs, and counts them.
    pub fn check_pairs(&mut self) -> usize {
        let (live, mut expected, mut found) = (self.live().collect::<Vec<_>>(), Vec::new(), vec![(7, 7)]);
        for (index, (low, a)) in live.iter().enumerate() {
            for (high, b) in live[index + 1..].iter().filter(|(_, b)| a.now.overlaps(&b.now)) {
                let may_pair = [a, b].iter().any(|side| side.class == Class::Moving || side.watchful);
                let is_old = a.before.zip(b.before).is_some_and(|(a, b)| a.overlaps(&b));
                if may_pair && !is_old && accept(*low, *high) {
                    expected.push((*low, *high));
                }
            }
        }
        self.broadphase.validate().unwrap();
        self.broadphase.find_new_pairs(self.simd, &mut self.scheduler, &mut self.scratch, &accept, &mut found);
        self.broadphase.validate().unwrap();
        assert!(found == expected, "found {} pairs for {}", found.len(), expected.len());
        assert_eq!(self.broadphase.len(), live.len());
        self.entries.iter_mut().flatten().for_each(|entry| entry.before = Some(entry.now));
        found.len()
    }

    pub fn check_query(&self, bounds: &Aabb<S>, classes: Classes) {
        let wanted = self.live().filter(|(_, entry)| classes.contains(entry.class) && entry.now.overlaps(bounds));
        let (expected, mut found) = (wanted.map(|(id, _)| id).collect::<Vec<_>>(), Vec::new());
        self.broadphase.query(self.simd, bounds, classes, &mut |id| {
            found.push(id);
            true
        });
        found.sort_unstable();
        assert_eq!(found, expected);

        let mut visits = 0;
        self.broadphase.query(self.simd, bounds, classes, &mut |_| {
            visits += 1;
            false
        });
        assert_eq!(visits, expected.len().min(1));
    }

    pub fn check_cast(&self, origin: Vect<S>, half: Vect<S>, travel: Vect<S>, classes: Classes) {
        let entry = |id: u32, margin| entry_fraction(self.broadphase.bounds(id), origin, half, travel, margin);
        let cast = |limit: &dyn Fn(u32) -> f32| {
            let mut found = Vec::new();
            self.broadphase.cast(self.simd, origin, half, travel, classes, &mut |id| {
                found.push(id);
                limit(id)
            });
            found
        };
        let ids = self.live().filter(|(_, entry)| classes.contains(entry.class)).map(|(id, _)| id);
        let hit: Vec<_> = ids.filter_map(|id| Some((id, entry(id, 0.0)?))).collect();

        let mut all = cast(&|_| 1.0);
        all.sort_unstable();
        assert!(all.is_sorted_by(|a, b| a < b) && hit.iter().all(|(id, _)| all.binary_search(id).is_ok()));
        assert!(all.iter().all(|&id| entry(id, 1e-3).is_some()));
        assert!(all.iter().all(|&id| classes.contains(self.entries[id as usize].unwrap().class)));

        let nearest = cast(&|id| entry(id, 0.0).unwrap_or(1.0));
        let least = hit.iter().fold(1.0, |least, &(_, fraction)| fraction.at_most(least));
        assert!(hit.iter().all(|(id, fraction)| *fraction > least || nearest.contains(id)));
        assert_eq!(cast(&|_| -1.0).len(), all.len().min(1));
    }
}

/// When a moving box first touches `bounds` grown by `margin`, worked out in double precision.
fn entry_fraction<S: Space>(
    bounds: &Aabb<S>,
    origin: Vect<S>,
    half: Vect<S>,
    travel: Vect<S>,
    margin: f64,
) -> Option<f32> {
    let (mut entry, mut exit) = (0.0_f64, 1.0_f64);
    for axis in 0..S::DIM {
        let [min, max, origin, half, travel] =
            [bounds.min, bounds.max, origin, half, travel].map(|v| f64::from(v[axis]));
        let (low, high) = (min - half - margin - origin, max + half + margin - origin);
        if travel != 0.0 {
            entry = entry.max((low / travel).min(high / travel));
            exit = exit.min((low / travel).max(high / travel));
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (entry <= exit).then_some(entry as f32)
}
