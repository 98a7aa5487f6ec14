//! Tables of integers, stored as their delta from the table before.
//!
//! A delta is the number of rows, and then the cells column by column: an even number is twice the zigzag of
//! a cell's change, and an odd one is `2 n + 1` for `n` cells that have not changed. So what rests costs nothing.

use crate::bytes::{Bytes, take_number, unzigzag, zigzag};
use std::collections::HashMap;
use std::hash::Hash;

/// A row that is not in use is all zeros.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Table<const WIDTH: usize>(pub Vec<[i64; WIDTH]>);

impl<const WIDTH: usize> Table<WIDTH> {
    /// Those that are in use.
    pub fn rows(&self) -> impl Iterator<Item = &[i64; WIDTH]> {
        self.0.iter().filter(|row| row[0] != 0)
    }

    pub fn write_delta(&self, before: &Self, out: &mut Bytes) {
        out.number(self.0.len() as u64);
        let mut unchanged = 0;
        for column in 0..WIDTH {
            for (index, row) in self.0.iter().enumerate() {
                let change = row[column] - before.0.get(index).map_or(0, |row| row[column]);
                if change == 0 {
                    unchanged += 1;
                    continue;
                }
                if unchanged > 0 {
                    out.number(2 * std::mem::take(&mut unchanged) + 1);
                }
                out.number(2 * zigzag(change));
            }
        }
        if unchanged > 0 {
            out.number(2 * unchanged + 1);
        }
    }

    pub fn apply_delta(&mut self, bytes: &mut &[u8]) {
        let rows = take_number(bytes) as usize;
        self.0.resize(rows, [0; WIDTH]);
        let mut cell = 0;
        while cell < rows * WIDTH {
            let number = take_number(bytes);
            if number % 2 == 1 {
                cell += (number / 2) as usize;
            } else {
                self.0[cell % rows][cell / rows] += unzigzag(number / 2);
                cell += 1;
            }
        }
    }
}

/// Keeps each thing in the same row for as long as it lasts, and gives newcomers the rows that are free.
#[derive(Clone, Debug)]
pub(crate) struct Rows<K>(HashMap<K, usize>);

impl<K> Default for Rows<K> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Copy + Eq + Hash> Rows<K> {
    pub fn get(&self, key: K) -> Option<usize> {
        self.0.get(&key).copied()
    }

    pub fn fill<T, const WIDTH: usize>(
        &mut self,
        things: &[T],
        key: impl Fn(&T) -> K,
        cells: impl Fn(&T) -> [i64; WIDTH],
    ) -> Table<WIDTH> {
        let known: Vec<_> = things.iter().map(|thing| self.get(key(thing))).collect();
        let count = known.iter().flatten().map(|row| row + 1).fold(things.len(), usize::max);
        let mut taken = vec![false; count];
        known.iter().flatten().for_each(|&row| taken[row] = true);
        let mut free = (0..count).filter(|&row| !taken[row]);

        let mut table = Table(vec![[0; WIDTH]; count]);
        self.0.clear();
        for (thing, row) in things.iter().zip(known) {
            if let Some(row) = row.or_else(|| free.next()) {
                self.0.insert(key(thing), row);
                table.0[row] = cells(thing);
            }
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changes_rebuild_tables_that_grow_and_shrink() {
        let mut dice = fastrand::Rng::with_seed(1);
        let (mut before, mut rebuilt) = (Table::<3>::default(), Table::<3>::default());
        for _ in 0..500 {
            let mut table = before.clone();
            table.0.resize(dice.usize(..12), [0; 3]);
            for cell in table.0.as_flattened_mut() {
                if dice.u8(..3) == 0 {
                    *cell = dice.i64(-1 << 48..1 << 48) >> dice.u8(..48);
                }
            }
            let mut change = Bytes::default();
            table.write_delta(&before, &mut change);
            let mut rest = &change.0[..];
            rebuilt.apply_delta(&mut rest);
            assert_eq!((&rebuilt, rest.len()), (&table, 0));
            before = table;
        }
    }

    #[test]
    fn things_keep_their_rows_and_newcomers_fill_the_gaps() {
        let mut rows = Rows::default();
        let mut fill = |things: &[i64]| rows.fill(things, |&thing| thing, |&thing| [thing]).0.concat();
        assert_eq!(fill(&[1, 2, 3]), [1, 2, 3]);
        assert_eq!(fill(&[3, 1]), [1, 0, 3]);
        assert_eq!(fill(&[4, 5, 3, 1]), [1, 4, 3, 5]);
        assert_eq!(fill(&[4]), [0, 4]);
    }
}
