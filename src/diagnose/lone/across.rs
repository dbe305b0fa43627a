//! Lines that stand out the same way from one side of an area to the other.

use std::ops::Range;

use glam::Vec4;

use super::profile::{self, Profile};
use crate::diagnose::Finding;
use crate::diagnose::cause::LineAxis;
use crate::diagnose::causes::seam::SeamLine;
use crate::diagnose::measure::length;
use crate::picture::geometry::Rect;
use crate::picture::{Frame, color};

/// A line stands out by this many levels more than the tolerance, so that rounding makes none.
const BEYOND_TOLERANCE: f32 = 3.0;

/// Weaker signs must be this many times as strong: a dip in the sum of the channels, and a colour that is no blend.
const FOR_A_DIP: f32 = 4.0;
const FOR_A_FOREIGN_COLOR: f32 = 8.0;

/// A veil is fitted only to a line that stands out by this many levels.
const FAINTEST_VEIL: f32 = 8.0;

/// A line crosses if it shows on this share of its length...
const NEARLY_ALL: f32 = 0.9;
/// ...or on so many pixels at each end, on this share, and on two deviations more than the share that chance gives.
const END: usize = 2;
const MOST: f32 = 0.6;
const BY_CHANCE: f32 = 0.4;

pub(crate) fn seams_across(frame: &Frame, rect: Rect, tolerance: u8) -> Vec<Finding> {
    let least = f32::from(tolerance) + BEYOND_TOLERANCE;
    let findings =
        LineAxis::BOTH.map(|axis| profile::finding(frame, axis, &lines(frame, axis, rect, least)));
    findings.into_iter().flatten().collect()
}

fn lines(frame: &Frame, axis: LineAxis, rect: Rect, least: f32) -> Vec<SeamLine> {
    let all = axis.lines(rect);
    let mut found: Vec<SeamLine> = Vec::new();
    for at in all.start + 1..all.end {
        for width in [1, 2] {
            let overlaps = found.last().is_some_and(|last| last.at + last.width > at);
            let profile = Profile {
                frame,
                axis,
                at,
                width,
            };
            if !overlaps && at + width < all.end && is_line(profile, axis.places(rect), least) {
                found.push(profile.line(axis.places(rect)));
            }
        }
    }
    found
}

fn is_line(profile: Profile<'_>, along: Range<i32>, least: f32) -> bool {
    let ridges: Vec<Vec4> = along.clone().map(|along| profile.ridge(along)).collect();
    let stands_out = |channel: usize, sign: f32| {
        crosses(ridges.iter().map(|ridge| ridge[channel] * sign >= least))
    };
    if (0..4).any(|channel| stands_out(channel, 1.0) || stands_out(channel, -1.0))
        || crosses(
            along
                .clone()
                .map(|along| dip(profile, along) >= FOR_A_DIP * least),
        )
    {
        return true;
    }
    if profile.width > 1 {
        return false;
    }

    let first = profile.levels(along.start, 0);
    let is_foreign = |along| {
        profile.levels(along, 0) == first
            && foreignness(profile, along) >= FOR_A_FOREIGN_COLOR * least
    };
    crosses(along.clone().map(is_foreign)) || profile.is_veiled(along, least.max(FAINTEST_VEIL), 0)
}

/// How much darker a line is than any blend of its two sides, as a gap between two colours is.
fn dip(profile: Profile<'_>, along: i32) -> f32 {
    let [before, own, after] =
        [-1, 0, profile.width].map(|by| profile.levels(along, by).truncate().element_sum());
    before.min(after) - own
}

/// How far a pixel is from any blend of its two sides, in stored values or in linear light.
fn foreignness(profile: Profile<'_>, along: i32) -> f32 {
    let [before, own, after] = [-1, 0, 1].map(|by| profile.levels(along, by) / 255.0);
    let off_by = |decode: fn(f32) -> f32, encode: fn(f32) -> f32| {
        let [from, middle, to] = [before, own, after].map(|value| color::map_rgb(value, decode));
        let amount =
            (middle - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
        let blend = from.lerp(to, amount.clamp(0.0, 1.0));
        length(color::map_rgb(blend, encode) - own) * 255.0
    };
    let as_stored = off_by(|value| value, |value| value);
    as_stored.min(off_by(color::srgb_to_linear, color::linear_to_srgb))
}

fn crosses(shows: impl Iterator<Item = bool>) -> bool {
    let shows: Vec<bool> = shows.collect();
    let count = shows.iter().filter(|&&shows| shows).count() as f32;
    let length = shows.len() as f32;
    let mut ends = shows.iter().take(END).chain(shows.iter().rev().take(END));
    let beyond_chance = (BY_CHANCE * length + 2.0 * length.sqrt()).max(MOST * length);
    count >= NEARLY_ALL * length || (ends.all(|&shows| shows) && count >= beyond_chance)
}
