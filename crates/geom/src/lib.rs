//! Shapes.

pub mod face;
