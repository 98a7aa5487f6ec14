//! The direct solver, for islands that iteration would leave soft: mechanisms, loaded contacts and impacts.
//!
//! It solves all of an island's joints and contacts at once, by sparse Cholesky factorisation in double precision.
//! `docs/solver.md` has the equations. Read it in this order:
//!
//! | Module | Its job |
//! | --- | --- |
//! | `island` | an island's bodies and constraints |
//! | `stepper`, `kick` | an island's step, and its timing and tolerances |
//! | `calm` | a shorter step for an island that has converged |
//! | `articulation` | the same step in joint space, which is tried first for a driven tree |
//! | `linkage` | the same step in lanes, for islands of one topology whose joints only lock |
//! | `node`, `joints`, `link`, `axis`, `manifold`, `patch`, `fluids` | what each part adds to a kick's problem |
//! | `impact` | bounces |
//! | `problem`, `row` | Newton's method on that problem |
//! | `matrix`, `pattern`, `spatial` | the linear algebra |

mod articulation;
mod axis;
mod calm;
mod fluids;
mod impact;
mod island;
mod joints;
mod kick;
mod link;
mod linkage;
mod manifold;
mod matrix;
mod mimic;
mod node;
mod patch;
mod pattern;
mod problem;
mod row;
mod spatial;
mod stepper;

pub(crate) use island::{Island, is_in_reach};
pub(crate) use linkage::{Linkage, LinkageStepper};
pub(crate) use stepper::Stepper;
