//! Pairs of balls, boxes and capsules that had no contact are first measured roughly, eight at a time. Most are still
//! apart, and need no more.

use super::collide::allowance_apart;
use super::cull::{RUN, Selection};
use super::narrow::{NarrowPhase, Worker};
use super::pair::{Baseline, Watch};
use crate::base::{Dim, NONE};
use scruff_filter::Interaction;
use scruff_math::{Kernel, LANES, Pose, Wide, gather, unpack};
use scruff_narrowphase::{RoundedBox, least_gap};

/// Gives a new baseline to those of the `near` pairs that are clearly apart, and selects the others.
pub(super) struct StillApart<'a, D: Dim> {
    pub narrow: &'a NarrowPhase<'a, D>,
    pub watches: &'a mut [Watch],
    pub near: &'a Selection,
    pub worker: &'a mut Worker<D>,
}

impl<D: Dim> Kernel for StillApart<'_, D> {
    type Output = Selection;

    #[inline(always)]
    fn run<W: Wide>(self) -> Selection {
        let Self { narrow, watches, near, worker } = self;
        let (mut free, mut simple, mut rest) = (Selection::NONE, Selection::NONE, Selection::NONE);
        for place in near.iter() {
            let (head, state) =
                (&narrow.heads[watches[place].pair as usize], narrow.records.state(watches[place].pair));
            let is_free = (head.kind == Interaction::Collision) & (state.first == NONE) & !state.touching;
            free.push_if(place, is_free);
            rest.push_if(place, !is_free);
        }
        let mut blocks = [[RoundedBox::default(); RUN]; 2];
        for place in free.iter() {
            let [first, second] = narrow.heads[watches[place].pair as usize].shapes;
            match (RoundedBox::of(&narrow.shapes[first].geometry), RoundedBox::of(&narrow.shapes[second].geometry)) {
                (Some(first), Some(second)) => {
                    (blocks[0][place], blocks[1][place]) = (first, second);
                    simple.push_if(place, true);
                }
                _ => rest.push_if(place, true),
            }
        }
        for (places, count) in simple.batches() {
            let (gaps, baselines) = narrow.measure_roughly::<W>(watches, &blocks, places);
            let (apart, baselines) =
                (W::bits(gaps.above(W::splat(narrow.tolerances.speculative))), unpack::<_, W>(&baselines));
            for lane in 0..count {
                let place = usize::from(places[lane]);
                if apart >> lane & 1 == 1 {
                    let state = narrow.records.state(watches[place].pair);
                    (state.passing, state.baseline) = (false, baselines[lane]);
                    narrow.set_deadline(&mut watches[place], state.baseline.allowance, worker);
                } else {
                    rest.push_if(place, true);
                }
            }
        }
        rest
    }
}

impl<D: Dim> NarrowPhase<'_, D> {
    /// Gives a lower bound on each pair's gap, and the baseline to keep if that shows the pair to be apart.
    #[inline(always)]
    fn measure_roughly<W: Wide>(
        &self,
        watches: &[Watch],
        blocks: &[[RoundedBox<D>; RUN]; 2],
        places: &[u8; LANES],
    ) -> (W, Baseline<D, W>) {
        let (any_shape, mut reaches) =
            (&self.shapes[self.heads[watches[0].pair as usize].shapes[0]], [[0.0; LANES]; 2]);
        let (mut locals, mut forms) = ([[&any_shape.spec.pose; LANES]; 2], [[&blocks[0][0]; LANES]; 2]);
        for lane in 0..LANES {
            let place = usize::from(places[lane]) % RUN;
            for (side, shape) in self.heads[watches[place].pair as usize].shapes.into_iter().enumerate() {
                let shape = &self.shapes[shape];
                (locals[side][lane], reaches[side][lane]) = (&shape.spec.pose, shape.turning_reach);
                forms[side][lane] = &blocks[side][place];
            }
        }
        let [first, second] = self.gather_bodies::<W>(watches, places);
        let origin = second.pose.position;
        let poses = [
            first.pose_from(origin) * gather::<Pose<D>, W>(locals[0]),
            second.pose_from(origin) * gather::<Pose<D>, W>(locals[1]),
        ];
        let gap = least_gap::<D, W>(&[gather::<_, W>(forms[0]), gather::<_, W>(forms[1])], &poses);
        let baseline = Baseline {
            offset: second.center_from(origin) - first.center_from(origin),
            rotations: [first.pose.rotation, second.pose.rotation],
            reaches: [W::load(&reaches[0]), W::load(&reaches[1])],
            allowance: allowance_apart(gap, self.tolerances),
        };
        (gap, baseline)
    }
}
