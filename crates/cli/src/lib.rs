//! The `scruff` command: options, files and reports around `scruff::scene`, which does the work. It is a
//! library so that the Python package can be the same command, and is no part of the API.
//!
//! Read in this order:
//!
//! 1. `arguments`: the commands and their options.
//! 2. `search` finds the scene files, and `jobs` makes a run of each scene and each combination of a sweep.
//! 3. `guard` refuses outputs that would destroy something, by each path's real `destination`.
//! 4. `run` has `workers` do the runs on their `terms`, which `signals` may stop, and sends their outputs to an `output_file`.
//!    With `--ray`, `remote` has a cluster do each run.
//! 5. `console`, `table` and `junit` report each `outcome` as `text`, and `error` has the exit status.
//! 6. `diff` compares two traces.

mod arguments;
mod console;
mod destination;
mod diff;
mod error;
mod guard;
mod jobs;
mod junit;
mod outcome;
mod output_file;
mod remote;
mod run;
mod search;
mod signals;
mod table;
mod terms;
mod text;
mod workers;

use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use console::Console;
use error::{Error, Result, Status};
use scruff::models::Options;
use scruff::scene::Scene;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

pub use remote::{Cluster, work};

/// Does what `arguments` say, the first of which is the command's name, and gives the exit status. It takes over the
/// process's signals, and dies of one that it gets.
pub fn main(arguments: impl IntoIterator<Item = OsString>, cluster: Option<&dyn Cluster>) -> u8 {
    let outcome = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => execute(arguments.command, cluster),
        Err(mistake) if mistake.use_stderr() => {
            _ = mistake.print();
            Ok(Status::Error)
        }
        // The help or the version, whose failure to print clap would not tell.
        Err(text) => text.print().map(|()| Status::Passed).map_err(Error::writing(Path::new("-"))),
    };
    let status = outcome.unwrap_or_else(|error| {
        console::complain(&error);
        Status::Error
    });
    status as u8
}

/// Each of `paths` that is not a folder, and the scenes under each that is, as the command finds them.
pub fn find_scenes(paths: &[PathBuf]) -> std::result::Result<Vec<PathBuf>, String> {
    search::scenes(paths).map_err(|error| error.to_string())
}

fn execute(command: Command, cluster: Option<&dyn Cluster>) -> Result<Status> {
    match command {
        Command::Run(arguments) => run::run(&arguments, cluster),
        Command::Diff(arguments) => diff::diff(&arguments),
        Command::Check { scenes, models } => check(&scenes, &models.options()),
        Command::Explain { scene, a, b, step } => {
            print(text::printable(&Scene::load(scene)?.explain(&a, &b, step)?).as_bytes())
        }
        Command::Schema => print(scruff::scene::schema().as_bytes()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "scruff", &mut script);
            print(&script)
        }
    }
}

fn check(paths: &[PathBuf], options: &Options) -> Result<Status> {
    let (console, mut status) = (Console::new(false), Status::Passed);
    for path in search::scenes(paths)? {
        let outcome = jobs::load(&path, options).and_then(|scene| scene.check()).map_err(Error::from);
        console.checked(&path, outcome.as_ref().err().map(Into::into).as_ref())?;
        status = status.max(outcome.map_or(Status::Error, |()| Status::Passed));
    }
    Ok(status)
}

fn print(bytes: &[u8]) -> Result<Status> {
    let mut out = std::io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush()).map_err(Error::writing(Path::new("-")))?;
    Ok(Status::Passed)
}
