//! The `scruff` command, with the cluster that only Python can reach.

use crate::error::{Refusal, Result};
use crate::scene::Scene;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyCFunction};
use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// What names a pack on the cluster.
type Shared = Arc<Py<PyAny>>;

/// A `CommandCluster` of `scruff/__main__.py`.
struct Cluster {
    object: Py<PyAny>,
    /// The packs that are in use, each with its copy on the cluster.
    shared: Mutex<Vec<(Weak<[u8]>, Shared)>>,
}

impl Cluster {
    /// The lock is taken before the GIL, and never the other way round.
    fn share(&self, pack: &Arc<[u8]>) -> PyResult<Shared> {
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        shared.retain(|(own, _)| own.strong_count() > 0);
        if let Some((_, copy)) = shared.iter().find(|(own, _)| own.ptr_eq(&Arc::downgrade(pack))) {
            return Ok(Arc::clone(copy));
        }
        let copy = Arc::new(Python::attach(|py| self.object.call_method1(py, "share", (PyBytes::new(py, pack),)))?);
        shared.push((Arc::downgrade(pack), Arc::clone(&copy)));
        Ok(copy)
    }
}

fn sentence(error: PyErr) -> String {
    Python::attach(|py| error.value(py).to_string())
}

impl scruff_cli::Cluster for Cluster {
    fn connect(&self, address: &str) -> std::result::Result<usize, String> {
        Python::attach(|py| self.object.call_method1(py, "connect", (address,))?.extract(py)).map_err(sentence)
    }

    fn call(
        &self,
        pack: &Arc<[u8]>,
        order: &[u8],
        cores: usize,
        stop: &'static AtomicBool,
    ) -> std::result::Result<Option<Vec<u8>>, String> {
        let pack = self.share(pack).map_err(sentence)?;
        let call = |py: Python| {
            let is_stopping = PyCFunction::new_closure(py, None, None, |_, _| stop.load(Relaxed))?;
            self.object
                .call_method1(py, "call", (pack.bind(py), PyBytes::new(py, order), cores, is_stopping))?
                .extract(py)
        };
        Python::attach(call).map_err(sentence)
    }

    fn close(&self) {
        // Its processes end with this one in any case.
        Python::attach(|py| _ = self.object.call_method0(py, "close"));
    }
}

#[pyfunction]
pub fn main(py: Python, arguments: Vec<OsString>, cluster: Py<PyAny>) -> u8 {
    let cluster = Cluster { object: cluster, shared: Mutex::default() };
    py.detach(|| scruff_cli::main(arguments, Some(&cluster)))
}

/// One of the command's runs, on a machine of the cluster.
#[pyfunction]
pub fn work(py: Python, scene: &Scene, order: &[u8]) -> Result<Vec<u8>> {
    py.detach(|| scruff_cli::work(&scene.0, order)).map_err(Refusal::invalid)
}
