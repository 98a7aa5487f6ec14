//! Median splits, which order points so that equal runs of them are compact.

use crate::table::Member;
use scruff_math::Aabb;
use scruff_math::prelude::*;
use scruff_tasks::Scheduler;
use std::ops::Range;

/// The most pieces that the first splits make for threads to finish.
const PIECES: usize = 32;
/// The fewest members in a piece that is worth another thread.
const GRAIN: usize = 512;

/// The axis along which `bounds` is longest.
#[inline]
pub(crate) fn widest_axis<S: Space>(bounds: &Aabb<S>) -> usize {
    let sides = bounds.max - bounds.min;
    (1..S::DIM).fold(0, |widest, axis| if sides[axis] > sides[widest] { axis } else { widest })
}

/// `members` things shared out evenly among `count` runs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Runs {
    pub members: usize,
    pub count: usize,
}

impl Runs {
    /// As few runs as hold at most `longest` each.
    pub fn of_at_most(longest: usize, members: usize) -> Self {
        Self { members, count: members.div_ceil(longest) }
    }

    pub fn range(self, run: usize) -> Range<usize> {
        self.start(run)..self.start(run + 1)
    }

    fn start(self, run: usize) -> usize {
        (run as u64 * self.members as u64 / self.count.max(1) as u64) as usize
    }
}

/// Reorders `members` so that each of `runs` holds neighbours.
pub(crate) fn partition<S: Space>(members: &mut [Member<S>], runs: Runs) {
    Piece { members, runs, first: 0, end: runs.count }.finish();
}

/// As [`partition`], with the same result, on the scheduler's threads.
pub(crate) fn partition_with<S: Space>(scheduler: &mut Scheduler, members: &mut [Member<S>], runs: Runs) {
    let mut pieces: [Piece<S>; PIECES] = Default::default();
    pieces[0] = Piece { members, runs, first: 0, end: runs.count };
    let mut count = 1;
    while count < PIECES && pieces[0].members.len() >= 2 * GRAIN {
        scheduler.for_chunks(&mut pieces[..count], 1, |_, pieces| pieces.iter_mut().for_each(Piece::bisect));
        for index in (0..count).rev() {
            [pieces[2 * index], pieces[2 * index + 1]] = std::mem::take(&mut pieces[index]).halves();
        }
        count *= 2;
    }
    scheduler
        .for_chunks(&mut pieces[..count], 1, |_, pieces| pieces.iter_mut().map(std::mem::take).for_each(Piece::finish));
}

/// The members of the runs from `first` up to `end`.
#[derive(Default)]
struct Piece<'a, S: Space> {
    members: &'a mut [Member<S>],
    runs: Runs,
    first: usize,
    end: usize,
}

impl<S: Space> Piece<'_, S> {
    fn finish(mut self) {
        if self.end - self.first > 1 {
            self.bisect();
            self.halves().into_iter().for_each(Self::finish);
        }
    }

    /// The first run of the upper half, and where it starts.
    fn middle(&self) -> (usize, usize) {
        let run = self.first.midpoint(self.end);
        (run, self.runs.start(run) - self.runs.start(self.first))
    }

    fn bisect(&mut self) {
        let (_, middle) = self.middle();
        let axis = widest_axis(&Aabb::<S>::of_points(self.members.iter().map(|member| member.center)));
        if middle < self.members.len() {
            let key = |member: &Member<S>| u64::from(ordered(member.center[axis])) << 32 | u64::from(member.id);
            self.members.select_nth_unstable_by_key(middle, key);
        }
    }

    fn halves(self) -> [Self; 2] {
        let (run, middle) = self.middle();
        let Self { members, runs, first, end } = self;
        let (lower, upper) = members.split_at_mut(middle);
        [Self { members: lower, runs, first, end: run }, Self { members: upper, runs, first: run, end }]
    }
}

/// An integer that rises with `value`.
#[inline(always)]
fn ordered(value: f32) -> u32 {
    let bits = value.to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}
