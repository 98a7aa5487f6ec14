//! Arrays that all threads read and write during a step. All of the solver's `unsafe` rests on one rule:
//!
//! **Within a stage, a record that one batch writes is touched by no other batch.** Groups share no awake body,
//! a body or constraint is in one batch, and no two constraints of a colour share a dynamic body.
//! `Graph::validate` checks it. Sorting lists and the direct solver keep the same rule, with a list or an island in
//! place of a batch.
#![allow(unsafe_code)]

use scruff_math::{LANES, Lanewise, Wide, gather, gather_from, prefetch, prefetch_item, scatter};
use scruff_tasks::Disjoint;

/// One index for each lane.
pub(crate) type Indices = [u32; LANES];

#[derive(Debug)]
pub(crate) struct Table<'a, R>(Disjoint<'a, R>);

impl<'a, R> Table<'a, R> {
    pub fn new(records: &'a mut [R]) -> Self {
        Self(Disjoint::new(records))
    }

    /// The running batch's own record.
    #[inline(always)]
    #[expect(clippy::mut_from_ref, reason = "see the rule above")]
    pub fn own(&self, index: usize) -> &mut R {
        // SAFETY: the rule above.
        unsafe { self.0.get_mut(index) }
    }

    /// A record that no other batch writes.
    #[inline(always)]
    pub fn get(&self, index: u32) -> &R {
        // SAFETY: the rule above.
        unsafe { self.0.get(index as usize) }
    }

    /// The running batch's own records.
    #[inline(always)]
    #[expect(clippy::mut_from_ref, reason = "see the rule above")]
    pub fn own_run(&self, range: std::ops::Range<usize>) -> &mut [R] {
        // SAFETY: the rule above.
        unsafe { self.0.slice_mut(range) }
    }

    /// Asks the cache for a record.
    #[inline(always)]
    pub fn prefetch(&self, index: u32) {
        prefetch_item(self.0.start(), index);
    }

    /// A part of eight records, in lanes.
    #[inline(always)]
    pub fn read<P: Lanewise, W: Wide>(&self, indices: &Indices, part: impl Fn(&R) -> &P) -> P::Wide<W> {
        // SAFETY: the rule above.
        let mut parts = [part(unsafe { self.0.get(indices[0] as usize) }); LANES];
        for lane in 1..LANES {
            // SAFETY: the rule above.
            parts[lane] = part(unsafe { self.0.get(indices[lane] as usize) });
        }
        gather::<P, W>(parts)
    }

    /// Writes a part of the records from lanes, for each lane whose bit is set in `lanes`.
    #[inline(always)]
    pub fn write<P: Lanewise + Default, W: Wide>(
        &self,
        indices: &Indices,
        lanes: u8,
        wide: &P::Wide<W>,
        part: impl Fn(&mut R) -> &mut P,
    ) {
        let mut unused = P::default();
        let mut parts = [&raw mut unused; LANES];
        for lane in 0..LANES {
            if lanes >> lane & 1 == 1 {
                parts[lane] = part(self.own(indices[lane] as usize));
            }
        }
        // SAFETY: each is a live record's part, or `unused`, under the rule above.
        unsafe { scatter::<P, W>(wide, parts) }
    }
}

/// Indices into a group's own tables, which are all of one length. They are checked once, when they are made.
///
/// Each is kept times [`SLOT_SCALE`], so that x86 finds a record of 16 or 32 bytes by its addressing alone.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slots(Indices);

const SLOT_SCALE: usize = size_of::<f32>();

impl Slots {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, index: u32, table_length: usize) {
        assert!((index as usize) < table_length);
        self.0[lane] = index.wrapping_mul(SLOT_SCALE as u32);
    }

    /// Eight slots in a row.
    #[inline(always)]
    pub fn run(first: usize, table_length: usize) -> Self {
        assert!(first + LANES <= table_length);
        let mut indices = [0; LANES];
        for lane in 0..LANES {
            indices[lane] = ((first + lane) * SLOT_SCALE) as u32;
        }
        Self(indices)
    }
}

impl<R: Lanewise> Table<'_, R> {
    #[inline(always)]
    fn addresses(&self, slots: &Slots) -> [*mut R; LANES] {
        let mut addresses = [self.0.start(); LANES];
        for lane in 0..LANES {
            addresses[lane] = addresses[lane].wrapping_byte_add(slots.0[lane] as usize * (size_of::<R>() / SLOT_SCALE));
        }
        addresses
    }

    #[inline(always)]
    pub fn gather<W: Wide>(&self, slots: &Slots) -> R::Wide<W> {
        let [a, b, c, d, e, f, g, h] = self.addresses(slots);
        // SAFETY: slots were checked against this table's length and do not outlive the step, and the rule above.
        unsafe { gather_from::<R, W>([a, b, c, d, e, f, g, h]) }
    }

    #[inline(always)]
    pub fn scatter<W: Wide>(&self, slots: &Slots, wide: &R::Wide<W>) {
        // SAFETY: as in `gather`.
        unsafe { scatter::<R, W>(wide, self.addresses(slots)) }
    }
}

/// The whole record, as the `part` of [`Table::read`].
#[inline(always)]
pub(crate) fn whole<R>(record: &R) -> &R {
    record
}

/// Asks the cache for what lies `rows` rows of type `R` after `part`: the same part of a later batch's row.
#[inline(always)]
pub(crate) fn prefetch_later<R, P: ?Sized>(part: &P, rows: usize) {
    prefetch((&raw const *part).cast::<R>().wrapping_add(rows), size_of_val(part));
}

/// The bits of the first `count` lanes.
#[inline(always)]
pub(crate) fn first_lanes(count: usize) -> u8 {
    ((1u32 << count) - 1) as u8
}
