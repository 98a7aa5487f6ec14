//! One vehicle's step: Gauss–Seidel iteration over its wheels, against the velocity that its chassis will end with.

use super::cast::{Caster, Patch};
use super::corner::{BLOW_OFF_RATE, Corner, Row, Twist, minmod};
use super::coupling::Couplings;
use super::engine::Output;
use super::hub::{Hub, Hubs};
use super::shaft::{Shafts, shaft_of};
use crate::base::{Dim, MAX_FORCE, MAX_VALUE};
use crate::edit::{Editor, View};
use crate::store::{Material, Tread, Vehicle, VehicleRecord, VehicleState};
use scruff_math::prelude::*;
use scruff_math::{Inertia, Simd, Vect, Vector};
use std::f32::consts::TAU;

/// Each starts from the last step's impulses, so a few are enough.
const ITERATIONS: usize = 3;

/// Slip is measured against at least this speed (m/s).
const CREEP_SPEED: f32 = 2.0;

/// The lists that one vehicle is solved in.
#[derive(Default)]
pub(super) struct Solve<D: Dim> {
    body: u32,
    inverse_inertia: Inertia<D>,
    hubs: Vec<Hub<D>>,
    patches: Vec<Option<Patch<D>>>,
    shafts: Shafts,
    corners: Vec<Corner<D>>,
    /// By wheel, its place among the corners.
    places: Vec<Option<usize>>,
    /// The chassis's velocity at the end of the step, and the part of that which is only expected from the last steps.
    velocity: Twist<D>,
    expected: Twist<D>,
    /// What spinning the wheels up or down does to the chassis.
    reaction: Twist<D>,
    /// The bodies that its wheels have left.
    left: Vec<u32>,
    is_driven: bool,
}

impl<D: Dim> Solve<D> {
    pub fn run(&mut self, view: View<'_, D>, simd: Simd, record: &VehicleRecord<D>, state: &mut VehicleState<D>) {
        let (spec, controls, settings, dt) =
            (&*record.spec, &record.controls, view.store.settings(), view.store.last_dt());
        self.body = record.body();
        self.predict(view, state);
        let chassis = view.solver.body(self.body);
        let hubs = Hubs::new(spec, chassis.pose.rotation, controls.steering);
        self.find_ground(view, simd, spec, &hubs, state);
        self.bend_bars(spec, state, dt);
        for corner in &mut self.corners {
            corner.set_suspension(&spec.wheels[corner.wheel], state.wheels[corner.wheel].on_level, dt);
            corner.rows[..D::DIM].iter().for_each(|row| self.velocity.add(&row.response, row.impulse));
        }
        self.corners.iter_mut().for_each(|corner| corner.solve_suspension(&mut self.velocity));

        let speed = match self.corners.len() {
            0 => chassis.velocity.dot(hubs.axes[0]),
            count => self.corners.iter().map(|corner| corner.rows[1].first_speed).sum::<f32>() / count as f32,
        };
        let output = Output::of(spec, controls, state, speed, settings.length_unit, dt);
        let tractions =
            self.places.iter().map(|place| place.map(|place| self.corners[place].traction()).unwrap_or_default());
        self.shafts.load(record, state.wheels.iter().zip(tractions), &output, settings, dt);
        let steers_tracks =
            self.shafts.couple(spec, controls, view.store.body(self.body).mass, settings.length_unit, dt);
        self.is_driven = steers_tracks || controls.throttle != 0.0;

        for _ in 0..ITERATIONS {
            self.shafts.solve();
            self.corners
                .iter_mut()
                .for_each(|corner| corner.solve_tyre(&mut self.shafts.list[corner.shaft], &mut self.velocity));
            self.corners.iter_mut().for_each(|corner| corner.solve_suspension(&mut self.velocity));
        }
        self.store(spec, state, settings.length_unit, dt);
    }

    /// Finds the chassis's velocity without its wheels. What cargo or a trailer will do is known only from the past:
    /// a load that two steps agree on is expected again, and a single blow is not.
    fn predict(&mut self, View { store, solver, .. }: View<'_, D>, state: &VehicleState<D>) {
        let (chassis, params, dt) = (solver.body(self.body), solver.params(self.body), store.last_dt());
        let [last, former] = state.unexplained;
        self.inverse_inertia = params.world_inertia(chassis.pose.rotation).inverse();
        self.expected = Twist { linear: minmod(last.0, former.0) * dt, angular: minmod(last.1, former.1) * dt };
        let linear = params.free_fall(store.settings().gravity_vector()) + params.force.times(params.inverse_mass);
        self.velocity = Twist { linear: chassis.velocity, angular: chassis.spin };
        self.velocity.add(&Twist { linear, angular: self.inverse_inertia.apply(params.torque) }, dt);
        self.velocity.add(&self.expected, 1.0);
    }

