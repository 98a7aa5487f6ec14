//! Shows what a scruff world did. A [`Recorder`] writes a run as one web page, and a [`Picture`] draws one moment
//! as SVG.
//!
//! Depend on the `scruff` crate with its feature `replay`, which has all this as `scruff::replay`.
//!
//! To read the source, start with `moment` and `meshes`, which copy what can be seen out of a world. From there:
//!
//! - A replay: `quantized` rounds a moment into integer tables, `table` takes the delta between two of those, and
//!   `delta_stream` keeps the deltas, with their `events`, within a budget. `recorder` drives them, `bytes` encodes
//!   the result, and `page` embeds it beside the scripts in `viewer/`, which start at `main.js`.
//! - A picture: `picture` frames a moment and paints it.

mod bytes;
mod delta_stream;
mod events;
mod mark;
mod meshes;
mod moment;
mod page;
mod picture;
mod quantized;
mod recorder;
mod table;

pub use mark::Mark;
pub use picture::Picture;
pub use recorder::Recorder;
