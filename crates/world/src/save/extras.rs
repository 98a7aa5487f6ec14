//! What few worlds have, as saved: what is disabled, scaled or breakable, materials by face, and form drag. Each list
//! names only the things that have some.

use super::plain::{Triple, existing, padded, saved_enum, slots_of, vector};
use super::shapes::SavedMaterial;
use super::{Checked, ensure};
use crate::base::{Dim, MAX_FORCE, check};
use crate::contact::Breach;
use crate::parts::Parts;
use crate::store::{Contents, FaceMaterials, ShapeRecord, Store};
use scruff_math::Vect;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

saved_enum!(SavedBreach for Breach: None New Old);

/// A palette, and each face's place in that.
type SavedFaceMaterials = (Vec<(SavedMaterial, u64)>, Vec<u32>);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct SavedExtras {
    /// The slots of bodies, of shapes and of joints.
    disabled: [Vec<u32>; 3],
    face_materials: Vec<SavedFaceMaterials>,
    shapes: Vec<ShapeExtras>,
    pairs: Vec<PairExtras>,
    /// The place of a notice, with its face and whether it gave way.
    notices: Vec<(u32, u32, bool)>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct ShapeExtras {
    slot: u32,
    /// By which it stretches its geometry, which is a surface.
    scale: Option<Triple>,
    max_impulse: Option<f32>,
    /// Their place in the list.
    face_materials: Option<u32>,
    form_drag: Option<f32>,
}

#[derive(Serialize, Deserialize)]
struct PairExtras {
    /// Its place among the pairs.
    place: u32,
    breach: SavedBreach,
    /// The inverse of the greatest impulse that a pre listener has set.
    weakness: Option<f32>,
}

impl SavedExtras {
    pub fn of<D: Dim>(parts: &Parts<D>, pairs: &[u32]) -> Self {
        let (store, mut saved, mut tables) = (&parts.store, Self::default(), BTreeMap::new());
        saved.disabled = [
            slots_of(store.bodies()).into_iter().filter(|&body| !store.body(body).spec.enabled).collect(),
            slots_of(store.shapes()).into_iter().filter(|&shape| !store.shape(shape).spec.enabled).collect(),
            slots_of(store.joints()).into_iter().filter(|&joint| !store.joint(joint).spec.enabled).collect(),
        ];
        for (key, ShapeRecord { geometry, spec, .. }) in store.shapes().iter() {
            let extras = ShapeExtras {
                slot: key.index,
                scale: geometry.as_scaled().map(|(_, factors)| padded(factors)),
                max_impulse: spec.extras.stated().and_then(|extras| extras.max_impulse),
                face_materials: spec
                    .faces()
                    .map(|faces| *tables.entry(faces.shared_address()).or_insert_with(|| saved.enter(faces))),
                form_drag: spec.fluid().map(|fluid| fluid.form_drag).filter(|&drag| drag != 0.0),
            };
            saved
                .shapes
                .extend((extras != ShapeExtras { slot: key.index, ..ShapeExtras::default() }).then_some(extras));
        }
        for (place, &pair) in (0..).zip(pairs) {
            let state = parts.pairs.state(pair);
            let contact = parts.pairs.contacts_of(pair).next().filter(|_| state.limited);
            let weakness = contact.map(|contact| parts.solver.contact(contact).surface.weakness);
            let extras = PairExtras { place, breach: SavedBreach::of(state.breach), weakness };
            saved.pairs.extend((state.breach != Breach::None || weakness.is_some()).then_some(extras));
        }
        let notices = (0..)
            .zip(&parts.pairs.outbox().notices)
            .map(|(place, own)| (place, own.meeting.face, own.meeting.gave_way));
        saved.notices = notices.filter(|&(_, face, gave_way)| face != 0 || gave_way).collect();
        saved
    }

    fn enter(&mut self, faces: &FaceMaterials) -> u32 {
        let palette = faces.palette().iter().map(|(material, user_data)| (SavedMaterial::of(material), *user_data));
        self.face_materials.push((palette.collect(), faces.entries().to_vec()));
        self.face_materials.len() as u32 - 1
    }

    /// Before the shapes are on their bodies.
    pub fn complete_shapes<D: Dim>(&self, contents: &mut Contents<D>) -> Checked {
        let table = |(palette, entries): &SavedFaceMaterials| {
            FaceMaterials::new(palette.iter().map(|(material, data)| (material.read(), *data)), entries.iter().copied())
        };
        let tables: Vec<_> = self.face_materials.iter().map(table).collect();
        for &ShapeExtras { slot, scale, max_impulse, face_materials, form_drag } in &self.shapes {
            let ShapeRecord { body, mut geometry, mut spec, born, .. } =
                contents.shapes[existing(&contents.shapes, slot)?].clone();
            if let Some(factors) = scale {
                ensure(geometry.face_count() > 0, "a shape that is no surface has a scale")?;
                geometry = geometry.scaled(vector::<Vect<D>, 3>(factors)?)?;
            }
            let faces = face_materials
                .map(|place| tables.get(place as usize).cloned().ok_or("a shape's materials are missing"));
            let faces = faces.transpose()?;
            spec.extras.change(|extras| {
                (extras.max_impulse, extras.faces) = (max_impulse, faces);
                extras.fluid = extras.fluid.map(|fluid| fluid.form_drag(form_drag.unwrap_or(0.0)));
            });
            spec.check(&geometry, &contents.groups)?;
            contents.shapes[slot] = ShapeRecord::new(body, geometry, spec, born);
        }
        Ok(())
    }

    /// Before the other parts are told of the store's things.
    pub fn disable<D: Dim>(&self, store: &mut Store<D>) -> Checked {
        let [bodies, shapes, joints] = &self.disabled;
        bodies
            .iter()
            .try_for_each(|&body| existing(store.bodies(), body).map(|_| store.set_body_enabled(body, false)))?;
        shapes
            .iter()
            .try_for_each(|&shape| existing(store.shapes(), shape).map(|_| store.set_shape_enabled(shape, false)))?;
        joints
            .iter()
            .try_for_each(|&joint| existing(store.joints(), joint).map(|_| store.set_joint_enabled(joint, false)))?;
        slots_of(store.shapes()).into_iter().for_each(|shape| _ = store.review_shape(shape));
        slots_of(store.joints()).into_iter().for_each(|joint| _ = store.review_joint(joint));
        Ok(())
    }

    /// Once the pairs and the notices are there, each at its place.
    pub fn complete_pairs<D: Dim>(&self, parts: &mut Parts<D>) -> Checked {
        for &PairExtras { place, breach, weakness } in &self.pairs {
            ensure((place as usize) < parts.pairs.len(), "it refers to a pair that does not exist")?;
            check::within("weakness", weakness.unwrap_or(0.0), 0.0, 2.0 * MAX_FORCE)?;
            let state = parts.pairs.state_mut(place);
            (state.breach, state.limited) = (breach.read(), weakness.is_some());
        }
        for &(place, face, gave_way) in &self.notices {
            let notice = parts.pairs.outbox_mut().notices.get_mut(place as usize);
            let meeting = &mut notice.ok_or("it refers to an event that does not exist")?.meeting;
            (meeting.face, meeting.gave_way) = (face, gave_way);
        }
        Ok(())
    }

    /// For contacts that were made afresh, and not read from the caches.
    pub fn limit_contacts<D: Dim>(&self, Parts { solver, pairs, .. }: &mut Parts<D>) {
        for &PairExtras { place, weakness, .. } in &self.pairs {
            if let Some(weakness) = weakness.filter(|_| pairs.is_live(place)) {
                pairs.limit(solver, place, weakness);
            }
        }
    }
}
