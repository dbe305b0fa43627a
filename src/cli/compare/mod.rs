//! `compare`: holds two images or two folders against each other, and says why they differ.

mod animations;
mod args;
mod command;
mod files;
mod folders;
mod frames;
mod leeway;
mod report;
mod request;

pub(super) use args::CompareArgs;
pub(super) use command::compare;
