//! Short arrays from a closure. `array::map` is often left out of line, which costs more here than the work it does.

#[inline(always)]
pub fn both<T>(item: impl Fn(usize) -> T) -> [T; 2] {
    [item(0), item(1)]
}

#[inline(always)]
pub fn each_axis<T>(item: impl Fn(usize) -> T) -> [T; 3] {
    [item(0), item(1), item(2)]
}
