//! Everyday things that must not cost the square of their size. Each is timed at `n` and at `10 n`, in both dimensions,
//! and the program fails if one grows by more than [`MOST_GROWTH`]. Arguments choose cliffs by a part of their name.

use scruff::{
    Answer, Body, BodyId, BodyType, Character, Compound, D2, D3, Dim, Error, Group, Joint, Listener, PreListener,
    Removable, Shape, ShapeId, Status, StatusListener, Tag, Vehicle, World,
};
use scruff_benches::{cube, point, sleepless, step};
use scruff_math::Vect;
use std::process::ExitCode;
use std::time::{Duration, Instant};

const MOST_GROWTH: f64 = 15.0;

/// The least of these counts, since noise only adds.
const LAPS: usize = 5;

/// The time that the measured part of one lap took.
type Lap = Result<Duration, Error>;

/// A cliff's name, its smaller size, and a lap of it in 2D and in 3D.
type Cliff = (&'static str, usize, [fn(usize) -> Lap; 2]);

macro_rules! cliffs {
    ($($name:ident: $size:expr,)*) => { &[$((stringify!($name), $size, [$name::<D2>, $name::<D3>]),)*] };
}

const CLIFFS: &[Cliff] = cliffs![
    ongoing_listener_on_level: 300,
    listener_for_each_body: 300,
    pre_listener_for_each_body: 300,
    status_listener_for_each_body: 500,
    adding_and_removing_listeners: 2000,
    sleepers_with_answers: 300,
    listener_on_deep_compounds: 1000,
    filling_deep_compounds: 500,
    despawning_compounds_with_groups: 500,
    regrouping_in_each_step: 200,
    removing_members_oldest_first: 2000,
    removing_nested_compounds: 3000,
    breaking_a_compound_apart: 2000,
    removing_joints_of_a_hub: 2000,
    joining_large_bodies: 500,
    adding_shapes: 500,
    removing_shapes: 500,
    removing_static_shapes: 2000,
    changing_densities: 500,
    splitting_shapes_off: 500,
    disabling_shapes: 1000,
    slab_on_tiles_first_steps: 300,
    slab_on_tiles_steady_steps: 300,
    removing_tiles_under_a_slab: 500,
    waking_sleepers: 500,
    removing_characters: 500,
    removing_pads_under_vehicles: 200,
    removing_a_level_under_vehicles: 200,
    snapshots_after_a_burst: 3000,
    snapshots_after_clearing: 3000,
];

fn timed(work: impl FnOnce() -> Result<(), Error>) -> Lap {
    let start = Instant::now();
    work().map(|()| start.elapsed())
}

fn timed_steps<D: Dim>(world: &mut World<D>, steps: u32) -> Lap {
    timed(|| world.step_n(1.0 / 60.0, steps).map(drop))
}

fn timed_removal<D: Dim>(world: &mut World<D>, ids: Vec<impl Removable>) -> Lap {
    timed(|| {
        ids.into_iter().for_each(|id| assert!(world.remove(id)));
        Ok(())
    })
}

fn sleepy<D: Dim>() -> World<D> {
    let mut world = World::new();
    world.set_threads(1);
    world
}

/// A place on a level grid, which in 2D is one row.
fn cell<D: Dim>(index: usize, pitch: f32, height: f32) -> Vect<D> {
    let rows = if D::DIM == 2 { 1 } else { 20 };
    point::<D>(pitch * (index / rows) as f32, height, pitch * (index % rows) as f32)
}

fn floor<D: Dim>() -> Shape<D> {
    Shape::half_space(point::<D>(0.0, 1.0, 0.0))
}

/// A box that stands by itself at the floor's height.
fn crate_at<D: Dim>(index: usize) -> Body<D> {
    Body::dynamic().at(cell::<D>(index, 2.0, 0.5)).shape(cube())
}

fn own_tag(index: usize) -> Tag {
    Tag::new(index as u16)
}

/// Tagged boxes on a level of a few shapes, of which the first is far from them all.
fn yard<D: Dim>(mut world: World<D>, boxes: usize) -> Result<(World<D>, Vec<BodyId>), Error> {
    world.add(Body::fixed().shape(cube().at(point::<D>(-10.0, 0.5, 0.0))).shape(floor()))?;
    let ids = (0..boxes).map(|index| world.add(crate_at(index).tag(own_tag(index)))).collect::<Result<_, _>>()?;
    Ok((world, ids))
}

fn asleep<D: Dim>(world: &mut World<D>) -> Result<(), Error> {
    world.step_n(1.0 / 60.0, 45)?;
    assert!(world.all_asleep());
    Ok(())
}

fn ongoing_listener_on_level<D: Dim>(n: usize) -> Lap {
    let (mut world, _) = yard::<D>(sleepless()?, n)?;
    world.listen(Listener::ongoing(None), |_, _| {});
    step(&mut world);
    timed_steps(&mut world, 3)
}

fn listener_for_each_body<D: Dim>(n: usize) -> Lap {
    let (mut world, _) = yard::<D>(sleepless()?, n)?;
    for listener in [Listener::begin(None), Listener::ongoing(None)] {
        (0..n).for_each(|index| _ = world.listen(listener.clone().between(own_tag(index), Tag::ANY_BODY), |_, _| {}));
    }
    timed_steps(&mut world, 3)
}

fn pre_listener_for_each_body<D: Dim>(n: usize) -> Lap {
    let (mut world, _) = yard::<D>(sleepless()?, n)?;
    for index in 0..n {
        world.listen_pre(PreListener::new(None).between(Tag::ANY_BODY, own_tag(index)), |_, _| None);
    }
    timed_steps(&mut world, 3)
}

fn status_listener_for_each_body<D: Dim>(n: usize) -> Lap {
    let (mut world, ids) = yard::<D>(sleepy(), n)?;
    asleep(&mut world)?;
    (0..n).for_each(|index| _ = world.listen_status(StatusListener::new(Status::Wake).of(own_tag(index)), |_, _| {}));
    ids.into_iter().try_for_each(|id| world.body_mut(id).map(|mut body| body.wake()))?;
    timed_steps(&mut world, 1)
}

fn adding_and_removing_listeners<D: Dim>(n: usize) -> Lap {
    let (mut world, start) = (sleepy::<D>(), Instant::now());
    let listener = |index| Listener::begin(None).between(own_tag(index), Tag::ANY_BODY).precedence(-(index as i32));
    let ids = (0..n).map(|index| world.listen(listener(index), |_, _| {})).collect();
    Ok(start.elapsed() + timed_removal(&mut world, ids)?)
}

fn sleepers_with_answers<D: Dim>(n: usize) -> Lap {
    let (mut world, _) = yard::<D>(sleepy(), n)?;
    world.listen_pre(PreListener::new(None), |_, _| Some(Answer::Accept));
    asleep(&mut world)?;
    timed_steps(&mut world, 5)
}

fn listener_on_deep_compounds<D: Dim>(n: usize) -> Lap {
    let mut world = sleepy::<D>();
    world.listen(Listener::ongoing(None).between(Tag::ANY_COMPOUND, Tag::ANY_BODY), |_, _| {});
    for x in [0.0, 0.9] {
        let root = world.add(Compound::new())?;
        let innermost = (0..n).try_fold(root, |parent, _| world.add(Compound::new().parent(parent)))?;
        world.add(Body::dynamic().at(point::<D>(x, 0.0, 0.0)).compound(innermost).shape(Shape::ball(0.5)))?;
    }
    step(&mut world);
    timed_steps(&mut world, 1)
}

fn filling_deep_compounds<D: Dim>(n: usize) -> Lap {
    let mut world = sleepy::<D>();
    let mut parent = world.add(Compound::new())?;
    timed(|| {
        (0..n).try_for_each(|index| {
            let child = world.add(Compound::new())?;
            world.compound_mut(child)?.set_parent(parent)?;
            parent = child;
            world.add(crate_at(index).compound(child)).map(drop)
        })
    })
}

fn despawning_compounds_with_groups<D: Dim>(n: usize) -> Lap {
    let (mut world, mut ids) = (sleepy::<D>(), Vec::new());
    let all = world.add(Group::new())?;
    for index in 0..n {
        let group = world.add(Group::new().parent(all).ignore(true))?;
        let mut compound = Compound::new().group(group);
        compound.add_body(crate_at(index));
        ids.push((world.add(compound)?, group));
    }
    timed(|| {
        ids.into_iter().for_each(|(compound, group)| assert!(world.remove(compound) && world.remove(group)));
        Ok(())
    })
}

fn regrouping_in_each_step<D: Dim>(n: usize) -> Lap {
    let (mut world, ids) = yard::<D>(sleepy(), n)?;
    let groups = (0..n).map(|_| world.add(Group::new())).collect::<Result<Vec<_>, _>>()?;
    ids.into_iter().zip(&groups).try_for_each(|(id, &group)| world.body_mut(id)?.set_group(group))?;
    asleep(&mut world)?;
    timed(|| {
        groups.into_iter().try_for_each(|group| {
            world.group_mut(group)?.set_ignore(true)?;
            world.step(1.0 / 60.0).map(drop)
        })
    })
}

fn removing_members_oldest_first<D: Dim>(n: usize) -> Lap {
    let mut world = sleepy::<D>();
    let compound = world.add(Compound::new())?;
    (0..n).try_for_each(|_| world.add(Body::dynamic().compound(compound)).map(drop))?;
    timed(|| {
        while let Some(oldest) = { world.compound(compound)?.bodies().next() } {
            world.remove(oldest);
        }
        Ok(())
    })
}

fn removing_nested_compounds<D: Dim>(n: usize) -> Lap {
    let mut world = sleepy::<D>();
    let root = world.add(Compound::new())?;
    let ids = (0..n).map(|_| world.add(Compound::new().parent(root))).collect::<Result<_, _>>()?;
    timed_removal(&mut world, ids)
}

fn breaking_a_compound_apart<D: Dim>(n: usize) -> Lap {
    let mut world = sleepy::<D>();
    let compound = world.add(Compound::new())?;
    (0..n).try_for_each(|_| world.add(Body::dynamic().compound(compound)).map(drop))?;
    timed(|| world.compound_mut(compound).map(|compound| compound.break_apart()))
}

fn removing_joints_of_a_hub<D: Dim>(n: usize) -> Lap {
    let (mut world, mut joints) = (sleepy::<D>(), Vec::new());
    let hub = world.add(Body::dynamic())?;
    for index in 0..n {
        let spoke = world.add(Body::dynamic().at(cell::<D>(index, 1.0, 1.0)))?;
        joints.push(world.add(Joint::spherical(hub, spoke, cell::<D>(index, 1.0, 0.0)))?);
    }
    timed_removal(&mut world, joints)
}

fn brick<D: Dim>(index: usize) -> Shape<D> {
    cube().at(cell::<D>(index, 1.0, 0.5))
}

/// A body of many bricks, which lies on a floor.
fn wall<D: Dim>(body_type: BodyType, bricks: usize) -> Result<(World<D>, BodyId, Vec<ShapeId>), Error> {
    let mut world = sleepless()?;
    world.add(Body::fixed().shape(floor()))?;
    let body = world.add(Body::new(body_type).shapes((0..bricks).map(brick)))?;
    step(&mut world);
    let shapes = world.body(body)?.shapes().collect();
    Ok((world, body, shapes))
}

/// Each joint has the next step decide pairs again. Nothing touches, so the solver has no work to hide that behind.
fn joining_large_bodies<D: Dim>(n: usize) -> Lap {
    let mut world = sleepless::<D>()?;
    let body = world.add(Body::dynamic().shapes((0..n).map(brick)))?;
    let roof = world.add(Body::fixed().at(point::<D>(0.0, 5.0, 0.0)).shapes((0..n).map(brick)))?;
    step(&mut world);
    let joining = timed(|| (0..n).try_for_each(|_| world.add(Joint::filter(body, roof)).map(drop)))?;
    Ok(joining + timed_steps(&mut world, 1)?)
}

fn adding_shapes<D: Dim>(n: usize) -> Lap {
    let (mut world, body, _) = wall::<D>(BodyType::Dynamic, 1)?;
    timed(|| (1..n).try_for_each(|index| world.add_shape(body, brick(index)).map(drop)))
}

fn removing_shapes<D: Dim>(n: usize) -> Lap {
    let (mut world, _, shapes) = wall::<D>(BodyType::Dynamic, n)?;
    timed_removal(&mut world, shapes)
}

fn removing_static_shapes<D: Dim>(n: usize) -> Lap {
    let (mut world, _, shapes) = wall::<D>(BodyType::Static, n)?;
    timed_removal(&mut world, shapes)
}

fn changing_densities<D: Dim>(n: usize) -> Lap {
    let (mut world, _, shapes) = wall::<D>(BodyType::Dynamic, n)?;
    timed(|| shapes.into_iter().try_for_each(|id| world.shape_mut(id)?.set_density(2.0)))
}

fn splitting_shapes_off<D: Dim>(n: usize) -> Lap {
    let (mut world, body, shapes) = wall::<D>(BodyType::Dynamic, n)?;
    timed(|| shapes[1..].iter().try_for_each(|&id| world.body_mut(body)?.split_off([id]).map(drop)))
}

fn disabling_shapes<D: Dim>(n: usize) -> Lap {
    let (mut world, _, shapes) = wall::<D>(BodyType::Dynamic, n)?;
    timed(|| shapes.into_iter().try_for_each(|id| world.shape_mut(id).map(|mut shape| shape.set_enabled(false))))
}

fn slab_on_tiles<D: Dim>(tiles: usize) -> Result<(World<D>, Vec<BodyId>), Error> {
    let mut world = sleepless()?;
    let tile = |index| Body::fixed().at(cell::<D>(index, 1.0, -0.5)).shape(cube());
    let ids = (0..tiles).map(|index| world.add(tile(index))).collect::<Result<_, _>>()?;
    let middle = cell::<D>(tiles - 1, 0.5, 0.5);
    world.add(Body::dynamic().at(middle).shape(Shape::cuboid(middle)))?;
    Ok((world, ids))
}

/// With the building.
fn slab_on_tiles_first_steps<D: Dim>(n: usize) -> Lap {
    let start = Instant::now();
    let (mut world, _) = slab_on_tiles::<D>(n)?;
    Ok(start.elapsed() + timed_steps(&mut world, 2)?)
}

fn slab_on_tiles_steady_steps<D: Dim>(n: usize) -> Lap {
    let (mut world, _) = slab_on_tiles::<D>(n)?;
    timed_steps(&mut world, 10)?;
    timed_steps(&mut world, 3)
}

fn removing_tiles_under_a_slab<D: Dim>(n: usize) -> Lap {
    let (mut world, tiles) = slab_on_tiles::<D>(n)?;
    step(&mut world);
    timed_removal(&mut world, tiles)
}

fn waking_sleepers<D: Dim>(n: usize) -> Lap {
    let (mut world, ids) = yard::<D>(sleepy(), n)?;
    asleep(&mut world)?;
    let waking = timed(|| ids.into_iter().try_for_each(|id| world.body_mut(id).map(|mut body| body.wake())))?;
    Ok(waking + timed_steps(&mut world, 1)?)
}

fn removing_characters<D: Dim>(n: usize) -> Lap {
    let (mut world, _) = yard::<D>(sleepy(), 0)?;
    let character = |index| Character::new(Shape::ball(0.5)).at(cell::<D>(index, 2.0, 0.51));
    let ids = (0..n).map(|index| world.add(character(index))).collect::<Result<_, _>>()?;
    step(&mut world);
    timed_removal(&mut world, ids)
}

fn pad<D: Dim>(index: usize) -> Shape<D> {
    Shape::cuboid(point::<D>(2.5, 0.5, 2.5)).at(cell::<D>(index, 6.0, -0.5))
}

/// Puts a car on each pad of `grounds`, and times their removal.
fn timed_collapse<D: Dim>(pads: usize, grounds: impl Iterator<Item = Body<D>>) -> Lap {
    let mut world = sleepy::<D>();
    let grounds = grounds.map(|ground| world.add(ground)).collect::<Result<_, _>>()?;
    for index in 0..pads {
        let hull = Shape::cuboid(point::<D>(2.0, 0.4, 0.9));
        let chassis = world.add(Body::dynamic().at(cell::<D>(index, 6.0, 0.7)).shape(hull).mass(1200.0))?;
        world.add(Vehicle::new(chassis))?;
    }
    timed_steps(&mut world, 2)?;
    timed_removal(&mut world, grounds)
}

fn removing_pads_under_vehicles<D: Dim>(n: usize) -> Lap {
    timed_collapse::<D>(n, (0..n).map(|index| Body::fixed().shape(pad(index))))
}

fn removing_a_level_under_vehicles<D: Dim>(n: usize) -> Lap {
    timed_collapse::<D>(n, std::iter::once(Body::fixed().shapes((0..n).map(pad))))
}

/// A small world with much debris, which has met the floor.
fn burst<D: Dim>(debris: usize) -> Result<(World<D>, Vec<BodyId>), Error> {
    let (mut world, mut ids) = yard::<D>(sleepless()?, 50 + debris)?;
    timed_steps(&mut world, 2)?;
    Ok((world, ids.split_off(50)))
}

fn timed_rollbacks<D: Dim>(world: &mut World<D>) -> Lap {
    timed_steps(world, 2)?;
    let mut snapshot = world.snapshot();
    let rollback = |_| {
        step(world);
        timed(|| {
            world.snapshot_into(&mut snapshot);
            world.restore(&snapshot)
        })
    };
    (0..20).map(rollback).sum()
}

/// It should not grow at all.
fn snapshots_after_a_burst<D: Dim>(n: usize) -> Lap {
    let (mut world, debris) = burst::<D>(n)?;
    timed_removal(&mut world, debris)?;
    world.add(crate_at(50))?;
    timed_rollbacks(&mut world)
}

/// Nor should this.
fn snapshots_after_clearing<D: Dim>(n: usize) -> Lap {
    let (mut world, _) = burst::<D>(n)?;
    world.clear();
    timed_rollbacks(&mut yard(world, 50)?.0)
}

/// The least time at each size. They take turns, so that noise hits both alike.
fn least_times(lap: fn(usize) -> Lap, size: usize) -> Result<[Duration; 2], Error> {
    (0..LAPS).try_fold([Duration::MAX; 2], |[small, large], _| Ok([small.min(lap(size)?), large.min(lap(10 * size)?)]))
}

fn main() -> Result<ExitCode, Error> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|part| name.contains(part));
    let mut status = ExitCode::SUCCESS;
    println!("{:<37} {:>5} {:>10} {:>10} {:>7}", "cliff", "n", "at n", "at 10 n", "growth");
    for &(name, size, laps) in CLIFFS.iter().filter(|(name, ..)| is_wanted(name)) {
        for (lap, dimension) in laps.into_iter().zip(["2D", "3D"]) {
            let [small, large] = least_times(lap, size)?;
            let growth = large.div_duration_f64(small);
            let verdict = if growth > MOST_GROWTH { "  too steep" } else { "" };
            println!("{name:<34} {dimension} {size:>5} {small:>10.1?} {large:>10.1?} {growth:>7.1}{verdict}");
            if growth > MOST_GROWTH {
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}
