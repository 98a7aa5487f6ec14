//! Why two named things do or do not interact.

use crate::error::Result;
use crate::ids::Sort;
use crate::names::Names;
use crate::spelling::{advice, quoted};
use crate::{Scene, SceneError, Simulation};
use scruff_world::{Dim, GroupId, ShapeId};

/// Two bodies of many shapes have more pairs than anyone would read.
const MOST_LINES: usize = 100;

pub(crate) fn at_step<D: Dim>(scene: &Scene, things: [&str; 2], step: u32) -> Result<String> {
    let names = &scene.0.names;
    let mut simulation = scene.build::<D>()?;
    simulation.step_to(step)?;
    let (first, second) = (shapes_called(&simulation, things[0])?, shapes_called(&simulation, things[1])?);
    let group_name = |id: GroupId| {
        simulation.ids.number(id).map(|number| quoted(&names.name(Sort::Group, number))).unwrap_or_default()
    };
    let mut text = String::new();
    for (&(a, id_a), &(b, id_b)) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))).take(MOST_LINES) {
        let explanation =
            simulation.world.explain(id_a, id_b).map_err(|error| SceneError::invalid(error.to_string()))?;
        text +=
            &(explanation.with_names([&names.name(Sort::Shape, a), &names.name(Sort::Shape, b)], group_name) + "\n");
    }
    let left_out = first.len().saturating_mul(second.len()).saturating_sub(MOST_LINES);
    Ok(if left_out > 0 { format!("{text}and {left_out} more pairs: name two shapes to see one\n") } else { text })
}

/// The shape with this name, or else the shapes of the body with it.
fn shapes_called<D: Dim>(simulation: &Simulation<D>, name: &str) -> Result<Vec<(usize, ShapeId)>> {
    let names: &Names = simulation.names();
    let ids = if names.find(Sort::Shape, name).is_some() {
        vec![simulation.shape(name)?.id()]
    } else if names.find(Sort::Body, name).is_some() {
        simulation.body(name)?.shapes().collect()
    } else {
        let error = SceneError::invalid(format!("there is no shape or body called {}", quoted(name)));
        return Err(error.with_help(advice(name, names.all(Sort::Body).chain(names.all(Sort::Shape)))));
    };
    if ids.is_empty() {
        return Err(SceneError::invalid(format!(
            "the body {} has no shapes, so it interacts with nothing",
            quoted(name)
        )));
    }
    Ok(ids.into_iter().filter_map(|id| Some((simulation.ids.number(id)?, id))).collect())
}
