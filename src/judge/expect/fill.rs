//! One pixel, or every pixel of an area, has a colour.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Area, Assertion, Subject};
use crate::base::problem::Result;
use crate::picture::color::{Color, Hex};
use crate::picture::geometry::Tally;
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
        let rect = subject.area(Some(Area([self.at[0], self.at[1], 1, 1])), "at")?;
        let (pixel, found) = (rect.corner(), subject.frame[rect.corner()]);
        let verdict = match self.color.matcher(subject.tolerance).matches(found) {
            true => Verdict::pass(format!("{pixel} is {}", Hex(found)), rect),
            false => Verdict::fail(
                format!(
                    "expected {} {:?} at {pixel}, found {} {found:?}",
                    self.color,
                    self.color.to_rgba(),
                    Hex(found)
                ),
                rect,
            ),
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
        Ok(
            match Tally::of(subject.pixels_where(rect, self.color, false)) {
                None => Verdict::pass(format!("{rect} is all {}", self.color), rect),
                Some(wrong) => {
                    let (color, first, found) =
                        (self.color, wrong.first, Hex(subject.frame[wrong.first]));
                    Verdict::fail(
                    format!("expected {color} throughout {rect}, found {found} at {first}; wrong: {wrong}"),
                    wrong.bounds,
                )
                .measured(wrong.count)
                }
            },
        )
    }
}
