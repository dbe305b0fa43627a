//! Outcomes as text in the style of cargo's. Users' text passes through [`printable`].

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::base::problem::{Location, Problem};
use crate::base::words::{self, one_line, plural, printable};
use crate::case::adapter::AdapterChoice;
use crate::diagnose::Finding;
use crate::results::{AdapterInfo, CaseResult, Check, Results, Status, SweepResult};

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const NOTE: Style = AnsiColor::Cyan.on_default().bold();
const GUTTER: Style = AnsiColor::Blue.on_default().bold();
const BOLD: Style = Style::new().bold();

/// A verb in cargo's right-aligned column, then one line of text.
pub(crate) fn status(style: Style, verb: &str, text: &str) -> String {
    format!("{style}{verb:>12}{style:#} {}\n", one_line(text))
}

/// `label: text`, with further lines indented so that none can pose as a line of ours.
pub(crate) fn labelled(style: Style, label: &str, text: &str) -> String {
    format!(
        "{style}{label}{style:#}: {}\n",
        printable(text).replace('\n', "\n    ")
    )
}

fn indented(text: &str) -> String {
    printable(text)
        .lines()
        .map(|line| format!("    {line}\n"))
        .collect()
}

fn snippet(location: &Location) -> String {
    let (number, text) = (location.line.to_string(), printable(&location.text));
    let (pad, before) = (
        " ".repeat(number.len()),
        location
            .text
            .chars()
            .take(location.column.saturating_sub(1))
            .collect::<String>(),
    );
    let marks = " ".repeat(console::measure_text_width(&printable(&before)))
        + &"^".repeat(location.width.clamp(1, 100));
    let place = one_line(&location.to_string());
    format!(
        "{pad}{GUTTER}-->{GUTTER:#} {place}\n{GUTTER}{number} |{GUTTER:#} {text}\n{pad} {GUTTER}|{GUTTER:#} {BAD}{marks}{BAD:#}\n"
    )
}

pub(crate) fn problem(level: &str, problem: &Problem) -> String {
    let help = problem
        .help
        .as_deref()
        .map(|help| labelled(NOTE, "help", help));
    labelled(BAD, level, &problem.message)
        + &problem.location.as_deref().map(snippet).unwrap_or_default()
        + &help.unwrap_or_default()
}

pub(crate) fn adapter(adapter: &AdapterInfo) -> String {
    status(
        GOOD,
        "Adapter",
        &format!("{} ({})", adapter.name, adapter.description),
    ) + &fallback(adapter)
}

pub(crate) fn fallback(adapter: &AdapterInfo) -> String {
    let warning = || {
        format!(
            "no software adapter was found, so `{}` draws instead; {}",
            adapter.name,
            AdapterChoice::Auto.install_help()
        )
    };
    if adapter.fallback {
        labelled(WARN, "warning", &warning())
    } else {
        String::new()
    }
}

pub(crate) fn case_line(outcome: &CaseResult) -> String {
    let (style, verb) = match outcome.status {
        Status::Pass => (GOOD, "PASS"),
        Status::Skip => (WARN, "SKIP"),
        Status::Xfail => (WARN, "XFAIL"),
        Status::Fail => (BAD, "FAIL"),
        Status::Error => (BAD, "ERROR"),
    };
    let remarks = outcome
        .checks
        .iter()
        .filter(|check| check.is_inexact_golden());
    let remark = match outcome.status {
        Status::Pass => remarks
            .map(|check| check.verdict.message.clone())
            .chain(
                outcome
                    .sweep
                    .iter()
                    .map(|sweep| plural(sweep.points as usize, "sweep point")),
            )
            .collect::<Vec<_>>()
            .join("; "),
        Status::Skip | Status::Xfail => outcome.reason.clone().unwrap_or_default(),
        Status::Fail | Status::Error => outcome.headline(),
    };
    status(
        style,
        verb,
        &if remark.is_empty() {
            outcome.name.clone()
        } else {
            format!("{}: {remark}", outcome.name)
        },
    ) + &remarks_of(outcome)
}

