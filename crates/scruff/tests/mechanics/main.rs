//! Bodies, materials, joints and fast bodies, against what physics expects of them.

/// Runs each of these generic functions as a test in 2D and in 3D.
macro_rules! in_both_dimensions {
    ($($name:ident),* $(,)?) => {
        mod in_2d {
            $(#[test] fn $name() { super::$name::<scruff::D2>() })*
        }
        mod in_3d {
            $(#[test] fn $name() { super::$name::<scruff::D3>() })*
        }
    };
}

mod bodies;
mod drives;
mod fast;
mod joints;
mod joints_3d;
mod kit;
mod levels;
mod materials;
mod repeatable;
mod rough;
mod sleep;
