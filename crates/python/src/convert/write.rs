//! To Python. Vectors become NumPy arrays, and other compound values the package's data classes.

use super::{Numbers, Object};
use crate::error::Result;
use crate::space::Space;
use numpy::{PyArray1, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyList, PyTuple};
use scruff::Pose;
use scruff::nalgebra::{Matrix3, SVector, UnitQuaternion};

pub trait ToPython {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>>;
}

/// The class of this name in `scruff`.
pub fn class<'py>(py: Python<'py>, name: &str) -> Result<Object<'py>> {
    static PACKAGE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    Ok(PACKAGE.get_or_try_init(py, || py.import("scruff").map(Bound::unbind))?.bind(py).getattr(name)?)
}

/// An instance of the class of this name, made with these keywords.
pub fn record<'py>(world: &Object<'py>, name: &str, fields: &[(&str, &dyn ToPython)]) -> Result<Object<'py>> {
    let keywords = PyDict::new(world.py());
    for (name, value) in fields {
        keywords.set_item(name, value.write(world)?)?;
    }
    Ok(class(world.py(), name)?.call((), Some(&keywords))?)
}

/// Implements [`ToPython`] by a data class. Each of its fields is `name` for the field of that name, `name()` for the
/// method, or `name = expression`.
#[macro_export]
macro_rules! records {
    ($($(<$space:ident>)? for $type:ty as $class:literal |$this:ident| { $($name:ident $(($($none:tt)?))? $(= $value:expr)?),* $(,)? })*) => {$(
        impl$(<$space: $crate::space::Space>)? $crate::convert::ToPython for $type {
            fn write<'py>(&self, world: &$crate::convert::Object<'py>) -> $crate::error::Result<$crate::convert::Object<'py>> {
                let $this = self;
                $crate::convert::record(world, $class, &[$(
                    (stringify!($name), &$crate::records!(@field $this $name $(($($none)?))? $(= $value)?))
                ),*])
            }
        }
    )*};
    (@field $this:ident $name:ident) => { $this.$name };
    (@field $this:ident $name:ident()) => { $this.$name() };
    (@field $this:ident $name:ident = $value:expr) => { $value };
}

macro_rules! plain {
    ($($type:ty),*) => {$(
        impl ToPython for $type {
            fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
                Ok(self.into_bound_py_any(world.py())?)
            }
        }
    )*};
}
plain!(bool, f32, f64, i8, i128, u16, u32, u64, usize, str, String);

impl ToPython for () {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
        Ok(world.py().None().into_bound(world.py()))
    }
}

impl<T: ToPython + ?Sized> ToPython for &T {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
        T::write(self, world)
    }
}

impl<T: ToPython> ToPython for Option<T> {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
        self.as_ref().map_or_else(|| ().write(world), |value| value.write(world))
    }
}

/// The error is raised.
impl<T: ToPython> ToPython for std::result::Result<T, scruff::Error> {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
        self.as_ref().map_err(Clone::clone)?.write(world)
    }
}

impl<T: ToPython> ToPython for [T] {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
        let items = self.iter().map(|item| item.write(world)).collect::<Result<Vec<_>>>()?;
        Ok(PyList::new(world.py(), items)?.into_any())
    }
}

impl<T: ToPython> ToPython for Vec<T> {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
        self[..].write(world)
    }
}

impl<T: ToPython, const N: usize> ToPython for [T; N] {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
        let items = self.iter().map(|item| item.write(world)).collect::<Result<Vec<_>>>()?;
        Ok(PyTuple::new(world.py(), items)?.into_any())
    }
}

impl<const N: usize> ToPython for SVector<f32, N> {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
        Ok(PyArray1::from_slice(world.py(), self.numbers()).into_any())
    }
}

impl ToPython for UnitQuaternion<f32> {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
        self.as_ref().coords.write(world)
    }
}

impl ToPython for Matrix3<f32> {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
        Ok(PyArray1::from_slice(world.py(), self.transpose().as_slice()).reshape([3, 3])?.into_any())
    }
}

impl ToPython for super::Rows {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
        let shape = [self.numbers.len() / self.columns.max(1), self.columns];
        Ok(PyArray1::from_slice(world.py(), &self.numbers).reshape(shape)?.into_any())
    }
}

impl<D: Space> ToPython for Pose<D> {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
        record(world, "Pose", &[("position", &self.position()), ("rotation", &self.rotation())])
    }
}

impl ToPython for Py<PyAny> {
    fn write<'py>(&self, world: &Object<'py>) -> Result<Object<'py>> {
        Ok(self.bind(world.py()).clone())
    }
}
