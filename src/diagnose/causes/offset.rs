//! The whole frame, or one part of it, has moved.

use glam::DVec2;

use crate::base::words::{rounded, signed_pair};
use crate::diagnose::cause::Cause;
use crate::diagnose::filter::Filter;
use crate::diagnose::pair::{FramePair, Proposal, spread};
use crate::diagnose::warp::{self, Fit, Warp};
use crate::diagnose::{Finding, align};
use crate::picture::geometry::{Pixel, Rect, Size, Tally};

pub(crate) fn finding(dx: f64, dy: f64, part: Option<Rect>) -> Finding {
    let is_half = |offset: f64| (offset.abs() - 0.5).abs() < 0.06;
    let usually = match part {
        _ if is_half(dx) || is_half(dy) => {
            "a half-pixel correction left from Direct3D 9 or earlier, pixel centres taken for corners, or something of odd size centred"
        }
        Some(_) => {
            "that element's position: a layout value that is not rounded, its anchor, or its own transform"
        }
        None => {
            "the projection, the viewport's origin, or a camera position that is not snapped to pixels"
        }
    };
    let experiment = format!(
        "add {} px to the positions; the difference should vanish",
        signed_pair(-dx, -dy)
    );
    let mut finding = Finding::new(
        Cause::Offset { dx, dy, rect: part },
        format!("moved by {} px", signed_pair(dx, dy)),
        [usually, &experiment],
    );
    if let Some(rect) = part {
        finding.summary = format!("the part {rect} {}", finding.summary);
    }
    finding
}

fn estimate(pair: &FramePair<'_>, region: Rect) -> Option<Warp> {
    let (rough, fine) = (Fit::new(pair, region, 300), Fit::new(pair, region, 2000));
    let grid = |reach: i32, step: f64| {
        let mut shifts: Vec<DVec2> = (-reach..=reach)
            .flat_map(|y| (-reach..=reach).map(move |x| DVec2::new(x.into(), y.into()) * step))
            .collect();
        shifts.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        shifts.into_iter().map(Warp::moving)
    };
    let best_of = |starts: Vec<Warp>| {
        fine.best(
            starts
                .into_iter()
                .map(|start| fine.refine(start, 0.25, warp::nudged)),
            1,
        )[0]
    };
    let (still, mut best) = (
        fine.loss(Warp::moving(DVec2::ZERO)),
        best_of(rough.best(grid(10, 0.25), 3)),
    );
    if fine.loss(best) > 0.3 * still && !pair.metric.noisy {
        let around = region.grown(8, pair.image.size());
        let window = Rect::new(
            around.x + around.width.saturating_sub(384) / 2,
            around.y + around.height.saturating_sub(384) / 2,
            384,
            384,
        )
        .intersection(around);
        let far = align::likely_shifts(&pair.image.crop(window), &pair.reference.crop(window), 6)
            .into_iter()
            .map(Warp::moving);
        let other = best_of(rough.best(grid(8, 1.0).chain(far), 2));
        best = fine.clearly_better(other, best);
    }
    let is_rough = |warp| (0.02 * still..0.9 * still).contains(&fine.loss(warp));
    if is_rough(best) {
        // Slanted edges fit all along a valley, and the true offset is a narrow pit in it.
        let near = grid(8, 0.05).map(|step| Warp::moving(best.shift + step.shift));
        best = fine.best([best, best_of(rough.best(near, 1))].into_iter(), 1)[0];
    }
    if is_rough(best) {
        let refiltered =
            Filter::RARER.map(|filter| rough.refine(Warp { filter, ..best }, 0.25, warp::nudged));
        best = fine.clearly_better(best_of(fine.best(refiltered.into_iter(), 1)), best);
    }
    // Along an axis without detail any value fits; say 0, not one of them.
    for axis in [DVec2::X, DVec2::Y] {
        let plain = Warp {
            shift: best.shift * axis,
            ..best
        };
        best = if fine.loss(plain) <= fine.loss(best) + 1e-6 {
            plain
        } else {
            best
        };
    }
    (best.shift.abs().max_element() >= if pair.metric.noisy { 0.08 } else { 0.015 }
        && fine.loss(best) < 0.7 * still)
        .then_some(best)
}

