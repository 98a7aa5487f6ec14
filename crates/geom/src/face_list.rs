//! The faces of a mesh or a hull, as lists of vertex indices.

use crate::error::{Result, check_count};
use crate::limits::{MAX_MESH_CORNERS, MAX_OUTLINE_POINTS};

/// Lists of vertex indices, end to end.
#[derive(Clone, Debug, Default)]
pub(crate) struct FaceList {
    corners: Vec<u32>,
    ends: Vec<u32>,
}

impl FaceList {
    pub fn with_capacity(faces: usize, corners: usize) -> Self {
        Self { corners: Vec::with_capacity(corners), ends: Vec::with_capacity(faces) }
    }

    /// Adds a user's face, unless that passes a limit.
    #[inline]
    pub fn try_push(&mut self, face: &[u32]) -> Result<()> {
        check_count("corners in one face", face.len(), 0, MAX_OUTLINE_POINTS)?;
        check_count("corners of faces", self.corners.len() + face.len(), 0, MAX_MESH_CORNERS)?;
        check_count("faces", self.len() + 1, 0, MAX_MESH_CORNERS / 3)?;
        self.push(face.iter().copied());
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, face: impl IntoIterator<Item = u32>) {
        self.corners.extend(face);
        self.ends.push(self.corners.len() as u32);
    }

    pub fn shrink_to_fit(&mut self) {
        self.corners.shrink_to_fit();
        self.ends.shrink_to_fit();
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The corners of all the faces.
    #[inline]
    pub fn corners(&self) -> &[u32] {
        &self.corners
    }

    /// Where a face starts among all the corners.
    #[inline]
    pub fn start(&self, face: usize) -> usize {
        face.checked_sub(1).map_or(0, |before| self.ends[before] as usize)
    }

    #[inline]
    pub fn get(&self, face: usize) -> &[u32] {
        &self.corners[self.start(face)..self.ends[face] as usize]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        (0..self.len()).map(|face| self.get(face))
    }
}
