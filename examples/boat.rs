//! A catamaran is launched with a list, rights itself, and carries a crate across the sea under power. When it
//! reaches the harbour, a callback drops its anchor.

use scruff::d3::*;

const BOAT: Tag = Tag::new(0);
const HARBOUR: Tag = Tag::new(1);

const DT: f32 = 1.0 / 60.0;
/// kg/m³
const SEA_DENSITY: f32 = 1025.0;
/// 1/s
const SEA_VISCOSITY: f32 = 1.5;
/// N
const THRUST: f32 = 3000.0;
const HULL: [f32; 3] = [2.5, 0.4, 0.4];

fn catamaran() -> Body {
    let hulls = [-1.2, 1.2].map(|z| Shape::cuboid(HULL).at([0.0, 0.0, z]).density(150.0));
    let deck = Shape::cuboid([2.0, 0.05, 1.6]).at([0.0, 0.45, 0.0]).density(200.0);
    Body::dynamic().shapes(hulls).shape(deck).tag(BOAT)
}

fn run(world: &mut World, seconds: usize) -> Result<(), Error> {
    (0..60 * seconds).try_for_each(|_| world.step(DT).map(drop))
}

fn main() -> Result<(), Error> {
    let mut world = World::new();
    let water = Fluid::new(SEA_DENSITY, SEA_VISCOSITY);
    let sea = world.add(Body::fixed().shape(Shape::half_space([0.0, 1.0, 0.0]).fluid(water)))?;
    let gate = Shape::cuboid([0.5, 5.0, 20.0]).sensor(true);
    world.add(Body::fixed().at([30.0, 0.0, 0.0]).shape(gate).tag(HARBOUR))?;
    let boat = world.add(catamaran().at([0.0, 0.5, 0.0]).rotation(axis_angle([1.0, 0.0, 0.0], 0.3)))?;

    world.listen(Listener::begin(Interaction::Sensor).between(BOAT, HARBOUR), move |world, event| {
        let boat = event.bodies()[0];
        let here = world.body(boat).expect("nothing removes the boat").position();
        println!("anchored at x = {:.1} m", here.x);
        world.add(Joint::prismatic(sea, boat, here, [0.0, 1.0, 0.0])).expect("two different bodies");
    });

    run(&mut world, 8)?;
    let deck = world.body(boat)?.pose().transform([0.0, 0.81, 0.0]);
    let cargo = world.add(Body::dynamic().at(deck).shape(Shape::cuboid([0.3, 0.3, 0.3])).mass(200.0))?;
    run(&mut world, 8)?;

    // Archimedes: the hulls displace the mass of the boat and its cargo.
    let mass = world.body(boat)?.mass() + world.body(cargo)?.mass();
    let draft = HULL[1] - world.body(boat)?.position().y;
    println!("{mass:.0} kg float at a draft of {draft:.3} m");
    assert!((draft - mass / SEA_DENSITY / (8.0 * HULL[0] * HULL[2])).abs() < 0.01);
    assert!((world.body(boat)?.rotation() * Vector::y()).y > 0.999);

    let mut speed = 0.0;
    while world.body(boat)?.joints().len() == 0 {
        assert!(world.steps() < 60 * 60, "the boat never arrived");
        speed = world.body(boat)?.velocity().x;
        world.body_mut(boat)?.apply_force([THRUST, 0.0, 0.0])?;
        world.step(DT)?;
    }

    // Drag is viscosity × displaced mass × speed.
    println!("it cruised at {speed:.2} m/s");
    assert!((speed / (THRUST / (SEA_VISCOSITY * mass)) - 1.0).abs() < 0.03);

    run(&mut world, 5)?;
    let (boat, cargo) = (world.body(boat)?, world.body(cargo)?);
    assert!((boat.position().x - 27.0).abs() < 0.2 && boat.velocity().norm() < 0.05);
    assert!(cargo.position().y > boat.position().y + 0.7, "the crate is still on deck");
    Ok(())
}

#[test]
fn the_boat_floats_cruises_and_anchors() -> Result<(), Error> {
    main()
}
