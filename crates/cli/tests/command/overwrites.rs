//! No output destroys an input, another output, or anything about the file that it replaces.

use crate::{FLOOR, Folder, mesh_scene};
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

const OUTPUTS: [&str; 8] = ["--trace", "--save", "--export", "--timings", "--replay", "--picture", "--junit", "--csv"];

#[test]
fn no_output_may_be_an_input_under_any_name() {
    let folder = Folder::new();
    folder.write("mesh.json", mesh_scene());
    folder.write("floor.obj", FLOOR);
    folder.expect(0, "run mesh.json --steps 5 --save half.bin");
    symlink(".", folder.path("here")).unwrap();
    for (input, noun) in [("mesh.json", "scene"), ("floor.obj", "mesh"), ("half.bin", "saved run")] {
        let [hard, soft] = ["hard", "soft"].map(|kind| format!("{kind}-{input}"));
        fs::hard_link(folder.path(input), folder.path(&hard)).unwrap();
        symlink(input, folder.path(&soft)).unwrap();
        for name in [input, &hard, &soft, &format!("here/{input}"), &format!("absent/../{input}")] {
            for option in OUTPUTS.into_iter().filter(|&option| (option, input) != ("--save", "half.bin")) {
                let arguments = format!("run mesh.json --resume half.bin {option} {name}");
                folder.refuses(&arguments, &format!("{option} would overwrite the {noun} {input}"));
            }
        }
    }
}

#[test]
fn no_run_may_overwrite_what_another_reads() {
    let folder = Folder::new();
    folder.write("mesh.json", mesh_scene());
    ["floor.obj", "mesh-1.obj"].into_iter().for_each(|name| folder.write(name, FLOOR));
    folder.refuses("run mesh.json --set bodies.0.shapes.0.file=floor.obj,mesh-1.obj --export {}.obj", "mesh-1.obj");
    folder.write("drop-2.json", "{}");
    folder.refuses("run drop.json drop-2.json --set steps=1,2 --export {}.json", "scene");
    folder.expect(0, "run drop.json --steps 5 --save drop-1.bin");
    folder.refuses("run drop.json --set steps=80,90 --resume drop-1.bin --save {}.bin", "saved run drop-1.bin");
    folder.expect(0, "run drop.json --set steps=80,90 --steps 5 --save {}.bin");
    folder.expect(0, "run drop.json --set steps=80,90 --resume {}.bin --save {}.bin");
}

#[test]
fn no_two_outputs_may_be_one_file() {
    let folder = Folder::new();
    symlink("o", folder.path("dangling")).unwrap();
    for (index, first) in OUTPUTS.into_iter().enumerate() {
        for second in &OUTPUTS[..index] {
            folder.refuses(&format!("run drop.json {first} o {second} ./o"), "and so does");
        }
    }
    for options in ["--junit o --csv dangling", "--junit a/o --csv a/b/../o", "--trace - --csv /dev/stdout"] {
        folder.refuses(&format!("run drop.json {options}"), "and so does");
    }
    folder.refuses("run drop.json --set steps=1,2 --csv drop-2 --trace {}", "and so does --csv");
    for options in ["--junit o --csv o/table", "--junit o/report --csv o", "--csv new/", "--csv ."] {
        folder.refuses(&format!("run drop.json {options}"), "folder");
    }
    symlink("loop", folder.path("loop")).unwrap();
    folder.refuses("run drop.json --csv loop", "form a loop");
    folder.expect(0, "run drop.json --trace /dev/null --csv /dev/null");
}

#[test]
fn a_run_that_is_refused_leaves_every_old_file() {
    let folder = Folder::new();
    folder.write("wrong.bin", "not a saved run");
    folder.expect(0, "run drop.json --steps 50 --save half.bin");
    let options: Vec<_> = OUTPUTS[..6].iter().map(|option| format!("{option} old{option}")).collect();
    OUTPUTS.into_iter().for_each(|option| folder.write(&format!("old{option}"), "precious"));
    for (mistake, words) in [
        ("--resume wrong.bin", "not a saved run"),
        ("--resume half.bin --steps 40", "saved at step 50"),
        ("--resume half.bin --set substeps=9", "substeps"),
        ("--picture-step 999", "no step 999"),
        ("--set bodies.ball.shapes.0.restitution=7", "restitution"),
    ] {
        folder.refuses(&format!("run drop.json {} {mistake}", options.join(" ")), words);
    }
    folder.refuses("run drop.json --resume wrong.bin --trace new/trace --save new/save", "not a saved run");
}

#[test]
fn what_the_shell_appends_to_is_not_erased() {
    let folder = Folder::new();
    for option in ["--csv", "--trace"] {
        for (name, redirection) in [("/dev/stdout", ">>"), ("log", ">>"), ("/dev/stderr", "2>>"), ("/dev/fd/3", "3>>")]
        {
            folder.write("log", "earlier\n");
            let script = format!(r#""$0" run drop.json {option} {name} {redirection} log"#);
            let mut shell = std::process::Command::new("sh");
            let shell = shell.args(["-c", &script, env!("CARGO_BIN_EXE_scruff")]).current_dir(folder.path(""));
            assert!(shell.output().unwrap().status.success());
            let (log, lines) = (folder.read("log"), if option == "--csv" { 2 } else { 92 });
            assert!(log.starts_with("earlier\n") && log.lines().count() == 1 + lines, "{script}: {log}");
        }
    }
    let scene = File::options().append(true).open(folder.path("drop.json")).unwrap();
    assert_eq!(folder.command("run drop.json --csv -").stdout(scene).output().unwrap().status.code(), Some(2));
    folder.expect(0, "run drop.json");
}

#[test]
fn an_output_keeps_its_mode_and_its_links() {
    for option in OUTPUTS {
        let folder = Folder::new();
        ["private", "first"].into_iter().for_each(|name| folder.write(name, "old"));
        fs::set_permissions(folder.path("private"), Permissions::from_mode(0o600)).unwrap();
        fs::hard_link(folder.path("first"), folder.path("second")).unwrap();
        symlink("later/file", folder.path("dangling")).unwrap();
        for (name, written) in [("private", "private"), ("first", "second"), ("dangling", "later/file")] {
            folder.expect(0, &format!("run drop.json {option} {name}"));
            assert!(folder.path(written).metadata().unwrap().len() > 10, "{option} {name}");
        }
        assert_eq!(folder.path("private").metadata().unwrap().permissions().mode() & 0o777, 0o600, "{option}");
        assert!(folder.path("dangling").is_symlink());
    }
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let folder = Folder::new();
    folder.refuses("run drop.json --picture p.png", "writes SVG, not `.png`: try p.svg");
    for options in ["--picture P.JPG", "--replay r.mp4", "--replay r.svg", "--csv t.xlsx", "--trace t.jsonl.gz"] {
        folder.refuses(&format!("run drop.json {options}"), ", not `.");
    }
}
