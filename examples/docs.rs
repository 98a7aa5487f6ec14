//! The manual, so that its code blocks are compiled and run as tests.

#[cfg(test)]
mod pages;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../docs/bodies.md")]
mod bodies {}

#[cfg(doctest)]
#[doc = include_str!("../docs/character.md")]
mod character {}

#[cfg(doctest)]
#[doc = include_str!("../docs/face-tests.md")]
mod face_tests {}

#[cfg(doctest)]
#[doc = include_str!("../docs/fast-bodies.md")]
mod fast_bodies {}

#[cfg(doctest)]
#[doc = include_str!("../docs/fluids.md")]
mod fluids {}

#[cfg(doctest)]
#[doc = include_str!("../docs/destruction.md")]
mod destruction {}

#[cfg(doctest)]
#[doc = include_str!("../docs/models.md")]
mod models {}

#[cfg(doctest)]
#[doc = include_str!("../docs/frame-loop.md")]
mod frame_loop {}

#[cfg(doctest)]
#[doc = include_str!("../docs/getting-started.md")]
mod getting_started {}

#[cfg(doctest)]
#[doc = include_str!("../docs/interactions.md")]
mod interactions {}

#[cfg(doctest)]
#[doc = include_str!("../docs/joints.md")]
mod joints {}

#[cfg(doctest)]
#[doc = include_str!("../docs/queries.md")]
mod queries {}

#[cfg(doctest)]
#[doc = include_str!("../docs/ragdolls.md")]
mod ragdolls {}

#[cfg(doctest)]
#[doc = include_str!("../docs/replays.md")]
mod replays {}

#[cfg(doctest)]
#[doc = include_str!("../docs/rollback.md")]
mod rollback {}

#[cfg(doctest)]
#[doc = include_str!("../docs/saved-worlds.md")]
mod saved_worlds {}

#[cfg(doctest)]
#[doc = include_str!("../docs/scene-format.md")]
mod scene_format {}

#[cfg(doctest)]
#[doc = include_str!("../docs/shapes.md")]
mod shapes {}

#[cfg(doctest)]
#[doc = include_str!("../docs/vehicles.md")]
mod vehicles {}
