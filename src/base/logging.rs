//! Log lines. A worker keeps them with the case that caused them; they are shown from there.

use std::sync::Mutex;

use log::{Level, LevelFilter, Log, Metadata, Record};

/// Further lines are dropped until these have been taken.
const MOST_LINES: usize = 500;

static LINES: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct LineCollector;

impl Log for LineCollector {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        let is_ours = metadata.target().starts_with(env!("CARGO_CRATE_NAME"));
        if is_ours {
            return true;
        }

        // wgpu warns of every back end and extension that it does not find, so it counts a level lower.
        log::max_level() >= LevelFilter::Debug && metadata.level() <= Level::Info
    }

    fn log(&self, record: &Record<'_>) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let Ok(mut lines) = LINES.lock() else {
            return;
        };

        if lines.len() < MOST_LINES {
            let level = record.level().as_str().to_lowercase();
            lines.push(format!("{level}: {}", record.args()));
        }
    }

    fn flush(&self) {}
}

/// Warnings and above, and one level more for each `-v`.
pub(crate) fn collect(verbosity: u8) {
    // This fails only if the process has a logger already.
    let _ = log::set_logger(&LineCollector);

    let level = match verbosity {
        0 => LevelFilter::Warn,
        1 => LevelFilter::Info,
        2 => LevelFilter::Debug,
        _ => LevelFilter::Trace,
    };
    log::set_max_level(level);
}

/// The lines logged since the last call.
pub(crate) fn take() -> Vec<String> {
    match LINES.lock() {
        Ok(mut lines) => std::mem::take(&mut *lines),
        Err(_) => Vec::new(),
    }
}
