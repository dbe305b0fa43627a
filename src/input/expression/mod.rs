//! Arithmetic over parameters, in f64.

mod evaluate;
mod functions;
mod operators;
mod typed;

pub(crate) use evaluate::{number, typed_number};
pub(crate) use functions::sin_cos_degrees;
