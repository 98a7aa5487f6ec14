//! Why a shape was refused, and the checks that constructors share.

use crate::limits::{MAX_SIZE, MIN_SIZE};
use scruff_math::Linear;

/// Why a [`Geometry`](crate::Geometry) could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// A size or a factor is not a number, or lies outside its range.
    #[error("{argument} must be from {least:?} to {most:?}, but is {value:?}")]
    #[non_exhaustive]
    OutOfRange {
        /// The argument's name.
        argument: &'static str,
        /// What was given.
        value: f32,
        /// The least that is allowed.
        least: f32,
        /// The most that is allowed.
        most: f32,
    },
    /// An item of a list is not finite, or lies too far out.
    #[error("{argument}[{index}] must be finite and within ±{MAX_SIZE:e}")]
    #[non_exhaustive]
    BadCoordinate {
        /// The list's name.
        argument: &'static str,
        /// The item's place in it.
        index: usize,
    },
    /// A half-space's normal is zero or not finite.
    #[error("normal must be finite and not zero")]
    BadNormal,
    /// A solid's `spread` is that of no solid.
    #[error("spread must be symmetric and positive definite, and give an inertia that an f32 can hold")]
    BadSpread,
    /// A list is too short.
    #[error("too few {what}: at least {least} needed")]
    #[non_exhaustive]
    TooFew {
        /// What was counted.
        what: &'static str,
        /// The least that is allowed.
        least: usize,
    },
    /// One of the [`limits`](crate::limits) is passed.
    #[error("too many {what}: the limit is {limit}")]
    #[non_exhaustive]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
    /// The points lie on one line, or in 3D on one plane.
    #[error("the points enclose nothing: their hull is flat")]
    Flat,
    /// Two edges of a polygon meet.
    #[error("the outline crosses itself: the edges from points[{first}] and points[{second}] meet")]
    #[non_exhaustive]
    CrossesItself {
        /// The point that starts one edge.
        first: usize,
        /// The point that starts the other.
        second: usize,
    },
    /// A face names a vertex that is not there.
    #[error("faces[{face}] names vertex {vertex}, but there are {count} vertices")]
    #[non_exhaustive]
    MissingVertex {
        /// The face's index.
        face: usize,
        /// The index that it holds.
        vertex: u32,
        /// The number of vertices.
        count: usize,
    },
    /// The heights do not fill whole rows.
    #[error("{heights} heights do not fill rows of {columns} columns")]
    #[non_exhaustive]
    RaggedHeights {
        /// The number of heights.
        heights: usize,
        /// The length of a row.
        columns: usize,
    },
    /// A hole lies outside the heightfield.
    #[error("the hole at row {row}, column {column} is outside the heightfield's cells")]
    #[non_exhaustive]
    MissingCell {
        /// The hole's row.
        row: usize,
        /// The hole's column.
        column: usize,
    },
    /// A rectangle of new heights reaches outside the heightfield.
    #[error("the heights reach to row {row}, column {column}, but the heightfield has {rows} rows of {columns}")]
    #[non_exhaustive]
    MissingHeight {
        /// The rectangle's last row.
        row: usize,
        /// Its last column.
        column: usize,
        /// The heightfield's rows of heights.
        rows: usize,
        /// The length of each.
        columns: usize,
    },
    /// This kind of shape does not allow the operation.
    #[error("this {shape} cannot be {operation}")]
    #[non_exhaustive]
    Unsupported {
        /// The shape's name.
        shape: &'static str,
        /// What was asked.
        operation: &'static str,
    },
    /// A mesh file is malformed.
    #[error("{}{problem}", line.map_or(String::new(), |line| format!("line {line}: ")))]
    #[non_exhaustive]
    File {
        /// The line, counted from 1, if the file is text.
        line: Option<usize>,
        /// What is wrong there.
        problem: String,
    },
}

pub(crate) type Result<T> = std::result::Result<T, GeometryError>;

/// Checks a length that may be as small as `least`.
pub(crate) fn check_from(argument: &'static str, value: f32, least: f32) -> Result<f32> {
    if (least..=MAX_SIZE).contains(&value) {
        Ok(value)
    } else {
        Err(GeometryError::OutOfRange { argument, value, least, most: MAX_SIZE })
    }
}

pub(crate) fn check_size(argument: &'static str, value: f32) -> Result<f32> {
    check_from(argument, value, MIN_SIZE)
}

pub(crate) fn check_sizes<V: Linear<f32>>(argument: &'static str, sizes: V) -> Result<V> {
    sizes.as_ref().iter().try_for_each(|&size| check_size(argument, size).map(drop))?;
    Ok(sizes)
}

pub(crate) fn check_count(what: &'static str, count: usize, least: usize, limit: usize) -> Result<()> {
    if count < least {
        Err(GeometryError::TooFew { what, least })
    } else if count > limit {
        Err(GeometryError::TooMany { what, limit })
    } else {
        Ok(())
    }
}

pub(crate) fn is_coordinate(value: f32) -> bool {
    value.abs() <= MAX_SIZE
}

pub(crate) fn check_points<V: Linear<f32>>(
    argument: &'static str,
    points: &[V],
    least: usize,
    limit: usize,
) -> Result<()> {
    check_count(argument, points.len(), least, limit)?;
    match points.iter().position(|point| !point.as_ref().iter().copied().all(is_coordinate)) {
        Some(index) => Err(GeometryError::BadCoordinate { argument, index }),
        None => Ok(()),
    }
}
