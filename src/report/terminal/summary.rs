//! What is said when a run is over.

use super::details::details;
use super::lines::{BAD, GOOD, WARN, indented, problem, status};
use super::progress::fallback;
use crate::base::words::{plural, some_of};
use crate::results::{Group, Results};

/// Red cases beyond these are left to the report.
const MOST_DETAILED: usize = 50;
/// Cases are counted by cause, the commonest first, for this many causes.
const MOST_CAUSES: usize = 12;
const MOST_NAMES_OF_CAUSE: usize = 3;

/// What follows the case lines: each red case in full, then the totals.
pub(crate) fn summary(results: &Results) -> String {
    let red = results.red().count();

    let mut text = String::new();
    for case in results.red().take(MOST_DETAILED) {
        text.push('\n');
        text += &details(case);
    }
    if red > MOST_DETAILED {
        text += &format!("\n{} more are in the report.\n", red - MOST_DETAILED);
    }
    for error in &results.errors {
        text.push('\n');
        text += &problem("error", error);
    }

    text.push('\n');
    if red > 1 {
        text += &cases_by_cause(results);
    }
    for orphan in &results.orphans {
        text += &status(WARN, "Orphan", &format!("{orphan} has no case"));
    }
    for warning in &results.warnings {
        // It may end in a program's last output.
        let (first_line, rest) = warning.split_once('\n').unwrap_or((warning, ""));
        text += &status(WARN, "Note", first_line);
        text += &indented(rest);
    }
    text + &totals(results) + &fallback(&results.adapter)
}

fn cases_by_cause(results: &Results) -> String {
    let groups = results.groups();
    let with_a_cause = groups.iter().filter(|group| !group.title.is_empty());

    let mut text = String::new();
    for Group { title, cases, .. } in with_a_cause.take(MOST_CAUSES) {
        let count = plural(cases.len(), "case");
        let names = some_of(cases.iter().map(|case| &case.name), MOST_NAMES_OF_CAUSE);
        text += &status(BAD, &count, &format!("{title} ({names})"));
    }
    text
}

fn totals(results: &Results) -> String {
    let text = format!(
        "{} (adapter: {}) in {:.2}s",
        results.tally(),
        results.adapter.name,
        results.seconds
    );
    if results.exit_code() == 0 {
        status(GOOD, "Finished", &text)
    } else {
        status(BAD, "Failed", &text)
    }
}
