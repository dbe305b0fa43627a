//! `schema`: JSON Schemas for editors.

mod as_read;
mod generate;

pub(super) use generate::{for_cases, for_config};
