//! Turns the difference between two frames of one size into findings.
//!
//! Faults of the whole frame come off first, then seams, and what is left is split into regions.
//! Each region gets the first mechanism that predicts it, or else a description.

mod advice;
mod curved;
mod faint;
mod frames;
mod listing;
mod noisy;
mod regions;
mod scene;
mod whole;

pub(super) use advice::advise;
pub(super) use frames::same_size;
