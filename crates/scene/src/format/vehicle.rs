//! The keys of vehicles, with those of their wheels, axles, engines, gearboxes and controls.

use super::drive::write_force;
use super::field::{Field, Members, Object, Resolver, bind, field, members, without};
use super::grammar::*;
use super::values::*;
use crate::error::Result;
use crate::ids::Labels;
use crate::json::Node;
use scruff_world::{Axle, BodyId, Controls, D3, Dim, Engine, Gearbox, Track, Tyre, Vehicle, VehicleRef, Wheel};

pub(crate) const VEHICLE: Key =
    key("vehicle", ValueKind::Object(&form("vehicle", &Vehicle::<D3>::FIELDS).and(&[CONTROLS])), "Makes it a chassis.");
pub(super) const CONTROLS: Key =
    key("controls", ValueKind::Object(&form("set of controls", &Controls::FIELDS)), "All that its driver does.");

/// A field whose key is its name in the engine, and whose value is a number.
macro_rules! number {
    ($name:ident, $kind:expr, $meaning:literal) => {
        field::<Self>(stringify!($name), $kind, $meaning)
            .read(|draft, value| draft.$name(value.number()))
            .write(|view| view.$name.into())
    };
}

/// The same for a force, which may be infinite.
macro_rules! strength {
    ($name:ident, $meaning:literal) => {
        number!($name, NOT_NEGATIVE, $meaning).write(|view| Option::from(view.$name).map(write_force).into())
    };
}

impl<D: Dim> Object for Vehicle<D> {
    type Draft = Self;
    type View<'a> = &'a Self;

    const FIELDS: &'static [Field<Self>] = &[
        field::<Self>("forward", ValueKind::Direction, "Which way it faces, in its body's frame. Default x.")
            .read(|vehicle, value| vehicle.forward(point::<D>(value)))
            .write(|vehicle| write_point::<D>(vehicle.forward)),
        field::<Self>("up", ValueKind::Direction, "Which way its wheels rise, in its body's frame. Default y.")
            .read(|vehicle, value| vehicle.up(point::<D>(value)))
            .write(|vehicle| vehicle.up.map(write_point::<D>).into()),
        field::<Self>("wheels", ValueKind::List(&ValueKind::Object(&WHEEL)), "Default: a car's, fitted to its body.")
            .try_read(|vehicle, list, resolver| {
                list.items().try_fold(vehicle, |vehicle, node| Ok(vehicle.wheel(wheel(node, resolver)?)))
            })
            .write_labelled(|vehicle, labels| {
                vehicle.wheels.iter().map(|wheel| Wheel::write_fields(wheel, labels)).collect()
            }),
        field::<Self>("axles", ValueKind::List(&ValueKind::Object(&AXLE)), "Its anti-roll bars and differentials.")
            .try_read(|vehicle, list, resolver| {
                list.items().try_fold(vehicle, |vehicle, node| Ok(vehicle.axle(axle(node, resolver)?)))
            })
            .write_labelled(|vehicle, labels| {
                vehicle.axles.iter().map(|axle| Axle::write_fields(axle, labels)).collect()
            }),
        field::<Self>("engine", ValueKind::Object(&form("engine", &Engine::FIELDS)), "Its engine.")
            .try_read(|vehicle, node, resolver| Ok(vehicle.engine(Engine::read_fields(Engine::new(), node, resolver)?)))
            .write_labelled(|vehicle, labels| Engine::write_fields(&vehicle.engine, labels).into()),
        field::<Self>("gearbox", ValueKind::Object(&form("gearbox", &Gearbox::FIELDS)), "Its gearbox.")
            .try_read(|vehicle, node, resolver| {
                Ok(vehicle.gearbox(Gearbox::read_fields(Gearbox::new(), node, resolver)?))
            })
            .write_labelled(|vehicle, labels| Gearbox::write_fields(&vehicle.gearbox, labels).into()),
        number!(ackermann, NOT_NEGATIVE, "From 0, where wheels steer in parallel, to 1, where they circle one point."),
        field::<Self>("abs", BOOL, "Whether the brakes ease off before a wheel locks.")
            .read(|vehicle, value| vehicle.abs(value.is_true()))
            .write(|vehicle| vehicle.abs.into()),
        field::<Self>("traction_control", BOOL, "Whether a wheel gets only the torque that its tyre can take.")
            .read(|vehicle, value| vehicle.traction_control(value.is_true()))
            .write(|vehicle| vehicle.traction_control.into()),
        number!(track_steering, NOT_NEGATIVE, "How much faster one track runs at full steering (m/s)."),
    ];
}