pub(crate) fn remarks_of(outcome: &CaseResult) -> String {
    let rounded = outcome
        .checks
        .iter()
        .filter(|check| check.verdict.pass)
        .filter_map(|check| check.verdict.detail.as_ref());
    remarks(
        &outcome.name,
        outcome.warnings.iter().chain(rounded),
        &outcome.log,
    )
}

pub(crate) fn remarks<'a>(
    case: &str,
    warnings: impl IntoIterator<Item = &'a String>,
    log: &[String],
) -> String {
    let mut text = String::new();
    for warning in warnings {
        text += &status(WARN, "Note", &format!("{case}: {warning}"));
    }
    for line in log {
        text += &status(NOTE, "Log", &format!("{case}: {line}"));
    }
    text
}

fn failed_check(check: &Check) -> String {
    let name = check
        .name
        .as_ref()
        .map(|name| format!(" \"{}\"", one_line(name)))
        .unwrap_or_default();
    let mut text = labelled(
        BAD,
        &format!("failed {}{name}", one_line(check.kind.name())),
        &check.verdict.message,
    );
    text.extend(check.location.as_ref().map(snippet));
    text.extend(check.verdict.detail.as_deref().map(indented));
    text
}

pub(crate) fn findings(findings: &[Finding]) -> String {
    let one = |finding: &Finding| {
        let parts = [
            ("evidence", &finding.evidence),
            ("usually", &finding.usually),
            ("to confirm", &finding.experiment),
        ];
        let lines = parts
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(label, text)| indented(&format!("{label}: {text}")));
        format!(
            "{WARN}cause{WARN:#}: {BOLD}{}{BOLD:#}\n{}",
            one_line(&finding.summary),
            lines.collect::<String>()
        )
    };
    findings.iter().map(one).collect()
}

fn sweep(sweep: &SweepResult, file: &str) -> String {
    let mut text = format!("{} of {} points fail", sweep.failed, sweep.points);
    for ranges in &sweep.ranges {
        let spelt: Vec<String> = ranges
            .failing
            .iter()
            .map(|[first, last]| {
                if first == last {
                    first.clone()
                } else {
                    format!("{first} to {last}")
                }
            })
            .collect();
        let more = if ranges.more > 0 {
            format!(" and {} more", ranges.more)
        } else {
            String::new()
        };
        let _ = write!(
            text,
            "\n{} fails at {}{more}",
            ranges.name,
            spelt.join(", ")
        );
    }
    let axes: Vec<String> = sweep
        .plot
        .axes
        .iter()
        .zip(["across", "down"])
        .map(|([name, first, last], way)| format!("{name} from {first} to {last} {way}"))
        .collect();
    let _ = write!(
        text,
        "\n# fails, . passes; {}\n|{}|",
        axes.join(", "),
        sweep.plot.rows.join("|\n|")
    );
    let _ = write!(
        text,
        "\nsimplest: {}\nreproduce: rendercheck run {} {}",
        words::some_of(&sweep.simplest, 9),
        words::shell_path(file),
        sweep.reproduce
    );
    labelled(NOTE, "sweep", &text)
}

/// Everything that is known about a red case.
pub(crate) fn details(outcome: &CaseResult) -> String {
    let mut text = format!("{BOLD}---- {} ----{BOLD:#}\n", one_line(&outcome.name));
    text.extend((!outcome.description.is_empty()).then(|| indented(&outcome.description)));
    text.extend(outcome.error.iter().map(|error| problem("error", error)));
    text.extend(outcome.failed_checks().map(failed_check));
    text.extend(
        outcome
            .sweep
            .iter()
            .filter(|found| found.failed > 0)
            .map(|found| sweep(found, &outcome.file)),
    );
    text += &findings(&outcome.findings);
    for weakness in &outcome.weaknesses {
        text += &labelled(BAD, weakness.kind.name(), &weakness.message);
        text.extend(weakness.location.as_ref().map(snippet));
        text += &labelled(NOTE, "help", &weakness.remedy);
    }
    if let Some(evidence) = &outcome.evidence {
        text.extend(
            evidence
                .notes
                .iter()
                .map(|note| labelled(NOTE, "note", note)),
        );
        if !evidence.changed_since_bless.is_empty() {
            text += &labelled(
                NOTE,
                "changed since the bless",
                &evidence.changed_since_bless.join("\n"),
            );
        }
        text += &labelled(NOTE, "triptych", &evidence.triptych);
        let bundle = evidence.triptych.replace("triptych.png", "replay.rcbundle");
        text.extend(
            evidence
                .files
                .iter()
                .any(|file| file.ends_with(".rcbundle"))
                .then(|| labelled(NOTE, "bundle", &bundle)),
        );
    }
    text
}

