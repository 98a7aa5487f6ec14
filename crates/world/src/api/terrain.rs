//! Editing a heightfield in a world.

use super::shape::ShapeMut;
use crate::base::{Dim, Error};
use scruff_geom::TerrainEdit;
use scruff_geom::limits::MAX_HEIGHTS;

impl<D: Dim> ShapeMut<'_, D> {
    /// Gives a rectangle of a heightfield new `heights` (m, before any scaling). They are in rows of `columns`, and the
    /// first is at `[row, column]`. In 2D there is only row 0.
    ///
    /// The cost follows the rectangle, unless a snapshot or a clone shares the heights: those are then copied once.
    /// Only what is near a height that differs wakes, and what the ground rises under is put on top.
    ///
    /// ```
    /// # use scruff::d3::*;
    /// # let mut world = World::new();
    /// let land = world.add(Body::fixed())?;
    /// let terrain = world.add_shape(land, Shape::heightfield(&[0.0; 25], 5, [4.0, 4.0]))?;
    /// world.shape_mut(terrain)?.set_heights([2, 1], 3, &[-0.5, -1.0, -0.5])?;
    /// assert_eq!(world.shape(terrain)?.geometry().height_at([0.0, 0.0, 0.0]), Some(-1.0));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Geometry`] if it is no heightfield, the rectangle is ragged or reaches outside it, or a height is not
    /// finite.
    #[doc(alias("crater", "deform", "waves"))]
    pub fn set_heights(&mut self, first: [usize; 2], columns: usize, heights: &[f32]) -> Result<(), Error> {
        (D::entries().edit_terrain)(self.parts, self.index, TerrainEdit::Heights { first, columns, heights })
    }

    /// Takes a heightfield's cells at each `[row, column]` out, or puts them back, as [`ShapeMut::set_heights`] would.
    ///
    /// # Errors
    ///
    /// [`Error::Geometry`] if it is no heightfield, or has no such cell.
    pub fn set_holes(&mut self, cells: impl IntoIterator<Item = [usize; 2]>, missing: bool) -> Result<(), Error> {
        let cells: Vec<_> = cells.into_iter().take(MAX_HEIGHTS + 1).collect();
        (D::entries().edit_terrain)(self.parts, self.index, TerrainEdit::Holes { cells: &cells, missing })
    }
}
