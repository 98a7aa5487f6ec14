//! Checks what doctests cannot in the manual: its scenes, its links, and that no page is left out.

use std::fs;
use std::path::{Path, PathBuf};

use scruff::scene::Scene;

struct Page {
    /// From the root of the repository.
    name: String,
    text: String,
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn pages() -> Vec<Page> {
    let docs = fs::read_dir(root().join("docs")).unwrap();
    docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()))
        .filter(|name| name.ends_with(".md"))
        .chain(["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(String::from))
        .map(|name| Page { text: fs::read_to_string(root().join(&name)).unwrap(), name })
        .collect()
}

impl Page {
    /// The contents of the code blocks that are marked as `language`.
    fn blocks(&self, language: &str) -> impl Iterator<Item = &str> {
        let blocks = self.text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        blocks.filter(move |(marks, _)| marks.split(',').any(|mark| mark.trim() == language)).map(|(_, code)| code)
    }

    /// The targets of its links within the repository.
    fn links(&self) -> impl Iterator<Item = &str> {
        let prose = self.text.split("```").step_by(2);
        let targets = prose.flat_map(|prose| prose.split("](").skip(1)).filter_map(|rest| rest.split(')').next());
        targets.filter(|target| !target.contains("://"))
    }
}

/// The name by which a link reaches a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
}

fn exists(page: &Page, link: &str) -> bool {
    let (file, section) = link.split_once('#').unwrap_or((link, ""));
    let from = root().join(&page.name);
    let path = if file.is_empty() { from } else { from.with_file_name(file) };
    if section.is_empty() {
        return path.exists();
    }
    fs::read_to_string(path).is_ok_and(|text| text.lines().any(|line| line.starts_with('#') && anchor(line) == section))
}

#[test]
fn every_scene_meets_its_expectations() {
    let mut scenes = 0;
    for page in pages() {
        for block in page.blocks("json") {
            if let Err(error) = Scene::from_bytes(block, &page.name).and_then(|scene| scene.run()) {
                panic!("{error}");
            }
            scenes += 1;
        }
    }
    assert!(scenes > 0);
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in pages() {
        broken.extend(page.links().filter(|link| !exists(&page, link)).map(|link| format!("{}: {link}", page.name)));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_page_is_in_the_readme_and_its_rust_is_a_doctest() {
    for page in pages() {
        let is_listed = page.name == "README.md" || include_str!("../README.md").contains(&format!("]({})", page.name));
        assert!(is_listed, "README.md does not link to {}", page.name);
        let hosts = [include_str!("docs.rs"), include_str!("../crates/bevy/src/lib.rs")];
        let is_tested = hosts.iter().any(|host| host.contains(&format!("../{}\"", page.name)));
        assert!(is_tested || page.blocks("rust").next().is_none(), "examples/docs.rs does not include {}", page.name);
    }
}
