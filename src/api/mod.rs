//! The Rust API.

mod case;
mod environment;
mod error;
mod harness;

pub use case::Case;
pub use error::Error;
pub use harness::harness;
