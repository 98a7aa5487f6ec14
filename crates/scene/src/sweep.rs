//! Every combination of some values for some of a scene's keys.

use crate::SceneError;
use crate::error::Result;
use crate::limits::MAX_SWEEP_RUNS;
use crate::spelling::quoted;

/// Values to try in a scene, one combination after another. See [`Scene::with`](crate::Scene::with) for paths.
///
/// ```
/// let sweep = scruff::scene::Sweep::parse(["substeps=2,4", "bodies.ball.position.y=1..2:0.5"])?;
/// assert_eq!(sweep.runs(), 6);
/// assert!(sweep.changes(1).eq([("substeps", "2"), ("bodies.ball.position.y", "1.5")]));
/// # Ok::<(), scruff::scene::SceneError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sweep {
    axes: Vec<(String, Vec<String>)>,
}

impl Sweep {
    /// Reads settings of the form `path=values`. Values are separated by commas, and each is JSON, a bare word, or
    /// a range `first..last:step` that includes both ends. The step is 1 if it is left out.
    ///
    /// # Errors
    ///
    /// Of the kind [`Invalid`](crate::ErrorKind::Invalid), which names the setting.
    pub fn parse(settings: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let mut sweep = Self::default();
        for setting in settings {
            let setting = setting.as_ref();
            let fail = |reason: &str| SceneError::invalid(format!("cannot set {}: {reason}", quoted(setting)));
            let (path, list) = setting.split_once('=').ok_or_else(|| fail("expected `path=value`"))?;
            if sweep.paths().any(|other| other == path.trim()) {
                return Err(fail("that path is set twice"));
            }
            let mut values = Vec::new();
            for item in split(list) {
                match Steps::parse(item).map_err(fail)? {
                    Some(steps) => values.extend(steps.values()),
                    None if item.is_empty() => return Err(fail("a value is missing")),
                    None => values.push(item.to_owned()),
                }
                if values.len().saturating_mul(sweep.runs()) > MAX_SWEEP_RUNS {
                    return Err(fail(&format!("the limit on a sweep is {MAX_SWEEP_RUNS} runs")));
                }
            }
            sweep.axes.push((path.trim().to_owned(), values));
        }
        Ok(sweep)
    }

    /// The number of combinations: 1 if nothing varies.
    pub fn runs(&self) -> usize {
        self.axes.iter().map(|(_, values)| values.len()).product()
    }

    /// The paths that are set, in the order given.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.axes.iter().map(|(path, _)| path.as_str())
    }

    /// Each path with its value in combination number `run`. The last path varies fastest.
    pub fn changes(&self, run: usize) -> impl Iterator<Item = (&str, &str)> {
        let mut period = self.runs();
        self.axes.iter().map(move |(path, values)| {
            period /= values.len();
            (path.as_str(), values[run / period % values.len()].as_str())
        })
    }
}

/// Splits at the commas that are outside brackets and quotes.
fn split(list: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut in_text, mut escaped) = (0usize, false, false);
    let is_separator = move |character: char| {
        match character {
            '"' if !escaped => in_text = !in_text,
            '[' | '{' if !in_text => depth += 1,
            ']' | '}' if !in_text => depth = depth.saturating_sub(1),
            _ => {}
        }
        escaped = character == '\\' && !escaped;
        character == ',' && depth == 0 && !in_text
    };
    list.split(is_separator).map(str::trim)
}

/// Evenly spaced numbers.
struct Steps {
    first: f64,
    step: f64,
    count: usize,
}

impl Steps {
    /// `None` if `text` is not meant as a range.
    fn parse(text: &str) -> std::result::Result<Option<Self>, &'static str> {
        let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        let Some((Some(first), rest)) = text.split_once("..").map(|(first, rest)| (number(first), rest)) else {
            return Ok(None);
        };
        let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
        let (last, step) =
            number(last.trim_start_matches('=')).zip(number(step)).ok_or("expected `first..last:step`")?;
        let intervals = ((last - first) / step).abs() + 1e-9;
        if step == 0.0 || (intervals < 1.0 && first != last) {
            return Err("the step must be above 0 and fit within the range, as in `0..0.5:0.1`");
        }
        let count = (intervals as usize).min(MAX_SWEEP_RUNS) + 1;
        Ok(Some(Self { first, step: step.copysign(last - first), count }))
    }

    fn values(self) -> impl Iterator<Item = String> {
        (0..self.count).map(move |index| {
            // Twelve digits hide the error of the sum: 0.3, not 0.30000000000000004.
            let value = self.first + self.step * index as f64;
            let value = if value.abs() < self.step.abs() * 1e-9 { 0.0 } else { value };
            format!("{value:.11e}").parse().unwrap_or(value).to_string()
        })
    }
}
