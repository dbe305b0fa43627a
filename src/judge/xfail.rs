//! A case with `xfail` must fail, and fail in a way that a fix would end.

use super::GoldenCheck;
use crate::case::Case;
use crate::results::{CaseResult, Check, CheckKind, Status, Verdict};

/// Amends a result that has its checks and its plain status.
pub(super) fn apply(case: &Case, goldens: &[GoldenCheck<'_>], result: &mut CaseResult) {
    let Some(reason) = &case.about.xfail else {
        return;
    };
    let reason = &reason.0;
    result.reason = Some(reason.clone());

    // A bug that goes unnoticed is not the known failure, nor is flakiness.
    if result
        .failed_checks()
        .any(|check| matches!(check.kind, CheckKind::Bug | CheckKind::Repeat))
    {
        return;
    }
    // Nor is a golden that is missing, or that may be a picture of the fault: a fix would never match it.
    if result.fails_assertions()
        || goldens
            .iter()
            .any(|golden| golden.differs_from_right_frame(case))
    {
        result.status = Status::Xfail;
        return;
    }
    let message = if !result.fails_golden() {
        format!("expected to fail ({reason}), but every check holds; remove `xfail`")
    } else if !case.expects().is_empty() {
        format!(
            "expected to fail ({reason}), but every assertion holds; remove `xfail`, then bless it"
        )
    } else {
        // Its golden is missing, and nothing else could tell whether it still fails.
        return;
    };
    let check = Check::new(CheckKind::Xfail, Verdict::fail_overall(message));
    result.checks.push(Check {
        location: case.location_of("xfail"),
        ..check
    });
    result.status = Status::Fail;
}
