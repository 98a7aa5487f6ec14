//! Saved worlds, in two layers.
//!
//! The *description* says what is in the world. Its types, the `Saved…` ones, are a file format: postcard writes
//! their fields in order and without names, so any change but a new last variant needs a new
//! [`DESCRIPTION_VERSION`], and a reader for the old one. The *caches* make resuming bit-exact, and are rebuilt when
//! they are of another version.
//!
//! Neither holds layout. A world is put together again through the calls that keep its lists, after every number
//! and index has been checked.

mod bodies;
mod caches;
mod characters;
mod compounds;
mod description;
mod envelope;
mod error;
mod events;
mod joints;
mod pairs;
mod plain;
mod shapes;

pub use error::LoadError;

use crate::{Dim, World};
use caches::Caches;
use description::Description;
use envelope::Envelope;
use error::{Checked, Flaw, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

const DESCRIPTION_VERSION: u32 = 1;

/// Raise it when a cache's fields or meaning change. 0 stands for no caches.
const CACHES_VERSION: u32 = 1;

impl<D: Dim> World<D> {
    /// The world as bytes that any platform and every later release can open. Listeners are left out.
    ///
    /// Call it between steps: inside a pre listener it would hold half a step.
    pub fn to_bytes(&self) -> Vec<u8> {
        (D::entries().to_bytes)(self)
    }

    /// Opens what [`World::to_bytes`] gave, with the same ids.
    ///
    /// In the release that saved it, the world goes on bit for bit as the original does.
    ///
    /// # Errors
    ///
    /// A [`LoadError`] for any other bytes, and for those of the other dimension or of a newer format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        (D::entries().from_bytes)(bytes)
    }
}

pub(crate) fn write<D: Dim>(world: &World<D>) -> Vec<u8> {
    let pairs = pairs::in_order(&world.state);
    let envelope = Envelope {
        dimension: D::DIM as u32,
        description_version: DESCRIPTION_VERSION,
        caches_version: CACHES_VERSION,
        description: &encode(&Description::of(&world.state, &pairs)),
        caches: &encode(&(caches::record_sizes::<D>(), Caches::of(&world.state, &pairs))),
    };
    envelope.seal()
}

pub(crate) fn read<D: Dim>(bytes: &[u8]) -> Result<World<D>, LoadError> {
    let envelope = Envelope::open(bytes)?;
    if envelope.description_version > DESCRIPTION_VERSION {
        return Err(LoadError::Newer { version: envelope.description_version, newest: DESCRIPTION_VERSION });
    }
    if envelope.dimension != D::DIM as u32 {
        return Err(LoadError::WrongDimension { saved: envelope.dimension, wanted: D::DIM as u32 });
    }
    assemble(&envelope).map_err(|Flaw(reason)| LoadError::Invalid { reason })
}

fn assemble<D: Dim>(envelope: &Envelope) -> Checked<World<D>> {
    ensure(envelope.description_version == DESCRIPTION_VERSION, "no release wrote its version")?;
    let mut world = World::new();
    let pairs = decode::<Description>(envelope.description)?.build(&mut world.state)?;
    match envelope.caches.strip_prefix(encode(&caches::record_sizes::<D>()).as_slice()) {
        Some(caches) if envelope.caches_version == CACHES_VERSION => {
            decode::<Caches>(caches)?.apply(&mut world.state, pairs.len())?;
        }
        _ => pairs::measure_afresh(&mut world, &pairs),
    }
    Ok(world)
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("postcard can write any plain data to a vector")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Checked<T> {
    let (value, rest) =
        postcard::take_from_bytes(bytes).map_err(|error| Flaw(format!("it does not decode ({error})")))?;
    ensure(rest.is_empty(), "a layer has bytes left over")?;
    Ok(value)
}
