//! Short runs of records in one array, which a snapshot can copy without allocating.

use crate::space::Plain;
use scruff_math::clone_in_place;

clone_in_place! {
    #[derive(Debug, Default)]
    pub(crate) struct Pool<T: Plain> {
        pub items: Vec<T>,
        /// By length, where the runs start that are not in use.
        unused: Vec<Vec<u32>>,
    }
}

impl<T: Plain> Pool<T> {
    /// Where a new run of defaults starts.
    pub fn take(&mut self, len: usize) -> u32 {
        if let Some(first) = self.unused.get_mut(len).and_then(Vec::pop) {
            self.run_mut(first, len).fill(T::default());
            return first;
        }
        let first = self.items.len();
        self.items.resize(first + len, T::default());
        first as u32
    }

    pub fn free(&mut self, first: u32, len: usize) {
        if len > 0 {
            self.unused.resize_with(self.unused.len().max(len + 1), Vec::new);
            self.unused[len].push(first);
        }
    }

    pub fn run(&self, first: u32, len: usize) -> &[T] {
        &self.items[first as usize..][..len]
    }

    pub fn run_mut(&mut self, first: u32, len: usize) -> &mut [T] {
        &mut self.items[first as usize..][..len]
    }
}

#[cfg(test)]
mod tests {
    use super::Pool;

    #[test]
    fn a_freed_run_is_cleared_and_serves_the_next_of_its_length() {
        let mut pool = Pool::<u8>::default();
        let (first, second) = (pool.take(2), pool.take(3));
        pool.run_mut(first, 2).fill(1);
        pool.run_mut(second, 3).fill(2);
        pool.free(first, 2);
        assert_eq!([pool.take(1), pool.take(2)], [5, first]);
        assert_eq!(pool.items, [0, 0, 2, 2, 2, 0]);
    }
}
