//! Puts pairs in order of id, so that neither the layout nor the threads show in a result.

/// Fewer pairs than this are sorted by comparison.
const FEW: usize = 256;
/// Counting pays when there are at most this many ids for each pair.
const IDS_PER_PAIR: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct PairSorter {
    starts: Vec<usize>,
    by_high_id: Vec<(u32, u32)>,
}

impl PairSorter {
    /// Sorts distinct pairs whose ids are below `ids`.
    pub fn sort(&mut self, pairs: &mut [(u32, u32)], ids: usize) {
        if pairs.len() < FEW || pairs.len() < ids / IDS_PER_PAIR {
            return pairs.sort_unstable_by_key(|&(low, high)| u64::from(low) << 32 | u64::from(high));
        }
        self.starts.resize(ids, 0);
        self.by_high_id.resize(pairs.len(), (0, 0));
        counting_sort(pairs, &mut self.by_high_id, &mut self.starts, |(_, high)| high);
        counting_sort(&self.by_high_id, pairs, &mut self.starts, |(low, _)| low);
    }
}

fn counting_sort(from: &[(u32, u32)], to: &mut [(u32, u32)], starts: &mut [usize], key: impl Fn((u32, u32)) -> u32) {
    starts.fill(0);
    for &pair in from {
        starts[key(pair) as usize] += 1;
    }
    let mut total = 0;
    for start in starts.iter_mut() {
        total += std::mem::replace(start, total);
    }
    for &pair in from {
        let start = &mut starts[key(pair) as usize];
        to[*start] = pair;
        *start += 1;
    }
}
