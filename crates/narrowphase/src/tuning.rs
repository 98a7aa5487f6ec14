//! Every threshold of the narrow phase. Lengths are multiples of the slop, so that any unit will do.

/// In slops: how much better an axis must be to replace a face, or last step's axis.
pub const BIAS: f32 = 0.1;
/// In slops: how much shallower than the true depth a face's patch may be and still stand for the contact.
pub const TIGHT: f32 = 0.2;
/// In slops: the overlap up to which an axis that gives a real contact is taken without looking for a better one.
pub const SHALLOW: f32 = 1.0;
/// In slops: how near the deepest a point of a flat patch must be to take its place. Resting patches rock by less.
pub const NEAR_DEEPEST: f32 = 0.3;
/// In slops: the height above a patch's deepest point at which another is half as worth keeping.
pub const HOVERING: f32 = 0.02;
/// In slops: how far a corner may overhang a face unclipped, so that aligned stacks keep their ids.
pub const OVERHANG: f32 = 0.02;
/// In slops: the step between two surfaces that still counts as flush.
pub const FLUSH: f32 = 0.2;
/// In slops: how far off a surface a probe looks for a neighbour, and so the widest gap that is bridged.
pub const PROBE: f32 = 4.0;
/// In slops: how far a shape may have sunk beside a tile and still be lifted onto it.
pub const SUNK: f32 = 12.0;
/// In slops: a neighbour that is farther from a contact cannot hide it.
pub const NEIGHBOUR_REACH: f32 = PROBE + SUNK;

/// The cosine (2.6°) within which a normal is replaced by a face's.
pub const PARALLEL: f32 = 0.999;
/// The sine of a slightly wider angle.
pub const SKEW: f32 = 0.05;
/// The slope (5.7°) within which a hull's corner is level with its lowest, and may touch down before the next step.
pub const LEVEL: f32 = 0.1;
/// The cosine within which two normals differ only by rounding.
pub const SAME: f32 = 0.999_99;
/// The cosine (26°) beyond which one face can hide another.
pub const STEEP: f32 = 0.9;
/// The sine (1.1°) by which a surface must rise past a contact's plane to make it a ghost. Less than [`PARALLEL`]'s
/// angle, so that every tilted normal on a flat floor is either straightened or dropped.
pub const RISE: f32 = 0.02;
/// The cosine of about the same angle.
pub const RISE_COSINE: f32 = 0.9997;

/// The cosines (1.8°, 6°, 18°, 45°) within which manifolds merge. Each is tried until few enough are left.
pub const MERGE: [f32; 4] = [0.9995, 0.995, 0.95, 0.7];
/// In speculative distances: the farthest that a shape is found to be clear of a surface. A change to the surface
/// farther away cannot make that untrue.
pub const WIDEST_LOOK: f32 = 32.0;
/// The most manifolds for one convex piece.
pub const MAX_MANIFOLDS: usize = 8;
/// The squared sine below which two edges are too near parallel to give an axis.
pub const LEAST_CROSSING: f32 = 1e-4;
