//! The heavy calls, compiled once for each dimension in this crate.
//!
//! A generic function is compiled by the crate that uses it, so a user's debug build would run the engine
//! unoptimised, hundreds of times slower. Calls through this table run as this crate was built.

use crate::body::BodySpec;
use crate::joint::JointPlan;
use crate::shape::ShapeSpec;
use crate::state::State;
use crate::{Arbiter, Body, BodyId, Compound, CompoundId, Dim, Error, Handler, Interactor, Joint, JointId};
use crate::{Character, CharacterId, DebugDraw, Movement};
use crate::{Geometry, Hit, Nearest, QueryFilter, Separation};
use crate::{Shape, ShapeId, StepReport, World};
use scruff_math::{Pose, Vect};

macro_rules! entries {
    ($($(#[$attribute:meta])* $name:ident: fn($($argument:ty),*) $(-> $output:ty)? = $function:path;)*) => {
        #[doc(hidden)]
        pub struct Entries<D: Dim> {
            $($(#[$attribute])* pub(crate) $name: fn($($argument),*) $(-> $output)?,)*
        }

        impl<D: Dim> Entries<D> {
            pub(crate) const ALL: Self = Self { $($(#[$attribute])* $name: $function,)* };
        }
    };
}

entries! {
    step: fn(&mut World<D>, f32, Option<&mut dyn Handler<D>>) -> StepReport = World::take_step;
    add_body: fn(&mut State<D>, Body<D>) -> Result<BodyId, Error> = State::add_body;
    add_shape: fn(&mut State<D>, BodyId, Shape<D>) -> Result<ShapeId, Error> = State::add_shape;
    add_joint: fn(&mut State<D>, Joint<D>) -> Result<JointId, Error> = State::add_joint;
    add_compound: fn(&mut State<D>, Compound<D>) -> Result<CompoundId, Error> = State::add_compound;
    remove_body: fn(&mut State<D>, u32) = State::remove_body;
    remove_shape: fn(&mut State<D>, u32) = State::remove_shape;
    remove_joint: fn(&mut State<D>, u32) = State::remove_joint;
    remove_compound: fn(&mut State<D>, u32) = State::remove_compound;
    copy_compound: fn(&mut State<D>, u32) -> Result<CompoundId, Error> = State::copy_compound;
    transform_compound: fn(&mut State<D>, u32, Vect<D>, Pose<D>) -> Result<(), Error> = State::transform_compound;
    break_apart: fn(&mut State<D>, u32) = State::break_apart;
    change_body: fn(&mut State<D>, u32, BodySpec<D>) -> Result<(), Error> = State::change_body;
    change_shape: fn(&mut State<D>, u32, Option<Geometry<D>>, ShapeSpec<D>) -> Result<(), Error> = State::change_shape;
    change_joint: fn(&mut State<D>, u32, JointPlan<D>) -> Result<(), Error> = State::change_joint;
    teleport: fn(&mut State<D>, u32, Pose<D>) = State::teleport;
    shift_origin: fn(&mut State<D>, Vect<D>) -> Result<(), Error> = State::shift_origin;
    copy_state: fn(&mut State<D>, &State<D>) = State::clone_from;
    #[cfg(feature = "serde")]
    to_bytes: fn(&World<D>) -> Vec<u8> = crate::save::write;
    #[cfg(feature = "serde")]
    from_bytes: fn(&[u8]) -> Result<World<D>, crate::LoadError> = crate::save::read;
    wake: fn(&mut State<D>, u32) = State::wake;
    first_on_ray: fn(&World<D>, Vect<D>, Vect<D>, &QueryFilter<D>) -> Result<Option<Hit<D>>, Error> = World::first_on_ray;
    any_on_ray: fn(&World<D>, Vect<D>, Vect<D>, &QueryFilter<D>) -> Result<bool, Error> = World::any_on_ray;
    all_on_ray: fn(&World<D>, Vect<D>, Vect<D>, &QueryFilter<D>) -> Result<Vec<Hit<D>>, Error> = World::all_on_ray;
    first_in_way: fn(&World<D>, &Geometry<D>, Pose<D>, Vect<D>, &QueryFilter<D>) -> Result<Option<Hit<D>>, Error> = World::first_in_way;
    containing: fn(&World<D>, Vect<D>, &QueryFilter<D>) -> Result<Vec<ShapeId>, Error> = World::containing;
    in_box: fn(&World<D>, Vect<D>, Vect<D>, &QueryFilter<D>) -> Result<Vec<ShapeId>, Error> = World::in_box;
    in_ball: fn(&World<D>, Vect<D>, f32, &QueryFilter<D>) -> Result<Vec<ShapeId>, Error> = World::in_ball;
    overlapping: fn(&World<D>, &Geometry<D>, Pose<D>, &QueryFilter<D>) -> Result<Vec<ShapeId>, Error> = World::overlapping;
    nearest: fn(&World<D>, Vect<D>, f32, &QueryFilter<D>) -> Result<Option<Nearest<D>>, Error> = World::nearest;
    separation: fn(&State<D>, [u32; 2]) -> Option<Separation<D>> = State::separation;
    add_character: fn(&mut State<D>, Character<D>) -> Result<CharacterId, Error> = State::add_character;
    remove_character: fn(&mut State<D>, u32) = State::remove_character;
    move_character: fn(&mut World<D>, u32, Vect<D>, f32) -> Result<Movement<D>, Error> = World::move_character;
    reshape_character: fn(&mut World<D>, u32, Geometry<D>) -> Result<bool, Error> = World::reshape_character;
    submerged_fraction: fn(&State<D>, u32) -> f32 = State::submerged_fraction;
    pose_before: fn(&World<D>, u32, f32) -> Pose<D> = World::pose_before;
    moved_bodies: fn(&World<D>) -> Vec<BodyId> = World::list_moved_bodies;
    totals: fn(&World<D>) -> (f32, Vect<D>) = World::totals;
    deepest_penetration: fn(&World<D>) -> f32 = World::measure_penetration;
    draw: fn(&World<D>, &mut dyn DebugDraw<D>) = World::draw;
    arbiters_of: fn(&State<D>, Interactor) -> Vec<Arbiter<D>> = State::arbiters_of;
}
