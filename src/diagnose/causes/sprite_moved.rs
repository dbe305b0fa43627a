//! Something moved by whole pixels while what lies behind it stayed.

use glam::I64Vec2;

use super::offset;
use crate::diagnose::pair::{FramePair, Proposal, spread};
use crate::picture::geometry::Pixel;

const FARTHEST: u32 = 64;

/// Whether the pixel shows what lay one move back, and whether what it held lies one move on.
fn arrived_and_left(pair: &FramePair<'_>, pixel: Pixel, by: I64Vec2) -> [bool; 2] {
    let (x, y) = (i64::from(pixel.x), i64::from(pixel.y));
    [
        pair.metric.cost(
            pair.image[pixel],
            pair.reference.clamped(x - by.x, y - by.y),
        ) == 0,
        pair.metric.cost(
            pair.reference[pixel],
            pair.image.clamped(x + by.x, y + by.y),
        ) == 0,
    ]
}

pub(super) fn propose(pair: &FramePair<'_>) -> Option<Proposal> {
    let is_part = pair.bounds.area() * 2 <= pair.image.size().area();
    (is_part && !pair.metric.noisy && pair.differing.len() >= 12).then_some(())?;
    let extent = I64Vec2::new(pair.bounds.width.into(), pair.bounds.height.into());
    let reach = extent.min(I64Vec2::splat(FARTHEST.into()));
    let mut moves: Vec<I64Vec2> = (-reach.y..=reach.y)
        .flat_map(|y| (-reach.x..=reach.x).map(move |x| I64Vec2::new(x, y)))
        .collect();
    for (probes, kept) in [(32, 24), (1000, 1)] {
        let probes = spread(&pair.differing, probes);
        let misses = |by| {
            probes
                .iter()
                .flat_map(|&pixel| arrived_and_left(pair, pixel, by))
                .filter(|hit| !hit)
                .count()
        };
        moves.sort_by_cached_key(|&by| (misses(by), by.length_squared()));
        moves.truncate(kept);
    }
    // What moved changed both its old and its new place. A move as long as all that is something that vanished.
    let by = moves
        .pop()
        .filter(|by| (by.abs() + 3).cmple(extent).all())?;
    let hits = |pixel| arrived_and_left(pair, pixel, by);
    let is_balanced = [0, 1]
        .iter()
        .all(|&which| pair.share(|pixel| hits(pixel)[which]) > 0.4);
    (is_balanced && pair.share(|pixel| hits(pixel).contains(&true)) > 0.97).then(|| Proposal {
        finding: offset::finding(by.x as f64, by.y as f64, Some(pair.area())).with(
            "its pixels are unchanged at the new place, and the background stayed".to_owned(),
            Some(pair.area()),
        ),
        predicted: pair.conceding(|pixel| hits(pixel).contains(&true)),
    })
}
