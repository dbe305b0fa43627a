//! Mutation testing for a render suite.

mod auditor;
mod mutations;
mod slack;

pub(crate) use auditor::{AuditScore, audit};
