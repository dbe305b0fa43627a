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
        let (wanted, rect, color) = (
            subject.area(Some(self.equals), "equals")?,
            subject.area(self.rect, "rect")?,
            self.color,
        );
        Ok(match Tally::of(subject.pixels_where(rect, color, true)) {
            Some(found) if found.bounds == wanted => {
                Verdict::pass(format!("{color} spans {wanted}"), wanted).measured(wanted)
            }
            Some(Tally { count, bounds, .. }) => Verdict::fail(
                format!(
                    "expected {color} to span {wanted}, found {count} pixels spanning {bounds}"
                ),
                wanted.union(bounds),
            )
            .measured(bounds),
            None => Verdict::fail(
                format!("expected {color} to span {wanted}, found no pixel of it"),
                wanted,
            ),
        })
    }
}
