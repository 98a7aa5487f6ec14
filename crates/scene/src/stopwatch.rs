//! Adds up wall time.

use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stopwatch {
    pub total: Duration,
    pub longest: Duration,
    pub latest: Duration,
}

impl Stopwatch {
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        // Bare WebAssembly has no clock, and asking for one panics.
        let start = (!cfg!(all(target_family = "wasm", target_os = "unknown"))).then(Instant::now);
        let result = work();
        let elapsed = start.map_or(Duration::ZERO, |start| start.elapsed());
        self.total += elapsed;
        self.longest = self.longest.max(elapsed);
        self.latest = elapsed;
        result
    }
}
