//! Bodies, materials, joints and fast bodies, against what physics expects of them.

#[macro_use]
#[path = "../common/dimensions.rs"]
mod dimensions;
#[path = "../common/seeds.rs"]
mod seeds;

mod actuators;
mod bodies;
mod calm;
mod drives;
mod fast;
mod impacts;
mod joints;
mod joints_3d;
mod kit;
mod levels;
mod linkages;
mod loads;
mod lockstep;
mod machines;
mod materials;
mod repeatable;
mod robots;
mod rocking;
mod rough;
mod shots;
mod sleep;
#[cfg(feature = "decompose")]
mod solids;
mod stacks;
mod targets;
