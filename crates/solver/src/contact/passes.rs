//! Takes a run of contact rows through one pass.

use super::row::with_points;
use super::{ContactRow, RowSize};
use crate::SolverSpace;
use crate::context::{Context, Pass};
use crate::graph::{Color, Entry};
use crate::pair::Lanes;
use crate::schedule::BatchList;
use scruff_math::{LANES, Wide};

/// The batches whose contacts are sorted together, by their number of points.
const SORTED_BATCHES: usize = 16;
const SORTED: usize = SORTED_BATCHES * LANES;

impl<S: SolverSpace, W: Wide, R: RowSize<S>> ContactRow<S, W, R> {
    /// `rows` are those of the batches of `list` from `first` on.
    #[inline(always)]
    pub fn run(rows: &mut [Self], pass: Pass, list: &BatchList, first: usize, context: &Context<S>) {
        match pass {
            Pass::Prepare => {
                // Batches of the overflow share bodies, so their contacts must stay where they are.
                let length = if list.color == Color::OVERFLOW { 1 } else { SORTED_BATCHES };
                for (index, rows) in rows.chunks_mut(length).enumerate() {
                    Self::prepare_run(rows, list, first + index * length, context);
                }
            }
            Pass::BiasedSolve => {
                for row in rows {
                    with_points!(row.biased_solve(context));
                }
            }
            Pass::Relax { last } => {
                for index in 0..rows.len() {
                    if last && let Some(later) = rows.get(index + 1).filter(|_| context.streams) {
                        later.ids().iter().for_each(|&id| context.records.contacts.prefetch(id));
                    }
                    let row = &mut rows[index];
                    with_points!(row.relax(last.then_some(first + index), context));
                }
            }
            Pass::Restitution => {
                for (batch, row) in (first..).zip(rows) {
                    with_points!(row.bounce(batch, context));
                }
            }
        }
    }

    #[inline(always)]
    fn prepare_run(rows: &mut [Self], list: &BatchList, first: usize, context: &Context<S>) {
        let (mut entries, mut sorted) = (list.entries_of(first..first + rows.len()), None);
        if context.streams {
            entries.iter().for_each(|entry| context.records.contacts.prefetch(entry.id));
        }
        let mut points = [1; SORTED];
        for (points, entry) in points.iter_mut().zip(entries).filter(|_| R::POINTS > 1) {
            let count = context.records.contacts.own(entry.id as usize).patch.count;
            *points = 1 + u8::from(count > 1.0) + u8::from(R::POINTS > 2 && count > 2.0);
        }
        // In the plane a second point costs less than sorting does.
        if R::POINTS > 2 && rows.len() > 1 && points[..entries.len()].iter().any(|&own| own != points[0]) {
            entries = sort_by_points(entries, &mut points, sorted.insert([Entry::default(); SORTED]));
        }
        for (batch, (row, entries)) in rows.iter_mut().zip(entries.chunks(LANES)).enumerate() {
            let most = points.as_chunks::<LANES>().0[batch].into_iter().fold(1, u8::max);
            row.seat(Lanes { entries, ..list.lanes(first + batch) }, most, context);
        }
        for (row, entries) in rows.iter_mut().zip(entries.chunks(LANES)) {
            with_points!(row.prepare(entries, context));
        }
    }
}

/// A batch costs as much as its largest manifold, so like ones should share it. This is a counting sort of `entries` and
/// of their `points`, which are 1, 2, or 3 for more.
#[inline(always)]
fn sort_by_points<'a>(entries: &[Entry], points: &mut [u8; SORTED], sorted: &'a mut [Entry; SORTED]) -> &'a [Entry] {
    let points = &mut points[..entries.len()];
    let ends = [1, 2].map(|most| points.iter().filter(|&&own| own <= most).count());
    let mut next = [0, 0, ends[0], ends[1]];
    for (&own, &entry) in points.iter().zip(entries) {
        let place = &mut next[usize::from(own) % 4];
        sorted[*place % SORTED] = entry;
        *place += 1;
    }
    points[..ends[0]].fill(1);
    points[ends[0]..ends[1]].fill(2);
    points[ends[1]..].fill(3);
    &sorted[..entries.len()]
}
