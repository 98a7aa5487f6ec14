//! Inside a crate, each module imports only those before it.

use std::fs;
use std::path::{Path, PathBuf};

/// A crate, and its top-level modules from the lowest to the highest.
const ORDERS: &[(&str, &str)] = &[
    // `docs/architecture.md` says what each is for.
    ("world", "base store bounds contact island edit ccd query events character vehicle parts save step api"),
    (
        "narrowphase",
        "tuning input manifold vector dimension segment lanes box_hull feature solid reduce patch job clip merge \
         convex static_geometry cull collide",
    ),
];

/// A crate, a folder in it, and that folder's files from the lowest to the highest. Its `mod.rs` is above them all.
const FOLDER_ORDERS: &[(&str, &str, &str)] = &[
    ("narrowphase", "convex", "gjk ball capsule sat_boxes sat_polygons hull_axis sat_hulls"),
    ("narrowphase", "static_geometry", "half_space facet facet_axis cover seam internal_edge surface"),
];

/// A file, and the higher module that it may import. `docs/architecture.md` gives the reasons.
const EXCEPTIONS: &[(&str, &str)] = &[("world/src/base/dim.rs", "api")];

#[test]
fn no_import_runs_upward() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates");
    let mut faults = Vec::new();
    for (name, order) in ORDERS {
        let (root, order) = (crates.join(name).join("src"), order.split(' ').collect::<Vec<_>>());
        let rank = |module: &str| order.iter().position(|listed| *listed == module);
        for file in sources(&root) {
            let path = module_path(file.strip_prefix(&root).unwrap());
            let Some(own) = path.first() else { continue };
            let own = rank(own).unwrap_or_else(|| panic!("`{own}` is missing from the order of `{name}`"));
            for used in imports(&fs::read_to_string(&file).unwrap(), path.len()) {
                let is_excepted = EXCEPTIONS.iter().any(|&(from, to)| file.ends_with(from) && used == to);
                // What is not a module is one of the root's re-exports, which hide the direction.
                if rank(&used).is_none_or(|used| used > own) && !is_excepted {
                    faults.push(format!("{} uses `crate::{used}`", file.strip_prefix(&crates).unwrap().display()));
                }
            }
        }
    }
    assert!(faults.is_empty(), "imports that run upward, or through the crate's root:\n{}", faults.join("\n"));
}

#[test]
fn no_import_runs_upward_within_a_folder() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates");
    for (name, folder, order) in FOLDER_ORDERS {
        let order: Vec<_> = order.split(' ').collect();
        for file in sources(&crates.join(name).join("src").join(folder)).iter().filter(|file| !file.ends_with("mod.rs"))
        {
            let own = order.iter().position(|listed| file.file_stem().is_some_and(|stem| stem == *listed));
            let below = &order[..own.unwrap_or_else(|| panic!("{} is missing from the order", file.display()))];
            // The folder takes the place of the crate's root, and what lies outside it is hidden.
            let source = fs::read_to_string(file).unwrap().replace(&format!("crate::{folder}::"), "super::");
            for used in imports(&source.replace("crate::", ""), 1) {
                assert!(below.contains(&used.as_str()), "{} uses `super::{used}`", file.display());
            }
        }
    }
}

#[test]
fn every_way_to_reach_the_root_is_seen() {
    let source = "
use crate::a::{X, Y};
use crate::{b::{Z, W},
    c};
use super::sibling; // crate::comment
use super::super::d::V;
pub(crate) fn f() { crate::e::g(); $crate::Root }
mod inner {
    use super::super::own;
    use super::super::super::f;
}
use super::super::*;
";
    assert_eq!(imports(source, 2), ["a", "b", "c", "d", "e", "Root", "f", "*"]);
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// The modules from the crate's root down to a file.
fn module_path(file: &Path) -> Vec<String> {
    let names = file.with_extension("").iter().map(|name| name.to_string_lossy().into_owned()).collect::<Vec<_>>();
    names.into_iter().filter(|name| name != "mod" && name != "lib").collect()
}

/// The names that a formatted source, `depth` modules below the crate's root, takes from that root.
fn imports(source: &str, depth: usize) -> Vec<String> {
    let (mut code, mut inline_modules) = (String::new(), Vec::new());
    for line in source.lines().map(|line| line.split("//").next().unwrap().trim_end()) {
        let indent = line.len() - line.trim_start().len();
        if line.ends_with('{') && line.split_whitespace().rev().nth(2) == Some("mod") {
            inline_modules.push(indent);
        } else if line.trim_start() == "}" && inline_modules.last() == Some(&indent) {
            inline_modules.pop();
        }
        code += &line.replace(&"super::".repeat(depth + inline_modules.len()), "crate::");
        code.push('\n');
    }
    code.split("crate::").skip(1).flat_map(first_segments).collect()
}

/// The first name of the path that `rest` starts with, or of each path in its braces.
fn first_segments(rest: &str) -> Vec<String> {
    let name =
        |path: &str| path.trim_start().chars().take_while(|&c| c.is_alphanumeric() || "_*".contains(c)).collect();
    let (mut names, mut nesting) = (Vec::<String>::new(), 0);
    for (place, character) in rest.char_indices() {
        nesting += i32::from(character == '{') - i32::from(character == '}');
        if nesting == 0 {
            return if place == 0 { vec![name(rest)] } else { names };
        }
        if nesting == 1 && "{,".contains(character) {
            names.extend(Some(name(&rest[place + 1..])).filter(|name: &String| !name.is_empty()));
        }
    }
    names
}
