//! Moves whole records between memory and lanes, four numbers at a time.
//!
//! Gathering and scattering use only `wrapping_add`, `read` and `write`. Other pointer operations carry checks in a
//! user's debug build, which would slow these loops.
#![allow(unsafe_code)]

use super::{LANES, Wide};
use crate::{Pose, Space, Vector};
use std::mem::MaybeUninit;
use std::ptr::{slice_from_raw_parts, slice_from_raw_parts_mut};

/// A record of nothing but `f32`, with a twin that has lanes in their place. Implement it by `lanewise!`.
///
/// # Safety
/// `Self` and `Wide<W>` are one `repr(C)` type, whose leaves are all `f32` in the one and all `W` in the other.
pub unsafe trait Lanewise: Copy {
    /// Eight records, one in each lane.
    type Wide<W: Wide>: Copy;
}

/// Declares a record that is generic over a number, and perhaps a space, and implements [`Lanewise`] for it.
#[doc(hidden)]
#[macro_export]
macro_rules! lanewise {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident<$s:ident: $space:path, $t:ident> $fields:tt) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[repr(C)]
        $visibility struct $name<$s: $space, $t: $crate::Real = f32> $fields

        #[allow(unsafe_code)]
        // SAFETY: it is `repr(C)`, and `count` refuses to compile if a field does not widen with the number.
        unsafe impl<$s: $space> $crate::Lanewise for $name<$s> {
            type Wide<W: $crate::Wide> = $name<$s, W>;
        }
    };
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident<$t:ident> $fields:tt) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[repr(C)]
        $visibility struct $name<$t: $crate::Real = f32> $fields

        #[allow(unsafe_code)]
        // SAFETY: as above.
        unsafe impl $crate::Lanewise for $name {
            type Wide<W: $crate::Wide> = $name<W>;
        }
    };
}

// SAFETY: a transparent array.
unsafe impl<const N: usize> Lanewise for Vector<f32, N> {
    type Wide<W: Wide> = Vector<W, N>;
}

// SAFETY: `repr(C)`, of a vector and a rotation, which are `repr(C)` or transparent in both spaces.
unsafe impl<S: Space> Lanewise for Pose<S> {
    type Wide<W: Wide> = Pose<S, W>;
}

/// The numbers in a record.
#[inline(always)]
const fn count<R: Lanewise, W: Wide>() -> usize {
    const { assert!(size_of::<R::Wide<W>>() == LANES * size_of::<R>() && align_of::<R>() == 4) };
    size_of::<R>() / 4
}

/// The numbers of `record`, in order.
#[inline(always)]
pub fn floats<R: Lanewise>(record: &R) -> &[f32] {
    // SAFETY: a `Lanewise` record is `f32` throughout.
    unsafe { &*slice_from_raw_parts((&raw const *record).cast(), size_of::<R>() / 4) }
}

/// The numbers of `record`, in order.
#[inline(always)]
pub fn floats_mut<R: Lanewise>(record: &mut R) -> &mut [f32] {
    // SAFETY: a `Lanewise` record is `f32` throughout, and any `f32` is valid in it.
    unsafe { &mut *slice_from_raw_parts_mut((&raw mut *record).cast(), size_of::<R>() / 4) }
}

/// The record whose numbers are all zero.
#[inline(always)]
pub fn zeroed<R: Lanewise>() -> R {
    // SAFETY: a `Lanewise` record is `f32` throughout.
    unsafe { std::mem::zeroed() }
}

/// Where quad `index` starts. The last one overlaps its neighbour if the count is no multiple of four.
#[inline(always)]
fn quad_start(index: usize, count: usize) -> usize {
    (4 * index).min(count - 4)
}

/// Eight records as one in lanes.
#[inline(always)]
pub fn gather<R: Lanewise, W: Wide>([a, b, c, d, e, f, g, h]: [&R; LANES]) -> R::Wide<W> {
    // SAFETY: references are valid for reads.
    unsafe { gather_from::<R, W>([a, b, c, d, e, f, g, h]) }
}

/// As [`gather`], from addresses.
///
/// # Safety
/// Each pointer is valid for reads, and no other thread writes its record meanwhile.
#[inline(always)]
pub unsafe fn gather_from<R: Lanewise, W: Wide>(records: [*const R; LANES]) -> R::Wide<W> {
    let count = count::<R, W>();
    let mut wide = MaybeUninit::<R::Wide<W>>::uninit();
    let columns = wide.as_mut_ptr().cast::<W>();
    // SAFETY: each record has `count` numbers and `wide` has `count` columns, every one of which is written.
    unsafe {
        if count < 4 {
            for column in 0..count {
                let mut values = [0.0; LANES];
                for lane in 0..LANES {
                    values[lane] = records[lane].cast::<f32>().wrapping_add(column).read();
                }
                columns.wrapping_add(column).write(W::load(&values));
            }
            return wide.assume_init();
        }
        for index in 0..count.div_ceil(4) {
            let start = quad_start(index, count);
            let mut quads = [[0.0; 4]; LANES];
            for lane in 0..LANES {
                quads[lane] = records[lane].cast::<f32>().wrapping_add(start).cast::<[f32; 4]>().read();
            }
            columns.wrapping_add(start).cast::<[W; 4]>().write(W::from_quads(quads));
        }
        wide.assume_init()
    }
}

/// Writes each lane of `wide` to its record.
///
/// # Safety
/// Each pointer is valid for writes, and no other thread uses its record meanwhile. Pointers may repeat.
#[inline(always)]
pub unsafe fn scatter<R: Lanewise, W: Wide>(wide: &R::Wide<W>, records: [*mut R; LANES]) {
    let count = count::<R, W>();
    let columns = (&raw const *wide).cast::<W>();
    // SAFETY: `wide` has `count` columns and each record `count` numbers; the caller vouches for the pointers.
    unsafe {
        if count < 4 {
            for column in 0..count {
                let values = columns.wrapping_add(column).read().to_array();
                for lane in 0..LANES {
                    records[lane].cast::<f32>().wrapping_add(column).write(values[lane]);
                }
            }
            return;
        }
        for index in 0..count.div_ceil(4) {
            let start = quad_start(index, count);
            let quads = W::to_quads(columns.wrapping_add(start).cast::<[W; 4]>().read());
            for lane in 0..LANES {
                records[lane].cast::<f32>().wrapping_add(start).cast::<[f32; 4]>().write(quads[lane]);
            }
        }
    }
}

/// Each lane of `wide` as a record.
#[inline(always)]
pub fn unpack<R: Lanewise, W: Wide>(wide: &R::Wide<W>) -> [R; LANES] {
    let mut records = [zeroed::<R>(); LANES];
    let mut addresses = [records.as_mut_ptr(); LANES];
    for lane in 0..LANES {
        addresses[lane] = addresses[lane].wrapping_add(lane);
    }
    // SAFETY: each is an element of `records`.
    unsafe { scatter::<R, W>(wide, addresses) };
    records
}
