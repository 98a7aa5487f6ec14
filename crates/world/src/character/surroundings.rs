//! The world as one character meets it. Points and offsets are measured from where its origin is now.

use super::nearby::Nearby;
use super::walk::Walk;
use crate::base::{CHARACTER_SKIN_SLOPS, Dim, ONE_WAY_COSINE, ShapeId};
use crate::edit::View;
use crate::query::horizon;
use crate::store::{CharacterRecord, Footing, Store};
use scruff_broadphase::Classes;
use scruff_filter::Interaction;
use scruff_geom::Geometry;
use scruff_geom::query;
use scruff_math::prelude::*;
use scruff_math::{Aabb, Pose, Simd, Vect};

#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a, D: Dim> {
    pub view: View<'a, D>,
    pub simd: Simd,
    pub character: &'a CharacterRecord<D>,
    pub geometry: &'a Geometry<D>,
    pub origin: Vect<D>,
    /// Its shape's pose, measured from `origin`.
    pub pose: Pose<D>,
    /// The gap that it keeps. Casts look for half as much, so that the seams of a floor or wall never catch it.
    pub skin: f32,
    /// A body that is no obstacle for now.
    pub ignored: Option<u32>,
    /// The shapes that pre listeners have let this move through.
    pub passed: &'a [u32],
    /// Whether they have it pass through any shape that it is paired with.
    pub ignores_any: bool,
    pub nearby: Option<&'a Nearby<D>>,
    /// The time that the move stands for.
    pub dt: f32,
    /// Whether the solver has just moved the other bodies, and the character has not been carried or shoved yet.
    pub after_step: bool,
}

/// Where a character meets a shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch<D: Dim> {
    pub shape: u32,
    /// Where the character then is.
    pub offset: Vect<D>,
    pub point: Vect<D>,
    /// Towards the character.
    pub normal: Vect<D>,
    pub face: u32,
}

/// The gap that characters keep.
pub(super) fn skin<D: Dim>(store: &Store<D>) -> f32 {
    CHARACTER_SKIN_SLOPS * store.settings().slop_in_force()
}

/// The least and greatest height of a shape along `up`.
pub(super) fn span<D: Dim>(geometry: &Geometry<D>, pose: &Pose<D>, up: Vect<D>) -> [f32; 2] {
    let upright = Pose::new(Linear::zero(), D::rotation_between(up, Linear::axis(1)));
    let bounds = geometry.bounds(&(upright * *pose));
    [bounds.min[1], bounds.max[1]]
}

impl<'a, D: Dim> Surroundings<'a, D> {
    pub fn of(view: View<'a, D>, simd: Simd, index: u32) -> Self {
        let character = view.store.character(index);
        let origin = view.solver.body(character.body).pose.position;
        let (geometry, pose) = view.store.placed(view.solver, character.shape, origin);
        let ignores_any = view.pairs.of_shape(character.shape).any(|pair| view.pairs.state(pair).ignored);
        let (skin, dt) = (skin(view.store), view.store.last_dt());
        Self {
            view,
            simd,
            character,
            geometry,
            origin,
            pose,
            skin,
            ignored: None,
            passed: &[],
            ignores_any,
            nearby: None,
            dt,
            after_step: false,
        }
    }

    /// The height of its lowest point.
    pub fn feet(&self) -> f32 {
        span(self.geometry, &self.pose, self.character.spec.up)[0]
    }

    pub fn is_dynamic(&self, shape: u32) -> bool {
        self.view.trackers[self.view.store.shape(shape).body].dynamic
    }

    fn pose_at(&self, offset: Vect<D>) -> Pose<D> {
        Pose::new(self.pose.position + offset, self.pose.rotation)
    }

    pub fn bounds_at(&self, offset: Vect<D>) -> Aabb<D> {
        self.geometry.bounds(&self.pose_at(offset)).grown(self.skin).shifted(self.origin)
    }

    pub fn is_obstacle(&self, shape: u32) -> bool {
        let body = self.view.store.shape(shape).body;
        self.ignored != Some(body)
            && !self.passed.contains(&shape)
            && !self.is_left_to_solver(shape)
            && self.view.store.meets([self.character.shape, shape]) == Some(Interaction::Collision)
            && !self.view.store.joint_forbids([self.character.body, body])
    }

