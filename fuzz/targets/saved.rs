//! Opens a saved world whose lengths and checksum have been mended, so that changes reach its content.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use scruff::{D2, D3, Dim, World};
use scruff_fuzz::{exercise, overwrite};

/// Where the envelope has its numbers.
const CACHES_VERSION_AT: usize = 16;
const LENGTHS_AT: usize = 20;
const LAYERS_AT: usize = 36;

fuzz_target!(|bytes: &[u8]| {
    let bytes = mended(bytes).unwrap_or_else(|| bytes.to_vec());
    _ = World::<D2>::from_bytes(&bytes).map(exercise);
    _ = World::<D3>::from_bytes(&bytes).map(exercise);
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let bytes = seed.is_multiple_of(64).then(|| mended(&data[..size])).flatten();
    match bytes.and_then(|bytes| thinned::<D2>(&bytes, seed).or_else(|| thinned::<D3>(&bytes, seed))) {
        Some(bytes) if bytes.len() <= max_size => overwrite(data, &bytes),
        _ => fuzzer_mutate(data, size, max_size),
    }
});

fn mended(bytes: &[u8]) -> Option<Vec<u8>> {
    let layers = bytes.len().checked_sub(LAYERS_AT + 4)? as u64;
    let stated = u64::from_le_bytes(*bytes[LENGTHS_AT..].first_chunk()?);
    let description = if bytes[CACHES_VERSION_AT] == 0 { layers } else { stated.min(layers) };
    let mut bytes = bytes.to_vec();
    let lengths = [description, layers - description].map(u64::to_le_bytes);
    bytes[LENGTHS_AT..LAYERS_AT].copy_from_slice(lengths.as_flattened());
    let (content, checksum) = bytes.split_last_chunk_mut()?;
    *checksum = crc32fast::hash(content).to_le_bytes();
    Some(bytes)
}

/// The world saved again without some of its bodies. That makes inputs smaller, and gives them this release's caches.
fn thinned<D: Dim>(bytes: &[u8], seed: u32) -> Option<Vec<u8>> {
    let (mut world, mut random) = (World::<D>::from_bytes(bytes).ok()?, fastrand::Rng::with_seed(seed.into()));
    let unlucky: Vec<_> = world.bodies().map(|body| body.id()).filter(|_| random.u8(..3) == 0).collect();
    unlucky.into_iter().for_each(|body| _ = world.remove(body));
    Some(world.to_bytes())
}
