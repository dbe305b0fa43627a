//! Mutation testing for a render suite.

mod auditor;
mod mutations;
pub(super) mod planted;
mod slack;
mod tolerance;

pub(crate) use auditor::{Audited, audit};
pub(crate) use tolerance::add_shared_slack;
