//! Steps without the GIL. One call takes as many as it can before Python has to see a signal or tell a listener.

use super::{Holder, listen, prepare_threads};
use crate::call::{Call, Reply};
use crate::convert::record;
use crate::error::{Refusal, Result};
use crate::space::Space;
use crate::threads::PATIENCE;
use scruff::{StepReport, World};
use std::time::Instant;

pub fn step<'py, D: Space>(world: &mut World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    prepare_threads(world);
    let dt = call.get("dt")?;
    take_some(call, || Ok(world.step(dt)?))
}

pub fn simulate<'py, D: Space>(holder: &mut Holder<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let Holder::Simulation(simulation) = holder else { return Err(call.unknown()) };
    if call.name == "step" {
        prepare_threads(simulation.world_mut());
        return take_some(call, || Ok(simulation.step()?));
    }
    let name: String = call.get("name")?;
    match call.name {
        "body" => call.reply(simulation.body(&name).map_err(Refusal::missing)?.id()),
        "shape" => call.reply(simulation.shape(&name).map_err(Refusal::missing)?.id()),
        "joint" => call.reply(simulation.joint(&name).map_err(Refusal::missing)?.id()),
        "compound" => call.reply(simulation.compound(&name).map_err(Refusal::missing)?.id()),
        "group" => call.reply(simulation.group(&name).map_err(Refusal::missing)?.id()),
        _ => Err(call.unknown()),
    }
}

/// Takes one step at least, and `steps` at most.
fn take_some<'py>(call: &Call<'_, 'py>, mut step: impl FnMut() -> Result<StepReport> + Send) -> Reply<'py> {
    let (most, start) = (call.get::<u64>("steps")?, Instant::now());
    let (steps, speed_limits, set_aside, rationed) = call.py().detach(|| {
        let (mut steps, mut speed_limits, mut set_aside, mut rationed) = (0u64, 0, Vec::new(), false);
        loop {
            let report = step()?;
            (steps, speed_limits) = (steps + 1, speed_limits + report.speed_limits);
            rationed |= report.pairs_rationed;
            set_aside.extend(report.set_aside);
            if steps >= most || listen::has_news() || start.elapsed() > PATIENCE {
                return Ok::<_, Refusal>((steps, speed_limits, set_aside, rationed));
            }
        }
    })?;
    record(
        call.arguments.world,
        "Progress",
        &[("steps", &steps), ("speed_limits", &speed_limits), ("set_aside", &set_aside), ("pairs_rationed", &rationed)],
    )
}
