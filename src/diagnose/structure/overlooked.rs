//! Adds the structures that a diagnosis took for noise to its findings.

use super::{blots, lines, marks, moves, runs, smoothing, strays, tone};
use crate::diagnose::Finding;
use crate::diagnose::measure::{Fidelity, FramePair, Region, around, contains};
use crate::picture::geometry::Rect;

/// Some pixels that have a structure, and what is said of them.
pub(super) struct Structure {
    pub region: Region,
    pub finding: Finding,
}

/// Gives the structures among these pixels.
type Search = fn(&FramePair<'_>, &Region) -> Vec<Structure>;

/// Each gets the pixels that those before it left.
const SEARCHES: [Search; 8] = [
    moves::find_beyond_rounding,
    moves::find,
    tone::find,
    smoothing::find,
    lines::find,
    marks::find,
    runs::find,
    blots::find,
];

/// `findings` are those of `pair`.
pub(crate) fn add_overlooked(findings: &mut Vec<Finding>, pair: &FramePair<'_>) {
    strays::take_for_coverage(findings, pair);
    let named = findings.iter().filter(|finding| !finding.cause.is_noise());
    let Some(named): Option<Vec<Rect>> = named.map(|finding| finding.rect).collect() else {
        // The whole frame has a fault.
        return;
    };

    let exact = FramePair::new(pair.image, pair.reference, Fidelity::ToTheLevel, pair.hints);
    let is_named = |point| named.iter().any(|&area| contains(area, point));
    let open = exact.changed.only(&exact, |point| !is_named(point));

    let mut overlooked = Vec::new();
    for Structure { region, finding } in structures_in(&exact, open) {
        overlooked.push(Finding {
            explained: region.weight / exact.changed.weight,
            ..finding
        });
    }
    take_from_noise(findings, &overlooked);
    findings.extend(overlooked);
}

fn structures_in(pair: &FramePair<'_>, mut open: Region) -> Vec<Structure> {
    let mut structures = Vec::new();
    for search in SEARCHES {
        let found = search(pair, &open);
        if !found.is_empty() {
            let taken = Region::union(pair, found.iter().map(|structure| &structure.region));
            open = open.only(pair, |point| !around(point, 1).any(|near| taken.has(near)));
        }
        structures.extend(found);
    }
    structures
}

/// Noise that lies wholly in a structure was none, and the rest is a smaller share of the difference.
fn take_from_noise(findings: &mut Vec<Finding>, overlooked: &[Finding]) {
    let areas = overlooked.iter().filter_map(|finding| finding.rect);
    let is_taken = |rect: Rect| areas.clone().any(|area| area.intersection(rect) == rect);
    findings.retain(|finding| !(finding.cause.is_noise() && finding.rect.is_some_and(is_taken)));

    let taken: f64 = overlooked.iter().map(|finding| finding.explained).sum();
    for finding in findings {
        if finding.cause.is_noise() {
            finding.explained *= 1.0 - taken;
        }
    }
}
