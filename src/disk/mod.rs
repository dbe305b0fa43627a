//! The one door for writing and removing files. It replaces or removes only what rendercheck wrote.

mod door;
mod kind;

pub(crate) use door::{append, check, is_stream, open_list, open_lock, remove, stage, write};
pub(crate) use kind::{FileKind, SIDECAR_HEADER, seal_ticket};
