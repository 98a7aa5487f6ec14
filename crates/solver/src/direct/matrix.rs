//! A sparse symmetric matrix with a block for each body and each pair of neighbours, and its `L D Lᵀ` factorisation.

use super::pattern::Pattern;
use super::spatial::{Block, Spatial};
use crate::SolverSpace;
use crate::pair::lever;
use scruff_math::{Double, Linear, Precise, Vect};

/// Rounding may leave a pivot no smaller than this share of the entry that it came from.
const LEAST_PIVOT: f64 = 1e-15;

#[derive(Debug, Default)]
pub(super) struct Matrix<S: SolverSpace, P: Precise = f64> {
    pub pattern: Pattern,
    /// By column. Once factored, these and `below` hold `L D`.
    diagonal: Vec<Block<S, P>>,
    below: Vec<Block<S, P>>,
    inverse_pivots: Vec<Spatial<S, P>>,
    permuted: Vec<Spatial<S, P>>,
}

impl<S: SolverSpace, P: Precise> Matrix<S, P> {
    const N: usize = Spatial::<S, P>::LEN;

    /// Leaves nothing below the diagonal. Each body is then to [set](Matrix::set_mass) its block of that.
    #[inline(always)]
    pub fn reset(&mut self) {
        let count = self.pattern.len();
        self.diagonal.resize(count, Default::default());
        self.inverse_pivots.resize(count, Default::default());
        self.permuted.resize(count, Default::default());
        self.below.resize(self.pattern.rows().len(), Default::default());
        for block in &mut self.below {
            *block = Default::default();
        }
    }

    #[inline(always)]
    pub fn set_mass(&mut self, body: usize, mass: &Block<S, P>) {
        if let Some(column) = self.pattern.column(body as u32) {
            self.diagonal[column] = *mass;
        }
    }

