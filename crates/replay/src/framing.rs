//! What is in view, in a picture and in a page: the action, with its surroundings, and large enough to see.

use crate::meshes::{Form, Meshes};
use crate::moment::{Moment, Pose};
use scruff_math::prelude::*;
use scruff_math::{Aabb, D3, Quat, Vec3};
use scruff_world::BodyType;
use std::collections::HashSet;
use std::f32::consts::PI;

pub(crate) type Bounds = Aabb<D3>;

/// How far the eye is turned about the upward axis in 3D, and raised above the horizon (rad).
pub(crate) const ANGLES: [f32; 2] = [0.56, 0.42];

/// The bodies that matter at one moment, and the place in which they are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Framing {
    /// Around what can move, but for bodies that have strayed from the rest. `None` if nothing can.
    pub action: Option<Bounds>,
    /// Around that, and the static shapes near it.
    setting: Bounds,
    /// The width of a view in which the largest body that can move is seen well.
    span: f32,
    /// The share of that along each axis: a screen is wider than it is high, and a view in 3D is oblique.
    proportions: Vec3,
}

/// What to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct View {
    pub bounds: Bounds,
    /// The part that matters most, on which a small screen closes in.
    pub subject: Bounds,
}

/// A body that can move.
struct Mover {
    bounds: Bounds,
    is_awake: bool,
    /// It is free, and far below every static shape.
    has_fallen: bool,
}

impl Framing {
    pub fn of(moment: &Moment, meshes: &Meshes) -> Self {
        let metre = moment.length_unit;
        let (mut moving, mut fixed, mut planes) = (vec![None; moment.bodies.len()], Vec::new(), Vec::new());
        for shape in &moment.shapes {
            let (mesh, body) = (meshes.get(shape.mesh), &moment.bodies[shape.body]);
            let pose = body.pose * shape.pose;
            match mesh.bounds(shape.scale, &pose) {
                _ if mesh.form == Form::Plane => planes.push(pose),
                bounds if body.body_type == BodyType::Static => fixed.push(bounds),
                bounds => moving[shape.body] = union(moving[shape.body].into_iter().chain([bounds])),
            }
        }
        let size = moving.iter().flatten().map(width).fold(0.0, Real::at_least);
        let span = (60.0 * size).at_most(16.0 * metre + 5.0 * size);

        let joined: HashSet<_> = moment.joints.iter().flat_map(|joint| joint.bodies).collect();
        let height = |bounds: &Bounds, side: f32| {
            bounds.center().dot(moment.up) + side * bounds.half_extents().dot(moment.up.abs())
        };
        let has_ground = planes.iter().any(|plane| plane.rotation.rotate(Vec3::axis(1)).dot(moment.up) > 0.1);
        let lowest = fixed.iter().map(|bounds| height(bounds, -1.0)).reduce(Real::at_most).filter(|_| !has_ground);
        let movers = moving.iter().zip(&moment.bodies).filter_map(|(&bounds, body)| {
            let is_below =
                lowest.is_some_and(|lowest| bounds.is_some_and(|own| height(&own, 1.0) < lowest - 0.2 * span));
            Some(Mover { bounds: bounds?, is_awake: !body.asleep, has_fallen: is_below && !joined.contains(&body.id) })
        });

        let action = cluster(movers.collect(), span);
        // A joint may hang from a body that has no shapes.
        fixed.extend(moment.joints.iter().flat_map(|joint| joint.path).map(|point| Aabb::new(point, point)));
        let setting = match action {
            Some(action) => surroundings(action, &fixed, &planes, span),
            None => union(fixed).unwrap_or(Aabb::around(Vec3::zero(), Vec3::splat(metre))),
        };
        let proportions = (Vec3::splat(1.0) - moment.up.abs() * 0.45) * if moment.dimensions == 2 { 1.0 } else { 0.7 };
        Self { action, setting, span, proportions }
    }

    /// That of a run which has had both. A moment at which nothing can move counts only if there is no other.
    pub fn joined(self, later: Self) -> Self {
        match (self.action, later.action) {
            (Some(_), None) => self,
            (None, Some(_)) => later,
            _ => Self { setting: self.setting.union(&later.setting), span: self.span.at_least(later.span), ..later },
        }
    }

    /// What to show when this is the action.
    pub fn view(&self, action: Option<Bounds>) -> View {
        action.map_or(View { bounds: self.setting, subject: self.setting }, |action| self.window(action, self.span))
    }

