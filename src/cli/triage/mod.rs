//! `triage`: names the cause of a fault in an image or a case.

mod args;
mod case;
mod command;
mod given;
mod image;
mod pictures;

pub(super) use args::TriageArgs;
pub(super) use command::triage;