    fn find_ground(
        &mut self,
        view: View<'_, D>,
        simd: Simd,
        spec: &Vehicle<D>,
        hubs: &Hubs<D>,
        state: &mut VehicleState<D>,
    ) {
        let store = view.store;
        let filter = store.body(self.body).shapes.iter().copied().find(|&shape| store.shape(shape).spec.is_solid());
        let caster = Caster { view, simd, chassis: self.body, filter };
        self.hubs.clear();
        self.hubs.extend(spec.wheels.iter().map(|wheel| hubs.hub(wheel)));
        caster.cast(&spec.wheels, &self.hubs, &mut self.patches);
        self.corners.clear();
        self.places.clear();
        self.left.clear();
        for (index, (wheel, own)) in spec.wheels.iter().zip(&mut state.wheels).enumerate() {
            let (hub, patch, travel) = (&self.hubs[index], self.patches[index], wheel.travel());
            let tread =
                patch.map(|Patch { shape, face, normal, .. }| Tread { shape: store.shape_id(shape), face, normal });
            let former = std::mem::replace(&mut own.tread, tread)
                .filter(|former| tread.is_none_or(|tread| tread.shape != former.shape));
            self.left.extend(former.and_then(|former| Some(store.shapes().get(former.shape.0)?.body)));
            own.compression = patch.map_or(-travel[0], |patch| patch.compression.at_most(travel[1]));
            own.on_level = if patch.is_some() { own.on_level } else { own.compression };
            self.places.push(patch.map(|_| self.corners.len()));
            if let Some(patch) = patch {
                let mut corner = Corner { wheel: index, shaft: shaft_of(wheel, index), patch, ..Corner::default() };
                self.set_rows(view, &mut corner, hub, own.forces);
                let friction = Material::new()
                    .friction(wheel.tyre.friction)
                    .against(store.shape(patch.shape).spec.material_of(patch.face))
                    .0;
                corner.set_tyre(&wheel.tyre, friction, own.slip, store.settings().length_unit);
                self.corners.push(corner);
            }
        }
    }

    #[inline(always)]
    fn set_rows(
        &self,
        view @ View { store, solver, trackers, .. }: View<'_, D>,
        corner: &mut Corner<D>,
        hub: &Hub<D>,
        forces: [f32; 3],
    ) {
        let (shape, normal, chassis) = (store.shape(corner.patch.shape), corner.patch.normal, solver.body(self.body));
        let arm = corner.patch.point - chassis.center_from(chassis.pose.position);
        let is_still = !trackers[shape.body].is_awake() && shape.spec.surface_velocity() == Linear::zero();
        let [moving, gain] = if is_still { Default::default() } else { self.ground_motion(view, &corner.patch) };
        let slide = chassis.velocity_at(arm) - moving;
        corner.incline = (slide - hub.up * slide.dot(hub.up)).dot(normal);
        let ([along, across], present) =
            (hub.tangents(normal), Twist { linear: chassis.velocity, angular: chassis.spin });
        for ((row, direction), force) in corner.rows.iter_mut().zip([normal, along, across]).zip(forces).take(D::DIM) {
            let jacobian = Twist { linear: direction, angular: D::cross(arm, direction) };
            let linear = direction.times(solver.params(self.body).inverse_mass);
            let response = Twist { linear, angular: self.inverse_inertia.apply(jacobian.angular) };
            *row = Row {
                jacobian,
                response,
                inverse_mass: jacobian.dot(&response),
                ground: (moving + gain).dot(direction),
                first_speed: jacobian.dot(&present) - moving.dot(direction),
                impulse: force * store.last_dt(),
            };
        }
    }

    /// The velocity of the ground under a wheel, and what it will gain in this step.
    fn ground_motion(&self, View { store, solver, trackers, .. }: View<'_, D>, patch: &Patch<D>) -> [Vect<D>; 2] {
        let (shape, ground) = (store.shape(patch.shape), solver.body(store.shape(patch.shape).body));
        let arm = patch.point - ground.center_from(solver.body(self.body).pose.position);
        let belt = ground.pose.rotation.rotate(shape.spec.surface_velocity());
        let change = ground.velocity - ground.former_velocity + D::spin_cross(ground.spin - ground.former_spin, arm);
        // Ground goes on speeding up as it did: a kinematic one in jumps between steps, so half a jump is the mean. One
        // that is lighter than the vehicle only rattles.
        let share = match &trackers[shape.body] {
            tracker if !tracker.is_awake() => 0.0,
            tracker if !tracker.dynamic => 0.5,
            _ => f32::from(store.body(shape.body).mass >= store.body(self.body).mass),
        };
        let gain = change * share + D::spin_cross(ground.spin, D::spin_cross(ground.spin, arm)) * store.last_dt();
        [ground.velocity_at(arm) + belt - patch.normal * belt.dot(patch.normal), gain]
    }

