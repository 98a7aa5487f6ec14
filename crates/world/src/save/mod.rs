//! Saved worlds, in two layers.
//!
//! The *description* says what is in the world. Its types, the `Saved…` ones, are a file format: postcard writes
//! their fields in order and without names, so any change but a new last variant needs a new
//! [`DESCRIPTION_VERSION`], and a reader for the old one. The *caches* make resuming bit-exact, and are rebuilt when
//! they are of another version.
//!
//! Neither holds layout. A world is put together again through the calls that keep its lists, after every number
//! and index has been checked: first the records, and then what the other modules derive from them.

mod bodies;
mod caches;
mod characters;
mod compounds;
mod description;
mod envelope;
mod error;
mod events;
mod extras;
mod joints;
mod pairs;
mod plain;
mod shapes;
mod vehicles;

use crate::base::{Dim, LoadError};
use crate::parts::Parts;
use caches::Caches;
use description::{Additions, Description};
use envelope::Envelope;
use error::{Checked, Flaw, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

const DESCRIPTION_VERSION: u32 = 2;

/// Raise it when a cache's fields or meaning change. 0 stands for no caches.
const CACHES_VERSION: u32 = 2;

pub(crate) fn write<D: Dim>(parts: &Parts<D>) -> Vec<u8> {
    let pairs = pairs::in_order(parts);
    let envelope = Envelope {
        dimension: D::DIM as u32,
        description_version: DESCRIPTION_VERSION,
        caches_version: CACHES_VERSION,
        description: &encode(&(Description::of(parts, &pairs), Additions::of(parts, &pairs))),
        caches: &encode(&(caches::record_sizes::<D>(), Caches::of(parts, &pairs))),
    };
    envelope.seal()
}

pub(crate) fn read<D: Dim>(bytes: &[u8]) -> Result<Parts<D>, LoadError> {
    let envelope = Envelope::open(bytes)?;
    if envelope.description_version > DESCRIPTION_VERSION {
        return Err(LoadError::Newer { version: envelope.description_version, newest: DESCRIPTION_VERSION });
    }
    if envelope.dimension != D::DIM as u32 {
        return Err(LoadError::WrongDimension { saved: envelope.dimension, wanted: D::DIM as u32 });
    }
    assemble(&envelope).map_err(|Flaw(reason)| LoadError::Invalid { reason })
}

fn assemble<D: Dim>(envelope: &Envelope) -> Checked<Parts<D>> {
    ensure(envelope.description_version > 0, "no release wrote its version")?;
    let (description, additions) = match envelope.description_version {
        1 => decode::<Description>(envelope.description)?.migrate(),
        _ => decode(envelope.description)?,
    };
    let (mut parts, pairs) = description.build(&additions)?;
    match envelope.caches.strip_prefix(encode(&caches::record_sizes::<D>()).as_slice()) {
        Some(caches) if envelope.caches_version == CACHES_VERSION => {
            decode::<Caches>(caches)?.apply(&mut parts, pairs.len())?;
        }
        _ => {
            pairs::collide_afresh(&mut parts, &pairs);
            additions.extras.limit_contacts(&mut parts);
        }
    }
    Ok(parts)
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
