//! `init`: makes a working suite, from a case of the gallery or from a folder of frames.

mod command;
mod folders;

pub(super) use command::{InitArgs, init};
