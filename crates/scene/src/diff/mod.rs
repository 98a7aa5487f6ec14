//! Compares two traces. `reader` reads them side by side, `compare` looks at a step, and `page` replays both.

mod compare;
mod page;
mod reader;

use crate::error::Result;
use crate::{Scene, SceneError};
use compare::Difference;
use reader::{Summary, TraceReader, merge};
use scruff_world::{D2, D3};
use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Where two runs part, by their traces. `Display` says it in words.
#[derive(Clone, Debug)]
pub struct TraceDiff {
    paths: [PathBuf; 2],
    summaries: [Summary; 2],
    dimensions: usize,
    first: Option<Difference>,
    /// The steps that were compared, up to the first difference: how many, and the last.
    agreed: (u64, u32),
    /// How many steps only one of the traces has.
    unmatched: u64,
}

impl TraceDiff {
    /// Compares the steps that both traces have. A position, rotation, velocity or mass differs if it is more than
    /// `tolerance` from the other. A run that ends before the other differs too.
    ///
    /// # Errors
    ///
    /// If either cannot be read or is no trace, or if they have no step in common or differ in their dimensions.
    pub fn new(paths: [&Path; 2], tolerance: f64) -> Result<Self> {
        let mut readers = [TraceReader::open(paths[0])?, TraceReader::open(paths[1])?];
        let (mut first, mut agreed, mut unmatched) = (None, (0, 0), 0);
        merge(&mut readers, |step, lines| {
            match lines {
                _ if first.is_some() => {}
                [Some(a), Some(b)] => {
                    first = compare::difference([a, b], tolerance);
                    agreed = if first.is_none() { (agreed.0 + 1, step) } else { agreed };
                }
                _ => unmatched += 1,
            }
            Ok(())
        })?;
        let refusal = |reason: &str| {
            SceneError::invalid(format!("cannot compare {} with {}: {reason}", paths[0].display(), paths[1].display()))
        };
        let dimensions = match readers.each_ref().map(|reader| reader.dimensions) {
            [Some(a), Some(b)] if a != b => return Err(refusal(&format!("one is {a}D and the other {b}D"))),
            _ if first.is_none() && agreed.0 == 0 => return Err(refusal("they have no step in common")),
            [a, b] => a.or(b).unwrap_or(2),
        };
        let ends = readers.each_ref().map(|reader| reader.last.unwrap_or_default());
        let early_end = (ends[0] != ends[1]).then(|| Difference {
            step: ends[0].min(ends[1]),
            body: None,
            what: "where they end".to_owned(),
            sides: ends.map(|end| format!("step {end}")),
        });
        let (paths, summaries) = (paths.map(Path::to_owned), readers.map(|reader| reader.summary.unwrap_or_default()));
        Ok(Self { paths, summaries, dimensions, first: first.or(early_end), agreed, unmatched })
    }

    /// The first step at which the runs differ; `None` if they agree.
    pub fn step(&self) -> Option<u32> {
        self.first.as_ref().map(|difference| difference.step)
    }

    /// The first body that differs at that step.
    pub fn body(&self) -> Option<&str> {
        self.first.as_ref()?.body.as_deref()
    }

    /// The scene that each trace names, with the changes that were made to it. It is looked for from the working
    /// directory and then from the trace's folder, and is `None` if it cannot be loaded from either.
    pub fn scenes(&self) -> [Option<Scene>; 2] {
        [0, 1].map(|side| {
            let Summary { scene, set } = &self.summaries[side];
            let places = [PathBuf::from(scene.as_ref()?), self.paths[side].with_file_name(scene.as_ref()?)];
            let mut loaded = places.into_iter().filter(|path| path.is_file()).flat_map(Scene::load);
            loaded.find(|scene| scene.dimensions() == self.dimensions)?.with(set.iter().cloned()).ok()
        })
    }

    /// Writes one page of at most `budget` bytes that shows both runs, and opens at their first difference.
    ///
    /// The motion is that of the traces, which are read again. The shapes are those of `scenes`, and a body that its
    /// scene lacks is drawn as a small ball.
    ///
    /// # Errors
    ///
    /// If a trace cannot be read again, a scene cannot be built in the traces' dimensions, or `writer` fails.
    pub fn write_replay(&self, scenes: [Option<&Scene>; 2], budget: usize, writer: impl Write) -> Result<()> {
        if let Some(path) = self.paths.iter().find(|path| !path.is_file()) {
            let message = format!("a replay reads each trace twice, so {} must be a file", path.display());
            return Err(SceneError::invalid(message));
        }
        let record = if self.dimensions == 2 { page::record::<D2> } else { page::record::<D3> };
        let [first, second] = record(self, scenes, budget)?;
        first.write_html_with(&second, writer).map_err(|error| SceneError::io("write the replay", &error))
    }

    fn readers(&self) -> Result<[TraceReader<'_>; 2]> {
        Ok([TraceReader::open(&self.paths[0])?, TraceReader::open(&self.paths[1])?])
    }
}

impl fmt::Display for TraceDiff {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, last) = self.agreed;
        let Some(Difference { step, what, sides, .. }) = &self.first else {
            write!(formatter, "the runs agree in all {count} steps that both traces have, up to step {last}")?;
            return if self.unmatched > 0 {
                write!(formatter, "; {} more are in only one", self.unmatched)
            } else {
                Ok(())
            };
        };
        write!(formatter, "the runs first differ at step {step}, in {what}")?;
        for (path, side) in self.paths.iter().zip(sides) {
            write!(formatter, "\n  {}: {side}", path.display())?;
        }
        if count > 0 && last + 1 < *step {
            write!(formatter, "\nthey agree at step {last}, and share no step between")?;
        }
        Ok(())
    }
}
