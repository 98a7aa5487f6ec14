//! Runs on other machines. A *pack* holds a scene and its files, and goes out once; an *order* says what to make of it.

use crate::error::{Error, Result};
use crate::jobs::Job;
use crate::outcome::{Fault, Summary};
use crate::output_file::OutputFile;
use crate::signals;
use crate::terms::Terms;
use crate::workers::MOST_WAITING;
use scruff::scene::{Output, Scene};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

/// How many packs are kept for the runs to come.
const KEPT_PACKS: usize = 16;
/// An order names an output by its place here.
const OUTPUTS: [Output; 6] =
    [Output::Trace, Output::Save, Output::Scene, Output::Timings, Output::Replay, Output::Picture];

/// Machines that call [`work`] for the command. An error is a sentence for the user.
pub trait Cluster: Sync {
    /// Joins the one at `address`, and gives its number of cores.
    fn connect(&self, address: &str) -> std::result::Result<usize, String>;

    /// Has `cores` cores of one machine do `order` on the scene that [`Scene::unpack`] makes of `pack`, and waits for
    /// the answer. It is called from many threads, and gives `None` once `stop` is set.
    fn call(
        &self,
        pack: &Arc<[u8]>,
        order: &[u8],
        cores: usize,
        stop: &'static AtomicBool,
    ) -> std::result::Result<Option<Vec<u8>>, String>;

    /// Leaves it, and shuts it down if `connect` started it.
    fn close(&self);
}

#[derive(Serialize, Deserialize)]
struct Order<'a> {
    #[serde(borrow)]
    changes: Vec<(&'a str, &'a str)>,
    terms: Terms,
    wanted: [bool; OUTPUTS.len()],
}

#[derive(Default, Serialize, Deserialize)]
struct Answer {
    summary: Option<Summary>,
    fault: Option<Fault>,
    /// In the order of `OUTPUTS`, those that were wanted.
    outputs: Vec<Buffer>,
}

/// An output on its way to the command's machine.
#[derive(Default, Serialize, Deserialize)]
struct Buffer {
    bytes: Vec<u8>,
    is_flushed: bool,
}

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.is_flushed = true;
        Ok(())
    }
}

/// Does an order that [`Cluster::call`] was given, and gives its answer.
pub fn work(scene: &Scene, order: &[u8]) -> std::result::Result<Vec<u8>, String> {
    let Order { changes, terms, wanted } = postcard::from_bytes(order).map_err(garbled)?;
    let wanted = OUTPUTS.into_iter().zip(wanted).filter(|&(_, is_wanted)| is_wanted);
    let mut outputs = Vec::from_iter(wanted.map(|(output, _)| (output, Buffer::default())));
    let (summary, fault) = match scene.with(changes) {
        Ok(scene) => terms.run(&scene, &mut outputs, |_, _| {}),
        Err(error) => (None, Some(Fault::from(&Error::from(error)))),
    };
    let outputs = outputs.into_iter().map(|(_, buffer)| buffer).collect();
    postcard::to_allocvec(&Answer { summary, fault, outputs }).map_err(garbled)
}

fn garbled(error: postcard::Error) -> String {
    format!("a run cannot pass between this machine and the cluster: {error}")
}

/// What decides the files of a run: its scene, its textual changes, and the run that it resumes.
type Needs = (PathBuf, Vec<String>, Option<PathBuf>);

/// A cluster that has been joined.
pub struct Remote<'a> {
    cluster: &'a dyn Cluster,
    cores: usize,
    packs: Mutex<VecDeque<(Needs, Arc<[u8]>)>>,
}

impl<'a> Remote<'a> {
    pub fn connect(cluster: Option<&'a dyn Cluster>, address: &str) -> Result<Self> {
        let advice = "--ray needs the Python package: install `scruff-physics[ray]`, and use `python -m scruff`";
        let cluster = cluster.ok_or_else(|| Error::Usage(advice.to_owned()))?;
        Ok(Self { cluster, cores: cluster.connect(address).map_err(Error::Cluster)?, packs: Mutex::default() })
    }

    /// How many runs to hand out at once. Those that must wait keep the cluster busy, and let it know to grow.
    pub fn room(&self, threads: usize) -> usize {
        (2 * self.cores / threads).clamp(2, MOST_WAITING)
    }

    pub fn close(&self) {
        self.cluster.close();
    }

    pub fn run(
        &self,
        job: &Job,
        terms: Terms,
        files: &mut [(Output, OutputFile)],
    ) -> Result<(Option<Summary>, Option<Fault>)> {
        let (pack, cores) = (self.pack(job, terms.resume.as_deref())?, terms.threads);
        let wanted = OUTPUTS.map(|output| files.iter().any(|(own, _)| *own == output));
        let order = postcard::to_allocvec(&Order { changes: job.changes.clone(), terms, wanted });
        let answer = order.map_err(garbled).and_then(|order| self.cluster.call(&pack, &order, cores, signals::stop()));
        let answer = answer.map_err(Error::Cluster)?.ok_or(Error::Cancelled)?;
        let Answer { summary, mut fault, outputs } =
            postcard::from_bytes(&answer).map_err(|error| Error::Cluster(garbled(error)))?;

        files.sort_by_key(|(own, _)| OUTPUTS.iter().position(|output| output == own));
        for ((_, file), buffer) in files.iter_mut().zip(outputs) {
            let written =
                file.write_all(&buffer.bytes).and_then(|()| if buffer.is_flushed { file.flush() } else { Ok(()) });
            let error = written.err().map(|cause| Error::Write { file: "an output".to_owned(), cause });
            fault = fault.or(error.as_ref().map(Fault::from));
        }
        Ok((summary, fault))
    }

    fn pack(&self, job: &Job, resume: Option<&Path>) -> Result<Arc<[u8]>> {
        let texts = job.textual_changes().into_iter().map(|(path, value)| format!("{path}={value}")).collect();
        let needs = (job.path().to_owned(), texts, resume.map(Path::to_owned));
        let mut packs = self.packs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, pack)) = packs.iter().find(|(own, _)| *own == needs) {
            return Ok(Arc::clone(pack));
        }
        let bytes = job.original()?.pack(job.scene()?.mesh_files().chain(needs.2.clone()))?;
        // Most changes name no file, and then the cluster has this pack already.
        let same = packs.iter().map(|(_, pack)| pack).find(|pack| ***pack == bytes[..]).cloned();
        let pack = same.unwrap_or_else(|| bytes.into());
        packs.truncate(KEPT_PACKS - 1);
        packs.push_front((needs, Arc::clone(&pack)));
        Ok(pack)
    }
}
