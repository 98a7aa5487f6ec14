//! A team does each item once, whatever its threads do.

use scruff_tasks::{PerWorker, Team};
use std::panic::{AssertUnwindSafe, catch_unwind};

#[test]
fn every_item_is_done_once_in_every_stage() {
    for threads in [1, 2, 3, 8] {
        let (mut team, mut items, mut sums) = (Team::new(Some(threads)), vec![0; 1000], PerWorker::<usize>::default());
        for stage in 0..200 {
            team.for_chunks_with(&mut items, 1 + stage % 40, &mut sums, |first, items, sum| {
                for (index, item) in (first..).zip(items) {
                    assert_eq!(std::mem::replace(item, stage + 1), stage);
                    *sum += index;
                }
            });
        }
        assert_eq!(sums.iter().sum::<usize>(), 200 * 999 * 1000 / 2);
    }
}

#[test]
fn a_panic_in_any_block_reaches_the_caller_and_the_team_goes_on() {
    let mut team = Team::new(Some(3));
    for faulty in [0, 50, 99] {
        let stage = || team.for_ranges(100, 1, |range| assert!(!range.contains(&faulty)));
        assert!(catch_unwind(AssertUnwindSafe(stage)).is_err());
    }
    let mut items = [0; 100];
    team.for_chunks(&mut items, 1, |_, items| items.fill(1));
    assert_eq!(items, [1; 100]);
}
