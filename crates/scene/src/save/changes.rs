//! Finds an edit of a scene that would have changed the steps that a saved run has already taken.

use crate::builder::{is_solid_if_dynamic, made_dynamic, mesh_files};
use crate::error::Result;
use crate::format::action::{STEP, newcomer};
use crate::format::body;
use crate::format::grammar::{ABOUT, Key};
use crate::format::scene::{ACTIONS, BODIES, DT, EXPECT, MODELS, SCHEMA, STEPS, VERSION};
use crate::ids::Sort;
use crate::json::{Node, Type};
use crate::spelling::quoted;
use crate::{Scene, SceneError};
use scruff_world::BodyType;
use std::collections::BTreeMap;

/// The keys that are no part of how a scene starts.
pub(super) const FREE_KEYS: [Key; 6] = [SCHEMA, VERSION, DT, STEPS, ACTIONS, EXPECT];
pub(super) const WHAT_MAY_CHANGE: &str = "only `steps`, `dt`, `expect` and later actions may change";

/// Refuses `scene` unless it starts as `saved` does.
pub(super) fn check_start(saved: &Scene, scene: &Scene) -> Result<()> {
    Comparison { saved, scene }.objects(saved.root(), scene.root(), &FREE_KEYS)
}

/// Refuses `scene` unless it does what `saved` did up to `step`. Gives its number for each saved body in turn.
pub(super) fn check_past(
    saved: &Scene,
    digests: &BTreeMap<String, u64>,
    scene: &Scene,
    step: u32,
) -> Result<Vec<usize>> {
    let comparison = Comparison { saved, scene };
    let [were, are] = [saved, scene].map(|scene| past_actions(scene, step));
    comparison.lists(were.iter().copied(), are.iter().copied())?;
    let numbers: BTreeMap<usize, usize> = arrivals(saved, step).into_iter().zip(arrivals(scene, step)).collect();
    are.into_iter().try_for_each(|action| comparison.subjects(action, &numbers))?;
    comparison.solids(&numbers)?;
    match meshes(scene, step).find(|(file, digest)| digests.get(&*file.text()) != Some(digest)) {
        Some((file, _)) => Err(refusal(format!("the file {} was different", quoted(&file.text()))).at(file.place())),
        None => Ok(numbers.into_values().collect()),
    }
}

/// Each mention of a mesh file that has had a part in the run by `step`, with a digest of that mesh.
pub(super) fn meshes(scene: &Scene, step: u32) -> impl Iterator<Item = (Node<'_>, u64)> {
    let files = scene
        .root()
        .list(BODIES)
        .chain(scene.root().list(MODELS))
        .chain(past_actions(scene, step))
        .flat_map(mesh_files);
    files.map(|file| (file, scene.0.meshes.digest(file)))
}

/// The bodies that there have been by `step`, in the order in which they came.
pub(super) fn arrivals(scene: &Scene, step: u32) -> Vec<usize> {
    let added = scene.root().list(ACTIONS).filter(|&action| newcomer(action).is_some()).map(step_of);
    let steps = std::iter::repeat_n(0, scene.0.names.first_added_body).chain(added);
    let mut bodies: Vec<(u32, usize)> = steps.zip(0..).filter(|&(added, _)| added <= step).collect();
    bodies.sort_unstable();
    bodies.into_iter().map(|(_, body)| body).collect()
}

/// In the order in which they happen.
fn past_actions(scene: &Scene, step: u32) -> Vec<Node<'_>> {
    let mut actions: Vec<_> = scene.root().list(ACTIONS).filter(|&action| step_of(action) <= step).collect();
    actions.sort_by_cached_key(|&action| step_of(action));
    actions
}

fn step_of(action: Node) -> u32 {
    action.get(STEP).map_or(1, Node::whole)
}

fn refusal(change: String) -> SceneError {
    SceneError::invalid(format!("it was saved from another scene, in which {change}"))
        .with_help(WHAT_MAY_CHANGE.to_owned())
}

/// Layout, remarks, the order of keys and the spelling of a value are no change.
struct Comparison<'a> {
    saved: &'a Scene,
    scene: &'a Scene,
}

