//! Shows what a scruff world did. A [`Recorder`] writes a run as one web page, and a [`Picture`] draws one moment
//! as SVG.
//!
//! Depend on the `scruff` crate with its feature `replay`, which has all this as `scruff::replay`.
//!
//! To read the source, start with `moment` and `meshes`, which copy what can be seen out of a world. `framing` chooses
//! what is in view and `palette` its colours, for both of these:
//!
//! - A replay: `quantized` rounds a moment into integer tables, `table` takes the delta between two of those, and
//!   `delta_stream` and `events` keep the deltas and what happened within a budget. `recorder` drives them, and takes
//!   each `mark` with its `plot`. `bytes` encodes the result, and `page` embeds that beside the modules
//!   in `viewer/`, which start at `main.js`.
//! - A picture: `picture` paints a moment.

mod bytes;
mod delta_stream;
mod events;
mod framing;
mod mark;
mod meshes;
mod moment;
mod page;
mod palette;
mod picture;
mod plot;
mod quantized;
mod recorder;
mod table;
mod thing;
mod traced;

pub use mark::Mark;
pub use picture::Picture;
pub use plot::Plot;
pub use recorder::Recorder;
pub use thing::Thing;
#[doc(hidden)]
pub use traced::{TracedBody, TracedEvent};
