//! Log lines. A worker keeps them with the case that caused them; they are shown from there.

use std::sync::Mutex;

use log::{Level, LevelFilter};

const MOST_LINES: usize = 500;

static LINES: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Collector;

impl log::Log for Collector {
    /// wgpu warns of every back end and extension that it does not find, so it counts a level lower.
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        let ours = metadata.target().starts_with(env!("CARGO_CRATE_NAME"));
        ours || (log::max_level() >= LevelFilter::Debug && metadata.level() <= Level::Info)
    }

    fn log(&self, record: &log::Record<'_>) {
        if let Some(mut lines) = LINES
            .lock()
            .ok()
            .filter(|lines| self.enabled(record.metadata()) && lines.len() < MOST_LINES)
        {
            lines.push(format!(
                "{}: {}",
                record.level().as_str().to_lowercase(),
                record.args()
            ));
        }
    }

    fn flush(&self) {}
}

/// Warnings and above, and one level more for each `-v`.
pub(crate) fn collect(verbosity: u8) {
    drop(log::set_logger(&Collector));
    log::set_max_level(
        [
            LevelFilter::Warn,
            LevelFilter::Info,
            LevelFilter::Debug,
            LevelFilter::Trace,
        ][usize::from(verbosity.min(3))],
    );
}

pub(crate) fn take() -> Vec<String> {
    LINES
        .lock()
        .map(|mut lines| std::mem::take(&mut *lines))
        .unwrap_or_default()
}
