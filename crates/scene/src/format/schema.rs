//! The format's tables as a JSON Schema.

use super::SCENE;
use super::grammar::{Form, Kind, Range};
use crate::json::Json;

/// A JSON Schema (draft 7) of scene files, for editors to complete and check them with.
///
/// It is made from the tables that the reader checks scenes against. It knows keys and words only in lower case,
/// and does not follow names.
pub fn schema() -> String {
    let [flat, solid] = [2, 3].map(|dimensions| Writer { dimensions });
    let dimensions = Json::object([("enum", Json::list([2u32, 3]))]);
    Json::object([
        ("$schema", "http://json-schema.org/draft-07/schema#".into()),
        ("title", "scruff scene".into()),
        ("type", "object".into()),
        ("required", Json::list(["dimensions"])),
        ("properties", Json::object([("dimensions", dimensions)])),
        ("if", has("dimensions", 2u32.into())),
        ("then", flat.form(&SCENE)),
        ("else", solid.form(&SCENE)),
        ("definitions", Json::object([("body2d", flat.form(&super::BODY)), ("body3d", solid.form(&super::BODY))])),
    ])
    .to_text()
}

fn has(key: &'static str, value: Json) -> Json {
    let properties = Json::object([(key, Json::object([("const", value)]))]);
    Json::object([("properties", properties), ("required", Json::list([key]))])
}

fn of_type(name: &str) -> Json {
    Json::object([("type", name.into())])
}

fn any_of(choices: impl IntoIterator<Item = Json>) -> Json {
    Json::object([("anyOf", Json::list(choices))])
}

struct Writer {
    dimensions: usize,
}

impl Writer {
    fn kind(&self, kind: &Kind) -> Json {
        match *kind {
            Kind::Null => of_type("null"),
            Kind::Bool => of_type("boolean"),
            Kind::Text => of_type("string"),
            Kind::Number(Range::Any) => of_type("number"),
            Kind::Number(Range::NotNegative) => of_type("number").with("minimum", 0u32),
            Kind::Number(Range::Positive) => of_type("number").with("exclusiveMinimum", 0u32),
            Kind::Whole(least, most) => of_type("integer").with("minimum", least).with("maximum", most),
            Kind::Bits => any_of([
                of_type("integer"),
                of_type("string").with("pattern", "^-?(0[xX][0-9a-fA-F_]+|0[bB][01_]+|[0-9_]+)$"),
            ]),
            Kind::Word(words) => Json::object([("enum", Json::list(words.iter().copied()))]),
            Kind::Vector(range) => self.tuple(&Kind::Number(range), self.dimensions),
            Kind::Direction => self.kind(&Kind::Vector(Range::Any)),
            Kind::Tuple(item, count) => self.tuple(item, count),
            Kind::List(item) => of_type("array").with("items", self.kind(item)),
            Kind::Object(form) if form.name == super::BODY.name => {
                let reference = Json::object([("$ref", format!("#/definitions/body{}d", self.dimensions).into())]);
                Json::object([("allOf", Json::list([reference]))])
            }
            Kind::Object(form) => self.form(form),
            Kind::Typed(_, forms) => self.typed(forms),
            Kind::Keyed(_, forms) => any_of(forms.iter().map(|form| self.form(form))),
            Kind::Either(kinds) => any_of(kinds.iter().map(|kind| self.kind(kind))),
            Kind::ByDimension(kinds) => self.kind(&kinds[self.dimensions - 2]),
        }
    }

    fn tuple(&self, item: &Kind, count: usize) -> Json {
        of_type("array").with("items", self.kind(item)).with("minItems", count as u32).with("maxItems", count as u32)
    }

    /// With `if` and `then`, so that an editor complains only about the form that `type` names.
    fn typed(&self, forms: &[Form]) -> Json {
        let forms = forms.iter().filter(|form| form.exists_in(self.dimensions));
        let names = Json::object([("enum", Json::list(forms.clone().map(|form| form.name)))]);
        let cases = forms.map(|form| Json::object([("if", has("type", form.name.into())), ("then", self.form(form))]));
        of_type("object")
            .with("required", Json::list(["type"]))
            .with("properties", Json::object([("type", names)]))
            .with("allOf", Json::list(cases))
    }

    fn form(&self, form: &Form) -> Json {
        let keys = form.keys().filter(|key| key.exists_in(self.dimensions));
        let properties = keys.clone().map(|key| {
            let value = self.kind(&key.kind);
            let value = if key.required { value } else { any_of([value, of_type("null")]) };
            (key.name, value.with("description", key.meaning))
        });
        of_type("object")
            .with("title", form.name)
            .with("properties", Json::Object(properties.collect()))
            .with("required", Json::list(keys.filter(|key| key.required).map(|key| key.name)))
            .with("additionalProperties", false)
    }
}
