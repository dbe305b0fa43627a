//! What is known of the scene: which mechanisms it rules out, and which draws are at fault.

use crate::base::words::some_of;
use crate::diagnose::cause::Cause;
use crate::diagnose::causes::Explanation;
use crate::diagnose::describe::{Description, Recoloring};
use crate::diagnose::measure::{FramePair, Region, contains, points_in, spread};
use crate::diagnose::{ChangeKind, Finding, SceneChange};
use crate::picture::geometry::Pixel;

/// A summary lists so many changes of the scene, and the evidence so many.
const MOST_IN_SUMMARY: usize = 2;
const MOST_LISTED: usize = 4;

/// With no change to go by, the scene is asked what covers this many of the wrong pixels.
const PROBES: usize = 8;

/// A prediction that removes this share of a difference is no chance likeness.
const CLOSE_FIT: f32 = 0.95;

fn changes_at<'a>(finding: &Finding, pair: &FramePair<'a>) -> Vec<&'a SceneChange> {
    pair.hints
        .changes_in(finding.rect.unwrap_or(pair.changed.bounds))
}

/// Whether the scene has changed there, and only in ways that cannot have this effect.
pub(super) fn rules_out(finding: &Finding, pair: &FramePair<'_>) -> bool {
    let changes = changes_at(finding, pair);
    if changes.is_empty() {
        return false;
    }
    let count = |kind: ChangeKind| changes.iter().filter(|change| change.kind == kind).count();
    let has = |kind: ChangeKind| count(kind) > 0;
    if has(ChangeKind::Other) {
        return false;
    }

    let is_possible = match finding.cause {
        // One colour that was edited is just that, whatever curve happens to lead to the new one.
        Cause::ChannelSwap { .. } | Cause::ColorSpace { .. } | Cause::Srgb { .. } => {
            count(ChangeKind::Color) > 1
        }
        Cause::Alpha { .. } => has(ChangeKind::Color) || has(ChangeKind::Geometry),
        Cause::Seam(_) | Cause::Cracks { .. } => {
            has(ChangeKind::Geometry) || has(ChangeKind::Scissor) || has(ChangeKind::Removed)
        }
        Cause::DoubleBlend { .. } => {
            has(ChangeKind::Geometry) || has(ChangeKind::Scissor) || has(ChangeKind::Added)
        }
        _ => has(ChangeKind::Geometry),
    };
    !is_possible
}

/// Some turn about some pivot roughly fits any shape that has moved, so with no vertex moved it must fit closely.
pub(super) fn is_unfounded_turn(explanation: &Explanation, pair: &FramePair<'_>) -> bool {
    let changes = changes_at(&explanation.finding, pair);
    matches!(explanation.finding.cause, Cause::Rotation { .. })
        && explanation.removed < CLOSE_FIT
        && !changes.is_empty()
        && changes
            .iter()
            .all(|change| change.kind != ChangeKind::Geometry)
}

/// Where the scene changed in one way only, that says more than the looks of the pixels do.
pub(super) fn corrected(
    description: Description,
    pair: &FramePair<'_>,
    region: &Region,
) -> Description {
    let changes = pair.hints.changes_in(region.bounds);
    let Some(first) = changes.first() else {
        return description;
    };
    if changes.iter().any(|change| change.kind != first.kind) {
        return description;
    }
    match first.kind {
        ChangeKind::Added => Description::Added,
        ChangeKind::Removed => Description::Removed,
        ChangeKind::Order => Description::Order,
        ChangeKind::Color => Description::Recolored(Recoloring::of(pair, region)),
        ChangeKind::Scissor | ChangeKind::Geometry | ChangeKind::Other => description,
    }
}

/// A change of the scene is told in one summary only, since a headline joins them all.
pub(super) fn name_draws(findings: &mut [Finding], pair: &FramePair<'_>) {
    let mut told: Vec<&SceneChange> = Vec::new();
    for finding in findings {
        let changes = most_telling(changes_at(finding, pair), finding, pair);
        if changes.is_empty() {
            if !finding.cause.is_noise() && finding.rect.is_some() {
                finding.draws = covering_draws(finding, pair);
            }
            continue;
        }

        name_changed_draws(finding, &changes);
        let is_told =
            |change: &&SceneChange| told.iter().any(|&earlier| std::ptr::eq(earlier, *change));
        match summary_with(finding, &changes) {
            Some(summary) if !changes.iter().all(is_told) => {
                finding.summary = summary;
                told.extend(changes);
            }
            _ => list_in_evidence(finding, &changes),
        }
    }
}

