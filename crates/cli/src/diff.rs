//! `scruff diff`.

use crate::arguments::{Diff, MEGABYTE};
use crate::console::{self, Console};
use crate::destination::Destination;
use crate::error::{Error, Result, Status};
use crate::guard::Guard;
use crate::output_file::OutputFile;
use crate::text::printable;
use scruff::scene::{Scene, TraceDiff};
use std::path::Path;

pub fn diff(arguments: &Diff) -> Result<Status> {
    if arguments.scene.len() > 2 {
        return Err(Error::Usage("give --scene once for both traces, or twice, for each in turn".to_owned()));
    }
    let diff = TraceDiff::new([&arguments.first, &arguments.second], arguments.within)?;
    let page = arguments.replay.as_deref();
    let console =
        Console::new(page.is_some_and(|path| Destination::of(path).is_ok_and(|to| to == Destination::Stdout)));
    console.say(&printable(&diff.to_string()))?;
    page.map(|path| write_page(arguments, &diff, path)).transpose()?;
    Ok(if diff.step().is_some() { Status::Failed } else { Status::Passed })
}

fn write_page(arguments: &Diff, diff: &TraceDiff, path: &Path) -> Result<()> {
    let given = arguments.scene.iter().map(Scene::load).collect::<std::result::Result<Vec<_>, _>>()?;
    let named = diff.scenes();
    let mut guard = Guard::default();
    [&arguments.first, &arguments.second].into_iter().for_each(|trace| guard.reads("trace", trace));
    given.iter().chain(named.iter().flatten()).for_each(|scene| guard.reads_scene(scene));
    guard.writes("--replay", path, None)?;

    // A trace that broke off names no scene, and the other's is the best guess.
    let scenes =
        [0, 1].map(|side| given.get(side).or(given.first()).or(named[side].as_ref()).or(named[1 - side].as_ref()));
    if scenes[0].is_none() {
        console::note("the traces' scenes were not found, so each body is drawn as a ball; --scene names them");
    }
    let mut file = OutputFile::atomic(path)?;
    diff.write_replay(scenes, usize::from(arguments.replay_budget) * MEGABYTE, &mut file)?;
    file.finish()
}
