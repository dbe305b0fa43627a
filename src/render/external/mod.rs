//! Frames from a program that `rendercheck.toml` declares.

mod answer;
mod call;
mod declared;
mod engine;
mod engines;
mod once;
mod placeholders;

pub(crate) use call::Call;
pub(crate) use declared::DeclaredRenderer;
pub(crate) use engines::Engines;

/// Called now and then during a wait, so that it is not taken for a hang.
pub(crate) type SignOfLife<'a> = &'a dyn Fn();
