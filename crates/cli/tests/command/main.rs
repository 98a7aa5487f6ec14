//! The command's exit statuses and what it writes, seen from outside.

mod batches;
mod diff;
mod files;
#[cfg(unix)]
mod interrupts;
mod models;
#[cfg(unix)]
mod overwrites;
mod reports;
mod resuming;
mod shows;
mod single;

use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

/// A folder to run the command in. It holds `drop.json`, in which a ball comes to rest at a height of 1.
struct Folder(TempDir);

struct Finished {
    status: Option<i32>,
    out: String,
    err: String,
}

fn drop_scene(expected_height: f64) -> Value {
    json!({"dimensions": 2, "steps": 90, "bodies": [
        {"name": "floor", "type": "static", "shapes": [{"type": "box", "half_extents": [5, 0.5]}]},
        {"name": "ball", "position": [0, 2], "shapes": [{"type": "ball", "radius": 0.5}]},
    ], "expect": [{"name": "height", "body": "ball", "of": "position.y", "equals": expected_height, "within": 0.02}]})
}

/// A ball falls on the floor in `floor.obj`.
fn mesh_scene() -> Value {
    json!({"dimensions": 3, "steps": 90, "bodies": [
        {"name": "floor", "type": "static", "shapes": [{"type": "mesh", "file": "floor.obj"}]},
        {"name": "ball", "position": [0, 2, 0], "shapes": [{"type": "ball", "radius": 0.5}]},
    ]})
}

const FLOOR: &str = "v -5 0 -5\nv -5 0 5\nv 5 0 5\nv 5 0 -5\nf 1 2 3 4\n";

/// The text of each element of an XML file that has this tag.
fn texts(xml: &str, tag: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap();
    document.descendants().filter(|node| node.has_tag_name(tag)).map(|node| node.text().unwrap().into()).collect()
}

/// Those of a table, which must all be of one length.
fn rows(table: &str) -> Vec<Vec<String>> {
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(table.as_bytes());
    reader.into_records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("drop.json", drop_scene(1.0));
        folder
    }

    fn write(&self, name: &str, contents: impl ToString) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents.to_string()).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The name and the contents of everything in it, hidden or not.
    fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths =
            walkdir::WalkDir::new(self.0.path()).min_depth(1).into_iter().map(|entry| entry.unwrap().into_path());
        paths
            .map(|path| (path.clone(), if path.is_file() { std::fs::read(path).unwrap() } else { Vec::new() }))
            .collect()
    }

    /// Expects an error that has these words, and that nothing is written.
    #[track_caller]
    fn refuses(&self, arguments: &str, words: &str) {
        let before = self.contents();
        let err = self.expect(2, arguments).err;
        assert!(err.contains(words), "{arguments}: {err}");
        assert!(self.contents() == before, "{arguments}");
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_scruff"));
        command.args(arguments.split(' ')).current_dir(self.0.path()).env_remove("SCRUFF_SIMD").env("NO_COLOR", "1");
        command
    }

    /// Runs the command, and expects it to exit with `status`.
    #[track_caller]
    fn expect(&self, status: i32, arguments: &str) -> Finished {
        let finished = Finished::of(&mut self.command(arguments));
        assert_eq!(finished.status, Some(status), "{}{}", finished.out, finished.err);
        finished
    }
}

impl Finished {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// The summary of a trace on standard output, every line of which must be JSON.
    fn summary(&self) -> Value {
        self.out.lines().map(|line| line.parse::<Value>().unwrap()).fold(Value::Null, |_, line| line["summary"].clone())
    }
}
