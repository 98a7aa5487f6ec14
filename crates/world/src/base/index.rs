//! Indices into plain arrays.

/// No index.
pub(crate) const NONE: u32 = u32::MAX;

/// The index, unless it is [`NONE`].
#[inline]
pub(crate) fn some(index: u32) -> Option<u32> {
    (index != NONE).then_some(index)
}

/// Sets `items[index]`, growing `items` to reach it.
#[inline]
pub(crate) fn put<T: Default>(items: &mut Vec<T>, index: u32, item: T) {
    if let Some(slot) = items.get_mut(index as usize) {
        *slot = item;
    } else {
        items.resize_with(index as usize, T::default);
        items.push(item);
    }
}
