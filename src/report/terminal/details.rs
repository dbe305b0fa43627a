//! One red case in full.

use super::lines::{BAD, BOLD, NOTE, WARN, indented, labelled, problem, snippet};
use crate::base::words::{one_line, shell_path, some_of};
use crate::diagnose::Finding;
use crate::report::folder::{BUNDLE, TRIPTYCH};
use crate::results::{CaseResult, Check, Evidence, Plot, Ranges, SweepResult, Weakness};

/// Of a sweep's simplest failing point, this many settings are listed.
const MOST_SETTINGS: usize = 9;

/// Of the later frames that fail their goldens, this many are named.
const MOST_LATER_FRAMES: usize = 8;

/// Everything that is known about a red case.
pub(crate) fn details(result: &CaseResult) -> String {
    let mut text = format!("{BOLD}---- {} ----{BOLD:#}\n", one_line(&result.name));
    text += &indented(&result.description);

    if let Some(error) = &result.error {
        text += &problem("error", error);
    }
    text += &failed_checks(result);
    if let Some(sweep) = &result.sweep
        && sweep.failed > 0
    {
        text += &failed_sweep(sweep, &result.argument());
    }

    text += &findings(&result.findings);
    for weakness in &result.weaknesses {
        text += &weakness_lines(weakness);
    }
    if let Some(evidence) = &result.evidence {
        text += &evidence_lines(evidence);
    }
    text
}

/// As [`details`] gives it, without colours.
pub(crate) fn plain_details(result: &CaseResult) -> String {
    anstream::adapter::strip_str(&details(result)).to_string()
}

/// Of a sequence's goldens only the first is told in full, since the rest mostly follow from it.
fn failed_checks(result: &CaseResult) -> String {
    let mut text = String::new();
    let mut has_told_golden = false;
    let mut later_frames = Vec::new();
    for check in result.failed_checks() {
        if check.is_golden() && has_told_golden {
            later_frames.extend(&check.name);
            continue;
        }
        has_told_golden |= check.is_golden();
        text += &failed_check(check);
    }

    if !later_frames.is_empty() {
        text += &labelled(
            BAD,
            "failed golden too",
            &some_of(later_frames, MOST_LATER_FRAMES),
        );
    }
    text
}

fn failed_check(check: &Check) -> String {
    let mut label = format!("failed {}", one_line(check.kind.name()));
    if let Some(name) = &check.name {
        label += &format!(" \"{}\"", one_line(name));
    }

    let mut text = labelled(BAD, &label, &check.verdict.message);
    if let Some(location) = &check.location {
        text += &snippet(location);
    }
    if let Some(detail) = &check.verdict.detail {
        text += &indented(detail);
    }
    text
}

fn failed_sweep(sweep: &SweepResult, file: &str) -> String {
    let mut lines = vec![format!("{} of {} points fail", sweep.failed, sweep.points)];
    for ranges in &sweep.ranges {
        lines.push(failing_ranges(ranges));
    }
    lines.push(plot_text(&sweep.plot));

    let simplest = some_of(&sweep.simplest, MOST_SETTINGS);
    lines.push(format!("simplest: {simplest}"));
    let command = format!("rendercheck run {} {}", shell_path(file), sweep.reproduce);
    lines.push(format!("reproduce: {command}"));
    labelled(NOTE, "sweep", &lines.join("\n"))
}

fn failing_ranges(ranges: &Ranges) -> String {
    let mut stretches = Vec::new();
    for [first, last] in &ranges.failing {
        if first == last {
            stretches.push(first.clone());
        } else {
            stretches.push(format!("{first} to {last}"));
        }
    }

    let mut text = format!("{} fails at {}", ranges.name, stretches.join(", "));
    if ranges.more > 0 {
        text += &format!(" and {} more", ranges.more);
    }
    text
}

fn plot_text(plot: &Plot) -> String {
    let mut axes = Vec::new();
    for ([name, first, last], way) in plot.axes.iter().zip(["across", "down"]) {
        axes.push(format!("{name} from {first} to {last} {way}"));
    }
    let rows = plot.rows.join("|\n|");
    format!("# fails, . passes; {}\n|{rows}|", axes.join(", "))
}

pub(crate) fn findings(findings: &[Finding]) -> String {
    findings.iter().map(finding_lines).collect()
}

fn finding_lines(finding: &Finding) -> String {
    let summary = one_line(&finding.summary);
    let parts = [
        ("explains", &finding.share_in_words()),
        ("drawn by", &finding.draws_in_words()),
        ("evidence", &finding.evidence),
        ("usually", &finding.usually),
        ("to confirm", &finding.experiment),
    ];

    let mut text = format!("{WARN}cause{WARN:#}: {BOLD}{summary}{BOLD:#}\n");
    for (label, part) in parts {
        if !part.is_empty() {
            text += &indented(&format!("{label}: {part}"));
        }
    }
    text
}

fn weakness_lines(weakness: &Weakness) -> String {
    let mut text = labelled(BAD, weakness.kind.name(), &weakness.message);
    if let Some(location) = &weakness.location {
        text += &snippet(location);
    }
    text + &labelled(NOTE, "help", &weakness.remedy)
}

fn evidence_lines(evidence: &Evidence) -> String {
    let mut text = String::new();
    for note in &evidence.notes {
        text += &labelled(NOTE, "note", note);
    }
    if !evidence.changed_since_bless.is_empty() {
        let changes = evidence.changed_since_bless.join("\n");
        text += &labelled(NOTE, "changed since the bless", &changes);
    }

    text += &labelled(NOTE, "triptych", &evidence.triptych);
    if let Some(bundle) = bundle_path(evidence) {
        text += &labelled(NOTE, "bundle", &bundle);
    }
    text
}

/// Stored results tell of a bundle only by listing its file, which lies beside the triptych.
fn bundle_path(evidence: &Evidence) -> Option<String> {
    let has_bundle = evidence.files.iter().any(|file| file.ends_with(BUNDLE));
    if !has_bundle {
        return None;
    }
    Some(evidence.triptych.replace(TRIPTYCH, BUNDLE))
}
