//! Scene files.

use crate::call::{Reply, with_fields};
use crate::convert::{Object, ToPython, Value, record};
use crate::error::{Refusal, Result};
use crate::space::{Either, either};
use crate::world::{Core, Holder};
use crate::{model, records, threads};
use pyo3::prelude::*;
use scruff::scene::{self, Check, Output, Report, Runner, SceneError, Sweep};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

#[pyclass(frozen, module = "scruff._native")]
pub struct Scene(pub scene::Scene);

#[pymethods]
impl Scene {
    #[new]
    fn new(py: Python, text: String, path: PathBuf) -> Result<Self> {
        Ok(Self(py.detach(|| scene::Scene::from_bytes(text, path))?))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf, keywords: Object) -> Result<Self> {
        let options = model::options(&keywords)?;
        Ok(Self(py.detach(|| scene::Scene::load_with(path, &options))?))
    }

    /// Each of `paths` that is no folder, and the scenes under each that is.
    #[staticmethod]
    fn search(paths: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
        scruff_cli::find_scenes(&paths).map_err(Refusal::invalid)
    }

    /// The values of a setting as the command takes it, such as `substeps=1..4`.
    #[staticmethod]
    fn expand(setting: &str) -> Result<Vec<String>> {
        let sweep = Sweep::parse([setting]).map_err(Refusal::invalid)?;
        Ok((0..sweep.runs()).flat_map(|run| sweep.changes(run)).map(|(_, value)| value.to_owned()).collect())
    }

    #[staticmethod]
    fn from_world(py: Python, core: &Core) -> Result<Self> {
        Ok(Self(core.with(py, |held| either!(held, holder => scene::Scene::from_world(holder.world())))??))
    }

    #[staticmethod]
    fn unpack(py: Python, pack: &[u8]) -> Result<Self> {
        Ok(Self(py.detach(|| scene::Scene::unpack(pack))?))
    }

    fn pack(&self, py: Python, other_files: Vec<PathBuf>) -> Result<Vec<u8>> {
        Ok(py.detach(|| self.0.pack(other_files))?)
    }

    fn vary(&self, py: Python, changes: Vec<(String, String)>) -> Result<Self> {
        Ok(Self(py.detach(|| self.0.with(changes))?))
    }

    fn get<'py>(&self, py: Python<'py>, name: &str) -> Reply<'py> {
        let (scene, none) = (&self.0, py.None().into_bound(py));
        match name {
            "dimensions" => scene.dimensions().write(&none),
            "steps" => scene.steps().write(&none),
            "dt" => scene.dt().write(&none),
            "text" => scene.text().write(&none),
            "path" => scene.path().display().to_string().write(&none),
            "notes" => Vec::from_iter(scene.notes()).write(&none),
            _ => Err(Refusal::missing(name)),
        }
    }

    fn files(&self) -> Vec<PathBuf> {
        self.0.mesh_files().collect()
    }

    fn build(&self, py: Python) -> Result<Core> {
        let held = py.detach(|| match self.0.dimensions() {
            2 => self.0.build().map(|simulation| Either::D2(Holder::Simulation(Box::new(simulation)))),
            _ => self.0.build().map(|simulation| Either::D3(Holder::Simulation(Box::new(simulation)))),
        });
        Ok(Core::holding(held?))
    }

    /// Calls `poll` now and then, and stops if that or a signal raises an exception.
    fn run<'py>(&self, keywords: Object<'py>, poll: Py<PyAny>) -> Reply<'py> {
        let (value, stop) = (Value { name: "run", object: keywords.clone(), world: &keywords }, AtomicBool::new(false));
        let (mut raised, mut polled, mut pages) = (None, Instant::now(), [Vec::new(), Vec::new()]);
        let runner = with_fields!(self.0.runner(), value; steps: u32, threads: usize).stop_when(&stop);
        let mut runner: Runner = runner.on_step(|_, _| {
            if polled.elapsed() > threads::PATIENCE {
                raised = Python::attach(|py| py.check_signals().and_then(|()| poll.call0(py)).err());
                stop.store(raised.is_some(), Relaxed);
                polled = Instant::now();
            }
        });
        if !threads::may_share() {
            runner = runner.threads(1);
        }
        for ((name, output), page) in
            [("replay", Output::Replay), ("picture", Output::Picture)].into_iter().zip(&mut pages)
        {
            if value.field(name)? {
                runner = runner.write(output, page);
            }
        }
        let ran = keywords.py().detach(|| runner.run());
        match (raised, &ran) {
            (Some(raised), _) => Err(raised.into()),
            (None, Ok(report)) => written(report, None, pages, &keywords),
            (None, Err(error)) => written(error.report().ok_or_else(|| error.clone())?, Some(error), pages, &keywords),
        }
    }
}

/// `error` is what broke the run off.
fn written<'py>(report: &Report, error: Option<&SceneError>, pages: [Vec<u8>; 2], none: &Object<'py>) -> Reply<'py> {
    let [replay, picture] = pages.map(|page| String::from_utf8(page).ok().filter(|page| !page.is_empty()));
    let wrapped =
        |class, field, page: Option<String>| page.map(|page| record(none, class, &[(field, &page)])).transpose();
    let (replay, picture) =
        (wrapped("Replay", "html", replay)?.map(Bound::unbind), wrapped("Picture", "svg", picture)?.map(Bound::unbind));
    record(
        none,
        "Report",
        &[
            ("steps", &report.steps()),
            ("state_hash", &report.state_hash()),
            ("step_seconds", &report.step_time().as_secs_f64()),
            ("checks", &report.checks()),
            ("error", &error.map(ToString::to_string)),
            ("replay", &replay),
            ("picture", &picture),
        ],
    )
}

records! {
    for Check as "Check" |check| { name(), verdict(), seen(), step(), sentence = check.to_string() }
}
