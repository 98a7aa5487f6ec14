//! Default classes, and an element as it is with those of its class.

use super::named;
use crate::actuator::UNLIMITED;
use crate::error::{Result, quoted};
use crate::xml::Element;
use std::collections::HashMap;

pub(super) const MAIN: &str = "main";
/// These share their defaults.
const ACTUATORS: [&str; 4] = ["general", "motor", "position", "velocity"];

/// Each class's parent, and the `<default>` elements that define it.
pub(super) struct Classes<'a> {
    numbers: HashMap<&'a str, usize>,
    classes: Vec<(Option<usize>, Vec<&'a Element>)>,
}

/// An element over its defaults.
pub(super) struct Layered<'a> {
    pub own: &'a Element,
    /// The element itself, and then its defaults, nearest first.
    layers: Vec<&'a Element>,
}

impl<'a> Classes<'a> {
    pub fn read(root: &'a Element) -> Result<Self> {
        let tops = Vec::from_iter(root.all("default"));
        let mut numbers = HashMap::from([(MAIN, 0)]);
        numbers.extend(tops.iter().filter_map(|top| Some((top.get("class")?, 0))));
        let (mut classes, mut next) = (vec![(None, tops)], 0);
        while let Some((_, definitions)) = classes.get(next) {
            for inner in Vec::from_iter(definitions.iter().flat_map(|&definition| definition.all("default"))) {
                let name = inner.required("class")?;
                if numbers.insert(name, classes.len()).is_some() {
                    return Err(inner.invalid(format!("the class name {} is used twice", quoted(name))));
                }
                classes.push((Some(next), vec![inner]));
            }
            next += 1;
        }
        Ok(Self { numbers, classes })
    }

    /// `inherited` is its class, unless it names one.
    pub fn resolve(&self, own: &'a Element, inherited: &str) -> Result<Layered<'a>> {
        let class = named(&self.numbers, "class", own.get("class").unwrap_or(inherited), own)?;
        let is_alike = |default: &&Element| match &*own.tag {
            "fixed" | "spatial" => default.tag == "tendon",
            "connect" | "weld" => default.tag == "equality",
            tag => default.tag == tag || [tag, &default.tag].iter().all(|tag| ACTUATORS.contains(tag)),
        };
        let line = std::iter::successors(Some(class), |&class| self.classes[class].0);
        let defaults =
            line.flat_map(|class| self.classes[class].1.iter().rev()).flat_map(|&own| own.children.iter().rev());
        Ok(Layered { own, layers: std::iter::once(own).chain(defaults.filter(is_alike)).collect() })
    }
}

impl<'a> Layered<'a> {
    /// One that has no defaults.
    pub fn plain(own: &'a Element) -> Self {
        Self { own, layers: vec![own] }
    }

    /// Every section of this name as one, in which the later ones count first.
    pub fn of_all(root: &'a Element, section: &'a str) -> Self {
        Self { own: root.all(section).next_back().unwrap_or(root), layers: root.all(section).rev().collect() }
    }

    /// The nearest layer that has one of these attributes, and which it has.
    pub fn nearest<'n>(&self, names: &[&'n str]) -> Option<(&'a Element, &'n str)> {
        self.layers.iter().find_map(|&layer| Some((layer, *names.iter().find(|name| layer.get(name).is_some())?)))
    }

    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.layers.iter().find_map(|layer| layer.get(name))
    }

    /// A layer that gives only the first numbers leaves the rest as they were.
    pub fn numbers<const N: usize>(&self, name: &str, mut default: [f64; N]) -> Result<[f64; N]> {
        self.layers.iter().rev().try_for_each(|layer| layer.read_numbers(name, 0, &mut default)).map(|()| default)
    }

    /// As [`Layered::numbers`], where all must be given.
    pub fn exactly<const N: usize>(&self, name: &str, default: [f64; N]) -> Result<[f64; N]> {
        self.nearest(&[name]).map_or(Ok(default), |(layer, _)| layer.numbers(name, default))
    }

    pub fn number(&self, name: &str, default: f64) -> Result<f64> {
        self.exactly(name, [default]).map(|[number]| number)
    }

    pub fn amount(&self, name: &str, default: f64) -> Result<f64> {
        self.nearest(&[name]).map_or(Ok(default), |(layer, _)| layer.amount(name, default))
    }

    /// One of `words`, by default the first.
    pub fn word(&self, name: &str, words: &[&'static str]) -> Result<&'static str> {
        let Some((layer, _)) = self.nearest(&[name]) else { return Ok(words[0]) };
        let word = layer.get(name).unwrap_or_default();
        let unknown =
            || layer.invalid(format!("`{name}` is {}, and should be one of {}", quoted(word), words.join(", ")));
        words.iter().copied().find(|&own| own == word).ok_or_else(unknown)
    }

    /// The attribute `range`, if the attribute `limited` is true or is left to that.
    pub fn range(&self, limited: &str, range: &str) -> Result<[f64; 2]> {
        let [least, most] = self.exactly(range, [0.0; 2])?;
        match self.word(limited, &["auto", "true", "false"])? {
            "false" => Ok(UNLIMITED),
            "auto" if [least, most] == [0.0; 2] => Ok(UNLIMITED),
            _ if least > most => Err(self.own.invalid(format!("`{range}` starts at {least}, above its end at {most}"))),
            _ => Ok([least, most]),
        }
    }

    /// The first of these attributes that has a number other than zero.
    pub fn first_set<'n>(&self, names: &[&'n str]) -> Option<&'n str> {
        let is_set = |text: &str| text.split_whitespace().any(|word| word.parse() != Ok(0.0));
        names.iter().copied().find(|name| self.get(name).is_some_and(is_set))
    }
}
