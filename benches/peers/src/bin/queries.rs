//! Queries and rollback beside Rapier, in one run on one thread.

mod turns;

use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude as rapier;
use scruff::d3::{Body, Geometry, Pose, QueryFilter, Settings, Shape, World};
use std::error::Error;
use std::time::Duration;
use turns::{DT, race};

const SHAPES: usize = 100_000;
const QUERIES: u32 = 20_000;

/// Boxes, balls and capsules strewn through a cube of 200 m, and paths of up to 170 m among them.
fn queries() -> Result<(), Box<dyn Error>> {
    let (mut ours, mut theirs, mut random) = (World::new(), rapier::PhysicsWorld::new(), fastrand::Rng::with_seed(1));
    let mut place = || [(); 3].map(|()| 200.0 * random.f32() - 100.0);
    for index in 0..SHAPES {
        let (shape, collider) = match index % 3 {
            0 => (Shape::cuboid([0.6, 0.4, 0.5]), rapier::ColliderBuilder::cuboid(0.6, 0.4, 0.5)),
            1 => (Shape::ball(0.5), rapier::ColliderBuilder::ball(0.5)),
            _ => (Shape::capsule(0.4, 0.3), rapier::ColliderBuilder::capsule_y(0.4, 0.3)),
        };
        let (position, turn) = (place(), place().map(|part| part / 60.0));
        ours.add(Body::fixed().at(position).rotation(scruff::d3::Rotation::new(turn.into())).shape(shape))?;
        theirs.insert_collider(collider.translation(position.into()).rotation(turn.into()), None);
    }
    ours.step(DT)?;
    theirs.step();
    let paths: Vec<_> = (0..QUERIES).map(|_| (place(), place())).collect();

    let hits = race(
        "ray",
        QUERIES,
        || {
            paths
                .iter()
                .filter(|&&(from, travel)| matches!(ours.cast_ray(from, travel, QueryFilter::new()), Ok(Some(_))))
                .count()
        },
        || {
            let rays = paths.iter().map(|&(from, travel)| rapier::Ray::new(from.into(), travel.into()));
            rays.filter_map(|ray| theirs.cast_ray_and_get_normal(&ray, 1.0, true, Default::default())).count()
        },
    );
    println!("  hits: {hits:?}");

    let probes = [
        ("ball cast", Geometry::ball(0.3)?, rapier::SharedShape::ball(0.3)),
        ("capsule cast", Geometry::capsule(0.4, 0.3)?, rapier::SharedShape::capsule_y(0.4, 0.3)),
        ("box cast", Geometry::cuboid([0.3; 3])?, rapier::SharedShape::cuboid(0.3, 0.3, 0.3)),
    ];
    for (what, geometry, shape) in probes {
        let ours_hits = |&&(from, travel): &&([f32; 3], [f32; 3])| {
            matches!(ours.cast_shape(&geometry, Pose::at(from), travel, QueryFilter::new()), Ok(Some(_)))
        };
        let theirs_hits = |&&(from, travel): &&([f32; 3], [f32; 3])| {
            let (pose, options) =
                (rapier::Pose::from_translation(from.into()), ShapeCastOptions::with_max_time_of_impact(1.0));
            theirs.cast_shape(&pose, travel.into(), &*shape, options, Default::default()).is_some()
        };
        let hits =
            race(what, QUERIES, || paths.iter().filter(ours_hits).count(), || paths.iter().filter(theirs_hits).count());
        println!("  hits: {hits:?}");
    }
    Ok(())
}

/// 1,000 awake boxes in a hundred stacks.
fn rollback() -> Result<(), Box<dyn Error>> {
    let (mut ours, mut theirs) = (World::with_settings(Settings::new().sleep(false))?, rapier::PhysicsWorld::new());
    ours.set_threads(1);
    ours.add(Body::fixed().shape(Shape::cuboid([50.0, 0.5, 50.0])))?;
    theirs.insert_collider(rapier::ColliderBuilder::cuboid(50.0, 0.5, 50.0), None);
    for index in 0..1000 {
        let position = [2.0 * (index % 10) as f32, 1.0 + (index / 100) as f32, 2.0 * (index / 10 % 10) as f32];
        ours.add(Body::dynamic().at(position).shape(Shape::cuboid([0.5; 3])))?;
        let body = rapier::RigidBodyBuilder::dynamic().translation(position.into()).can_sleep(false);
        theirs.insert(body, rapier::ColliderBuilder::cuboid(0.5, 0.5, 0.5));
    }
    let mut step = Duration::MAX;
    for _ in 0..60 {
        step = step.min(ours.step(DT)?.total_time());
        theirs.step();
    }

    let (mut snapshot, mut bytes) = (ours.snapshot(), Vec::new());
    let succeeded = race(
        "save and restore",
        1,
        || {
            ours.snapshot_into(&mut snapshot);
            ours.restore(&snapshot).is_ok()
        },
        || {
            bytes.clear();
            bincode::serialize_into(&mut bytes, &theirs)
                .and_then(|()| bincode::deserialize(&bytes))
                .map(|world| theirs = world)
                .is_ok()
        },
    );
    println!("  one step of scruff: {step:.2?}");
    if succeeded == [Some(true); 2] { Ok(()) } else { Err("a world could not be restored".into()) }
}

fn main() -> Result<(), Box<dyn Error>> {
    queries()?;
    rollback()
}
