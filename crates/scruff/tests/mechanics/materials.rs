//! Friction, restitution, rolling resistance and conveyors.

use crate::kit::*;

in_both_dimensions!(
    friction_stops_a_box_in_the_same_distance_in_every_direction,
    a_box_holds_on_a_slope_up_to_the_angle_of_friction,
    a_skidding_ball_ends_up_rolling,
    a_flat_landing_rebounds_to_the_height_of_its_restitution,
    an_elastic_body_never_gains_height,
    a_slow_impact_does_not_bounce,
    rolling_resistance_slows_a_ball_by_its_share_of_the_load,
    a_conveyor_brings_a_box_to_its_speed,
    coefficients_combine_by_the_later_rule,
);

/// A ball's moment of inertia, over its mass and the square of its radius.
fn ball_inertia<D: Kit>() -> f32 {
    if D::DIM == 2 { 0.5 } else { 0.4 }
}

fn puck<D: Kit>(finish: impl FnOnce(Shape<D>) -> Shape<D>) -> Body<D> {
    Body::dynamic().at(D::xy(0.0, 0.1)).shape(finish(D::slab(0.5, 0.1)))
}

fn friction_stops_a_box_in_the_same_distance_in_every_direction<D: Kit>() {
    for heading in [[1.0, 0.0, 0.0], [-1.0, 0.0, 1.0], [0.4, 0.0, -1.0]] {
        let heading = D::lift(D::point(heading.into())).normalized_or(Vec3::zero());
        let mut sim = Sim::<D>::on_floor(|floor| floor.friction(0.8));
        let body = sim.put(puck::<D>(|shape| shape.friction(0.2)).velocity(D::point(heading * 5.0)));
        sim.run(120);
        near_xy(sim.position(body) - heading * (25.0 / (2.0 * 0.4 * G)), [0.0, 0.1], 0.03);
    }
}

fn a_box_holds_on_a_slope_up_to_the_angle_of_friction<D: Kit>() {
    for (pull, acceleration) in [(5.8, 0.0), (7.0, 1.0)] {
        let mut sim = Sim::<D>::on_floor(|floor| floor);
        sim.set_settings(Settings::new().gravity(D::xy(pull, -10.0)).sleep(false)).unwrap();
        let body = sim.put(puck(|shape| shape));
        sim.run(120);
        near(sim.position(body)[0], 2.0 * acceleration, 0.003 + 0.04 * acceleration);
    }
}

fn a_skidding_ball_ends_up_rolling<D: Kit>() {
    let mut sim = Sim::<D>::on_floor(|floor| floor);
    let ball = sim.put(D::bob(0.0, 0.1).velocity(D::xy(6.0, 0.0)));
    sim.run(120);
    let speed = 6.0 / (1.0 + ball_inertia::<D>());
    near_xy(sim.velocity(ball), [speed, 0.0], 0.03);
    near(sim.spin(ball), -speed / 0.1, 0.5);
    near(sim.position(ball)[1], 0.1, 0.002);
}

fn a_flat_landing_rebounds_to_the_height_of_its_restitution<D: Kit>() {
    for shape in [Shape::ball(0.5), D::slab(0.5, 0.5), D::slab(2.0, 0.5)] {
        for height in [1.0, 2.0, 2.03, 2.06, 6.0] {
            let mut sim = Sim::<D>::on_floor(|floor| floor);
            let body = sim.put(Body::dynamic().at(D::xy(0.0, 0.5 + height)).shape(shape.clone().restitution(0.7)));
            let fall = ((2.0 * height / G).sqrt() / DT) as usize;
            sim.run(fall + 5);
            near(sim.range(fall, |sim| sim.position(body)[1] - 0.5)[1], 0.49 * height, 0.02 * height);
            near(sim.angle(body), 0.0, 0.01);
        }
    }
}

fn an_elastic_body_never_gains_height<D: Kit>() {
    for shape in [Shape::ball(0.5), D::slab(0.5, 0.5)] {
        let mut sim = Sim::<D>::on_floor(|floor| floor);
        let body = sim.put(Body::dynamic().at(D::xy(0.0, 3.5)).shape(shape.restitution(1.0)));
        let [least, most] =
            sim.range(1200, |sim| sim.position(body)[1] + sim.get(body).kinetic_energy() / weight(sim, body));
        assert!(most < 3.52, "its energy would lift it to {most}, and at least to {least}");
        assert!(sim.position(body)[1] + sim.get(body).kinetic_energy() / weight(&sim, body) > 2.5);
    }
}

fn weight<D: Kit>(sim: &Sim<D>, body: BodyId) -> f32 {
    sim.get(body).mass() * G
}

fn a_slow_impact_does_not_bounce<D: Kit>() {
    for (speed, rebound) in [(0.9, 0.0), (1.1, 1.1)] {
        let mut sim = Sim::<D>::on_floor(|floor| floor.restitution(1.0));
        let ball = sim.put(D::bob(0.0, 0.3).gravity_scale(0.0).velocity(D::xy(0.0, -speed)));
        sim.run(30);
        near_xy(sim.velocity(ball), [0.0, rebound], 0.01);
    }
}

fn rolling_resistance_slows_a_ball_by_its_share_of_the_load<D: Kit>() {
    let mut sim = Sim::<D>::on_floor(|floor| floor.rolling_resistance(0.1));
    let ball = sim.put(D::bob(0.0, 0.1).velocity(D::xy(2.0, 0.0)).angular_velocity(D::about_z(-20.0)));
    sim.run(60);
    near(sim.velocity(ball)[0], 2.0 - 0.1 * G / (1.0 + ball_inertia::<D>()), 0.02);
    sim.run(200);
    assert!(sim.get(ball).is_asleep());
}

fn a_conveyor_brings_a_box_to_its_speed<D: Kit>() {
    let mut sim = Sim::<D>::on_floor(|floor| floor.surface_velocity(D::xy(3.0, 0.0)));
    let body = sim.put(puck(|shape| shape));
    sim.run(15);
    near(sim.velocity(body)[0], 0.25 * 0.6 * G, 0.03);
    sim.run(45);
    near_xy(sim.velocity(body), [3.0, 0.0], 0.005);
}

fn coefficients_combine_by_the_later_rule<D: Kit>() {
    use Combine::{Average, Max, Min, Multiply};
    let material = |value, rule| {
        let mut material = Material::default();
        (material.friction, material.friction_combine) = (value, rule);
        (material.restitution, material.restitution_combine) = (value, rule);
        material
    };
    for (rules, friction, restitution) in [
        ([None, None], 0.4, 0.8),
        ([Some(Average), None], 0.5, 0.5),
        ([Some(Average), Some(Min)], 0.2, 0.2),
        ([Some(Multiply), Some(Min)], 0.16, 0.16),
        ([Some(Multiply), Some(Max)], 0.8, 0.8),
    ] {
        let mut sim = Sim::<D>::on_floor(|floor| floor.material(material(0.2, rules[0])));
        let slider = sim.put(puck::<D>(|shape| shape.material(material(0.8, rules[1]))).velocity(D::xy(9.0, 0.0)));
        let ball = Body::dynamic().at(D::xy(-5.0, 1.0)).gravity_scale(0.0).velocity(D::xy(0.0, -5.0));
        let ball = sim.put(ball.shape(Shape::ball(0.5).material(material(0.8, rules[1]))));
        sim.run(60);
        near(sim.velocity(slider)[0], 9.0 - friction * G, 0.05);
        near(sim.velocity(ball)[1], 5.0 * restitution, 0.01);
    }
}
