//! The heavy calls, compiled once for each dimension in this crate.
//!
//! A generic function is compiled by the crate that uses it, so a user's debug build would run the engine
//! unoptimised, hundreds of times slower. Calls through this table run as this crate was built.
#![expect(clippy::type_complexity, reason = "each entry spells out one function's signature")]

use crate::body::BodySpec;
use crate::joint::JointSpec;
use crate::shape::ShapeSpec;
use crate::state::State;
use crate::{Arbiter, Body, BodyId, Compound, CompoundId, Dim, Error, Handler, Interactor, Joint, JointId};
use crate::{Shape, ShapeId, StepReport, World};
use scruff_math::Pose;

macro_rules! entries {
    ($($name:ident: fn($($argument:ty),*) $(-> $output:ty)? = $function:path;)*) => {
        #[doc(hidden)]
        pub struct Entries<D: Dim> {
            $(pub(crate) $name: fn($($argument),*) $(-> $output)?,)*
        }

        impl<D: Dim> Entries<D> {
            pub(crate) const ALL: Self = Self { $($name: $function,)* };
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
    change_body: fn(&mut State<D>, u32, BodySpec<D>) -> Result<(), Error> = State::change_body;
    change_shape: fn(&mut State<D>, u32, Option<crate::Geometry<D>>, ShapeSpec<D>) -> Result<(), Error> = State::change_shape;
    change_joint: fn(&mut State<D>, u32, JointSpec<D>) -> Result<(), Error> = State::change_joint;
    teleport: fn(&mut State<D>, u32, Pose<D>) = State::teleport;
    wake: fn(&mut State<D>, u32) = State::wake;
    arbiters_of: fn(&State<D>, Interactor) -> Vec<Arbiter<D>> = State::arbiters_of;
}
