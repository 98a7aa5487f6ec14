//! The keys of compounds.

use super::field::{Field, Object, bind};
use super::grammar::*;
use super::values::*;
use scruff_world::{Compound, CompoundRef, D3, Dim};

pub(crate) const FORM: Form = form("compound", &[NAME.required().meaning("Its name.")]).and(&Compound::<D3>::FIELDS);

impl<D: Dim> Object for Compound<D> {
    type Draft = Self;
    type View<'a> = CompoundRef<'a, D>;

    const FIELDS: &'static [Field<Self>] = &[
        bind::<Self>(PARENT.meaning("The compound that it is in."))
            .try_read(|compound, name, resolver| Ok(compound.parent(resolver.id(name)?)))
            .write_labelled(|compound, labels| write_name(compound.parent(), labels)),
        bind::<Self>(GROUP.meaning("The group of what is in it and has none of its own."))
            .try_read(|compound, name, resolver| Ok(compound.group(resolver.id(name)?)))
            .write_labelled(|compound, labels| write_name(compound.group(), labels)),
        bind::<Self>(TAGS)
            .read(|compound, value| tags(value).fold(compound, Compound::tag))
            .write(|compound| write_tags(compound.tags())),
        bind::<Self>(USER_DATA)
            .read(|compound, value| compound.user_data(value.bits()))
            .write(|compound| write_bits(compound.user_data())),
    ];
}
