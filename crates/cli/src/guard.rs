//! Refuses, before anything is written, an output that would destroy an input or another output, or belie its name.

use crate::arguments::{PLACEHOLDER, Run};
use crate::destination::{Destination, Identity};
use crate::error::{Error, Result};
use crate::jobs::{self, SceneFile};
use scruff::scene::{Scene, Sweep};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// Extensions that promise a format which the command does not write.
const FOREIGN: [&str; 28] = [
    "png", "jpg", "jpeg", "gif", "webp", "avif", "heic", "bmp", "tif", "tiff", "ico", "pdf", "eps", "svgz", "mp4",
    "webm", "mov", "avi", "mkv", "xls", "xlsx", "ods", "parquet", "zip", "gz", "bz2", "xz", "zst",
];

/// The files that a command reads and writes. All the inputs come first.
#[derive(Default)]
pub struct Guard {
    listed: HashSet<PathBuf>,
    inputs: HashMap<Identity, Input>,
    outputs: HashMap<Identity, (&'static str, PathBuf)>,
    /// The folders that outputs need, and that are not there yet.
    folders: HashSet<Identity>,
}

struct Input {
    noun: &'static str,
    path: PathBuf,
    /// The run that resumes from it, if nothing else reads it. That run may save over it.
    sole_reader: Option<usize>,
}

impl Guard {
    pub fn reads(&mut self, noun: &'static str, path: &Path) {
        if self.listed.insert(path.to_owned()) {
            self.add_input(Input { noun, path: path.to_owned(), sole_reader: None });
        }
    }

    pub fn reads_scene(&mut self, scene: &Scene) {
        self.reads("scene", scene.path());
        scene.mesh_files().for_each(|path| self.reads("mesh", &path));
    }

    fn add_input(&mut self, input: Input) {
        // Writing to a terminal or a pipe destroys nothing that was read from it.
        let is_stream = input.path.metadata().is_ok_and(|found| !found.is_file());
        if let Some(identity) = Identity::of(&input.path).ok().filter(|_| !is_stream) {
            self.inputs.entry(identity).and_modify(|earlier| earlier.sole_reader = None).or_insert(input);
        }
    }

    /// `saved_run` is the number of the run that is saved to it, if one is.
    pub fn writes(&mut self, option: &'static str, path: &Path, saved_run: Option<usize>) -> Result<()> {
        let destination = Destination::of(path).map_err(Error::writing(path))?;
        let Some(identity) = destination.identity() else { return Ok(()) };
        let refuse = |message: String| Err(Error::Usage(message));
        let is_file = matches!(destination, Destination::File(_));
        let may_replace = |input: &Input| is_file && saved_run.is_some() && input.sole_reader == saved_run;
        if let Some(Input { noun, path, .. }) = self.inputs.get(&identity).filter(|input| !may_replace(input)) {
            return refuse(format!("{option} would overwrite the {noun} {}", path.display()));
        }
        if self.folders.contains(&identity) {
            return refuse(format!("{option} writes to {}, which another output needs as a folder", path.display()));
        }
        if let Some((other, earlier)) = self.outputs.insert(identity, (option, path.to_owned())) {
            let alias = if earlier.as_os_str() == path { String::new() } else { format!(", as {}", earlier.display()) };
            return refuse(format!("{option} writes to {}, and so does {other}{alias}", path.display()));
        }
        if let Destination::File(real) = &destination {
            for folder in real.ancestors().skip(1).take_while(|folder| !folder.is_dir()).map(Identity::of_resolved) {
                if matches!(folder, Identity::Existing(_)) || self.outputs.contains_key(&folder) {
                    return refuse(format!("{option} writes to {}, whose folder is a file", path.display()));
                }
                self.folders.insert(folder);
            }
        }
        check_extension(option, path)
    }
}

fn check_extension(option: &str, path: &Path) -> Result<()> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (format, own) = match option {
        "--picture" => ("SVG", "svg"),
        "--replay" => ("a web page", "html"),
        "--trace" => ("JSON Lines", "jsonl"),
        "--export" => ("JSON", "json"),
        "--junit" => ("XML", "xml"),
        "--csv" | "--timings" => ("CSV", "csv"),
        _ => ("a saved run", "bin"),
    };
    if FOREIGN.contains(&&*extension) || (extension == "svg" && own != "svg") {
        let better = path.with_extension(own);
        return Err(Error::Usage(format!("{option} writes {format}, not `.{extension}`: try {}", better.display())));
    }
    Ok(())
}

/// Checks every file of every run that `scruff run` is about to do.
pub fn check_runs(arguments: &Run, scenes: &[SceneFile], sweep: &Sweep) -> Result<()> {
    let runs = scenes.len().saturating_mul(sweep.runs());
    let is_shared = |path: &Path| runs > 1 && !path.to_string_lossy().contains(PLACEHOLDER);
    if let Some((option, ..)) = arguments.outputs().find(|(.., path)| is_shared(path)) {
        return Err(Error::Usage(format!(
            "{runs} runs cannot share one file for {option}: put {PLACEHOLDER} in its name"
        )));
    }
    if arguments.destinations().next().is_none() {
        return Ok(());
    }

    let (mut guard, mut searched) = (Guard::default(), HashSet::new());
    for (run, job) in jobs::list(scenes, sweep).enumerate() {
        guard.reads("scene", job.path());
        let variant = (job.path(), job.textual_changes());
        if !searched.contains(&variant) {
            job.original().iter().for_each(|scene| guard.reads_scene(scene));
            searched.extend(job.scene().inspect(|scene| guard.reads_scene(scene)).map(|_| variant));
        }
        match &arguments.resume {
            Some(path) if is_shared(path) => guard.reads("saved run", path),
            Some(path) => guard.add_input(Input { noun: "saved run", path: job.file(path), sole_reader: Some(run) }),
            None => {}
        }
    }
    arguments.reports().try_for_each(|(option, path)| guard.writes(option, path, None))?;
    jobs::list(scenes, sweep).enumerate().try_for_each(|(run, job)| {
        let mut outputs = arguments.outputs();
        outputs.try_for_each(|(option, _, path)| {
            guard.writes(option, &job.file(path), (option == "--save").then_some(run))
        })
    })
}
