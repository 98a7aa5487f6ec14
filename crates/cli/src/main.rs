//! The `scruff` command: options, files and reports around `scruff::scene`, which does the work.
//!
//! Read in this order:
//!
//! 1. `arguments`: the commands and their options.
//! 2. `search` finds the scene files, and `jobs` makes a run of each scene and each combination of a sweep.
//! 3. `guard` refuses outputs that would destroy something, by each path's real `destination`.
//! 4. `run` has `workers` do the runs, which `signals` may stop, and sends their outputs to an `output_file`.
//! 5. `console`, `table` and `junit` report the outcomes as `text`, and `error` has the exit status.
//! 6. `diff` compares two traces.

mod arguments;
mod console;
mod destination;
mod diff;
mod error;
mod guard;
mod jobs;
mod junit;
mod output_file;
mod run;
mod search;
mod signals;
mod table;
mod text;
mod workers;

use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use console::Console;
use error::{Error, Result, Status};
use scruff::models::Options;
use scruff::scene::Scene;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

fn main() -> ExitCode {
    let outcome = match Arguments::try_parse() {
        Ok(arguments) => execute(arguments.command),
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        // The help or the version, whose failure to print clap would not tell.
        Err(text) => text.print().map(|()| Status::Passed).map_err(Error::writing(Path::new("-"))),
    };
    let status = outcome.unwrap_or_else(|error| {
        console::complain(&error);
        Status::Error
    });
    ExitCode::from(status as u8)
}

fn execute(command: Command) -> Result<Status> {
    match command {
        Command::Run(arguments) => run::run(&arguments),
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
        console.checked(&path, outcome.as_ref().err())?;
        status = status.max(outcome.map_or(Status::Error, |()| Status::Passed));
    }
    Ok(status)
}

fn print(bytes: &[u8]) -> Result<Status> {
    let mut out = std::io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush()).map_err(Error::writing(Path::new("-")))?;
    Ok(Status::Passed)
}
