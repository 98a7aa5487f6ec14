//! What users put on entities.

mod body;
mod character;
mod collider;
mod drive;
mod filter;
mod forces;
mod joint;
mod material;
mod vehicle;

pub use body::*;
pub use character::*;
pub use collider::*;
pub use drive::*;
pub use filter::*;
pub use forces::*;
pub use joint::*;
pub use material::*;
pub use vehicle::*;

/// Declares a reflected twin of one of the engine's plain enums, and the conversion to that.
macro_rules! mirror_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(bevy_reflect::Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl From<$name> for scruff::$name {
            fn from(value: $name) -> Self {
                match value {
                    $($name::$variant => Self::$variant,)*
                }
            }
        }
    };
}
use mirror_enum;
