//! Comparing and accepting, with no process and no adapter.

mod accepting;
mod comparing;
mod fixture;
mod forgiving;
mod saved_frames;
