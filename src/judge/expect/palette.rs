//! No foreign colour appears.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Area, Assertion, Subject};
use crate::base::problem::{Result, problem};
use crate::base::words::some_of;
use crate::picture::color::{Color, Hex};
use crate::picture::geometry::{Pixel, Tally};
use crate::results::Verdict;

/// No foreign colour appears, as it does when an atlas bleeds.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Palette {
    /// The whole frame by default.
    rect: Option<Area>,
    /// The only colours allowed.
    only: Option<Vec<Color>>,
    /// Colours that must not appear.
    never: Option<Vec<Color>>,
}

impl Assertion for Palette {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let rect = subject.area(self.rect, "rect")?;
        let (colors, allowed) = match (self.only, self.never) {
            (Some(colors), None) if !colors.is_empty() => (colors, true),
            (None, Some(colors)) if !colors.is_empty() => (colors, false),
            _ => {
                return Err(problem!(
                    "a palette takes either `only` or `never`, with at least one colour"
                ));
            }
        };
        let matchers: Vec<_> = colors
            .iter()
            .map(|color| color.matcher(subject.tolerance))
            .collect();
        let foreign = rect.pixels().filter(|&pixel: &Pixel| {
            matchers
                .iter()
                .any(|matcher| matcher.matches(subject.frame[pixel]))
                != allowed
        });
        let wanted = format!(
            "{} {} in {rect}",
            if allowed { "only" } else { "no" },
            some_of(&colors, 6)
        );
        let Some(wrong) = Tally::of(foreign.clone()) else {
            return Ok(Verdict::pass(wanted, rect));
        };
        let found: BTreeSet<_> = foreign.map(|pixel| subject.frame[pixel]).collect();
        Ok(Verdict::fail(
            format!(
                "expected {wanted}, found {}; wrong: {wrong}",
                some_of(found.into_iter().map(Hex), 4)
            ),
            wrong.bounds,
        )
        .measured(wrong.count))
    }
}