    /// Gives each corner its anti-roll bars, with their other ends where they will be in the middle of the step.
    fn bend_bars(&mut self, spec: &Vehicle<D>, state: &VehicleState<D>, dt: f32) {
        for axle in &spec.axles {
            for [own, other] in [axle.wheels, [axle.wheels[1], axle.wheels[0]]] {
                let (Some(place), bar) = (self.places[own], axle.anti_roll.unwrap_or_default()) else { continue };
                let (rate, most) = (
                    self.places[other].map_or(0.0, |other| -self.corners[other].rows[0].first_speed),
                    BLOW_OFF_RATE * spec.wheels[other].radius,
                );
                let bend = state.wheels[own].compression
                    - state.wheels[other].compression
                    - 0.5 * dt * rate.clamped(-most, most);
                let [force, stiffness] = &mut self.corners[place].bars;
                (*force, *stiffness) = (*force + bar * bend, *stiffness + bar);
            }
        }
    }

    /// Numbers that have overflowed are dropped, and the wheels then bear nothing in this step.
    fn store(&mut self, spec: &Vehicle<D>, state: &mut VehicleState<D>, metre: f32, dt: f32) {
        let mut rows = self.corners.iter().flat_map(|corner| &corner.rows);
        if !(self.velocity.is_finite() && rows.all(|row| row.impulse.abs() <= MAX_FORCE * dt)) {
            self.corners.clear();
            self.places.fill(None);
        }
        self.reaction = Twist::default();
        let bounded = |value: f32| if value.abs() <= MAX_VALUE { value } else { 0.0 };
        for (index, (wheel, own)) in spec.wheels.iter().zip(&mut state.wheels).enumerate() {
            let (speed, corner) = (
                bounded(self.shafts.list[shaft_of(wheel, index)].speed),
                self.places[index].map(|place| &self.corners[place]),
            );
            let spin = speed / wheel.radius;
            self.reaction.angular -= self.hubs[index].pivot() * (wheel.inertia.unwrap_or_default() * (spin - own.spin));
            let angle = own.angle + spin * dt;
            (own.spin, own.angle) = (spin, if angle.abs() < TAU { angle } else { angle % TAU });
            own.forces = corner.map_or([0.0; 3], |corner| std::array::from_fn(|row| corner.rows[row].impulse / dt));
            own.slip = corner.map_or([0.0; 2], |corner| {
                let [along, across] = [1, 2].map(|row| corner.rows[row].speed(&self.velocity));
                [speed - along, -across].map(|slip| bounded(slip / along.abs().at_least(CREEP_SPEED * metre)))
            });
        }
        self.velocity.angular += self.inverse_inertia.apply(self.reaction.angular);
    }

    /// Loads the chassis. A wheel on dynamic ground is left to the world's solver, which knows how that will give.
    pub fn apply(&self, editor: &mut Editor<'_, D>, couplings: &mut Couplings) {
        let (mut total, rate) = (self.reaction, 1.0 / editor.view().store.last_dt());
        for corner in &self.corners {
            let ground = editor.view().store.shape(corner.patch.shape).body;
            if editor.view().trackers[ground].dynamic {
                let (shaft, radius) = (&self.shafts.list[corner.shaft], self.hubs[corner.wheel].radius);
                couplings.add(editor, [ground, self.body], corner, shaft, &self.velocity, radius);
            } else {
                corner.rows[..D::DIM].iter().for_each(|row| total.add(&row.jacobian, row.impulse));
            }
        }
        if total.is_finite() {
            editor.add_load(self.body, total.linear * rate, total.angular * rate);
        }
        self.left.iter().for_each(|&body| editor.lend().bounds.trackers_mut().reconsider_sleep([body, self.body]));
        if self.is_driven {
            editor.wake(self.body);
        }
    }

    /// Notes what else has pushed the chassis, and puts each wheel on its ground's plane as that now lies.
    pub fn follow(
        &self,
        View { store, solver, .. }: View<'_, D>,
        record: &VehicleRecord<D>,
        state: &mut VehicleState<D>,
    ) {
        let (chassis, dt) = (solver.body(self.body), store.last_dt());
        let linear = (chassis.velocity - self.velocity.linear + self.expected.linear) / dt;
        let angular = (chassis.spin - self.velocity.angular + self.expected.angular) / dt;
        let is_sound = linear.length() <= MAX_VALUE && angular.length() <= MAX_VALUE;
        state.unexplained = [if is_sound { (linear, angular) } else { Default::default() }, state.unexplained[0]];
        for Corner { wheel, rows: [row, ..], patch: Patch { compression, upright, .. }, incline, .. } in &self.corners {
            let rise = row.jacobian.dot(&Twist { linear: chassis.travel, angular: chassis.turn }) - row.ground * dt;
            state.wheels[*wheel].on_level =
                (compression - (rise - incline * dt) / upright).clamped(-MAX_VALUE, MAX_VALUE);
            // The plane may end at once, so only what the chassis did counts for sure.
            let rise = minmod(Vector([rise]), Vector([rise - incline * dt]))[0];
            let [droop, bump] = record.spec.wheels[*wheel].travel();
            state.wheels[*wheel].compression = (compression - rise / upright).at_least(-droop).at_most(bump);
        }
    }
}
