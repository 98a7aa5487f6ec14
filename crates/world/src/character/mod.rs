//! The character controller: kinematic bodies that game code moves, and that walk instead of passing through things.
//!
//! A move puts the body in its new place at once, so queries and other characters see it there. The next step takes
//! it back and has it travel there with its mass, so that it pushes and is pushed, and sweeps it through sensors.
//!
//! `surroundings`, `walk` and `recover` work out where a character can go, and change nothing. `movement` applies
//! moves. `ride` takes characters through a step, in which `contacts` shapes what the solver sees of them, and
//! `momentum` says what they keep of it.

mod contacts;
mod draft;
mod ground;
mod lifecycle;
mod momentum;
mod movement;
mod nearby;
mod planes;
mod recover;
mod ride;
mod surroundings;
mod walk;

pub use draft::Character;
pub use ground::Ground;
pub use movement::Movement;

pub(crate) use ground::{drop_through, ground_of};
pub(crate) use lifecycle::{add_character, reshape_character};
pub(crate) use movement::{Crowd, Venue};
pub(crate) use ride::Riders;
