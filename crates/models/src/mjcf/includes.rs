//! Puts the contents of each included file in place of its `<include>`.

use crate::error::{Result, quoted};
use crate::limits::{MAX_INCLUDE_DEPTH, MAX_INCLUDES, MAX_NESTING};
use crate::loader::{Loader, local_path};
use crate::xml::Element;
use std::path::PathBuf;

struct Expander<'a, 'o> {
    loader: &'a mut Loader<'o>,
    /// That of the main file.
    folder: PathBuf,
    /// The files that are being included, outermost first.
    open: Vec<PathBuf>,
    count: usize,
}

pub(super) fn expand(root: &mut Element, loader: &mut Loader<'_>) -> Result<()> {
    let open = vec![loader.options.files.real_path(&root.file)];
    Expander { loader, folder: root.folder().to_owned(), open, count: 0 }.expand(root, 1)
}

impl Expander<'_, '_> {
    fn expand(&mut self, element: &mut Element, depth: usize) -> Result<()> {
        if depth > MAX_NESTING {
            return Err(element.invalid(format!("elements are nested more than {MAX_NESTING} deep")));
        }
        for mut child in std::mem::take(&mut element.children) {
            if child.tag == "include" {
                element.children.extend(self.include(&child, depth)?);
            } else {
                self.expand(&mut child, depth + 1)?;
                element.children.push(child);
            }
        }
        Ok(())
    }

    fn include(&mut self, include: &Element, depth: usize) -> Result<Vec<Element>> {
        let name = include.required("file")?;
        let path = local_path(name, &include.place())?;
        let file = self.loader.find(name, include.place(), [self.folder.join(&path), include.folder().join(&path)])?;
        let real_path = self.loader.options.files.real_path(&file);
        self.count += 1;
        if self.open.contains(&real_path) {
            return Err(include.invalid(format!("the includes form a cycle: {} is being read already", quoted(name))));
        }
        if self.count > MAX_INCLUDES || self.open.len() > MAX_INCLUDE_DEPTH {
            return Err(
                include.invalid(format!("there may be {MAX_INCLUDES} includes, {MAX_INCLUDE_DEPTH} deep, and no more"))
            );
        }
        let mut contents = self.loader.xml(&file)?;
        self.open.push(real_path);
        self.expand(&mut contents, depth)?;
        self.open.pop();
        Ok(contents.children)
    }
}
