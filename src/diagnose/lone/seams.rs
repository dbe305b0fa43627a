//! Lines across the whole picture, or a long way through a detailed part, which a drawn rule seldom is.

use std::ops::Range;

use super::profile::{self, Profile};
use crate::diagnose::Finding;
use crate::diagnose::cause::LineAxis;
use crate::diagnose::causes::seam::SeamLine;
use crate::diagnose::measure::length;
use crate::picture::Frame;

/// A line this near to the border is the picture's frame.
const BORDER: i32 = 2;

/// A line through a part must be this long, and beside it one pixel in so many must differ from the last by this many levels.
const SHORTEST_IN_A_PART: usize = 48;
const DETAILED_ONE_IN: usize = 4;
const DETAIL: f32 = 6.0;

/// Rescaling blurs the detail too, so it is measured over this many pixels.
const BLURRED_DETAIL_STEP: i32 = 4;

/// A blurred line is looked for on every so many pixels first, and must stand out on this share of them.
const QUICK_STEP: usize = 4;
const LEAST_STANDING_OUT: f32 = 0.6;

/// The stronger direction first.
pub(super) fn find(frame: &Frame, faintest: f32) -> Vec<Finding> {
    let (columns, rows) = rayon::join(
        || lines(frame, LineAxis::Column, faintest),
        || lines(frame, LineAxis::Row, faintest),
    );
    let strongest = |lines: &[SeamLine]| {
        let strengths = lines
            .iter()
            .map(|line| line.strength / line.along.len() as f32);
        strengths.fold(0.0, f32::max)
    };

    let mut found = [(LineAxis::Column, columns), (LineAxis::Row, rows)];
    found.sort_by(|a, b| strongest(&b.1).total_cmp(&strongest(&a.1)));
    let findings = found
        .iter()
        .filter_map(|(axis, lines)| profile::finding(frame, *axis, lines));
    findings.collect()
}

fn lines(frame: &Frame, axis: LineAxis, faintest: f32) -> Vec<SeamLine> {
    let mut lines: Vec<SeamLine> = Vec::new();
    for at in BORDER..axis.lines(frame.rect()).end - BORDER {
        let profile = Profile {
            frame,
            axis,
            at,
            width: 1,
        };
        let Some(line) = sharp_line(profile, faintest).or_else(|| blurred_line(profile, faintest))
        else {
            continue;
        };
        match lines.last_mut() {
            Some(last) if last.at + 1 == at => {
                if line.strength > last.strength {
                    *last = line;
                }
            }
            _ => lines.push(line),
        }
    }
    lines
}

fn sharp_line(profile: Profile<'_>, faintest: f32) -> Option<SeamLine> {
    let all = profile.axis.places(profile.frame.rect());
    let longest = longest_ridge(profile, all.clone(), faintest)?;
    if profile.is_veiled(all.clone(), faintest, 0) {
        return Some(profile.line(all));
    }
    if is_in_detail(profile, longest.clone(), 1) && profile.is_veiled(longest.clone(), faintest, 0)
    {
        return Some(profile.line(longest));
    }
    None
}

/// Rescaling spreads a line over two or three pixels. Rules are as wide, so this takes detail beside it.
fn blurred_line(profile: Profile<'_>, faintest: f32) -> Option<SeamLine> {
    let all = profile.axis.places(profile.frame.rect());
    let prominence = |along: i32| {
        let own = profile.levels(along, 0);
        let [before, after] = [-2, 2].map(|by| own - profile.levels(along, by));
        if before.dot(after) > 0.0 {
            length(before).min(length(after))
        } else {
            0.0
        }
    };
    let probes = all.clone().step_by(QUICK_STEP);
    let standing_out = probes
        .clone()
        .filter(|&along| prominence(along) >= faintest);
    if (standing_out.count() as f32) < LEAST_STANDING_OUT * probes.len() as f32 {
        return None;
    }

    let further_out = Profile {
        at: profile.at - 1,
        ..profile
    };
    if !is_in_detail(further_out, all.clone(), BLURRED_DETAIL_STEP)
        || !profile.is_veiled(all.clone(), faintest, 1)
    {
        return None;
    }
    Some(SeamLine {
        strength: all.clone().map(prominence).sum(),
        ..profile.line(all)
    })
}

fn longest_ridge(profile: Profile<'_>, all: Range<i32>, faintest: f32) -> Option<Range<i32>> {
    let mut longest = 0..0;
    let mut start = all.start;
    for along in all {
        if length(profile.ridge(along)) < faintest {
            start = along + 1;
        } else if (start..along + 1).len() > longest.len() {
            longest = start..along + 1;
        }
    }
    Some(longest).filter(|longest| !longest.is_empty())
}

/// `step` is the distance between the pixels that are compared.
fn is_in_detail(profile: Profile<'_>, along: Range<i32>, step: i32) -> bool {
    let is_step = |along: &i32| {
        length(profile.levels(*along, -1) - profile.levels(along - step, -1)) > DETAIL
    };
    let steps = along.clone().skip(step as usize).filter(is_step).count();
    along.len() >= SHORTEST_IN_A_PART && steps * DETAILED_ONE_IN > along.len()
}
