//! Holds what is left of a difference to the tolerance, and puts the outcome in words.

use std::collections::BTreeMap;

use super::compare::Comparison;
use crate::base::words::{plural, some_of};
use crate::case::Tolerance;
use crate::picture::difference::{Difference, ROUNDED_NOTE, TolerancePair};
use crate::picture::geometry::Rect;
use crate::results::{GoldenFigures, Measured, Verdict};

/// Further reasons for forgiving are only counted.
const MOST_REASONS_NAMED: usize = 9;

/// `whole` is the frame, which is where a verdict points when nothing differs. `compared` of its pixels count.
pub(super) fn decide(
    difference: Difference,
    mut figures: GoldenFigures,
    tolerance: &Tolerance,
    whole: Rect,
    compared: usize,
) -> Comparison {
    let forgiven = forgiven_clause(&figures.forgiven);
    let allowed_pixels = tolerance.pixels.of(compared);
    let passes = difference.beyond(tolerance.channel as usize) <= allowed_pixels;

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
        figures.tightest = difference.tightest_tolerance(compared);
        verdict = verdict.with_detail(smallest_tolerance(&figures));
    }
    verdict.measured = Some(Measured::Golden(Box::new(figures)));

    Comparison {
        verdict,
        difference,
        change,
        heat_map: None,
        why_exact: None,
        allowed_pixels,
    }
}

/// The end of a verdict's message. Empty if nothing was forgiven.
pub(crate) fn forgiven_clause(forgiven: &BTreeMap<String, usize>) -> String {
    let total: usize = forgiven.values().sum();
    if total == 0 {
        return String::new();
    }

    let counts = forgiven.iter();
    let reasons = counts.map(|(reason, count)| format!("{reason}: {count}"));
    format!(
        "; {} forgiven ({})",
        plural(total, "pixel"),
        some_of(reasons, MOST_REASONS_NAMED)
    )
}

fn smallest_tolerance(figures: &GoldenFigures) -> String {
    let Some(tightest) = figures.tightest else {
        return "no tolerance would pass, short of one that lets every frame pass".to_owned();
    };
    let TolerancePair { channel, pixels } = tightest;
    let mut advice =
        format!("smallest tolerance that would pass: channel = {channel}, pixels = {pixels}");
    advice += seam_warning(tightest);

    if let Some(max_flip) = figures.max_flip {
        // Rounded up, since the value as it is printed must pass.
        let flip = (max_flip as f32 * 1000.0).ceil() / 1000.0;
        advice += &format!("; or flip = {flip:.3}");
    }
    advice
}

/// To follow a suggested tolerance. Empty if there is nothing to warn of.
pub(crate) fn seam_warning(tolerance: TolerancePair) -> &'static str {
    if tolerance.hides_a_seam() {
        " (which would hide a seam)"
    } else {
        ""
    }
}
