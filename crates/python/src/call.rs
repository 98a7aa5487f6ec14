//! A request to a world, and the macros that bind its names to the engine's.

use crate::convert::{FromPython, Object, ToPython, Value};
use crate::error::{Refusal, Result};
use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;

pub type Reply<'py> = Result<Object<'py>>;

/// What to read or change. A property's new value is the argument of its own name.
pub struct Call<'a, 'py> {
    pub id: u64,
    pub name: &'a str,
    pub arguments: Value<'a, 'py>,
}

impl<'a, 'py> Call<'a, 'py> {
    pub fn py(&self) -> Python<'py> {
        self.arguments.object.py()
    }

    pub fn get<T: FromPython>(&self, name: &'a str) -> Result<T> {
        self.arguments.field(name)
    }

    pub fn value<T: FromPython>(&self) -> Result<T> {
        self.get(self.name)
    }

    pub fn reply(&self, value: impl ToPython) -> Reply<'py> {
        value.write(self.arguments.world)
    }

    pub fn unknown(&self) -> Refusal {
        PyAttributeError::new_err(self.name.to_owned()).into()
    }
}

/// If the call has one of these names, returns what that method of `view` gives. `name = method` renames one.
macro_rules! getters {
    ($call:ident, $view:ident: $($name:ident $(= $method:ident)?),* $(,)?) => {$(
        if $call.name == stringify!($name) {
            return $call.reply($crate::call::method!($view, $($method)? $name;));
        }
    )*};
}

/// If the call has one of these names, gives its value to that method of `target`, and returns.
macro_rules! setters {
    ($call:ident, $target:ident: $($name:ident = $method:ident($type:ty)),* $(,)?) => {$(
        if $call.name == stringify!($name) {
            return $call.reply($target.$method($call.value::<$type>()?));
        }
    )*};
}

/// `builder`, after a call for each of these fields of `value` that is not `None`. `name = method` renames one.
macro_rules! with_fields {
    ($builder:expr, $value:expr; $($name:ident $(= $method:ident)?: $type:ty),* $(,)?) => {{
        let mut builder = $builder;
        $(if let Some(given) = $value.field::<Option<$type>>(stringify!($name))? {
            builder = $crate::call::method!(builder, $($method)? $name; given);
        })*
        builder
    }};
}

/// Calls the first of the methods.
macro_rules! method {
    ($target:ident, $method:ident $($other:ident)?; $($argument:ident)?) => { $target.$method($($argument)?) };
}

/// Replaces all the tags of a `…Mut` with the call's.
macro_rules! set_tags {
    ($call:ident, $target:ident) => {{
        let (new, old) = ($call.value::<Vec<scruff::Tag>>()?, Vec::from_iter($target.get().tags()));
        old.into_iter().for_each(|tag| $target.set_tag(tag, false));
        new.into_iter().for_each(|tag| $target.set_tag(tag, true));
        $call.reply(())
    }};
}

pub(crate) use {getters, method, set_tags, setters, with_fields};
