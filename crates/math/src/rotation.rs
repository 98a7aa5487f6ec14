//! Rotations: unit complex numbers in the plane, unit quaternions in space.

use crate::sealed::Sealed;
use crate::{Linear, Real, Vec3, Vector, atan2, cos, sin};
use std::fmt::Debug;
use std::ops::Mul;

/// A rotation in either dimension. `a * b` turns by `b` first. The default is the identity.
pub trait Rotation<T: Real>:
    Sealed + Copy + Debug + Default + PartialEq + Send + Sync + 'static + Mul<Output = Self>
{
    /// What it turns.
    type Vector: Linear<T>;
    /// An axis scaled by an angle.
    type Angular: Linear<T>;
    /// Its numbers as a unit vector: `[cos, sin]` or `[x, y, z, w]`.
    type Parts: Linear<T>;

    /// The rotation with these numbers, taken as they are.
    fn from_parts(parts: Self::Parts) -> Self;
    /// Its numbers.
    fn parts(self) -> Self::Parts;
    /// The opposite rotation.
    fn inverse(self) -> Self;
    /// `vector`, turned.
    fn rotate(self, vector: Self::Vector) -> Self::Vector;
    /// The rotation by `turn` (rad), without trigonometry. It is good to 1e-5 rad up to 0.8 rad, and falls
    /// ever shorter of larger turns.
    #[doc(hidden)]
    fn from_small_turn(turn: Self::Angular) -> Self;
    /// The rotation about the same axis a `fraction` of the way to `other`, at a nearly even pace.
    fn nlerp(self, other: Self, fraction: T) -> Self;

    /// No rotation.
    #[inline(always)]
    fn identity() -> Self {
        Self::default()
    }

    /// `vector`, turned back.
    #[inline(always)]
    fn unrotate(self, vector: Self::Vector) -> Self::Vector {
        self.inverse().rotate(vector)
    }

    /// The nearest true rotation, or the identity if all its numbers are zero.
    #[inline(always)]
    fn normalized(self) -> Self {
        Self::from_parts(self.parts().normalized_or(Self::identity().parts()))
    }
}

/// `tan(θ / 2) / θ` from `θ²`, by its Taylor series.
#[inline(always)]
fn half_tangent_ratio<T: Real>(square: T) -> T {
    let mut sum = T::splat(31.0 / 725_760.0);
    for coefficient in [17.0 / 40_320.0, 1.0 / 240.0, 1.0 / 24.0, 0.5] {
        sum = sum * square + T::splat(coefficient);
    }
    sum
}

/// A rotation of the plane.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Rot2<T = f32> {
    /// The cosine of the angle.
    pub cos: T,
    /// The sine of the angle.
    pub sin: T,
}

impl Rot2 {
    /// The counter-clockwise rotation by `angle` (rad).
    pub fn from_angle(angle: f32) -> Self {
        Self { cos: cos(angle), sin: sin(angle) }
    }

    /// The angle (rad), from -π to π.
    pub fn angle(self) -> f32 {
        atan2(self.sin, self.cos)
    }
}

impl<T: Real> Default for Rot2<T> {
    #[inline(always)]
    fn default() -> Self {
        Self { cos: T::one(), sin: T::zero() }
    }
}

impl<T: Real> Mul for Rot2<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self::from_parts(self.rotate(other.parts()))
    }
}

impl<T> Sealed for Rot2<T> {}

impl<T: Real> Rotation<T> for Rot2<T> {
    type Vector = Vector<T, 2>;
    type Angular = Vector<T, 1>;
    type Parts = Vector<T, 2>;

    #[inline(always)]
    fn from_parts(Vector([cos, sin]): Self::Parts) -> Self {
        Self { cos, sin }
    }

    #[inline(always)]
    fn parts(self) -> Self::Parts {
        Vector([self.cos, self.sin])
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        Self { cos: self.cos, sin: -self.sin }
    }

    #[inline(always)]
    fn rotate(self, Vector([x, y]): Self::Vector) -> Self::Vector {
        Vector([self.cos * x - self.sin * y, self.sin * x + self.cos * y])
    }

