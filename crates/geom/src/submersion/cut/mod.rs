//! A convex solid cut by one plane: what nearly every floating body needs.
//!
//! Each function works in the solid's frame, and keeps the side of the plane that its normal points away from.

pub(super) mod ball;
pub(super) mod cuboid;
pub(super) mod hull;
pub(super) mod lathe;