    /// The first obstacle on the way, with the character stopped its skin short of it. If it is nearer than that
    /// already, the fraction is negative and the touch's offset is the walk's.
    pub fn cast(&self, walk: &Walk<D>, travel: Vect<D>) -> Option<(f32, Touch<D>)> {
        let (from, length) = (walk.offset, travel.length());
        if length < 1e-4 * self.skin {
            return None;
        }
        // Looking a little beyond the end keeps a slow character from creeping into its skin.
        let (gap, stretch) = (0.5 * self.skin, 1.0 + self.skin / length);
        let (pose, reach) = (self.pose_at(from), travel * stretch);
        let (mut limit, mut first) = (1.0, None::<(f32, Touch<D>)>);
        self.visit_obstacles(from, reach, gap, &mut |shape| {
            let (target, target_pose) = self.view.store.placed(self.view.solver, shape, self.origin);
            if !walk.shoved.contains(&Some(self.view.store.shape(shape).body))
                && let Some(hit) = query::cast_shape(self.geometry, &pose, reach, target, &target_pose, limit, gap)
                && first.is_none_or(|(least, first)| (hit.fraction, shape) < (least, first.shape))
            {
                let touch = Touch { shape, offset: from, point: hit.point, normal: hit.normal, face: hit.face };
                if self.is_held_by(&touch) {
                    limit = horizon(self.view.store.settings(), hit.fraction, reach);
                    first = Some((hit.fraction, touch));
                }
            }
            limit
        });
        let (least, touch) = first?;
        let fraction = least * stretch - gap / (-touch.normal.dot(travel)).at_least(1e-6 * length);
        (fraction < 1.0).then(|| (fraction, Touch { offset: from + travel * fraction.at_least(0.0), ..touch }))
    }

    /// The solver has seen to the dynamic bodies in a step. Only its ground must still be kept to the skin.
    fn is_left_to_solver(&self, shape: u32) -> bool {
        self.after_step
            && self.is_dynamic(shape)
            && self.view.store.ground_body(self.character) != Some(self.view.store.shape(shape).body)
    }

    /// Of the obstacles within `reach` that hold it and that `counts`, the one that it is nearest to or deepest in,
    /// with its distance.
    pub fn nearest(&self, offset: Vect<D>, reach: f32, counts: impl Fn(&Touch<D>) -> bool) -> Option<(f32, Touch<D>)> {
        self.nearest_of_all(offset, reach, |touch| counts(touch) && self.is_held_by(touch))
    }

    fn nearest_of_all(
        &self,
        offset: Vect<D>,
        reach: f32,
        counts: impl Fn(&Touch<D>) -> bool,
    ) -> Option<(f32, Touch<D>)> {
        let mut best = None::<(f32, Touch<D>)>;
        self.visit_obstacles(offset, Linear::zero(), reach, &mut |shape| {
            if let Some((distance, touch)) = self.distance_to(shape, offset, reach)
                && best.is_none_or(|(least, best)| (distance, shape) < (least, best.shape))
                && counts(&touch)
            {
                best = Some((distance, touch));
            }
            1.0
        });
        best
    }

    /// How deep it would be in its obstacles, but for those that are one-way.
    pub fn depth_at(&self, offset: Vect<D>) -> f32 {
        let is_solid = |touch: &Touch<D>| self.view.store.shape(touch.shape).spec.one_way().is_none();
        self.nearest(offset, 0.0, is_solid).map_or(0.0, |(distance, _)| -distance)
    }

    /// Whether an obstacle near it moved in the last step.
    pub fn is_disturbed(&self) -> bool {
        let mut found = false;
        self.view.broadphase.query(self.simd, &self.bounds_at(Linear::zero()), Classes::ALL, &mut |shape| {
            let body = self.view.solver.body(self.view.store.shape(shape).body);
            found = (body.travel, body.turn) != Default::default() && self.is_obstacle(shape);
            !found
        });
        found
    }

