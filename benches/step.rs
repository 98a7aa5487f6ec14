//! The whole step, and each of its phases, on three kinds of world in each dimension.

mod short_runs;

use criterion::Criterion;
use scruff::{D2, D3, Dim, Error, StepPhase, World};
use scruff_benches::{after, chains, gas, pyramid, step};

fn bench_world<D: Dim>(criterion: &mut Criterion, name: &str, world: World<D>) {
    let (mut group, mut world) = (criterion.benchmark_group(format!("{}d-{name}", D::DIM)), after(60, world));
    group.bench_function("step", |bencher| bencher.iter(|| step(&mut world)));
    for &phase in StepPhase::ALL {
        group.bench_function(phase.name(), |bencher| {
            // Criterion would ask for millions of steps to fill its time with a short phase, so a few stand for them.
            bencher.iter_custom(|wanted| {
                let steps = wanted.min(16);
                let time: std::time::Duration = (0..steps).map(|_| step(&mut world).time(phase)).sum();
                time.mul_f64(wanted as f64 / steps as f64)
            });
        });
    }
}

fn bench_dimension<D: Dim>(criterion: &mut Criterion) -> Result<(), Error> {
    bench_world(criterion, "pyramid", pyramid::<D>(if D::DIM == 2 { 60 } else { 30 })?);
    bench_world(criterion, "gas", gas::<D>(2000)?);
    bench_world(criterion, "chains", chains::<D>(100)?);
    Ok(())
}

fn main() -> Result<(), Error> {
    let mut criterion = short_runs::criterion();
    bench_dimension::<D2>(&mut criterion)?;
    bench_dimension::<D3>(&mut criterion)?;
    criterion.final_summary();
    Ok(())
}
