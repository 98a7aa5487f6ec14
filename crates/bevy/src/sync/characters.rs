//! Adding and changing characters.

use super::Syncer;
use super::colliders::Sources;
use crate::components::{CharacterController, Collider, Mass};
use crate::dimension::Dimension;
use crate::links::{CharacterLink, ColliderLink};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use scruff::{Body, BodyId, Character, Error, Shape};

impl<D: Dimension> Syncer<'_, D> {
    /// The engine makes a character together with its body, and only then fills in its defaults.
    pub(super) fn must_remake_character(&self, source: EntityRef) -> bool {
        let wanted = source.get::<CharacterController<D>>().filter(|_| source.contains::<Collider<D>>());
        match (self.links.characters.get(&source.id()), wanted) {
            (Some(link), Some(controller)) => {
                let (before, now) =
                    (given(&link.controller, link.mass.is_some()), given(controller, source.contains::<Mass>()));
                before.into_iter().zip(now).any(|(before, now)| before && !now)
            }
            (link, wanted) => link.is_some() != wanted.is_some(),
        }
    }

    /// Adds `body` as a character, if the entity is a sound one.
    pub(super) fn add_character(&mut self, source: EntityRef, body: &Body<D::Engine>, scale: Vec3) -> Option<BodyId> {
        let (entity, controller) = (source.id(), *source.get::<CharacterController<D>>()?);
        let made_from = (source.get::<Collider<D>>()?.clone(), D::truncate(scale));
        // Until now its collider may have been a shape of the body above it.
        self.remove_collider(entity);
        let density = Sources { own: source, body: source }.density::<D>();
        let added = made_from.0.geometry(made_from.1).map_err(Error::from).and_then(|geometry| {
            let shape = Shape::new(geometry).density(density).user_data(entity.to_bits());
            let id = self.engine.add(describe(body.clone().shape(shape), &controller, source.get()))?;
            self.engine.character(id).map(|character| (id, character.body(), character.shape()))
        });
        let (id, body, shape) = self.reports.check(entity, "CharacterController", added)?;
        let mass = source.get::<Mass>().map(|mass| mass.0);
        self.links.characters.insert(entity, CharacterLink { id, controller, mass });
        self.links.colliders.insert(entity, ColliderLink { id: shape, body: entity, source: made_from });
        Some(body)
    }

    pub(super) fn sync_character(&mut self, source: EntityRef) {
        let Some(link) = self.links.characters.get_mut(&source.id()) else { return };
        let Some(&controller) = source.get::<CharacterController<D>>() else { return };
        let Ok(mut character) = self.engine.character_mut(link.id) else { return };
        let mass = source.get::<Mass>().map(|mass| mass.0);
        let new_up = controller.up.filter(|_| controller.up != link.controller.up);
        let results = [
            new_up.map(|up| character.set_up(D::to_point(up))),
            controller.max_slope.map(|slope| character.set_max_slope(slope)),
            controller.step_height.map(|height| character.set_step_height(height)),
            controller.snap_distance.map(|distance| character.set_snap_distance(distance)),
            controller.push_force.map(|force| character.set_push_force(force)),
            mass.map(|mass| character.set_mass(mass)),
        ];
        (link.controller, link.mass) = (controller, mass);
        if new_up.is_some() {
            self.note_read(source.id(), false);
        }
        for result in results.into_iter().flatten() {
            self.reports.check(source.id(), "CharacterController", result);
        }
    }
}

/// With the values that other defaults are found from. The rest are set afterwards, so a bad one spoils nothing else.
fn describe<D: Dimension>(
    body: Body<D::Engine>,
    controller: &CharacterController<D>,
    mass: Option<&Mass>,
) -> Character<D::Engine> {
    let character = controller.up.map(D::to_point).into_iter().fold(Character::from_body(body), Character::up);
    let character = controller.step_height.into_iter().fold(character, Character::step_height);
    mass.into_iter().fold(character, |character, mass| character.mass(mass.0))
}

/// Which of its values are not left to their defaults.
fn given<D: Dimension>(controller: &CharacterController<D>, has_mass: bool) -> [bool; 6] {
    let CharacterController { up, max_slope, step_height, snap_distance, push_force } = controller;
    [up.is_some(), max_slope.is_some(), step_height.is_some(), snap_distance.is_some(), push_force.is_some(), has_mass]
}
