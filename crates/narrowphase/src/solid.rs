//! A placed convex shape, and the feature that it shows in each direction.

use crate::dimension::Dimension;
use crate::feature::{Corner, Feature, NAMES};
use crate::lanes::{BestFace, FaceToward, Support};
use crate::vector::{greatest_axis, radial, sign};
use scruff_geom::{Convex, Core};
use scruff_math::prelude::*;
use scruff_math::{Pose, Simd, Vect};

/// A convex shape at a pose: every point within `radius` of `core`.
#[derive(Clone, Copy, Debug)]
pub struct Solid<'a, S: Space> {
    pub core: Core<'a, S>,
    pub radius: f32,
    pub pose: Pose<S>,
    /// Added to the names of its edges, so that the facets of one mesh give different feature ids.
    pub first_name: u16,
    pub simd: Simd,
    axes: [Vect<S>; 3],
}

/// The cosine of each twelfth of a turn.
const RIM: [f32; 12] =
    [1.0, 0.866_025_4, 0.5, 0.0, -0.5, -0.866_025_4, -1.0, -0.866_025_4, -0.5, 0.0, 0.5, 0.866_025_4];
/// The sine of the tilt below which a disc's samples stay fixed to it, so that a resting one keeps the same points.
const RESTING_TILT: f32 = 0.02;

impl<'a, S: Dimension> Solid<'a, S> {
    #[inline(always)]
    pub fn new(convex: &Convex<'a, S>, pose: &Pose<S>, simd: Simd) -> Self {
        let axes = S::axes(pose.rotation);
        Self { core: convex.core, radius: convex.radius, pose: *pose, first_name: 0, axes, simd }
    }

