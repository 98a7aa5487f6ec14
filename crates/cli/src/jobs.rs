//! The runs that a command asks for, and doing them side by side.

use crate::error::{Result, Status};
use scruff::scene::{Report, Scene, SceneError, Sweep};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, mpsc};

/// One scene with one combination of the sweep's values.
pub struct Job<'a> {
    pub path: &'a Path,
    pub changes: Vec<(&'a str, &'a str)>,
    /// Unique among the jobs, and fit for a file's name.
    pub name: String,
    /// Read once for all the combinations, and dropped after the last.
    original: Arc<OnceLock<std::result::Result<Scene, SceneError>>>,
}

/// What came of a job.
pub struct Outcome<'a> {
    pub path: &'a Path,
    pub changes: Vec<(&'a str, &'a str)>,
    pub report: Result<Report>,
}

impl Job<'_> {
    pub fn scene(&self) -> Result<Scene> {
        let original = self.original.get_or_init(|| Scene::load(self.path)).clone()?;
        Ok(original.with(self.changes.iter().copied())?)
    }
}

impl Outcome<'_> {
    pub fn status(&self) -> Status {
        self.report
            .as_ref()
            .map_or(Status::Error, |report| if report.passed() { Status::Passed } else { Status::Failed })
    }

    /// The scene's path and the values that were set.
    pub fn label(&self) -> String {
        let changes = self.changes.iter().map(|(path, value)| format!(" {path}={value}"));
        std::iter::once(self.path.display().to_string()).chain(changes).collect()
    }
}

pub fn list<'a>(scenes: &'a [PathBuf], sweep: &'a Sweep) -> impl Iterator<Item = Job<'a>> + Send {
    let mut stems = BTreeSet::new();
    scenes.iter().flat_map(move |path| {
        let mut stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        while !stems.insert(stem.to_lowercase()) {
            stem = format!("{stem}~{}", stems.len() + 1);
        }
        let original = Arc::default();
        (0..sweep.runs()).map(move |run| Job {
            path,
            changes: sweep.changes(run).collect(),
            name: if sweep.runs() == 1 { stem.clone() } else { format!("{stem}-{}", run + 1) },
            original: Arc::clone(&original),
        })
    })
}

/// Does the jobs on `workers` threads, and hands on their outcomes in the jobs' order. An error from `take` stops it.
pub fn perform<'a>(
    jobs: impl Iterator<Item = Job<'a>> + Send,
    workers: usize,
    run: impl Fn(&Job) -> Result<Report> + Sync,
    mut take: impl FnMut(Outcome<'a>) -> Result<()>,
) -> Result<()> {
    let outcome = |job: Job<'a>| Outcome { report: run(&job), path: job.path, changes: job.changes };
    if workers <= 1 {
        return jobs.map(outcome).try_for_each(take);
    }
    let queue = Mutex::new(jobs.enumerate());
    let next = || queue.lock().ok()?.next();
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, workers) {
            let mut finished = std::iter::from_fn(&next).map(|(index, job)| (index, outcome(job)));
            scope.spawn(move || finished.all(|finished| sender.send(finished).is_ok()));
        }
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, outcome) in receiver {
            early.insert(index, outcome);
            while let Some(outcome) = early.remove(&due) {
                take(outcome)?;
                due += 1;
            }
        }
        Ok(())
    })
}
