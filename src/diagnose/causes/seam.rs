//! A thin straight line that stands out from both its sides.

use std::ops::Range;

use glam::Vec4;

use crate::base::words::some_of;
use crate::diagnose::Finding;
use crate::diagnose::cause::{Cause, HexColor, LineAxis, Seam};
use crate::diagnose::pair::{FramePair, Proposal, contrast, most_common};
use crate::picture::Frame;
use crate::picture::color::{self, Hex};
use crate::picture::geometry::{Pixel, Rect};

/// A line may fade out for this many pixels, where it crosses its own colour.
const LONGEST_GAP: u32 = 12;

const LONGEST_STROKE: i32 = 14;

const ADVICE: [&str; 2] = [
    "two quads that do not share an edge exactly (positions and sizes rounded apart, or f32 far from the origin), or filtering that reaches texels outside a sprite",
    "clear to magenta: if the line turns magenta it is a gap; if it goes with nearest filtering, pad the atlas",
];

#[derive(Clone)]
pub(crate) struct SeamLine {
    pub at: u32,
    pub width: u32,
    pub along: Range<u32>,
    pub strength: f32,
}

fn rect_of(axis: LineAxis, line: &SeamLine) -> Rect {
    axis.pixel(line.at, line.along.start).rect().union(
        axis.pixel(line.at + line.width - 1, line.along.end - 1)
            .rect(),
    )
}

/// One finding for all the parallel lines, led by the strongest.
pub(crate) fn finding(
    image: &Frame,
    axis: LineAxis,
    lines: &[SeamLine],
    origin: Pixel,
) -> Option<Finding> {
    let strongest = lines.iter().map(|line| line.strength).fold(0.0, f32::max);
    let line = lines.iter().find(|line| line.strength >= 0.9 * strongest)?;
    let ((shift, along), name) = (axis.place(origin), axis.name());
    let (at, from, to) = (
        line.at + shift,
        line.along.start + along,
        line.along.end - 1 + along,
    );
    let mut all: Vec<u32> = lines.iter().map(|line| line.at + shift).collect();
    all.dedup();
    let period =
        (all.len() >= 3).then(|| f64::from(all[all.len() - 1] - all[0]) / (all.len() - 1) as f64);
    let period = period
        .filter(|period| {
            all.windows(2)
                .all(|pair| (f64::from(pair[1] - pair[0]) - period).abs() <= 1.0)
        })
        .map(|period| crate::base::words::rounded(period, 2));
    let summary = match period {
        Some(period) => format!("seam every {period} px from {name} {}", all[0]),
        None if all.len() > 1 => format!("seam at {name}s {}", some_of(&all, 4)),
        None => format!("seam at {name} {at}"),
    };
    let (color, _) = most_common(
        line.along
            .clone()
            .map(|along| image[axis.pixel(line.at, along)]),
    )?;
    let evidence = format!(
        "it is {} px wide, runs from {from} to {to}, and is mostly {}",
        line.width,
        Hex(color)
    );
    let seam = Seam::Measured {
        axis,
        at,
        from,
        to,
        width: line.width,
        all,
        period,
        color: Some(HexColor(color)),
        shows_through: None,
    };
    Some(
        Finding::new(Cause::Seam(seam), summary, ADVICE)
            .with(evidence, Some(rect_of(axis, line).moved(origin))),
    )
}

/// Restates a seam found in a shrunken picture in the pixels of the enlarged one.
pub(crate) fn enlarge(finding: &mut Finding, block: u32, phase: Pixel) {
    let Some(small) = finding.area else { return };
    let Cause::Seam(Seam::Measured { axis, color, .. }) = finding.cause else {
        return;
    };
    let area = Rect::from(<[u32; 4]>::from(small).map(|value| value * block)).moved(phase);
    let (lines, along) = axis.ranges(area);
    finding.cause = Cause::Seam(Seam::Enlarged {
        axis,
        color,
        at: lines.start,
        from: along.start,
        to: along.end - 1,
        width: block,
    });
    (finding.summary, finding.evidence, finding.area) = (
        format!("seam at {} {}", axis.name(), lines.start),
        "a line one enlarged pixel wide crosses the picture".to_owned(),
        Some(area),
    );
}

/// Whether the pixel lies on a short line that another one branches from, as in small lettering.
fn is_stroke(pair: &FramePair<'_>, axis: LineAxis, at: u32, along: u32) -> bool {
    let differs = |across: i32, by: i32| {
        pair.differs(axis.pixel(
            at.wrapping_add_signed(across),
            along.wrapping_add_signed(by),
        ))
    };
    let [back, on] = [-1, 1].map(|way| {
        (1..LONGEST_STROKE)
            .take_while(|step| differs(0, way * step))
            .count() as i32
    });
    back + on < LONGEST_STROKE - 1
        && (-back..=on).any(|by| {
            [-1, 1]
                .iter()
                .any(|&side| differs(side, by) && differs(2 * side, by))
        })
}