/// What follows the case lines: each red case in full, then the totals.
pub(crate) fn summary(results: &Results) -> String {
    const MOST_DETAILED: usize = 50;
    let mut text: String = results
        .red()
        .take(MOST_DETAILED)
        .map(|case| format!("\n{}", details(case)))
        .collect();
    let (red, groups) = (results.red().count(), results.groups());
    if red > MOST_DETAILED {
        text += &format!("\n{} more are in the report.\n", red - MOST_DETAILED);
    }
    text.extend(
        results
            .errors
            .iter()
            .map(|error| format!("\n{}", problem("error", error))),
    );
    text.push('\n');
    for (cause, cases) in groups
        .iter()
        .filter(|(cause, _)| red > 1 && !cause.is_empty())
        .take(12)
    {
        text += &status(
            BAD,
            &plural(cases.len(), "case"),
            &format!(
                "{cause} ({})",
                words::some_of(cases.iter().map(|case| &case.name), 3)
            ),
        );
    }
    text.extend(
        results
            .orphans
            .iter()
            .map(|orphan| status(WARN, "Orphan", &format!("{orphan} has no case"))),
    );
    text.extend(
        results
            .warnings
            .iter()
            .map(|warning| status(WARN, "Note", warning)),
    );
    let (style, verb) = if results.exit_code() == 0 {
        (GOOD, "Finished")
    } else {
        (BAD, "Failed")
    };
    text += &status(
        style,
        verb,
        &format!(
            "{} (adapter: {}) in {:.2}s",
            results.tally(),
            results.adapter.name,
            results.seconds
        ),
    );
    text + &fallback(&results.adapter)
}

pub(crate) fn timings(results: &Results) -> String {
    let mut text = format!(
        "\n{BOLD}{:<28}{:>8}{:>11}{:>10}{:>10}{:>10}{BOLD:#}\n",
        "scope", "count", "total ms", "min", "mean", "max"
    );
    for (path, found) in &results.timings.scopes {
        let name = "  ".repeat(path.matches('/').count()) + path.rsplit('/').next().unwrap_or(path);
        let [total, min, mean, max] = [
            found.total,
            found.min,
            found.total / found.count as f64,
            found.max,
        ]
        .map(|seconds| seconds * 1e3);
        let _ = writeln!(
            text,
            "{name:<28}{:>8}{total:>11.2}{min:>10.3}{mean:>10.3}{max:>10.3}",
            found.count
        );
    }
    let mut slowest: Vec<&CaseResult> = results.cases.iter().collect();
    slowest.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    text.extend(slowest.iter().take(5).map(|case| {
        status(
            NOTE,
            "Slowest",
            &format!("{:.2} ms {}", case.seconds * 1e3, case.name),
        )
    }));
    let memories = || {
        results
            .cases
            .iter()
            .filter_map(|case| Some((&case.name, case.memory.as_deref()?)))
    };
    if let Some((name, memory)) = memories().max_by_key(|(_, memory)| memory.peak_bytes) {
        let (pool, unaccounted) = memories().fold((0, 0), |(pool, odd), (_, memory)| {
            (
                memory.pool_bytes.max(pool),
                memory.unaccounted.abs().max(odd),
            )
        });
        let (peak, pool) = (words::bytes(memory.peak_bytes), words::bytes(pool));
        text += &status(
            NOTE,
            "Memory",
            &format!(
                "peak {peak} ({name}); {pool} pooled in a worker; {unaccounted} objects that only wgpu counts"
            ),
        );
    }
    text
}

/// As [`details`] gives it, without colours.
pub(crate) fn plain_details(outcome: &CaseResult) -> String {
    anstream::adapter::strip_str(&details(outcome)).to_string()
}
