//! The values that an expectation allows.

use super::quantity::{Value, ValueType, distance, scalar};
use crate::error::Result;
use crate::format::expectation::{EQUALS, MAX, MIN, OVER, WITHIN};
use crate::format::grammar::Key;
use crate::json::{Node, Type};
use std::fmt;

#[derive(Clone, Debug)]
pub(super) struct Bound {
    pub value_type: ValueType,
    equals: Option<Value>,
    within: f64,
    min: Option<f64>,
    max: Option<f64>,
}

impl Bound {
    pub fn read(node: Node, value_type: ValueType) -> Result<Self> {
        let (barred, what): (&[Key], _) = match value_type {
            ValueType::Number => (&[], "a number"),
            ValueType::Vector => (&[MIN, MAX, OVER], "a vector"),
            ValueType::Flag => (&[MIN, MAX, OVER, WITHIN], "`true` or `false`"),
        };
        if let Some((key, value)) = node.fields().find(|(key, _)| barred.iter().any(|barred| key == barred.name)) {
            let help = "use `equals`, or measure a number such as `position.y` or `speed`".to_owned();
            return Err(value
                .invalid(format!("`{key}` does not apply, since what is measured is {what}"))
                .with_help(help));
        }
        let equals = node.get(EQUALS).map(|equals| match (value_type, equals.json_type()) {
            (ValueType::Number, Type::Number) => Ok(scalar(equals.precise())),
            (ValueType::Vector, Type::List) => Ok(equals.items().map(Node::precise).collect()),
            (ValueType::Flag, Type::Bool) => Ok(scalar(u8::from(equals.is_true()).into())),
            _ => Err(equals.invalid(format!("expected {what}, found {}", equals.describe()))),
        });
        let [within, min, max] = [WITHIN, MIN, MAX].map(|key| node.get(key).map(Node::precise));
        match (equals.transpose()?, min, max) {
            (None, ..) if within.is_some() => Err(node.invalid("`within` needs `equals`")),
            (None, None, None) => Err(node.invalid("this expectation needs a bound: `equals`, `min` or `max`")),
            (_, Some(min), Some(max)) if min > max => Err(node.invalid("`min` is above `max`")),
            (equals, ..) => Ok(Self { value_type, equals, within: within.unwrap_or(0.0), min, max }),
        }
    }

    /// How far `value` is inside the bound. Negative outside it.
    pub fn margin(&self, value: &Value) -> f64 {
        if value.iter().any(|number| number.is_nan()) {
            return f64::NEG_INFINITY;
        }
        let margins = [
            self.equals.as_ref().map(|equals| self.within - distance(value, equals)),
            self.min.map(|min| value[0] - min),
            self.max.map(|max| max - value[0]),
        ];
        margins.into_iter().flatten().fold(f64::INFINITY, f64::min)
    }

    /// The least and the most that it allows of what is [`plotted`](Self::plotted). Either may be infinite.
    pub fn range(&self) -> [f64; 2] {
        let [least, most] = match (&self.equals, self.value_type) {
            (Some(_), ValueType::Vector) => [f64::NEG_INFINITY, self.within],
            (Some(equals), _) => [equals[0] - self.within, equals[0] + self.within],
            (None, _) => [f64::NEG_INFINITY, f64::INFINITY],
        };
        [self.min.map_or(least, |min| min.max(least)), self.max.map_or(most, |max| max.min(most))]
    }

    /// A value as one number. For a vector, that is its distance from what it should equal.
    pub fn plotted(&self, value: &Value) -> f64 {
        self.target().map_or(value[0], |target| distance(value, target))
    }

    /// What that number is, given words for the value.
    pub fn plotted_words(&self, value: String) -> String {
        self.target().map(|target| format!("the distance of {value} from {}", self.show(target))).unwrap_or(value)
    }

    fn target(&self) -> Option<&Value> {
        self.equals.as_ref().filter(|_| self.value_type == ValueType::Vector)
    }

    /// A measured value as text, with the digits that an `f32` has.
    pub fn show(&self, value: &Value) -> String {
        let number =
            |&number: &f64| if number.fract() == 0.0 { number.to_string() } else { format!("{:?}", number as f32) };
        match self.value_type {
            ValueType::Number => number(&value[0]),
            ValueType::Vector => format!("[{}]", value.iter().map(number).collect::<Vec<_>>().join(", ")),
            ValueType::Flag => (value[0] != 0.0).to_string(),
        }
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let near = self.equals.as_ref().map(|equals| match self.within {
            0.0 => self.show(equals),
            within => format!("within {within} of {}", self.show(equals)),
        });
        let range = match (self.min, self.max) {
            (Some(min), Some(max)) => Some(format!("from {min} to {max}")),
            (Some(min), None) => Some(format!("at least {min}")),
            (None, max) => max.map(|max| format!("at most {max}")),
        };
        formatter.write_str(&near.into_iter().chain(range).collect::<Vec<_>>().join(" and "))
    }
}
