//! The planes of a convex cutter that pass near a solid.
//!
//! A curved cutter stands for the planes that touch it at a fixed set of normals. The set is as fine as the solid is
//! small, and only the part of it near the solid is ever visited.

use crate::convex::{Convex, Core};
use crate::hull::Plane;
use scruff_math::prelude::*;
use scruff_math::{Pose, Rot2, Vec2, Vect};
use std::f32::consts::{FRAC_PI_2, TAU};

/// The square of the angle between neighbouring normals, for a solid as thick as the cutter's radius of curvature.
/// The planes then stand off the surface by 0.3% of that thickness on average.
const SPACING_SQUARED: f32 = 0.04;
/// A thinner solid counts as this share of its reach thick, which bounds the planes that can cut it.
const THINNEST: f32 = 1.0 / 16.0;
/// The finest angle between normals (rad), near which `f32` stops telling their planes apart.
const FINEST: f32 = 1.5e-3;

/// A plane in the solid's frame, and how far the solid stands out beyond it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut<S: Space> {
    pub plane: Plane<S>,
    pub depth: f32,
}

/// The rounded parts of a cutter.
struct Rounding<'a, S: Space> {
    cutter: &'a Convex<'a, S>,
    /// The angle (rad) between normals.
    spacing: f32,
    /// Every plane that bounds the overlap has its normal within `spread` of this vector.
    facing: Vect<S>,
    spread: f32,
}

impl<S: Space> Rounding<'_, S> {
    /// Whether no normal among `corners`, which lie about `middle`, can be that of a plane that bounds the overlap.
    fn faces_away(&self, middle: Vect<S>, corners: &[Vect<S>]) -> bool {
        let width = corners.iter().map(|&corner| (corner - middle).length_squared()).fold(0.0, Real::at_least).sqrt();
        (middle - self.facing).length() > self.spread + width
    }
}

/// Collects planes. Its methods give `None` when one of them parts the two shapes.
pub(super) struct Collector<'a, S: Space> {
    solid: &'a Convex<'a, S>,
    /// The solid's pose in the cutter's frame.
    pose: &'a Pose<S>,
    /// A ball around the solid, in the cutter's frame.
    center: Vect<S>,
    reach: f32,
    cuts: &'a mut Vec<Cut<S>>,
}

impl<'a, S: Space> Collector<'a, S> {
    #[inline(always)]
    pub fn new(solid: &'a Convex<'a, S>, pose: &'a Pose<S>, cuts: &'a mut Vec<Cut<S>>) -> Self {
        cuts.clear();
        let (center, reach) = match solid.core {
            Core::Point => (pose.position, solid.radius),
            Core::Cuboid { half_extents } => (pose.position, half_extents.length() + solid.radius),
            core => (pose.transform(core.center()), solid.reach(core.center())),
        };
        Self { solid, pose, center, reach, cuts }
    }

    #[inline(always)]
    pub fn add(&mut self, normal: Vect<S>, offset: f32) -> Option<()> {
        self.add_if_near(offset - normal.dot(self.center), || (normal, offset))
    }

    #[inline(always)]
    fn add_if_near(&mut self, clearance: f32, plane: impl FnOnce() -> (Vect<S>, f32)) -> Option<()> {
        if clearance < self.reach {
            let (normal, offset) = plane();
            let plane =
                Plane { normal: self.pose.rotation.unrotate(normal), offset: offset - normal.dot(self.pose.position) };
            self.cuts.push(Cut { plane, depth: 0.0 });
        }
        // A position that is not finite ends here too.
        (clearance > -self.reach).then_some(())
    }

    #[inline(always)]
    pub fn add_cutter(&mut self, cutter: &Convex<S>) -> Option<()> {
        match cutter.core {
            Core::Cuboid { half_extents } => self.add_box(half_extents + Linear::splat(cutter.radius))?,
            Core::Segment { half_height } => {
                self.add_box(Vect::<S>::axis(1) * half_height + Linear::splat(cutter.radius))?
            }
            Core::Hull(hull) => {
                hull.planes.iter().try_for_each(|plane| self.add(plane.normal, plane.offset + cutter.radius))?
            }
            Core::Cylinder { half_height, radius } => return self.add_frustum(half_height, [radius, radius]),
            Core::Cone { half_height, radius } => return self.add_frustum(half_height, [radius, 0.0]),
            _ => {}
        }
        if cutter.radius > 0.0 { self.add_rounding(cutter) } else { Some(()) }
    }

    /// The part of a capsule between its domes.
    pub fn add_barrel(&mut self, capsule: &Convex<S>, half_height: f32) -> Option<()> {
        let [x, y, z] = [0, 1, 2].map(Vect::<S>::axis);
        [y, -y].into_iter().try_for_each(|normal| self.add(normal, half_height))?;
        let rounding = &self.rounding(capsule)?;
        [[x, z], [z, -x], [-x, -z], [-z, x]].into_iter().try_for_each(|quarter| {
            self.add(quarter[0], capsule.radius)?;
            self.add_arc(rounding, quarter)
        })
    }

    /// The base of a capsule's dome at the end that `sign` names, and the one tangent plane that takes most of what is
    /// outside it off the solid.
    pub fn add_dome(&mut self, half_height: f32, radius: f32, sign: f32) -> Option<()> {
        let axis = Vect::<S>::axis(1) * sign;
        self.add(-axis, -half_height)?;
        let normal = (self.center - axis * half_height).normalized_or(axis);
        self.add(normal, normal.dot(axis) * half_height + radius)
    }

