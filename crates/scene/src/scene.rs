//! A scene that has been read and checked.

use crate::builder::{Meshes, mesh_files};
use crate::error::Result;
use crate::expect::Expectation;
use crate::format::check_scene;
use crate::format::scene::{DEFAULT_STEPS, DIMENSIONS, DT, EXPECT, STEPS};
use crate::ids::Labels;
use crate::json::{Document, Node};
use crate::limits::MAX_FILE_BYTES;
use crate::models::Included;
use crate::names::Names;
use crate::{Report, Runner, SceneError, Simulation, edit, explain, export, files, models};
use scruff_models::{Files, Model, Options};
use scruff_world::{D2, D3, Dim, World};
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

/// A world, what happens to it, and what should come of it. Clones share their data.
///
/// Loading checks the file's form and its expectations. What only a world can judge, such as a flat hull, is
/// refused when the scene is [built](Self::build), [checked](Self::check) or [run](Self::run).
#[derive(Clone)]
pub struct Scene(pub(crate) Arc<Contents>);

pub(crate) struct Contents {
    pub names: Names,
    pub expectations: Vec<Expectation>,
    pub meshes: Arc<Meshes>,
    /// The paths and values by which it differs from its file.
    pub changes: Vec<(String, String)>,
    dimensions: usize,
}

