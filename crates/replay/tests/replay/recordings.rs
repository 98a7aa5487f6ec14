//! What a recorder keeps, and how large its page gets.

use crate::{DT, HOSTILE, rain};
use base64::Engine;
use scruff_replay::{Mark, Plot, Recorder};
use scruff_world::{Body, D2, D3, Dim, Shape, World};

fn page(recorder: &Recorder) -> String {
    let mut page = Vec::new();
    recorder.write_html(&mut page).unwrap();
    String::from_utf8(page).unwrap()
}

/// The viewer, and the unpacked recording.
fn parts(recorder: &Recorder) -> (String, Vec<u8>) {
    let page = page(recorder);
    let (viewer, packed) = page.strip_suffix("</script>\n").unwrap().rsplit_once('>').unwrap();
    let packed = base64::prelude::BASE64_STANDARD.decode(packed).unwrap();
    (viewer.to_owned(), miniz_oxide::inflate::decompress_to_vec_zlib(&packed).unwrap())
}

fn holds(recording: &[u8], text: &str) -> bool {
    recording.windows(text.len()).any(|window| window == text.as_bytes())
}

fn run<D: Dim>(world: &mut World<D>, recorder: &mut Recorder, steps: u32) {
    for _ in 0..steps {
        world.step(DT).unwrap();
        recorder.record(world);
    }
}

#[test]
fn a_short_run_keeps_every_step_and_leaves_the_world_alone() {
    let ((mut world, _), (mut twin, _), mut recorder) = (rain(5), rain(5), Recorder::new());
    recorder.record(&world);
    run(&mut world, &mut recorder, 200);
    twin.step_n(DT, 200).unwrap();
    assert!(recorder.steps().eq(0..=200));
    assert_eq!(world.state_hash(), twin.state_hash());
}

#[test]
fn a_long_run_stays_in_budget_and_keeps_the_steps_around_its_failures() {
    const BUDGET: usize = 400_000;
    let ((mut world, _), mut recorder) = (rain(20), Recorder::new().budget(BUDGET));
    recorder.mark(Mark::failure("foreseen").step(777));
    run(&mut world, &mut recorder, 5_003);
    recorder.mark(Mark::failure("found"));
    for _ in 0..5 {
        run(&mut world, &mut recorder, 2_000);
        assert!(page(&recorder).len() <= BUDGET);
    }
    let steps: Vec<_> = recorder.steps().collect();
    assert!(steps.len() < 4_000 && steps[0] == 1 && steps.ends_with(&[15_002, 15_003]));
    assert!((747..=807).chain(4_973..=5_033).all(|step| steps.contains(&step)));
    assert!(steps.windows(2).all(|pair| pair[1] - pair[0] <= 64), "the rest is thinned evenly");
}

#[test]
fn bodies_that_come_and_go_with_their_own_shapes_and_names_stay_in_budget() {
    const BUDGET: usize = 300_000;
    let (mut world, mut recorder) = (World::<D3>::new(), Recorder::new().budget(BUDGET));
    let mut dice = fastrand::Rng::with_seed(3);
    for _ in 0..1_500 {
        let points: Vec<_> = (0..12).map(|_| [dice.f32(), dice.f32(), dice.f32()]).collect();
        let body = world.add(Body::dynamic().shape(Shape::convex(points))).unwrap();
        recorder.name(body, (0..400).map(|_| dice.alphanumeric()).collect::<String>());
        run(&mut world, &mut recorder, 1);
        world.remove(body);
    }
    let size = page(&recorder).len();
    assert!((BUDGET / 3..=BUDGET).contains(&size), "{size}");
}

#[test]
fn no_budget_at_all_still_keeps_the_ends_and_the_first_failure() {
    let ((mut world, _), mut recorder) = (rain(3), Recorder::new().budget(0));
    recorder.mark(Mark::failure("later").step(90));
    recorder.mark(Mark::failure("first").step(41));
    run(&mut world, &mut recorder, 300);
    let steps: Vec<_> = recorder.steps().collect();
    assert!(steps.len() < 20 && [1, 41, 300].iter().all(|step| steps.contains(step)), "{steps:?}");
}

