//! A colour's bounding rectangle.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Area, Assertion, Subject};
use crate::base::problem::Result;
use crate::picture::color::Color;
use crate::picture::geometry::Tally;
use crate::results::Verdict;

/// The colour's bounding rectangle is that.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Bounds {
    color: Color,
    /// The bounding rectangle.
    equals: Area,
    /// Where to look. The whole frame by default.
    rect: Option<Area>,
}

impl Assertion for Bounds {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let wanted = subject.area(Some(self.equals), "equals")?;
        let rect = subject.area(self.rect, "rect")?;
        let color = self.color;
        let Some(Tally { count, bounds, .. }) = Tally::of(subject.pixels_of(rect, color)) else {
            let message = format!("expected {color} to span {wanted}, found no pixel of it");
            return Ok(Verdict::fail(message, wanted));
        };
        let verdict = if bounds == wanted {
            Verdict::pass(format!("{color} spans {wanted}"), wanted)
        } else {
            let message = format!(
                "expected {color} to span {wanted}, found {count} pixels spanning {bounds}"
            );
            Verdict::fail(message, wanted.union(bounds))
        };
        Ok(verdict.measured(bounds))
    }
}