impl<'a> Comparison<'a> {
    fn values(&self, was: Option<Node<'a>>, is: Option<Node<'a>>) -> Result<()> {
        let changed = |is: Node, how: &str| refusal(format!("{} was {how}", is.place().path())).at(is.place());
        match (was, is) {
            (Some(was), Some(is)) => match (was.json_type(), is.json_type()) {
                (Type::Object, Type::Object) => self.objects(was, is, &[]),
                (Type::List, Type::List) => self.lists(was.items(), is.items()),
                _ if self.are_equal(was, is) => Ok(()),
                _ => Err(changed(is, &was.describe())),
            },
            (None, Some(is)) => Err(changed(is, "not there")),
            (Some(was), None) => {
                Err(refusal(format!("there was also {}, {}", was.place().path(), quoted(was.source()))))
            }
            (None, None) => Ok(()),
        }
    }

    fn objects(&self, was: Node<'a>, is: Node<'a>, free: &[Key]) -> Result<()> {
        let keys = is.fields().map(|(key, _)| key).chain(was.fields().map(|(key, _)| key).filter(|key| !is.has(key)));
        keys.filter(|key| key != ABOUT.name && free.iter().all(|free| key != free.name))
            .try_for_each(|key| self.values(was.get(&key), is.get(&key)))
    }

    fn lists(&self, mut were: impl Iterator<Item = Node<'a>>, mut are: impl Iterator<Item = Node<'a>>) -> Result<()> {
        are.try_for_each(|is| self.values(were.next(), Some(is)))?;
        self.values(were.next(), None)
    }

    fn are_equal(&self, was: Node, is: Node) -> bool {
        let is_name = |scene: &Scene, text: Node| {
            Sort::ALL.into_iter().any(|sort| scene.0.names.find(sort, &text.text()).is_some())
        };
        match (was.json_type(), is.json_type()) {
            _ if was.source() == is.source() => true,
            // An `f64` would lose the low bits of a mask.
            (Type::Number, Type::Number) => {
                was.precise().to_bits() == is.precise().to_bits() && was.integer() == is.integer()
            }
            (Type::Text, Type::Text) if is_name(self.saved, was) || is_name(self.scene, is) => was.text() == is.text(),
            (Type::Text, Type::Text) if was.word() == is.word() => true,
            _ => was.integer().is_some() && was.integer() == is.integer(),
        }
    }

    /// A name such as `#3` means another body once an `add` is listed above it.
    fn subjects(&self, action: Node, numbers: &BTreeMap<usize, usize>) -> Result<()> {
        for (sort, name) in
            [Sort::Body, Sort::Shape].into_iter().filter_map(|sort| Some((sort, action.get(sort.noun())?)))
        {
            let [was, is] = [self.saved, self.scene].map(|scene| {
                let names = &scene.0.names;
                names
                    .find(sort, &name.text())
                    .map(|found| if sort == Sort::Body { found } else { names.body_of(found) })
            });
            if was.and_then(|was| numbers.get(&was)).is_some_and(|&now| Some(now) != is) {
                return Err(refusal(format!("{} was another {}", quoted(&name.text()), sort.noun())).at(name.place()));
            }
        }
        Ok(())
    }

    /// A body's mesh is a solid from the start if any action, however late, makes the body dynamic.
    fn solids(&self, numbers: &BTreeMap<usize, usize>) -> Result<()> {
        let [were, are] = [self.saved, self.scene].map(|scene| made_dynamic(&scene.0.names));
        for (was, &is) in numbers.iter().filter(|(was, is)| were.contains(was) != are.contains(is)) {
            let node = self.scene.0.names.node(Sort::Body, is);
            let mesh = node.list(body::SHAPES).find(|&shape| is_solid_if_dynamic(shape));
            if let Some(mesh) = mesh.filter(|_| body::type_of(node) != BodyType::Dynamic) {
                let how = if were.contains(was) { "a solid, since an" } else { "a surface, since no" };
                return Err(refusal(format!("this mesh was {how} action made its body dynamic")).at(mesh.place()));
            }
        }
        Ok(())
    }
}
