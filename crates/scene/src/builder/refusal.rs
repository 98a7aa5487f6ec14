//! Finds the value that an error of the world's is about.

use crate::SceneError;
use crate::format::body::INERTIA;
use crate::format::drive::LIMITS;
use crate::format::grammar::TYPE;
use crate::format::joint::TWIST_LIMITS;
use crate::format::shape::FACE_MATERIALS;
use crate::format::values::COMPOUND;
use crate::json::{Node, Type};
use scruff_world::Error;

/// `error`, placed within `node`, which is what the world was given.
pub(crate) fn refusal(node: Node, error: &Error) -> SceneError {
    let holds = |value: Node, number: f32| value.items().chain([value]).any(|part| part.number() == number);
    let culprit = match *error {
        Error::OutOfRange { name, value, .. } => find(node, name, &|found| holds(found, value)),
        Error::ZeroDirection { name, .. } => find(node, name, &|found| found.items().all(|part| part.number() == 0.0)),
        Error::ReversedLimits { lower, upper, .. } => [LIMITS, TWIST_LIMITS]
            .into_iter()
            .find_map(|key| find(node, key.name, &|found| holds(found, lower) && holds(found, upper))),
        Error::CannotBeDynamic { shape, .. } | Error::CannotBeFluid { shape, .. } => {
            find(node, TYPE.name, &|found| found.word() == shape.replace(['-', '_', ' '], ""))
        }
        Error::NoSuchIndex { name, index, .. } => find(node, name, &|found| holds(found, index as f32)),
        Error::WrongCount { name, .. } => find(node, name, &|_| true),
        Error::NoFaces { .. } => find(node, FACE_MATERIALS.name, &|_| true),
        Error::NotDynamic(_) => node.get(TYPE),
        Error::ImpossibleInertia => node.get(INERTIA),
        Error::StaleCompound(_) => {
            return node.get(COMPOUND).unwrap_or(node).refused("this compound has been removed by then");
        }
        _ => None,
    };
    culprit.unwrap_or(node).refused(error)
}

/// The first value of `key` that `fits`, nearest the top.
fn find<'a>(node: Node<'a>, key: &str, fits: &dyn Fn(Node) -> bool) -> Option<Node<'a>> {
    match node.json_type() {
        Type::Object => node
            .get(key)
            .filter(|&value| fits(value))
            .or_else(|| node.fields().find_map(|(_, value)| find(value, key, fits))),
        Type::List => node.items().find_map(|item| find(item, key, fits)),
        _ => None,
    }
}
