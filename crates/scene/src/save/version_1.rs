//! What a saved run of version 1 knows of its scene: a digest of the start, and nothing of actions or mesh files.

use super::changes::{FREE_KEYS, WHAT_MAY_CHANGE, arrivals};
use crate::error::Result;
use crate::format::grammar::{ABOUT, Key};
use crate::json::{Node, Type};
use crate::{Scene, SceneError};

pub(super) fn check(scene: &Scene, fingerprint: u32) -> Result<()> {
    if fingerprint == digest(scene.root(), &FREE_KEYS) {
        return Ok(());
    }
    Err(SceneError::invalid("it was saved from another scene").with_help(WHAT_MAY_CHANGE.to_owned()))
}

/// The bodies that there have been by `step`, in the order of the file.
pub(super) fn bodies(scene: &Scene, step: u32) -> Vec<usize> {
    let mut bodies = arrivals(scene, step);
    bodies.sort_unstable();
    bodies
}

fn digest(node: Node, left_out: &[Key]) -> u32 {
    let join = |first: u32, second: u32| crc32fast::hash([first.to_le_bytes(), second.to_le_bytes()].as_flattened());
    match node.json_type() {
        Type::Object => {
            let fields =
                node.fields().filter(|(key, _)| key != ABOUT.name && left_out.iter().all(|free| key != free.name));
            // A sum, since the order of keys means nothing.
            let mixed = fields.map(|(key, value)| digest(value, &[]).wrapping_mul(crc32fast::hash(key.as_bytes()) | 1));
            mixed.fold(0, u32::wrapping_add)
        }
        Type::List => node.items().fold(1, |sum, item| join(sum, digest(item, &[]))),
        Type::Number => crc32fast::hash(&node.precise().to_le_bytes()),
        _ => crc32fast::hash(node.word().as_bytes()),
    }
}
