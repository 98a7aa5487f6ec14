//! The mass matrix in joint space, and its factorisation `Lᵀ D L`, which has no fill (Featherstone, 2005).
//!
//! A freedom is coupled only to its *chain*: the freedoms from the root down to itself. Its row lists those in that
//! order, so an ancestor's row lines up with the start of it.

use super::algebra::add_scaled;
use scruff_math::Precise;

/// Rounding may leave a pivot no smaller than this share of the entry that it came from.
const LEAST_PIVOT: f64 = 1e-14;

#[derive(Debug, Default)]
pub(super) struct MassMatrix {
    /// For each freedom, where its chain and its row start, and their length. Each is padded to a multiple of four.
    spans: Vec<[usize; 2]>,
    chains: Vec<u8>,
    entries: Vec<f64>,
    /// Padded likewise.
    pub inverse_pivots: Vec<f64>,
    least_pivots: Vec<f64>,
}

impl MassMatrix {
    pub fn clear(&mut self) {
        self.spans.clear();
        self.chains.clear();
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// Adds a freedom under `parent`, and gives its number.
    pub fn push(&mut self, parent: Option<usize>) -> usize {
        let ([above, length], start) = (parent.map_or([0; 2], |parent| self.spans[parent]), self.chains.len());
        self.chains.extend_from_within(above..above + length);
        self.chains.resize(start + (length + 1).next_multiple_of(4), self.len() as u8);
        self.spans.push([start, length + 1]);
        self.len() - 1
    }

    #[inline(always)]
    pub fn chain(&self, freedom: usize) -> &[u8] {
        let [start, length] = self.spans[freedom];
        &self.chains[start..start + length]
    }

    /// Takes `entry(freedom, ancestor)` for each freedom's chain.
    #[inline(always)]
    pub fn fill(&mut self, entry: impl Fn(usize, usize) -> f64) {
        self.entries.resize(self.chains.len(), 0.0);
        self.least_pivots.clear();
        for (freedom, &[start, length]) in self.spans.iter().enumerate() {
            let row = &mut self.entries[start..start + length.next_multiple_of(4)];
            row.last_chunk_mut().into_iter().for_each(|padding| *padding = [0.0; 4]);
            for (own, &ancestor) in row.iter_mut().zip(&self.chains[start..start + length]) {
                *own = entry(freedom, ancestor.into());
            }
            self.least_pivots.push(LEAST_PIVOT * row[length - 1]);
        }
    }

    /// `extra(freedom, mass)` is added to the diagonal. `mass` is what that freedom moves when those below it are free.
    #[inline(always)]
    pub fn factor(&mut self, mut extra: impl FnMut(usize, f64) -> f64) {
        self.inverse_pivots.clear();
        self.inverse_pivots.resize(self.len().next_multiple_of(4), 0.0);
        for (freedom, &[start, length]) in self.spans.iter().enumerate().rev() {
            let (above, row) = self.entries.split_at_mut(start);
            let mass = row[length - 1].at_least(self.least_pivots[freedom]);
            let inverse = 1.0 / (mass + extra(freedom, mass));
            self.inverse_pivots[freedom] = inverse;
            // Whole groups of four are updated, which spoils only the padding.
            for (depth, &ancestor) in self.chains[start..start + length - 1].iter().enumerate() {
                let (first, count) = (self.spans[usize::from(ancestor)][0], (depth + 1).next_multiple_of(4));
                add_scaled(&mut above[first..first + count], &row[..count], -row[depth] * inverse);
            }
            row[..length - 1].iter_mut().for_each(|entry| *entry *= inverse);
        }
    }

    /// Multiplies by `L⁻ᵀ`, which passes each force up its chain.
    #[inline(always)]
    pub fn pass_up(&self, vector: &mut [f64]) {
        for (freedom, &[start, length]) in self.spans.iter().enumerate().rev() {
            let (force, above) = (vector[freedom], start..start + length - 1);
            if force != 0.0 {
                for (&ancestor, entry) in self.chains[above.clone()].iter().zip(&self.entries[above]) {
                    vector[usize::from(ancestor)] -= entry * force;
                }
            }
        }
    }

    /// Multiplies by `L⁻¹ D⁻¹`, which completes a division by the matrix.
    #[inline(always)]
    pub fn pass_down(&self, vector: &mut [f64]) {
        for (freedom, &[start, length]) in self.spans.iter().enumerate() {
            let (mut speed, above) = (vector[freedom] * self.inverse_pivots[freedom], start..start + length - 1);
            for (&ancestor, entry) in self.chains[above.clone()].iter().zip(&self.entries[above]) {
                speed -= entry * vector[usize::from(ancestor)];
            }
            vector[freedom] = speed;
        }
    }
}
