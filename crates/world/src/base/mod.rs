//! The words that every other module uses: ids, tags, settings, errors, checks of input and small containers.

pub(crate) mod check;
mod cold;
mod constants;
mod dim;
mod error;
mod ids;
mod index;
mod joint_type;
#[cfg(feature = "serde")]
mod load_error;
mod pose;
mod setters;
mod settings;
mod small_set;
mod tags;

pub use dim::Dim;
pub use error::Error;
pub use ids::{BodyId, CharacterId, CompoundId, Interactor, JointId, ListenerId, ShapeId, VehicleId};
pub use joint_type::{JointAxis, JointType};
#[cfg(feature = "serde")]
pub use load_error::LoadError;
pub use pose::Pose;
pub use settings::Settings;
pub use tags::{Selector, Tag};

pub(crate) use cold::Cold;
pub(crate) use constants::*;
pub(crate) use ids::NO_KEY;
pub(crate) use index::{NONE, put, some};
pub(crate) use setters::setters;
pub(crate) use small_set::SmallSet;
pub(crate) use tags::{Tags, digest_bit};
