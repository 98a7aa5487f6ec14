//! A scene's body, with the character or vehicle that it may be.

use crate::error::Result;
use crate::format::character::{self, CHARACTER};
use crate::format::field::{Object, Resolver};
use crate::format::vehicle::{self, VEHICLE};
use crate::format::{body, grammar::TYPE};
use crate::json::Node;
use crate::walkers::{Walker, Walkers};
use scruff_world::{Body, BodyId, BodyType, Character, Controls, Dim, Error, Vehicle, World};

/// A body that is ready to be added.
#[derive(Debug)]
pub(crate) enum Arrival<D: Dim> {
    Plain(Body<D>),
    /// With its knockback.
    Character(Character<D>, Walker<D>, Option<D::Point>),
    Vehicle(Body<D>, Box<(Vehicle<D>, Controls)>),
}

impl<D: Dim> Arrival<D> {
    /// `body` has been read from `node`.
    pub fn read(body: Body<D>, node: Node, resolver: &Resolver) -> Result<Self> {
        match (node.get(CHARACTER), node.get(VEHICLE)) {
            (Some(_), Some(vehicle)) => Err(vehicle.invalid("give either `character` or `vehicle`, not both")),
            (Some(_), _) if body::type_of(node) != BodyType::Kinematic => {
                Err(node.get(TYPE).unwrap_or(node).invalid("a character's body is `kinematic`"))
            }
            (Some(own), _) => Ok(Self::Character(
                Character::read_fields(Character::from_body(body), own, resolver)?,
                Walker::read_plain_fields(Walker::default(), own),
                character::knockback::<D>(own),
            )),
            (_, Some(own)) => Ok(Self::Vehicle(body, Box::new(vehicle::read(own, resolver)?))),
            _ => Ok(Self::Plain(body)),
        }
    }

    pub fn add_to(self, world: &mut World<D>, walkers: &mut Walkers<D>) -> std::result::Result<BodyId, Error> {
        match self {
            Self::Plain(body) => world.add(body),
            Self::Character(character, walker, knockback) => {
                let id = world.add(character)?;
                knockback.into_iter().try_for_each(|velocity| world.character_mut(id)?.set_knockback(velocity))?;
                walkers.insert(world.character(id)?.body(), walker);
                Ok(world.character(id)?.body())
            }
            Self::Vehicle(body, vehicle) => {
                let ((mut vehicle, controls), chassis) = (*vehicle, world.add(body)?);
                vehicle.chassis = chassis;
                let id = world.add(vehicle)?;
                world.vehicle_mut(id)?.set_controls(controls).map(|()| chassis)
            }
        }
    }
}
