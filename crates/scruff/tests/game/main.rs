//! Queries, characters, the frame loop and the shape of the API, through the public interface.

/// Runs each function, which is generic over the dimension, as a test in both.
macro_rules! in_both_dimensions {
    ($($name:ident)*) => {$(
        mod $name {
            #[test]
            fn in_2d() -> Result<(), scruff::Error> {
                super::$name::<scruff::D2>()
            }

            #[test]
            fn in_3d() -> Result<(), scruff::Error> {
                super::$name::<scruff::D3>()
            }
        }
    )*};
}

mod frame;
mod interface;
mod queries;
mod riding;
mod support;
mod walking;
mod wandering;
