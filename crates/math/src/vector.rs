//! One small vector for every dimension and lane width.

use crate::sealed::Sealed;
use crate::{Linear, Real};
use std::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, Neg, Sub, SubAssign};

/// `N` components. It converts to and from arrays and nalgebra's vectors.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Vector<T, const N: usize>(pub [T; N]);

/// A point or direction in the plane.
pub type Vec2 = Vector<f32, 2>;
/// A point or direction in space.
pub type Vec3 = Vector<f32, 3>;

impl<T, const N: usize> Sealed for Vector<T, N> {}

impl<T: Real, const N: usize> Linear<T> for Vector<T, N> {
    const LEN: usize = N;

    #[inline(always)]
    fn splat(value: T) -> Self {
        Self([value; N])
    }
}

impl<T: Real> Vector<T, 2> {
    /// The vector `(x, y)`.
    #[inline(always)]
    pub const fn new(x: T, y: T) -> Self {
        Self([x, y])
    }

    /// The signed area of the parallelogram on the two vectors.
    #[inline(always)]
    pub fn cross(self, other: Self) -> T {
        self[0] * other[1] - self[1] * other[0]
    }

    /// This vector turned a quarter turn counter-clockwise.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self([-self[1], self[0]])
    }
}

impl<T: Real> Vector<T, 3> {
    /// The vector `(x, y, z)`.
    #[inline(always)]
    pub const fn new(x: T, y: T, z: T) -> Self {
        Self([x, y, z])
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let (Self([x, y, z]), Self([u, v, w])) = (self, other);
        Self([y * w - z * v, z * u - x * w, x * v - y * u])
    }

    /// Two unit vectors that follow this unit vector in a right-handed frame (Duff et al., 2017).
    #[doc(hidden)]
    #[inline(always)]
    pub fn tangents(self) -> [Self; 2] {
        let Self([x, y, z]) = self;
        let sign = T::select(z.below(T::zero()), -T::one(), T::one());
        let scale = -T::one() / (sign + z);
        let shear = x * y * scale;
        [Self([T::one() + sign * x * x * scale, sign * shear, -sign * x]), Self([shear, sign + y * y * scale, -y])]
    }
}

// No operator works in place on its operand. Rust 1.95 can hand one copy of an argument to two calls of closures, and
// the first would then change what the second reads.
macro_rules! operators {
    ($($trait:ident $method:ident $assign_trait:ident $assign_method:ident),*) => {$(
        impl<T: Real, const N: usize> $trait for Vector<T, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let mut result = Self::zero();
                for i in 0..N {
                    result.0[i] = self.0[i].$method(other.0[i]);
                }
                result
            }
        }

        impl<T: Real, const N: usize> $assign_trait for Vector<T, N> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                for i in 0..N {
                    self.0[i].$assign_method(other.0[i]);
                }
            }
        }
    )*};
}

operators!(Add add AddAssign add_assign, Sub sub SubAssign sub_assign);

impl<T: Real, const N: usize> Mul<T> for Vector<T, N> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        self.times(Self([factor; N]))
    }
}

impl<T: Real, const N: usize> Div<T> for Vector<T, N> {
    type Output = Self;

    #[inline(always)]
    fn div(self, divisor: T) -> Self {
        let mut result = Self::zero();
        for i in 0..N {
            result.0[i] = self.0[i] / divisor;
        }
        result
    }
}

impl<T: Real, const N: usize> Neg for Vector<T, N> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        let mut result = Self::zero();
        for i in 0..N {
            result.0[i] = -self.0[i];
        }
        result
    }
}

impl<T: Real, const N: usize> Default for Vector<T, N> {
    #[inline(always)]
    fn default() -> Self {
        Self::zero()
    }
}

impl<T, const N: usize> Index<usize> for Vector<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, axis: usize) -> &T {
        &self.0[axis]
    }
}

impl<T, const N: usize> IndexMut<usize> for Vector<T, N> {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut T {
        &mut self.0[axis]
    }
}

impl<T, const N: usize> AsRef<[T]> for Vector<T, N> {
    #[inline(always)]
    fn as_ref(&self) -> &[T] {
        &self.0
    }
}

impl<const N: usize> From<[f32; N]> for Vector<f32, N> {
    #[inline(always)]
    fn from(components: [f32; N]) -> Self {
        Self(components)
    }
}

impl<const N: usize> From<Vector<f32, N>> for [f32; N] {
    #[inline(always)]
    fn from(vector: Vector<f32, N>) -> Self {
        vector.0
    }
}

impl<const N: usize> From<nalgebra::SVector<f32, N>> for Vector<f32, N> {
    #[inline(always)]
    fn from(vector: nalgebra::SVector<f32, N>) -> Self {
        Self(vector.data.0[0])
    }
}

impl<const N: usize> From<Vector<f32, N>> for nalgebra::SVector<f32, N> {
    #[inline(always)]
    fn from(vector: Vector<f32, N>) -> Self {
        Self::from_array_storage(nalgebra::ArrayStorage([vector.0]))
    }
}
