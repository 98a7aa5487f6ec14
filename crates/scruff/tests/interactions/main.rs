//! The rules of sensors, fluids, collisions and listeners that a scene file cannot express.

/// Makes a test in each dimension of every function named.
macro_rules! in_both_dimensions {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[test]
            fn d2() -> crate::support::Outcome {
                super::$test::<scruff::D2>()
            }

            #[test]
            fn d3() -> crate::support::Outcome {
                super::$test::<scruff::D3>()
            }
        }
    )*};
}

mod arbiters;
mod callbacks;
mod compounds;
mod fluids;
mod groups;
mod levels;
mod listeners;
mod model;
mod one_way;
mod pieces;
mod pre;
mod random_changes;
mod statuses;
mod support;
