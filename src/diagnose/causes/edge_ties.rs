//! Nearest filtering on a tie between two texels doubles some lines and drops others.

use crate::base::words::some_of;
use crate::diagnose::Finding;
use crate::diagnose::cause::{Cause, LineAxis};
use crate::diagnose::pair::{FramePair, Proposal};
use crate::picture::Frame;
use crate::picture::geometry::Pixel;

/// Each list holds columns, then rows.
pub(crate) fn finding(doubled: [Vec<u32>; 2], dropped: [Vec<u32>; 2]) -> Finding {
    let lists = [
        ("doubled column", &doubled[0]),
        ("doubled row", &doubled[1]),
        ("dropped column", &dropped[0]),
        ("dropped row", &dropped[1]),
    ];
    let parts: Vec<String> = lists
        .iter()
        .filter(|(_, lines)| !lines.is_empty())
        .map(|(what, lines)| format!("{what} {}", some_of(*lines, 3)))
        .collect();
    let [doubled_columns, doubled_rows] = doubled;
    let [dropped_columns, dropped_rows] = dropped;
    let cause = Cause::EdgeTies {
        doubled_columns,
        doubled_rows,
        dropped_columns,
        dropped_rows,
    };
    Finding::new(
        cause,
        parts.join(", "),
        [
            "nearest filtering with texel borders on pixel centres: something of odd size centred, an odd window, or a size off by one",
            "round the sprite's corner to a whole pixel, or move it by a quarter of one",
        ],
    )
}

pub(super) fn propose(pair: &FramePair<'_>) -> Option<Proposal> {
    let (size, reference) = (pair.image.size(), pair.reference);
    let from_neighbour = |pixel: Pixel| {
        pixel
            .rect()
            .grown(1, size)
            .pixels()
            .any(|near| reference[near] == pair.image[pixel])
    };
    (pair.differing.len() >= 8 && pair.share(from_neighbour) > 0.95).then_some(())?;
    let region = pair.bounds.grown(1, size);
    // Which neighbour each column and each row shows; each axis is fitted with the other held.
    let mut shifts = [
        vec![0i64; size.width as usize],
        vec![0; size.height as usize],
    ];
    let shown = |shifts: &[Vec<i64>; 2], at: Pixel| {
        reference.clamped(
            i64::from(at.x) + shifts[0][at.x as usize],
            i64::from(at.y) + shifts[1][at.y as usize],
        )
    };
    for (round, (index, axis)) in [(0, LineAxis::Column), (1, LineAxis::Row)]
        .into_iter()
        .cycle()
        .take(3)
        .enumerate()
    {
        let (lines, along) = axis.ranges(pair.bounds);
        for at in lines {
            let previous = at
                .checked_sub(1)
                .map_or(0, |before| shifts[index][before as usize]);
            let misses = |shift: &i64| {
                shifts[index][at as usize] = *shift;
                let in_any_row = |pixel: Pixel| {
                    (-1..=1).any(|dy| {
                        reference.clamped(i64::from(pixel.x) + shift, i64::from(pixel.y) + dy)
                            == pair.image[pixel]
                    })
                };
                let pixels = along
                    .clone()
                    .step_by(along.len().div_ceil(256))
                    .map(|along| axis.pixel(at, along));
                pixels
                    .map(|pixel| {
                        usize::from(shown(&shifts, pixel) != pair.image[pixel])
                            + if round == 0 && !in_any_row(pixel) {
                                8
                            } else {
                                0
                            }
                    })
                    .sum::<usize>()
            };
            let best = [previous, 0, -1, 1].into_iter().min_by_key(misses)?;
            shifts[index][at as usize] = best;
        }
    }
    let steps = |wanted: i64| {
        [(0, LineAxis::Column), (1, LineAxis::Row)].map(|(index, axis)| {
            let (lines, along) = axis.ranges(region);
            // A plain band that grew is an edge that moved, not a doubled line of texels.
            let detailed = |at: u32| {
                along
                    .clone()
                    .skip(1)
                    .filter(|&along| {
                        pair.image[axis.pixel(at, along)] != pair.image[axis.pixel(at, along - 1)]
                    })
                    .count()
                    >= 4
            };
            // A tie runs right through its sprite; a part that moved leaves the detail beyond its ends in place.
            let plain = |along: u32| {
                lines.clone().all(|at| {
                    reference[axis.pixel(at, along)] == reference[axis.pixel(lines.start, along)]
                })
            };
            let inner = axis.ranges(pair.bounds).1;
            let runs_through = [along.start, along.end - 1]
                .iter()
                .all(|end| inner.contains(end) || plain(*end));
            let is_step = |at: &u32| {
                let step = shifts[index][*at as usize] - shifts[index][*at as usize - 1];
                runs_through && step.signum() == wanted && detailed(*at) && detailed(*at - 1)
            };
            lines
                .skip(1)
                .filter(is_step)
                .map(|at| at + axis.place(pair.origin).0)
                .collect::<Vec<u32>>()
        })
    };
    let (doubled, dropped) = (steps(-1), steps(1));
    let predicted = Frame::from_fn(size, |pixel| {
        if pair.bounds.contains(pixel) {
            shown(&shifts, pixel)
        } else {
            reference[pixel]
        }
    });
    let convincing = doubled
        .iter()
        .chain(&dropped)
        .any(|lines| !lines.is_empty())
        && pair.share(|pixel| predicted[pixel] == pair.image[pixel]) > 0.85;
    let evidence = "whole lines show their neighbour's texels, unblended".to_owned();
    // On the tie itself, each triangle may fall its own way.
    convincing.then(|| Proposal {
        finding: finding(doubled, dropped).with(evidence, Some(pair.area())),
        predicted: pair.conceding(from_neighbour),
    })
}
