//! Keeps what is logged, for tests to search.

use std::sync::{Mutex, Once};

static ERRORS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Keeper;

impl log::Log for Keeper {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() == log::Level::Error
    }

    fn log(&self, record: &log::Record) {
        ERRORS.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

pub fn keep() {
    static START: Once = Once::new();
    START.call_once(|| {
        log::set_logger(&Keeper).unwrap();
        log::set_max_level(log::LevelFilter::Error);
    });
}

/// The errors of all tests so far that contain `text`.
pub fn errors_with(text: &str) -> Vec<String> {
    ERRORS.lock().unwrap().iter().filter(|error| error.contains(text)).cloned().collect()
}
