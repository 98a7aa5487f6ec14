//! The runs that a command asks for, and what comes of each.

use crate::arguments::PLACEHOLDER;
use crate::console;
use crate::error::{Error, Result, Status};
use crate::text::printable;
use scruff::models::Options;
use scruff::scene::{ErrorKind, Report, Scene, SceneError, Sweep};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

type Loaded = std::result::Result<Scene, SceneError>;

/// A scene is read once to learn which files it needs, and again when its turn comes.
pub struct SceneFile {
    path: PathBuf,
    options: Options,
    /// Read just once, since it is the only one or may be a pipe.
    kept: Option<Loaded>,
}

impl SceneFile {
    pub fn all(paths: Vec<PathBuf>, options: &Options) -> Vec<Self> {
        let is_alone = paths.len() == 1;
        let file = |path: PathBuf| Self {
            kept: (is_alone || !path.is_file()).then(|| load(&path, options)),
            path,
            options: options.clone(),
        };
        paths.into_iter().map(file).collect()
    }
}

/// Reads a scene, and tells what was repaired or left out in its models.
pub fn load(path: &Path, options: &Options) -> Loaded {
    let scene = Scene::load_with(path, options)?;
    scene.notes().for_each(|note| console::note(&printable(note)));
    Ok(scene)
}

/// One scene with one combination of the sweep's values.
pub struct Job<'a> {
    file: &'a SceneFile,
    pub changes: Vec<(&'a str, &'a str)>,
    /// Unique among the jobs, and fit for a file's name.
    name: String,
    /// Read once for all the combinations, and dropped after the last.
    original: Arc<OnceLock<Loaded>>,
}

impl<'a> Job<'a> {
    pub fn path(&self) -> &'a Path {
        &self.file.path
    }

    /// The scene without the changes.
    pub fn original(&self) -> Result<Scene> {
        let load = || self.file.kept.clone().unwrap_or_else(|| Scene::load_with(self.path(), &self.file.options));
        Ok(self.original.get_or_init(load).clone()?)
    }

    pub fn scene(&self) -> Result<Scene> {
        Ok(self.original()?.with(self.changes.iter().copied())?)
    }

    /// What `pattern`, from the command line, stands for in this run.
    pub fn file(&self, pattern: &Path) -> PathBuf {
        pattern.to_str().map_or(pattern.into(), |text| text.replace(PLACEHOLDER, &self.name).into())
    }
}

pub fn list<'a>(scenes: &'a [SceneFile], sweep: &'a Sweep) -> impl Iterator<Item = Job<'a>> + Send {
    let mut stems = BTreeSet::new();
    scenes.iter().flat_map(move |file| {
        let mut stem = file.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        while !stems.insert(stem.to_lowercase()) {
            stem = format!("{stem}~{}", stems.len() + 1);
        }
        let original = Arc::default();
        (0..sweep.runs()).map(move |run| Job {
            file,
            changes: sweep.changes(run).collect(),
            name: if sweep.runs() == 1 { stem.clone() } else { format!("{stem}-{}", run + 1) },
            original: Arc::clone(&original),
        })
    })
}

/// What came of a job. One that broke off, or whose output could not be written, has both a report and an error.
pub struct Outcome<'a> {
    pub path: &'a Path,
    pub changes: Vec<(&'a str, &'a str)>,
    pub report: Option<Report>,
    pub error: Option<Error>,
}

impl Outcome<'_> {
    pub fn status(&self) -> Status {
        match (&self.report, &self.error) {
            (Some(report), None) if report.passed() => Status::Passed,
            (Some(_), None) => Status::Failed,
            _ => Status::Error,
        }
    }

    pub fn is_interrupted(&self) -> bool {
        matches!(&self.error, Some(Error::Scene(error)) if error.kind() == ErrorKind::Interrupted)
    }

    /// The scene's path and the values that were set.
    pub fn label(&self) -> String {
        format!("{}{}", self.path.display(), self.settings())
    }

    /// Each value that was set, after a space.
    pub fn settings(&self) -> String {
        self.changes.iter().map(|(path, value)| format!(" {path}={value}")).collect()
    }
}
