//! A panic is a fault of ours. A driver can crash or hang, but it cannot panic.

use std::io::Write;
use std::panic::PanicHookInfo;
use std::sync::Mutex;

use super::problem::{Problem, problem};

static LATEST: Mutex<Option<String>> = Mutex::new(None);

/// Replaces Rust's own report with one line, and keeps that line for [`latest`].
pub(crate) fn report_plainly() {
    std::panic::set_hook(Box::new(|panic| {
        let line = describe(panic);
        let _ = writeln!(std::io::stderr(), "{line}");
        if let Ok(mut latest) = LATEST.lock() {
            *latest = Some(line);
        }
    }));
}

fn describe(panic: &PanicHookInfo<'_>) -> String {
    let message = panic.payload_as_str().unwrap_or("unknown");
    match panic.location() {
        Some(place) => format!("internal error at {place}: {message}"),
        None => format!("internal error: {message}"),
    }
}

/// The error to give for a panic that was just caught.
pub(crate) fn latest() -> Problem {
    let line = LATEST.lock().ok().and_then(|mut latest| latest.take());
    let line = line.unwrap_or_else(|| "internal error".to_owned());
    problem!("rendercheck itself is at fault, not the case or the driver: {line}")
        .help("please report it")
}
