//! Listeners. The Python `World` keeps the callbacks, where its garbage collector can see them; here each is a number.
//!
//! Events are only collected. Python delivers them once the step has returned, when the world is free to be changed.
//! A pre listener cannot wait, and is called at once.

use crate::call::{Call, Reply, with_fields};
use crate::convert::{Object, ToPython, Value};
use crate::error::Result;
use crate::records;
use crate::space::Space;
use pyo3::prelude::*;
use scoped_tls::scoped_thread_local;
use scruff::*;
use std::cell::{Cell, RefCell};

/// Who is told of what happens during one call.
struct Audience {
    world: Py<PyAny>,
    news: RefCell<Vec<(u64, Box<dyn ToPython>)>>,
    /// The first exception of a pre listener.
    raised: RefCell<Option<PyErr>>,
    is_asking: Cell<bool>,
}

scoped_thread_local!(static AUDIENCE: Audience);

/// Does `work`, and adds its events to the world's `_news`. A pre listener's exception is raised after that.
pub fn with_audience<'py>(world: &Object<'py>, work: impl FnOnce() -> Reply<'py>) -> Reply<'py> {
    let (news, raised, is_asking) = Default::default();
    let audience = Audience { world: world.clone().unbind(), news, raised, is_asking };
    let reply = AUDIENCE.set(&audience, work);
    for (number, event) in audience.news.take() {
        world.getattr("_news")?.call_method1("append", ((number, event.write(world)?),))?;
    }
    audience.raised.take().map_or(reply, |raised| Err(raised.into()))
}

/// Whether Python has something to hear of the step that was just taken.
pub fn has_news() -> bool {
    AUDIENCE.with(|audience| !audience.news.borrow().is_empty() || audience.raised.borrow().is_some())
}

/// Whether this thread is in one of `world`'s pre listeners.
pub fn is_asking(world: &Object) -> bool {
    AUDIENCE.is_set() && AUDIENCE.with(|audience| audience.is_asking.get() && world.is(&audience.world))
}

fn tell(number: u64, event: impl ToPython + 'static) {
    AUDIENCE.with(|audience| audience.news.borrow_mut().push((number, Box::new(event))));
}

fn ask<D: Space>(number: u64, world: &World<D>, pre: &mut Pre<D>) -> Option<Answer> {
    AUDIENCE.with(|audience| {
        audience.is_asking.set(true);
        let answer = D::lent().set(world, || Python::attach(|py| consult(audience.world.bind(py), number, pre)));
        audience.is_asking.set(false);
        answer.unwrap_or_else(|error| {
            audience.raised.borrow_mut().get_or_insert(error.into());
            None
        })
    })
}

fn consult<D: Space>(world: &Object, number: u64, pre: &mut Pre<D>) -> Result<Option<Answer>> {
    let question = Value { name: "pre", object: pre.write(world)?, world };
    let answer = world.call_method1("_ask", (number, &question.object))?;
    for (name, set) in [
        ("friction", Pre::set_friction as fn(&mut Pre<D>, f32) -> _),
        ("restitution", Pre::set_restitution),
        ("max_impulse", Pre::set_max_impulse),
        ("overlap", Pre::set_overlap),
    ] {
        question.field::<Option<f32>>(name)?.map(|value| set(pre, value)).transpose()?;
    }
    question.field::<Option<D::Point>>("centroid")?.map(|centroid| pre.set_centroid(centroid)).transpose()?;
    Value { name: "answer", object: answer, world }.read()
}

/// To add one, the call's id is the callback's number. It gives the engine's id, which removes it.
pub fn change<'py, D: Space>(world: &mut World<D>, call: &Call<'_, 'py>) -> Reply<'py> {
    let (number, terms) = (call.id, &call.arguments);
    let id = match call.name {
        "listen" => {
            let (interaction, [first, second]) =
                (call.get::<Option<Interaction>>("interaction")?, call.get::<[Selector; 2]>("between")?);
            let listener = match call.get("phase")? {
                Phase::Begin => Listener::begin(interaction),
                Phase::Ongoing => Listener::ongoing(interaction),
                Phase::End => Listener::end(interaction),
                _ if interaction.is_none_or(|kind| kind == Interaction::Collision) => Listener::hit(),
                _ => return Err(terms.part("interaction")?.invalid("must be 'collision' for a hit")),
            };
            let listener = with_fields!(listener.between(first, second), terms; while_asleep: bool, precedence: i32);
            world.listen(listener, move |_, event| tell(number, event.clone()))
        }
        "listen_status" => {
            let listener = with_fields!(StatusListener::new(call.get("status")?), terms; of: Selector, precedence: i32);
            world.listen_status(listener, move |_, event| tell(number, event.clone()))
        }
        "listen_pre" => {
            let (interaction, [first, second]) =
                (call.get::<Option<Interaction>>("interaction")?, call.get::<[Selector; 2]>("between")?);
            let listener =
                with_fields!(PreListener::new(interaction).between(first, second), terms; pure: bool, precedence: i32);
            world.listen_pre(listener, move |world, pre| ask(number, world, pre))
        }
        "remove" => return call.reply(world.remove(ListenerId::from_bits(call.id))),
        _ => return Err(call.unknown()),
    };
    call.reply(id.to_bits())
}

records! {
    <D> for Event<D> as "Event" |event| {
        step(), phase(), interaction(), interactors(), shapes(), bodies(), shape_user_data(), body_user_data(), point(),
        normal(), speed(), face(), gave_way(), arbiters(),
    }
    for StatusEvent as "StatusEvent" |event| { step(), status(), subject(), user_data() }
    <D> for Pre<D> as "Pre" |pre| { interactors(), arbiters() }
    <D> for ContactPoint<D> as "ContactPoint" |point| { position, normal, depth, is_new, face }
    <D> for Arbiter<D> as "Arbiter" |arbiter| {
        interaction(), shapes(), bodies(), answer(), asleep = arbiter.is_asleep(), normal(), points(), friction(),
        restitution(), max_impulse(), gave_way(), normal_impulse(), friction_impulse(), overlap(), centroid(),
        buoyancy_impulse(), drag_impulse(), total_impulse(), force(),
    }
}
