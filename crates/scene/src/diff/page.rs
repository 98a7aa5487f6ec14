//! Records two traces for one replay. A trace has no shapes, so each moves those of a world that is never stepped.

use super::TraceDiff;
use super::compare::matched;
use super::reader::{Body, Event, Step, merge};
use crate::error::Result;
use crate::expect::{distance, shown};
use crate::format::expectation::{INTERACTIONS, PHASES};
use crate::ids::Sort;
use crate::{Scene, SceneError, Simulation, show};
use scruff_replay::{Mark, Plot, Recorder, TracedBody, TracedEvent};
use scruff_world::{BodyId, Dim, Shape, ShapeId};
use std::collections::HashMap;

/// The radius of the ball that stands in for a body whose shapes are unknown (m).
const STAND_IN_RADIUS: f32 = 0.2;

pub(super) fn record<D: Dim>(diff: &TraceDiff, scenes: [Option<&Scene>; 2], budget: usize) -> Result<[Recorder; 2]> {
    let run = |side: usize| {
        let mut recorder = Recorder::new().title(diff.paths[side].display().to_string()).budget(budget / 2);
        recorder.start_again(diff.step().map(u64::from));
        Run::<D>::new(scenes[side], recorder)
    };
    let mut runs = [run(0)?, run(1)?];
    let plot = Plot::new("the greatest distance between a body and itself in the other run");
    let mut plot = plot.detail_at(diff.step().unwrap_or_default().into());
    merge(&mut diff.readers()?, |step, lines| {
        if let [Some(first), Some(second)] = lines {
            let gap = |[a, b]: [Option<&Body>; 2]| Some(distance(&shown(&a?.position.0), &shown(&b?.position.0)));
            let greatest = matched([first, second]).into_iter().filter_map(gap).fold(0.0, f64::max);
            plot.push(step.into(), Some(greatest as f32));
        }
        runs.iter_mut().zip(lines).try_for_each(|(run, line)| line.map_or(Ok(()), |line| run.record(line)))
    })?;

    let mark = match diff.step() {
        Some(step) => Mark::failure(diff.to_string()).step(step.into()),
        None => Mark::note(diff.to_string()),
    };
    let body = diff.body().and_then(|name| runs[0].body(name));
    runs[0].recorder.mark(body.into_iter().fold(mark, Mark::body).plot(plot));
    Ok(runs.map(|mut run| {
        show::name_all(&mut run.recorder, &run.simulation);
        run.recorder
    }))
}

struct Run<D: Dim> {
    simulation: Simulation<D>,
    stand_ins: HashMap<String, BodyId>,
    recorder: Recorder,
}

impl<D: Dim> Run<D> {
    fn new(scene: Option<&Scene>, recorder: Recorder) -> Result<Self> {
        let scene = scene.cloned().map_or_else(|| format!(r#"{{"dimensions": {}}}"#, D::DIM).parse(), Ok)?;
        Ok(Self { simulation: scene.build()?, stand_ins: HashMap::new(), recorder })
    }

    fn body(&self, name: &str) -> Option<BodyId> {
        let own = || self.simulation.ids.get(self.simulation.names().find(Sort::Body, name)?);
        self.stand_ins.get(name).copied().or_else(own)
    }

    fn record(&mut self, line: &Step) -> Result<()> {
        // Actions add and remove shapes. One that is refused ended the run, or is not of the scene that was traced.
        while self.simulation.act_until(line.step).is_err() {}
        let bodies = line.bodies.iter().map(|body| {
            let [position, rotation, velocity, spin, mass] = body.quantities().map(|(_, numbers)| numbers);
            let id = self.body_in_world(body)?;
            Ok(TracedBody { id, position, rotation, velocity, spin, mass: mass[0], asleep: body.asleep })
        });
        let bodies = bodies.collect::<Result<Vec<_>>>()?;
        let events: Vec<_> = line.events.iter().chain(&line.hits).filter_map(|event| self.event(event)).collect();
        let Simulation { world, scene, .. } = &self.simulation;
        self.recorder.record_traced(world, line.step.into(), scene.dt(), &bodies, &events);
        Ok(())
    }

    fn body_in_world(&mut self, body: &Body) -> Result<BodyId> {
        if let Some(id) = self.body(&body.name).filter(|&id| self.simulation.world.body(id).is_ok()) {
            return Ok(id);
        }
        let world = &mut self.simulation.world;
        let ball = Shape::ball(STAND_IN_RADIUS * world.settings().length_unit);
        let stand_in =
            if body.mass.0[0] > 0.0 { scruff_world::Body::dynamic() } else { scruff_world::Body::kinematic() };
        let id = world.add(stand_in.shape(ball)).map_err(|error| SceneError::invalid(error.to_string()))?;
        self.stand_ins.insert(body.name.clone(), id);
        self.recorder.name(id, &body.name);
        Ok(id)
    }

    fn event(&self, event: &Event) -> Option<TracedEvent> {
        let shape = |name: &str| self.simulation.ids.get::<ShapeId>(self.simulation.names().find(Sort::Shape, name)?);
        Some(TracedEvent {
            phase: PHASES.iter().find(|(word, _)| *word == event.event)?.1,
            interaction: INTERACTIONS.iter().find(|(word, _)| *word == event.interaction)?.1,
            bodies: [self.body(&event.bodies[0])?, self.body(&event.bodies[1])?],
            shapes: shape(&event.shapes[0]).zip(shape(&event.shapes[1])).map(Into::into),
            speed: event.speed,
        })
    }
}
