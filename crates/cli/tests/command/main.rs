//! The command's exit statuses and what it writes, seen from outside.

mod batches;
mod files;
mod shows;
mod single;

use serde_json::{Value, json};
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
