//! One pixel, or every pixel of an area, has a colour.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Area, Assertion, Subject};
use crate::base::problem::Result;
use crate::picture::color::{Color, Hex};
use crate::picture::geometry::{Rect, Tally};
use crate::results::Verdict;

/// That pixel has the colour.
#[derive(Deserialize, JsonSchema)]
pub(super) struct OnePixel {
    /// `[x, y]`
    at: [i32; 2],
    color: Color,
}

impl Assertion for OnePixel {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let [x, y] = self.at;
        let rect = subject.area(Some(Area([x, y, 1, 1])), "at")?;
        let pixel = rect.corner();
        let found = subject.frame[pixel];
        let color = self.color;
        let verdict = if color
            .matcher(subject.tolerance)
            .matches_at(subject.frame, pixel)
        {
            Verdict::pass(format!("{pixel} is {}", Hex(found)), rect)
        } else if subject.frame.is_beyond_colors(pixel) {
            let floats = subject.frame.spelt(pixel);
            Verdict::fail(format!("expected {color} at {pixel}, found {floats}"), rect)
                .with_detail("a float above 1 or below 0 is no colour; `value` checks such numbers")
        } else {
            let wanted = color.to_rgba();
            let message = format!(
                "expected {color} {wanted:?} at {pixel}, found {} {found:?}",
                Hex(found)
            );
            Verdict::fail(message, rect)
        };
        Ok(verdict.measured(found))
    }
}

/// Every pixel of the area has the colour.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Fill {
    /// The whole frame by default.
    rect: Option<Area>,
    color: Color,
}

impl Assertion for Fill {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let rect = subject.area(self.rect, "rect")?;
        let color = self.color;
        let matcher = color.matcher(subject.tolerance);
        let others = matcher
            .doubtful_rows(subject.frame, rect)
            .flat_map(Rect::pixels)
            .filter(|&pixel| !matcher.matches_at(subject.frame, pixel));
        let Some(wrong) = Tally::of(others) else {
            return Ok(Verdict::pass(format!("{rect} is all {color}"), rect));
        };
        let first = wrong.first;
        let found = subject.frame.spelt(first);
        let message =
            format!("expected {color} throughout {rect}, found {found} at {first}; wrong: {wrong}");
        Ok(Verdict::fail(message, wrong.bounds).measured(wrong.count))
    }
}
