//! The two dimensions, as Python needs them.

use crate::convert::{FromPython, Numbers, ToPython};
use scoped_tls::{ScopedKey, scoped_thread_local};
use scruff::{D2, D3, Dim, World};

pub trait Converts: FromPython + ToPython {}

impl<T: FromPython + ToPython> Converts for T {}

pub trait Space:
    Dim<Point: Converts + Numbers, Spin: Converts + Numbers, Orientation: Converts + Numbers, InertiaTensor: Converts>
{
    /// The world that a pre listener on this thread is being asked about.
    fn lent() -> &'static ScopedKey<World<Self>>;

    fn scaled_inertia(inertia: Self::InertiaTensor, factor: f32) -> Self::InertiaTensor;
}

macro_rules! spaces {
    ($($space:ty),*) => {$(
        impl Space for $space {
            fn lent() -> &'static ScopedKey<World<Self>> {
                scoped_thread_local!(static LENT: World<$space>);
                &LENT
            }

            fn scaled_inertia(inertia: Self::InertiaTensor, factor: f32) -> Self::InertiaTensor {
                inertia * factor
            }
        }
    )*};
}
spaces!(D2, D3);

/// Something of either dimension.
pub enum Either<Plane, Solid> {
    D2(Plane),
    D3(Solid),
}

/// Evaluates `$body` for whichever dimension an [`Either`] holds. With `map`, the result is an [`Either`] too.
macro_rules! either {
    (map $either:expr, $inner:pat => $body:expr) => {
        match $either {
            $crate::space::Either::D2($inner) => $crate::space::Either::D2($body),
            $crate::space::Either::D3($inner) => $crate::space::Either::D3($body),
        }
    };
    ($either:expr, $inner:pat => $body:expr) => {
        match $either {
            $crate::space::Either::D2($inner) => $body,
            $crate::space::Either::D3($inner) => $body,
        }
    };
}
pub(crate) use either;
