//! The world as it is before the first step.

use super::{Reader, refusal, settings};
use crate::error::Result;
use crate::ids::{Id, Ids};
use crate::names::{Names, Sort};
use scruff_world::{Addable, BodyId, Dim, Group, World};

impl Reader<'_> {
    /// Each sort of thing is added after the sorts that it can name.
    pub fn world<D: Dim>(&mut self) -> Result<World<D>> {
        let (names, root) = (self.names, self.names.document.root());
        let settings = settings(root);
        let mut world = self.clock.time(|| World::with_settings(settings)).map_err(|error| refusal(root, &error))?;
        for (number, parent) in names.parents_first(Sort::Group)? {
            let ignore = names.node(Sort::Group, number).get("ignore").is_some_and(|ignore| ignore.is_true());
            let group = parent.and_then(|parent| self.ids.get(parent)).into_iter().fold(Group::new(), Group::parent);
            self.add(&mut world, number, group.ignore(ignore))?;
        }
        for (number, _) in names.parents_first(Sort::Compound)? {
            self.add(&mut world, number, self.compound(names.node(Sort::Compound, number))?)?;
        }
        for number in 0..root.list("bodies").count() {
            let body = self.body(number)?;
            let id = self.add(&mut world, number, body)?;
            enrol(&mut self.ids, names, number, id, &world);
        }
        for (number, node) in root.list("joints").enumerate() {
            self.add(&mut world, number, self.joint(node)?)?;
        }
        Ok(world)
    }

    fn add<D: Dim, I: Id>(&mut self, world: &mut World<D>, number: usize, thing: impl Addable<D, Id = I>) -> Result<I> {
        let added = self.clock.time(|| world.add(thing));
        let id = added.map_err(|error| refusal(self.names.node(I::SORT, number), &error))?;
        self.ids.insert(number, id);
        Ok(id)
    }
}

/// Records the ids of a body that has just been added, and of its shapes.
pub(crate) fn enrol<D: Dim>(ids: &mut Ids, names: &Names, number: usize, id: BodyId, world: &World<D>) {
    ids.insert(number, id);
    let shapes = world.body(id).into_iter().flat_map(|body| body.shapes());
    names.shapes_of(number).zip(shapes).for_each(|(number, id)| ids.insert(number, id));
}
