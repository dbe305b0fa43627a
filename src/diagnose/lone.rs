//! What one picture can show with no reference: seams, shear and doubled lines.

use glam::Vec4;

use super::cause::LineAxis;
use super::causes::seam::{self, SeamLine};
use super::causes::{edge_ties, stride};
use super::pair::Metric;
use super::{Diagnosis, Finding, Hints, align};
use crate::picture::geometry::{Pixel, Rect, Size};
use crate::picture::{Frame, color};

/// How far a line one or two pixels wide stands out from both its sides, channel by channel.
fn ridge(frame: &Frame, axis: LineAxis, pixel: Pixel, width: i64) -> Vec4 {
    let [before, after] = [(0, -1), (width - 1, width)]
        .map(|(own, side)| axis.beside(frame, pixel, own) - axis.beside(frame, pixel, side));
    before.min(after).max(Vec4::ZERO) + before.max(after).min(Vec4::ZERO)
}

/// How much darker a line is than any blend of its two sides, as a gap between two colours is.
fn dip(frame: &Frame, axis: LineAxis, pixel: Pixel, width: i64) -> f32 {
    let [before, own, after] =
        [-1, 0, width].map(|by| axis.beside(frame, pixel, by).truncate().element_sum());
    before.min(after) - own
}

/// How far a pixel is from any blend of its two sides, in stored values or in linear light.
fn foreignness(frame: &Frame, axis: LineAxis, pixel: Pixel) -> f32 {
    let [before, own, after] = [-1, 0, 1].map(|by| axis.beside(frame, pixel, by) / 255.0);
    let off_by = |decode: fn(f32) -> f32, encode: fn(f32) -> f32| {
        let [from, middle, to] = [before, own, after].map(|value| color::map_rgb(value, decode));
        let amount =
            ((middle - from).dot(to - from) / from.distance_squared(to).max(1e-9)).clamp(0.0, 1.0);
        (color::map_rgb(from.lerp(to, amount), encode) - own)
            .abs()
            .max_element()
            * 255.0
    };
    off_by(|value| value, |value| value).min(off_by(color::srgb_to_linear, color::linear_to_srgb))
}

/// Whether a line shows at nearly every place, or at both ends and too many places between to be chance.
fn crosses(shows: impl Iterator<Item = bool>) -> bool {
    let shows: Vec<bool> = shows.collect();
    let (count, length) = (
        shows.iter().filter(|&&shows| shows).count() as f32,
        shows.len() as f32,
    );
    let has_both_ends = shows
        .iter()
        .take(2)
        .chain(shows.iter().rev().take(2))
        .all(|&shows| shows);
    count >= 0.9 * length
        || (has_both_ends && count >= (0.4 * length + 2.0 * length.sqrt()).max(0.6 * length))
}

/// Lines that stand out the same way from one side of `rect` to the other.
pub(crate) fn seams_across(frame: &Frame, rect: Rect, tolerance: u8) -> Vec<Finding> {
    let least = f32::from(tolerance) + 3.0;
    let lines_of = |axis: LineAxis| {
        let ((lines, along), mut found) = (axis.ranges(rect), Vec::<SeamLine>::new());
        for (at, width) in (lines.start + 1..lines.end)
            .flat_map(|at| [(at, 1), (at, 2)])
            .filter(|(at, width)| at + width < lines.end)
        {
            let ridges: Vec<Vec4> = along
                .clone()
                .map(|along| ridge(frame, axis, axis.pixel(at, along), width.into()))
                .collect();
            let agrees = |(channel, sign): (usize, f32)| {
                crosses(ridges.iter().map(|ridge| ridge[channel] * sign >= least))
            };
            let pixels = along.clone().map(|along| axis.pixel(at, along));
            let first = frame[axis.pixel(at, along.start)];
            let consistent = (0..4)
                .flat_map(|channel| [(channel, 1.0), (channel, -1.0)])
                .any(agrees)
                || crosses(
                    pixels
                        .clone()
                        .map(|pixel| dip(frame, axis, pixel, width.into()) >= 4.0 * least),
                )
                || (width == 1
                    && crosses(pixels.map(|pixel| {
                        frame[pixel] == first && foreignness(frame, axis, pixel) >= 8.0 * least
                    })));
            let overlaps = found.last().is_some_and(|last| last.at + last.width > at);
            if !overlaps
                && (consistent
                    || (width == 1 && is_veiled(frame, axis, at, along.clone(), least.max(8.0))))
            {
                found.push(SeamLine {
                    at,
                    width,
                    along: along.clone(),
                    strength: ridges.iter().map(|ridge| ridge.abs().max_element()).sum(),
                });
            }
        }
        described(frame, axis, &found)
    };
    LineAxis::BOTH.into_iter().filter_map(lines_of).collect()
}

