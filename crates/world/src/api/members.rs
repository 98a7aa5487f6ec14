//! What [`World::add`] and [`World::remove`] take.

use super::group::Group;
use super::ragdoll_builder::Ragdoll;
use super::world::World;
use crate::base::{BodyId, CharacterId, CompoundId, Dim, Error, JointId, ListenerId, ShapeId, VehicleId};
use crate::character::Character;
use crate::edit::{Body, Compound, Joint};
use crate::parts::Parts;
use crate::store::Vehicle;
use scruff_filter::GroupId;

mod sealed {
    use super::{Dim, Error, World};

    pub trait Add<D: Dim, Id> {
        fn add_to(self, world: &mut World<D>) -> Result<Id, Error>;
    }

    pub trait Remove {
        fn remove_from<D: Dim>(self, world: &mut World<D>) -> bool;
    }
}

/// What [`World::add`] takes: a [`Body`], a [`Joint`], a [`Compound`], a [`Group`], a [`Character`], a
/// [`Vehicle`] or a [`Ragdoll`]. It cannot be implemented elsewhere.
pub trait Addable<D: Dim>: sealed::Add<D, <Self as Addable<D>>::Id> {
    /// Its id in the world.
    type Id;
}

/// What [`World::remove`] takes: any id. It cannot be implemented elsewhere.
pub trait Removable: sealed::Remove + Copy {}

macro_rules! addable {
    ($($thing:ty => $id:ty: $add:expr;)*) => {$(
        impl<D: Dim> Addable<D> for $thing {
            type Id = $id;
        }

        impl<D: Dim> sealed::Add<D, $id> for $thing {
            fn add_to(self, world: &mut World<D>) -> Result<$id, Error> {
                ($add)(&mut world.parts, self)
            }
        }
    )*};
}

addable! {
    Body<D> => BodyId: D::entries().add_body;
    Joint<D> => JointId: D::entries().add_joint;
    Compound<D> => CompoundId: D::entries().add_compound;
    Character<D> => CharacterId: D::entries().add_character;
    Vehicle<D> => VehicleId: D::entries().add_vehicle;
    Ragdoll<D> => CompoundId: D::entries().add_ragdoll;
    Group => GroupId: |parts: &mut Parts<D>, Group { parent, ignore }| parts.editor().add_group(parent, ignore);
}

macro_rules! removable {
    ($($id:ty: $index:ident, $remove:ident;)*) => {$(
        impl Removable for $id {}

        impl sealed::Remove for $id {
            fn remove_from<D: Dim>(self, world: &mut World<D>) -> bool {
                world.parts.store.$index(self).map(|index| (D::entries().$remove)(&mut world.parts, index)).is_ok()
            }
        }
    )*};
}

removable! {
    BodyId: body_index, remove_body;
    ShapeId: shape_index, remove_shape;
    JointId: joint_index, remove_joint;
    CompoundId: compound_index, remove_compound;
    CharacterId: character_index, remove_character;
    VehicleId: vehicle_index, remove_vehicle;
}

impl Removable for ListenerId {}

impl sealed::Remove for ListenerId {
    fn remove_from<D: Dim>(self, world: &mut World<D>) -> bool {
        world.listeners.remove(self);
        world.callbacks.remove(self)
    }
}

impl Removable for GroupId {}

impl sealed::Remove for GroupId {
    fn remove_from<D: Dim>(self, world: &mut World<D>) -> bool {
        world.parts.editor().remove_group(self)
    }
}
