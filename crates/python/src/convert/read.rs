//! From Python, with the argument's name in every complaint.

use super::{Numbers, Object};
use crate::error::{Refusal, Result};
use crate::space::Space;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString};
use scruff::Pose;
use scruff::nalgebra::{Matrix3, SVector, UnitQuaternion};

/// No list that the engine takes is longer, and a lazy one such as a `range` may be far too long to copy.
const MOST_ITEMS: usize = 1 << 26;
/// How much of a wrong value a message quotes.
const QUOTED_CHARACTERS: usize = 60;

/// An argument, or a part of one.
#[derive(Clone)]
pub struct Value<'a, 'py> {
    pub name: &'a str,
    pub object: Object<'py>,
    pub world: &'a Object<'py>,
}

pub trait FromPython: Sized {
    fn read(value: &Value) -> Result<Self>;
}

impl<'a, 'py> Value<'a, 'py> {
    pub fn read<T: FromPython>(&self) -> Result<T> {
        T::read(self)
    }

    /// A dictionary's item or an object's attribute, which is `None` if it is not there.
    pub fn part(&self, name: &'a str) -> Result<Self> {
        let found = match self.object.cast::<PyDict>() {
            Ok(items) => items.get_item(name)?,
            Err(_) => self.object.getattr_opt(name)?,
        };
        let py = self.object.py();
        Ok(Self { name, object: found.unwrap_or_else(|| py.None().into_bound(py)), world: self.world })
    }

    pub fn field<T: FromPython>(&self, name: &'a str) -> Result<T> {
        self.part(name)?.read()
    }

    /// The items of a collection, each under its name. `what` says what it should be.
    pub fn items(&self, what: &str) -> Result<Vec<Self>> {
        let is_text = self.object.is_instance_of::<PyString>() || self.object.is_instance_of::<PyBytes>();
        let count = self.object.len().ok().filter(|_| !is_text).ok_or_else(|| self.expected(what))?;
        if count > MOST_ITEMS {
            return Err(self.invalid(format_args!("has {count} items, but the limit is {MOST_ITEMS}")));
        }
        let items = self.object.try_iter().map_err(|_| self.expected(what))?.take(count);
        items.map(|item| Ok(Self { object: item?, ..*self })).collect()
    }

    /// Itself, if it is of the class of this name in `scruff`.
    pub fn of_class(&self, name: &str) -> Result<&Self> {
        let is_one = self.object.is_instance(&super::class(self.object.py(), name)?)?;
        if is_one { Ok(self) } else { Err(self.expected(&format!("a scruff.{name}"))) }
    }

    pub fn expected(&self, what: &str) -> Refusal {
        PyTypeError::new_err(format!("`{}` must be {what}, but is {}", self.name, self.quoted())).into()
    }

    pub fn invalid(&self, problem: impl std::fmt::Display) -> Refusal {
        Refusal::invalid(format_args!("`{}` {problem}", self.name))
    }

    pub fn quoted(&self) -> String {
        let text = self.object.repr().map(|text| text.to_string()).unwrap_or_default();
        let cut = text.char_indices().nth(QUOTED_CHARACTERS);
        cut.map_or(text.clone(), |(end, _)| format!("{}...", &text[..end]))
    }
}

impl FromPython for f32 {
    fn read(value: &Value) -> Result<Self> {
        value.object.extract().map_err(|_| value.expected("a number"))
    }
}

impl FromPython for bool {
    fn read(value: &Value) -> Result<Self> {
        value.object.extract().map_err(|_| value.expected("True or False"))
    }
}

impl FromPython for String {
    fn read(value: &Value) -> Result<Self> {
        value.object.extract().map_err(|_| value.expected("text"))
    }
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl FromPython for $type {
            fn read(value: &Value) -> Result<Self> {
                let number: i128 = value.object.extract().map_err(|_| value.expected("a whole number"))?;
                let (least, most) = (Self::MIN, Self::MAX);
                number.try_into().map_err(|_| value.invalid(format_args!("is {number}, but must be from {least} to {most}")))
            }
        }
    )*};
}
whole_numbers!(i8, i32, i64, u16, u32, u64, usize);

impl<T: FromPython> FromPython for Option<T> {
    fn read(value: &Value) -> Result<Self> {
        if value.object.is_none() { Ok(None) } else { value.read().map(Some) }
    }
}

impl<T: FromPython> FromPython for Vec<T> {
    fn read(value: &Value) -> Result<Self> {
        value.items("a sequence")?.iter().map(T::read).collect()
    }
}

impl<T: FromPython, const N: usize> FromPython for [T; N] {
    fn read(value: &Value) -> Result<Self> {
        let wrong = |count| value.invalid(format_args!("has {count} items, but must have {N}"));
        if let Some(count) =
            value.object.len().ok().filter(|&count| count != N && !value.object.is_instance_of::<PyString>())
        {
            return Err(wrong(count));
        }
        let items = value.items(&format!("a sequence of {N}"))?.iter().map(T::read).collect::<Result<Vec<T>>>()?;
        items.try_into().map_err(|items: Vec<T>| wrong(items.len()))
    }
}

impl<const N: usize> FromPython for SVector<f32, N> {
    fn read(value: &Value) -> Result<Self> {
        value.read::<[f32; N]>().map(Self::from)
    }
}

impl FromPython for UnitQuaternion<f32> {
    fn read(value: &Value) -> Result<Self> {
        value.read::<[f32; 4]>().map(|numbers| Self::from_numbers(&numbers))
    }
}

impl FromPython for Matrix3<f32> {
    fn read(value: &Value) -> Result<Self> {
        value.read::<[[f32; 3]; 3]>().map(|rows| Self::from(rows).transpose())
    }
}

impl<D: Space> FromPython for Pose<D> {
    fn read(value: &Value) -> Result<Self> {
        match &value.items("a position and a rotation")?[..] {
            [position, rotation] => Ok(Self::new(position.read::<D::Point>()?, rotation.read::<D::Orientation>()?)),
            _ => Err(value.expected("a position and a rotation")),
        }
    }
}

/// A rectangle of numbers, row by row. A flat sequence is one row.
pub struct Rows {
    pub numbers: Vec<f32>,
    pub columns: usize,
}

impl FromPython for Rows {
    fn read(value: &Value) -> Result<Self> {
        let is_nested = value.object.get_item(0).is_ok_and(|first| first.len().is_ok());
        let rows: Vec<Vec<f32>> = if is_nested { value.read()? } else { vec![value.read()?] };
        let columns = rows.first().map_or(0, Vec::len);
        if rows.iter().any(|row| row.len() != columns) {
            return Err(value.invalid("has rows of different lengths"));
        }
        Ok(Self { numbers: rows.concat(), columns })
    }
}
