//! A slice that several threads write at once.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;

/// A mutable slice shared between tasks that each keep to elements of their own. Indices are checked.
#[derive(Debug)]
pub struct Disjoint<'a, T> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: it hands out elements as `&mut [T]` and `&[T]` would, under its methods' contracts.
unsafe impl<T: Send + Sync> Sync for Disjoint<'_, T> {}
// SAFETY: as above.
unsafe impl<T: Send + Sync> Send for Disjoint<'_, T> {}

impl<T> Clone for Disjoint<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Disjoint<'_, T> {}

impl<'a, T> Disjoint<'a, T> {
    /// Shares `slice`.
    #[inline(always)]
    pub fn new(slice: &'a mut [T]) -> Self {
        Self { start: slice.as_mut_ptr(), len: slice.len(), borrow: PhantomData }
    }

    /// The address of the first element.
    #[inline(always)]
    pub fn start(self) -> *mut T {
        self.start
    }

    /// Element `index`, to read.
    ///
    /// # Safety
    /// Nothing writes it while the reference lives.
    #[inline(always)]
    pub unsafe fn get(self, index: usize) -> &'a T {
        assert!(index < self.len);
        // SAFETY: in bounds, and the caller rules out writers.
        unsafe { &*self.start.wrapping_add(index) }
    }

    /// Element `index`, to write.
    ///
    /// # Safety
    /// Nothing else uses it while the reference lives.
    #[inline(always)]
    pub unsafe fn get_mut(self, index: usize) -> &'a mut T {
        assert!(index < self.len);
        // SAFETY: in bounds, and the caller rules out other users.
        unsafe { &mut *self.start.wrapping_add(index) }
    }

    /// The elements in `range`, to write.
    ///
    /// # Safety
    /// Nothing else uses them while the reference lives.
    #[inline(always)]
    pub unsafe fn slice_mut(self, range: Range<usize>) -> &'a mut [T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: in bounds, and the caller rules out other users.
        unsafe { std::slice::from_raw_parts_mut(self.start.wrapping_add(range.start), range.len()) }
    }
}
