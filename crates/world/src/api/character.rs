//! Reading, moving and changing a character.

use super::body_mut::BodyMut;
use super::body_ref::BodyRef;
use super::world::World;
use crate::base::{BodyId, CharacterId, Dim, Error, Pose, ShapeId, Tag};
use crate::character::{Ground, Movement, drop_through, ground_of};
use crate::store::{CharacterRecord, CharacterSpec};
use scruff_filter::GroupId;
use scruff_geom::Geometry;
use scruff_math::prelude::*;
use std::fmt;

impl<D: Dim> World<D> {
    /// A character, to read.
    ///
    /// # Errors
    ///
    /// [`Error::StaleCharacter`].
    pub fn character(&self, id: CharacterId) -> Result<CharacterRef<'_, D>, Error> {
        Ok(CharacterRef { index: self.parts.store.character_index(id)?, world: self })
    }

    /// A character, to move or change.
    ///
    /// # Errors
    ///
    /// [`Error::StaleCharacter`].
    pub fn character_mut(&mut self, id: CharacterId) -> Result<CharacterMut<'_, D>, Error> {
        Ok(CharacterMut { index: self.parts.store.character_index(id)?, world: self })
    }

    /// Moves many characters as [`CharacterMut::move_by`] does, on all threads, and gives their movements in the same
    /// order. Each meets the others where they were before the call, and the next step settles who gives way.
    ///
    /// # Errors
    ///
    /// As [`CharacterMut::move_by`], [`Error::StaleCharacter`] or [`Error::MovedTwice`]. None of them has then moved.
    #[doc(alias = "crowd")]
    pub fn move_characters<P: Into<D::Point>>(
        &mut self,
        travels: impl IntoIterator<Item = (CharacterId, P)>,
        dt: f32,
    ) -> Result<Vec<Movement<D>>, Error> {
        let checked = |(id, travel)| Ok((self.parts.store.character_index(id)?, D::vector_in(travel)));
        let travels = travels.into_iter().map(checked).collect::<Result<Vec<_>, Error>>()?;
        let mut movements = Vec::with_capacity(travels.len());
        (D::entries().move_characters)(self, &travels, dt, &mut |movement| movements.push(movement))?;
        Ok(movements)
    }

    /// Every character, in the order of their ids.
    pub fn characters(&self) -> impl Iterator<Item = CharacterRef<'_, D>> {
        self.parts.store.characters().iter().map(|(key, _)| CharacterRef { index: key.index, world: self })
    }
}

/// A character in a world, to read. [`Character`](crate::Character) gives each property's meaning and unit.
#[derive(Clone, Copy)]
pub struct CharacterRef<'a, D: Dim> {
    world: &'a World<D>,
    index: u32,
}

impl<'a, D: Dim> CharacterRef<'a, D> {
    fn record(&self) -> &'a CharacterRecord<D> {
        self.world.parts.store.character(self.index)
    }

    fn as_body(&self) -> BodyRef<'a, D> {
        BodyRef { parts: &self.world.parts, index: self.record().body }
    }

    /// Its id.
    pub fn id(&self) -> CharacterId {
        self.world.parts.store.character_id(self.index)
    }

    /// Its kinematic body, which events and queries name.
    pub fn body(&self) -> BodyId {
        self.as_body().id()
    }

    /// Its shape.
    pub fn shape(&self) -> ShapeId {
        self.world.parts.store.shape_id(self.record().shape)
    }

    /// Its position and rotation.
    pub fn pose(&self) -> Pose<D> {
        self.as_body().pose()
    }

    /// Where its origin is (m).
    pub fn position(&self) -> D::Point {
        self.as_body().position()
    }

    /// What it stood on at the end of its last move, if that still exists.
    pub fn ground(&self) -> Option<Ground<D>> {
        ground_of(self.world.parts.view(), self.record())
    }

    /// Whether it has [`ground`](Self::ground).
    pub fn is_grounded(&self) -> bool {
        self.ground().is_some()
    }

    /// Whether its last move or step left it inside something, with no way out.
    pub fn is_crushed(&self) -> bool {
        self.record().is_crushed()
    }

    /// The velocity that other bodies have given it (m/s), against its ground. Steps move it by that, on top of its own
    /// moves, until friction has worn it off.
    pub fn knockback(&self) -> D::Point {
        self.record().motion.knock.into()
    }

    /// The share of its volume that is in fluids now, from 0 to 1.
    pub fn submerged_fraction(&self) -> f32 {
        self.as_body().submerged_fraction()
    }

    /// Which way is up for it, as a unit vector.
    pub fn up(&self) -> D::Point {
        self.record().spec.up.into()
    }

    /// The steepest ground that it can stand on.
    pub fn max_slope(&self) -> f32 {
        self.record().spec.max_slope
    }

    /// The highest step that it walks up.
    pub fn step_height(&self) -> f32 {
        self.record().spec.step_height
    }

    /// How far it is drawn down to stay on the ground.
    pub fn snap_distance(&self) -> f32 {
        self.record().spec.snap_distance
    }

    /// Its mass.
    pub fn mass(&self) -> f32 {
        self.record().spec.mass
    }

    /// The greatest force that it pushes with.
    pub fn push_force(&self) -> f32 {
        self.record().spec.push_force
    }

    /// Its body's interaction group.
    pub fn group(&self) -> Option<GroupId> {
        self.as_body().group()
    }

    /// The tags that were put on its body, in that order.
    pub fn tags(&self) -> impl ExactSizeIterator<Item = Tag> + use<'a, D> {
        self.as_body().tags()
    }

    /// Whether its body carries `tag`.
    pub fn has_tag(&self, tag: Tag) -> bool {
        self.as_body().has_tag(tag)
    }

    /// Your own number on its body.
    pub fn user_data(&self) -> u64 {
        self.as_body().user_data()
    }
}

