//! The runs that a command asks for.

use crate::arguments::PLACEHOLDER;
use crate::console;
use crate::error::Result;
use crate::text::printable;
use scruff::models::Options;
use scruff::scene::{Scene, SceneError, Sweep};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once, OnceLock};

type Loaded = std::result::Result<Scene, SceneError>;

/// A scene is read once to learn which files it needs, and again when its turn comes.
pub struct SceneFile {
    path: PathBuf,
    options: Options,
    /// Read just once, since it is the only one or may be a pipe.
    kept: Option<Loaded>,
    /// Its models' notes are told the first time that it is read.
    told: Once,
}

impl SceneFile {
    pub fn all(paths: Vec<PathBuf>, options: &Options) -> Vec<Self> {
        let is_alone = paths.len() == 1;
        let file = |path: PathBuf| Self {
            kept: (is_alone || !path.is_file()).then(|| load(&path, options)),
            told: Once::new(),
            path,
            options: options.clone(),
        };
        paths.into_iter().map(file).collect()
    }

    fn load(&self) -> Loaded {
        let read = || Scene::load_with(&self.path, &self.options).inspect(|scene| self.told.call_once(|| tell(scene)));
        self.kept.clone().unwrap_or_else(read)
    }
}

/// Reads a scene, and tells what was repaired or left out in its models.
pub fn load(path: &Path, options: &Options) -> Loaded {
    Scene::load_with(path, options).inspect(tell)
}

fn tell(scene: &Scene) {
    scene.notes().for_each(|note| console::note(&printable(note)));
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
        Ok(self.original.get_or_init(|| self.file.load()).clone()?)
    }

    pub fn scene(&self) -> Result<Scene> {
        Ok(self.original()?.with(self.changes.iter().copied())?)
    }

    /// The changes that may name other files. A sweep may set a mesh's file, but not to a number.
    pub fn textual_changes(&self) -> Vec<(&'a str, &'a str)> {
        self.changes.iter().copied().filter(|(_, value)| value.parse::<f64>().is_err()).collect()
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