impl Scene {
    /// Reads a scene file. The meshes that it names are relative to it.
    ///
    /// # Errors
    ///
    /// Of the kind [`Io`](crate::ErrorKind::Io) if it cannot be read, and otherwise as [`Scene::from_bytes`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &Options::new())
    }

    /// As [`Scene::load`], with the options for a model's file. Their `files` serve for a scene's file too.
    pub fn load_with(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let path = path.as_ref();
        if Model::is_model_file(path) {
            let meshes = Meshes::new(path, options.files.clone());
            let text = models::scene_of(path, options, &meshes).map_err(|error| {
                let help = files::similar_to(path).or(error.help().map(str::to_owned));
                error.with_help(help)
            })?;
            return Self::new(
                Document::from_bytes(path.display().to_string(), text.into())?,
                Arc::new(meshes),
                Vec::new(),
            );
        }
        let bytes = files::read(&options.files, path, MAX_FILE_BYTES)
            .map_err(|error| error.with_help(files::similar_to(path)))?;
        Self::among(options.files.clone(), bytes, path, Vec::new())
    }

    /// Reads a scene from memory, as if it were the file at `path`. That names it in messages, and the meshes that
    /// it names are relative to it.
    ///
    /// # Errors
    ///
    /// Of the kind [`Syntax`](crate::ErrorKind::Syntax) or [`Invalid`](crate::ErrorKind::Invalid), with the place of
    /// the mistake.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>, path: impl AsRef<Path>) -> Result<Self> {
        Self::among(Files::default(), bytes.into(), path.as_ref(), Vec::new())
    }

    /// One that reads its meshes from `files`.
    pub(crate) fn among(files: Files, bytes: Vec<u8>, path: &Path, changes: Vec<(String, String)>) -> Result<Self> {
        Self::new(Document::from_bytes(path.display().to_string(), bytes)?, Arc::new(Meshes::new(path, files)), changes)
    }

    /// A scene that a saved run holds. Its models are those of `today`, which may have been edited since.
    pub(crate) fn saved(text: Vec<u8>, today: &Self) -> Result<Self> {
        Self::new(Document::from_bytes("the saved scene".to_owned(), text)?, Arc::clone(&today.0.meshes), Vec::new())
    }

    fn new(document: Document, meshes: Arc<Meshes>, changes: Vec<(String, String)>) -> Result<Self> {
        let dimensions = check_scene(document.root())?;
        let models = Included::all(document.root(), &meshes)?;
        let names = Names::new(document, models)?;
        let expectations = names.document.root().list(EXPECT).map(|node| Expectation::read(node, &names, dimensions));
        let expectations = expectations.collect::<Result<_>>()?;
        Ok(Self(Arc::new(Contents { names, expectations, meshes, changes, dimensions })))
    }

    /// This scene with a value put at each path, such as `("bodies.ball.shapes.0.friction", 0.2)`.
    ///
    /// A path leads through keys and lists. In a list it takes a name, an index, an axis or `*` for every item.
    /// A key that is not there is added. A value is JSON, or else it is taken as text.
    ///
    /// # Errors
    ///
    /// Of the kind [`Invalid`](crate::ErrorKind::Invalid) if a path leads nowhere, or the result is not a scene.
    pub fn with(&self, changes: impl IntoIterator<Item = (impl AsRef<str>, impl fmt::Display)>) -> Result<Self> {
        let (mut edited, mut made) = (None, self.0.changes.clone());
        for (path, value) in changes {
            let document = edited.as_ref().unwrap_or(&self.0.names.document);
            edited = Some(edit::set(document, path.as_ref(), &value.to_string())?);
            made.push((path.as_ref().to_owned(), value.to_string()));
        }
        edited.map_or(Ok(self.clone()), |document| Self::new(document, Arc::clone(&self.0.meshes), made))
    }

    /// Makes its world, as it is before the first step.
    ///
    /// # Errors
    ///
    /// If `D` does not have the scene's dimensions, a mesh cannot be read, or the world refuses something.
    pub fn build<D: Dim>(&self) -> Result<Simulation<D>> {
        if D::DIM != self.dimensions() {
            let message = format!("this scene is {}D, and cannot be built in {}D", self.dimensions(), D::DIM);
            return Err(self.root().get(DIMENSIONS).unwrap_or(self.root()).invalid(message));
        }
        Simulation::new(self)
    }

    /// Runs it to its end.
    ///
    /// # Errors
    ///
    /// As [`Runner::run`], or of the kind [`Unmet`](crate::ErrorKind::Unmet) if an expectation fails.
    pub fn run(&self) -> Result<Report> {
        let with_failures = |error: SceneError| match error.report().and_then(Report::unmet) {
            Some(unmet) => {
                let message = format!("{}\nbefore that, {unmet}", error.message());
                error.with_message(message)
            }
            None => error,
        };
        self.runner().run().map_err(with_failures)?.ensure()
    }

    /// A run with options, whose failed expectations are not an error.
    pub fn runner<'a>(&self) -> Runner<'a> {
        Runner::new(self.clone())
    }

    /// Finds the mistakes that take no stepping to find: builds its world, and tries its actions on that.
    ///
    /// # Errors
    ///
    /// The first mistake that it finds.
    pub fn check(&self) -> Result<()> {
        self.check_times(self.steps())?;
        match self.dimensions() {
            2 => self.build::<D2>()?.act_until(u32::MAX),
            _ => self.build::<D3>()?.act_until(u32::MAX),
        }
    }

    pub(crate) fn check_times(&self, end: u32) -> Result<()> {
        self.0.expectations.iter().try_for_each(|expectation| expectation.check_within(&self.0.names, end))
    }

    /// Says how two shapes or bodies interact after `step` steps, and why: a line for each pair of shapes.
    ///
    /// # Errors
    ///
    /// If a name is unknown, or the scene cannot be run that far.
    pub fn explain(&self, a: &str, b: &str, step: u32) -> Result<String> {
        match self.dimensions() {
            2 => explain::at_step::<D2>(self, [a, b], step),
            _ => explain::at_step::<D3>(self, [a, b], step),
        }
    }

    /// A scene that starts as `world` now is. Set its `dt` and `steps` [`with`](Self::with) your own.
    ///
    /// It has every setting, group, compound, body, shape, joint and tag, but not listeners or the solver's
    /// memory of contacts, and a character becomes a kinematic body.
    /// So it runs much as the world would, but not bit for bit.
    ///
    /// # Errors
    ///
    /// If the scene would pass one of the [`limits`](crate::limits).
    pub fn from_world<D: Dim>(world: &World<D>) -> Result<Self> {
        export::scene(world, &Labels::default(), &Default::default(), None).parse()
    }

    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        self.0.dimensions
    }

    /// How many steps it runs for.
    pub fn steps(&self) -> u32 {
        self.root().get(STEPS).map_or(DEFAULT_STEPS, Node::whole)
    }

    /// The length of a step (s).
    pub fn dt(&self) -> f32 {
        DT.number(self.root())
    }

    /// The path that it was read from.
    pub fn path(&self) -> &Path {
        Path::new(&self.0.names.document.name)
    }

    /// The mesh files that it names, as they would be opened.
    pub fn mesh_files(&self) -> impl Iterator<Item = PathBuf> {
        let of_models =
            self.0.names.models.iter().flat_map(|included| included.model.files().map(|(path, _)| path.into()));
        mesh_files(self.root()).into_iter().map(|file| self.0.meshes.path(file)).chain(of_models)
    }

    /// What was repaired or left out in reading its models, a sentence for each.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.0.names.models.iter().flat_map(|included| included.model.notes()).map(String::as_str)
    }

    /// Its JSON.
    #[doc(alias("to_json", "save"))]
    pub fn text(&self) -> &str {
        &self.0.names.document.text
    }

    /// Its file's name, without the folders.
    pub(crate) fn title(&self) -> std::borrow::Cow<'_, str> {
        self.path().file_name().unwrap_or_default().to_string_lossy()
    }

    pub(crate) fn root(&self) -> Node<'_> {
        self.0.names.document.root()
    }
}

/// Reads a scene from text. The meshes that it names are relative to the working directory.
impl FromStr for Scene {
    type Err = SceneError;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_bytes(text, "scene")
    }
}

/// Writes its JSON.
impl fmt::Display for Scene {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.text())
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Scene");
        fields
            .field("file", &self.0.names.document.name)
            .field("dimensions", &self.dimensions())
            .finish_non_exhaustive()
    }
}
