//! A world in each dimension that uses every shape, joint, fluid, sweep and query, with characters, vehicles, a
//! ragdoll and a level that changes. Its digest must be the same on every platform: `golden.txt` holds it.

mod cast;
mod digest;
mod level;
mod playground;

pub use digest::digest;
pub use playground::{Stage, point};

use scruff::{D2, D3};

/// The text of `golden.txt`, as this build computes it.
pub fn digests(threads: usize, baseline_simd: bool) -> Result<String, scruff::Error> {
    Ok(format!(
        "2d {:016x}\n3d {:016x}\n",
        digest::<D2>(threads, baseline_simd, |_, _| {})?,
        digest::<D3>(threads, baseline_simd, |_, _| {})?
    ))
}

/// The digest in 2 or 3 dimensions for a WebAssembly host, or 0 on an error.
#[cfg(target_family = "wasm")]
#[allow(unsafe_code, reason = "nothing else in the module has this name")]
#[unsafe(no_mangle)]
pub extern "C" fn digest_in(dimensions: u32) -> u64 {
    if dimensions == 2 { digest::<D2>(1, false, |_, _| {}) } else { digest::<D3>(1, false, |_, _| {}) }.unwrap_or(0)
}
