//! The scene format. Each key is defined once, in the file of the object that has it, and checking, reading,
//! exporting and the JSON Schema all work from that definition.
//!
//! - [`grammar`] has the terms: a `Key`, the kind of its value, and the `Form` of an object.
//! - [`field`] binds a key to the engine's setter and getter. **To add a key, add a row to its object's `FIELDS`.**
//!   Keys that mean something only together, such as a box's size and rounding, are constants beside their reader.
//! - [`defaults`] asks the engine what holds where a key is left out.
//! - `check` holds a document against the forms, and `schema` writes them as a JSON Schema.

pub(crate) mod action;
pub(crate) mod body;
pub(crate) mod character;
mod check;
pub(crate) mod compound;
pub(crate) mod defaults;
pub(crate) mod drive;
pub(crate) mod expectation;
pub(crate) mod field;
pub(crate) mod geometry;
pub(crate) mod grammar;
pub(crate) mod group;
pub(crate) mod joint;
mod joint_types;
pub(crate) mod model;
pub(crate) mod scene;
mod schema;
pub(crate) mod shape;
pub(crate) mod values;
pub(crate) mod vehicle;

pub(crate) use check::check_scene;
pub use schema::schema;