/// How far the image is from the reference, `by` lines to the side of the pixel.
fn error_beside(pair: &FramePair<'_>, axis: LineAxis, pixel: Pixel, by: i64) -> f32 {
    pair.metric
        .length(axis.beside(pair.image, pixel, by) - axis.beside(pair.reference, pixel, by))
}

fn lines(pair: &FramePair<'_>, axis: LineAxis) -> Vec<SeamLine> {
    let (metric, reach) = (pair.metric, if pair.metric.noisy { 3 } else { 2 });
    let (all, span) = axis.ranges(pair.image.rect());
    // An edge that moved also differs along a line, but takes the colour of one side.
    let stands_out = |pixel: Pixel| {
        let (change, own) = (pair.change(pixel), color::levels(pair.image[pixel]));
        let beyond = |by: i64| {
            (own - axis.beside(pair.image, pixel, by)).dot(change) > 0.3 * change.length_squared()
        };
        [-1, 1]
            .iter()
            .all(|side| (1..=reach).any(|by| beyond(side * by)))
    };
    // Compression errs most beside strong edges.
    let least = |pixel| {
        if metric.noisy {
            8.0 + f32::from(contrast(pair.reference, pixel, 1)) / 10.0
        } else {
            0.0
        }
    };
    let mut places = vec![Vec::new(); all.len()];
    for &pixel in &pair.differing {
        let (own, (at, along)) = (error_beside(pair, axis, pixel, 0), axis.place(pixel));
        if own > least(pixel)
            && [-reach, reach].iter().all(|&by| {
                error_beside(pair, axis, pixel, by) < own / 2.0
                    || !all.contains(&((i64::from(at) + by) as u32))
            })
        {
            places[at as usize].push(along);
        }
    }
    let shortest = if metric.noisy { 24 } else { 6 }.min(span.len() / 2).max(3);
    // A line may also lie along an edge. That edge has not moved if nothing else differs, and either the line
    // holds colours that no blend of its sides gives, or it copies neither and the edge runs on past both its ends.
    let beside_a_still_edge = |at: u32, run: &[u32]| {
        let runs_on = |inside: u32, outside: u32| {
            let step = |by| {
                axis.beside(pair.reference, axis.pixel(at, inside), by)
                    - axis.beside(pair.reference, axis.pixel(at, outside), by)
            };
            span.contains(&outside) && [-1, 1].iter().all(|&by| metric.length(step(by)) < 32.0)
        };
        let copies = |along: &&u32| {
            [-1, 1].iter().any(|&by| {
                axis.beside(pair.reference, axis.pixel(at, **along), by)
                    == color::levels(pair.image[axis.pixel(at, **along)])
            })
        };
        let (first, last) = (run[0], run[run.len() - 1]);
        let alone = run.len() >= 16 && run.len() * 10 >= pair.differing.len() * 9;
        let blends = |along: &&u32| {
            let pixel = axis.pixel(at, **along);
            let ([before, own, after], seen) = (
                [-1, 0, 1].map(|by| axis.beside(pair.reference, pixel, by)),
                color::levels(pair.image[pixel]),
            );
            metric.length(seen - seen.clamp(before.min(own).min(after), before.max(own).max(after)))
                < 8.0
        };
        let is_new = (run.len() - run.iter().filter(blends).count()) * 8 >= run.len();
        let runs_past = || runs_on(first, first.wrapping_sub(1)) && runs_on(last, last + 1);
        alone && (is_new || (runs_past() && run.iter().filter(copies).count() * 2 < run.len()))
    };
    let mut found: Vec<SeamLine> = Vec::new();
    for (at, places) in (0..).zip(&places) {
        let is_line = |run: &&[u32]| {
            let dense =
                run.len() >= shortest && run.len() * 2 > (run[run.len() - 1] - run[0]) as usize;
            let standing_out = run
                .iter()
                .filter(|&&along| stands_out(axis.pixel(at, along)))
                .count();
            let strokes = || {
                run.iter()
                    .filter(|&&along| is_stroke(pair, axis, at, along))
                    .count()
            };
            dense
                && (metric.noisy || strokes() * 2 <= run.len())
                && (standing_out * 5 >= run.len() * 3 || beside_a_still_edge(at, run))
        };
        let runs: Vec<&[u32]> = places
            .chunk_by(|a, b| b - a <= LONGEST_GAP)
            .filter(is_line)
            .collect();
        let Some((first, last)) = runs.first().zip(runs.last()) else {
            continue;
        };
        let line = SeamLine {
            at,
            width: 1,
            along: first[0]..last[last.len() - 1] + 1,
            strength: runs
                .concat()
                .iter()
                .map(|&along| error_beside(pair, axis, axis.pixel(at, along), 0))
                .sum(),
        };
        match found.last_mut().filter(|previous| {
            previous.at + previous.width == at || (metric.noisy && previous.at + 2 >= at)
        }) {
            Some(previous) if !metric.noisy => {
                (previous.width, previous.strength) =
                    (previous.width + 1, previous.strength + line.strength)
            }
            Some(previous) if previous.strength < line.strength => *previous = line,
            Some(_) => {}
            None => found.push(line),
        }
    }
    found
}

