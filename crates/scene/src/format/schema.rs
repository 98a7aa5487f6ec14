//! The format as a JSON Schema.

use super::body;
use super::defaults::Defaults;
use super::field::Members;
use super::grammar::{Form, Key, Range, TYPE, ValueKind};
use super::scene::{DIMENSIONS, SCENE};
use crate::json::{to_line, to_text};
use scruff_world::{D2, D3, Dim};
use serde_json::{Value, json};

/// A JSON Schema (draft 7) of scene files, for editors to complete and check them with.
///
/// It is made from the tables that the reader checks scenes against, with the engine's own defaults. It knows keys
/// and words only in lower case, and does not follow names.
pub fn schema() -> String {
    let (flat, solid) = (Writer::new::<D2>(), Writer::new::<D3>());
    to_text(&json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "scruff scene",
        "type": "object",
        "required": [DIMENSIONS.name],
        "properties": {DIMENSIONS.name: {"enum": [2, 3]}},
        "if": has(DIMENSIONS, 2.into()),
        "then": flat.object(&SCENE),
        "else": solid.object(&SCENE),
        "definitions": {"body2d": flat.object(&body::FORM), "body3d": solid.object(&body::FORM)},
    }))
}

fn has(key: Key, value: Value) -> Value {
    json!({"properties": {key.name: {"const": value}}, "required": [key.name]})
}

fn any_of(choices: impl IntoIterator<Item = Value>) -> Value {
    json!({"anyOf": Value::from_iter(choices)})
}

struct Writer {
    dimensions: usize,
    defaults: Defaults,
}

impl Writer {
    fn new<D: Dim>() -> Self {
        Self { dimensions: D::DIM, defaults: Defaults::new::<D>() }
    }

    fn kind(&self, kind: &ValueKind) -> Value {
        match *kind {
            ValueKind::Null => json!({"type": "null"}),
            ValueKind::Bool => json!({"type": "boolean"}),
            ValueKind::Text => json!({"type": "string"}),
            ValueKind::Number(Range::Any) => json!({"type": "number"}),
            ValueKind::Number(Range::NotNegative) => json!({"type": "number", "minimum": 0}),
            ValueKind::Number(Range::Positive) => json!({"type": "number", "exclusiveMinimum": 0}),
            ValueKind::Whole(least, most) => json!({"type": "integer", "minimum": least, "maximum": most}),
            ValueKind::Bits => any_of([
                json!({"type": "integer"}),
                json!({"type": "string", "pattern": "^-?(0[xX][0-9a-fA-F_]+|0[bB][01_]+|[0-9_]+)$"}),
            ]),
            ValueKind::Word(words) => json!({"enum": words}),
            ValueKind::Vector(range) => self.tuple(&ValueKind::Number(range), self.dimensions),
            ValueKind::Direction => self.kind(&ValueKind::Vector(Range::Any)),
            ValueKind::Tuple(item, count) => self.tuple(item, count),
            ValueKind::List(item) => json!({"type": "array", "items": self.kind(item)}),
            ValueKind::Object(form) if form.name == body::FORM.name => {
                json!({"allOf": [{"$ref": format!("#/definitions/body{}d", self.dimensions)}]})
            }
            ValueKind::Object(form) => self.object(form),
            ValueKind::Typed(noun, forms) => self.typed(noun, forms),
            ValueKind::Keyed(_, forms) => any_of(forms.iter().map(|form| self.form(form, None))),
            ValueKind::Either(kinds) => any_of(kinds.iter().map(|kind| self.kind(kind))),
            ValueKind::ByDimension(kinds) => self.kind(&kinds[self.dimensions - 2]),
        }
    }

    fn tuple(&self, item: &ValueKind, count: usize) -> Value {
        json!({"type": "array", "items": self.kind(item), "minItems": count, "maxItems": count})
    }

    /// With `if` and `then`, so that an editor complains only about the form that `type` names.
    fn typed(&self, noun: &str, forms: &[Form]) -> Value {
        let forms = forms.iter().filter(|form| form.exists_in(self.dimensions));
        let names: Value = forms.clone().map(|form| form.name).collect();
        let case = |form: &Form| {
            let defaults = self.defaults.of(noun).or(self.defaults.of(form.name));
            json!({"if": has(TYPE, form.name.into()), "then": self.form(form, defaults)})
        };
        let cases: Value = forms.map(case).collect();
        json!({"type": "object", "required": [TYPE.name], "properties": {TYPE.name: {"enum": names}}, "allOf": cases})
    }

    fn object(&self, form: &Form) -> Value {
        self.form(form, self.defaults.of(form.name))
    }

    fn form(&self, form: &Form, defaults: Option<&Members>) -> Value {
        let keys = form.keys().filter(|key| key.exists_in(self.dimensions));
        let properties: Value = keys.clone().map(|key| (key.name, self.property(key, defaults))).collect();
        let required: Value = keys.filter(|key| key.required).map(|key| key.name).collect();
        json!({
            "type": "object",
            "title": form.name,
            "properties": properties,
            "required": required,
            "additionalProperties": false,
        })
    }

    fn property(&self, key: &Key, defaults: Option<&Members>) -> Value {
        let kind = self.kind(&key.kind);
        let mut property = if key.required { kind } else { any_of([kind, self.kind(&ValueKind::Null)]) };
        property["description"] = key.meaning.into();
        let default = key.default.map(Value::from).or_else(|| defaults?.get(key.name).cloned());
        if let Some(default) = default.filter(|_| !key.required) {
            // Editors show the description, but use `default` only to complete a value.
            property["description"] = format!("{} Default: {}.", key.meaning, to_line(&default)).into();
            property["default"] = default;
        }
        property
    }
}
