//! Results as GitHub's workflow commands.

use std::cmp::Reverse;
use std::env;
use std::path::{Path, PathBuf};

use crate::base::paths;
use crate::base::problem::Location;
use crate::base::words::printable;
use crate::report::terminal;
use crate::results::{CaseResult, Results};

/// Red cases beyond these get no annotation.
const MOST_ANNOTATED: usize = 50;

/// Workflow commands that put each red case on its line of the pull request.
pub(crate) fn annotations(results: &Results) -> String {
    let workspace = env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);

    let mut text = String::new();
    // GitHub shows the first ten errors, so what could not be checked comes before what failed.
    for error in &results.errors {
        text += &format!("::error::{}\n", escaped_data(&error.to_string()));
    }
    let mut red: Vec<&CaseResult> = results.red().collect();
    red.sort_by_key(|case| Reverse(case.status));
    for case in red.iter().take(MOST_ANNOTATED) {
        text += &annotation(case, workspace.as_deref());
    }
    for warning in &results.warnings {
        text += &format!("::warning::{}\n", escaped_data(warning));
    }
    text
}

fn annotation(case: &CaseResult, workspace: Option<&Path>) -> String {
    let location = location_of(case);
    let line = location.map_or(1, |location| location.line);
    let file = location.map_or(&case.file, |location| &location.file);
    // GitHub looks for the file from the root of the checkout, wherever the run was started.
    let file = match workspace {
        Some(workspace) => paths::relative(&paths::absolute(Path::new(file)), workspace),
        None => file.clone(),
    };

    let file = escaped_property(&file);
    let title = escaped_property(&format!("{}: {}", case.name, case.headline()));
    let details = escaped_data(terminal::plain_details(case).trim_end());
    format!("::error file={file},line={line},title={title}::{details}\n")
}

/// That of the case's error, or else that of its first failed check which has one.
fn location_of(case: &CaseResult) -> Option<&Location> {
    if let Some(error) = &case.error
        && let Some(location) = error.location.as_deref()
    {
        return Some(location);
    }
    case.failed_checks()
        .find_map(|check| check.location.as_ref())
}

/// A command ends with its line.
fn escaped_data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

/// A property also ends at a comma, and the last of them at `::`.
fn escaped_property(text: &str) -> String {
    escaped_data(text).replace(':', "%3A").replace(',', "%2C")
}