const WHEEL: Form = form("wheel", &Wheel::<D3>::FIELDS);
const HUB: Key = POSITION.required().meaning("Of its hub at rest, in its body's frame (m).");
const RADIUS: Key = required("radius", POSITIVE, "Its radius (m).");
const TRACKS: [(&str, Track); 2] = [("left", Track::Left), ("right", Track::Right)];

impl<D: Dim> Object for Wheel<D> {
    type Draft = Self;
    type View<'a> = &'a Self;

    const FIELDS: &'static [Field<Self>] = &[
        bind::<Self>(HUB).write(|wheel| write_point::<D>(wheel.position)),
        bind::<Self>(RADIUS).write(|wheel| wheel.radius.into()),
        number!(width, POSITIVE, "Its width (m)."),
        number!(inertia, POSITIVE, "About its axle (kg m²)."),
        number!(stiffness, NOT_NEGATIVE, "Of its spring (N/m)."),
        number!(damping, NOT_NEGATIVE, "Of its damper (N s/m)."),
        number!(preload, NOT_NEGATIVE, "Its spring's force at `position` (N)."),
        number!(droop, NOT_NEGATIVE, "How far it can drop (m)."),
        number!(bump, NOT_NEGATIVE, "How far it can rise (m)."),
        number!(steering, NUMBER, "Its angle at full left steering (rad)."),
        number!(drive, NOT_NEGATIVE, "Its share of the engine's torque."),
        strength!(brake, "Its brake's torque (N m)."),
        strength!(handbrake, "Its handbrake's torque (N m)."),
        field::<Self>("tyre", ValueKind::Object(&form("tyre", &Tyre::FIELDS)), "How it grips.")
            .try_read(|wheel, node, resolver| Ok(wheel.tyre(Tyre::read_fields(Tyre::new(), node, resolver)?)))
            .write_labelled(|wheel, labels| {
                without(&Tyre::write_fields(Tyre::new(), labels), Tyre::write_fields(wheel.tyre, labels)).into()
            }),
        field::<Self>("track", ValueKind::Word(&firsts(&TRACKS)), "The track that it runs in.")
            .read(|wheel, value| meaning(&TRACKS, value).into_iter().fold(wheel, Wheel::track))
            .write(|wheel| wheel.track.and_then(|track| word(&TRACKS, track)).into()),
    ];
}

fn wheel<D: Dim>(node: Node, resolver: &Resolver) -> Result<Wheel<D>> {
    Wheel::read_fields(Wheel::new(point::<D>(node.get(HUB).unwrap_or(node)), RADIUS.number(node)), node, resolver)
}

impl Object for Tyre {
    type Draft = Self;
    type View<'a> = Self;

    const FIELDS: &'static [Field<Self>] = &[
        number!(friction, NOT_NEGATIVE, "It combines with the ground's."),
        number!(peak_slip, POSITIVE, "The slip ratio of its greatest force."),
        number!(peak_angle, POSITIVE, "The tangent of the slip angle of its greatest force."),
        number!(sliding, NOT_NEGATIVE, "The share of that force that is left when it slides."),
        number!(rolling_resistance, NOT_NEGATIVE, "The force that resists rolling, as a share of the load."),
    ];
}

const AXLE: Form = form("axle", &Axle::FIELDS);
const ENDS: Key = required("wheels", ValueKind::Tuple(&INDEX, 2), "The indices of its two wheels.");

impl Object for Axle {
    type Draft = Self;
    type View<'a> = &'a Self;

