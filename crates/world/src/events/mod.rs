//! Events, and the listeners that hear them.

mod arbiter;
mod ask;
mod deliver;
mod event;
mod levels;
mod listener;
mod pre;
mod record;
mod spares;
mod verdict;

pub use arbiter::{Arbiter, ContactPoint};
pub use event::{Event, Phase, Status, StatusEvent, Subject};
pub use listener::{Handler, Listener, PreListener, StatusListener};
pub use pre::{Answer, Pre};

pub(crate) use ask::PreScratch;
pub(crate) use deliver::DeliveryScratch;
pub(crate) use listener::Listeners;
pub(crate) use record::{History, Outbox};
pub(crate) use verdict::Verdict;
#[cfg(feature = "serde")]
pub(crate) use {event::Meeting, levels::Level, record::Notice};
