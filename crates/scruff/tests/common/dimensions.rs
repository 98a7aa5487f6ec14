//! A macro that the test programs share.

/// Runs each function, which is generic over the dimension, as a test in both.
macro_rules! in_both_dimensions {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[test]
            fn in_2d() -> impl std::process::Termination {
                super::$name::<scruff::D2>()
            }

            #[test]
            fn in_3d() -> impl std::process::Termination {
                super::$name::<scruff::D3>()
            }
        }
    )*};
}
