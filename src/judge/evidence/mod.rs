//! For a frame that failed: the pictures to show beside it, and why it differs from them.

mod candidates;
mod explanation;
mod passes;
mod timeline;

pub(crate) use candidates::NamedPanels;
pub(crate) use explanation::Explanation;
pub(crate) use timeline::{Stop, Timeline};
