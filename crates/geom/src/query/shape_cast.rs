//! A shape moving in a line.

use super::nearest::between_half_spaces;
use super::parts::{Part, above_half_space};
use super::ray::cast_ball;
use super::{Hit, is_sound, is_sound_pose};
use crate::convex::{Convex, Core};
use crate::distance::{self, Abreast, Cast, Separation};
use crate::{Geometry, ShapeSpace};
use scruff_math::prelude::*;
use scruff_math::{Pose, Vect};

/// The sine of the shallowest angle at which a shape that is touching counts as moving in. A shape that slides
/// along the normal of its last hit must not be stopped by that normal's error.
pub const LEAST_APPROACH: f32 = 1e-4;

pub(crate) fn cast_shape<S: ShapeSpace>(
    shape: &Geometry<S>,
    pose: &Pose<S>,
    travel: Vect<S>,
    target: &Geometry<S>,
    target_pose: &Pose<S>,
    max_fraction: f32,
    gap: f32,
) -> Option<Hit<S>> {
    if let Some(guest @ Convex { core: Core::Point, .. }) = shape.as_convex()
        && let Some(host @ Convex { core: Core::Point, .. }) = target.as_convex()
    {
        // Two balls need no change of axes, which would cost more than the cast.
        let start = Pose::<S>::at(pose.position - target_pose.position);
        let (limit, gap) = checked(&start, travel, max_fraction, gap)?;
        let (hit, _) = cast_part(&Part::Solid(host), &guest, &start, travel, limit, gap)?;
        return Some(Hit { point: hit.point + target_pose.position, ..hit });
    }
    if shape.rank() > target.rank() {
        // Seen from the shape, the target comes the other way.
        let (hit, (face, distance)) = cast_guest(shape, pose, target, target_pose, -travel, max_fraction, gap)?;
        let point = hit.point + travel * hit.fraction + hit.normal * distance;
        return Some(Hit { fraction: hit.fraction, point, normal: -hit.normal, face });
    }
    cast_guest(target, target_pose, shape, pose, travel, max_fraction, gap).map(|(hit, _)| hit)
}

/// The greatest fraction and the gap within their ranges, if the cast makes sense.
#[inline]
fn checked<S: Space>(pose: &Pose<S>, travel: Vect<S>, max_fraction: f32, gap: f32) -> Option<(f32, f32)> {
    let is_sensible = is_sound_pose(pose) && is_sound(travel) && max_fraction >= 0.0 && gap.is_finite();
    is_sensible.then(|| (max_fraction.at_most(f32::MAX), gap.at_least(0.0)))
}

/// The hit on `host`, with the guest's face and its distance then.
fn cast_guest<S: ShapeSpace>(
    host: &Geometry<S>,
    host_pose: &Pose<S>,
    guest: &Geometry<S>,
    guest_pose: &Pose<S>,
    travel: Vect<S>,
    max_fraction: f32,
    gap: f32,
) -> Option<(Hit<S>, (u32, f32))> {
    let (pose, travel) = (host_pose.localize(guest_pose), host_pose.rotation.unrotate(travel));
    let (mut limit, gap) = checked(&pose, travel, max_fraction, gap)?;
    let planes = between_half_spaces(host, guest, &pose).and_then(|start| towards_plane(&start, travel, limit, gap));
    let mut best = planes.map(|(hit, distance)| (hit, (0, distance)));
    let host_path = || (host.bounds(&pose.inverse()).grown(gap), pose.rotation.unrotate(-travel));
    guest.parts_along(host_path, limit, |guest_part| {
        let Ok(convex) = guest_part.convex() else { return limit };
        host.parts_along(
            || (convex.bounds(&pose).grown(gap), travel),
            limit,
            |part| {
                if let Some((hit, distance)) = cast_part(&part, &convex, &pose, travel, limit, gap)
                    && (best.is_none() || hit.fraction < limit)
                {
                    limit = hit.fraction;
                    best = Some((Hit { face: part.face(), ..hit }, (guest_part.face(), distance)));
                }
                limit
            },
        );
        limit
    });
    best.map(|(hit, guest)| (hit.placed(host_pose), guest))
}

/// The hit on `part`, and the distance between the two then.
#[inline]
fn cast_part<S: ShapeSpace>(
    part: &Part<'_, S>,
    guest: &Convex<'_, S>,
    pose: &Pose<S>,
    travel: Vect<S>,
    limit: f32,
    gap: f32,
) -> Option<(Hit<S>, f32)> {
    let convex = match part.convex() {
        Ok(convex) => convex,
        Err(normal) => return towards_plane(&above_half_space(normal, guest, pose), travel, limit, gap),
    };
    if S::DIM == 2 && part.is_seen_from_behind(pose.transform(guest.core.center())) {
        return None;
    }
    let abreast = Abreast::of(&convex, guest, pose);
    let [host, mover] = abreast.as_ref().map_or([convex, *guest], |(_, simpler)| *simpler);
    let cast = match (host.core, mover.core) {
        (Core::Point | Core::Segment { .. }, Core::Point) => {
            cast_ball(&host, pose.position, mover.radius + gap, travel, limit)
        }
        _ => distance::cast(&convex, guest, pose, travel, limit, gap, part.normal_towards(pose.position)),
    };
    match cast {
        Cast::Miss => None,
        Cast::Hit { fraction, point, normal } => {
            let shift = abreast.map(|(abreast, _)| abreast.shift::<S>(pose.position + travel * fraction));
            Some((Hit { fraction, point: point + shift.unwrap_or_default(), normal, face: 0 }, gap))
        }
        Cast::Touching => at_start(&part.separation(guest, pose, f32::MAX), travel),
    }
}

fn at_start<S: Space>(start: &Separation<S>, travel: Vect<S>) -> Option<(Hit<S>, f32)> {
    let hit = Hit::at_start(start.points[0], start.normal, 0);
    (-start.normal.dot(travel) > LEAST_APPROACH * travel.length()).then_some((hit, start.distance))
}

fn towards_plane<S: Space>(start: &Separation<S>, travel: Vect<S>, limit: f32, gap: f32) -> Option<(Hit<S>, f32)> {
    if start.distance <= gap {
        return at_start(start, travel);
    }
    let closing = -start.normal.dot(travel);
    let fraction = (start.distance - gap) / closing;
    let point = start.points[1] + travel * fraction - start.normal * gap;
    let hits = closing > 1e-6 * travel.length() && fraction <= limit;
    hits.then_some((Hit { fraction, point, normal: start.normal, face: 0 }, gap))
}
