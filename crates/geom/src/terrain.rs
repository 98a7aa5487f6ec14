//! Reading and changing a heightfield.

use crate::error::{GeometryError, Result, check_count, is_coordinate};
use crate::geometry::{Form, Storage};
use crate::limits::MAX_HEIGHTS;
use crate::surface::{Heightfield, Layout, Surface, TerrainEdit, stretched};
use crate::{Geometry, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Vect};
use std::sync::Arc;

impl<S: ShapeSpace> Geometry<S> {
    /// A heightfield's heights (m), row by row and before any scaling, with the length of a row.
    pub fn heights(&self) -> Option<(&[f32], usize)> {
        self.field().map(|(field, _)| (&field.heights[..], field.cells[0] as usize + 1))
    }

    /// The height (m) of a heightfield over or under `point`, both in its own frame. `None` off its grid, over a hole,
    /// and for other shapes.
    ///
    /// ```
    /// use scruff_geom::Geometry;
    ///
    /// let ramp = Geometry::height_profile(&[0.0, 2.0], 4.0)?;
    /// assert_eq!((ramp.height_at([1.0, 9.0]), ramp.height_at([3.0, 0.0])), (Some(1.5), None));
    /// # Ok::<(), scruff_geom::GeometryError>(())
    /// ```
    #[inline]
    pub fn height_at(&self, point: impl Into<Vect<S>>) -> Option<f32> {
        let ((field, factors), point) = (self.field()?, point.into());
        Some(field.height_at(Linear::from_fn(|axis| point[axis] / factors[axis]))? * factors[1])
    }

    /// This heightfield, also without the cells at each `[row, column]`. Cell `[0, 0]` has the least x and z.
    pub fn with_holes(&self, cells: impl IntoIterator<Item = [usize; 2]>) -> Result<Self> {
        let (mut copy, cells) = (self.clone(), cells.into_iter().take(MAX_HEIGHTS + 1).collect::<Vec<_>>());
        let edit = TerrainEdit::Holes { cells: &cells, missing: true };
        self.changes(edit)?;
        copy.apply(edit);
        Ok(copy)
    }

    /// Checks an edit, and gives local boxes around every facet that it would change, as it is before and after.
    #[doc(hidden)]
    pub fn changes(&self, edit: TerrainEdit) -> Result<Vec<Aabb<S>>> {
        let is_holes = matches!(edit, TerrainEdit::Holes { .. });
        let refusal = || self.unsupported(if is_holes { "given holes" } else { "given heights" });
        let (field, factors) = self.field().ok_or_else(refusal)?;
        match edit {
            TerrainEdit::Holes { cells, .. } => check_count("holes", cells.len(), 0, MAX_HEIGHTS)?,
            TerrainEdit::Heights { heights, .. } => {
                if let Some(index) = heights.iter().position(|height| !is_coordinate(height * factors[1])) {
                    return Err(GeometryError::BadCoordinate { argument: "heights", index });
                }
            }
        }
        Ok(field.changes(edit)?.iter().map(|bounds| stretched(bounds, factors)).collect())
    }

    /// As [`Geometry::changes`], for becoming `other`. `None` unless both are heightfields over one grid.
    #[doc(hidden)]
    pub fn changes_to(&self, other: &Self) -> Option<Vec<Aabb<S>>> {
        let ((field, factors), (other, others_factors)) = (self.field()?, other.field()?);
        (factors == others_factors).then_some(())?;
        Some(field.changes_to(other)?.iter().map(|bounds| stretched(bounds, factors)).collect())
    }

    /// Makes an edit that [`Geometry::changes`] has checked. If a clone shares the heights, they are copied first.
    #[doc(hidden)]
    pub fn apply(&mut self, edit: TerrainEdit) {
        if let Storage::Surface(surface) = &mut self.0 {
            apply_to(surface, edit);
        }
    }

    /// A heightfield, and the factors by which it is scaled.
    #[inline]
    fn field(&self) -> Option<(&Heightfield<S>, Vect<S>)> {
        let Form::Surface(surface) = self.form() else { return None };
        if let (Layout::Heightfield(field), factors) = surface.unscaled() { Some((field, factors)) } else { None }
    }
}

fn apply_to<S: Space>(surface: &mut Arc<Surface<S>>, edit: TerrainEdit) {
    match &mut Arc::make_mut(surface).0 {
        Layout::Heightfield(field) => field.apply(edit),
        Layout::Scaled(scaled) => {
            apply_to(&mut scaled.original, edit);
            scaled.bounds = stretched(scaled.original.bounds(), scaled.factors);
        }
        Layout::Chain { .. } | Layout::Mesh { .. } => {}
    }
}
