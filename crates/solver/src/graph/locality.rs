//! Keeps neighbours together in a group that threads share. Each thread takes the same part of every list, so if
//! bodies and contacts are both in order of place, it meets the same bodies in every stage, and they stay in its cache.

use super::{Color, ConstraintKind, Entry, Graph, Group, LISTS, Link, Member, RESERVED_SLOTS};
use crate::BodyState;
use crate::table::Table;
use scruff_math::Aabb;
use scruff_math::prelude::*;
use scruff_tasks::{PerWorker, Scheduler};

/// A list is sorted again once it has had a change for every so many entries.
const ENTRIES_PER_CHANGE: usize = 6;

/// Bodies are scattered if those of a contact are on average more than the group's size over this apart.
const SCATTERED: u64 = 8;

/// Lists are sorted into this many stretches of bodies, and not within them.
const STRETCHES: usize = 128;

/// The buffers for sorting.
#[derive(Debug, Default)]
pub(crate) struct Sorting {
    keys: Vec<u64>,
    entries: PerWorker<Vec<(u32, Entry)>>,
}

impl Graph {
    pub(crate) fn localize<S: Space>(
        &mut self,
        states: &[BodyState<S>],
        scheduler: &mut Scheduler,
        sorting: &mut Sorting,
    ) {
        let (total_work, threads) = (self.work(), scheduler.threads());
        let Self { groups, members, contact_links, .. } = self;
        for group in groups.iter_mut().filter(|group| group.is_shared(total_work, threads)) {
            if std::mem::take(&mut group.is_redrawn) {
                group.shuffles.fill(0);
                if is_scattered(group, members) {
                    sort_bodies(&mut group.bodies, states, &mut sorting.keys);
                    for (slot, &body) in (RESERVED_SLOTS as u32..).zip(&group.bodies) {
                        members[body as usize].slot = slot;
                    }
                    group.shuffles.fill(u32::MAX);
                }
            }
            sort_shuffled_lists(group, members, contact_links, scheduler, &mut sorting.entries);
        }
    }
}

fn sort_shuffled_lists(
    group: &mut Group,
    members: &[Member],
    links: &mut [Link],
    scheduler: &mut Scheduler,
    buffers: &mut PerWorker<Vec<(u32, Entry)>>,
) {
    let (mut due, mut count) = ([Color::default(); LISTS], 0);
    for color in group.colors(&[ConstraintKind::Contact]).filter(|&color| color != Color::OVERFLOW) {
        if group.shuffles[color.index()] as usize
            > group.list(ConstraintKind::Contact, color).len() / ENTRIES_PER_CHANGE
        {
            (due[count], group.shuffles[color.index()]) = (color, 0);
            count += 1;
        }
    }
    let shift = (RESERVED_SLOTS + group.bodies.len()).div_ceil(STRETCHES).next_power_of_two().ilog2();
    let stretch = |entry: &Entry| members[entry.bodies[1] as usize].slot >> shift;
    // A contact is in one list, so the thread that sorts that has its link to itself.
    let (lists, links) = (Table::new(group.lists_mut(ConstraintKind::Contact)), Table::new(links));
    scheduler.for_ranges_with(count, 1, buffers, |range, buffer| {
        due[range].iter().for_each(|color| sort_list(lists.own(color.index()), stretch, &links, buffer));
    });
}

fn is_scattered(group: &Group, members: &[Member]) -> bool {
    let Some(color) = group.colors(&[ConstraintKind::Contact]).next() else { return false };
    let sample = group.list(ConstraintKind::Contact, color);
    let slots = sample.iter().map(|entry| entry.bodies.map(|body| u64::from(members[body as usize].slot)));
    let distance: u64 = slots.filter(|&[first, _]| first != 0).map(|[first, second]| first.abs_diff(second)).sum();
    distance * SCATTERED > sample.len() as u64 * group.bodies.len() as u64
}

/// Sorts along Morton's curve.
fn sort_bodies<S: Space>(bodies: &mut [u32], states: &[BodyState<S>], keys: &mut Vec<u64>) {
    const BITS: usize = 8;
    let position = |body: u32| states[body as usize].pose.position;
    let bounds = Aabb::<S>::of_points(bodies.iter().map(|&body| position(body)));
    let scale = f32::from(u8::MAX) * (bounds.max - bounds.min).greatest().inverse_or_zero();
    let key = |&body: &u32| {
        let cell = (position(body) - bounds.min) * scale;
        let spread =
            |axis: usize| (0..BITS).map(move |bit| u64::from(cell[axis] as u8 >> bit & 1) << (S::DIM * bit + axis));
        (0..S::DIM).flat_map(spread).sum::<u64>() << 32 | u64::from(body)
    };
    keys.extend(bodies.iter().map(key));
    keys.sort_unstable();
    bodies.iter_mut().zip(keys.drain(..)).for_each(|(body, key)| *body = key as u32);
}

/// A counting sort.
fn sort_list(list: &mut [Entry], stretch: impl Fn(&Entry) -> u32, links: &Table<Link>, buffer: &mut Vec<(u32, Entry)>) {
    let mut starts = [0; STRETCHES];
    buffer.extend(list.iter().map(|entry| (stretch(entry), *entry)));
    buffer.iter().for_each(|&(stretch, _)| starts[stretch as usize] += 1);
    starts.iter_mut().fold(0, |total, start| total + std::mem::replace(start, total));
    for (stretch, entry) in buffer.drain(..) {
        let place = &mut starts[stretch as usize];
        (list[*place as usize], links.own(entry.id as usize).place) = (entry, *place);
        *place += 1;
    }
}
