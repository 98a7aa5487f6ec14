//! What the targets share.

use fastrand::Rng;
use scruff::{Dim, QueryFilter, World};

const DT: f32 = 1.0 / 60.0;

/// Numbers at and around the limits, which changes to single bytes seldom make.
const NUMBERS: &str = "0 -0 1 -1 2 3 0.5 -0.5 1e-45 1e-38 1e-20 1e-7 1e-6 0.001 3.1415927 255 1000 65536 1e6 1e7 -1e7 \
    1e9 -1e9 4294967295 1e18 3e38";

/// Steps a world that a reader has accepted. It must stay sound, answer queries, and open again once saved.
pub fn exercise<D: Dim>(mut world: World<D>) {
    assert_eq!(world.validate(), Ok(()));
    for _ in 0..2 {
        world.step(DT).expect("a step of ordinary length is never refused");
        assert_eq!(world.validate(), Ok(()));
    }
    for body in world.bodies().take(3) {
        _ = world.cast_ray_all(body.position(), body.velocity(), QueryFilter::new());
        _ = world.closest_point(body.position(), 1.0, QueryFilter::new());
    }
    let reopened = World::<D>::from_bytes(&world.to_bytes()).expect("what was saved opens");
    assert_eq!(reopened.first_difference(&world), None);
    world.clear();
    assert_eq!(world.validate(), Ok(()));
}

/// A mutator for text: half the time it replaces one number, which keeps the syntax whole.
pub fn mutate_text(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Rng::with_seed(seed.into());
    match random.bool().then(|| with_another_number(&data[..size], &mut random)).flatten() {
        Some(text) if text.len() <= max_size => overwrite(data, &text),
        _ => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

/// Puts `bytes` at the start of `data`, and gives their length.
pub fn overwrite(data: &mut [u8], bytes: &[u8]) -> usize {
    data[..bytes.len()].copy_from_slice(bytes);
    bytes.len()
}

fn with_another_number(text: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let starts =
        (1..text.len()).filter(|&at| b" [,:".contains(&text[at - 1]) && matches!(text[at], b'-' | b'0'..=b'9'));
    let start = random.choice(starts.collect::<Vec<_>>())?;
    let length = text[start..].iter().take_while(|byte| b"0123456789+-.e".contains(byte)).count();
    let number = random.choice(NUMBERS.split(' ').collect::<Vec<_>>())?;
    Some([&text[..start], number.as_bytes(), &text[start + length..]].concat())
}
