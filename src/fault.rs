//! Faults planted on request, so that the handling of them can be tested with a real driver.

use std::sync::LazyLock;

#[derive(Clone, Copy)]
pub(crate) enum Fault {
    Leak,
    LostDevice,
    Crash,
}

/// `RENDERCHECK_PLANT=leak:CASE`, `lost-device:CASE` or `crash:CASE`.
pub(crate) fn planted(case: &str) -> Option<Fault> {
    static REQUEST: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("RENDERCHECK_PLANT").ok());
    match REQUEST.as_deref()?.split_once(':').filter(|(_, name)| *name == case)?.0 {
        "leak" => Some(Fault::Leak),
        "lost-device" => Some(Fault::LostDevice),
        "crash" => Some(Fault::Crash),
        _ => None,
    }
}
