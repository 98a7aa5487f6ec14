//! The command line, and its help.

use clap::{Args, Parser, Subcommand, ValueHint, value_parser};
use scruff::models::{Base, Control, Options};
use scruff::scene::Output;
use scruff::scene::limits::MAX_STEPS;
use std::path::{Path, PathBuf};

const MAX_THREADS: i64 = 256;
const DEFAULT_REPLAY_MEGABYTES: u16 = 32;
pub const MEGABYTE: usize = 1_000_000;
/// In an output's file name, this stands for the name of the run.
pub const PLACEHOLDER: &str = "{}";

const EXAMPLES: &str = "\
Examples:
  scruff run raft.json                     run a scene and check what it expects
  scruff run raft.json --replay raft.html  watch it in a browser
  scruff run arm.urdf --replay arm.html    run a URDF, MJCF or glTF model
  scruff run scenes/ --junit report.xml    run a folder of them in CI
  scruff explain raft.json raft pool       say why two things do or do not collide
  scruff diff old.jsonl new.jsonl          find where two traces part
  scruff schema > scene.schema.json        let an editor complete scene files

Exit status: 0 if every expectation holds, 1 if one does not, 2 for bad input or a failed write.";

const RUN_EXAMPLES: &str = "\
Examples:
  scruff run raft.json --trace - --every 60
  scruff run raft.json --set bodies.raft.shapes.0.density=0.1..0.9:0.1 --csv floats.csv
  scruff run raft.json --steps 300 --save half.bin && scruff run raft.json --resume half.bin
  scruff run scenes/ --junit report.xml --replay 'replays/{}.html'

A FILE of `-` is standard output. With several runs, `{}` in a FILE stands for each run's name.
SCRUFF_SIMD=baseline uses only the instructions that the command was compiled for.

Exit status: 0 if every expectation holds, 1 if one does not, 2 for bad input or a failed write.";

const DIFF_EXAMPLES: &str = "\
Examples:
  scruff run raft.json --set substeps=4,8 --trace '{}.jsonl'
  scruff diff raft-1.jsonl raft-2.jsonl --within 0.01 --replay both.html

Exit status: 0 if the runs agree, 1 if they differ, 2 for bad input or a failed write.";

/// Runs 2D and 3D physics scenes without a window, and checks what they expect.
#[derive(Debug, Parser)]
#[command(name = "scruff", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Step scenes and check their expectations
    #[command(after_help = RUN_EXAMPLES)]
    Run(Box<Run>),
    /// Name the first step and body in which two traces differ
    #[command(after_help = DIFF_EXAMPLES)]
    Diff(Diff),
    /// Read scenes and build their worlds, without stepping them
    Check {
        /// Scene files or models, or folders to search for scenes
        #[arg(required = true, value_name = "SCENE", value_hint = ValueHint::AnyPath)]
        scenes: Vec<PathBuf>,
        #[command(flatten)]
        models: Models,
    },
    /// Say how two shapes or bodies interact, and which rule decides it
    Explain {
        /// The scene file
        scene: PathBuf,
        /// The name of a shape or a body
        a: String,
        /// The name of another
        b: String,
        /// Answer for the world after this step
        #[arg(long, value_name = "N", default_value_t = 0, value_parser = step_number())]
        step: u32,
    },
    /// Print the JSON Schema of scene files, for editors
    Schema,
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, Args)]
pub struct Run {
    /// Scene files or models, or folders to search for scenes
    #[arg(required = true, value_name = "SCENE", value_hint = ValueHint::AnyPath)]
    pub scenes: Vec<PathBuf>,
    /// Run to this step, in place of the scene's `steps`
    #[arg(long, value_name = "N", value_parser = step_number())]
    pub steps: Option<u32>,
    /// Threads for each world [default: every core for one run, 1 for several]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS))]
    pub threads: Option<u16>,
    /// How many runs go at once [default: as many as fill the cores]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS))]
    pub jobs: Option<u16>,
    /// Change a value in the scene. A list `a,b` or a range `first..last:step` makes a run for each
    #[arg(long, value_name = "PATH=VALUES")]
    pub set: Vec<String>,
    /// Spread the runs over the Ray cluster at this address, or start one here with `local`; needs the Python package
    #[arg(long, value_name = "ADDRESS")]
    pub ray: Option<String>,
    /// Go on from a world that --save wrote
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
    #[command(flatten)]
    pub models: Models,

