//! So many pixels have a colour.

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

impl Assertion for Count {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let rect = subject.area(self.rect, "rect")?;
        let (least, most, wanted) = match (self.equals, self.min, self.max) {
            (Some(count), None, None) => (count, count, count.to_string()),
            (None, Some(min), Some(max)) => (min, max, format!("{min} to {max}")),
            (None, Some(min), None) => (min, u64::MAX, format!("at least {min}")),
            (None, None, Some(max)) => (0, max, format!("at most {max}")),
            _ => {
                return Err(problem!(
                    "a count takes `equals`, or `min` and `max` or one of them"
                ));
            }
        };
        require!(least <= most, "min", "`min` is above `max`");
        require!(
            least > 0 || most < rect.area() as u64,
            "kind",
            "every count in {rect} is {wanted}, so this checks nothing"
        );
        let found = Tally::of(subject.pixels_where(rect, self.color, true));
        let (count, color) = (found.map_or(0, |found| found.count), self.color);
        let verdict = if (least..=most).contains(&(count as u64)) {
            Verdict::pass(format!("{count} pixels of {rect} are {color}"), rect)
        } else {
            let seen = found.map_or("none".to_owned(), |found| found.to_string());
            Verdict::fail(
                format!("expected {wanted} pixels of {color} in {rect}, found {seen}"),
                found.map_or(rect, |found| found.bounds),
            )
        };
        Ok(verdict.measured(count))
    }
}
