//! Holds what is left of a difference to the tolerance, and puts the outcome in words.

use super::compare::Comparison;
use crate::base::words::{plural, some_of};
use crate::case::Tolerance;
use crate::picture::difference::{Difference, ROUNDED_NOTE};
use crate::picture::geometry::Rect;
use crate::results::{GoldenFigures, Measured, Verdict};

/// Further reasons for forgiving are only counted.
const MOST_REASONS_NAMED: usize = 9;

/// `whole` is the frame, which is where a verdict points when nothing differs.
pub(super) fn decide(
    difference: Difference,
    figures: GoldenFigures,
    tolerance: &Tolerance,
    whole: Rect,
) -> Comparison {
    let forgiven = forgiven_clause(&figures);
    let passes = pixels_beyond(&difference, tolerance) <= tolerance.pixels as usize;

    let mut change = None;
    let mut verdict = match difference.tally {
        None => Verdict::pass(format!("matches the golden{forgiven}"), whole),
        Some(tally) => {
            let summary = format!("{}{forgiven}", difference.summary());
            if passes {
                Verdict::pass(format!("within the tolerance: {summary}"), tally.bounds)
            } else {
                change = Some(format!("changed: {summary}"));
                Verdict::fail(format!("differs from the golden: {summary}"), tally.bounds)
            }
        }
    };

    if difference.rounded {
        verdict = verdict.with_detail(ROUNDED_NOTE);
    }
    if !passes {
        verdict = verdict.with_detail(difference.histogram_text());
        verdict = verdict.with_detail(smallest_tolerance(&difference, &figures, tolerance));
    }
    verdict.measured = Some(Measured::Golden(Box::new(figures)));

    Comparison {
        verdict,
        difference,
        change,
        heat_map: None,
        why_exact: None,
    }
}

/// How many pixels differ by more than `channel` allows.
fn pixels_beyond(difference: &Difference, tolerance: &Tolerance) -> usize {
    difference.beyond(tolerance.channel as usize)
}

/// The end of a verdict's message. Empty if nothing was forgiven.
fn forgiven_clause(figures: &GoldenFigures) -> String {
    let total: usize = figures.forgiven.values().sum();
    if total == 0 {
        return String::new();
    }

    let counts = figures.forgiven.iter();
    let reasons = counts.map(|(reason, count)| format!("{reason}: {count}"));
    format!(
        "; {} forgiven ({})",
        plural(total, "pixel"),
        some_of(reasons, MOST_REASONS_NAMED)
    )
}

/// Each value is enough by itself, with the rest of the tolerance as it is.
fn smallest_tolerance(
    difference: &Difference,
    figures: &GoldenFigures,
    tolerance: &Tolerance,
) -> String {
    let channel = difference.least_tolerance(tolerance.pixels as usize);
    let pixels = pixels_beyond(difference, tolerance);
    let mut advice =
        format!("smallest tolerance that would pass: channel = {channel}, or pixels = {pixels}");

    if let Some(max_flip) = figures.max_flip {
        // Rounded up, since the value as it is printed must pass.
        let flip = (max_flip as f32 * 1000.0).ceil() / 1000.0;
        advice += &format!(", or flip = {flip:.3}");
    }
    advice
}