    /// Adds `weight × Jᵀ J` for each of `rows`, which are between two different bodies.
    #[inline(always)]
    pub fn add_rows<'a>(&mut self, bodies: [u32; 2], rows: impl Iterator<Item = (&'a [Spatial<S, P>; 2], P)> + Clone) {
        let columns = [self.pattern.column(bodies[0]), self.pattern.column(bodies[1])];
        for side in 0..2 {
            if let Some(column) = columns[side] {
                Self::add_products(&mut self.diagonal[column], [side, side], rows.clone());
            }
        }
        if let [Some(first), Some(second)] = columns {
            let block = &mut self.below[self.pattern.find(first.min(second), first.max(second))];
            match first < second {
                true => Self::add_products(block, [1, 0], rows),
                false => Self::add_products(block, [0, 1], rows),
            }
        }
    }

    /// As [`Matrix::add_rows`], for the rows that hold a point at `arms` together along each world axis.
    #[inline(always)]
    pub fn add_point(&mut self, bodies: [u32; 2], arms: &[Vect<S, Double<P>>; 2], weight: P) {
        let columns = [self.pattern.column(bodies[0]), self.pattern.column(bodies[1])];
        for side in 0..2 {
            if let Some(column) = columns[side] {
                Self::add_point_mass(&mut self.diagonal[column], [arms[side]; 2], weight);
            }
        }
        if let [Some(first), Some(second)] = columns {
            let block = &mut self.below[self.pattern.find(first.min(second), first.max(second))];
            let down = usize::from(first < second);
            Self::add_point_mass(block, [arms[down], arms[1 - down]], -weight);
        }
    }

    /// Adds the momentum about one centre that a `mass` has when it moves with a body about another. Each has its arm.
    #[inline(always)]
    fn add_point_mass(block: &mut Block<S, P>, [down, across]: [Vect<S, Double<P>>; 2], mass: P) {
        let (down_moment, across_moment) = (down * Double(mass), across * Double(mass));
        Self::for_freedoms(
            #[inline(always)]
            |column| {
                let angular = if column < S::DIM {
                    block[column][column] += mass;
                    lever::<S, _>(down_moment, column)
                } else {
                    let linear = Vect::<S, Double<P>>::from_fn(
                        #[inline(always)]
                        |axis| lever::<S, _>(across_moment, axis)[column - S::DIM],
                    );
                    for axis in 0..S::DIM {
                        block[column][axis] += linear[axis].0;
                    }
                    S::cross(down, linear)
                };
                for axis in 0..S::SPINS {
                    block[column][S::DIM + axis] += angular[axis].0;
                }
            },
        );
    }

    /// Adds `weight × a aᵀ`.
    #[inline(always)]
    pub fn add_square(&mut self, body: u32, a: &Spatial<S, P>, weight: P) {
        if let Some(column) = self.pattern.column(body) {
            a.add_outer(a, weight, &mut self.diagonal[column]);
        }
    }

    /// Adds `weight × (a bᵀ + b aᵀ)`.
    #[inline(always)]
    pub fn add_coupling(&mut self, bodies: [u32; 2], [a, b]: [&Spatial<S, P>; 2], weight: P) {
        let (Some(first), Some(second)) = (self.pattern.column(bodies[0]), self.pattern.column(bodies[1])) else {
            return;
        };
        if first == second {
            a.add_outer(b, weight, &mut self.diagonal[first]);
            return b.add_outer(a, weight, &mut self.diagonal[first]);
        }
        let (across, down) = if first < second { (a, b) } else { (b, a) };
        down.add_outer(across, weight, &mut self.below[self.pattern.find(first.min(second), first.max(second))]);
    }

    #[inline(always)]
    pub fn factor(&mut self) {
        // Until a column's turn, this holds the least that its pivots may be.
        for (least, block) in self.inverse_pivots.iter_mut().zip(&self.diagonal) {
            for k in 0..Self::N {
                least[k] = block[k][k].times(LEAST_PIVOT);
            }
        }
        for column in 0..self.diagonal.len() {
            self.factor_column(column);
            self.update_later_columns(column);
        }
    }

    #[inline(always)]
    fn factor_column(&mut self, column: usize) {
        // Copies stay in registers.
        let (mut block, mut inverses) = (self.diagonal[column], self.inverse_pivots[column]);
        Self::for_freedoms(
            #[inline(always)]
            |k| {
                inverses[k] = P::from(1.0) / block[k][k].at_least(inverses[k]);
                let pivot_column = block[k];
                for later in k + 1..Self::N {
                    block[later].add_from(later, &pivot_column, -pivot_column[later] * inverses[k]);
                }
            },
        );
        (self.diagonal[column], self.inverse_pivots[column]) = (block, inverses);
        for place in &mut self.below[self.pattern.blocks(column)] {
            let mut below = *place;
            Self::for_freedoms(
                #[inline(always)]
                |k| {
                    let pivot_column = below[k];
                    for later in k + 1..Self::N {
                        below[later].add(&pivot_column, -block[k][later] * inverses[k]);
                    }
                },
            );
            *place = below;
        }
    }

    /// A loop over `0..N`, which the compiler would not unroll around a triangular one.
    #[inline(always)]
    fn for_freedoms(mut visit: impl FnMut(usize)) {
        visit(0);
        visit(1);
        visit(2);
        if Self::N == 6 {
            visit(3);
            visit(4);
            visit(5);
        }
    }

    /// Takes the column's Schur complement from the blocks between its rows.
    #[inline(always)]
    fn update_later_columns(&mut self, column: usize) {
        let (blocks, rows) = (self.pattern.blocks(column), self.pattern.rows());
        let (done, later) = self.below.split_at_mut(blocks.end);
        for first in blocks.clone() {
            let mut scaled = done[first];
            for k in 0..Self::N {
                scaled[k] = scaled[k].times(-self.inverse_pivots[column][k]);
            }
            Self::add_product(true, &done[first], &scaled, &mut self.diagonal[rows[first] as usize]);
            let mut target = self.pattern.blocks(rows[first] as usize).start;
            for second in first + 1..blocks.end {
                while rows[target] < rows[second] {
                    target += 1;
                }
                Self::add_product(false, &done[second], &scaled, &mut later[target - blocks.end]);
            }
        }
    }

    /// Divides `vector` by the factored matrix. Bodies that do not respond get zero.
    #[inline(always)]
    pub fn solve(&mut self, vector: &mut [Spatial<S, P>]) {
        for (body, part) in (0..).zip(&*vector) {
            if let Some(column) = self.pattern.column(body) {
                self.permuted[column] = *part;
            }
        }
        for column in 0..self.diagonal.len() {
            self.substitute_forward(column);
        }
        for column in (0..self.diagonal.len()).rev() {
            self.substitute_back(column);
        }
        for (body, part) in (0..).zip(vector) {
            *part = self.pattern.column(body).map_or_else(Spatial::default, |column| self.permuted[column]);
        }
    }

    #[inline(always)]
    fn substitute_forward(&mut self, column: usize) {
        let (block, mut own) = (&self.diagonal[column], self.permuted[column]);
        Self::for_freedoms(
            #[inline(always)]
            |k| {
                own[k] *= self.inverse_pivots[column][k];
                let known = own[k];
                for later in k + 1..Self::N {
                    own[later] -= block[k][later] * known;
                }
            },
        );
        self.permuted[column] = own;
        for index in self.pattern.blocks(column) {
            self.permuted[self.pattern.rows()[index] as usize].add(&own.transformed(&self.below[index]), P::from(-1.0));
        }
    }

    #[inline(always)]
    fn substitute_back(&mut self, column: usize) {
        let (block, mut own, mut known) = (&self.diagonal[column], self.permuted[column], Spatial::<S, P>::default());
        for index in self.pattern.blocks(column) {
            let other = &self.permuted[self.pattern.rows()[index] as usize];
            for k in 0..Self::N {
                known[k] += self.below[index][k].dot(other);
            }
        }
        Self::for_freedoms(
            #[inline(always)]
            |turn| {
                let k = Self::N - 1 - turn;
                for later in (k + 1..Self::N).rev() {
                    known[k] += block[k][later] * own[later];
                }
                own[k] -= known[k] * self.inverse_pivots[column][k];
            },
        );
        self.permuted[column] = own;
    }

    /// Adds `left × rightᵀ` to `block`.
    #[inline(always)]
    fn add_product(is_symmetric: bool, left: &Block<S, P>, right: &Block<S, P>, block: &mut Block<S, P>) {
        Self::for_freedoms(
            #[inline(always)]
            |column| {
                let mut sum = block[column];
                for k in 0..Self::N {
                    sum.add_from(if is_symmetric { column } else { 0 }, &left[k], right[k][column]);
                }
                block[column] = sum;
            },
        );
    }

    /// Adds `weight × J[down] J[across]ᵀ` to `block`, for each of `rows`.
    #[inline(always)]
    fn add_products<'a>(
        block: &mut Block<S, P>,
        [down, across]: [usize; 2],
        rows: impl Iterator<Item = (&'a [Spatial<S, P>; 2], P)>,
    ) {
        // A copy stays in registers.
        let mut sum = *block;
        for (jacobian, weight) in rows {
            if weight != P::default() {
                Self::for_freedoms(
                    #[inline(always)]
                    |column| {
                        let first = if down == across { column } else { 0 };
                        sum[column].add_from(first, &jacobian[down], jacobian[across][column] * weight);
                    },
                );
            }
        }
        *block = sum;
    }
}
