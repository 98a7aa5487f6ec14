//! The impulses of an explosion.

use super::Query;
use crate::base::{BodyId, Dim, Error, MAX_VALUE, check, setters};
use crate::store::BodyType;
use scruff_broadphase::Classes;
use scruff_geom::limits::MIN_SIZE;
use scruff_geom::{Geometry, query};
use scruff_math::prelude::*;
use scruff_math::{Aabb, Ang, Pose, Vect};
use std::f32::consts::PI;

/// A blast, for [`World::explode`](crate::World::explode).
///
/// Each shape takes the impulse `strength × size × falloff`. Its size is that of its silhouette as seen from the blast,
/// but at most the blast's own. The falloff goes by the distance of its nearest point: it is 1 within `core`, and from
/// there falls in a straight line to 0 at `reach`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Explosion<D: Dim> {
    /// Where it is (m).
    pub center: D::Point,
    /// The distance at which it has died away (m).
    pub reach: f32,
    /// Its impulse on each unit of size (N s/m²; N s/m in 2D). A negative one pulls.
    pub strength: f32,
    /// The distance up to which it has its full strength (m); 0 by default.
    pub core: f32,
    /// Whether the solid shapes of static bodies shelter what is behind them; false by default.
    pub sheltering: bool,
}

impl<D: Dim> Explosion<D> {
    /// One that weakens all the way from its centre, and goes through walls.
    pub fn new(center: impl Into<D::Point>, reach: f32, strength: f32) -> Self {
        Self { center: center.into(), reach, strength, core: 0.0, sheltering: false }
    }

    setters!(core: f32, sheltering: bool);

    fn check(&self) -> Result<(), Error> {
        check::vector("center", D::vector_in(self.center))?;
        check::within("reach", self.reach, MIN_SIZE, MAX_VALUE)?;
        check::within("core", self.core, 0.0, self.reach)?;
        check::number("strength", self.strength).map(drop)
    }

    /// The impulse on a shape at `pose` from the centre, and where it acts.
    fn push(&self, geometry: &Geometry<D>, pose: &Pose<D>) -> Option<(Vect<D>, Vect<D>)> {
        let found = query::closest_point(geometry, pose, Vect::<D>::zero());
        let (nearest, distance) = (found.points[0], found.distance.at_least(0.0));
        (distance < self.reach).then_some(())?;
        let falloff = if distance <= self.core { 1.0 } else { (self.reach - distance) / (self.reach - self.core) };
        // A blast that is far away pushes through a shape's middle, and one that is near it pushes square on its
        // surface.
        let middle = geometry.mass_properties(1.0).center;
        let (lever, span) = (pose.transform(middle) - nearest, distance + geometry.reach(middle));
        let direction = (lever / span - found.normal).normalized_or(-found.normal);
        let own_size = if D::DIM == 2 { 2.0 * self.reach } else { PI * self.reach * self.reach };
        let size = geometry.silhouette(pose.rotation.unrotate(direction)).at_most(own_size);
        Some((direction * (self.strength * falloff * size), nearest + lever * (distance / span)))
    }
}

/// What an explosion did to one body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Push<D: Dim> {
    /// The body, which is dynamic or a character's.
    pub body: BodyId,
    /// The sum of the impulses on its shapes (N s).
    pub impulse: D::Point,
    /// Their moment about its centre of mass (N m s).
    pub angular_impulse: D::Spin,
}

impl<D: Dim, F: Fn(u32) -> bool> Query<'_, D, F> {
    /// In the order of the bodies' ids.
    pub fn pushes(&self, explosion: &Explosion<D>) -> Result<Vec<Push<D>>, Error> {
        explosion.check()?;
        let (center, mut blows) = (D::vector_in(explosion.center), Vec::new());
        self.visit_near(center, &Aabb::default().grown(explosion.reach), |shape, geometry, pose| {
            let body = self.store.shape(shape).body;
            let push = (self.solver.params(body).dynamic > 0.0).then(|| explosion.push(geometry, pose)).flatten();
            if let Some((impulse, point)) =
                push.filter(|&(_, point)| !explosion.sheltering || !self.is_sheltered(center, point))
            {
                blows.push((
                    body,
                    shape,
                    impulse,
                    D::cross(point - self.solver.body(body).center_from(center), impulse),
                ));
            }
        });
        // The order of a sum reaches its last bit.
        blows.sort_unstable_by_key(|&(body, shape, ..)| (body, shape));
        let sum = |own: &[(u32, u32, Vect<D>, Ang<D>)]| {
            let (impulse, moment) =
                own.iter().fold((Vect::<D>::zero(), Ang::<D>::zero()), |sum, blow| (sum.0 + blow.2, sum.1 + blow.3));
            Push { body: self.store.body_id(own[0].0), impulse: impulse.into(), angular_impulse: D::spin_out(moment) }
        };
        Ok(blows.chunk_by(|a, b| a.0 == b.0).map(sum).collect())
    }

    /// Whether a static solid lies on the way from `center` by `travel`. One that the blast lies on or in does not
    /// count.
    fn is_sheltered(&self, center: Vect<D>, travel: Vect<D>) -> bool {
        let is_wall = |shape: u32| {
            let record = self.store.shape(shape);
            record.spec.is_solid() && self.store.body(record.body).spec.body_type == BodyType::Static
        };
        let (slop, mut is_sheltered) = (self.store.settings().slop_in_force(), false);
        self.broadphase.cast(self.simd, center, Linear::zero(), travel, Classes::STATIC, &mut |shape| {
            let (geometry, pose) = self.store.placed(self.solver, shape, center);
            let hit =
                is_wall(shape).then(|| query::cast_ray(geometry, &pose, Vect::<D>::zero(), travel, 1.0)).flatten();
            is_sheltered |= hit.is_some_and(|hit| hit.fraction * travel.length() > slop);
            if is_sheltered { -1.0 } else { 1.0 }
        });
        is_sheltered
    }
}
