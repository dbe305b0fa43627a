//! Single pixels that nothing covered: along shared edges, at corners, or at the ends of lines.

use crate::base::words::{plural, some_of};
use crate::diagnose::Finding;
use crate::diagnose::cause::{Cause, CrackKind, HexColor};
use crate::diagnose::pair::{FramePair, Proposal, most_common};
use crate::picture::color::Hex;
use crate::picture::geometry::Pixel;

pub(crate) fn propose(pair: &FramePair<'_>) -> Option<Proposal> {
    (pair.is_thin() && !pair.metric.noisy && pair.differing.len() * 10 <= pair.image.size().area())
        .then_some(())?;
    let (behind, count) = most_common(pair.differing.iter().map(|&pixel| pair.image[pixel]))?;
    let like_it = |pixel: Pixel, dx: i64, dy: i64| {
        let near = pair
            .reference
            .clamped(i64::from(pixel.x) + dx, i64::from(pixel.y) + dy);
        crate::picture::color::distance(near, pair.reference[pixel])
            < crate::picture::color::distance(near, behind)
    };
    let around = |pixel: Pixel| {
        (-1..=1)
            .flat_map(|dy| (-1..=1).map(move |dx| (dx, dy)))
            .filter(|&(dx, dy)| like_it(pixel, dx, dy))
            .count()
            .saturating_sub(1)
    };
    // Lettering is thin too, but has corners.
    let joins_strokes = |Pixel { x, y }| {
        let either = |a: Pixel, b: Pixel| pair.differs(a) || pair.differs(b);
        either(Pixel::new(x.wrapping_sub(1), y), Pixel::new(x + 1, y))
            && either(Pixel::new(x, y.wrapping_sub(1)), Pixel::new(x, y + 1))
    };
    let is_background = pair.hints.clear().is_none_or(|clear| clear == behind);
    let (inside, at_ends) = (
        pair.share(|pixel| around(pixel) >= 7),
        pair.share(|pixel| (1..=2).contains(&around(pixel))),
    );
    if count * 10 < pair.differing.len() * 9 || !is_background {
        return None;
    }
    let (kind, what, advice) = if inside > 0.8 && pair.share(joins_strokes) < 0.08 {
        (
            CrackKind::Specks,
            "cracks",
            [
                "a T-junction, or neighbours that compute their shared edge differently",
                "give both triangles the very same vertices along the edge",
            ],
        )
    } else if at_ends > 0.8 && count <= 16 && pair.reference.pixels().contains(&behind) {
        (
            CrackKind::Corner,
            "missing line ends",
            [
                "lines leave out their last pixel, so an outline can lose a corner",
                "put the ends on pixel centres and extend each line by half a pixel, or draw the outline as quads",
            ],
        )
    } else {
        return None;
    };
    let places: Vec<Pixel> = pair
        .differing
        .iter()
        .map(|pixel| pixel.rect().moved(pair.origin).corner())
        .collect();
    let cause = Cause::Cracks {
        kind,
        pixels: places.len(),
        first: [places[0].x, places[0].y],
        color: Some(HexColor(behind)),
        rect: pair.area(),
    };
    let finding = Finding::new(
        cause,
        format!(
            "{what}: {} at {}",
            plural(places.len(), "pixel"),
            some_of(&places, 2)
        ),
        advice,
    );
    Some(Proposal {
        finding: finding.with(
            format!("they all show {}", Hex(behind)),
            Some(places[0].rect()),
        ),
        predicted: pair.conceding(|pixel| pair.image[pixel] == behind),
    })
}