fn described(frame: &Frame, axis: LineAxis, lines: &[SeamLine]) -> Option<Finding> {
    let mut finding = seam::finding(frame, axis, lines, Pixel::new(0, 0))?;
    finding.evidence += "; with no reference, a line that belongs to the picture looks the same";
    Some(Finding {
        explained: 1.0,
        ..finding
    })
}

/// Whether one colour is mixed in, by one amount, all along the line: what a gap looks like,
/// whatever it crosses.
fn is_veiled(
    frame: &Frame,
    axis: LineAxis,
    at: u32,
    along: std::ops::Range<u32>,
    least: f32,
) -> bool {
    let pixels = along.map(|along| axis.pixel(at, along));
    if pixels
        .clone()
        .filter(|&pixel| ridge(frame, axis, pixel, 1).abs().max_element() >= least)
        .count()
        * 10
        < pixels.len() * 3
    {
        return false;
    }
    // Each place's sides, the line's departure from them, and how unsure the sides are.
    let places: Vec<(Vec4, Vec4, f32)> = pixels
        .map(|pixel| {
            let [left, own, right] = [-1, 0, 1].map(|by| axis.beside(frame, pixel, by));
            (
                (left + right) / 2.0,
                own - (left + right) / 2.0,
                (left - right).abs().max_element(),
            )
        })
        .collect();
    let calm: Vec<_> = places
        .iter()
        .filter(|(.., unsure)| *unsure <= 32.0)
        .collect();
    let median = |value: &dyn Fn(Vec4, Vec4) -> f32| {
        let mut values: Vec<f32> = calm
            .iter()
            .map(|(sides, departure, _)| value(*sides, *departure))
            .collect();
        values
            .select_nth_unstable_by(calm.len() / 2, f32::total_cmp)
            .1
            .to_owned()
    };
    calm.len() >= 8
        && calm.len() * 4 >= places.len()
        && (1..=16)
            .map(|sixteenths| sixteenths as f32 / 16.0)
            .any(|amount| {
                let veil = Vec4::from(
                    [0, 1, 2, 3]
                        .map(|c| median(&|sides, departure| departure[c] + amount * sides[c])),
                );
                let fits = |(sides, departure, unsure): &&(Vec4, Vec4, f32)| {
                    let expected = veil - *sides * amount;
                    (*departure - expected).abs().max_element()
                        <= 4.0 + 0.3 * expected.abs().max_element() + unsure
                };
                let ends = [&places[..3], &places[places.len() - 3..]];
                let strong = calm
                    .iter()
                    .filter(|(sides, ..)| (veil - *sides * amount).abs().max_element() >= least)
                    .count()
                    * 10
                    >= calm.len() * 3;
                strong
                    && places.iter().filter(fits).count() * 100 >= places.len() * 88
                    && ends.iter().all(|end| end.iter().any(|place| fits(&place)))
            })
}

/// Lines across the whole picture, or a long way through a detailed part, which a drawn rule seldom is.
fn seams(frame: &Frame, least: f32) -> Vec<Finding> {
    let lines_of = |axis: LineAxis| {
        let (lines, along) = axis.ranges(frame.rect());
        let line = |at: u32| {
            let strengths: Vec<f32> = along
                .clone()
                .map(|along| {
                    ridge(frame, axis, axis.pixel(at, along), 1)
                        .abs()
                        .max_element()
                })
                .collect();
            let mut start = 0;
            let runs = strengths
                .chunk_by(|a, b| (*a >= least) == (*b >= least))
                .map(|run| {
                    (
                        start..{
                            start += run.len() as u32;
                            start
                        },
                        run[0] >= least,
                    )
                });
            let longest = runs
                .filter(|(_, stands_out)| *stands_out)
                .map(|(run, _)| run)
                .max_by_key(|run| run.len())?;
            let side = |along: u32| frame[axis.pixel(at - 1, along)];
            let detailed = longest.len() >= 48
                && longest
                    .clone()
                    .skip(1)
                    .filter(|&along| color::distance(side(along), side(along - 1)) > 6)
                    .count()
                    * 4
                    > longest.len();
            let extent = [along.clone()]
                .into_iter()
                .chain(detailed.then_some(longest))
                .find(|extent| is_veiled(frame, axis, at, extent.clone(), least))?;
            Some(SeamLine {
                at,
                width: 1,
                along: extent,
                strength: strengths.iter().sum(),
            })
        };
        (
            axis,
            (2..lines.end.saturating_sub(2))
                .filter_map(line)
                .collect::<Vec<_>>(),
        )
    };
    let (columns, rows) = rayon::join(|| lines_of(LineAxis::Column), || lines_of(LineAxis::Row));
    let mut found = [columns, rows];
    found.sort_by_key(|(_, lines)| {
        std::cmp::Reverse(
            lines
                .iter()
                .map(|line| line.strength as u64 / line.along.len() as u64)
                .max(),
        )
    });
    found
        .iter()
        .filter_map(|(axis, lines)| described(frame, *axis, lines))
        .collect()
}

