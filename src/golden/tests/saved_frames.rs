//! Accepting the frames that an earlier run saved.

use super::fixture::{
    CASE_FILE, CASE_NAME, CASE_TEXT, ScratchSuite, expect_accepted, expect_error, forced, plain,
    sound_result,
};
use crate::golden::accept::{Accepted, Refusal, Terms};
use crate::golden::saved;
use crate::picture::Frame;
use crate::results::{CaseResult, PendingFrame, Results};

const OLD: u8 = 10;
const SAVED: u8 = 20;
const OTHER: u8 = 30;

/// A suite with the golden `a`, and the report of a run whose frame differed from it.
struct SavedRun {
    scratch: ScratchSuite,
    result: CaseResult,
}

impl SavedRun {
    fn new() -> Self {
        let mut run = Self {
            scratch: ScratchSuite::new(),
            result: sound_result(),
        };
        run.scratch.bless("a", plain(OLD));
        run.save_frame_for("a");
        run
    }

    fn save_frame_for(&mut self, golden: &str) {
        let frame = plain(SAVED);
        let file = format!("{golden}.png");
        let in_reports = format!("reports/{file}");
        self.scratch.write_picture(&in_reports, &frame);

        self.result.pending.push(PendingFrame {
            golden: golden.to_owned(),
            file,
            replaces: self.scratch.picture(golden).as_ref().map(Frame::digest),
            sidecar: self.scratch.sidecar(&frame),
            triptych: None,
            removes: false,
        });
    }

    fn accept(&self, terms: &Terms) -> Result<Accepted, Refusal> {
        let suite = &self.scratch.suite;
        saved::accept(suite, &suite.reports, &self.result, terms)
    }

    fn is_accepted(&self) -> bool {
        saved::is_accepted(&self.scratch.suite, CASE_NAME, &self.result.pending[0])
    }

    #[track_caller]
    fn expect_refused(&self, terms: &Terms, words: &str) {
        let before = self.scratch.snapshot();
        expect_error(self.accept(terms), words);
        assert_eq!(self.scratch.snapshot(), before);
    }

    #[track_caller]
    fn expect_written(&self, terms: &Terms) {
        let accepted = expect_accepted(self.accept(terms));
        assert_eq!(accepted.blessed.len(), self.result.pending.len());
        for pending in &self.result.pending {
            assert_eq!(self.scratch.picture(&pending.golden), Some(plain(SAVED)));
        }
    }
}

#[test]
fn a_fresh_frame_is_accepted_once() {
    let run = SavedRun::new();
    assert!(!run.is_accepted());
    run.expect_written(&Terms::default());
    assert!(run.is_accepted());

    let again = expect_accepted(run.accept(&Terms::default()));
    assert!(again.blessed.is_empty());
}

#[test]
fn a_frame_replaced_in_the_reports_is_refused_even_with_force() {
    let run = SavedRun::new();
    run.scratch.write_picture("reports/a.png", &plain(OTHER));
    for terms in [Terms::default(), forced()] {
        run.expect_refused(&terms, "stale: its frame in the reports");
    }
}

#[test]
fn a_golden_that_has_changed_since_takes_force() {
    let run = SavedRun::new();
    run.scratch.bless("a", plain(OTHER));
    run.expect_refused(&Terms::default(), "stale: its golden has changed");
    run.expect_written(&forced());
}

#[test]
fn a_golden_that_has_gone_since_takes_force() {
    let run = SavedRun::new();
    std::fs::remove_file(run.scratch.path("golden/a.png")).unwrap();
    run.expect_refused(&Terms::default(), "stale: its golden has changed");
    run.expect_written(&forced());
}

#[test]
fn a_case_that_was_edited_since_takes_force() {
    let run = SavedRun::new();
    run.scratch.write(CASE_FILE, "size = [8, 8]\n");
    run.expect_refused(&Terms::default(), "stale: cases/a.toml has changed");
    run.expect_written(&forced());
}

#[test]
fn other_line_ends_make_nothing_stale() {
    let run = SavedRun::new();
    let text = CASE_TEXT.replace('\n', "\r\n");
    run.scratch.write(CASE_FILE, text);
    run.expect_written(&Terms::default());
}

#[test]
fn an_input_that_is_not_here_makes_nothing_stale() {
    let mut run = SavedRun::new();
    let inputs = &mut run.result.pending[0].sidecar.inputs;
    inputs.insert("generated.png".to_owned(), "0".repeat(32));
    run.expect_written(&Terms::default());
}

#[test]
fn one_stale_frame_stops_the_others_of_its_case() {
    let mut run = SavedRun::new();
    run.save_frame_for("a@frame-0");
    run.scratch.bless("a@frame-0", plain(OTHER));
    run.expect_refused(&Terms::default(), "stale: its golden has changed");
    run.expect_written(&forced());
}

#[test]
fn the_frame_of_an_overridden_case_is_refused_even_with_force() {
    let mut run = SavedRun::new();
    run.result.overridden = true;
    assert!(matches!(run.accept(&forced()), Err(Refusal::Overridden)));
    assert_eq!(run.scratch.picture("a"), Some(plain(OLD)));
}

#[test]
fn a_frame_needs_a_case_that_exists_and_a_golden_of_that_case() {
    let without_case = SavedRun::new();
    std::fs::remove_file(without_case.scratch.path(CASE_FILE)).unwrap();
    without_case.expect_refused(&forced(), "no such case");

    let mut misnamed = SavedRun::new();
    misnamed.result.pending[0].golden = "b".to_owned();
    misnamed.expect_refused(&forced(), "no such case");
}

#[test]
fn the_report_of_another_suite_takes_force() {
    let scratch = ScratchSuite::new();
    // This makes the suite's root the top of a repository.
    std::fs::create_dir(scratch.path(".git")).unwrap();
    let suite = &scratch.suite;
    let mut results = Results {
        suite: Some("./".to_owned()),
        ..Results::default()
    };
    assert!(saved::check_suite(suite, &results, &Terms::default()).is_ok());

    results.suite = Some("./other".to_owned());
    let problem = saved::check_suite(suite, &results, &Terms::default()).unwrap_err();
    assert!(problem.message.contains("the suite in ./other"));
    assert!(saved::check_suite(suite, &results, &forced()).is_ok());
}
