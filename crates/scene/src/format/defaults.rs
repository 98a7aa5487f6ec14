//! The engine's defaults, found by writing out things that nobody has changed.

use super::drive::SPRING;
use super::field::{Members, Object};
use super::group::GroupIn;
use super::joint_types::{self, TYPES};
use super::scene::SCENE;
use super::{body, compound, group, joint, shape};
use crate::ids::Labels;
use scruff_world::{
    Body, Compound, Dim, Drive, Error, Group, Interaction, InteractionFilter, Joint, Settings, Shape, Spring, World,
};
use std::collections::HashMap;

/// The default value of each key, by the name of its object's form. All shapes go under [`shape::NOUN`].
pub(crate) struct Defaults(HashMap<&'static str, Members>);

impl Defaults {
    pub fn new<D: Dim>() -> Self {
        Self::sample::<D>().expect("the engine accepts its own defaults")
    }

    pub fn of(&self, form: &str) -> Option<&Members> {
        self.0.get(form)
    }

    fn sample<D: Dim>() -> Result<Self, Error> {
        let (mut world, labels) = (World::<D>::new(), &Labels::default());
        let (group, compound) = (world.add(Group::new())?, world.add(Compound::new())?);
        let plain = Body::new(Default::default()).shape(Shape::ball(1.0));
        let bodies = [world.add(plain.clone())?, world.add(plain)?];
        let mut forms = HashMap::from([
            (SCENE.name, Settings::write_fields(Settings::<D>::new().with_defaults_filled_in(), labels)),
            (group::FORM.name, GroupIn::write_fields(world.group(group)?, labels)),
            (compound::FORM.name, Compound::write_fields(world.compound(compound)?, labels)),
            (body::FORM.name, Body::write_fields(world.body(bodies[0])?, labels)),
            (shape::LAYERS.name, shape::write_layers(InteractionFilter::default(), Interaction::Collision)),
            (SPRING.name, Spring::write_fields(Drive::free(), labels)),
        ]);
        for id in world.body(bodies[0])?.shapes() {
            forms.insert(shape::NOUN, shape::write(world.shape(id)?, labels));
        }
        for (form, joint_type) in TYPES {
            let id = world.add(joint_types::placed(joint_type, bodies, None))?;
            let mut defaults = Joint::write_fields(world.joint(id)?, labels);
            // A drive among the joint's own keys starts from what the scene says, such as a rod's length.
            if joint_types::drives(joint_type).all(|(key, _)| key.is_some()) {
                defaults.extend(joint::write_drives(world.joint(id)?, labels));
            }
            forms.insert(form.name, defaults);
        }
        Ok(Self(forms))
    }
}
