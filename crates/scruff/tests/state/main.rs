//! A world's state: snapshots, saved worlds, the origin, and long random sequences of calls.

/// Runs generic tests in both dimensions.
macro_rules! in_both_dimensions {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[test]
            fn in_2d() -> Result<(), scruff::Error> {
                super::$test::<scruff::D2>()
            }

            #[test]
            fn in_3d() -> Result<(), scruff::Error> {
                super::$test::<scruff::D3>()
            }
        }
    )*};
}

mod damage;
mod fixtures;
mod limits;
mod model;
mod origin;
mod overflow;
mod saving;
mod showcase;
mod snapshots;
mod support;
