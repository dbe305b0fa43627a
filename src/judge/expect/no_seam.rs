//! No thin line crosses an area.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Area, Assertion, Subject};
use crate::base::problem::{Result, require};
use crate::diagnose;
use crate::results::Verdict;

/// A line, and a pixel on each side of it.
const LEAST_SIDE: u32 = 3;

/// No thin line crosses the area.
#[derive(Deserialize, JsonSchema)]
pub(super) struct NoSeam {
    /// The whole frame by default.
    rect: Option<Area>,
}

impl Assertion for NoSeam {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let rect = subject.area(self.rect, "rect")?;
        require!(
            rect.width.min(rect.height) >= LEAST_SIDE,
            "rect",
            "a line can be told only in an area of at least {LEAST_SIDE} × {LEAST_SIDE}"
        );
        let findings = diagnose::seams_across(subject.frame, rect, subject.tolerance);
        let Some(first) = findings.first() else {
            return Ok(Verdict::pass(format!("no line crosses {rect}"), rect));
        };
        let message = format!("expected no line across {rect}, found a {}", first.summary);
        let verdict = Verdict::fail(message, first.area.unwrap_or(rect));
        Ok(Verdict {
            findings,
            ..verdict
        })
    }
}
