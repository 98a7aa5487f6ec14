//! Reads robots from URDF and MJCF files, and levels from glTF files.
//!
//! [`Model::load`] reads a file with its meshes. [`Model::add_to`] puts it into a world, as often as you like, and
//! gives an [`Instance`], which finds its parts by name, reads and sets its joints, and takes its controls.
//!
//! Each reader makes a `Plan`, which knows no format. All that follows works on that.

mod actuator;
mod assembly;
mod collisions;
mod error;
mod files;
mod gltf;
mod instance;
pub mod limits;
mod loader;
mod mass;
mod mjcf;
mod model;
mod motion;
mod options;
mod plan;
mod pose;
mod urdf;
mod xml;

pub use error::{ModelError, Place};
pub use files::{FileCopy, Files};
pub use instance::Instance;
pub use model::Model;
pub use options::{Base, Control, Options};
