//! Shows a run: its names and what went wrong, in a picture or a replay.

use crate::Simulation;
use crate::error::Result;
use crate::failure::Failure;
use crate::ids::Sort;
use crate::start::Start;
use scruff_replay::{Mark, Picture, Recorder, Thing};
use scruff_world::{BodyId, Dim, GroupId, JointId, ShapeId};

/// Finishes the replay, if there is one, and draws the picture of a step, if there is one to draw.
///
/// What failed is known only at the end, when its values, and perhaps its steps, are lost. A second run gets them back.
pub(crate) fn show<D: Dim>(
    start: &Start,
    ended: &Simulation<D>,
    mut failures: Vec<Failure>,
    mut recorder: Option<Recorder>,
    picture_step: Option<u32>,
) -> Result<(Option<Recorder>, Option<Picture>)> {
    let is_past = |step: u32| step < ended.steps();
    let is_recorded_again =
        failures.iter().any(|failure| is_past(failure.step)) && recorder.as_ref().is_some_and(Recorder::has_gaps);
    if let Some(recorder) = recorder.as_mut().filter(|_| is_recorded_again) {
        recorder.start_again(failures.iter().map(|failure| failure.step.into()));
    }
    let is_plotted = recorder.is_some() && failures.iter().any(|failure| failure.history.is_some());
    let last =
        if is_plotted || is_recorded_again { Some(ended.steps()) } else { picture_step.filter(|&at| is_past(at)) };

    let mut drawn = None;
    if let Some(last) = last {
        let mut simulation = start.simulation::<D>()?;
        for step in simulation.steps()..=last {
            start.check_stop(ended.steps())?;
            simulation.step_to(step)?;
            recorder.iter_mut().filter(|_| is_recorded_again).for_each(|recorder| recorder.record(simulation.world()));
            for failure in &mut failures {
                failure.find_other_bodies(&simulation);
                failure.history.iter_mut().filter(|_| is_plotted).for_each(|history| history.observe(&simulation));
            }
            if picture_step == Some(step) {
                drawn = Some(picture(&simulation, &failures));
            }
        }
    } else {
        failures.iter_mut().for_each(|failure| failure.find_other_bodies(ended));
    }
    let drawn = drawn.or_else(|| picture_step.map(|_| picture(ended, &failures)));
    Ok((recorder.map(|recorder| annotated(recorder, ended, failures)), drawn))
}

/// `None` until it has been added, and for a compound, which a replay does not show.
fn thing<D: Dim>(simulation: &Simulation<D>, (sort, number): (Sort, usize)) -> Option<Thing> {
    let ids = &simulation.ids;
    match sort {
        Sort::Body => ids.get::<BodyId>(number).map(Thing::from),
        Sort::Shape => ids.get::<ShapeId>(number).map(Thing::from),
        Sort::Joint => ids.get::<JointId>(number).map(Thing::from),
        Sort::Group => ids.get::<GroupId>(number).map(Thing::from),
        Sort::Compound => None,
    }
}

/// Gives `recorder` the name of everything that has been added so far.
pub(crate) fn name_all<D: Dim>(recorder: &mut Recorder, simulation: &Simulation<D>) {
    for sort in Sort::ALL {
        for (number, name) in simulation.names().all(sort).enumerate() {
            thing(simulation, (sort, number)).into_iter().for_each(|thing| recorder.name(thing, &*name));
        }
    }
}

fn annotated<D: Dim>(recorder: Recorder, ended: &Simulation<D>, failures: Vec<Failure>) -> Recorder {
    let mut recorder = recorder.title(ended.scene.title());
    name_all(&mut recorder, ended);
    for Failure { step, text, things, history, .. } in failures {
        let mark = Mark::failure(text).step(step.into());
        let mark = things.into_iter().filter_map(|number| thing(ended, number)).fold(mark, Mark::about);
        recorder.mark(history.into_iter().map(|history| history.plot).fold(mark, Mark::plot));
    }
    recorder
}

/// The world as it is, with what fails at this step in red. The caption lists every failure that there is room for.
fn picture<D: Dim>(simulation: &Simulation<D>, failures: &[Failure]) -> Picture {
    let step = simulation.steps();
    let mut listed: Vec<_> = failures.iter().collect();
    listed.sort_by_key(|failure| (failure.step != step, !failure.is_error));
    // However many fail at this step, the error must not be crowded out.
    if let Some(error) = listed.iter().position(|failure| failure.is_error).filter(|&index| index > 1) {
        listed[1..=error].rotate_right(1);
    }
    let title = format!("{}, step {step}", simulation.scene.title());
    let caption: Vec<&str> = std::iter::once(&*title).chain(listed.iter().map(|failure| &*failure.text)).collect();

    let failing = failures.iter().filter(|failure| failure.step == step).flat_map(|failure| &failure.things);
    let picture = Picture::new(simulation.world()).caption(caption.join("\n"));
    let picture = failing.filter_map(|&number| thing(simulation, number)).fold(picture, Picture::highlight);
    let names = simulation.names().all(Sort::Body).enumerate();
    let named = names.filter_map(|(number, name)| Some((simulation.ids.get(number)?, name)));
    named.fold(picture, |picture, (body, name)| picture.name(body, name))
}
