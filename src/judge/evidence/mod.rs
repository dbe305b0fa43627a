//! For a frame that failed: the pictures to show beside it, and why it differs from them.

mod candidates;
mod explanation;
mod passes;

pub(crate) use candidates::NamedPanels;
pub(crate) use explanation::Explanation;
