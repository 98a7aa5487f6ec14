//! Holds a document against the format's forms. What passes can be read without further checks of its form.

use super::grammar::{Form, Key, Range, TYPE, ValueKind};
use super::scene::{DIMENSIONS, NEWEST_VERSION, SCENE, VERSION};
use crate::SceneError;
use crate::error::Result;
use crate::json::{Node, Type};
use crate::spelling::{advice, one_of, quoted};

/// Checks a whole scene, and gives its number of dimensions.
pub(crate) fn check_scene(root: Node) -> Result<usize> {
    if root.json_type() != Type::Object {
        return Err(root.invalid(format!("a scene is an object, but this is {}", root.describe())));
    }
    // These two come first, since what is a mistake depends on them.
    if let Some(version) = root.get(VERSION).filter(|version| version.precise() > f64::from(NEWEST_VERSION)) {
        let message =
            format!("this scene has version {}, but only version {NEWEST_VERSION} can be read", version.source());
        return Err(version.invalid(message).with_help("it needs a newer scruff".to_owned()));
    }
    let Some(stated) = root.get(DIMENSIONS) else {
        return Err(Checker { dimensions: 3 }.missing(root, SCENE.name, &[DIMENSIONS.name], &[SCENE]));
    };
    whole(stated, 2, 3)?;
    let dimensions = stated.number() as usize;
    Checker { dimensions }.object(root, &SCENE, None)?;
    Ok(dimensions)
}

struct Checker {
    dimensions: usize,
}

/// What an object is called, and the forms that it might have had.
type Family = (&'static str, &'static [Form]);

impl Checker {
    fn value(&self, node: Node, kind: &ValueKind) -> Result<()> {
        if !self.admits(kind, node.json_type()) {
            return Err(self.mismatch(node, kind));
        }
        match *kind {
            ValueKind::Null | ValueKind::Bool | ValueKind::Text => Ok(()),
            ValueKind::Number(range) => number(node, range),
            ValueKind::Whole(least, most) => whole(node, least, most),
            ValueKind::Bits => bits(node),
            ValueKind::Word(words) => word(node, words),
            ValueKind::Vector(range) => self.tuple(node, kind, &ValueKind::Number(range), self.dimensions),
            ValueKind::Direction => {
                self.value(node, &ValueKind::Vector(Range::Any))?;
                let is_zero = node.items().all(|item| item.number() == 0.0);
                if is_zero { Err(node.invalid("a direction must not be zero")) } else { Ok(()) }
            }
            ValueKind::Tuple(item, count) => self.tuple(node, kind, item, count),
            ValueKind::List(item) => node.items().try_for_each(|node| self.value(node, item)),
            ValueKind::Object(form) => self.object(node, form, None),
            ValueKind::Typed(noun, forms) => self.object(node, self.by_type(node, noun, forms)?, Some((noun, forms))),
            ValueKind::Keyed(noun, forms) => match forms.iter().find(|form| node.get(form.name).is_some()) {
                Some(form) => self.object(node, form, Some((noun, forms))),
                None => Err(self.missing(node, noun, &forms.iter().map(|form| form.name).collect::<Vec<_>>(), forms)),
            },
            ValueKind::Either(kinds) => kinds
                .iter()
                .filter(|kind| self.admits(kind, node.json_type()))
                .try_for_each(|kind| self.value(node, kind)),
            ValueKind::ByDimension(kinds) => self.value(node, &kinds[self.dimensions - 2]),
        }
    }

    fn admits(&self, kind: &ValueKind, found: Type) -> bool {
        match kind {
            ValueKind::Null => found == Type::Null,
            ValueKind::Bool => found == Type::Bool,
            ValueKind::Text | ValueKind::Word(_) => found == Type::Text,
            ValueKind::Number(_) | ValueKind::Whole(..) => found == Type::Number,
            ValueKind::Bits => found == Type::Number || found == Type::Text,
            ValueKind::Vector(_) | ValueKind::Direction | ValueKind::Tuple(..) | ValueKind::List(_) => {
                found == Type::List
            }
            ValueKind::Object(_) | ValueKind::Typed(..) | ValueKind::Keyed(..) => found == Type::Object,
            ValueKind::Either(kinds) => kinds.iter().any(|kind| self.admits(kind, found)),
            ValueKind::ByDimension(kinds) => self.admits(&kinds[self.dimensions - 2], found),
        }
    }

    fn describe(&self, kind: &ValueKind) -> String {
        match kind {
            ValueKind::Null => "`null`".to_owned(),
            ValueKind::Bool => "`true` or `false`".to_owned(),
            ValueKind::Text => "text".to_owned(),
            ValueKind::Word(words) => one_of(*words),
            ValueKind::Number(_) => "a number".to_owned(),
            ValueKind::Whole(..) | ValueKind::Bits => "a whole number".to_owned(),
            ValueKind::Vector(_) | ValueKind::Direction => {
                format!("a list of {0} numbers in a {0}D scene", self.dimensions)
            }
            ValueKind::Tuple(_, count) => format!("a list of {count}"),
            ValueKind::List(_) => "a list".to_owned(),
            ValueKind::Object(_) | ValueKind::Typed(..) | ValueKind::Keyed(..) => "an object".to_owned(),
            ValueKind::Either(kinds) => kinds.iter().map(|kind| self.describe(kind)).collect::<Vec<_>>().join(", or "),
            ValueKind::ByDimension(kinds) => self.describe(&kinds[self.dimensions - 2]),
        }
    }

