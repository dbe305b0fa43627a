//! The values of an attribute that a case writes out.

use crate::base::problem::{Result, problem};
use crate::case::values::OneOrMore;
use crate::resolve::mesh::attribute::filled;

/// Each value, filled up to four numbers.
pub(crate) fn padded(values: &[OneOrMore<f64>]) -> Result<Vec<[f64; 4]>> {
    let mut padded = Vec::with_capacity(values.len());
    for value in values {
        let numbers = value.as_slice();
        let count = numbers.len();
        if !(1..=4).contains(&count) {
            return Err(problem!("an attribute has 1 to 4 numbers, not {count}"));
        }
        padded.push(filled(numbers));
    }
    Ok(padded)
}
