//! Finds the tone that gives the image, and weighs whether the colours could fit it by chance.

use std::collections::BTreeSet;

use super::curve::{BGRA, Source, Tone};
use crate::diagnose::causes::{Explanation, FrameExplanation};
use crate::diagnose::describe::Recoloring;
use crate::diagnose::measure::{FramePair, Point, Region, Visible, Vote, anywhere, visible};
use crate::picture::color::{self, Hex, Rgba};

/// The rest of the frame is checked on about this many pixels.
const SAMPLES: usize = 20_000;

/// Where it predicts a change, a tone must remove this share of the difference. Blended edges keep it from all.
const LEAST_PRECISION: f32 = 0.75;

/// A tone of the frame must remove this share of all the difference, or it is that of some part.
const LEAST_OF_FRAME: f32 = 0.3;

/// Nor is it the frame's if more than this share of what it should change has stayed.
const MOST_UNTOUCHED: f32 = 0.03;

/// A part has had more chances to fit, so its tone must remove this share.
const LEAST_OF_PART: f32 = 0.9;

/// A later tone must leave less than this share of what an earlier one does.
const LATER_MUST_LEAVE: f32 = 0.85;

/// A tone may remove this much less than a plain tint or fade, which is fitted to these very pixels.
const HANDICAP_OF_FITTED: f32 = 0.03;

/// Different levels that must fit before it is no chance: for the usual faults in a part, and for any other.
const LEVELS_FOR_PART: usize = 3;
const LEVELS_FOR_RARE: usize = 8;

/// A pixel with less contrast around it shows a colour of its own, not the blend of an edge.
const SMOOTH: f32 = 40.0;

/// By their histograms, the frames must be this much more alike with a tone than without.
const HISTOGRAM_MUST_LEAVE: f32 = 0.9;

pub(crate) fn explain_frame(pair: &FramePair<'_>) -> Option<FrameExplanation> {
    let changed = &pair.changed.sample;
    let (tone, removed) = best_tone(pair, changed, Extent::Frame)?;
    if removed < LEAST_OF_FRAME {
        return None;
    }

    let points = [&all_over(pair)[..], changed].concat();
    let predicted = tone.apply(&colors(&points, |point| pair.stored_before(point)));
    let mut untouched = Vote::default();
    let mut at_first = 0.0;
    let mut left = 0.0;
    for (&point, predicted) in points.iter().zip(predicted) {
        let predicted = visible(predicted);
        let expected_change = pair.size(predicted - pair.before(point));
        if expected_change > pair.fidelity.slack() {
            untouched.add(
                pair.matches(pair.after(point), pair.before(point)),
                expected_change,
            );
            at_first += pair.size(pair.change(point));
            left += pair.miss(point, predicted);
        }
    }
    if untouched.share() > MOST_UNTOUCHED || left > (1.0 - LEAST_PRECISION) * at_first {
        return None;
    }

    Some(FrameExplanation {
        finding: tone.finding(None).because(example(pair, &tone, changed)),
        removed,
        predicted: tone.apply_to_frame(pair.reference),
        redraws_edges: false,
    })
}

pub(crate) fn explain_part(pair: &FramePair<'_>, region: &Region) -> Option<Explanation> {
    if region.is_thin() {
        return None;
    }
    let (tone, removed) = best_tone(pair, &region.sample, Extent::Part)?;
    let finding = tone
        .finding(Some(region.bounds))
        .because(example(pair, &tone, &region.sample));
    Explanation::if_at_least(LEAST_OF_PART, removed, finding)
}

#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Frame,
    Part,
}

/// With the share of the difference at these points that it removes.
fn best_tone(pair: &FramePair<'_>, points: &[Point], extent: Extent) -> Option<(Tone, f32)> {
    let before = colors(points, |point| pair.stored_before(point));
    let at_first: f32 = points
        .iter()
        .map(|&point| pair.size(pair.change(point)))
        .sum();
    let levels = distinct_levels(pair, points);

    let mut best = None;
    let mut least_left = at_first;
    for tone in Tone::all(pair.hints) {
        if levels < levels_needed(&tone, extent) {
            continue;
        }
        let mut left = 0.0;
        for (&point, predicted) in points.iter().zip(tone.apply(&before)) {
            let error = pair.size(pair.after(point) - visible(predicted));
            // Within a level of rounding it is right.
            left += if error <= 1.0 { 0.0 } else { error };
        }
        if left < LATER_MUST_LEAVE * least_left {
            least_left = left;
            best = Some(tone);
        }
    }

    let removed = 1.0 - least_left / at_first;
    let described = Recoloring::best_formula(pair, points).map_or(0.0, |(_, removed)| removed);
    if removed < described - HANDICAP_OF_FITTED {
        return None;
    }
    Some((best?, removed))
}