fn proposal(pair: &FramePair<'_>, warp: Warp, region: Option<Rect>) -> Proposal {
    let ([dx, dy], area) = (
        warp.shift.to_array().map(|offset| rounded(offset, 3)),
        region.map(|region| region.moved(pair.origin)),
    );
    let whole_pixels = warp.shift == warp.shift.round();
    let evidence = if whole_pixels {
        "hard edges snap to pixels, so the true offset may be up to half a pixel from this"
            .to_owned()
    } else {
        format!(
            "edges are blended as {} would at this offset",
            warp.filter.name()
        )
    };
    Proposal {
        finding: finding(dx, dy, area).with(evidence, area),
        predicted: warp.predict(pair, region),
    }
}

/// The share of the pixels that the warp should change which did change.
fn agreement(pair: &FramePair<'_>, warp: Warp, region: Rect) -> f64 {
    let pixels = region.pixels().step_by((region.area() / 100_000) | 1);
    let moved = |pixel: &Pixel| {
        pair.metric.length(
            warp.sample(pair.reference, *pixel)
                - crate::picture::color::levels(pair.reference[*pixel]),
        ) > f32::from(4 * pair.metric.floor)
    };
    let (changed, all) = pixels.filter(moved).fold((0, 0), |(changed, all), pixel| {
        (changed + u32::from(pair.differs(pixel)), all + 1)
    });
    f64::from(changed) / f64::from(all.max(1))
}

pub(crate) fn propose(pair: &FramePair<'_>) -> Option<Proposal> {
    let warp = estimate(pair, pair.image.rect())
        .filter(|&warp| agreement(pair, warp, pair.image.rect()) > 0.8)?;
    Some(proposal(pair, warp, None))
}

pub(super) fn propose_part(pair: &FramePair<'_>) -> Option<Proposal> {
    let size = pair.image.size();
    let mut regions = vec![
        pair.bounds,
        largest_cluster(&spread(&pair.differing, 50_000), size),
    ];
    regions.dedup();
    let fitting = |region: Rect| {
        let warp = estimate(pair, region)
            .filter(|&warp| agreement(pair, warp, region.grown(1, size)) > 0.6)?;
        // Something small that vanished also looks like background that slid over it.
        let (by, extent) = (warp.shift.abs(), region.size().as_vec2().as_dvec2());
        (by.max_element() < extent.max_element() * 0.75 && (by + 0.9).cmplt(extent).all())
            .then(|| proposal(pair, warp, Some(region)))
    };
    // Any patch of two flat colours half fits some shift; a part that moved fits nearly everywhere.
    let complete = |proposal: &Proposal| {
        let inside = |pixel: Pixel| {
            proposal
                .finding
                .area
                .is_some_and(|area| area.contains(pixel.rect().moved(pair.origin).corner()))
        };
        let missed = pair.share(|pixel| {
            inside(pixel)
                && pair
                    .metric
                    .cost(pair.image[pixel], proposal.predicted[pixel])
                    > 32
        });
        missed < 0.08 * pair.share(inside)
    };
    let proposals = regions
        .into_iter()
        .filter(|region| region.width.min(region.height) >= 4)
        .filter_map(fitting)
        .filter(complete);
    proposals.min_by_key(|proposal| pair.metric.total(pair.image, &proposal.predicted) as u64)
}

/// The bounds of the largest group of differing pixels that lie near each other.
fn largest_cluster(pixels: &[Pixel], size: Size) -> Rect {
    const CELL: u32 = 12;
    let mut cells = std::collections::BTreeMap::<(u32, u32), Vec<Pixel>>::new();
    for &pixel in pixels {
        cells
            .entry((pixel.x / CELL, pixel.y / CELL))
            .or_default()
            .push(pixel);
    }
    let mut largest = Vec::new();
    while let Some((cell, mut cluster)) = cells.pop_first() {
        let mut open = vec![Pixel::new(cell.0, cell.1)];
        while let Some(cell) = open.pop() {
            for near in cell.rect().grown(1, size).pixels() {
                open.extend(
                    cells
                        .remove(&(near.x, near.y))
                        .map(|more| cluster.extend(more))
                        .map(|()| near),
                );
            }
        }
        largest = if cluster.len() > largest.len() {
            cluster
        } else {
            largest
        };
    }
    Tally::of(largest.into_iter())
        .map(|tally| tally.bounds)
        .unwrap_or_default()
}
