//! A hint to the cache.

const LINE: usize = 64;

/// Starts to load the first `bytes` at `address`, which need not be valid.
#[inline(always)]
pub fn prefetch<T>(address: *const T, bytes: usize) {
    let start = address.cast::<i8>();
    for line in 0..bytes.div_ceil(LINE) {
        prefetch_line(start.wrapping_add(LINE * line));
    }
    // They seldom start a line, and so may reach into one more.
    if (bytes + LINE - 1) % LINE >= align_of::<T>() {
        prefetch_line(start.wrapping_add(bytes).wrapping_sub(1));
    }
}

/// Starts to load an element of the array at `start`, which need not have it.
#[inline(always)]
pub fn prefetch_item<T>(start: *const T, index: u32) {
    prefetch(start.wrapping_add(index as usize), size_of::<T>());
}

#[inline(always)]
fn prefetch_line(_address: *const i8) {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    #[allow(unsafe_code)]
    // SAFETY: every x86-64 processor has the instruction, and it never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
    }
}
