//! Collision filters. Balls collide only with balls, and donuts not with each other. Each kind is dropped on each.

use scruff::d2::*;

const BALLS: u64 = 1 << 0;
const BOXES: u64 = 1 << 1;
const DONUTS: u64 = 1 << 2;

const KINDS: [(&str, u64); 3] = [("balls", BALLS), ("boxes", BOXES), ("donuts", DONUTS)];

fn shapes_of(kind: u64) -> Vec<Shape> {
    let (shapes, collides_with) = match kind {
        BALLS => (vec![Shape::ball(0.5)], BALLS),
        BOXES => (vec![Shape::cuboid([0.5, 0.5])], BOXES | DONUTS),
        _ => (donut(), BOXES),
    };
    let filter = InteractionFilter::default().collision(kind, collides_with);
    shapes.into_iter().map(|shape| shape.filter(filter)).collect()
}

/// A ring of six small balls.
fn donut() -> Vec<Shape> {
    let around = |sixth: u8| Pose::new([0.0, 0.0], f32::from(sixth) * std::f32::consts::FRAC_PI_3);
    (0..6).map(|sixth| Shape::ball(0.2).at(around(sixth).transform([0.35, 0.0]))).collect()
}

fn lands_on(upper: u64, lower: u64) -> Result<bool, Error> {
    let mut world = World::new();
    world.add(Body::fixed().shapes(shapes_of(lower)))?;
    let dropped = world.add(Body::dynamic().at([0.0, 1.3]).shapes(shapes_of(upper)))?;
    for _ in 0..45 {
        world.step(1.0 / 60.0)?;
    }
    Ok(world.body(dropped)?.position().y > 0.0)
}

fn main() -> Result<(), Error> {
    let mut table = [[false; 3]; 3];
    println!("{:8}{}", "", KINDS.map(|(name, _)| format!("{name:8}")).concat());
    for (row, (name, upper)) in table.iter_mut().zip(KINDS) {
        for (cell, (_, lower)) in row.iter_mut().zip(KINDS) {
            *cell = lands_on(upper, lower)?;
        }
        println!("{name:8}{}", row.map(|lands| if lands { "yes     " } else { "no      " }).concat());
    }
    assert_eq!(table, [[true, false, false], [false, true, true], [false, true, false]]);

    let mut world = World::new();
    let body = world.add(Body::dynamic())?;
    let ball = world.add_shape(body, shapes_of(BALLS).remove(0))?;
    let body = world.add(Body::dynamic())?;
    let donut = world.add_shape(body, shapes_of(DONUTS).remove(0))?;
    let why = world.explain(ball, donut)?;
    println!("\n{}", why.with_names(["ball", "donut"], |group| group.to_string()));
    assert_eq!(why.reason(), Reason::CollisionFiltersRefuse);
    Ok(())
}

#[test]
fn each_kind_lands_or_falls_through_as_the_table_says() -> Result<(), Error> {
    main()
}
