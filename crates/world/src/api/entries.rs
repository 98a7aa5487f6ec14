//! The heavy calls, compiled once for each dimension in this crate.
//!
//! A generic function is compiled by the crate that uses it, so a user's debug build would run the engine
//! unoptimised, hundreds of times slower. Calls through this table run as this crate was built.

use super::draw::DebugDraw;
use super::listen::Handler;
use super::query_filter::QueryFilter;
use super::ragdoll_builder::Ragdoll;
use super::world::World;
use crate::base::{BodyId, CharacterId, CompoundId, Dim, Error, Interactor, JointId, ShapeId, VehicleId};
use crate::character::{Character, Movement, add_character, reshape_character};
use crate::edit::{Body, Compound, Joint, Shape};
use crate::events::Arbiter;
use crate::parts::Parts;
use crate::query::{Explosion, FaceHit, Hit, Nearest, Push, submerged_fraction};
use crate::step::StepReport;
use crate::store::{BodySpec, CharacterSpec, Controls, JointPlan, Separation, ShapeSpec, Vehicle};
use scruff_geom::query::BoxTest;
use scruff_geom::{Geometry, TerrainEdit};
use scruff_math::{Pose, Vect};

type Poses<D> = [crate::base::Pose<D>];

/// Makes a table with a pointer to each of these functions.
macro_rules! entries {
    ($($(#[$attribute:meta])* fn $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $output:ty)? $body:block)*) => {
        #[doc(hidden)]
        pub struct Entries<D: Dim> {
            $($(#[$attribute])* pub(super) $name: fn($($type),*) $(-> $output)?,)*
        }

        impl<D: Dim> Entries<D> {
            pub(crate) const ALL: Self = Self { $($(#[$attribute])* $name: |$($argument),*| $body,)* };
        }
    };
}

entries! {
    fn step(world: &mut World<D>, dt: f32, handler: Option<&mut dyn Handler<D>>) -> StepReport {
        world.run_step(dt, handler)
    }

    fn add_body(parts: &mut Parts<D>, body: Body<D>) -> Result<BodyId, Error> {
        parts.editor().add_body(body)
    }
    fn add_shape(parts: &mut Parts<D>, body: BodyId, shape: Shape<D>) -> Result<ShapeId, Error> {
        parts.editor().add_shape(body, shape)
    }
    fn add_joint(parts: &mut Parts<D>, joint: Joint<D>) -> Result<JointId, Error> {
        parts.editor().add_joint(joint)
    }
    fn add_compound(parts: &mut Parts<D>, compound: Compound<D>) -> Result<CompoundId, Error> {
        parts.editor().add_compound(compound)
    }
    fn remove_body(parts: &mut Parts<D>, body: u32) {
        parts.editor().remove_body(body)
    }
    fn remove_shape(parts: &mut Parts<D>, shape: u32) {
        parts.editor().remove_shape(shape)
    }
    fn remove_joint(parts: &mut Parts<D>, joint: u32) {
        parts.editor().remove_joint(joint)
    }
    fn remove_compound(parts: &mut Parts<D>, compound: u32) {
        parts.editor().remove_compound(compound)
    }
    fn copy_compound(parts: &mut Parts<D>, compound: u32) -> Result<CompoundId, Error> {
        parts.editor().copy_compound(compound)
    }
    fn transform_compound(parts: &mut Parts<D>, compound: u32, pivot: Vect<D>, motion: Pose<D>) -> Result<(), Error> {
        parts.editor().transform_compound(compound, pivot, motion)
    }
    fn break_apart(parts: &mut Parts<D>, compound: u32) {
        parts.editor().break_apart(compound)
    }
    fn change_body(parts: &mut Parts<D>, body: u32, spec: BodySpec<D>) -> Result<(), Error> {
        parts.editor().change_body(body, spec)
    }
    fn change_shape(parts: &mut Parts<D>, shape: u32, spec: ShapeSpec<D>) -> Result<(), Error> {
        parts.editor().change_shape(shape, None, spec)
    }
    fn set_geometry(parts: &mut Parts<D>, shape: u32, geometry: Geometry<D>) -> Result<(), Error> {
        parts.editor().set_geometry(shape, geometry)
    }
    fn edit_terrain(parts: &mut Parts<D>, shape: u32, edit: TerrainEdit) -> Result<(), Error> {
        parts.editor().edit_terrain(shape, edit)
    }
    fn split_off(parts: &mut Parts<D>, body: u32, shapes: &[ShapeId]) -> Result<BodyId, Error> {
        parts.editor().split_off(body, shapes)
    }
    fn set_body_enabled(parts: &mut Parts<D>, body: u32, enabled: bool) {
        parts.editor().set_body_enabled(body, enabled)
    }
    fn set_shape_enabled(parts: &mut Parts<D>, shape: u32, enabled: bool) {
        parts.editor().set_shape_enabled(shape, enabled)
    }
    fn set_joint_enabled(parts: &mut Parts<D>, joint: u32, enabled: bool) {
        parts.editor().set_joint_enabled(joint, enabled)
    }
    fn explode(world: &mut World<D>, explosion: &Explosion<D>, filter: &QueryFilter<D>) -> Result<Vec<Push<D>>, Error> {
        world.set_off(explosion, filter)
    }
    fn change_joint(parts: &mut Parts<D>, joint: u32, plan: JointPlan<D>) -> Result<(), Error> {
        parts.editor().change_joint(joint, plan)
    }
    fn teleport(parts: &mut Parts<D>, body: u32, pose: Pose<D>) {
        parts.editor().teleport(body, pose)
    }
    fn wake(parts: &mut Parts<D>, body: u32) {
        parts.editor().wake(body)
    }
    fn shift_origin(parts: &mut Parts<D>, origin: Vect<D>) -> Result<(), Error> {
        parts.editor().shift_origin(origin)
    }

    fn copy_parts(parts: &mut Parts<D>, source: &Parts<D>) {
        parts.clone_from(source)
    }
    #[cfg(feature = "serde")]
    fn to_bytes(parts: &Parts<D>) -> Vec<u8> {
        crate::save::write(parts)
    }
    #[cfg(feature = "serde")]
    fn from_bytes(bytes: &[u8]) -> Result<Parts<D>, crate::base::LoadError> {
        crate::save::read(bytes)
    }

    fn first_on_ray(
        world: &World<D>,
        origin: Vect<D>,
        travel: Vect<D>,
        filter: &QueryFilter<D>,
    ) -> Result<Option<Hit<D>>, Error> {
        world.query(filter).first_on_ray(origin, travel)
    }
    fn any_on_ray(world: &World<D>, origin: Vect<D>, travel: Vect<D>, filter: &QueryFilter<D>) -> Result<bool, Error> {
        world.query(filter).any_on_ray(origin, travel)
    }
    fn all_on_ray(
        world: &World<D>,
        origin: Vect<D>,
        travel: Vect<D>,
        filter: &QueryFilter<D>,
    ) -> Result<Vec<Hit<D>>, Error> {
        world.query(filter).all_on_ray(origin, travel)
    }
    fn first_in_way(
        world: &World<D>,
        geometry: &Geometry<D>,
        pose: Pose<D>,
        travel: Vect<D>,
        filter: &QueryFilter<D>,
    ) -> Result<Option<Hit<D>>, Error> {
        world.query(filter).first_in_way(geometry, pose, travel)
    }
    fn containing(world: &World<D>, point: Vect<D>, filter: &QueryFilter<D>) -> Result<Vec<ShapeId>, Error> {
        world.query(filter).containing(point)
    }
    fn in_box(
        world: &World<D>,
        center: Vect<D>,
        half_extents: Vect<D>,
        filter: &QueryFilter<D>,
    ) -> Result<Vec<ShapeId>, Error> {
        world.query(filter).in_box(center, half_extents)
    }
    fn in_ball(world: &World<D>, center: Vect<D>, radius: f32, filter: &QueryFilter<D>) -> Result<Vec<ShapeId>, Error> {
        world.query(filter).in_ball(center, radius)
    }
    fn overlapping(
        world: &World<D>,
        geometry: &Geometry<D>,
        pose: Pose<D>,
        filter: &QueryFilter<D>,
    ) -> Result<Vec<ShapeId>, Error> {
        world.query(filter).overlapping(geometry, pose)
    }
    fn faces_in_box(
        world: &World<D>,
        center: Vect<D>,
        half_extents: Vect<D>,
        test: BoxTest,
        filter: &QueryFilter<D>,
    ) -> Result<Vec<FaceHit>, Error> {
        world.query(filter).faces_in_box(center, half_extents, test)
    }
    fn faces_overlapping(
        world: &World<D>,
        solid: &Geometry<D>,
        pose: Pose<D>,
        filter: &QueryFilter<D>,
    ) -> Result<Vec<FaceHit>, Error> {
        world.query(filter).faces_overlapping(solid, pose)
    }
    fn nearest(
        world: &World<D>,
        point: Vect<D>,
        max_distance: f32,
        filter: &QueryFilter<D>,
    ) -> Result<Option<Nearest<D>>, Error> {
        world.query(filter).nearest(point, max_distance)
    }
    fn separation(parts: &Parts<D>, shapes: [u32; 2]) -> Option<Separation<D>> {
        parts.store.separation(&parts.solver, shapes)
    }
    fn submerged_fraction(parts: &Parts<D>, body: u32) -> f32 {
        submerged_fraction(parts.view(), body)
    }
    fn arbiters_of(parts: &Parts<D>, interactor: Interactor) -> Vec<Arbiter<D>> {
        parts.arbiters().of_interactor(interactor)
    }

    fn add_character(parts: &mut Parts<D>, character: Character<D>) -> Result<CharacterId, Error> {
        add_character(&mut parts.editor(), character)
    }
    fn remove_character(parts: &mut Parts<D>, character: u32) {
        parts.editor().remove_character(character)
    }
    fn move_characters(
        world: &mut World<D>,
        travels: &[(u32, Vect<D>)],
        dt: f32,
        report: &mut dyn FnMut(Movement<D>),
    ) -> Result<(), Error> {
        world.run_moves(travels, dt, report)
    }
    fn change_character(parts: &mut Parts<D>, character: u32, spec: CharacterSpec<D>) -> Result<(), Error> {
        parts.editor().change_character(character, spec)
    }
    fn reshape_character(world: &mut World<D>, character: u32, geometry: Geometry<D>) -> Result<bool, Error> {
        reshape_character(&mut world.parts.editor(), world.simd, character, geometry)
    }

    fn add_vehicle(parts: &mut Parts<D>, vehicle: Vehicle<D>) -> Result<VehicleId, Error> {
        parts.editor().add_vehicle(vehicle)
    }
    fn remove_vehicle(parts: &mut Parts<D>, vehicle: u32) {
        parts.editor().remove_vehicle(vehicle)
    }
    fn change_vehicle(parts: &mut Parts<D>, vehicle: u32, description: Vehicle<D>) -> Result<(), Error> {
        parts.editor().change_vehicle(vehicle, description)
    }
    fn set_controls(parts: &mut Parts<D>, vehicle: u32, controls: Controls) -> Result<(), Error> {
        parts.editor().set_controls(vehicle, controls)
    }

    fn add_ragdoll(parts: &mut Parts<D>, ragdoll: Ragdoll<D>) -> Result<CompoundId, Error> {
        let compound = ragdoll.into_compound(parts.store.settings())?;
        parts.editor().add_compound(compound)
    }
    fn take_over_pose(
        parts: &mut Parts<D>, compound: u32, before: &Poses<D>, now: &Poses<D>, dt: f32
    ) -> Result<(), Error> {
        parts.editor().take_over_pose(compound, before, now, dt)
    }
    fn drive_to_pose(
        parts: &mut Parts<D>, compound: u32, pose: &Poses<D>, strengths: &[f32], dt: f32
    ) -> Result<(), Error> {
        parts.editor().drive_to_pose(compound, pose, strengths, dt)
    }
    fn go_limp(parts: &mut Parts<D>, compound: u32) {
        parts.editor().go_limp(compound)
    }

    fn pose_before(world: &World<D>, body: u32, back: f32) -> Pose<D> {
        world.pose_before(body, back)
    }
    fn moved_bodies(world: &World<D>) -> Vec<BodyId> {
        world.list_moved_bodies()
    }
    fn totals(world: &World<D>) -> (f32, Vect<D>) {
        world.totals()
    }
    fn deepest_penetration(world: &World<D>) -> f32 {
        world.measure_penetration()
    }
    fn draw(world: &World<D>, canvas: &mut dyn DebugDraw<D>) {
        world.draw(canvas)
    }
}