fn levels_needed(tone: &Tone, extent: Extent) -> usize {
    match tone {
        Tone::Converted {
            source: Source::Tagged,
            ..
        } => 0,
        Tone::Order(BGRA)
        | Tone::EncodedTwice
        | Tone::NotEncoded
        | Tone::Premultiplied
        | Tone::Unpremultiplied => match extent {
            Extent::Frame => 0,
            Extent::Part => LEVELS_FOR_PART,
        },
        Tone::Order(_) | Tone::Power(_) | Tone::Converted { .. } => LEVELS_FOR_RARE,
    }
}

impl Tone {
    /// A curve leaves pure colours alone. If it has only their blends to go by, a move changes those too.
    pub(crate) fn shows_beyond_edges(&self, pair: &FramePair<'_>) -> bool {
        let is_curve = matches!(self, Self::EncodedTwice | Self::NotEncoded);
        !is_curve || distinct_levels(pair, &pair.changed.sample) > 0
    }
}

/// How many levels the changed colours have, besides none and full. Pure red turned blue has none.
fn distinct_levels(pair: &FramePair<'_>, points: &[Point]) -> usize {
    let mut levels: BTreeSet<u8> = BTreeSet::new();
    for &point in points {
        if pair.reference.contrast(point, 1) < SMOOTH {
            levels.extend(&pair.stored_before(point)[..3]);
        }
    }
    levels.range(1..u8::MAX).count()
}

fn example(pair: &FramePair<'_>, tone: &Tone, points: &[Point]) -> String {
    let before = colors(points, |point| pair.stored_before(point));
    let fitting = points
        .iter()
        .zip(tone.apply(&before))
        .filter(|(point, predicted)| pair.miss(**point, visible(*predicted)) == 0.0)
        .map(|(&point, _)| (pair.stored_before(point), pair.stored_after(point)));
    match fitting.max_by_key(|&(before, after)| color::distance(before, after)) {
        Some((before, after)) => format!("{} became {}", Hex(before), Hex(after)),
        None => "the colours follow that curve".to_owned(),
    }
}

fn colors(points: &[Point], color_at: impl Fn(Point) -> Rgba) -> Vec<Rgba> {
    points.iter().map(|&point| color_at(point)).collect()
}

/// Compared pixels from all over the frame.
fn all_over(pair: &FramePair<'_>) -> Vec<Point> {
    let mut points = anywhere(pair.image.size(), SAMPLES.min(pair.image.size().area()));
    points.retain(|&point| pair.is_compared(point));
    points
}

/// The tone that the two pictures' colours suggest, wherever in the frame they lie.
pub(crate) fn by_histogram(pair: &FramePair<'_>) -> Option<Tone> {
    let points = all_over(pair);
    let before = colors(&points, |point| pair.stored_before(point));
    let after = Histogram::of(&colors(&points, |point| pair.stored_after(point)));
    let levels = distinct_levels(pair, &pair.changed.sample);

    let mut best = None;
    let mut least = HISTOGRAM_MUST_LEAVE * after.distance(&Histogram::of(&before));
    for tone in Tone::all(pair.hints) {
        let distance = after.distance(&Histogram::of(&tone.apply(&before)));
        if distance < least && levels >= levels_needed(&tone, Extent::Frame) {
            least = LATER_MUST_LEAVE * distance;
            best = Some(tone);
        }
    }
    best
}

/// How many pixels have each level, in each channel.
struct Histogram([[i32; 256]; 4]);

impl Histogram {
    fn of(pixels: &[Rgba]) -> Self {
        let mut counts = [[0; 256]; 4];
        for pixel in pixels {
            for (channel, &level) in pixel.iter().enumerate() {
                counts[channel][usize::from(level)] += 1;
            }
        }
        Self(counts)
    }

    /// How many levels all the pixels must move in all, to turn one into the other.
    fn distance(&self, other: &Self) -> f32 {
        let mut moved = 0.0;
        for (own, other) in self.0.iter().zip(&other.0) {
            let mut carried = 0;
            for (own, other) in own.iter().zip(other) {
                carried += own - other;
                moved += carried.abs() as f32;
            }
        }
        moved
    }
}
