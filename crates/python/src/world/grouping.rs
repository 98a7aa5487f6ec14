//! Groups and compounds.

use crate::call::{Call, Reply, getters, set_tags, setters, with_fields};
use crate::space::Space;
use scruff::*;

pub fn read_group<'py, D: Space>(world: &World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let group = world.group(GroupId::from_bits(call.id))?;
    getters!(call, group: id, parent, ignore = ignores);
    Err(call.unknown())
}

pub fn change_group<'py, D: Space>(world: &mut World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let id = GroupId::from_bits(call.id);
    let mut group = match call.name {
        "add" => {
            return call.reply(world.add(with_fields!(Group::new(), call.arguments; parent: GroupId, ignore: bool)));
        }
        "remove" => return call.reply(world.remove(id)),
        _ => world.group_mut(id)?,
    };
    setters!(call, group: parent = set_parent(Option<GroupId>), ignore = set_ignore(bool));
    Err(call.unknown())
}

pub fn read_compound<'py, D: Space>(world: &World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let compound = world.compound(CompoundId::from_bits(call.id))?;
    getters!(call, compound: id, parent, group, user_data, arbiters);
    match call.name {
        "tags" => call.reply(Vec::from_iter(compound.tags())),
        "bodies" => call.reply(Vec::from_iter(compound.bodies())),
        "joints" => call.reply(Vec::from_iter(compound.joints())),
        "compounds" => call.reply(Vec::from_iter(compound.compounds())),
        _ => Err(call.unknown()),
    }
}

pub fn change_compound<'py, D: Space>(world: &mut World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let id = CompoundId::from_bits(call.id);
    let mut compound = match call.name {
        "add" => {
            let compound =
                with_fields!(Compound::new(), call.arguments; parent: CompoundId, group: GroupId, user_data: u64);
            return call.reply(world.add(call.get::<Vec<Tag>>("tags")?.into_iter().fold(compound, Compound::tag)));
        }
        "remove" => return call.reply(world.remove(id)),
        _ => world.compound_mut(id)?,
    };
    setters!(call, compound:
        parent = set_parent(Option<CompoundId>), group = set_group(Option<GroupId>), user_data = set_user_data(u64),
        enabled = set_enabled(bool), offset = translate(D::Point),
    );
    getters!(call, compound: copy, break_apart);
    match call.name {
        "tags" => set_tags!(call, compound),
        "rotate" => {
            call.reply(compound.rotate(call.get::<D::Point>("pivot")?, call.get::<D::Orientation>("rotation")?))
        }
        _ => Err(call.unknown()),
    }
}
