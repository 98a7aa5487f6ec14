//! Times whole headless frames of one pile under Avian, bevy_rapier and bevy_scruff, and scruff's step alone.
//!
//! Its arguments are the number of threads, by default one for each core, and of runs, by default 3.

mod engines;
mod pile;

use bevy_scruff::{D2, D3, RigidBody2d, RigidBody3d};
use engines::Runner;
use pile::{BODIES, Pile};
use std::time::Instant;

const FRAMES: usize = 600;
/// The engines take turns of this many frames, so that a slow spell of the machine falls on all of them.
const TURN: usize = 50;
const NAMES: [&str; 5] =
    ["Avian", "bevy_rapier", "bevy_scruff", "scruff's step and Bevy, with no plugin", "scruff's step alone"];

type Start = fn(&Pile, usize) -> Box<dyn Runner>;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument =
        |index, default| std::env::args().nth(index).map_or(Ok(default), |text| text.parse::<std::num::NonZeroUsize>());
    let (threads, runs) =
        (argument(1, std::thread::available_parallelism()?)?.get(), argument(2, 3.try_into()?)?.get());
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    println!("{BODIES} bodies, {FRAMES} frames, {threads} threads, each frame's least of {runs} runs");

    let plugin: Start = |pile, threads| engines::plugin::<D2>(pile, threads, RigidBody2d::Dynamic);
    race(
        "2D",
        &Pile::new(false),
        [engines::avian_2d, engines::rapier_2d, plugin, engines::unconnected::<D2>, engines::bare::<D2>],
        threads,
        runs,
    );
    let plugin: Start = |pile, threads| engines::plugin::<D3>(pile, threads, RigidBody3d::Dynamic);
    race(
        "3D",
        &Pile::new(true),
        [engines::avian_3d, engines::rapier_3d, plugin, engines::unconnected::<D3>, engines::bare::<D3>],
        threads,
        runs,
    );
    Ok(())
}

fn race(title: &str, pile: &Pile, starts: [Start; 5], threads: usize, runs: usize) {
    let (mut least, mut heights) = ([[f64::INFINITY; FRAMES]; 5], Default::default());
    for _ in 0..runs {
        let mut runners = starts.map(|start| start(pile, threads));
        for first in (0..FRAMES).step_by(TURN) {
            for (runner, least) in runners.iter_mut().zip(&mut least) {
                least[first..first + TURN].iter_mut().for_each(|least| *least = least.min(time(runner.as_mut())));
            }
        }
        heights = runners.map(|mut runner| runner.heights());
    }
    print_table(title, least.map(|frames| frames.iter().sum::<f64>() / FRAMES as f64), &heights);
}

/// One frame (ms).
fn time(runner: &mut dyn Runner) -> f64 {
    let start = Instant::now();
    runner.frame();
    start.elapsed().as_secs_f64() * 1e3
}

/// The heights show that every engine has made the same pile, and has kept it in the bin.
fn print_table(title: &str, times: [f64; 5], heights: &[Vec<f32>; 5]) {
    println!("\n| {title} | Mean frame (ms) | Mean height at the end (m) | Lost |\n| --- | --- | --- | --- |");
    for ((name, time), heights) in NAMES.iter().zip(times).zip(heights) {
        let kept: Vec<_> = heights.iter().filter(|&&height| height > 0.0).collect();
        let mean = kept.iter().copied().sum::<f32>() / kept.len() as f32;
        println!("| {name} | {time:.3} | {mean:.2} | {} |", BODIES - kept.len());
    }
    let [avian, rapier, plugin, unconnected, bare] = times;
    let [ours, bevys] = [plugin - unconnected, unconnected - bare].map(|added| added / bare * 100.0);
    println!("\n{:.2} times as fast as the faster rival", avian.min(rapier) / plugin);
    println!("The plugin adds {ours:.1}% to the step, and Bevy itself {bevys:.1}%");
}
