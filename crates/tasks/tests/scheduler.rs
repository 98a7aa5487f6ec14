//! A scheduler does each item once, whatever its threads do.

use scruff_tasks::{PerWorker, Scheduler};
use std::panic::{AssertUnwindSafe, catch_unwind};

#[test]
fn every_item_is_done_once_in_every_stage() {
    for threads in [1, 2, 3, 8] {
        let (mut scheduler, mut items, mut sums) =
            (Scheduler::new(Some(threads)), vec![0; 1000], PerWorker::<usize>::default());
        for stage in 0..200 {
            scheduler.for_chunks_with(&mut items, 1 + stage % 40, &mut sums, |first, items, sum| {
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
fn a_panic_in_any_block_reaches_the_caller_and_the_scheduler_goes_on() {
    let mut scheduler = Scheduler::new(Some(3));
    for faulty in [0, 50, 99] {
        let stage = || scheduler.for_ranges(100, 1, |range| assert!(!range.contains(&faulty)));
        assert!(catch_unwind(AssertUnwindSafe(stage)).is_err());
    }
    let mut items = [0; 100];
    scheduler.for_chunks(&mut items, 1, |_, items| items.fill(1));
    assert_eq!(items, [1; 100]);
}

#[cfg(feature = "parallel")]
#[test]
fn by_default_a_loop_is_cut_for_the_pool_that_it_runs_in() {
    let mut scheduler = Scheduler::new(None);
    for threads in [1, 3, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (mut sums, workers) = (PerWorker::<usize>::default(), std::sync::Mutex::new(Vec::new()));
        pool.install(|| {
            scheduler.for_ranges_with(1000, 1, &mut sums, |range, sum| {
                *sum += range.len();
                workers.lock().unwrap().push(pool.current_thread_index());
            });
            assert_eq!(scheduler.threads(), threads);
        });
        assert_eq!((sums.iter().count(), sums.iter().sum::<usize>()), (threads, 1000));
        assert!(workers.into_inner().unwrap().iter().all(Option::is_some), "no thread from outside the pool helps");
    }
}