    /// Write every body's state and the events, step by step, as JSON Lines
    #[arg(long, value_name = "FILE", help_heading = "For each run")]
    pub trace: Option<PathBuf>,
    /// Trace only every Nth step, and the last
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    #[arg(help_heading = "For each run")]
    pub every: u64,
    /// Write the world after the last step, for --resume
    #[arg(long, value_name = "FILE", help_heading = "For each run")]
    pub save: Option<PathBuf>,
    /// Write the world after the last step as a scene
    #[arg(long, value_name = "FILE.json", help_heading = "For each run")]
    pub export: Option<PathBuf>,
    /// Write the run as one web page, which opens at the first failure
    #[arg(long, value_name = "FILE.html", help_heading = "For each run")]
    pub replay: Option<PathBuf>,
    /// Keep the page under this many megabytes, by leaving out steps
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_REPLAY_MEGABYTES, value_parser = megabytes())]
    #[arg(requires = "replay", help_heading = "For each run")]
    pub replay_budget: u16,
    /// Draw one step: that of the first failure, or else the last
    #[arg(long, value_name = "FILE.svg", help_heading = "For each run")]
    pub picture: Option<PathBuf>,
    /// Draw this step instead
    #[arg(long, value_name = "N", value_parser = step_number(), requires = "picture", help_heading = "For each run")]
    pub picture_step: Option<u32>,
    /// Print the time that each phase of a step took
    #[arg(long, help_heading = "For each run")]
    pub profile: bool,
    /// Write a table with a row for each step: its time, by phase, and its counts
    #[arg(long, value_name = "FILE.csv", help_heading = "For each run")]
    pub timings: Option<PathBuf>,

    /// Write a JUnit report, with a test for each expectation
    #[arg(long, value_name = "FILE.xml", help_heading = "For all runs")]
    pub junit: Option<PathBuf>,
    /// Write a table with a row for each run, and the value that each expectation saw
    #[arg(long, value_name = "FILE.csv", help_heading = "For all runs")]
    pub csv: Option<PathBuf>,
}

/// How a model's file is read when it is given in place of a scene.
#[derive(Debug, Args)]
pub struct Models {
    /// Fix a URDF robot's root, or let it float [default: fixed if it is `world` or has a mass of 0]
    #[arg(long, value_parser = ["fixed", "floating"], help_heading = "For a model")]
    base: Option<String>,
    /// Have a URDF robot's servos hold its first pose
    #[arg(long, help_heading = "For a model")]
    hold: bool,
    /// Let a URDF robot's links collide with each other
    #[arg(long, help_heading = "For a model")]
    self_collision: bool,
    /// Also look in this folder for `package://` paths
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath, help_heading = "For a model")]
    packages: Vec<PathBuf>,
    /// Go on without what is not supported
    #[arg(long, help_heading = "For a model")]
    skip_unsupported: bool,
}

impl Models {
    pub fn options(&self) -> Options {
        let options = Options::new()
            .base(
                self.base
                    .as_ref()
                    .map_or(Base::Auto, |base| if base == "fixed" { Base::Fixed } else { Base::Floating }),
            )
            .control(if self.hold { Control::Position } else { Control::Effort })
            .self_collision(self.self_collision)
            .skip_unsupported(self.skip_unsupported);
        self.packages.iter().fold(options, Options::package)
    }
}

#[derive(Debug, Args)]
pub struct Diff {
    /// A file that `scruff run --trace` wrote
    #[arg(value_name = "A.jsonl")]
    pub first: PathBuf,
    /// Another
    #[arg(value_name = "B.jsonl")]
    pub second: PathBuf,
    /// Take positions, rotations, velocities and masses that are this near for equal
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = tolerance)]
    pub within: f64,
    /// Write both runs as one web page, which opens at the first difference
    #[arg(long, value_name = "FILE.html")]
    pub replay: Option<PathBuf>,
    /// Keep the page under this many megabytes, by leaving out steps
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_REPLAY_MEGABYTES, value_parser = megabytes())]
    #[arg(requires = "replay")]
    pub replay_budget: u16,
    /// Take the page's shapes from this scene; twice, one for each trace [default: those that the traces name]
    #[arg(long, value_name = "SCENE", requires = "replay")]
    pub scene: Vec<PathBuf>,
}

impl Run {
    /// What each run is to write: the option, its meaning and its file.
    pub fn outputs(&self) -> impl Iterator<Item = (&'static str, Output, &Path)> {
        [
            ("--trace", Output::Trace, &self.trace),
            ("--save", Output::Save, &self.save),
            ("--export", Output::Scene, &self.export),
            ("--timings", Output::Timings, &self.timings),
            ("--replay", Output::Replay, &self.replay),
            ("--picture", Output::Picture, &self.picture),
        ]
        .into_iter()
        .filter_map(|(option, output, path)| Some((option, output, path.as_deref()?)))
    }

    /// What all the runs are to write together: the option and its file.
    pub fn reports(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let reports = [("--junit", &self.junit), ("--csv", &self.csv)];
        reports.into_iter().filter_map(|(option, path)| Some((option, path.as_deref()?)))
    }

    /// Every option that names a file to write, and the file.
    pub fn destinations(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        self.outputs().map(|(option, _, path)| (option, path)).chain(self.reports())
    }
}

fn megabytes() -> impl clap::builder::TypedValueParser<Value = u16> {
    value_parser!(u16).range(1..=500)
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&number| number >= 0.0).ok_or("expected a number, 0 or more")
}

fn step_number() -> impl clap::builder::TypedValueParser<Value = u32> {
    value_parser!(u32).range(0..=MAX_STEPS.into())
}
