//! The web page: its markup, and as deflated Base64 the viewer's modules and the recording.
//!
//! All of a user's text is inside the recording, so none of it is ever parsed as HTML.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;
use miniz_oxide::deflate::compress_to_vec_zlib;
use std::io::{self, Write};
use std::sync::LazyLock;

const RECORDING_COMPRESSION: u8 = 3;
const MODULE_COMPRESSION: u8 = 6;

/// Each module's name and its source, with a zero after each. `viewer/boot.js` links them.
macro_rules! modules {
    ($($name:literal)*) => {
        concat!($($name, ".js\0", include_str!(concat!("../viewer/", $name, ".js")), "\0",)*)
    };
}

const MODULES: &str = concat!(
    modules!(
        "address" "annotations" "camera" "catalog" "delta_stream" "dom" "event_list" "explain" "facts" "finder"
        "history" "inspector" "keyboard" "list" "main" "mark_list" "markers" "math" "meshes" "numbers" "paint" "panels"
        "pick" "player" "plot" "pointer" "reader" "renderer" "shaders" "stage" "tables" "timeline" "viewer"
    ),
    "vendor/uplot.js\0",
    include_str!("../viewer/vendor/uPlot.iife.min.js"),
    "export default uPlot;\0",
);

const MARKUP: &str = concat!(
    include_str!("../viewer/page.html"),
    "<!-- The plots are drawn by uPlot, https://github.com/leeoniya/uPlot\n\n",
    include_str!("../viewer/vendor/uPlot.LICENSE"),
    "\n-->\n<style>\n",
    include_str!("../viewer/vendor/uPlot.min.css"),
    "\n",
    include_str!("../viewer/style.css"),
    "</style>\n<script type=\"module\">\n",
    include_str!("../viewer/boot.js"),
    "</script>\n",
);

static BEFORE: LazyLock<String> = LazyLock::new(|| {
    let modules = STANDARD.encode(compress_to_vec_zlib(MODULES.as_bytes(), MODULE_COMPRESSION));
    let open = |id: &str| format!(r#"<script id="{id}" type="application/octet-stream">"#);
    [MARKUP, &open("modules"), &modules, AFTER, &open("recording")].concat()
});
const AFTER: &str = "</script>\n";

/// The longest recording that is sure to fit a page of `size` bytes. Deflating adds under a thousandth at worst.
pub(crate) fn capacity(size: usize) -> usize {
    let bytes = size.saturating_sub(BEFORE.len() + AFTER.len() + 64) / 4 * 3;
    bytes - bytes / 1000
}

pub(crate) fn write(recording: &[u8], out: &mut dyn Write) -> io::Result<()> {
    out.write_all(BEFORE.as_bytes())?;
    let mut encoder = EncoderWriter::new(io::BufWriter::new(&mut *out), &STANDARD);
    encoder.write_all(&compress_to_vec_zlib(recording, RECORDING_COMPRESSION))?;
    let mut out = encoder.finish()?;
    out.write_all(AFTER.as_bytes())?;
    out.flush()
}
