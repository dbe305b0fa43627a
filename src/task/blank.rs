//! What a result says of a case whatever the task, before any frame is judged.

use crate::base::paths;
use crate::case::suite::Suite;
use crate::case::suite::discover::{CaseFile, Vanished};
use crate::results::{CaseResult, Check, CheckKind, Status, Verdict};

/// All that a result says of a case before it is loaded.
pub(crate) fn unjudged(suite: &Suite, file: &CaseFile) -> CaseResult {
    CaseResult {
        permutation: file.label().map(str::to_owned),
        folder: suite.folder_record().map(Box::new),
        ..CaseResult::unjudged(&file.name, &file.path)
    }
}

pub(super) fn fail_as_vanished(vanished: &Vanished, result: &mut CaseResult) {
    let goldens = vanished.goldens.iter().map(|path| paths::shown(path));
    let goldens = goldens.collect::<Vec<_>>().join(", ");
    let mut verdict = Verdict::fail_overall(format!("the frame of {goldens} has vanished"));
    if let Some(stale) = &vanished.stale_frame {
        let stale = paths::shown(stale);
        verdict = verdict.with_detail(format!(
            "{stale} is left from an earlier run: the renderer did not write it this time"
        ));
    }
    if result.name.contains('@') {
        verdict = verdict.with_detail(
            "if it is a variant's golden, list that in `variants = [...]` in rendercheck.toml",
        );
    }
    result.checks.push(Check::new(CheckKind::Golden, verdict));
    result.status = Status::Fail;
    result.vanished = true;
}