fn name_changed_draws(finding: &mut Finding, changes: &[&SceneChange]) {
    for name in changes.iter().filter_map(|change| change.draw.clone()) {
        if !finding.draws.contains(&name) {
            finding.draws.push(name);
        }
    }
    finding.target = changes.iter().find_map(|change| change.target.clone());
    if is_of_one_draw(changes) && !changes[0].is_of_dispatch {
        finding.summary = with_subject(finding, changes[0]);
    }
}

fn is_of_one_draw(changes: &[&SceneChange]) -> bool {
    changes.iter().all(|change| change.draw == changes[0].draw)
}

/// `None` if the changes are too various for a summary.
fn summary_with(finding: &Finding, changes: &[&SceneChange]) -> Option<String> {
    let seen = &finding.summary;
    if is_of_one_draw(changes) {
        let texts = changes.iter().map(|change| change.text.as_str());
        let changed = some_of(texts, MOST_IN_SUMMARY);
        return Some(format!("{}: {changed}", without_repeat(seen, &changed)));
    }

    let text = &changes[0].text;
    let is_alike = changes.iter().all(|change| change.text == *text);
    is_alike.then(|| format!("{seen}; for each of {} draws, {text}", changes.len()))
}

fn list_in_evidence(finding: &mut Finding, changes: &[&SceneChange]) {
    let listed = changes.iter().map(|change| match &change.draw {
        Some(draw) => format!("`{draw}`: {}", change.text),
        None => change.text.clone(),
    });
    finding.add_evidence(&format!(
        "the scene has changed ({})",
        some_of(listed, MOST_LISTED)
    ));
}

/// A change that can have touched only pixels that are right is not at fault, though its bounds overlap.
fn most_telling<'a>(
    mut changes: Vec<&'a SceneChange>,
    finding: &Finding,
    pair: &FramePair<'_>,
) -> Vec<&'a SceneChange> {
    if pair.changed.is_empty() {
        return changes;
    }
    let area = finding.rect.unwrap_or(pair.changed.bounds);
    changes.retain(|change| {
        let mut points = points_in(change.reach.intersection(area));
        points.any(|point| pair.differs(point))
    });
    changes
}

/// The summary, with the draw's name in the place of "a part".
fn with_subject(finding: &Finding, change: &SceneChange) -> String {
    let Some(draw) = &change.draw else {
        return finding.summary.clone();
    };
    let mut subjects = vec!["a part ".to_owned(), "something ".to_owned()];
    subjects.extend(
        finding
            .regions()
            .first()
            .map(|rect| format!("the part {rect} ")),
    );
    let mut predicates = subjects
        .iter()
        .filter_map(|subject| finding.summary.strip_prefix(subject));
    match predicates.next() {
        Some(predicate) => format!("`{draw}` {predicate}"),
        None => format!("{}, in `{draw}`", finding.summary),
    }
}

/// What is `seen`, without its "from … to …" if the scene's change gives the same values.
fn without_repeat<'a>(seen: &'a str, changed: &str) -> &'a str {
    match seen.split_once(" from ") {
        Some((start, values)) if changed.ends_with(values) => start,
        _ => seen,
    }
}

fn covering_draws(finding: &Finding, pair: &FramePair<'_>) -> Vec<String> {
    let (Some(scene), Some(rect)) = (&pair.hints.scene, finding.rect) else {
        return Vec::new();
    };
    let mut inside = pair.changed.points.clone();
    inside.retain(|&point| contains(rect, point));

    let mut draws = Vec::new();
    for point in spread(&inside, PROBES) {
        if let Some(draw) = scene.draw_at(Pixel::new(point.x as u32, point.y as u32))
            && !draws.contains(&draw)
        {
            draws.push(draw);
        }
    }
    draws
}
