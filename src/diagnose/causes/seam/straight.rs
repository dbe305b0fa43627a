//! A thin line along a column or a row that stands out from both its sides.

use super::line::{self, SeamLine};
use super::veil::Veil;
use super::{Seams, ridge};
use crate::diagnose::cause::{Cause, HexColor, LineAxis, Seam};
use crate::diagnose::causes::Explanation;
use crate::diagnose::measure::{FramePair, Point, Region, Vote, around, points_in};

/// A line may fade out for this many pixels, where it crosses its own colour.
const LONGEST_GAP: i32 = 12;

/// It shows on at least this share of its length, and stands out on this share of that.
const LEAST_DENSITY: f32 = 0.5;
const LEAST_STANDING_OUT: f32 = 0.6;

/// Nothing shorter is a line, unless the frame is tiny. Under noise it takes more.
const SHORTEST: usize = 6;
const SHORTEST_IN_NOISE: usize = 24;
const SHORTEST_IN_TINY_FRAME: usize = 3;

/// A shorter line could be the stroke of a letter, so it must show the backdrop or cross the frame.
const LONGER_THAN_A_STROKE: usize = 16;

/// So many pixels will do if the line crosses a whole shape, whose edge is up to so many pixels soft.
const TELLING_STRETCH: usize = 12;
const SOFT_EDGE: i32 = 3;

/// A line that shows on this share of its length is unbroken.
const UNBROKEN: f32 = 0.85;

/// The lines beside a seam, out to this distance, have changed by less than this share of what it has.
const FLANK: i32 = 4;
const MOST_IN_FLANKS: f32 = 0.2;

/// A pixel belongs to the same figure as a line if it changed by this share of what the line has.
const SAME_FIGURE: f32 = 0.4;

/// A figure turns a corner if this many of its pixels lie to one side of a line's end, within this distance.
const LEAST_ROUND_CORNER: usize = 2;
const CORNER_REACH: i32 = 3;

/// Lettering lies within so many pixels of its underline, and within this share of its change in colour,
/// along these shares of its length.
const LETTERING_REACH: i32 = 10;
const SAME_INK: f32 = 0.3;
const INKED_OF_LETTERING: std::ops::Range<f32> = 0.4..0.92;

const LEAST_REMOVED: f32 = 0.5;

pub(crate) fn along_axis(pair: &FramePair<'_>, region: &Region, axis: LineAxis) -> Option<Seams> {
    let mut lines = candidates(pair, region, axis);
    lines.retain(|line| is_seam(pair, axis, line));
    let finding = line::finding(pair.image, axis, &lines)?;

    let mut on_lines = Vec::new();
    let mut taken = Vec::new();
    for line in &lines {
        on_lines.extend(differing_points(pair, axis, line));
        let smear = if pair.is_noisy() {
            ridge::reach(pair)
        } else {
            0
        };
        let first = (line.at - smear).max(0);
        let band = axis.rect(first..line.at + line.width + smear, line.along.clone());
        taken.extend(points_in(band).filter(|&point| region.has(point)));
    }
    taken.sort_by_key(|point| (point.y, point.x));
    taken.dedup();

    let mut explanation = Explanation::new(Veil::removed_along(pair, &on_lines), finding);
    if !pair.is_noisy()
        && let Some(showing) = Veil::fit(pair, &on_lines).showing(pair)
        && let Cause::Seam(Seam::Measured { shows_through, .. }) = &mut explanation.finding.cause
    {
        *shows_through = Some(HexColor(showing.color));
        explanation.finding.add_evidence(&showing.to_string());
    }
    Some(Seams {
        explanation,
        region: pair.region(taken),
    })
}

/// Line after line.
fn differing_points(pair: &FramePair<'_>, axis: LineAxis, line: &SeamLine) -> Vec<Point> {
    let mut points = Vec::new();
    for by in 0..line.width {
        let beside = line.points(axis).map(|point| point + axis.across() * by);
        points.extend(beside.filter(|&point| pair.differs(point)));
    }
    points
}

