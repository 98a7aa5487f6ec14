//! A run that was saved on the way: the world's own bytes, and what ties that world to its scene.
//!
//! The file is [`MAGIC`], a version byte, a CRC-32 of the rest, and then in postcard's form a [`Saved`] and, from
//! version 2 on, a [`SavedWalkers`].

use crate::error::Result;
use crate::format::grammar::{ABOUT, Key};
use crate::format::scene::{self, ACTIONS, DT, EXPECT, SCHEMA, STEPS};
use crate::ids::{Ids, Sort};
use crate::json::{Node, Type};
use crate::limits::MAX_SAVED_BYTES;
use crate::state::{Numbers, Placement};
use crate::walkers::Walker;
use crate::{SceneError, Simulation, files};
use scruff_math::{Linear, Vect};
use scruff_world::{BodyId, Dim, World};
use std::path::Path;

const MAGIC: &[u8] = b"scruff run\n";
const VERSION: u8 = 2;

/// The keys that may differ between the run that is saved and the one that resumes it.
const FREE_KEYS: [Key; 6] = [SCHEMA, scene::VERSION, DT, STEPS, ACTIONS, EXPECT];

/// The scene's fingerprint, the ids of each sort, each body's first position and rotation, and the world.
type Saved<'a> = (u32, [Vec<Option<u64>>; 5], Vec<[Vec<f32>; 2]>, &'a [u8]);

/// Each character's body, its walk and its rise.
type SavedWalkers = Vec<(u64, [f32; 3], f32)>;

pub(crate) fn write<D: Dim>(simulation: &Simulation<D>) -> Result<Vec<u8>> {
    let ids = Sort::ALL.map(|sort| simulation.ids.bits(sort).to_vec());
    let placements =
        simulation.first_placements.iter().map(|placement| [placement.position.to_vec(), placement.rotation.to_vec()]);
    let saved: Saved = (fingerprint(simulation), ids, placements.collect(), &simulation.world.to_bytes());
    let padded = |walk: Vect<D>| std::array::from_fn(|axis| walk.as_ref().get(axis).copied().unwrap_or(0.0));
    let walkers: SavedWalkers =
        simulation.walkers.iter().map(|(body, own)| (body.to_bits(), padded(own.walk), own.rise)).collect();
    let payload = postcard::to_allocvec(&(saved, walkers)).map_err(|error| SceneError::invalid(error.to_string()))?;
    Ok([MAGIC, &[VERSION], &crc32fast::hash(&payload).to_le_bytes(), &payload].concat())
}

/// Brings a simulation that has just been built to where the one in the file was.
pub(crate) fn resume<D: Dim>(simulation: &mut Simulation<D>, path: &Path) -> Result<()> {
    let bytes = files::read(path, MAX_SAVED_BYTES)?;
    restore(simulation, &bytes)
        .map_err(|reason| SceneError::invalid(format!("cannot resume from {}: {reason}", path.display())))
}

fn restore<D: Dim>(simulation: &mut Simulation<D>, bytes: &[u8]) -> std::result::Result<(), String> {
    const DAMAGED: &str = "it is damaged or cut short";
    let (&[version, ref checksum @ ..], payload) =
        bytes.strip_prefix(MAGIC).ok_or("it is not a saved run")?.split_first_chunk::<5>().ok_or(DAMAGED)?;
    if version > VERSION {
        return Err("it was saved by a newer scruff".to_owned());
    }
    let is_intact = version > 0 && *checksum == crc32fast::hash(payload).to_le_bytes();
    let ((scene, bits, placements, world), rest): (Saved, _) =
        postcard::take_from_bytes(payload).ok().filter(|_| is_intact).ok_or(DAMAGED)?;
    let walkers = match version {
        1 => rest.is_empty().then(SavedWalkers::new),
        _ => postcard::from_bytes(rest).ok(),
    };
    let walker = |(body, walk, rise): (u64, [f32; 3], f32)| {
        (BodyId::from_bits(body), Walker { walk: Linear::from_fn(|axis| walk[axis]), rise })
    };
    let walkers = walkers.ok_or(DAMAGED)?.into_iter().map(walker).collect();
    if scene != fingerprint(simulation) {
        return Err(
            "it was saved from another scene: only `steps`, `dt`, `expect` and later actions may change".to_owned()
        );
    }
    let world = World::<D>::from_bytes(world).map_err(|error| error.to_string())?;

    let mut ids = Ids::new(|sort| simulation.names()[sort].len());
    for (sort, bits) in Sort::ALL.into_iter().zip(bits) {
        for (number, bits) in bits.into_iter().enumerate().filter_map(|(number, bits)| Some((number, bits?))) {
            ids.bits(sort).get(number).ok_or("it has bodies that this scene does not add")?;
            ids.insert_bits(sort, number, bits);
        }
    }
    for (placement, [position, rotation]) in simulation.first_placements.iter_mut().zip(placements) {
        let numbers = |list: &[f32]| Numbers::try_from(list).map_err(|_| DAMAGED);
        *placement = Placement { position: numbers(&position)?, rotation: numbers(&rotation)? };
    }
    simulation.actions.retain(|action| u64::from(action.step) > world.steps());
    (simulation.world, simulation.ids, simulation.walkers) = (world, ids, walkers);
    Ok(())
}

/// A digest of what the scene starts with, which its layout and its remarks do not change.
fn fingerprint<D: Dim>(simulation: &Simulation<D>) -> u32 {
    digest(simulation.scene.root(), &FREE_KEYS)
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
