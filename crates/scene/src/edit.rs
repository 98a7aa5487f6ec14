//! Changes one value of a scene by its path. The change is made in the text, which is then read like any other.

use crate::SceneError;
use crate::error::Result;
use crate::format::values::NAME;
use crate::json::{Document, Node, Type};
use crate::limits::MAX_NESTING;
use crate::spelling::{advice, quoted};
use serde_json::Value;
use std::ops::Range;

/// `document` with `value` at `path`. A value that is not JSON is taken as text.
pub(crate) fn set(document: &Document, path: &str, value: &str) -> Result<Document> {
    let steps = split(path);
    if !(1..=MAX_NESTING).contains(&steps.len()) {
        return Err(SceneError::invalid(format!("{} is not a path such as `bodies.ball.position.y`", quoted(path))));
    }
    let json = match Document::from_text(String::new(), value.to_owned()) {
        Ok(parsed) => parsed.root().source().to_owned(),
        Err(_) => Value::from(value.trim()).to_string(),
    };
    let mut splices = Vec::new();
    Edit { path, json: &json }.find(document.root(), &steps, &mut splices)?;

    let (mut text, mut copied) = (String::with_capacity(document.text.len() + json.len()), 0);
    for (span, replacement) in splices {
        text.extend([&document.text[copied..span.start], &replacement]);
        copied = span.end;
    }
    Document::from_text(document.name.clone(), text + &document.text[copied..])
}

/// The steps of `a.b[2].c`. Dots within brackets belong to a name.
fn split(path: &str) -> Vec<&str> {
    let mut steps = Vec::new();
    for part in path.trim().split('[') {
        let (bracketed, dotted) = part.split_once(']').unwrap_or(("", part));
        steps.extend(std::iter::once(bracketed).chain(dotted.split('.')).filter(|step| !step.is_empty()));
    }
    steps
}

struct Edit<'a> {
    path: &'a str,
    json: &'a str,
}

impl Edit<'_> {
    /// Lists the replacements to make under `node`, in the order of the text.
    fn find(&self, node: Node, steps: &[&str], splices: &mut Vec<(Range<usize>, String)>) -> Result<()> {
        match (node.json_type(), steps) {
            (_, []) | (Type::Null, _) => splices.push((node.span(), self.nested(node, steps)?)),
            (Type::Object, [step, rest @ ..]) => {
                if let Some((_, value)) = node.members().find(|(key, _)| key.text().eq_ignore_ascii_case(step)) {
                    return self.find(value, rest, splices);
                }
                let member = Value::from(*step);
                let inside = node.span().start + 1;
                splices.push((inside..inside, format!("{member}: {}, ", self.nested(node, rest)?)));
            }
            (Type::List, ["*", rest @ ..]) if node.items().next().is_some() => {
                node.items().try_for_each(|item| self.find(item, rest, splices))?;
            }
            (Type::List, [step, rest @ ..]) => self.find(self.item(node, step)?, rest, splices)?,
            (_, [step, ..]) => return Err(self.failure(node, format!("{} has no {}", node.describe(), quoted(step)))),
        }
        Ok(())
    }

    /// The item with this name, index or axis.
    fn item<'a>(&self, list: Node<'a>, step: &str) -> Result<Node<'a>> {
        let name = |item: Node<'a>| item.get(NAME).map(Node::text);
        let named = list.items().find(|&item| name(item).is_some_and(|name| name == step));
        named.or_else(|| list.items().nth(index(step)?)).ok_or_else(|| {
            self.failure(list, format!("{} has no item {}", list.describe(), quoted(step)))
                .with_help(advice(step, list.items().filter_map(name)))
        })
    }

    /// The value, within an object for each step that the scene does not have yet.
    fn nested(&self, node: Node, steps: &[&str]) -> Result<String> {
        let mut text = String::new();
        for step in steps {
            if index(step).is_some() || *step == "*" {
                let help = "set the whole list, as in `gravity=[0,-5]`".to_owned();
                return Err(self
                    .failure(node, format!("there is no list to take {} from", quoted(step)))
                    .with_help(help));
            }
            text += &format!("{{{}: ", Value::from(*step));
        }
        Ok(text + self.json + &"}".repeat(steps.len()))
    }

    fn failure(&self, node: Node, reason: String) -> SceneError {
        node.invalid(format!("cannot set {}: {reason}", quoted(self.path)))
    }
}

fn index(step: &str) -> Option<usize> {
    let axis = ["x", "y", "z", "w"].iter().position(|axis| axis.eq_ignore_ascii_case(step));
    axis.or_else(|| step.trim_start_matches('#').parse().ok())
}
