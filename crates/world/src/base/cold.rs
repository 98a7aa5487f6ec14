//! Cold data: properties that few records set, kept out of line so that the hot ones stay small.

use std::sync::Arc;

/// A value that is kept out of line, unless it is the default. Clones share it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Cold<T>(Option<Arc<T>>);

impl<T: Clone + Default + PartialEq> Cold<T> {
    pub fn new(value: T) -> Self {
        Self((value != T::default()).then(|| Arc::new(value)))
    }

    /// `None` for the default.
    #[inline]
    pub fn stated(&self) -> Option<&T> {
        self.0.as_deref()
    }

    #[inline]
    pub fn get(&self) -> T {
        self.stated().cloned().unwrap_or_default()
    }

    pub fn change(&mut self, change: impl FnOnce(&mut T)) {
        let mut value = self.get();
        change(&mut value);
        *self = Self::new(value);
    }
}
