//! Reading what users write: text as editors save it, TOML with spans, and expressions.

pub(crate) mod deserialize;
pub(crate) mod expression;
pub(crate) mod node;
pub(crate) mod params;
mod parse;
pub(crate) mod source;
pub(crate) mod spelling;
