//! A value for each thread.

use crossbeam_utils::CachePadded;

/// Scratch space or results for each thread, kept between loops. No two share a cache line.
#[derive(Debug, Default)]
pub struct PerWorker<T>(Vec<CachePadded<T>>);

impl<T> PerWorker<T> {
    /// One element for each of at least `workers` threads, by thread number.
    #[inline]
    pub(crate) fn slots(&mut self, workers: usize) -> &mut [CachePadded<T>]
    where
        T: Default,
    {
        if self.0.len() < workers {
            self.0.resize_with(workers, CachePadded::default);
        }
        &mut self.0
    }

    /// The calling thread's.
    pub fn callers(&mut self) -> &mut T
    where
        T: Default,
    {
        &mut self.slots(1)[0]
    }

    /// The calling thread's, after `merge` has folded each of the others into it.
    pub fn merged(&mut self, mut merge: impl FnMut(&mut T, &mut T)) -> &mut T
    where
        T: Default,
    {
        if let Some((first, others)) = self.0.split_first_mut() {
            others.iter_mut().for_each(|other| merge(first, other));
        }
        self.callers()
    }

    /// Every thread's.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|padded| &**padded)
    }

    /// Every thread's.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().map(|padded| &mut **padded)
    }
}
