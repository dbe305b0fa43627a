//! Tasks run in worker processes, so that a driver that crashes or hangs costs one case.

mod client;
mod handle;
mod pool;
mod protocol;
mod schedule;
mod serve;
#[cfg(test)]
mod tests;

pub(crate) use client::{Onlooker, SuiteReply, ask, check_one, fill_folder, probe};
pub(crate) use handle::interrupt;
pub(crate) use pool::Pool;
pub(crate) use protocol::Request;
pub(crate) use serve::serve_if_asked;
