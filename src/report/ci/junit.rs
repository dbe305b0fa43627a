//! Results as JUnit XML.

use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::base::problem::{Result, problem};
use crate::base::words::printable;
use crate::report::terminal;
use crate::results::{CaseResult, Results, Status};

/// The name of the report, of its one suite, and of every test's class.
const NAME: &str = "rendercheck";

pub(crate) fn junit(results: &Results) -> Result<String> {
    let mut suite = TestSuite::new(NAME);
    suite.add_property(("adapter", results.adapter.name.as_str()));
    for case in &results.cases {
        suite.add_test_case(test_of_case(case));
    }
    for error in &results.errors {
        let status = TestCaseStatus::non_success(NonSuccessKind::Error);
        let status = explained(status, &error.message, &error.to_string());
        suite.add_test_case(named_test("(the run)", status));
    }

    let mut report = Report::new(NAME);
    report.add_test_suite(suite);
    report
        .to_string()
        .map_err(|error| problem!("cannot write JUnit XML: {error}"))
}

fn test_of_case(case: &CaseResult) -> TestCase {
    let mut test = named_test(&case.name, status_of(case));
    test.set_time(Duration::try_from_secs_f64(case.seconds).unwrap_or_default());
    if let Some(evidence) = &case.evidence {
        let attachment = format!("[[ATTACHMENT|{}]]", evidence.triptych);
        test.set_system_out(xml_safe(&attachment));
    }
    test
}

fn named_test(name: &str, status: TestCaseStatus) -> TestCase {
    let mut test = TestCase::new(xml_safe(name), status);
    test.set_classname(NAME);
    test
}

fn status_of(case: &CaseResult) -> TestCaseStatus {
    match case.status {
        Status::Pass => TestCaseStatus::success(),
        Status::Skip | Status::Xfail => {
            let reason = case.reason.as_deref().unwrap_or_default();
            explained(TestCaseStatus::skipped(), reason, "")
        }
        Status::Fail => red_status(case, NonSuccessKind::Failure),
        Status::Error => red_status(case, NonSuccessKind::Error),
    }
}

fn red_status(case: &CaseResult, kind: NonSuccessKind) -> TestCaseStatus {
    let status = TestCaseStatus::non_success(kind);
    explained(status, &case.headline(), &terminal::plain_details(case))
}

fn explained(mut status: TestCaseStatus, message: &str, description: &str) -> TestCaseStatus {
    status.set_message(xml_safe(message));
    status.set_description(xml_safe(description));
    status
}

fn xml_safe(text: &str) -> String {
    // These two are the only characters that survive `printable` and that XML cannot hold.
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
