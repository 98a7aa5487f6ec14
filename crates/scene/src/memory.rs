//! How much memory the process has taken since some moment. Only Linux tells.

pub(crate) struct MemoryGauge {
    /// The resident bytes at the start.
    start: Option<u64>,
}

impl MemoryGauge {
    pub fn start() -> Self {
        Self { start: without_files("VmRSS:") }
    }

    /// How far the peak of the resident bytes is above the start.
    pub fn peak_growth(&self) -> Option<u64> {
        Some(without_files("VmHWM:")?.saturating_sub(self.start?))
    }
}

/// A size from the process's status, less the pages of files: the code that has run is no part of a world.
fn without_files(key: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = |key: &str| {
        status.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse::<u64>().ok()
    };
    Some(1024 * kilobytes(key)?.saturating_sub(kilobytes("RssFile:")?))
}