/// A character in a world, to move or change. [`Character`](crate::Character) gives each property's meaning and unit.
///
/// # Errors
///
/// A setter refuses what [`World::add`](crate::World::add) would, and the character is then as it was.
pub struct CharacterMut<'a, D: Dim> {
    world: &'a mut World<D>,
    index: u32,
}

impl<D: Dim> CharacterMut<'_, D> {
    /// The character, to read.
    pub fn get(&self) -> CharacterRef<'_, D> {
        CharacterRef { world: self.world, index: self.index }
    }

    /// Moves it at once by as much of `travel` (m) as its surroundings allow. It allocates nothing at steady state.
    ///
    /// `travel` is relative to what it stands on, and includes its fall; any upward part takes it off the ground.
    /// `dt` is the time that the move stands for (s), which says how fast it strikes what it meets. Pre listeners
    /// are asked about each shape that it meets anew.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`], or [`Error::NotKinematic`] if its body's type has been changed.
    pub fn move_by(&mut self, travel: impl Into<D::Point>, dt: f32) -> Result<Movement<D>, Error> {
        let mut done = None;
        let travels = [(self.index, D::vector_in(travel))];
        (D::entries().move_characters)(self.world, &travels, dt, &mut |movement| done = Some(movement))?;
        Ok(done.expect("every move is reported"))
    }

    /// Replaces its [`knockback`](CharacterRef::knockback) (m/s). An impulse on its body adds to that.
    pub fn set_knockback(&mut self, velocity: impl Into<D::Point>) -> Result<(), Error> {
        self.world.parts.editor().set_knock(self.index, D::vector_in(velocity))
    }

    /// Teleports it, with nothing swept. It stands on nothing until its next move.
    pub fn set_pose(&mut self, pose: Pose<D>) -> Result<(), Error> {
        self.as_body().set_pose(pose)
    }

    /// As [`CharacterMut::set_pose`], with its rotation kept.
    pub fn set_position(&mut self, position: impl Into<D::Point>) -> Result<(), Error> {
        self.as_body().set_position(position)
    }

    /// Gives it another convex geometry with its feet kept in place, to crouch or stand up. If there is no room it
    /// changes nothing, and gives `false`.
    ///
    /// # Errors
    ///
    /// [`Error::CannotBeCharacter`], or [`Error::NotKinematic`] if its body's type has been changed.
    pub fn try_set_geometry(&mut self, geometry: Geometry<D>) -> Result<bool, Error> {
        (D::entries().reshape_character)(self.world, self.index, geometry)
    }

    /// Lets it fall through the one-way shape that it stands on, and any level with that. It gives `false`, and does
    /// nothing, on any other ground or in the air.
    pub fn drop_through(&mut self) -> bool {
        drop_through(&mut self.world.parts.editor(), self.index)
    }

    /// Changes which way is up, and turns its body about its origin by as much.
    pub fn set_up(&mut self, up: impl Into<D::Point>) -> Result<(), Error> {
        let CharacterRecord { body, spec: before, .. } = *self.get().record();
        self.change(|spec| spec.up = D::vector_in(up))?;
        let after = self.get().record().spec.up;
        if after != before.up {
            let parts = &mut self.world.parts;
            let rotation = parts.solver.body(body).pose.rotation;
            parts.editor().turn_at_once(body, (D::rotation_between(before.up, after) * rotation).normalized());
        }
        Ok(())
    }

    /// Sets the steepest ground that it can stand on.
    pub fn set_max_slope(&mut self, max_slope: f32) -> Result<(), Error> {
        self.change(|spec| spec.max_slope = max_slope)
    }

    /// Sets the highest step that it walks up.
    pub fn set_step_height(&mut self, height: f32) -> Result<(), Error> {
        self.change(|spec| spec.step_height = height)
    }

    /// Sets how far it is drawn down to stay on the ground.
    pub fn set_snap_distance(&mut self, distance: f32) -> Result<(), Error> {
        self.change(|spec| spec.snap_distance = distance)
    }

    /// Sets its mass.
    pub fn set_mass(&mut self, mass: f32) -> Result<(), Error> {
        self.change(|spec| spec.mass = mass)
    }

    /// Sets the greatest force that it pushes with.
    pub fn set_push_force(&mut self, force: f32) -> Result<(), Error> {
        self.change(|spec| spec.push_force = force)
    }

    /// Sets its body's interaction group.
    pub fn set_group(&mut self, group: impl Into<Option<GroupId>>) -> Result<(), Error> {
        self.as_body().set_group(group)
    }

    /// Puts a tag on its body or takes one off.
    pub fn set_tag(&mut self, tag: Tag, present: bool) {
        self.as_body().set_tag(tag, present);
    }

    /// Sets your own number on its body.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.as_body().set_user_data(user_data);
    }

    fn as_body(&mut self) -> BodyMut<'_, D> {
        BodyMut { index: self.get().record().body, parts: &mut self.world.parts }
    }

    fn change(&mut self, change: impl FnOnce(&mut CharacterSpec<D>)) -> Result<(), Error> {
        let mut spec = self.get().record().spec;
        change(&mut spec);
        (D::entries().change_character)(&mut self.world.parts, self.index, spec)
    }
}

impl<D: Dim> fmt::Debug for CharacterRef<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("CharacterRef");
        fields.field("id", &self.id()).field("position", &self.position()).finish_non_exhaustive()
    }
}

impl<D: Dim> fmt::Debug for CharacterMut<'_, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(formatter)
    }
}