/// In a picture read with the right stride, a pixel is most like the one straight below it.
fn shear(frame: &Frame) -> Option<Finding> {
    let (pixels, width) = (frame.pixels(), frame.size().width as i64);
    let reach = (width / 2).min(64);
    let starts = (0..pixels.len().checked_sub((width + reach) as usize)?)
        .step_by((pixels.len() / 60_000) | 1);
    let unlikeness = |extra: i64| {
        let cost = |at: usize| {
            f64::from(Metric::CLEAN.cost(pixels[at], pixels[at + (width - extra) as usize]))
        };
        // A shorter step crosses a level edge less often, which is no sign of shear.
        starts.clone().map(cost).sum::<f64>() * (width as f64 / (width - extra.max(0)) as f64)
    };
    let scores: Vec<(i64, f64)> = (-reach..=reach)
        .map(|extra| (extra, unlikeness(extra)))
        .collect();
    let (upright, (extra, best)) = (
        scores[reach as usize].1,
        scores
            .iter()
            .copied()
            .min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.abs().cmp(&b.0.abs())))?,
    );
    (best < 0.85 * upright && upright > 20.0 * f64::from(frame.size().height)).then(|| {
        let evidence = format!("rows fit the ones below them {:.0}% better when shifted by {extra} px; a picture of slanted stripes looks the same", 100.0 * (1.0 - best / upright));
        Finding { explained: crate::base::words::rounded(1.0 - best / upright, 3), ..stride::finding(extra, frame.size().width).with(evidence, None) }
    })
}

/// A line that repeats its neighbour exactly, amid detail where no other does.
fn doubled(frame: &Frame) -> Option<Finding> {
    let [columns, rows] = LineAxis::BOTH.map(|axis| {
        let (lines, along) = axis.ranges(frame.rect());
        let distances = |a: u32, b: u32| {
            along.clone().map(move |along| {
                color::distance(frame[axis.pixel(a, along)], frame[axis.pixel(b, along)])
            })
        };
        // The lines of a slow gradient repeat by rounding alone.
        let unlike = |a: u32, b: u32| distances(a, b).filter(|&distance| distance > 2).count();
        let steps: Vec<usize> = (1..lines.end).map(|at| unlike(at - 1, at)).collect();
        let repeats = |at: u32| distances(at - 1, at).all(|distance| distance == 0);
        let varies = |at: u32| {
            along
                .clone()
                .skip(1)
                .filter(|&along| frame[axis.pixel(at, along)] != frame[axis.pixel(at, along - 1)])
                .count()
                >= 6
        };
        let lonely = |window: &[usize]| {
            window[6] == 0 && window.iter().filter(|&&step| step >= 12).count() == 12
        };
        // The middle of a symmetric shape repeats too.
        let mirrored = |at: u32| unlike(at - 2, at + 1) * 2 < steps[at as usize];
        (7..)
            .zip(steps.windows(13))
            .filter(|&(at, window)| lonely(window) && repeats(at) && varies(at) && !mirrored(at))
            .map(|(at, _)| at)
            .collect::<Vec<u32>>()
    });
    let finding = (!columns.is_empty() || !rows.is_empty())
        .then(|| edge_ties::finding([columns, rows], Default::default()))?;
    Some(Finding {
        explained: 1.0,
        ..finding.with(
            "it repeats its neighbour exactly, where no line around it does".to_owned(),
            None,
        )
    })
}

pub(crate) fn lone(frame: &Frame, hints: &Hints) -> Diagnosis {
    let mut diagnosis = Diagnosis::default();
    let (mut findings, least) = (Vec::new(), if hints.lossy { 20.0 } else { 12.0 });
    findings.extend(shear(frame));
    if findings.is_empty() {
        findings.extend(seams(frame, least).into_iter().chain(doubled(frame)));
    }
    if let Some((block, phase)) =
        align::block_grid(frame).filter(|(block, _)| findings.is_empty() && *block <= 8)
    {
        let size = Size::new(
            (frame.size().width - phase.x) / block,
            (frame.size().height - phase.y) / block,
        );
        findings = seams(
            &Frame::from_fn(size, |at| {
                frame[Pixel::new(phase.x + at.x * block, phase.y + at.y * block)]
            }),
            least,
        );
        for finding in &mut findings {
            seam::enlarge(finding, block, phase);
        }
        diagnosis.notes.extend(
            (!findings.is_empty()).then(|| {
                format!("the picture is enlarged {block}×; positions are in its own pixels")
            }),
        );
    }
    diagnosis.notes.push(
        "with no reference only seams, shear and doubled lines can be found; `--reference` finds the rest".to_owned(),
    );
    diagnosis.notes.extend(
        hints.lossy.then(|| {
            "lossy compression can hide a faint seam; ask the reporter for a PNG".to_owned()
        }),
    );
    Diagnosis {
        findings,
        ..diagnosis
    }
}
