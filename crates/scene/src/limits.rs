//! How large a scene may be. Past a limit it is refused at once, with a message that names the limit.

/// The most bytes in a scene file.
pub const MAX_FILE_BYTES: usize = 512 << 20;
/// The most bytes in a saved run.
pub const MAX_SAVED_BYTES: usize = 2000 << 20;
/// The deepest nesting of lists and objects. The format itself needs 9.
pub const MAX_NESTING: usize = 32;
/// The most steps in a run: 193 days at 60 Hz.
pub const MAX_STEPS: u32 = 1_000_000_000;
/// The most substeps in a step.
pub const MAX_SUBSTEPS: u32 = 1024;
/// The most runs in a sweep.
pub const MAX_SWEEP_RUNS: usize = 1_000_000;
