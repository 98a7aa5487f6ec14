//! Scene files for scruff: a world, what happens to it, and what should come of it.
//!
//! In a test, `Scene::load("raft.json")?.run()?` is all it takes. A scene can also be varied, and stepped by hand:
//!
//! ```
//! use scruff::{D2, scene::Scene};
//!
//! let scene: Scene = r#"{
//!     "dimensions": 2,
//!     "bodies": [{"name": "ball", "shapes": [{"type": "ball", "radius": 0.5}]}],
//!     "expect": [{"body": "ball", "of": "velocity.y", "equals": -9.81, "within": 0.01}]
//! }"#.parse()?;
//! scene.run()?;
//!
//! let mut on_the_moon = scene.with([("gravity", "[0, -1.62]")])?.build::<D2>()?;
//! on_the_moon.step_to(60)?;
//! assert!((on_the_moon.body("ball")?.velocity().y + 1.62).abs() < 0.01);
//! # Ok::<(), scruff::scene::SceneError>(())
//! ```
//!
//! To read the source, follow a scene on its way:
//!
//! 1. `json` parses the text, and keeps each value's place for messages (`error`, `spelling`).
//! 2. `format` defines every key once, and checks the document.
//! 3. `names` numbers its things, and `scene` holds the result. `edit` and `sweep` make variants of it, and
//!    `pack` makes it fit to travel.
//! 4. `builder` makes a world of it, `ids` ties the two together, and `simulation` steps that with the actions.
//! 5. `runner` drives a whole run from its `start`: `expect` judges what `state` shows, and gives a `report`.
//! 6. `trace`, `timings`, `export` and `save` write its outputs, and `show` its replay and picture with each `failure`.
//! 7. `diff` reads two traces back, and compares them.

mod builder;
mod diff;
mod edit;
mod error;
mod expect;
mod explain;
mod export;
mod failure;
mod files;
mod format;
mod ids;
mod json;
pub mod limits;
mod memory;
mod models;
mod names;
mod pack;
mod report;
mod runner;
mod save;
mod scene;
mod show;
mod simulation;
mod spelling;
mod start;
mod state;
mod stopwatch;
mod sweep;
mod timings;
mod trace;
mod walkers;

pub use diff::TraceDiff;
pub use error::{ErrorKind, Place, SceneError};
pub use expect::{Check, Verdict};
pub use format::schema;
pub use report::Report;
pub use runner::{Output, Runner};
pub use scene::Scene;
pub use simulation::Simulation;
pub use sweep::Sweep;
