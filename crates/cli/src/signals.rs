//! Ctrl-C and its kin, which ask the runs to stop so that what is finished can be kept.

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::{flag, low_level};
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, RwLock};
use std::time::Duration;

/// Some senders signal both a process and its group. A second signal within this time is the same request.
const ECHO: Duration = Duration::from_secs(1);
/// How long the command may take to stop, should it be stuck on a pipe.
const PATIENCE: Duration = Duration::from_secs(20);
pub const POLLING: Duration = Duration::from_millis(50);

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
/// Read while a file is being replaced, and written to end the process.
static REPLACING: RwLock<()> = RwLock::new(());

/// From now on a signal sets [`stop`], and only a second one ends the process at once.
pub fn catch() -> io::Result<()> {
    let is_urgent = Arc::new(AtomicBool::new(false));
    for signal in TERM_SIGNALS.iter().copied().chain(hangup()) {
        flag::register_conditional_default(signal, Arc::clone(&is_urgent))?;
        flag::register_usize(signal, Arc::clone(&RECEIVED), signal as usize)?;
        flag::register(signal, Arc::clone(&STOP))?;
    }
    let watch = move || {
        while !is_received() {
            std::thread::sleep(POLLING);
        }
        std::thread::sleep(ECHO);
        is_urgent.store(true, Ordering::SeqCst);
        std::thread::sleep(PATIENCE);
        obey();
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

/// `nohup` takes standard error off the terminal, and must go on shielding the command.
#[cfg(unix)]
fn hangup() -> Option<i32> {
    io::IsTerminal::is_terminal(&io::stderr()).then_some(signal_hook::consts::SIGHUP)
}

#[cfg(not(unix))]
fn hangup() -> Option<i32> {
    None
}

/// Set when the runs should stop.
pub fn stop() -> &'static AtomicBool {
    &STOP
}

pub fn is_received() -> bool {
    RECEIVED.load(Ordering::SeqCst) != 0
}

/// If there was a signal, dies of it. An exit status would not stop the shell's loop that the command may be in.
pub fn obey() {
    if is_received() {
        let _no_file_is_half_replaced = REPLACING.write();
        let _ = low_level::emulate_default_handler(RECEIVED.load(Ordering::SeqCst) as i32);
    }
}

/// Does `work`, which [`obey`] waits for.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _replacing = REPLACING.read();
    work()
}
