//! No check is skipped or blind in silence.

mod cases;
mod pictures;
mod render_targets;
