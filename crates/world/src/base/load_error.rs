//! Why bytes are not a world.

/// Why [`World::from_bytes`](crate::World::from_bytes) refused its bytes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// They do not start as a saved world does.
    #[error("this is not a saved world")]
    NotAWorld,
    /// They end too soon.
    #[error("the saved world is cut short")]
    CutShort,
    /// They have changed since they were written.
    #[error("the saved world is damaged: its checksum does not match")]
    Damaged,
    /// A later release wrote them.
    #[error("the saved world is of the newer version {version}, and this release reads up to {newest}")]
    #[non_exhaustive]
    Newer {
        /// Their format's version.
        version: u32,
        /// The newest that this release reads.
        newest: u32,
    },
    /// They hold a world of the other dimension.
    #[error("the saved world's dimension is {saved}, not {wanted}")]
    #[non_exhaustive]
    WrongDimension {
        /// Their dimension.
        saved: u32,
        /// The one asked for.
        wanted: u32,
    },
    /// The checksum matches, but they describe no possible world.
    #[error("the saved world is invalid: {reason}")]
    #[non_exhaustive]
    Invalid {
        /// What is impossible, in words.
        reason: String,
    },
}
