//! How large a model may be. Its meshes have the limits of any shape.

/// The most bytes of XML, in a file and all that it includes.
pub const MAX_XML_BYTES: usize = 64 << 20;
/// The most bytes in a glTF file, or in one of its buffers.
pub const MAX_GLTF_BYTES: usize = 1 << 30;
/// The most levels of elements in an XML file.
pub const MAX_NESTING: usize = 256;
/// The most includes in all.
pub const MAX_INCLUDES: usize = 1024;
/// The most levels of includes.
pub const MAX_INCLUDE_DEPTH: usize = 16;
/// The most bodies of a robot.
pub const MAX_LINKS: usize = 10_000;
/// The most pairs of bodies that must be kept from colliding.
pub const MAX_EXCLUDES: usize = 100_000;