fn candidates(pair: &FramePair<'_>, region: &Region, axis: LineAxis) -> Vec<SeamLine> {
    let mut places = vec![Vec::new(); axis.lines(pair.image.rect()).len()];
    for &point in &region.points {
        if ridge::is_thin(pair, point, axis.across()) {
            places[axis.line_of(point) as usize].push(axis.place_of(point));
        }
    }

    let mut lines: Vec<SeamLine> = Vec::new();
    for (at, places) in (0..).zip(&places) {
        if let Some(line) = line_through(pair, axis, at, places) {
            add_line(&mut lines, line, pair.is_noisy());
        }
    }
    lines
}

/// From the first to the last of the runs that are lines.
fn line_through(pair: &FramePair<'_>, axis: LineAxis, at: i32, places: &[i32]) -> Option<SeamLine> {
    let runs = places.chunk_by(|a, b| b - a <= LONGEST_GAP);
    let kept: Vec<&[i32]> = runs.filter(|run| is_line(pair, axis, at, run)).collect();
    let kept = kept.concat();
    let distances = kept
        .iter()
        .map(|&along| pair.distance(axis.point(at, along)));
    Some(SeamLine {
        at,
        width: 1,
        along: *kept.first()?..kept.last()? + 1,
        strength: distances.sum(),
    })
}

fn is_line(pair: &FramePair<'_>, axis: LineAxis, at: i32, run: &[i32]) -> bool {
    let usual = if pair.is_noisy() {
        SHORTEST_IN_NOISE
    } else {
        SHORTEST
    };
    let half_the_frame = axis.places(pair.image.rect()).len() / 2;
    let shortest = usual.min(half_the_frame).max(SHORTEST_IN_TINY_FRAME);
    let extent = run[run.len() - 1] - run[0] + 1;
    if run.len() < shortest || (run.len() as f32) < LEAST_DENSITY * extent as f32 {
        return false;
    }

    let mut standing_out = Vote::default();
    let mut count = 0;
    for &along in run {
        let point = axis.point(at, along);
        let stands_out = ridge::stands_out(pair, point, axis.across());
        standing_out.add(stands_out, pair.distance(point));
        count += usize::from(stands_out);
    }
    // Where it runs along an edge it cannot stand out, so a long enough stretch will do.
    let is_unbroken = run.len() as f32 >= UNBROKEN * extent as f32 && !pair.is_noisy();
    standing_out.share() >= LEAST_STANDING_OUT
        || (is_unbroken && count >= TELLING_STRETCH && !is_outline(pair, axis, at, run))
}

/// Whether the backdrop lies on just one side of the line, all along it. No two pieces meet there.
fn is_outline(pair: &FramePair<'_>, axis: LineAxis, at: i32, run: &[i32]) -> bool {
    run.iter().all(|&along| {
        was_backdrop(pair, axis.point(at - 1, along))
            != was_backdrop(pair, axis.point(at + 1, along))
    })
}

fn was_backdrop(pair: &FramePair<'_>, point: Point) -> bool {
    pair.palette_before().is_backdrop(pair.before(point))
}

/// A line beside the last one widens it. Under noise it is the same line, smeared.
fn add_line(lines: &mut Vec<SeamLine>, line: SeamLine, is_noisy: bool) {
    let Some(last) = lines.last_mut() else {
        return lines.push(line);
    };
    let gap = line.at - (last.at + last.width);
    let overlaps = line.along.start < last.along.end && last.along.start < line.along.end;
    if gap > i32::from(is_noisy) || !overlaps {
        lines.push(line);
    } else if !is_noisy {
        last.width += 1;
        last.strength += line.strength;
        last.along = last.along.start.min(line.along.start)..last.along.end.max(line.along.end);
    } else if line.strength > last.strength {
        *last = line;
    }
}

