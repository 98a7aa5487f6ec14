//! XML as a tree of elements that know their file and line, and whose attributes read as numbers.

use crate::ModelError;
use crate::error::{Place, Result, quoted};
use crate::limits::MAX_NESTING;
use crate::pose::Vector;
use std::fmt::Display;
use std::path::Path;
use std::rc::Rc;

/// The greatest magnitude of a number. Squares and products of such are finite.
const MAX_NUMBER: f64 = 1e30;

pub(crate) struct Element {
    pub tag: String,
    pub children: Vec<Element>,
    pub file: Rc<Path>,
    attributes: Vec<(String, String)>,
    line: usize,
}

/// Text may be UTF-8, or what a byte order mark says.
pub(crate) fn parse(bytes: &[u8], file: &Path) -> Result<Element> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    // Real files have blank lines before their declaration and padding after their end, which XML forbids.
    let is_padding = |character: char| character.is_whitespace() || character.is_control();
    let document = text.trim_matches(is_padding);
    let skipped = text[..text.len() - text.trim_start_matches(is_padding).len()].matches('\n').count();
    let breaks = Vec::from_iter(document.match_indices('\n').map(|(offset, _)| offset));
    let line = |offset: usize| 1 + skipped + breaks.partition_point(|&at| at < offset);
    let place = |line: usize| Place { file: file.to_owned(), line: Some(line) };

    if let Some(offset) = first_too_deep(document) {
        return Err(place(line(offset)).invalid(format!("elements are nested more than {MAX_NESTING} deep")));
    }
    let tree = roxmltree::Document::parse(document).map_err(|error| {
        use roxmltree::Error::{NoRootNode, UnclosedRootNode, UnexpectedEndOfStream};
        match error {
            UnclosedRootNode | UnexpectedEndOfStream => place(line(document.len())).invalid("the file is cut short"),
            NoRootNode => Place::file(file).invalid("there is no XML in the file"),
            _ => place(skipped + error.pos().row as usize).invalid(format!("this is not well-formed XML: {error}")),
        }
    })?;
    Ok(Element::of(tree.root_element(), &file.into(), &line))
}

/// The parser recurses, so it must not be given a tree that is too deep.
fn first_too_deep(text: &str) -> Option<usize> {
    let (mut depth, mut offset) = (0usize, 0);
    while depth <= MAX_NESTING {
        offset += text[offset..].find('<')?;
        let rest = &text[offset..];
        let closer = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>"), ("<!", ">")]
            .into_iter()
            .find(|(opener, _)| rest.starts_with(opener));
        let mut quote = None;
        let is_end = |character: char| {
            if quote.is_none_or(|open| open == character) && ['"', '\''].contains(&character) {
                quote = quote.xor(Some(character));
            }
            quote.is_none() && character == '>'
        };
        let length = closer.map_or_else(|| rest.find(is_end), |(_, closer)| rest.find(closer))?;
        if rest.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if closer.is_none() && !rest[..length].ends_with('/') {
            depth += 1;
        }
        offset += length;
    }
    Some(offset)
}

/// Files that were typed by hand have `0.07, 0, 1` and `-1.57.`.
fn without_stray_mark(word: &str) -> &str {
    word.strip_suffix([',', '.']).unwrap_or(word)
}

impl Element {
    fn of(node: roxmltree::Node<'_, '_>, file: &Rc<Path>, line: &dyn Fn(usize) -> usize) -> Self {
        let is_macro = node.tag_name().namespace().is_some_and(|space| space.contains("xacro"));
        Self {
            tag: if is_macro { "xacro" } else { node.tag_name().name() }.to_owned(),
            children: node
                .children()
                .filter(|child| child.is_element())
                .map(|child| Self::of(child, file, line))
                .collect(),
            file: Rc::clone(file),
            attributes: node.attributes().map(|own| (own.name().to_owned(), own.value().to_owned())).collect(),
            line: line(node.range().start),
        }
    }

    pub fn place(&self) -> Place {
        Place { file: self.file.to_path_buf(), line: Some(self.line) }
    }

    pub fn invalid(&self, problem: impl Display) -> ModelError {
        self.place().invalid(problem)
    }

    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(Path::new(""))
    }

    pub fn all<'a>(&'a self, tag: &'a str) -> impl DoubleEndedIterator<Item = &'a Self> + Clone {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn child(&self, tag: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.tag == tag)
    }

    pub fn required_child(&self, tag: &str) -> Result<&Self> {
        self.child(tag).ok_or_else(|| self.invalid(format!("this <{}> needs a <{tag}>", self.tag)))
    }

    pub fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.attributes.iter().map(|(name, value)| (&**name, &**value))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    pub fn required(&self, name: &str) -> Result<&str> {
        self.get(name).ok_or_else(|| self.invalid(format!("this <{}> needs `{name}`", self.tag)))
    }

    /// Puts the attribute's numbers, of which there may be as few as `least`, at the start of `numbers`.
    pub fn read_numbers(&self, name: &str, least: usize, numbers: &mut [f64]) -> Result<()> {
        let Some(text) = self.get(name) else { return Ok(()) };
        let words = || text.split_whitespace().map(without_stray_mark);
        for (word, number) in words().zip(&mut *numbers) {
            *number = word.parse().ok().filter(|number: &f64| !number.is_nan()).ok_or_else(|| {
                let hint = if text.contains('$') { ": expand the xacro first" } else { "" };
                self.invalid(format!("`{name}` has {}, which is no number{hint}", quoted(word)))
            })?;
            *number = crate::actuator::within(*number, [-MAX_NUMBER, MAX_NUMBER]);
        }
        // One number too many leaves no doubt if they are all the same.
        let count = words().count();
        match count >= least && (count <= numbers.len() || words().all(|word| Some(word) == words().next())) {
            true => Ok(()),
            false => Err(self.invalid(format!("`{name}` should have {} numbers, but has {count}", numbers.len()))),
        }
    }

    pub fn numbers<const N: usize>(&self, name: &str, mut default: [f64; N]) -> Result<[f64; N]> {
        self.read_numbers(name, N, &mut default).map(|()| default)
    }

    pub fn number(&self, name: &str, default: f64) -> Result<f64> {
        self.numbers(name, [default]).map(|[number]| number)
    }

    /// A number that may not be negative.
    pub fn amount(&self, name: &str, default: f64) -> Result<f64> {
        self.not_negative(name, self.number(name, default)?)
    }

    pub fn not_negative(&self, name: &str, number: f64) -> Result<f64> {
        if number < 0.0 {
            Err(self.invalid(format!("`{name}` must be 0 or more, but is {number}")))
        } else {
            Ok(number)
        }
    }

    pub fn direction(&self, name: &str, vector: impl Into<Vector>) -> Result<Vector> {
        vector.into().try_normalize(1e-12).ok_or_else(|| self.invalid(format!("`{name}` must not be zero")))
    }
}