    #[inline(always)]
    fn from_small_turn(Vector([turn]): Self::Angular) -> Self {
        let tangent = turn * half_tangent_ratio((turn * turn).at_most(T::splat(100.0)));
        let square = tangent * tangent;
        let scale = T::one() / (T::one() + square);
        Self { cos: (T::one() - square) * scale, sin: (tangent + tangent) * scale }
    }

    #[inline(always)]
    fn nlerp(self, other: Self, fraction: T) -> Self {
        Self::from_parts(self.parts().lerp(other.parts(), fraction).normalized_or(other.parts()))
    }
}

/// A rotation of space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Quat<T = f32> {
    /// The axis times the sine of half the angle.
    pub xyz: Vector<T, 3>,
    /// The cosine of half the angle.
    pub w: T,
}

impl Quat {
    /// The rotation about `turn` by its length (rad).
    pub fn from_scaled_axis(turn: Vec3) -> Self {
        let half = 0.5 * turn.length();
        Self { xyz: turn.normalized_or(Vec3::zero()) * sin(half), w: cos(half) }
    }

    /// The axis times the angle (rad), which is at most π.
    pub fn scaled_axis(self) -> Vec3 {
        let angle = 2.0 * atan2(self.xyz.length(), self.w.abs());
        self.xyz.normalized_or(Vec3::zero()) * if self.w < 0.0 { -angle } else { angle }
    }

    /// The shortest rotation that takes one unit vector to another.
    pub fn between(from: Vec3, to: Vec3) -> Self {
        let halfway = from + to;
        let halfway = if halfway.length_squared() < 1e-10 { from.tangents()[0] } else { halfway };
        Self { xyz: from.cross(halfway), w: from.dot(halfway) }.normalized()
    }
}

impl<T: Real> Quat<T> {
    /// The images of the three axes: the columns of the rotation matrix.
    #[inline(always)]
    pub fn axes(self) -> [Vector<T, 3>; 3] {
        let (Vector([x, y, z]), w) = (self.xyz, self.w);
        let (x2, y2, z2) = (x + x, y + y, z + z);
        [
            Vector([T::one() - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2]),
            Vector([x * y2 - w * z2, T::one() - (x * x2 + z * z2), y * z2 + w * x2]),
            Vector([x * z2 + w * y2, y * z2 - w * x2, T::one() - (x * x2 + y * y2)]),
        ]
    }
}

impl<T: Real> Default for Quat<T> {
    #[inline(always)]
    fn default() -> Self {
        Self { xyz: Vector::zero(), w: T::one() }
    }
}

impl<T: Real> Mul for Quat<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            xyz: other.xyz * self.w + self.xyz * other.w + self.xyz.cross(other.xyz),
            w: self.w * other.w - self.xyz.dot(other.xyz),
        }
    }
}

impl<T> Sealed for Quat<T> {}

impl<T: Real> Rotation<T> for Quat<T> {
    type Vector = Vector<T, 3>;
    type Angular = Vector<T, 3>;
    type Parts = Vector<T, 4>;

    #[inline(always)]
    fn from_parts(Vector([x, y, z, w]): Self::Parts) -> Self {
        Self { xyz: Vector([x, y, z]), w }
    }

    #[inline(always)]
    fn parts(self) -> Self::Parts {
        Vector([self.xyz[0], self.xyz[1], self.xyz[2], self.w])
    }

    #[inline(always)]
    fn inverse(self) -> Self {
        Self { xyz: -self.xyz, w: self.w }
    }

    #[inline(always)]
    fn rotate(self, vector: Self::Vector) -> Self::Vector {
        let half = self.xyz.cross(vector);
        let sideways = half + half;
        vector + sideways * self.w + self.xyz.cross(sideways)
    }

    #[inline(always)]
    fn from_small_turn(turn: Self::Angular) -> Self {
        let tangent = turn * half_tangent_ratio(turn.length_squared().at_most(T::splat(100.0)));
        let w = T::one() / (T::one() + tangent.length_squared()).sqrt();
        Self { xyz: tangent * w, w }
    }

    #[inline(always)]
    fn nlerp(self, other: Self, fraction: T) -> Self {
        let (from, to) = (self.parts(), other.parts());
        let nearer = Linear::select(from.dot(to).below(T::zero()), -to, to);
        Self::from_parts(from.lerp(nearer, fraction)).normalized()
    }
}