    #[inline(always)]
    fn add_box(&mut self, half_extents: Vect<S>) -> Option<()> {
        for axis in 0..S::DIM {
            let (half, toward) = (half_extents[axis], 1.0_f32.copysign(self.center[axis]));
            if half - self.center[axis].abs() >= self.reach {
                continue;
            }
            for sign in [toward, -toward] {
                self.add_if_near(half - sign * self.center[axis], || (Vect::<S>::axis(axis) * sign, half))?;
            }
        }
        Some(())
    }

    /// The angle (rad) between normals on a surface of this radius of curvature.
    fn spacing(&self, radius: f32) -> f32 {
        let thickness = self.solid.inner_radius().at_least(THINNEST * self.reach);
        (SPACING_SQUARED * thickness / radius).sqrt().at_least(FINEST)
    }

    #[inline(never)]
    fn add_frustum(&mut self, half_height: f32, [bottom, top]: [f32; 2]) -> Option<()> {
        let axis = Vect::<S>::axis(1);
        self.add(axis, half_height)?;
        self.add(-axis, half_height)?;
        let slant = Vec2::new(2.0 * half_height, bottom - top).normalized_or(Linear::axis(0));
        let offset = slant.dot(Vec2::new(bottom, -half_height));
        if slant.dot(Vec2::new((self.center - axis * self.center[1]).length(), self.center[1])) + self.reach <= offset {
            return Some(());
        }
        let sides = (TAU / self.spacing(bottom)) as u32 + 8;
        let (step, mut around) = (Rot2::from_angle(TAU / sides as f32), Rot2::identity());
        for _ in 0..sides {
            let normal = [around.cos * slant[0], slant[1], around.sin * slant[0]];
            self.add(Linear::from_fn(|axis| normal[axis]), offset)?;
            around = (around * step).normalized();
        }
        Some(())
    }

    /// The planes around a rounded shape's edges and corners.
    #[inline(never)]
    fn add_rounding(&mut self, cutter: &Convex<S>) -> Option<()> {
        let rounding = &self.rounding(cutter)?;
        let axis = |index: usize| Vect::<S>::axis(index / 2) * if index.is_multiple_of(2) { 1.0 } else { -1.0 };
        if let Core::Hull(hull) = cutter.core {
            let count = hull.planes.len();
            let corners = (0..count).filter(|_| S::DIM == 2).map(|face| [face, (face + 1) % count]);
            for faces in corners.chain(hull.edges.iter().map(|edge| edge.faces.map(usize::from))) {
                self.add_arc(rounding, faces.map(|face| hull.planes[face].normal))?;
            }
        } else {
            for from in 0..2 * S::DIM {
                (from / 2 * 2 + 2..2 * S::DIM).try_for_each(|to| self.add_arc(rounding, [axis(from), axis(to)]))?;
            }
        }
        let octant = |signs: usize| [0, 1, 2].map(|index| axis(2 * index + (signs >> index & 1)));
        (0..8).filter(|_| S::DIM == 3).try_for_each(|signs| self.add_triangle(rounding, octant(signs), FRAC_PI_2))
    }

    /// The way from a core to a point changes no faster than the point moves, which bounds the normals of a capsule
    /// near the solid. Its other planes may cut the solid too, but only where these have cut it away already.
    fn rounding<'b>(&self, cutter: &'b Convex<'b, S>) -> Option<Rounding<'b, S>> {
        let spacing = self.spacing(cutter.radius);
        let Core::Segment { half_height } = cutter.core else {
            return Some(Rounding { cutter, spacing, facing: Linear::zero(), spread: f32::INFINITY });
        };
        let offset = self.center - Vect::<S>::axis(1) * self.center[1].clamped(-half_height, half_height);
        let (facing, spread) = (offset / cutter.radius, self.reach / cutter.radius + 1.5 * spacing);
        (offset.length() < cutter.radius + self.reach).then_some(Rounding { cutter, spacing, facing, spread })
    }

    /// The planes with normals between two others.
    fn add_arc(&mut self, rounding: &Rounding<S>, [from, to]: [Vect<S>; 2]) -> Option<()> {
        let middle = (from + to).normalized_or(from);
        if (to - from).length() <= rounding.spacing || rounding.faces_away(middle, &[from, to]) {
            return Some(());
        }
        let touch = rounding.cutter.support(middle);
        if self.is_clear(touch, &[from, to]) {
            return Some(());
        }
        self.add(middle, middle.dot(touch))?;
        self.add_arc(rounding, [from, middle])?;
        self.add_arc(rounding, [middle, to])
    }

    /// The planes with normals within a spherical triangle, whose sides are about `size` (rad) long.
    fn add_triangle(&mut self, rounding: &Rounding<S>, [a, b, c]: [Vect<S>; 3], size: f32) -> Option<()> {
        let (middle, is_last) = ((a + b + c).normalized_or(a), size <= 1.25 * rounding.spacing);
        if rounding.faces_away(middle, &[a, b, c][..if is_last { 0 } else { 3 }]) {
            return Some(());
        }
        let touch = rounding.cutter.support(middle);
        if self.is_clear(touch, &[a, b, c]) {
            return Some(());
        }
        if is_last {
            return self.add(middle, middle.dot(touch));
        }
        let between = |from: Vect<S>, to: Vect<S>| (from + to).normalized_or(from);
        let (ab, bc, ca) = (between(a, b), between(b, c), between(c, a));
        let quarters = [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]];
        quarters.into_iter().try_for_each(|quarter| self.add_triangle(rounding, quarter, 0.5 * size))
    }

    /// Whether every plane with a normal among `corners` passes the solid by, given a point behind them all.
    fn is_clear(&self, point: Vect<S>, corners: &[Vect<S>]) -> bool {
        corners.iter().all(|corner| corner.dot(point - self.center) >= self.reach)
    }
}
