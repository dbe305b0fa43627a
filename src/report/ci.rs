//! Results for CI services: JUnit XML, GitHub annotations and a Markdown summary.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::terminal;
use super::ticket::markdown;
use crate::base::problem::{Location, Result, problem};
use crate::base::words::{one_line, printable, some_of};
use crate::results::{CaseResult, Results, Status};

pub(crate) fn junit(results: &Results) -> Result<String> {
    // These two are the only characters that survive `printable` and that XML cannot hold.
    let clean = |text: &str| printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let test = |name: &str, mut status: TestCaseStatus, message: &str, description: &str| {
        status
            .set_message(clean(message))
            .set_description(clean(description));
        let mut test = TestCase::new(clean(name), status);
        test.set_classname("rendercheck");
        test
    };
    let mut suite = TestSuite::new("rendercheck");
    suite.add_property(("adapter", results.adapter.name.as_str()));
    for case in &results.cases {
        let red = |kind| {
            test(
                &case.name,
                TestCaseStatus::non_success(kind),
                &case.headline(),
                &terminal::plain_details(case),
            )
        };
        let mut test = match case.status {
            Status::Pass => test(&case.name, TestCaseStatus::success(), "", ""),
            Status::Skip | Status::Xfail => test(
                &case.name,
                TestCaseStatus::skipped(),
                case.reason.as_deref().unwrap_or_default(),
                "",
            ),
            Status::Fail => red(NonSuccessKind::Failure),
            Status::Error => red(NonSuccessKind::Error),
        };
        test.set_time(Duration::try_from_secs_f64(case.seconds).unwrap_or_default());
        if let Some(evidence) = &case.evidence {
            test.set_system_out(clean(&format!("[[ATTACHMENT|{}]]", evidence.triptych)));
        }
        suite.add_test_case(test);
    }
    let errors = results.errors.iter();
    suite.add_test_cases(errors.map(|error| {
        test(
            "(the run)",
            TestCaseStatus::non_success(NonSuccessKind::Error),
            &error.message,
            &error.to_string(),
        )
    }));
    let mut report = Report::new("rendercheck");
    report.add_test_suite(suite);
    report
        .to_string()
        .map_err(|error| problem!("cannot write JUnit XML: {error}"))
}

/// Workflow commands that put each red case on its line of the pull request.
pub(crate) fn annotations(results: &Results) -> String {
    let data = |text: &str| printable(text).replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let workspace = std::env::var_os("GITHUB_WORKSPACE").map(std::path::PathBuf::from);
    let annotation = |case: &CaseResult| {
        let own: Option<&Location> = case
            .error
            .as_ref()
            .and_then(|error| error.location.as_deref());
        let location = own.or_else(|| {
            case.failed_checks()
                .find_map(|check| check.location.as_ref())
        });
        let (file, line) =
            location.map_or((&case.file, 1), |location| (&location.file, location.line));
        let file = workspace.as_ref().map_or_else(
            || file.clone(),
            |workspace| {
                crate::base::paths::relative(
                    &crate::base::paths::absolute(file.as_ref()),
                    workspace,
                )
            },
        );
        let title = property(&format!("{}: {}", case.name, case.headline()));
        format!(
            "::error file={},line={line},title={title}::{}\n",
            property(&file),
            data(terminal::plain_details(case).trim_end())
        )
    };
    results
        .red()
        .take(50)
        .map(annotation)
        .chain(
            results
                .errors
                .iter()
                .map(|error| format!("::error::{}\n", data(&error.to_string()))),
        )
        .chain(
            results
                .warnings
                .iter()
                .map(|warning| format!("::warning::{}\n", data(warning))),
        )
        .collect()
}

pub(crate) fn summary(results: &Results) -> String {
    let mut text = format!(
        "## rendercheck: {}\n\nAdapter: {}\n\n",
        results.tally(),
        markdown(&format!(
            "{} ({})",
            results.adapter.name, results.adapter.description
        ))
    );
    let groups = results.groups();
    if !groups.is_empty() {
        text += "| Cases | Cause | Names |\n|---:|---|---|\n";
    }
    for (cause, cases) in groups.iter().take(100) {
        text += &format!(
            "| {} | {} | {} |\n",
            cases.len(),
            markdown(cause),
            markdown(&some_of(cases.iter().map(|case| one_line(&case.name)), 10))
        );
    }
    text.extend(
        results
            .errors
            .iter()
            .map(|error| format!("\n**Error:** {}\n", markdown(&error.to_string()))),
    );
    text.extend(
        results
            .warnings
            .iter()
            .map(|warning| format!("\n**Note:** {}\n", markdown(warning))),
    );
    text
}
