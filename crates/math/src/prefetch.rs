//! A hint to the cache.

/// Starts to load the first `bytes` at `address`, which need not be valid.
#[inline(always)]
pub fn prefetch<T>(address: *const T, bytes: usize) {
    for line in 0..bytes.div_ceil(64) {
        let _address = address.cast::<i8>().wrapping_add(64 * line);
        #[cfg(all(target_arch = "x86_64", not(miri)))]
        #[allow(unsafe_code)]
        // SAFETY: every x86-64 processor has the instruction, and it never faults.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
        }
    }
}

/// Starts to load an element of the array at `start`, which need not have it.
#[inline(always)]
pub fn prefetch_item<T>(start: *const T, index: u32) {
    // A large element seldom starts a line, and so reaches into one more.
    let bytes = size_of::<T>() + if size_of::<T>() > 32 { 32 } else { 0 };
    prefetch(start.wrapping_add(index as usize), bytes);
}
