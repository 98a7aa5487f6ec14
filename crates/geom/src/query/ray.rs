//! Rays, in closed form for every shape but a rounded box or hull.

use super::parts::Part;
use super::{Hit, is_sound};
use crate::bvh::Beam;
use crate::convex::{Convex, Core};
use crate::distance::{self, Cast};
use crate::geometry::Form;
use crate::hull::{Hull, dots};
use crate::precise::{Precise, at_least, at_most};
use crate::surface::{Facet, Layout, Surface};
use crate::{Geometry, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{Aabb, LANES, Pose, Vect};

/// The fraction at which a ray enters, and the normal there. At fraction 0 the normal may be zero.
type Entry<S> = Option<(f32, Vect<S>)>;

#[derive(Clone, Copy)]
struct Ray<S: Space> {
    origin: Vect<S>,
    travel: Vect<S>,
}

pub(crate) fn cast_ray<S: ShapeSpace>(
    target: &Geometry<S>,
    pose: &Pose<S>,
    origin: Vect<S>,
    travel: Vect<S>,
    max_fraction: f32,
) -> Option<Hit<S>> {
    let ray = Ray::<S> { origin: pose.untransform(origin), travel: pose.rotation.unrotate(travel) };
    if !(is_sound(ray.origin) && is_sound(ray.travel) && max_fraction >= 0.0) {
        return None;
    }
    let limit = max_fraction.at_most(f32::MAX);
    let ((fraction, normal), face) = match target.form() {
        Form::Convex(convex) => (ray.convex(&convex, limit)?, 0),
        Form::HalfSpace { normal } => (ray.half_space(normal)?, 0),
        Form::Pieces(_) => (ray.pieces(target, limit)?, 0),
        Form::Surface(surface) => ray.surface(surface, limit)?,
    };
    if fraction > limit {
        return None;
    }
    let normal = if normal == Linear::zero() {
        -travel.normalized_or(-Vect::<S>::axis(1))
    } else {
        pose.rotation.rotate(normal)
    };
    Some(Hit { fraction, point: origin + travel * fraction, normal, face })
}

/// The first `t` from 0 on at which `a t² + 2 b t + c` is not positive.
#[inline(always)]
fn first_root(a: f64, b: f64, c: f64) -> Option<f64> {
    if c <= 0.0 {
        return Some(0.0);
    }
    let discriminant = b * b - a * c;
    (discriminant >= 0.0 && discriminant.sqrt() > b).then(|| c / (discriminant.sqrt() - b))
}

#[inline(always)]
fn across_y<S: Space>(vector: Precise<S>) -> Precise<S> {
    Precise::from_fn(|i| if i == 1 { 0.0 } else { vector[i] })
}

/// The entry at `t`, where the surface faces along `outward`.
#[inline(always)]
fn entry<S: Space>(t: f64, outward: Precise<S>) -> Entry<S> {
    Some((t as f32, if t == 0.0 { Linear::zero() } else { outward.normalized().rounded() }))
}

/// The same as [`distance::cast`], for a ball against a ball or a capsule: a ray against a fatter one.
#[inline]
pub(super) fn cast_ball<S: ShapeSpace>(
    host: &Convex<'_, S>,
    center: Vect<S>,
    reach: f32,
    travel: Vect<S>,
    limit: f32,
) -> Cast<S> {
    let fatter = Convex { radius: host.radius + reach, ..*host };
    match (Ray::<S> { origin: center, travel }).convex(&fatter, limit) {
        Some((0.0, _)) => Cast::Touching,
        Some((fraction, normal)) if fraction <= limit => {
            Cast::Hit { fraction, point: center + travel * fraction - normal * reach, normal }
        }
        _ => Cast::Miss,
    }
}

impl<S: ShapeSpace> Ray<S> {
    #[inline(always)]
    fn convex(&self, convex: &Convex<'_, S>, limit: f32) -> Entry<S> {
        match convex.core {
            Core::Point => self.ball(0.0, convex.radius),
            Core::Segment { half_height } => self.capsule(half_height, convex.radius),
            Core::Ellipsoid { radii } => self.ellipsoid(radii),
            Core::Cylinder { half_height, radius } => self.frustum(half_height, radius, radius),
            Core::Cone { half_height, radius } => self.frustum(half_height, radius, 0.0),
            Core::Cuboid { half_extents } if convex.radius == 0.0 => self.cuboid(half_extents),
            Core::Hull(hull) if convex.radius == 0.0 => self.hull(hull, limit),
            _ => match distance::cast(
                convex,
                &Convex::sharp(Core::Point),
                &Pose::at(self.origin),
                self.travel,
                limit,
                0.0,
                Linear::zero(),
            ) {
                Cast::Miss => None,
                Cast::Touching => Some((0.0, Linear::zero())),
                Cast::Hit { fraction, normal, .. } => Some((fraction, normal)),
            },
        }
    }

    #[inline]
    fn half_space(&self, normal: Vect<S>) -> Entry<S> {
        let (height, closing) = (normal.dot(self.origin), -normal.dot(self.travel));
        if height <= 0.0 { Some((0.0, Linear::zero())) } else { (closing > 0.0).then_some((height / closing, normal)) }
    }

    /// A ball whose centre is at `height` on the y axis.
    #[inline]
    fn ball(&self, height: f32, radius: f32) -> Entry<S> {
        let origin = Precise::<S>::of(self.origin) - Precise::axis(1) * f64::from(height);
        let (travel, radius) = (Precise::<S>::of(self.travel), f64::from(radius));
        let t = first_root(travel.length_squared(), origin.dot(travel), origin.length_squared() - radius * radius)?;
        entry(t, origin + travel * t)
    }

    fn ellipsoid(&self, radii: Vect<S>) -> Entry<S> {
        let shrink = Precise::<S>::from_fn(|i| 1.0 / f64::from(radii[i]));
        let (origin, travel) = (Precise::of(self.origin).times(shrink), Precise::of(self.travel).times(shrink));
        let t = first_root(travel.length_squared(), origin.dot(travel), origin.length_squared() - 1.0)?;
        entry(t, (origin + travel * t).times(shrink))
    }

    /// The endless cylinder around a capsule is entered either on the capsule's side, or beyond the only cap that
    /// can be met first.
    #[inline]
    fn capsule(&self, half_height: f32, radius: f32) -> Entry<S> {
        let (origin, travel) = (across_y(Precise::<S>::of(self.origin)), across_y(Precise::<S>::of(self.travel)));
        let outside = origin.length_squared() - f64::from(radius) * f64::from(radius);
        let t = first_root(travel.length_squared(), origin.dot(travel), outside)?;
        let height = f64::from(self.origin[1]) + f64::from(self.travel[1]) * t;
        if height.abs() <= f64::from(half_height) {
            return entry(t, origin + travel * t);
        }
        self.ball(if height < 0.0 { -half_height } else { half_height }, radius)
    }

    /// A cylinder or a cone, with these radii at its bottom and its top.
    fn frustum(&self, half_height: f32, bottom: f32, top: f32) -> Entry<S> {
        let (origin, travel, half) =
            (Precise::<S>::of(self.origin), Precise::<S>::of(self.travel), f64::from(half_height));
        let (mut start, mut end) = (0.0, f64::INFINITY);
        if travel[1] != 0.0 {
            let [a, b] = [-half, half].map(|height| (height - origin[1]) / travel[1]);
            (start, end) = (at_least(at_most(a, b), 0.0), at_least(a, b));
        } else if origin[1].abs() > half {
            return None;
        }
        let (from, slope) = (origin + travel * start, f64::from(top - bottom) / (2.0 * half));
        let (radius, growth) = (f64::from(bottom) + slope * (from[1] + half), slope * travel[1]);
        let (offset, drift) = (across_y(from), across_y(travel));
        let t = first_root(
            drift.length_squared() - growth * growth,
            offset.dot(drift) - radius * growth,
            offset.length_squared() - radius * radius,
        )?;
        let side = (offset + drift * t).normalized() - Precise::axis(1) * slope;
        entry(start + t, if t == 0.0 { Precise::axis(1) * -travel[1] } else { side }).filter(|_| start + t <= end)
    }

    #[inline]
    fn cuboid(&self, half: Vect<S>) -> Entry<S> {
        let (mut start, mut end, mut entered) = (0.0, f32::INFINITY, None);
        for axis in 0..S::DIM {
            let speed = self.travel[axis].abs();
            let origin = if self.travel[axis] < 0.0 { -self.origin[axis] } else { self.origin[axis] };
            // Along a slab these are infinite, or on its boundary NaN, which both comparisons pass over.
            let (near, far) = ((-half[axis] - origin) / speed, (half[axis] - origin) / speed);
            entered = if near > start { Some(axis) } else { entered };
            (start, end) = (near.at_least(start), far.at_most(end));
        }
        let normal = |axis| Vect::<S>::axis(axis) * if self.travel[axis] < 0.0 { 1.0 } else { -1.0 };
        (start <= end).then(|| (start, entered.map_or(Linear::zero(), normal)))
    }

    #[inline]
    fn hull(&self, hull: &Hull<S>, limit: f32) -> Entry<S> {
        let (mut starts, mut ends, mut blocks) = ([0.0; LANES], [limit; LANES], [0; LANES]);
        for (index, block) in (0u32..).zip(&hull.plane_blocks) {
            let (heights, rises) = (dots(&block.normals, self.origin), dots(&block.normals, self.travel));
            for lane in 0..LANES {
                // Adding zero makes a ray along a plane count as leaving it: at once if outside, else never.
                let t = (block.offsets[lane] - heights[lane]) / (rises[lane] + 0.0);
                let (start, end) = if rises[lane] < 0.0 { (t, f32::INFINITY) } else { (0.0, t) };
                blocks[lane] = if start > starts[lane] { index } else { blocks[lane] };
                (starts[lane], ends[lane]) = (start.at_least(starts[lane]), end.at_most(ends[lane]));
            }
        }
        let start = starts.into_iter().fold(0.0, Real::at_least);
        if start > ends.into_iter().fold(limit, Real::at_most) {
            return None;
        }
        let lane = starts.iter().position(|&t| t == start)?;
        let normals = &hull.plane_blocks[blocks[lane] as usize].normals;
        Some((start, Linear::from_fn(|axis| if start == 0.0 { 0.0 } else { normals[axis][lane] })))
    }

    #[inline(never)]
    fn pieces(&self, target: &Geometry<S>, mut limit: f32) -> Entry<S> {
        let mut best = None;
        target.parts_along(
            || (Aabb::new(self.origin, self.origin), self.travel),
            limit,
            |part| {
                if let Part::Solid(Convex { core: Core::Hull(hull), .. }) = part
                    && let Some(entry) = self.hull(hull, limit)
                {
                    (limit, best) = (entry.0, Some(entry));
                }
                limit
            },
        );
        best
    }

    #[inline(never)]
    fn surface(&self, surface: &Surface<S>, limit: f32) -> Option<((f32, Vect<S>), u32)> {
        let against = |normal: Vect<S>| if normal.dot(self.travel) > 0.0 { -normal } else { normal };
        if S::DIM == 3
            && let Layout::Heightfield(field) = &surface.0
            && let Some((fraction, normal, cell)) = field.plumb(self.origin, self.travel, limit)
        {
            return Some(((fraction, against(normal)), cell));
        }
        let beam = Beam::new(Aabb::new(self.origin, self.origin), self.travel, surface.bounds());
        // Every facet is tested against the same segment, so that none is missed between two of them.
        let [first, last] = beam.span(surface.bounds());
        let reach = if self.travel == Linear::zero() { 0.0 } else { (2.0 * last).at_most(limit) };
        if first > last.at_most(reach) {
            return None;
        }
        let (end, mut best) = (self.origin + self.travel * reach, None::<((f32, Vect<S>), u32)>);
        surface.along(&beam, reach, &mut |index| {
            let facet = surface.facet(index);
            if let Some(fraction) = S::pierce(&facet, self.origin, end).map(|t| t * reach)
                && best.is_none_or(|((least, _), face)| (fraction, facet.face) < (least, face))
            {
                best = Some(((fraction, against(facet.normal)), facet.face));
            }
            best.map_or(reach, |((fraction, _), _)| fraction)
        });
        best
    }
}

/// How far along from `start` to `end` a chain's segment is met from its front.
pub(crate) fn pierce_segment<S: Space>(facet: &Facet<S>, start: Vect<S>, end: Vect<S>) -> Option<f32> {
    let [a, b, travel] =
        [facet.corners()[0], facet.corners()[1], end].map(|point| Precise::<S>::of(point) - Precise::of(start));
    // Each end is judged against the ray alone, so two segments agree about the point that they share.
    let (right, left) = (-travel.wedge(a), travel.wedge(b));
    let t = a.wedge(b) / (right + left);
    (right >= 0.0 && left >= 0.0 && (0.0..=1.0).contains(&t)).then_some(t.abs() as f32)
}
