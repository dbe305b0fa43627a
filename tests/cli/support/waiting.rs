//! Waits for what another process does.

use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(10);

/// Separates a busy machine from something that will never happen.
const MOST_PAUSES: u32 = 3000;

#[track_caller]
pub(crate) fn eventually(mut holds: impl FnMut() -> bool) {
    for _ in 0..MOST_PAUSES {
        if holds() {
            return;
        }
        std::thread::sleep(PAUSE);
    }
    panic!("it did not happen within {:?}", PAUSE * MOST_PAUSES);
}