    fn mismatch(&self, node: Node, kind: &ValueKind) -> SceneError {
        let is_quoted = node.json_type() == Type::Text && {
            let word = node.word();
            (self.admits(kind, Type::Number) && word.parse::<f64>().is_ok())
                || (self.admits(kind, Type::Bool) && word.parse::<bool>().is_ok())
        };
        node.invalid(format!("expected {}, found {}", self.describe(kind), node.describe()))
            .with_help(is_quoted.then(|| format!("write {} without quotes", node.word())))
    }

    fn tuple(&self, node: Node, kind: &ValueKind, item: &ValueKind, count: usize) -> Result<()> {
        if node.items().count() != count {
            return Err(self.mismatch(node, kind));
        }
        node.items().try_for_each(|node| self.value(node, item))
    }

    fn by_type(&self, node: Node, noun: &str, forms: &'static [Form]) -> Result<&'static Form> {
        let stated = node.get(TYPE).ok_or_else(|| self.missing(node, noun, &[TYPE.name], forms))?;
        self.value(stated, &ValueKind::Text)?;
        let name = stated.word();
        match forms.iter().find(|form| form.name == name) {
            Some(form) if form.exists_in(self.dimensions) => Ok(form),
            Some(_) => Err(stated.invalid(format!("there is no `{name}` {noun} in {}D", self.dimensions))),
            None => {
                let names = forms.iter().filter(|form| form.exists_in(self.dimensions)).map(|form| form.name);
                Err(stated.invalid(format!("unknown {noun} type {}", quoted(&name))).with_help(advice(&name, names)))
            }
        }
    }

    fn object(&self, node: Node, form: &Form, family: Option<Family>) -> Result<()> {
        let (mut written, mut given) = (0u64, 0u64);
        for (key_node, value) in node.members() {
            let name = key_node.word();
            let found = form.keys().enumerate().find(|(_, key)| key.name == name && key.exists_in(self.dimensions));
            let (index, key) = found.ok_or_else(|| self.unknown(key_node, form, family))?;
            if written >> index & 1 == 1 {
                return Err(key_node.invalid(format!("the key `{name}` is repeated")));
            }
            written |= 1 << index;
            if value.json_type() != Type::Null {
                given |= 1 << index;
                self.value(value, &key.kind)?;
            }
        }
        let lacks =
            |(index, key): &(usize, &Key)| key.required && key.exists_in(self.dimensions) && given >> index & 1 == 0;
        match form.keys().enumerate().find(lacks) {
            Some((_, key)) => {
                let message = format!("this {} needs the key `{}`", title(form, family), key.name);
                Err(node.invalid(message).with_help(format!("`{}`: {}", key.name, key.meaning)))
            }
            None => Ok(()),
        }
    }

    fn unknown(&self, key: Node, form: &Form, family: Option<Family>) -> SceneError {
        let (name, title) = (key.word(), title(form, family));
        let has_it = |form: &&Form| form.keys().any(|key| key.name == name);
        let owners: Vec<_> = family.iter().flat_map(|(_, forms)| *forms).filter(has_it).map(|form| form.name).collect();
        let message = if has_it(&form) {
            format!("this {title} has no key `{name}` in {}D", self.dimensions)
        } else if owners.is_empty() {
            format!("unknown key {} in this {title}", quoted(&key.text()))
        } else {
            format!("the key `{name}` goes with {}, not with `{}`", one_of(owners), form.name)
        };
        let valid = form.keys().filter(|key| key.exists_in(self.dimensions)).map(|key| key.name);
        key.invalid(message).with_help(advice(&name, valid))
    }

    /// Complains that none of `wanted` is there, or of the unknown key that was probably meant for it.
    fn missing(&self, node: Node, noun: &str, wanted: &[&str], forms: &[Form]) -> SceneError {
        let mut known: Vec<&str> = forms.iter().flat_map(Form::keys).map(|key| key.name).collect();
        known.sort_unstable();
        known.dedup();
        match node.members().find(|(key, _)| !known.contains(&&*key.word())) {
            Some((key, _)) => key
                .invalid(format!("unknown key {} in this {noun}", quoted(&key.text())))
                .with_help(advice(&key.word(), known.iter())),
            None => node.invalid(format!("this {noun} needs the key {}", one_of(wanted))),
        }
    }
}

fn title(form: &Form, family: Option<Family>) -> String {
    family.map_or(form.name.to_owned(), |(noun, _)| format!("`{}` {noun}", form.name))
}

fn number(node: Node, range: Range) -> Result<()> {
    let value = node.number();
    let demand = match range {
        _ if !value.is_finite() => "finite and within ±3.4e38",
        Range::NotNegative if value < 0.0 => "0 or more",
        Range::Positive if value <= 0.0 => "above 0",
        _ => return Ok(()),
    };
    Err(node.invalid(format!("must be {demand}, but is {}", node.describe())))
}

fn whole(node: Node, least: u32, most: u32) -> Result<()> {
    match node.integer() {
        Some(value) if node.json_type() == Type::Number && (least.into()..=most.into()).contains(&value) => Ok(()),
        _ => Err(node.invalid(format!("must be a whole number from {least} to {most}, but is {}", node.describe()))),
    }
}

fn bits(node: Node) -> Result<()> {
    match node.integer() {
        Some(value) if (i64::MIN.into()..=u64::MAX.into()).contains(&value) => Ok(()),
        _ => Err(node
            .invalid(format!("must be a whole number of at most 64 bits, but is {}", node.describe()))
            .with_help(r#"write all its digits, or text such as "0xff" or "0b110""#.to_owned())),
    }
}

fn word(node: Node, words: &[&str]) -> Result<()> {
    let found = node.word();
    if words.contains(&&*found) {
        return Ok(());
    }
    Err(node.invalid(format!("unknown word {}", quoted(&node.text()))).with_help(advice(&found, words.iter())))
}
