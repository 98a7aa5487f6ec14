//! A slice that several threads write at once.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

/// A mutable slice shared between tasks that each keep to elements of their own. Indices are checked.
#[derive(Debug)]
pub struct Disjoint<'a, T> {
    /// Not a raw pointer, whose every use a user's debug build would check.
    start: NonNull<T>,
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
        Self { len: slice.len(), start: NonNull::from_mut(slice).cast(), borrow: PhantomData }
    }

    /// The address of the first element.
    #[inline(always)]
    pub fn start(self) -> *const T {
        self.start.as_ptr()
    }

    /// The address of element `index`.
    ///
    /// # Safety
    /// It is in bounds.
    #[inline(always)]
    pub unsafe fn address(self, index: usize) -> NonNull<T> {
        // SAFETY: the caller vouches for the index.
        unsafe { self.start.add(index) }
    }

    /// Element `index`, to read.
    ///
    /// # Safety
    /// Nothing writes it while the reference lives.
    #[inline(always)]
    pub unsafe fn get(self, index: usize) -> &'a T {
        assert!(index < self.len);
        // SAFETY: in bounds, and the caller rules out writers.
        unsafe { self.address(index).as_ref() }
    }

    /// Element `index`, to write.
    ///
    /// # Safety
    /// Nothing else uses it while the reference lives.
    #[inline(always)]
    pub unsafe fn get_mut(self, index: usize) -> &'a mut T {
        assert!(index < self.len);
        // SAFETY: in bounds, and the caller rules out other users.
        unsafe { self.address(index).as_mut() }
    }

    /// The elements in `range`, to write.
    ///
    /// # Safety
    /// Nothing else uses them while the reference lives.
    #[inline(always)]
    pub unsafe fn slice_mut(self, range: Range<usize>) -> &'a mut [T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: in bounds, and the caller rules out other users.
        unsafe { NonNull::slice_from_raw_parts(self.start.add(range.start), range.len()).as_mut() }
    }
}
