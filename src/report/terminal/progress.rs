//! What is said as a run goes: the adapter, and a line for each case.

use super::lines::{BAD, GOOD, NOTE, WARN, labelled, status};
use crate::base::words::plural;
use crate::case::adapter::AdapterChoice;
use crate::results::{AdapterInfo, CaseResult, Status};

pub(crate) fn adapter(adapter: &AdapterInfo) -> String {
    let described = format!("{} ({})", adapter.name, adapter.description);
    status(GOOD, "Adapter", &described) + &fallback(adapter)
}

/// A warning if the adapter stands in for a software one, and otherwise nothing.
pub(crate) fn fallback(adapter: &AdapterInfo) -> String {
    if !adapter.fallback {
        return String::new();
    }
    let warning = format!(
        "no software adapter was found, so `{}` draws instead; {}",
        adapter.name,
        AdapterChoice::Auto.install_help()
    );
    labelled(WARN, "warning", &warning)
}

pub(crate) fn case_line(result: &CaseResult) -> String {
    let remark = match result.status {
        Status::Pass => how_it_passed(result),
        Status::Skip | Status::Xfail => result.reason.clone().unwrap_or_default(),
        Status::Fail | Status::Error => placed_headline(result),
    };
    let mut text = result.name.clone();
    if !remark.is_empty() {
        text += &format!(": {remark}");
    }

    let line = match result.status {
        Status::Pass => status(GOOD, "PASS", &text),
        Status::Skip => status(WARN, "SKIP", &text),
        Status::Xfail => status(WARN, "XFAIL", &text),
        Status::Fail => status(BAD, "FAIL", &text),
        Status::Error => status(BAD, "ERROR", &text),
    };
    line + &remarks_of(result)
}

/// With the frame or the sweep point, where the case has several.
fn placed_headline(result: &CaseResult) -> String {
    match &result.evidence {
        Some(evidence) if !evidence.moment.is_empty() => {
            format!("{} (at {})", result.headline(), evidence.moment)
        }
        _ => result.headline(),
    }
}

/// What a golden forgave, and how many points were swept. Empty for a plain pass.
fn how_it_passed(result: &CaseResult) -> String {
    let mut parts = Vec::new();
    for check in &result.checks {
        if check.is_inexact_golden() {
            parts.push(check.verdict.message.clone());
        }
    }
    if let Some(sweep) = &result.sweep {
        parts.push(plural(sweep.points as usize, "sweep point"));
    }
    parts.join("; ")
}

/// The case's warnings, what its passing checks have to add, and its log.
pub(crate) fn remarks_of(result: &CaseResult) -> String {
    let details_of_passes = result
        .checks
        .iter()
        .filter(|check| check.verdict.pass)
        .filter_map(|check| check.verdict.detail.as_ref());
    let notes = result.warnings.iter().chain(details_of_passes);
    remarks(&result.name, notes, &result.log)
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
