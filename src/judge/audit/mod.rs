//! Mutation testing for a render suite.

mod mutations;
mod weaknesses;

pub(crate) use weaknesses::{AuditScore, audit};
