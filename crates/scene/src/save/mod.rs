//! A run that was saved on the way: the world's own bytes, and what ties that world to its scene.
//!
//! The file is [`MAGIC`], a version byte, a CRC-32 of the rest, and then in postcard's form a [`Source`], a [`State`]
//! and a [`SavedWalkers`]. Version 1 has only a fingerprint of the scene and a [`State`].

mod changes;
mod version_1;

use crate::error::Result;
use crate::ids::{Ids, Sort};
use crate::limits::{MAX_FILE_BYTES, MAX_SAVED_BYTES};
use crate::state::{Numbers, Placement};
use crate::walkers::Walker;
use crate::{Scene, SceneError, Simulation, files};
use miniz_oxide::{deflate, inflate};
use scruff_math::{Linear, Vect};
use scruff_world::{BodyId, Dim, World};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const MAGIC: &[u8] = b"scruff run\n";
const VERSION: u8 = 2;
const FASTEST_COMPRESSION: u8 = 1;

/// The scene's text, deflated, and a digest of each mesh file that the run has used. The whole text is kept so that a
/// refusal can say what changed.
type Source<'a> = (&'a [u8], BTreeMap<String, u64>);

/// The ids of each sort, each body's first position and rotation, and the world.
type State<'a> = ([Vec<Option<u64>>; 5], Vec<[Vec<f32>; 2]>, &'a [u8]);

/// Each character's body, its walk and its rise.
type SavedWalkers = Vec<(u64, [f32; 3], f32)>;

pub(crate) fn write<D: Dim>(simulation: &Simulation<D>) -> Result<Vec<u8>> {
    let scene = &simulation.scene;
    let text = deflate::compress_to_vec(scene.text().as_bytes(), FASTEST_COMPRESSION);
    let meshes = changes::meshes(scene, simulation.steps()).map(|(file, digest)| (file.text().into(), digest));
    let source: Source = (&text, meshes.collect());
    let ids = Sort::ALL.map(|sort| simulation.ids.bits(sort).to_vec());
    let placements =
        simulation.first_placements.iter().map(|placement| [placement.position.to_vec(), placement.rotation.to_vec()]);
    let state: State = (ids, placements.collect(), &simulation.world.to_bytes());
    let padded = |walk: Vect<D>| std::array::from_fn(|axis| walk.as_ref().get(axis).copied().unwrap_or(0.0));
    let walkers: SavedWalkers =
        simulation.walkers.iter().map(|(body, own)| (body.to_bits(), padded(own.walk), own.rise)).collect();
    let payload =
        postcard::to_allocvec(&(source, state, walkers)).map_err(|error| SceneError::invalid(error.to_string()))?;
    Ok([MAGIC, &[VERSION], &crc32fast::hash(&payload).to_le_bytes(), &payload].concat())
}

/// A file's bytes. They are read once, since a run may be repeated and the file may be a pipe.
pub(crate) struct SavedRun {
    pub path: PathBuf,
    bytes: Vec<u8>,
}

impl SavedRun {
    pub fn read(path: &Path, scene: &crate::Scene) -> Result<Self> {
        Ok(Self { path: path.to_owned(), bytes: files::read(&scene.0.meshes.files, path, MAX_SAVED_BYTES)? })
    }

    /// Brings a simulation that has just been built to where the saved one was.
    pub fn resume<D: Dim>(&self, simulation: &mut Simulation<D>) -> Result<()> {
        restore(simulation, &self.bytes).map_err(|error| {
            let message = format!("cannot resume from {}: {}", self.path.display(), error.message());
            error.with_message(message)
        })
    }
}

fn damaged() -> SceneError {
    SceneError::invalid("it is damaged or cut short")
}

fn restore<D: Dim>(simulation: &mut Simulation<D>, bytes: &[u8]) -> Result<()> {
    let bytes = bytes.strip_prefix(MAGIC).ok_or_else(|| SceneError::invalid("it is not a saved run"))?;
    let (&[version, ref checksum @ ..], payload) = bytes.split_first_chunk::<5>().ok_or_else(damaged)?;
    if version > VERSION {
        return Err(SceneError::invalid("it was saved by a newer scruff"));
    }
    if version == 0 || *checksum != crc32fast::hash(payload).to_le_bytes() {
        return Err(damaged());
    }
    let scene = simulation.scene.clone();
    if version == 1 {
        let (fingerprint, state): (u32, State) = postcard::from_bytes(payload).map_err(|_| damaged())?;
        version_1::check(&scene, fingerprint)?;
        load_world(simulation, state.2)?;
        let bodies = version_1::bodies(&scene, simulation.steps());
        return renumber(simulation, state, &bodies);
    }

    let ((text, meshes), state, walkers): (Source, State, SavedWalkers) =
        postcard::from_bytes(payload).map_err(|_| damaged())?;
    let text = inflate::decompress_to_vec_with_limit(text, MAX_FILE_BYTES).map_err(|_| damaged())?;
    let saved = Scene::saved(text, &scene)?;
    changes::check_start(&saved, &scene)?;
    load_world(simulation, state.2)?;
    let bodies = changes::check_past(&saved, &meshes, &scene, simulation.steps())?;
    let walker = |(body, walk, rise): (u64, [f32; 3], f32)| {
        (BodyId::from_bits(body), Walker { walk: Linear::from_fn(|axis| walk[axis]), rise })
    };
    simulation.walkers = walkers.into_iter().map(walker).collect();
    renumber(simulation, state, &bodies)
}

fn load_world<D: Dim>(simulation: &mut Simulation<D>, bytes: &[u8]) -> Result<()> {
    simulation.world = World::from_bytes(bytes).map_err(|error| SceneError::invalid(error.to_string()))?;
    let step = simulation.steps();
    simulation.actions.retain(|action| action.step > step);
    Ok(())
}

/// Gives the saved ids to the scene's things. An `add` that is listed above an earlier one shifts that one's number,
/// so `bodies` has today's number for each saved body in turn.
fn renumber<D: Dim>(simulation: &mut Simulation<D>, (saved, placements, _): State, bodies: &[usize]) -> Result<()> {
    let names = &simulation.scene.0.names;
    let mut ids = Ids::new(|sort| names[sort].len());
    for (sort, bits) in Sort::ALL.into_iter().zip(&saved) {
        let numbers: Vec<usize> = match sort {
            Sort::Body => bodies.to_vec(),
            Sort::Shape => bodies.iter().flat_map(|&body| names.shapes_of(body)).collect(),
            _ => (0..names[sort].len()).collect(),
        };
        if numbers.len() != bits.iter().flatten().count() {
            return Err(SceneError::invalid("the bodies that this scene has added by then are not those in it"));
        }
        numbers.into_iter().zip(bits.iter().flatten()).for_each(|(number, &bits)| ids.insert_bits(sort, number, bits));
    }
    let placements = placements.iter().zip(&saved[Sort::Body as usize]).filter(|(_, id)| id.is_some());
    for (&body, ([position, rotation], _)) in bodies.iter().zip(placements) {
        let numbers = |list: &[f32]| Numbers::try_from(list).map_err(|_| damaged());
        simulation.first_placements[body] = Placement { position: numbers(position)?, rotation: numbers(rotation)? };
    }
    simulation.ids = ids;
    Ok(())
}