    const FIELDS: &'static [Field<Self>] = &[
        bind::<Self>(ENDS).write(|axle| axle.wheels.into()),
        number!(anti_roll, NOT_NEGATIVE, "Its bar's stiffness (N/m)."),
        strength!(locking, "The most torque that its differential passes across (N m)."),
    ];
}

fn axle(node: Node, resolver: &Resolver) -> Result<Axle> {
    let [first, second] = node.get(ENDS).unwrap_or(node).array(|index| index.whole() as usize);
    Axle::read_fields(Axle::new(first, second), node, resolver)
}

impl Object for Engine {
    type Draft = Self;
    type View<'a> = &'a Self;

    const FIELDS: &'static [Field<Self>] = &[
        field::<Self>(
            "curve",
            ValueKind::List(&ValueKind::Tuple(&NOT_NEGATIVE, 2)),
            "Points `[speed, torque]` (rad/s, N m).",
        )
        .read(|engine, list| engine.curve(list.items().map(|point| point.array(Node::number)).collect()))
        .write(|engine| engine.curve.clone().into()),
        number!(inertia, NOT_NEGATIVE, "Its moment of inertia (kg m²)."),
        number!(braking, NOT_NEGATIVE, "Its drag at its greatest speed, with the throttle closed (N m)."),
    ];
}

impl Object for Gearbox {
    type Draft = Self;
    type View<'a> = &'a Self;

    const FIELDS: &'static [Field<Self>] = &[
        field::<Self>(
            "ratios",
            ValueKind::List(&POSITIVE),
            "The engine's speed over the wheels', in each forward gear.",
        )
        .read(|gearbox, list| gearbox.ratios(list.items().map(Node::number).collect()))
        .write(|gearbox| gearbox.ratios.clone().into()),
        number!(reverse, POSITIVE, "The same in reverse."),
        number!(shift_time, NOT_NEGATIVE, "For how long a shift cuts the drive (s)."),
    ];
}

const GEAR_WORDS: [(&str, i8); 2] = [("reverse", -1), ("neutral", 0)];
const GEAR: ValueKind =
    ValueKind::Either(&[ValueKind::Whole(1, i8::MAX as u32), ValueKind::Word(&firsts(&GEAR_WORDS))]);

impl Object for Controls {
    type Draft = Self;
    type View<'a> = Self;

    const FIELDS: &'static [Field<Self>] = &[
        number!(throttle, NUMBER, "From -1, backwards, to 1."),
        number!(brake, NOT_NEGATIVE, "From 0 to 1."),
        number!(handbrake, NOT_NEGATIVE, "From 0 to 1."),
        number!(steering, NUMBER, "From -1, right, to 1, left."),
        field::<Self>("gear", GEAR, "A gear to hold. Default: the gearbox chooses.")
            .read(|controls, value| controls.gear(meaning(&GEAR_WORDS, value).unwrap_or_else(|| value.whole() as i8)))
            .write(|controls| {
                controls
                    .gear
                    .map(|gear| word(&GEAR_WORDS, gear).map_or(serde_json::Value::from(gear), Into::into))
                    .into()
            }),
    ];
}

/// The vehicle in `node`, which has yet to be given its chassis.
pub(crate) fn read<D: Dim>(node: Node, resolver: &Resolver) -> Result<(Vehicle<D>, Controls)> {
    let vehicle = Vehicle::read_fields(Vehicle::new(BodyId::from_bits(0)), node, resolver)?;
    Ok((vehicle, node.get(CONTROLS).map(controls).unwrap_or_default()))
}

pub(super) fn controls(node: Node) -> Controls {
    Controls::read_plain_fields(Controls::new(), node)
}

pub(crate) fn write<D: Dim>(vehicle: VehicleRef<D>, labels: &Labels) -> Members {
    let controls =
        without(&Controls::write_fields(Controls::new(), labels), Controls::write_fields(vehicle.controls(), labels));
    let mut object = Vehicle::write_fields(vehicle.description(), labels);
    object.extend(members([(CONTROLS, (!controls.is_empty()).then_some(controls).into())]));
    object
}