    /// The one-way shape at its feet, unless it has sunk too deep in one to be caught again.
    pub fn platform_level_with(&self, offset: Vect<D>) -> Option<ShapeId> {
        let (store, up) = (self.view.store, self.character.spec.up);
        let ankle = self.feet() + offset.dot(up) + store.shape(self.character.shape).inner_radius;
        let is_platform =
            |touch: &Touch<D>| store.shape(touch.shape).spec.one_way().is_some() && touch.point.dot(up) < ankle;
        let (distance, touch) = self.nearest_of_all(offset, 4.0 * self.skin, is_platform)?;
        (distance > -2.0 * self.skin).then(|| store.shape_id(touch.shape))
    }

    pub fn distance_to(&self, shape: u32, offset: Vect<D>, reach: f32) -> Option<(f32, Touch<D>)> {
        let (target, pose) = self.view.store.placed(self.view.solver, shape, self.origin);
        let found = query::closest(target, &pose, self.geometry, &self.pose_at(offset), reach)?;
        Some((found.distance, Touch { shape, offset, point: found.points[0], normal: found.normal, face: found.face }))
    }

    /// Whether a pre listener does not have it pass. A one-way shape holds a character that is not sunk in it, and
    /// meets it from its solid side.
    fn is_held_by(&self, touch: &Touch<D>) -> bool {
        let (shape, pairs) = (self.view.store.shape(touch.shape), self.view.pairs);
        if self.ignores_any
            && pairs.find([self.character.shape, touch.shape]).is_some_and(|pair| pairs.state(pair).ignored)
        {
            return false;
        }
        let Some(local_up) = shape.spec.one_way() else { return true };
        let body = self.view.solver.body(shape.body);
        let up = body.pose.rotation.rotate(local_up);
        let came = body.travel + D::spin_cross(body.turn, touch.point - body.center_from(self.origin));
        let allowance = self.skin + if self.after_step { came.dot(up).at_least(0.0) } else { 0.0 };
        let above_point = span(self.geometry, &self.pose, up)[0] - touch.point.dot(up);
        if touch.normal.dot(up) <= ONE_WAY_COSINE
            || (self.character.dropping.is_some() && above_point < 4.0 * self.skin)
            || self.distance_to(touch.shape, touch.offset, 0.0).is_some_and(|(distance, _)| distance < -allowance)
        {
            return false;
        }
        // On its way through one tile, a round character must not land on the corner of the next.
        let is_over = || {
            let (target, pose) = self.view.store.placed(self.view.solver, touch.shape, self.origin);
            let center = self.pose_at(touch.offset).position;
            let depth = (center - touch.point).length() + 2.0 * self.view.store.shape(self.character.shape).reach;
            query::cast_ray(target, &pose, center, up * -depth, 1.0).is_some()
        };
        self.character.footing.is_some() || above_point + touch.offset.dot(up) >= -allowance || is_over()
    }

    pub fn is_ground(&self, touch: &Touch<D>) -> bool {
        self.character.spec.is_walkable(touch.normal) && !self.is_debris(touch.shape)
    }

    /// The footing that a touch gives, if any. On the edge of a step the touch is steep, so the step's top decides.
    pub fn footing_on(&self, touch: &Touch<D>) -> Option<Footing<D>> {
        let (spec, arm) = (&self.character.spec, touch.point - touch.offset);
        let footing = |normal, face| Footing { shape: self.view.store.shape_id(touch.shape), arm, normal, face };
        if self.is_ground(touch) {
            return Some(footing(touch.normal, touch.face));
        }
        if touch.normal.dot(spec.up) <= 0.0
            || self.is_debris(touch.shape)
            || arm.dot(spec.up) - self.feet() > spec.step_height
        {
            return None;
        }
        let inward = spec.horizontal(-touch.normal).normalized_or(Linear::zero());
        let start = touch.point + (inward + spec.up * 2.0) * self.skin;
        let (target, pose) = self.view.store.placed(self.view.solver, touch.shape, self.origin);
        let top = query::cast_ray(target, &pose, start, spec.up * (-4.0 * self.skin), 1.0)?;
        (top.fraction > 0.0 && spec.is_walkable(top.normal)).then(|| footing(top.normal, top.face))
    }
}
