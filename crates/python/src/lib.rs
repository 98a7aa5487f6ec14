//! `scruff._native`: the engine, for the Python classes in `scruff/` to call. Users see only those.
//!
//! They hold the names, signatures and docstrings. Whatever they ask of a world is one *call*: a sort of thing, its id,
//! a name and some arguments. So one generic function serves each sort in both dimensions.
//!
//! Read in this order:
//!
//! 1. `convert` reads Python's values and writes them, and `error` gives each refusal its exception.
//! 2. `call` is a request, and `space` what differs between the dimensions.
//! 3. `world` guards a world against threads and callbacks, and answers calls with a module for each sort.
//! 4. `model`, `scene` and `replay` wrap their Rust types, `batch` steps many worlds, and `command` is the command.

mod batch;
mod call;
mod command;
mod convert;
mod error;
mod model;
mod replay;
mod scene;
mod space;
mod threads;
mod world;

#[pyo3::pymodule(name = "_native", gil_used = true)]
mod native {
    #[pymodule_export]
    use crate::{
        batch::Batch,
        command::{main, work},
        model::{Instance, Model},
        replay::Recorder,
        scene::Scene,
        threads::note_fork,
        world::geometry::{axis_angle, decompose, read_mesh},
        world::{Core, Snapshot},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
