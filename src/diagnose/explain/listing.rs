//! Joins findings that say the same, and puts them in order.

use crate::base::words::rounded;
use crate::diagnose::Finding;
use crate::diagnose::cause::Cause;
use crate::picture::geometry::Rect;

/// Up to this many changes of one kind are listed each by itself.
const MOST_SEPARATE: usize = 4;

/// A joined finding keeps this many of its places.
const MOST_PLACES: usize = 32;

/// Offsets within this many pixels of each other are one move.
const SAME_OFFSET: f64 = 0.15;

/// The finding that explains most comes first, and noise last.
pub(super) fn in_order(mut findings: Vec<Finding>) -> Vec<Finding> {
    sort(&mut findings);
    let findings = joined(findings, 1, is_one_fault);
    let mut findings = joined(findings, MOST_SEPARATE, is_one_kind);
    sort(&mut findings);
    for finding in &mut findings {
        finding.explained = rounded(finding.explained.clamp(0.0, 1.0), 3);
    }
    findings
}

fn sort(findings: &mut [Finding]) {
    findings.sort_by(|a, b| {
        let by_noise = a.cause.is_noise().cmp(&b.cause.is_noise());
        by_noise.then(b.explained.total_cmp(&a.explained))
    });
}

/// A mechanism that shows in several places is still one fault.
fn is_one_fault(a: &Cause, b: &Cause) -> bool {
    match (a, b) {
        (Cause::Offset { dx, dy }, Cause::Offset { dx: x, dy: y }) => {
            (dx - x).abs().max((dy - y).abs()) <= SAME_OFFSET
        }
        (Cause::Bleed { .. }, Cause::Bleed { .. })
        | (Cause::Cracks { .. }, Cause::Cracks { .. }) => true,
        (Cause::Alpha { .. } | Cause::ChannelSwap { .. } | Cause::ColorSpace { .. }, _)
        | (Cause::DoubleBlend { .. } | Cause::Srgb { .. }, _) => a == b,
        _ => false,
    }
}

fn is_one_kind(a: &Cause, b: &Cause) -> bool {
    a.repeats(b)
}

/// Groups of more than `most_separate` become one finding, led by their first.
fn joined(
    findings: Vec<Finding>,
    most_separate: usize,
    belong_together: fn(&Cause, &Cause) -> bool,
) -> Vec<Finding> {
    let mut groups: Vec<Vec<Finding>> = Vec::new();
    for finding in findings {
        let fits = |group: &&mut Vec<Finding>| {
            group[0].rect.is_some()
                && finding.rect.is_some()
                && belong_together(&group[0].cause, &finding.cause)
        };
        match groups.iter_mut().find(fits) {
            Some(group) => group.push(finding),
            None => groups.push(vec![finding]),
        }
    }

    let mut findings = Vec::new();
    for group in groups {
        if group.len() > most_separate {
            findings.push(as_one(&group));
        } else {
            findings.extend(group);
        }
    }
    findings
}

fn as_one(group: &[Finding]) -> Finding {
    let mut places: Vec<Rect> = group.iter().flat_map(Finding::regions).copied().collect();
    let mut finding = group[0].clone();
    finding.explained = group.iter().map(|finding| finding.explained).sum();
    finding.rect = places.iter().copied().reduce(Rect::union);
    finding.summary += &match places.len() - 1 {
        1 => ", and likewise in 1 more place".to_owned(),
        more => format!(", and likewise in {more} more places"),
    };
    places.truncate(MOST_PLACES);
    finding.places = places;
    finding
}