/// The strokes of new content, and the steps of a slanted line, are lines too.
fn is_seam(pair: &FramePair<'_>, axis: LineAxis, line: &SeamLine) -> bool {
    let points = differing_points(pair, axis, line);
    let typical = line.strength / points.len() as f32;
    let showing = Veil::fit(pair, &points).showing(pair);
    let shows_backdrop = showing.is_some_and(|showing| showing.is_backdrop);
    let span = axis.places(pair.image.rect()).len();
    let is_long =
        line.along.len() >= LONGER_THAN_A_STROKE.min(span) || crosses_a_shape(pair, axis, line);

    (is_long || (shows_backdrop && !pair.is_noisy()))
        && (shows_backdrop || !is_underline(pair, axis, &points))
        && in_flanks(pair, axis, line) < MOST_IN_FLANKS * typical
        && !turns_a_corner(pair, axis, line, typical, shows_backdrop && is_long)
        && Veil::removed_along(pair, &points) >= LEAST_REMOVED
}

/// Whether the line runs from the backdrop, right across something, to the backdrop again.
fn crosses_a_shape(pair: &FramePair<'_>, axis: LineAxis, line: &SeamLine) -> bool {
    let is_backdrop = |along: i32| was_backdrop(pair, axis.point(line.at, along));
    let beyond = [line.along.start - SOFT_EDGE, line.along.end - 1 + SOFT_EDGE];
    line.along.len() >= TELLING_STRETCH
        && beyond.into_iter().all(is_backdrop)
        && !line.along.clone().any(is_backdrop)
}

/// Whether the line is in the very colour of lettering beside it, which comes and goes along it.
fn is_underline(pair: &FramePair<'_>, axis: LineAxis, points: &[Point]) -> bool {
    let mut has_ink_beside = Vote::default();
    for &point in points {
        let mut beside =
            (-LETTERING_REACH..=LETTERING_REACH).map(|by| pair.before(point + axis.across() * by));
        let is_inked = beside
            .any(|levels| pair.size(levels - pair.after(point)) < SAME_INK * pair.distance(point));
        has_ink_beside.add(is_inked, 1.0);
    }
    let is_on_one_color = points
        .iter()
        .all(|&point| pair.before(point) == pair.before(points[0]));
    is_on_one_color && axis == LineAxis::Row && INKED_OF_LETTERING.contains(&has_ink_beside.share())
}

/// The mean change beside the line, in levels.
fn in_flanks(pair: &FramePair<'_>, axis: LineAxis, line: &SeamLine) -> f32 {
    let nearest = 1 + i32::from(pair.is_noisy());
    // Rounding counts here, or its own peaks would pass for a faint seam.
    let change = |point: Point| {
        if pair.is_noisy() {
            pair.distance(point)
        } else {
            pair.size(pair.change(point))
        }
    };
    let mut sum = 0.0;
    let mut count = 0.0;
    for point in line.points(axis) {
        for by in nearest..=FLANK {
            sum += change(point - axis.across() * by);
            sum += change(point + axis.across() * (line.width - 1 + by));
            count += 2.0;
        }
    }
    sum / count
}

/// Whether the line goes on in another direction. A gap may run round a tile, but only at right angles.
fn turns_a_corner(
    pair: &FramePair<'_>,
    axis: LineAxis,
    line: &SeamLine,
    typical: f32,
    is_a_gap: bool,
) -> bool {
    if pair.is_noisy() {
        return false;
    }
    let ends = [(line.along.start, -1), (line.along.end - 1, 1)];
    ends.into_iter().any(|(end, outwards)| {
        let mut sides = [0, 0];
        let mut straight_on = 0;
        for near in around(axis.point(line.at, end), CORNER_REACH + line.width - 1) {
            let beside = axis.line_of(near) - line.at;
            let beyond = (axis.place_of(near) - end) * outwards;
            if beyond < 0 || pair.distance(near) < SAME_FIGURE * typical {
                continue;
            }
            if (0..line.width).contains(&beside) {
                straight_on += usize::from(beyond > 0);
            } else {
                sides[usize::from(beside > 0)] += 1;
            }
        }
        let is_one_sided =
            sides[0].min(sides[1]) == 0 && sides[0].max(sides[1]) >= LEAST_ROUND_CORNER;
        let is_right_angle = straight_on > 0;
        is_one_sided && !(is_a_gap && is_right_angle)
    })
}
