//! A material and user data for each face of a surface.

use super::material::Material;
use crate::base::{Dim, Error, check};
use scruff_geom::Geometry;
use scruff_geom::limits::{MAX_HEIGHTS, MAX_POINTS};
use std::sync::Arc;

/// A material and a number of your own for each face of a mesh, segment of a chain or cell of a heightfield.
///
/// Making it cannot fail: the call that hands it to a world checks it. Clones share their data.
///
/// ```
/// # use scruff::d2::*;
/// # let mut world = World::new();
/// const ICE: u64 = 1;
/// const TARMAC: u64 = 2;
/// let palette = [(Material::new().friction(0.02), ICE), (Material::new().friction(0.9), TARMAC)];
/// let road = Shape::chain([[0.0, 0.0], [5.0, 0.0], [10.0, 0.0], [15.0, 0.0]], false);
/// world.add(Body::fixed().shape(road.face_materials(FaceMaterials::new(palette, [1, 0, 1]))))?;
///
/// let hit = world.cast_ray([7.0, 1.0], [0.0, -2.0], !0)?.expect("the road is there");
/// assert_eq!(world.shape(hit.shape)?.face_user_data(hit.face), ICE);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("per-triangle material", "surface type"))]
pub struct FaceMaterials(Arc<Table>);

#[derive(Debug)]
struct Table {
    palette: Vec<(Material, u64)>,
    entries: Vec<u32>,
    /// Found once, since a shape is checked again at every change.
    flaw: Option<Error>,
    bounces: bool,
}

impl FaceMaterials {
    /// `palette` lists materials, each with its user data, and `entries` gives each face its place in that list.
    pub fn new(palette: impl IntoIterator<Item = (Material, u64)>, entries: impl IntoIterator<Item = u32>) -> Self {
        // One more than the limit is enough to refuse an endless list.
        let palette: Vec<_> = palette.into_iter().take(MAX_POINTS + 1).collect();
        let entries: Vec<_> = entries.into_iter().take(MAX_HEIGHTS + 1).collect();
        let verify = || {
            check::within("length of `palette`", palette.len() as f32, 0.0, MAX_POINTS as f32)?;
            palette.iter().try_for_each(|(material, _)| material.check())?;
            entries.iter().try_for_each(|&entry| check::index("entries", entry as usize, palette.len()).map(drop))
        };
        let (flaw, bounces) = (verify().err(), palette.iter().any(|(material, _)| material.restitution > 0.0));
        Self(Arc::new(Table { palette, entries, flaw, bounces }))
    }

    /// The materials, each with its user data.
    pub fn palette(&self) -> &[(Material, u64)] {
        &self.0.palette
    }

    /// Each face's place in the palette.
    pub fn entries(&self) -> &[u32] {
        &self.0.entries
    }

    pub(crate) fn of(&self, face: u32) -> Option<&(Material, u64)> {
        self.palette().get(*self.entries().get(face as usize)? as usize)
    }

    /// Whether any of its materials has a restitution.
    pub(crate) fn bounces(&self) -> bool {
        self.0.bounces
    }

    /// A number that its clones share, and no other living table has.
    #[cfg(feature = "serde")]
    pub(crate) fn shared_address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn check<D: Dim>(&self, geometry: &Geometry<D>) -> Result<(), Error> {
        match (&self.0.flaw, geometry.face_count()) {
            (_, 0) => Err(Error::NoFaces { shape: geometry.name() }),
            (Some(flaw), _) => Err(flaw.clone()),
            (None, faces) => check::count("entries", self.entries().len(), faces),
        }
    }
}

impl PartialEq for FaceMaterials {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.palette(), self.entries()) == (other.palette(), other.entries())
    }
}
