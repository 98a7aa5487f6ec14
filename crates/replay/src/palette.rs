//! The colours of things, as `0xRRGGBB`. A replay carries them to its viewer, so a picture and a page agree.

use crate::bytes::Bytes;
use scruff_world::BodyId;

/// Only what has failed is red, so no other colour may come near it.
pub(crate) const FAILURE: u32 = 0xFF4D5E;
const DYNAMIC: [u32; 6] = [0xF2B84B, 0x62C9A5, 0xB08DEB, 0xD9C9A0, 0x86B95F, 0x45AFAF];
pub(crate) const STATIC: u32 = 0x7C8BA3;
pub(crate) const KINEMATIC: u32 = 0x6F9BF0;
pub(crate) const TYRE: u32 = 0x56607A;
pub(crate) const SPOKE: u32 = 0xD5DBE8;
pub(crate) const SENSOR: u32 = 0xB9C93A;
pub(crate) const FLUID: u32 = 0x35AEF0;

/// What the colour of a sleeping body tends to, and how far.
pub(crate) const SLEEP: u32 = 0x4A5468;
pub(crate) const SLEEP_SHARE: f32 = 0.45;

/// How much a shape hides of what lies behind it, by its role.
pub(crate) const OPACITY: [f32; 3] = [1.0, 0.22, 0.42];
/// The same for a wall that would hide the dynamic bodies.
pub(crate) const GLASS: f32 = 0.12;

/// Steps of the golden ratio keep neighbours in rows of any length from falling into stripes.
pub(crate) fn dynamic(body: BodyId) -> u32 {
    let bits = body.to_bits();
    let share = ((bits ^ bits >> 32) as u32).wrapping_mul(0x9E37_79B9);
    DYNAMIC[((u64::from(share) * DYNAMIC.len() as u64) >> 32) as usize]
}

/// What the viewer needs beside each shape's own colour.
pub(crate) fn write(out: &mut Bytes) {
    [FAILURE, SLEEP].into_iter().for_each(|color| out.number(color.into()));
    [SLEEP_SHARE, GLASS].into_iter().chain(OPACITY).for_each(|share| out.float(share));
}
