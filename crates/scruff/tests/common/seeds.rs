//! The seeds of property tests.

use std::ops::Range;

/// `usual`, unless the variable `SCRUFF_SEEDS` gives others, such as `100..400`.
pub fn seeds(usual: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("SCRUFF_SEEDS") else { return usual };
    let (start, end) = text.split_once("..").expect("SCRUFF_SEEDS is a range");
    start.parse().unwrap()..end.parse().unwrap()
}
