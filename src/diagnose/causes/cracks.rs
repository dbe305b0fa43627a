//! Single pixels that nothing covered: along shared edges, at corners, or at the ends of lines.

use super::Explanation;
use crate::base::words::{plural, some_of};
use crate::diagnose::Finding;
use crate::diagnose::cause::{Cause, CrackKind, HexColor};
use crate::diagnose::finding::Advice;
use crate::diagnose::measure::{FramePair, Point, Region, around, length, most_common, visible};
use crate::picture::color::{Hex, Rgba};
use crate::picture::geometry::Pixel;

/// Cracks cover at most one pixel in so many of the frame.
const SPARSE: usize = 10;

/// Showing what is behind must remove this share of the difference.
const LEAST_REMOVED: f32 = 0.9;

/// This share of the pixels must lie where that kind of crack does.
const LEAST_IN_PLACE: f32 = 0.8;

/// Of a speck's eight neighbours at least so many were covered like it, and of a line's end at most so many.
const NEIGHBOURS_OF_SPECK: usize = 7;
const NEIGHBOURS_OF_END: usize = 2;

/// Lettering is thin too, but more than this share of its pixels are corners.
const MOST_CORNERS: f32 = 0.08;

/// Pixels that run on for this far each way are a line. With this share in lines, it is a seam.
const LINE_REACH: i32 = 3;
const MOST_IN_LINES: f32 = 0.5;

/// So many pixels, with this share in chains, are a slanted seam.
const LONG_CHAIN: usize = 28;
const UNBROKEN: f32 = 0.85;

/// More pixels than this are not the ends of a few lines.
const MOST_ENDS: usize = 16;

/// Specks of a colour that is not known to lie behind are cracks only if there are so many.
const LEAST_UNKNOWN_SPECKS: usize = 3;

pub(crate) fn explain(pair: &FramePair<'_>, region: &Region) -> Option<Explanation> {
    let count = region.points.len();
    if pair.is_noisy() || count * SPARSE > pair.image.size().area() || !region.is_thin() {
        return None;
    }

    let (behind, _) = most_common(region.sample.iter().map(|&point| pair.stored_after(point)))?;
    let is_behind = match pair.hints.clear() {
        Some(clear) => clear == behind,
        None => {
            pair.behind() == Some(behind)
                || (count >= LEAST_UNKNOWN_SPECKS && in_chains(region) < MOST_IN_LINES)
        }
    };
    if !is_behind {
        return None;
    }

    let kind = kind_of(pair, region, behind)?;
    let removed = pair.removed(&region.sample, |_| visible(behind));
    Explanation::if_at_least(LEAST_REMOVED, removed, finding(kind, region, behind))
}

fn kind_of(pair: &FramePair<'_>, region: &Region, behind: Rgba) -> Option<CrackKind> {
    let neighbours = |point| covered_neighbours(pair, point, behind);
    let inside = region.share(|point| neighbours(point) >= NEIGHBOURS_OF_SPECK);
    let is_speckled = region.share(|point| is_corner(region, point)) < MOST_CORNERS
        && region.share(|point| is_in_a_line(region, point)) < MOST_IN_LINES
        && (region.points.len() < LONG_CHAIN || in_chains(region) < UNBROKEN);
    if inside > LEAST_IN_PLACE && is_speckled {
        return Some(CrackKind::Specks);
    }

    let at_ends = region.share(|point| (1..=NEIGHBOURS_OF_END).contains(&neighbours(point)));
    let is_few = region.points.len() <= MOST_ENDS;
    if at_ends > LEAST_IN_PLACE && is_few && pair.behind() == Some(behind) {
        return Some(CrackKind::Corner);
    }
    None
}

/// How many neighbours were more like this pixel than like what is behind.
fn covered_neighbours(pair: &FramePair<'_>, point: Point, behind: Rgba) -> usize {
    let is_covered = |near: &Point| {
        let levels = pair.before(*near);
        *near != point && length(levels - pair.before(point)) < length(levels - visible(behind))
    };
    around(point, 1).filter(is_covered).count()
}

/// The share of the pixels that have two neighbours, as those of a thin curve do.
fn in_chains(region: &Region) -> f32 {
    let is_in_a_chain = |point| around(point, 1).filter(|&near| region.has(near)).count() > 2;
    region.share(is_in_a_chain)
}

fn is_in_a_line(region: &Region, point: Point) -> bool {
    let runs_on = |way: Point| (-LINE_REACH..=LINE_REACH).all(|by| region.has(point + way * by));
    runs_on(Point::X) || runs_on(Point::Y)
}

fn is_corner(region: &Region, point: Point) -> bool {
    [Point::X, Point::Y]
        .into_iter()
        .all(|way| region.has(point - way) || region.has(point + way))
}

fn finding(kind: CrackKind, region: &Region, behind: Rgba) -> Finding {
    let (what, advice) = match kind {
        CrackKind::Specks => (
            "cracks",
            Advice {
                usually: "a T-junction, or neighbours that compute their shared edge differently",
                experiment: "give both triangles the very same vertices along the edge",
            },
        ),
        CrackKind::Corner => (
            "missing line ends",
            Advice {
                usually: "lines leave out their last pixel, so an outline can lose a corner",
                experiment: "put the ends on pixel centres and extend each line by half a pixel, or draw the outline as quads",
            },
        ),
    };

    let pixels: Vec<Pixel> = region
        .points
        .iter()
        .map(|point| Pixel::new(point.x as u32, point.y as u32))
        .collect();
    let cause = Cause::Cracks {
        kind,
        pixels: pixels.len(),
        first: [pixels[0].x, pixels[0].y],
        color: Some(HexColor(behind)),
    };
    let summary = format!(
        "{what}: {} at {}",
        plural(pixels.len(), "pixel"),
        some_of(&pixels, 2)
    );
    let mut finding = Finding::new(cause, summary)
        .advising(advice)
        .because(format!("they all show {}", Hex(behind)))
        .at(region.bounds);
    finding.area = Some(pixels[0].rect());
    finding
}
