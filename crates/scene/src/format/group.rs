//! The keys of interaction groups.

use super::field::{Field, Object, bind};
use super::grammar::*;
use super::values::{NAME, PARENT, write_name};
use scruff_world::{D3, Dim, Group, GroupRef};
use std::marker::PhantomData;

pub(crate) const FORM: Form = form("group", &[NAME.required().meaning("Its name.")]).and(&GroupIn::<D3>::FIELDS);

pub(super) const IGNORE: Key =
    key("ignore", BOOL, "Whether shapes whose nearest common group is this one ignore each other.");

/// A [`Group`] in a world of `D`: its builder has no dimension, but its reference has.
pub(crate) struct GroupIn<D>(PhantomData<D>);

impl<D: Dim> Object for GroupIn<D> {
    type Draft = Group;
    type View<'a> = GroupRef<'a, D>;

    const FIELDS: &'static [Field<Self>] = &[
        bind::<Self>(PARENT.meaning("The group that it is in."))
            .try_read(|group, name, resolver| Ok(group.parent(resolver.id(name)?)))
            .write_labelled(|group, labels| write_name(group.parent(), labels)),
        bind::<Self>(IGNORE).read(|group, value| group.ignore(value.is_true())).write(|group| group.ignores().into()),
    ];
}