    #[inline(always)]
    pub fn convex(&self) -> Convex<'a, S> {
        Convex { core: self.core, radius: self.radius }
    }

    #[inline(always)]
    pub fn rotate(&self, local: Vect<S>) -> Vect<S> {
        (1..S::DIM).fold(self.axes[0] * local[0], |sum, i| sum + self.axes[i] * local[i])
    }

    #[inline(always)]
    pub fn unrotate(&self, direction: Vect<S>) -> Vect<S> {
        Linear::from_fn(|i| self.axes[i].dot(direction))
    }

    #[inline(always)]
    pub fn place(&self, local: Vect<S>) -> Vect<S> {
        self.pose.position + self.rotate(local)
    }

    #[inline(always)]
    pub fn localize(&self, point: Vect<S>) -> Vect<S> {
        self.unrotate(point - self.pose.position)
    }

    #[inline(always)]
    pub fn center(&self) -> Vect<S> {
        self.place(self.core.center())
    }

    /// A point of the core that lies farthest along `direction`.
    #[inline(always)]
    pub fn support(&self, direction: Vect<S>) -> Vect<S> {
        match self.core {
            Core::Point => self.pose.position,
            Core::Segment { half_height } => {
                self.pose.position + self.axes[1] * half_height.copysign(self.axes[1].dot(direction))
            }
            Core::Cuboid { half_extents } => {
                self.place(Linear::from_fn(|i| half_extents[i].copysign(self.axes[i].dot(direction))))
            }
            _ => self.searched_support(direction),
        }
    }

    #[inline(never)]
    fn searched_support(&self, direction: Vect<S>) -> Vect<S> {
        let local = self.unrotate(direction);
        self.place(match self.core {
            Core::Hull(hull) => hull.vertices[self.simd.run(Support(hull, local))],
            _ => self.core.support(local),
        })
    }

    /// How far the whole shape is in front of the plane through `point` with this unit `normal`.
    #[inline(always)]
    pub fn gap(&self, point: Vect<S>, normal: Vect<S>) -> f32 {
        (self.support(-normal) - point).dot(normal) - self.radius
    }

    /// Whether it is curved everywhere, and so touches a plane in one point.
    #[inline]
    pub fn is_round(&self) -> bool {
        matches!(self.core, Core::Point | Core::Ellipsoid { .. })
    }

    /// The greatest radius of curvature of its curved parts.
    pub fn curvature_radius(&self) -> f32 {
        match self.core {
            Core::Cylinder { radius, .. } => radius,
            Core::Cone { half_height, radius } => radius + radius * radius / (2.0 * half_height),
            Core::Ellipsoid { radii } => radii.greatest() * radii.greatest() / radii.least(),
            _ => self.radius,
        }
    }

    /// The normal of the flat face that `point` is most in front of, if there is a likely one.
    #[inline]
    pub fn face_seen_from(&self, point: Vect<S>) -> Option<Vect<S>> {
        let local = self.localize(point);
        let axis = match self.core {
            Core::Cuboid { half_extents } => greatest_axis(local.abs() - half_extents),
            Core::Cylinder { half_height, .. } if local[1].abs() > half_height => 1,
            Core::Cone { half_height, .. } if local[1] < -half_height => 1,
            Core::Hull(hull) => return Some(self.face_normal(self.simd.run(BestFace(hull, &[local])).0)),
            _ => return None,
        };
        Some(self.axes[axis] * sign(local[axis]))
    }

    /// The number of faces of a box or a hull; 0 for any other shape.
    #[inline]
    pub fn face_count(&self) -> usize {
        match self.core {
            Core::Cuboid { .. } => 2 * S::DIM,
            Core::Hull(hull) => hull.planes.len(),
            _ => 0,
        }
    }

    /// The face of a box or a hull that leads along a unit direction in its own frame.
    #[inline(always)]
    pub fn face_toward(&self, local: Vect<S>) -> usize {
        if let Core::Hull(hull) = self.core {
            return self.simd.run(FaceToward(hull, local));
        }
        let axis = greatest_axis(local.abs());
        2 * axis + usize::from(local[axis] > 0.0)
    }

    /// A box's faces go in the order -x, +x, -y and so on.
    #[inline]
    pub fn face_normal(&self, face: usize) -> Vect<S> {
        match self.core {
            Core::Hull(hull) => self.rotate(hull.planes[face].normal),
            _ => self.axes[face / 2] * if face % 2 == 1 { 1.0 } else { -1.0 },
        }
    }

    /// Fills `corners` with a face of a box or a hull, and gives its normal.
    #[inline]
    pub fn face(&self, face: usize, corners: &mut Vec<Corner<S>>) -> Vect<S> {
        let normal = self.face_normal(face);
        match self.core {
            Core::Hull(hull) => {
                self.fill(corners, hull.face(face).iter().map(|&i| (self.place(hull.vertices[usize::from(i)]), i)));
            }
            Core::Cuboid { half_extents } => {
                let (axis, name) = (face / 2, 4 * face as u16);
                let center = self.pose.position + normal * half_extents[axis];
                let side = |step: usize| self.axes[(axis + step) % S::DIM] * half_extents[(axis + step) % S::DIM];
                if S::DIM == 2 {
                    let along = side(1) * if face == 1 || face == 2 { 1.0 } else { -1.0 };
                    self.fill(corners, [center - along, center + along].into_iter().zip(name..));
                } else {
                    let (u, v) = (side(1), side(2) * if face % 2 == 1 { 1.0 } else { -1.0 });
                    self.fill(
                        corners,
                        [center - u - v, center + u - v, center + u + v, center - u + v].into_iter().zip(name..),
                    );
                }
            }
            _ => corners.clear(),
        }
        normal
    }

    /// Fills `corners` with the broadest feature of the core that holds its farthest point along a unit `direction`.
    pub fn feature(&self, direction: Vect<S>, corners: &mut Vec<Corner<S>>) -> Feature<S> {
        let local = self.unrotate(direction);
        let normal = match self.core {
            Core::Cuboid { .. } | Core::Hull(_) => self.face(self.face_toward(local), corners),
            Core::Points(points) => {
                let normal = S::normal_of(points).unwrap_or(direction);
                let side = sign(normal.dot(local));
                let index = |i: usize| if side < 0.0 { points.len() - 1 - i } else { i };
                self.fill(corners, (0..points.len()).map(|i| (self.place(points[index(i)]), i as u16)));
                self.rotate(normal * side)
            }
            Core::Segment { half_height } => {
                let up = self.axes[1] * half_height;
                return self.line([self.pose.position - up, self.pose.position + up], corners);
            }
            Core::Cylinder { half_height, radius } => {
                return self.lathed(half_height, [radius, radius], local, corners);
            }
            Core::Cone { half_height, radius } => return self.lathed(half_height, [radius, 0.0], local, corners),
            _ => {
                self.fill(corners, [(self.support(direction), 0)].into_iter());
                return Feature::Point;
            }
        };
        Feature::Face { normal, disc: false }
    }

    /// The feature of a cylinder or a cone, whose `radii` are those of its bottom and its top.
    fn lathed(&self, half_height: f32, radii: [f32; 2], local: Vect<S>, corners: &mut Vec<Corner<S>>) -> Feature<S> {
        let (up, (outward, tilt)) = (Vect::<S>::axis(1), radial(local));
        let slant = (outward * (2.0 * half_height) + up * (radii[0] - radii[1])).normalized_or(outward);
        let (side, radius) = (sign(local[1]), radii[usize::from(local[1] >= 0.0)]);
        if radius == 0.0 || slant.dot(local) > local[1].abs() {
            let ends = [outward * radii[0] - up * half_height, outward * radii[1] + up * half_height];
            return self.line(ends.map(|end| self.place(end)), corners);
        }
        let normal = self.axes[1] * side;
        let spoke = if tilt > RESTING_TILT { self.rotate(outward) } else { self.axes[0] } * radius;
        let (center, next_spoke) = (self.pose.position + normal * half_height, -S::outward(spoke, normal));
        let sample = |i: usize| (center + spoke * RIM[i] + next_spoke * RIM[(i + 9) % RIM.len()], 2 + i as u16);
        self.fill(corners, (0..RIM.len()).map(sample));
        Feature::Face { normal, disc: true }
    }

    #[inline(always)]
    fn line(&self, ends: [Vect<S>; 2], corners: &mut Vec<Corner<S>>) -> Feature<S> {
        self.fill(corners, ends.into_iter().zip(0..));
        Feature::Line
    }

    #[inline(always)]
    fn fill(&self, corners: &mut Vec<Corner<S>>, vertices: impl Iterator<Item = (Vect<S>, u16)>) {
        corners.clear();
        let mut previous = 0;
        corners.extend(vertices.map(|(point, vertex)| {
            let name = self.first_name.wrapping_add(vertex) & NAMES;
            Corner { point, edges: [std::mem::replace(&mut previous, name), name] }
        }));
        if let Some(first) = corners.first_mut() {
            first.edges[0] = previous;
        }
    }
}
