//! Criterion's settings.

use criterion::Criterion;
use std::time::Duration;

/// Short runs, since there are many.
pub fn criterion() -> Criterion {
    let short = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(300));
    short.measurement_time(Duration::from_secs(1)).configure_from_args()
}