#[test]
fn geometry_is_stored_once_and_what_rests_costs_next_to_nothing() {
    let size = |bodies: u16, steps| {
        let (mut world, mut recorder) = (World::<D3>::new(), Recorder::new());
        for index in 0..bodies {
            world.add(Body::fixed().at([f32::from(index), 0.0, 0.0]).shape(Shape::capsule(0.2, 0.1))).unwrap();
        }
        run(&mut world, &mut recorder, steps);
        parts(&recorder).1.len()
    };
    assert!(size(1, 1) > 3_000);
    assert!(size(101, 1) - size(1, 1) < 100 * 80);
    assert!(size(101, 101) - size(101, 1) < 100 * 40);
}

#[test]
fn going_back_to_a_snapshot_replaces_what_followed_it() {
    let ((mut world, balls), mut recorder) = (rain(4), Recorder::new());
    run(&mut world, &mut recorder, 10);
    let snapshot = world.snapshot();
    let stray = world.add(Body::dynamic().at([-5.0, 0.0]).shape(Shape::ball(1.0))).unwrap();
    recorder.name(stray, "stray");
    recorder.name(balls[0], "steady");
    run(&mut world, &mut recorder, 10);
    assert!(holds(&parts(&recorder).1, "stray"));

    world.restore(&snapshot).unwrap();
    run(&mut world, &mut recorder, 3);
    let (_, recording) = parts(&recorder);
    assert!(recorder.steps().eq(1..=13) && holds(&recording, "steady") && !holds(&recording, "stray"));
}

#[test]
fn the_same_run_gives_the_same_page() {
    let record = || {
        let ((mut world, _), mut recorder) = (rain(30), Recorder::new().budget(150_000));
        world.add(Body::fixed().at([0.0, -3.0]).shape(Shape::half_space([0.2, 1.0]))).unwrap();
        run(&mut world, &mut recorder, 300);
        page(&recorder)
    };
    assert!(record() == record());
}

#[test]
fn no_text_of_the_users_reaches_the_markup() {
    let (world, balls) = rain(1);
    let mut recorder = Recorder::new().title(HOSTILE);
    recorder.name(balls[0], HOSTILE);
    recorder.mark(Mark::note(HOSTILE));
    recorder.record(&world);
    let (viewer, recording) = parts(&recorder);
    assert!(viewer == parts(&Recorder::new()).0 && holds(&recording, HOSTILE));
}

#[test]
fn a_failed_write_is_an_error() {
    let mut recorder = Recorder::new();
    recorder.record(&World::<D2>::new());
    for room in [10, page(&recorder).len() - 1] {
        assert!(recorder.write_html(&mut vec![0; room][..]).is_err());
    }
}

#[test]
fn a_flood_of_events_and_plots_stays_in_budget() {
    const BUDGET: usize = 300_000;
    let ((mut world, _), mut recorder) = (rain(40), Recorder::new().budget(BUDGET));
    let gate = Body::fixed().shape(Shape::cuboid([1e3, 1e6]).sensor(true));
    let mut dice = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        let gate = world.add(gate.clone()).unwrap();
        run(&mut world, &mut recorder, 1);
        world.remove(gate);
        let mut plot = Plot::new("noise");
        (0..2_000).for_each(|step| plot.push(step, Some(dice.f32())));
        recorder.mark(Mark::note("a note").plot(plot));
    }
    assert!(page(&recorder).len() <= BUDGET);
}

#[test]
fn a_page_credits_its_plotting_library() {
    assert!(parts(&Recorder::new()).0.contains("Leon Sorokin\n\nPermission is hereby granted"));
}

#[test]
fn the_sizes_of_one_surface_share_a_mesh_and_an_edit_adds_one() {
    let heights = Vec::from_iter((0..2500u16).map(|index| f32::from(index % 7)));
    let rock = Shape::heightfield(&heights, 50, [1.0; 2]);
    let bytes = |copies: u8, is_edited: bool| {
        let (mut world, mut recorder) = (World::<D3>::new(), Recorder::new());
        let land = world.add(Body::fixed()).unwrap();
        let sizes =
            (0..copies).map(|copy| world.add_shape(land, rock.clone().scaled([2.0 + f32::from(copy); 3])).unwrap());
        let first = Vec::from_iter(sizes)[0];
        run(&mut world, &mut recorder, 2);
        world.shape_mut(first).unwrap().set_heights([0, 0], 1, &[if is_edited { 9.0 } else { 0.0 }]).unwrap();
        run(&mut world, &mut recorder, 2);
        parts(&recorder).1.len() as f32
    };
    assert!(bytes(50, false) < 1.2 * bytes(1, false) && bytes(1, true) > 1.8 * bytes(1, false));
}
