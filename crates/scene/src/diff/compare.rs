//! How one step differs between two traces.

use super::reader::{Body, Event, Step};
use crate::expect::{distance, shown, turn};
use crate::spelling::quoted;
use std::collections::HashMap;

/// The first thing in which two runs differ.
#[derive(Clone, Debug)]
pub(super) struct Difference {
    pub step: u32,
    pub body: Option<String>,
    /// What differs, in words.
    pub what: String,
    /// What each trace has of it.
    pub sides: [String; 2],
}

/// Each body of either step, as each has it.
pub(super) fn matched([first, second]: [&Step; 2]) -> Vec<[Option<&Body>; 2]> {
    let mut others: HashMap<&str, &Body> = second.bodies.iter().map(|body| (&*body.name, body)).collect();
    let mut both: Vec<_> = first.bodies.iter().map(|body| [Some(body), others.remove(&*body.name)]).collect();
    both.extend(second.bodies.iter().filter(|body| others.contains_key(&*body.name)).map(|body| [None, Some(body)]));
    both
}

/// Hits are not compared: they follow from the motion, and older traces lack them.
pub(super) fn difference(steps: [&Step; 2], tolerance: f64) -> Option<Difference> {
    let step = steps[0].step;
    let mut differing = matched(steps).into_iter().filter_map(|both| {
        let (what, sides) = of_body(both, tolerance)?;
        Some((&both[0].or(both[1])?.name, what, sides))
    });
    if let Some((name, what, sides)) = differing.next() {
        let others = match differing.count() {
            0 => String::new(),
            1 => ", and in 1 other body".to_owned(),
            count => format!(", and in {count} other bodies"),
        };
        return Some(Difference { step, body: Some(name.clone()), what: format!("{what}{others}"), sides });
    }
    let count = steps[0].events.len().max(steps[1].events.len());
    let events = (0..count).map(|index| steps.map(|step| step.events.get(index))).find(|[a, b]| a != b)?;
    let body = events[0].or(events[1]).map(|event| event.bodies[1].clone());
    let words = |event: &Event| {
        let [kind, first, second] = [&event.interaction, &event.shapes[0], &event.shapes[1]].map(|text| quoted(text));
        format!("{} of {kind} between {first} and {second}", quoted(&event.event))
    };
    let sides = events.map(|event| event.map_or("no more events".to_owned(), words));
    Some(Difference { step, body, what: "their events".to_owned(), sides })
}

fn of_body(both: [Option<&Body>; 2], tolerance: f64) -> Option<(String, [String; 2])> {
    let name = || both[0].or(both[1]).map(|body| quoted(&body.name)).unwrap_or_default();
    let [Some(first), Some(second)] = both else {
        return Some((format!("whether {} exists", name()), both.map(|body| body.is_some().to_string())));
    };
    for ((key, a), (_, b)) in first.quantities().into_iter().zip(second.quantities()) {
        if a.iter().zip(b).all(|(a, b)| a == b || (a.is_nan() && b.is_nan())) {
            continue;
        }
        let gap = (if key == "rotation" { turn } else { distance })(&shown(a), &shown(b));
        if tolerance == 0.0 || gap > tolerance || gap.is_nan() {
            let text = |numbers: &[f32]| if let [one] = numbers { format!("{one:?}") } else { format!("{numbers:?}") };
            return Some((format!("the {key} of {}, by {gap:.2e}", name()), [a, b].map(text)));
        }
    }
    (first.asleep != second.asleep)
        .then(|| (format!("whether {} is asleep", name()), [first, second].map(|body| body.asleep.to_string())))
}
