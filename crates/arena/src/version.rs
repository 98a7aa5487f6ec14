//! Tells that two copies of something are still alike, without looking at them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The numbers only ever decide whether a copy can be skipped, so sharing them between worlds changes no result.
static NEXT: AtomicU64 = AtomicU64::new(1);

/// A number that copies share until they change. It is 0 from a change until the next copy is taken.
#[derive(Debug, Default)]
pub(crate) struct Version(AtomicU64);

impl Version {
    /// Call it before the owner changes.
    #[inline(always)]
    pub fn invalidate(&mut self) {
        *self.0.get_mut() = 0;
    }

    /// Takes the number of `source`, and says whether it had that already.
    pub fn copy_from(&mut self, source: &Self) -> bool {
        _ = source.0.fetch_update(Relaxed, Relaxed, |number| (number == 0).then(|| NEXT.fetch_add(1, Relaxed)));
        let number = source.0.load(Relaxed);
        std::mem::replace(self.0.get_mut(), number) == number
    }
}

#[cfg(test)]
mod tests {
    use crate::Arena;

    #[test]
    fn a_copy_is_exact_whichever_side_changed_before_it() {
        let (mut random, mut arenas) = (fastrand::Rng::with_seed(1), [(); 3].map(|()| Arena::<u32>::default()));
        let contents =
            |arena: &Arena<u32>| (arena.iter().map(|(key, value)| (key, *value)).collect::<Vec<_>>(), arena.next_key());
        for value in 0..5000 {
            arenas.rotate_left(random.usize(..3));
            let [own, other, _] = &mut arenas;
            let first = own.iter().map(|(key, _)| key).next();
            match (random.u8(..14), first) {
                (0 | 1, _) => _ = own.insert(value),
                (2, Some(key)) => _ = own.remove(key),
                (3, Some(key)) => own[key.index] = value,
                (4, Some(key)) => own.get_mut(key).into_iter().for_each(|slot| *slot = value),
                (5, _) => own.iter_mut().for_each(|(_, slot)| *slot += 1),
                (6, _) => own.clear(),
                (7, _) => own.trim(),
                _ => {
                    own.clone_from(other);
                    assert_eq!(contents(own), contents(other));
                }
            }
        }
    }
}
