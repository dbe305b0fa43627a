//! Real workers on a real driver, with faults planted in them.

use std::num::NonZeroUsize;

use super::Pool;
use crate::case::suite::Suite;
use crate::case::suite::discover::CaseFile;
use crate::results::{CaseResult, CheckKind, Status};
use crate::task::{RunRequest, Setup};

const CASE: &str = r#"
    size = [4, 4]
    golden = "off"
    draw = [{ kind = "rect", rect = [0, 0, 4, 4], color = "red" }]
    expect = [{ kind = "fill", color = "red" }]
"#;

/// The case with this name, run on a real driver among others that must all pass.
fn run_among_others(name: &str) -> CaseResult {
    let folder = tempfile::tempdir().unwrap();
    let suite = Suite::open(folder.path()).unwrap();
    std::fs::create_dir(&suite.cases).unwrap();
    let mut cases = Vec::new();
    for name in ["a", "b", name, "c", "d", "e", "f", "g"] {
        let path = suite.cases.join(format!("{name}.toml"));
        std::fs::write(&path, CASE).unwrap();
        cases.push(CaseFile::written(name.to_owned(), path));
    }

    let mut pool = Pool::new(Some(NonZeroUsize::MIN));
    pool.worker_arguments = vec![
        "--exact".into(),
        "worker::tests::a_fault_costs_one_case".into(),
    ];
    let mut results = pool
        .check(
            RunRequest::default(),
            &suite,
            &cases,
            &Setup::default(),
            &(),
        )
        .results;

    let planted = results.cases.remove(2);
    assert_eq!(planted.name, name);
    assert_eq!(results.count(Status::Pass), 7, "{:#?}", results.cases);
    planted
}

#[test]
fn a_fault_costs_one_case() {
    // The workers are this very test, started again.
    crate::worker::serve_if_asked();

    let leaked = run_among_others("planted-leak");
    assert_eq!(leaked.status, Status::Fail, "{leaked:#?}");
    let check = leaked.failed_checks().next().unwrap();
    assert_eq!(check.kind, CheckKind::Leak);
    assert_eq!(
        check.verdict.message,
        "64 B outlived the case: planted leak"
    );

    let lost = run_among_others("planted-lost-device")
        .error
        .unwrap()
        .to_string();
    assert!(lost.contains("device was lost"), "{lost}");

    let crashed = run_among_others("planted-crash").error.unwrap().to_string();
    assert!(
        crashed.contains("crashed") && crashed.contains("whether the driver is at fault"),
        "{crashed}"
    );

    let panicked = run_among_others("planted-panic").error.unwrap().to_string();
    assert!(
        panicked.starts_with("rendercheck itself is at fault"),
        "{panicked}"
    );
    assert!(
        panicked.contains("planted.rs") && !panicked.contains("--adapter"),
        "{panicked}"
    );
}