/// Amid other differences, the strokes of new content and the ringing beside a moved edge are lines too.
fn stands_apart(pair: &FramePair<'_>, axis: LineAxis, line: &SeamLine) -> bool {
    let pixels = || line.along.clone().map(|along| axis.pixel(line.at, along));
    let (length, last) = (line.along.len() as f32, i64::from(line.width) - 1);
    let error = |by: i64| {
        pixels()
            .map(|pixel| error_beside(pair, axis, pixel, by))
            .sum::<f32>()
            / length
    };
    let step = |by: i64| {
        let at =
            |pixel| axis.beside(pair.reference, pixel, by) - color::levels(pair.reference[pixel]);
        pair.metric.length(pixels().map(at).sum::<Vec4>() / length)
    };
    let (own, around) = (
        error(0).max(error(last)),
        (2..=4).map(|by| error(-by) + error(last + by)).sum::<f32>() / 6.0,
    );
    let follows_an_edge = (1..=2).any(|by| step(-by).max(step(last + by)) > own);
    !follows_an_edge && around * if length < 32.0 { 24.0 } else { 4.0 } < own
}

/// What is mixed into the line and by how much, if the pixels under it vary enough to tell.
fn showing_through(pair: &FramePair<'_>, pixels: &[Pixel]) -> Option<(color::Rgba, f32)> {
    let mean = |value: &dyn Fn(Pixel) -> Vec4| {
        pixels.iter().map(|&pixel| value(pixel)).sum::<Vec4>() / pixels.len() as f32
    };
    let under = |pixel: Pixel| color::levels(pair.reference[pixel]);
    let (middle, change) = (mean(&under), mean(&|pixel| pair.change(pixel)));
    if let Some(clear) = pair.hints.clear().filter(|&clear| {
        (color::levels(clear) - middle)
            .normalize_or_zero()
            .dot(change.normalize_or_zero())
            > 0.85
    }) {
        return Some((
            clear,
            change.length() / (color::levels(clear) - middle).length(),
        ));
    }
    let variance = mean(&|pixel| (under(pixel) - middle).powf(2.0)).element_sum();
    let amount = -mean(&|pixel| (under(pixel) - middle) * (pair.change(pixel) - change))
        .element_sum()
        / variance;
    (variance > 100.0 && (0.1..1.1).contains(&amount)).then(|| {
        (
            color::from_levels(middle + change / amount),
            amount.min(1.0),
        )
    })
}

pub(crate) fn propose(pair: &FramePair<'_>) -> Option<Proposal> {
    let total = |lines: &[SeamLine]| lines.iter().map(|line| line.strength).sum::<f32>();
    let (axis, lines) = LineAxis::BOTH
        .map(|axis| {
            let mut lines = lines(pair, axis);
            let held: usize = lines
                .iter()
                .map(|line| line.along.len() * line.width as usize)
                .sum();
            let is_cluttered = !pair.metric.noisy && held * 5 < pair.differing.len() * 2;
            lines.retain(|line| !is_cluttered || stands_apart(pair, axis, line));
            (axis, lines)
        })
        .into_iter()
        .max_by(|a, b| total(&a.1).total_cmp(&total(&b.1)))?;
    let mut finding = finding(pair.image, axis, &lines, pair.origin)?;
    let (smear, mut on_line) = (
        u32::from(pair.metric.noisy),
        vec![0..0; axis.ranges(pair.image.rect()).0.len() + 1],
    );
    for line in &lines {
        on_line[line.at.saturating_sub(smear) as usize..(line.at + line.width + smear) as usize]
            .fill(line.along.clone());
    }
    let covered =
        |pixel: Pixel| on_line[axis.place(pixel).0 as usize].contains(&axis.place(pixel).1);
    let pixels: Vec<Pixel> = pair
        .differing
        .iter()
        .copied()
        .filter(|&pixel| covered(pixel))
        .collect();
    // Among widespread differences, some will line up by chance.
    let longest = lines.iter().map(|line| line.along.len()).max()?;
    let sure = if pair.metric.noisy {
        (axis.ranges(pair.image.rect()).1.len() / 2).max(32)
    } else {
        32
    };
    if longest < sure && pixels.len() * 8 < pair.differing.len() {
        return None;
    }
    if let Some((behind, amount)) = showing_through(pair, &pixels).filter(|_| !pair.metric.noisy) {
        finding.evidence += &format!("; {} shows through by {:.0}%", Hex(behind), amount * 100.0);
        if let Cause::Seam(Seam::Measured { shows_through, .. }) = &mut finding.cause {
            *shows_through = Some(HexColor(behind));
        }
    }
    Some(Proposal {
        finding,
        predicted: pair.conceding(covered),
    })
}
