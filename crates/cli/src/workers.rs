//! Does jobs side by side, and hands on their results in order.

use crate::signals::{self, POLLING};
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// How many results may wait for an earlier one, which bounds the memory that they take.
pub const MOST_WAITING: usize = 1024;
/// How long a job that has been told to stop is waited for.
const GRACE: Duration = Duration::from_secs(2);

/// `consume` gets the results. Once the runs are told to stop, no job starts, and it gets those that are done.
pub fn perform<J: Send, T: Send, R>(
    jobs: impl Iterator<Item = J> + Send,
    workers: usize,
    work: impl Fn(J) -> T + Sync,
    consume: impl FnOnce(&mut dyn Iterator<Item = T>) -> R,
) -> R {
    let (permit, permits) = mpsc::channel();
    (0..MOST_WAITING).for_each(|_| _ = permit.send(()));
    let queue = Mutex::new(jobs.zip(permits).map(|(job, ())| job).enumerate());
    let next = || queue.lock().ok()?.next().filter(|_| !is_stopping());
    let work = &work;
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, workers) {
            let mut results = std::iter::from_fn(&next).map(move |(index, job)| (index, work(job)));
            scope.spawn(move || results.all(|result| sender.send(result).is_ok()));
        }
        consume(&mut InOrder { receiver, permit, early: BTreeMap::new(), due: 0, deadline: None })
    })
}

fn is_stopping() -> bool {
    signals::stop().load(Ordering::Relaxed)
}

struct InOrder<T> {
    receiver: Receiver<(usize, T)>,
    permit: Sender<()>,
    early: BTreeMap<usize, T>,
    due: usize,
    deadline: Option<Instant>,
}

impl<T> Iterator for InOrder<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        while !self.early.contains_key(&self.due) {
            let is_late = is_stopping() && *self.deadline.get_or_insert(Instant::now() + GRACE) < Instant::now();
            match self.receiver.recv_timeout(if is_late { Duration::ZERO } else { POLLING }) {
                Ok((index, result)) => _ = self.early.insert(index, result),
                Err(RecvTimeoutError::Timeout) if !is_late => {}
                Err(_) => break,
            }
        }
        let (index, result) = self.early.pop_first()?;
        self.due = index + 1;
        let _ = self.permit.send(());
        Some(result)
    }
}
