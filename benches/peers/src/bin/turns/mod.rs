//! Times scruff and Rapier in one run. They take turns, and each time is the least of several laps.

use std::hint::black_box;
use std::time::{Duration, Instant};

pub const DT: f32 = 1.0 / 60.0;
const LAPS: usize = 9;

/// Prints the time of one of `count` items in each engine and their ratio, and gives the last lap's results.
pub fn race<T>(what: &str, count: u32, mut ours: impl FnMut() -> T, mut theirs: impl FnMut() -> T) -> [Option<T>; 2] {
    let (mut least, mut results) = ([Duration::MAX; 2], [None, None]);
    for _ in 0..LAPS {
        for (engine, run) in [&mut ours as &mut dyn FnMut() -> T, &mut theirs].into_iter().enumerate() {
            let start = Instant::now();
            results[engine] = Some(black_box(run()));
            least[engine] = least[engine].min(start.elapsed());
        }
    }
    let [ours, theirs] = least;
    println!(
        "{what}: scruff {:.2?}, Rapier {:.2?}, ratio {:.2}",
        ours / count,
        theirs / count,
        theirs.div_duration_f64(ours)
    );
    results
}
