//! What the benchmarks share.

pub(crate) mod picture;
pub(crate) mod suite;
