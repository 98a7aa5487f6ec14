//! A value over time, which a mark shows.

use crate::bytes::Bytes;
use crate::delta_stream::NEAR_STEPS;
use crate::mark::shortened;

/// More than a screen has pixels for.
const MOST_SAMPLES: usize = 4000;
const FEWEST_SAMPLES: usize = 8;

/// A value at each step, and the bound that it should keep to. [`Mark::plot`](crate::Mark::plot) shows it.
///
/// A long one is thinned to the least and the greatest value of each stretch of steps, so no peak is lost.
///
/// ```
/// # use scruff_replay::{Mark, Plot};
/// let mut height = Plot::new("height of the ball").bound(0.0, f64::INFINITY);
/// for step in 0..60 {
///     height.push(step, Some(1.0 - 0.02 * step as f32));
/// }
/// let mark = Mark::failure("the ball sank").step(51).plot(height);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Plot {
    label: String,
    bound: [f64; 2],
    steps: Option<[u64; 2]>,
    is_flag: bool,
    detail: Option<u64>,
    /// A stretch is this power of two steps long.
    level: u32,
    samples: Vec<(u64, Option<f32>)>,
}

/// It never holds NaN.
impl Eq for Plot {}

impl Plot {
    /// The most bytes that a sample takes when written.
    pub(crate) const SAMPLE_SIZE: usize = 15;

    /// A plot with no values yet. `label` says what they are.
    pub fn new(label: impl Into<String>) -> Self {
        let (steps, is_flag, detail, level, samples) = Default::default();
        let bound = [f64::NEG_INFINITY, f64::INFINITY];
        Self { label: shortened(label.into()), bound, steps, is_flag, detail, level, samples }
    }

    /// The least and the most that the value should be. Either may be infinite, as both are by default.
    pub fn bound(self, least: f64, most: f64) -> Self {
        Self { bound: [least.max(f64::NEG_INFINITY), most.min(f64::INFINITY)], ..self }
    }

    /// The first and the last step at which the bound applies; all by default.
    pub fn steps(self, first: u64, last: u64) -> Self {
        Self { steps: Some([first, last]), ..self }
    }

    /// Shows 0 as false and 1 as true.
    pub fn flag(self) -> Self {
        Self { is_flag: true, ..self }
    }

    /// Keeps the values around this step however long the plot gets; by default no step is spared.
    pub fn detail_at(self, step: u64) -> Self {
        Self { detail: Some(step), ..self }
    }

    /// Adds the value at `step`, in place of any from that step on. `None`, or one that is not finite, leaves a gap.
    pub fn push(&mut self, step: u64, value: Option<f32>) {
        while self.samples.pop_if(|(last, _)| *last >= step).is_some() {}
        self.samples.push((step, value.filter(|value| value.is_finite())));
        if self.samples.len() > 2 * MOST_SAMPLES {
            self.thin(MOST_SAMPLES);
        }
    }

    fn thin(&mut self, most: usize) {
        let near = NEAR_STEPS.min(most as u64 / 8);
        let ends = [self.samples.first(), self.samples.last()].map(|end| end.map(|&(step, _)| step));
        let is_spared =
            |step: u64| ends.contains(&Some(step)) || self.detail.is_some_and(|at| at.abs_diff(step) <= near);
        while self.samples.len() > most && self.level < u64::BITS {
            let stretches = self.samples.chunk_by(|a, b| a.0 >> self.level == b.0 >> self.level);
            let kept = stretches.flat_map(|stretch| {
                let values = stretch.iter().filter_map(|&(step, value)| Some((value?, step)));
                let order = |a: &(f32, u64), b: &(f32, u64)| a.0.total_cmp(&b.0);
                let peaks = [values.clone().min_by(order), values.max_by(order)].map(|peak| peak.map(|(_, step)| step));
                let gap = stretch.iter().find(|(_, value)| value.is_none()).map(|&(step, _)| step);
                stretch
                    .iter()
                    .filter(move |&&(step, _)| peaks.contains(&Some(step)) || gap == Some(step) || is_spared(step))
            });
            self.samples = kept.copied().collect();
            self.level += u32::from(self.samples.len() > most);
        }
    }

    /// With about `most` samples or fewer.
    pub(crate) fn write(&self, most: usize, out: &mut Bytes) {
        let mut plot = self.clone();
        plot.thin(most.clamp(FEWEST_SAMPLES, 2 * MOST_SAMPLES));
        out.block(self.label.as_bytes());
        self.bound.iter().for_each(|end| out.wide(end.to_bits()));
        out.list(self.steps.as_slice().as_flattened().iter(), |out, &step| out.number(step));
        out.number(self.is_flag.into());
        let mut last = 0;
        out.list(plot.samples.into_iter(), |out, (step, value)| {
            out.number(step - std::mem::replace(&mut last, step));
            out.float(value.unwrap_or(f32::NAN));
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_plot_keeps_its_peaks_its_gaps_and_the_steps_of_its_detail() {
        let value = |step: u64| match step {
            123_457 => Some(9.0),
            654_321 => Some(-9.0),
            777_777 => None,
            _ => Some((step % 7) as f32),
        };
        let mut plot = Plot::new("noise").detail_at(500_000);
        (0..=1_000_000).for_each(|step| plot.push(step, value(step)));
        assert!(plot.samples.len() <= 2 * MOST_SAMPLES && plot.samples.iter().all(|&(step, own)| own == value(step)));
        for step in [0, 123_457, 654_321, 777_777, 1_000_000].into_iter().chain(499_970..=500_030) {
            assert!(plot.samples.contains(&(step, value(step))), "{step}");
        }
    }
}
