//! The symbolic factorisation: the order in which bodies are eliminated, and the blocks that their factor fills.
//!
//! The body with the fewest neighbours goes first, and its neighbours then become each other's (minimum degree:
//! Tinney and Walker, 1967). A chain or a tree gains no block that way, so its cost is linear.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// The blocks below the diagonal of a Cholesky factor, column by column.
#[derive(Debug, Default)]
pub(super) struct Pattern {
    /// Each body's column.
    columns: Vec<u32>,
    /// Where each column's blocks start, and then where the last one's end.
    starts: Vec<u32>,
    /// Each block's row. They rise within a column.
    rows: Vec<u32>,
    /// The products of two blocks in one factorisation.
    work: usize,
    /// What it was made from. Islands of one topology often follow each other, and then share it.
    edges: Vec<[u32; 2]>,
    neighbours: Vec<Vec<u32>>,
    /// Degree, turn and body. Ties go by turn, so a chain is eaten from both ends, which a processor can do at once.
    queue: BinaryHeap<Reverse<[u32; 3]>>,
}

const UNPLACED: u32 = u32::MAX;

impl Pattern {
    /// Orders `count` bodies. It gives up, and says so, once a factorisation would take more than `budget` products.
    pub fn analyze(&mut self, count: usize, edges: &[[u32; 2]], budget: usize) -> bool {
        let is_known = self.starts.len() == count + 1 || self.work > budget;
        if is_known && self.columns.len() == count && self.edges == edges {
            return self.work <= budget;
        }
        self.reset(count, edges);
        while let Some(Reverse([degree, _, body])) = self.queue.pop() {
            let is_outdated = self.neighbours[body as usize].len() != degree as usize;
            if self.columns[body as usize] != UNPLACED || is_outdated {
                continue;
            }
            self.work += (degree as usize + 1) * (degree as usize + 2) / 2;
            if self.work > budget {
                return false;
            }
            self.eliminate(body);
        }
        self.rows.iter_mut().for_each(|row| *row = self.columns[*row as usize]);
        for column in 0..count {
            let blocks = self.blocks(column);
            self.rows[blocks].sort_unstable();
        }
        true
    }

    fn reset(&mut self, count: usize, edges: &[[u32; 2]]) {
        edges.clone_into(&mut self.edges);
        self.columns.clear();
        self.columns.resize(count, UNPLACED);
        self.starts.clear();
        self.starts.push(0);
        self.rows.clear();
        self.work = 0;

        self.neighbours.resize_with(count.max(self.neighbours.len()), Vec::new);
        self.neighbours[..count].iter_mut().for_each(Vec::clear);
        for &[first, second] in edges {
            self.neighbours[first as usize].push(second);
            self.neighbours[second as usize].push(first);
        }
        self.queue.clear();
        for (body, list) in (0..).zip(&mut self.neighbours[..count]) {
            list.sort_unstable();
            list.dedup();
            self.queue.push(Reverse([list.len() as u32, 0, body]));
        }
    }

    fn eliminate(&mut self, body: u32) {
        self.columns[body as usize] = self.starts.len() as u32 - 1;
        let first = self.rows.len();
        self.rows.extend_from_slice(&self.neighbours[body as usize]);
        self.starts.push(self.rows.len() as u32);
        let clique = &self.rows[first..];
        for &neighbour in clique {
            let list = &mut self.neighbours[neighbour as usize];
            if let Ok(place) = list.binary_search(&body) {
                list.remove(place);
            }
            for &other in clique.iter().filter(|&&other| other != neighbour) {
                if let Err(place) = list.binary_search(&other) {
                    list.insert(place, other);
                }
            }
            self.queue.push(Reverse([list.len() as u32, self.starts.len() as u32, neighbour]));
        }
    }

    /// The number of bodies.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.columns.len()
    }

    /// A body's column, unless it is one of those after the last, which do not respond.
    #[inline(always)]
    pub fn column(&self, body: u32) -> Option<usize> {
        self.columns.get(body as usize).map(|&column| column as usize)
    }

    #[inline(always)]
    pub fn blocks(&self, column: usize) -> Range<usize> {
        self.starts[column] as usize..self.starts[column + 1] as usize
    }

    #[inline(always)]
    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    /// The block in `column` and `row`, which an edge must have asked for.
    #[inline(always)]
    pub fn find(&self, column: usize, row: usize) -> usize {
        let blocks = self.blocks(column);
        blocks.start + self.rows[blocks].iter().take_while(|&&other| (other as usize) < row).count()
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn a_tree_fills_nothing_in_and_a_ring_one_block_a_body() {
        let mut pattern = Pattern::default();
        let tree: Vec<[u32; 2]> = (1..1000).map(|body| [body, (body - 1) / 3]).collect();
        assert!(pattern.analyze(1000, &tree, usize::MAX));
        assert_eq!(pattern.rows().len(), 999);

        // Eliminating a body of a ring leaves a ring, until it is a triangle.
        let ring: Vec<[u32; 2]> = (0..1000).map(|body| [body, (body + 1) % 1000]).collect();
        assert!(pattern.analyze(1000, &ring, usize::MAX));
        assert_eq!(pattern.rows().len(), 1000 + 997);
    }

    #[test]
    fn a_graph_over_budget_is_refused_each_time() {
        let mut pattern = Pattern::default();
        let clique: Vec<[u32; 2]> = (0..30).flat_map(|a| (0..a).map(move |b| [a, b])).collect();
        assert!(!pattern.analyze(30, &clique, 1000) && !pattern.analyze(30, &clique, 1000));
        assert!(pattern.analyze(30, &clique, 30 * 31 * 32 / 6) && !pattern.analyze(30, &clique, 1000));
    }
}
