//! The frame around the two layers, which no version changes. Numbers are little-endian.
//!
//! ```text
//! magic  dimension  description version  caches version  description length  caches length  layers  CRC-32
//!   8        4               4                 4                 8                 8                  4
//! ```

use crate::base::LoadError;

const MAGIC: &[u8; 8] = b"\x89scruff\n";

pub(super) struct Envelope<'a> {
    pub dimension: u32,
    pub description_version: u32,
    pub caches_version: u32,
    pub description: &'a [u8],
    pub caches: &'a [u8],
}

impl<'a> Envelope<'a> {
    pub fn seal(&self) -> Vec<u8> {
        let layers = [self.description, self.caches];
        let numbers = [self.dimension, self.description_version, self.caches_version].map(u32::to_le_bytes);
        let lengths = layers.map(|layer| (layer.len() as u64).to_le_bytes());
        let mut bytes = [MAGIC, numbers.as_flattened(), lengths.as_flattened(), layers[0], layers[1], &[0; 4]].concat();
        let (content, checksum) = bytes.split_last_chunk_mut().expect("room was left for it");
        *checksum = crc32fast::hash(content).to_le_bytes();
        bytes
    }

    pub fn open(bytes: &'a [u8]) -> Result<Self, LoadError> {
        let Some(mut rest) = bytes.strip_prefix(MAGIC) else {
            return Err(if MAGIC.starts_with(bytes) { LoadError::CutShort } else { LoadError::NotAWorld });
        };
        let rest = &mut rest;
        let [dimension, description_version, caches_version] =
            [array(rest)?, array(rest)?, array(rest)?].map(u32::from_le_bytes);
        let lengths = [array(rest)?, array(rest)?].map(u64::from_le_bytes);
        let (description, caches) = (slice(rest, lengths[0])?, slice(rest, lengths[1])?);
        let content = &bytes[..bytes.len() - rest.len()];
        if u32::from_le_bytes(array(rest)?) != crc32fast::hash(content) || !rest.is_empty() {
            return Err(LoadError::Damaged);
        }
        Ok(Self { dimension, description_version, caches_version, description, caches })
    }
}

fn slice<'a>(rest: &mut &'a [u8], length: u64) -> Result<&'a [u8], LoadError> {
    usize::try_from(length).ok().and_then(|length| rest.split_off(..length)).ok_or(LoadError::CutShort)
}

fn array<const N: usize>(rest: &mut &[u8]) -> Result<[u8; N], LoadError> {
    let (first, after) = rest.split_first_chunk().ok_or(LoadError::CutShort)?;
    *rest = after;
    Ok(*first)
}
