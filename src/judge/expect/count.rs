//! So many pixels have a colour.

use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Area, Assertion, Subject};
use crate::base::problem::{Result, problem, require};
use crate::picture::color::Color;
use crate::picture::geometry::Tally;
use crate::results::Verdict;

/// So many pixels have the colour.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Count {
    color: Color,
    /// The whole frame by default.
    rect: Option<Area>,
    /// Exactly this many.
    equals: Option<u64>,
    /// At least this many.
    min: Option<u64>,
    /// At most this many.
    max: Option<u64>,
}

impl Count {
    /// The counts that pass, and the same in words.
    fn wanted(&self) -> Result<(RangeInclusive<u64>, String)> {
        Ok(match (self.equals, self.min, self.max) {
            (Some(count), None, None) => (count..=count, count.to_string()),
            (None, Some(min), Some(max)) => (min..=max, format!("{min} to {max}")),
            (None, Some(min), None) => (min..=u64::MAX, format!("at least {min}")),
            (None, None, Some(max)) => (0..=max, format!("at most {max}")),
            _ => {
                return Err(problem!(
                    "a count takes `equals`, or `min` and `max` or one of them"
                ));
            }
        })
    }
}

impl Assertion for Count {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let rect = subject.area(self.rect, "rect")?;
        let (range, wanted) = self.wanted()?;
        require!(!range.is_empty(), "min", "`min` is above `max`");
        let holds_any_count = range.contains(&0) && range.contains(&(rect.area() as u64));
        require!(
            !holds_any_count,
            "kind",
            "every count in {rect} is {wanted}, so this checks nothing"
        );

        let color = self.color;
        let found = Tally::of(subject.pixels_of(rect, color));
        let count = found.map_or(0, |found| found.count);
        if range.contains(&(count as u64)) {
            let message = format!("{count} pixels of {rect} are {color}");
            return Ok(Verdict::pass(message, rect).measured(count));
        }
        let expected = format!("expected {wanted} pixels of {color} in {rect}");
        let verdict = match found {
            Some(found) => Verdict::fail(format!("{expected}, found {found}"), found.bounds),
            None => Verdict::fail(format!("{expected}, found none"), rect),
        };
        Ok(verdict.measured(count))
    }
}
