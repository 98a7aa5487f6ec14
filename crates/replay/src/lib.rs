//! Shows what a scruff world did. A [`Recorder`] writes a run as one web page, and a [`Picture`] draws one moment
//! as SVG.
//!
//! Depend on the `scruff` crate with its feature `replay`, which has all this as `scruff::replay`.

mod bytes;
mod events;
mod mark;
mod meshes;
mod moment;
mod page;
mod picture;
mod recorder;
mod sheet;
mod table;
mod tape;

pub use mark::Mark;
pub use picture::Picture;
pub use recorder::Recorder;
