//! Findings in one line.

use super::Finding;

/// A headline names so many findings, and counts the rest.
const MOST_IN_HEADLINE: usize = 3;

/// Noise is left out, unless it is all there is.
pub(crate) fn telling(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    let is_all_noise = findings.iter().all(|finding| finding.cause.is_noise());
    findings
        .iter()
        .filter(move |finding| is_all_noise || !finding.cause.is_noise())
}

pub(crate) fn headline(findings: &[Finding]) -> String {
    let mut summaries = telling(findings).map(|finding| finding.summary.as_str());
    let first: Vec<&str> = summaries.by_ref().take(MOST_IN_HEADLINE).collect();
    let text = first.join("; ");
    match summaries.count() {
        0 => text,
        more => format!("{text}; and {more} more"),
    }
}
