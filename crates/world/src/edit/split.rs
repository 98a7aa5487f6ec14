//! Splitting shapes off a body. The two parts together have the mass, the centre and the inertia of the whole, and each
//! point keeps its velocity, so momentum and angular momentum are kept.

use super::Editor;
use super::drafts::Body;
use crate::base::{BodyId, Cold, Dim, Error, MAX_MASS, ShapeId};
use crate::store::{BodySpec, BodyType, GivenMass, MassPart, Weight, weigh};
use scruff_math::Inertia;
use scruff_math::prelude::*;

impl<D: Dim> Editor<'_, D> {
    pub fn split_off(&mut self, body: u32, ids: &[ShapeId]) -> Result<BodyId, Error> {
        let shapes = self.shapes_to_split(body, ids)?;
        let (old, state) = (&self.store.body(body).spec, *self.solver.body(body));
        let part = || shapes.iter().map(|&shape| self.store.mass_part(shape));
        let mut specs = [BodySpec { body_type: BodyType::Dynamic, given: Cold::default(), ..old.clone() }, old.clone()];
        if old.body_type == BodyType::Dynamic {
            let masses = [mass_of(part()), self.store.sum_without(body, &shapes).0];
            if masses.iter().any(|&mass| mass < 1.0 / MAX_MASS) {
                return Err(self.cannot_split(body, "one of its parts would have no mass"));
            }
            let (whole, given) = (self.store.weight_of(body), old.given.get());
            let shares = masses.map(|mass| given.mass.map(|given| given * (mass / (masses[0] + masses[1]))));
            specs[0].given = Cold::new(GivenMass { mass: shares[0], ..GivenMass::default() });
            specs[1].given = Cold::new(match (given.center, given.inertia) {
                (None, None) => GivenMass { mass: shares[1], ..given },
                _ => remainder::<D>(whole, weigh(&specs[0], part())?, shares[1]),
            });
        }
        specs.iter().try_for_each(BodySpec::check)?;
        let [spec, rest] = specs;
        let weight = weigh(&spec, part())?;
        self.store.weigh_changed(body, &rest, &shapes, None)?;

        let velocity = state.velocity_at(state.pose.rotation.rotate(weight.1) - state.arm);
        let draft = Body {
            spec,
            pose: state.pose,
            velocity,
            spin: state.spin,
            asleep: false,
            compound: None,
            shapes: Vec::new(),
        };
        shapes.iter().for_each(|&shape| self.withdraw_shape(shape));
        let id = self.insert_body(draft, weight, self.store.body(body).compound);
        self.solver.body_mut(id.0.index).residue = state.residue;
        for shape in shapes {
            self.store.move_shape_to_body(shape, id.0.index);
            self.bounds.insert_shape(self.store, self.solver, shape);
        }
        self.reweigh(id.0.index);
        self.store.set_body_spec(body, rest);
        self.reweigh(body);
        Ok(id)
    }

    /// Their slots, rising and each once.
    fn shapes_to_split(&self, body: u32, ids: &[ShapeId]) -> Result<Vec<u32>, Error> {
        let slot = |&id: &ShapeId| match self.store.shape_index(id)? {
            shape if self.store.shape(shape).body != body => {
                Err(Error::NotOnBody { shape: id, body: self.store.body_id(body) })
            }
            shape if self.store.character_with(shape).is_some() => {
                Err(self.cannot_split(body, "a character needs its shape"))
            }
            shape => Ok(shape),
        };
        let mut shapes = ids.iter().map(slot).collect::<Result<Vec<_>, _>>()?;
        shapes.sort_unstable();
        shapes.dedup();
        if shapes.is_empty() { Err(self.cannot_split(body, "no shape is listed")) } else { Ok(shapes) }
    }

    fn cannot_split(&self, body: u32, reason: &'static str) -> Error {
        Error::CannotSplit { body: self.store.body_id(body), reason }
    }
}

fn mass_of<'a, D: Dim>(parts: impl Iterator<Item = MassPart<'a, D>>) -> f32 {
    parts.map(|(geometry, _, density)| geometry.mass_properties(density).mass).sum()
}

/// What is left of a body whose centre or inertia was given, without `part`. One that could not turn still cannot.
fn remainder<D: Dim>((mass, center, inertia): Weight<D>, part: Weight<D>, given: Option<f32>) -> GivenMass<D> {
    let (left, offset) = (given.unwrap_or(mass - part.0), part.1 - center);
    let apart = D::point_inertia(offset) * (part.0 * mass / left);
    GivenMass {
        mass: given,
        center: Some(center - offset * (part.0 / left)),
        inertia: Some(if inertia == Inertia::<D>::default() { inertia } else { inertia - part.2 - apart }),
    }
}
