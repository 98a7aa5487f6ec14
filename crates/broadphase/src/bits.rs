//! Masks with a bit for each slot of a region, and so a byte for each block.

/// The positions of the set bits, from the lowest.
#[derive(Clone, Copy)]
pub(crate) struct Ones(u64);

#[inline(always)]
pub(crate) fn ones(mask: impl Into<u64>) -> Ones {
    Ones(mask.into())
}

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lowest = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}

/// The lanes of `block` that are in `slots`.
#[inline(always)]
pub(crate) fn lanes_of(slots: u64, block: usize) -> u8 {
    (slots >> (8 * block)) as u8
}

/// The blocks that hold some of `slots`.
#[inline(always)]
pub(crate) fn blocks_of(slots: u64) -> u8 {
    const LOW_SEVEN: u64 = 0x7f7f_7f7f_7f7f_7f7f;
    let top_bit_if_any = (((slots & LOW_SEVEN) + LOW_SEVEN) | slots) & !LOW_SEVEN;
    // The product gathers the eight top bits into the highest byte.
    (top_bit_if_any.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
}

/// The lowest `count` bits, up to all 64.
#[inline(always)]
pub(crate) fn first(count: usize) -> u64 {
    if count < 64 { (1 << count) - 1 } else { u64::MAX }
}
