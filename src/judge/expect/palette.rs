//! No foreign colour appears.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Area, Assertion, Subject};
use crate::base::problem::{Result, problem};
use crate::base::words::some_of;
use crate::picture::Frame;
use crate::picture::color::{Color, Matcher};
use crate::picture::geometry::{Pixel, Tally};
use crate::results::Verdict;

/// So few colours keep the message to a line.
const MOST_LISTED_SHOWN: usize = 6;
const MOST_FOUND_SHOWN: usize = 4;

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
        let (colors, are_allowed) = match (self.only, self.never) {
            (Some(colors), None) if !colors.is_empty() => (colors, true),
            (None, Some(colors)) if !colors.is_empty() => (colors, false),
            _ => {
                return Err(problem!(
                    "a palette takes either `only` or `never`, with at least one colour"
                ));
            }
        };
        let matchers: Vec<Matcher> = colors
            .iter()
            .map(|color| color.matcher(subject.tolerance))
            .collect();
        let foreign = rect
            .pixels()
            .filter(|&pixel| is_listed(&matchers, subject.frame, pixel) != are_allowed);

        let word = if are_allowed { "only" } else { "no" };
        let wanted = format!("{word} {} in {rect}", some_of(&colors, MOST_LISTED_SHOWN));
        let Some(wrong) = Tally::of(foreign.clone()) else {
            return Ok(Verdict::pass(wanted, rect));
        };
        let found: BTreeSet<String> = foreign.map(|pixel| subject.frame.spelt(pixel)).collect();
        let found = some_of(found, MOST_FOUND_SHOWN);
        let message = format!("expected {wanted}, found {found}; wrong: {wrong}");
        Ok(Verdict::fail(message, wrong.bounds).measured(wrong.count))
    }
}

fn is_listed(matchers: &[Matcher], frame: &Frame, pixel: Pixel) -> bool {
    matchers
        .iter()
        .any(|matcher| matcher.matches_at(frame, pixel))
}
