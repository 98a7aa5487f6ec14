//! The web page: the viewer's files, and the recording as deflated Base64.
//!
//! All of a user's text is inside the recording, so none of it is ever parsed as HTML.

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;
use std::io::{self, Write};

const COMPRESSION_LEVEL: u8 = 3;

/// The scripts share one scope, and `main.js` starts them.
const BEFORE: &str = concat!(
    include_str!("../viewer/page.html"),
    "<style>\n",
    include_str!("../viewer/style.css"),
    "</style>\n<script type=\"module\">\n",
    include_str!("../viewer/math.js"),
    include_str!("../viewer/reader.js"),
    include_str!("../viewer/delta_stream.js"),
    include_str!("../viewer/stage.js"),
    include_str!("../viewer/camera.js"),
    include_str!("../viewer/shaders.js"),
    include_str!("../viewer/meshes.js"),
    include_str!("../viewer/overlay.js"),
    include_str!("../viewer/renderer.js"),
    include_str!("../viewer/player.js"),
    include_str!("../viewer/timeline.js"),
    include_str!("../viewer/panels.js"),
    include_str!("../viewer/controls.js"),
    include_str!("../viewer/main.js"),
    "</script>\n<script id=\"recording\" type=\"application/octet-stream\">",
);
const AFTER: &str = "</script>\n";

/// The longest recording that is sure to fit a page of `size` bytes. Deflating adds under a thousandth at worst.
pub(crate) fn capacity(size: usize) -> usize {
    let bytes = size.saturating_sub(BEFORE.len() + AFTER.len() + 64) / 4 * 3;
    bytes - bytes / 1000
}

pub(crate) fn write(recording: &[u8], out: &mut dyn Write) -> io::Result<()> {
    out.write_all(BEFORE.as_bytes())?;
    let mut encoder = EncoderWriter::new(io::BufWriter::new(&mut *out), &STANDARD);
    encoder.write_all(&miniz_oxide::deflate::compress_to_vec_zlib(recording, COMPRESSION_LEVEL))?;
    let mut out = encoder.finish()?;
    out.write_all(AFTER.as_bytes())?;
    out.flush()
}
