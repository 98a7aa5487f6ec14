//! Visiting a list of entities at a cost that follows its length.

use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryFilter, QueryItem};

/// Walking past this many rows costs about as much as looking one up.
const ROWS_PER_LOOKUP: usize = 8;

/// Calls `work` with the row and the value of each of the `count` entities of `list` that `query` has.
///
/// Bodies tend to be listed in the order of their rows, since both follow that of spawning. So a long list is matched
/// against the rows for as long as that holds, and only the rest is looked up.
#[inline(always)]
pub(crate) fn visit<Q: IterQueryData, F: QueryFilter, T>(
    mut query: Query<(Entity, Q), F>,
    mut list: impl Iterator<Item = (Entity, T)>,
    count: usize,
    mut work: impl FnMut(Entity, QueryItem<Q>, T),
) {
    let mut next = list.next();
    if query.iter().size_hint().1.is_some_and(|rows| rows <= count * ROWS_PER_LOOKUP) {
        query.iter_mut().for_each(
            #[inline(always)]
            |(entity, row)| {
                if let Some((_, value)) = next.take_if(|(listed, _)| *listed == entity) {
                    work(entity, row, value);
                    next = list.next();
                }
            },
        );
    }
    for (entity, value) in next.into_iter().chain(list) {
        if let Ok((_, row)) = query.get_mut(entity) {
            work(entity, row, value);
        }
    }
}
