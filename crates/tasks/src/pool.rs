//! The size of the surrounding rayon pool: the one that the calling thread works in, or else the global one.
//!
//! Rayon starts its global pool as soon as it is asked for that pool's size. That spawns threads, and makes the
//! program's own later `build_global` fail, so we ask only when we have work for them.

use std::sync::{LazyLock, OnceLock};

static GLOBAL_SIZE: OnceLock<usize> = OnceLock::new();
static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// The exact size. Outside any pool, this starts the global one.
pub(crate) fn size() -> usize {
    local_size().unwrap_or_else(|| *GLOBAL_SIZE.get_or_init(rayon::current_num_threads))
}

/// As [`size`], but starts nothing: until we have used the global pool, it is taken to have a thread for each core.
pub(crate) fn expected_size() -> usize {
    local_size().or_else(|| GLOBAL_SIZE.get().copied()).unwrap_or_else(|| *CORES)
}

fn local_size() -> Option<usize> {
    rayon::current_thread_index().map(|_| rayon::current_num_threads())
}