    /// What to show of some shapes that matter most, given each one's bounds and whether it is static. A vast static
    /// one is only the setting of the others.
    pub fn close_up(&self, shapes: impl IntoIterator<Item = (Bounds, bool)>) -> Option<View> {
        let most = 0.6 * self.span;
        let shapes = shapes.into_iter().filter(|(bounds, is_static)| !is_static || width(bounds) <= most);
        let shapes: Vec<_> = shapes.map(|(bounds, _)| bounds).collect();
        let size = shapes.iter().map(width).fold(0.0, Real::at_least);
        Some(self.window(union(shapes)?, most.at_most(30.0 * size)))
    }

    /// The whole setting if it is not much wider than `span`. Otherwise a part that slides along with `subject`.
    fn window(&self, subject: Bounds, span: f32) -> View {
        let is_stray = !self.setting.contains(&subject);
        let whole = if is_stray { self.setting.union(&subject.grown(0.1 * span)) } else { self.setting };
        let (all, usual) = (whole.half_extents(), self.proportions * (0.5 * span));
        let fits = (all - usual * 2.0).greatest() <= 0.0;
        let half = if fits { all } else { all.min(usual.max(subject.half_extents() * 1.25)) };
        let (center, low, high) = (subject.center(), whole.min + half, whole.max - half);
        // Taken from `whole` itself where it fits, so that rounding does not make a still view tremble.
        let side = |ends: Vec3, sign: f32| {
            let slid = center.max(low).min(high) + half * sign;
            Vec3::from_fn(|axis| if half[axis] == all[axis] { ends[axis] } else { slid[axis] })
        };
        View { bounds: Aabb::new(side(whole.min, -1.0), side(whole.max, 1.0)), subject }
    }
}

/// Starts from a body in the thick of things, and takes in each that is not far from those it has.
fn cluster(mut movers: Vec<Mover>, span: f32) -> Option<Bounds> {
    let rank = |mover: &Mover| (mover.has_fallen, !mover.is_awake);
    let best = movers.iter().map(rank).min()?;
    let seeds: Vec<_> = movers.iter().filter(|mover| rank(mover) == best).map(|mover| mover.bounds).collect();
    let median = Vec3::from_fn(|axis| {
        let mut places: Vec<f32> = seeds.iter().map(|bounds| bounds.center()[axis]).collect();
        *places.select_nth_unstable_by(seeds.len() / 2, f32::total_cmp).1
    });
    // The bits of floats that are not negative sort as the floats do.
    let distance = |bounds: &Bounds, point: Vec3| (bounds.center() - point).length_squared().to_bits();
    let mut action = seeds.into_iter().min_by_key(|bounds| distance(bounds, median))?;
    let center = action.center();
    movers.sort_by_cached_key(|mover| distance(&mover.bounds, center));
    for Mover { bounds, has_fallen, .. } in movers {
        let gap = if has_fallen && !best.0 { 0.1 * span } else { (2.0 * span).at_least(width(&action)) };
        if action.grown(gap).overlaps(&bounds) {
            action = action.union(&bounds);
        }
    }
    Some(action)
}

/// The action, and the static shapes near it. Of a vast one, only the nearest part counts.
fn surroundings(action: Bounds, fixed: &[Bounds], planes: &[Pose], span: f32) -> Bounds {
    let size = 0.5 * width(&action);
    let (near, close) = (action.grown(size + 0.6 * span), action.grown(0.2 * size + 0.1 * span));
    let parts = fixed.iter().filter_map(|bounds| {
        let limit = if near.contains(bounds) { near } else { close };
        bounds.overlaps(&limit).then(|| Aabb::new(bounds.min.max(limit.min), bounds.max.min(limit.max)))
    });
    let ground = planes.iter().filter_map(|plane| {
        let foot = plane.transform(plane.untransform(action.center()).times(Vec3::new(1.0, 0.0, 1.0)));
        near.contains_point(foot).then(|| Aabb::around(foot, Vec3::splat(0.03 * span)))
    });
    parts.chain(ground).fold(action.grown(0.03 * span), |all, part| all.union(&part))
}

/// Turns y to `up`. Where y points down, as on a screen, x still points to the right.
pub(crate) fn upright(up: Vec3) -> Quat {
    if up[1] < -0.5 {
        return Quat::between(-Vec3::axis(1), up) * Quat::from_scaled_axis(Vec3::axis(0) * PI);
    }
    Quat::between(Vec3::axis(1), up)
}

fn width(bounds: &Bounds) -> f32 {
    2.0 * bounds.half_extents().greatest()
}

fn union(all: impl IntoIterator<Item = Bounds>) -> Option<Bounds> {
    all.into_iter().reduce(|all, one| all.union(&one))
}
