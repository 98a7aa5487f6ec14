//! The engine's fixed numbers. Lengths are in metres, and are multiplied by the world's length unit.

/// Shapes this close touch (m). It is small enough not to be seen, and far above rounding.
pub(crate) const SLOP: f32 = 0.005;

/// Manifolds are made with a slop of at most this share of the moving shape's reach.
pub(crate) const SLOP_SHARE: f32 = 0.04;

/// Contact points are made this far ahead (m), so that a slow body is stopped before it overlaps.
pub(crate) const SPECULATIVE_SLOPS: f32 = 4.0;

/// A manifold serves until its shapes have shifted by this many slops against each other. No point that it left
/// out can have closed in by then.
pub(crate) const RECYCLE_SLOPS: f32 = 4.0;

/// Or until they have shifted by this share of the smaller one's inner radius, which bounds its normal's error.
pub(crate) const RECYCLE_SHARE: f32 = 0.2;

/// The normal between two balls turns as soon as they shift, so their manifolds serve this share as long.
pub(crate) const BALL_RECYCLE_SHARE: f32 = 0.1;

/// A fat AABB has this margin (m), so that a body that barely moves does no work in the broad phase.
pub(crate) const AABB_MARGIN: f32 = 0.05;

/// The margin is at most this share of a shape's reach, or small shapes would pair with far too many.
pub(crate) const AABB_MARGIN_SHARE: f32 = 0.25;

/// A shape is fast, and gets CCD, when it moves by more than this share of its inner radius in a step.
pub(crate) const FAST_SHARE: f32 = 0.5;

/// It *dashes*, and is swept against dynamic bodies too, when it moves by more than this share: its whole thickness.
pub(crate) const DASH_SHARE: f32 = 2.0;

/// Outside a crowd it also dashes when it moves by more than this many slops.
pub(crate) const DASH_SLOPS: f32 = 20.0;

/// A body stays part of a crowd for this many steps after it has left it, since it is likely to fall back in.
pub(crate) const CROWDING: u8 = 60;

/// A shape is in a swarm if more than so many dynamic ones are within so many times its reach.
pub(crate) const SWARM: (usize, f32) = (24, 8.0);

/// A shape that is deeper in a static one than this share of its inner radius is swept, however slowly it is pressed.
pub(crate) const SUNK_SHARE: f32 = 0.25;

/// Overlap is pushed out at no more than this speed (m/s).
pub(crate) const PUSH_SPEED: f32 = 3.0;

/// A body is at rest while none of its points moves faster (m/s).
pub(crate) const SLEEP_SPEED: f32 = 0.05;

/// An island sleeps when all its bodies have been at rest for this long (s).
pub(crate) const SLEEP_TIME: f32 = 0.5;

/// A body is *still* below this speed (m/s), at which it would take ten seconds to go a centimetre.
pub(crate) const STILL_SPEED: f32 = 0.001;

/// Where jitter is no excuse, a body's rest must end with being still for this long (s). A swing's turning point does
/// not.
pub(crate) const STILL_TIME: f32 = 0.25;

/// New contacts are coloured in a shuffled order within runs of this many shapes, a power of two. Longer runs
/// miss the cache.
pub(crate) const SHUFFLED_SHAPES: u64 = 256;

/// Contacts whose normals are within about 25° are the same one: the cosine.
pub(crate) const SAME_NORMAL: f32 = 0.9;

/// A one-way shape holds what meets it within 60° of its direction: the cosine.
pub(crate) const ONE_WAY_COSINE: f32 = 0.5;

/// A character keeps this many slops from what it touches: well above rounding, and near enough for contacts.
pub(crate) const CHARACTER_SKIN_SLOPS: f32 = 2.0;

/// By default a character walks up steps of this share of its height, which is 0.3 m for a person.
pub(crate) const CHARACTER_STEP_SHARE: f32 = 1.0 / 6.0;

/// By default a character pushes with its mass times this (m/s²), about twice its weight.
pub(crate) const CHARACTER_PUSH: f32 = 20.0;

/// A knocked character that has no ground to rub on, and is not in free fall, brakes by this much (m/s²). It is about
/// what ground of the default friction does.
pub(crate) const CHARACTER_BRAKING: f32 = 6.0;

/// A contact gives way once it has used this share of its greatest impulse. The rest is the solvers' tolerance.
pub(crate) const BREACH_SHARE: f32 = 0.995;

/// A blow goes on while a contact closes faster than this share of the speed at which it would bounce.
pub(crate) const BLOW_SHARE: f32 = 0.05;

/// The greatest coordinate, speed, or other plain quantity. Its fourth power is still an `f32`.
pub(crate) const MAX_VALUE: f32 = 1e9;

/// The greatest part of a kinematic body's velocity or spin. Aiming at a pose can round one past [`MAX_VALUE`].
pub(crate) const MAX_KINEMATIC_SPEED: f32 = 2.0 * MAX_VALUE;

/// The greatest force, torque or impulse.
pub(crate) const MAX_FORCE: f32 = 1e18;

/// A body's mass is from the inverse of this to this (kg), unless it has none.
pub(crate) const MAX_MASS: f32 = 1e18;

/// The most shapes in a world. The broad phase holds more, and their slots fit in 30 bits.
pub(crate) const MAX_SHAPES: usize = 100_000_000;

/// A world rations its new pairs while it would have more than so many, and so many more for each shape.
pub(crate) const PAIR_BUDGET: (usize, usize) = (1 << 19, 32);

/// The pairs of each sort that a shape may then choose. A box in a dense stack has 26.
pub(crate) const PAIR_RATION: usize = 32;

/// The most bones in a ragdoll. Each is tested against every other when it is added.
pub(crate) const MAX_BONES: usize = 1024;

/// The most substeps in a step.
pub(crate) const MAX_SUBSTEPS: u32 = 1024;

/// The shortest and longest step (s).
pub(crate) const STEP_RANGE: [f32; 2] = [1e-7, 1e3];
