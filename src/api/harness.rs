//! A suite's cases as the tests of a test target.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;
use std::sync::{Arc, Once};

use libtest_mimic::{Arguments, Completion, Failed, Trial};

use super::environment::{self, Environment};
use super::error::{self, Error};
use crate::base::problem::{Problem, problem};
use crate::base::{paths, words};
use crate::case::suite::Suite;
use crate::case::suite::discover::{self, AskedFolder, CaseFile};
use crate::report::terminal;
use crate::results::{Results, Status};
use crate::task::{BlessRequest, RunRequest, Setup, SuiteTask};
use crate::worker::{self, Pool, Request};

static FALLBACK_NOTE: Once = Once::new();

thread_local! {
    /// The test runner has a thread for each core, so each thread needs but one worker.
    static POOL: RefCell<Pool> = RefCell::new(Pool::new(Some(NonZeroUsize::MIN)));
}

/// Runs each case below `path` as a test of its own, under `cargo test` or cargo-nextest.
///
/// Call it first thing in the `main` of a test target that has `harness = false`: the test binary
/// is started again as the worker that draws.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     rendercheck::harness("cases")
/// }
/// ```
pub fn harness(path: impl AsRef<Path>) -> ExitCode {
    worker::serve_if_asked();
    let trials = trials_in(path.as_ref());
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trials_in(path: &Path) -> Vec<Trial> {
    let mut found = discover::discover(&[path.to_owned()]);
    if found.suites.is_empty() && found.folders.is_empty() && found.problems.is_empty() {
        found
            .problems
            .push(problem!("there is no case in {}", path.display()));
    }
    for warning in &found.warnings {
        error::note(&terminal::status(terminal::WARN, "Note", warning));
    }

    let mut trials = Vec::new();
    // Each is a test that fails, so that a case which was not found is not simply absent.
    for (number, problem) in (1..).zip(found.problems) {
        let name = format!("finding cases ({number})");
        trials.push(Trial::test(name, move || {
            Err(Error::unchecked(problem).into())
        }));
    }
    for (suite, files) in found.suites {
        let suite = Arc::new(suite);
        for file in files {
            let suite = suite.clone();
            trials.push(Trial::ignorable_test(
                words::one_line(&file.name),
                move || run_case(&suite, file),
            ));
        }
    }
    // One test for all its frames: which there are is known only once its renderer has run.
    for asked in found.folders {
        let name = format!("frames of {}", paths::shown(&asked.suite.golden));
        trials.push(Trial::test(words::one_line(&name), move || {
            run_folder(asked)
        }));
    }
    trials
}

fn run_folder(mut asked: AskedFolder) -> Result<(), Failed> {
    asked.suite = environment::with_variant(asked.suite).map_err(Error::unchecked)?;
    let before = worker::fill_folder(&asked.suite, &Setup::default()).map_err(Error::unchecked)?;
    let listed = discover::list_frames(&asked, &before);

    let mut results = run_or_bless(&asked.suite, &listed.cases).map_err(Error::unchecked)?;
    results.errors.extend(listed.problems);
    results.warnings.extend(listed.warnings);
    error::require_all_green(&results)?;
    Ok(())
}

fn run_or_bless(suite: &Suite, files: &[CaseFile]) -> Result<Results, Problem> {
    let suite = environment::with_variant(suite.clone())?;
    let Environment { setup, blessing } = Environment::read()?;
    let results = match blessing {
        Some(terms) => perform(
            BlessRequest {
                terms,
                ..BlessRequest::default()
            },
            &suite,
            files,
            &setup,
        ),
        None => perform(RunRequest::default(), &suite, files, &setup),
    };
    if results.adapter.fallback {
        FALLBACK_NOTE.call_once(|| error::note(&terminal::fallback(&results.adapter)));
    }
    Ok(results)
}

fn run_case(suite: &Suite, file: CaseFile) -> Result<Completion, Failed> {
    let mut results = run_or_bless(suite, &[file]).map_err(Error::unchecked)?;
    let result = results.cases.remove(0);
    error::require_green(&result)?;
    if result.status == Status::Skip {
        let reason = result.reason.unwrap_or_default();
        return Ok(Completion::ignored_with(words::one_line(&reason)));
    }
    Ok(Completion::Completed)
}

fn perform(
    task: impl SuiteTask + Into<Request>,
    suite: &Suite,
    files: &[CaseFile],
    setup: &Setup,
) -> Results {
    POOL.with_borrow_mut(|pool| pool.check(task, suite, files, setup, &()).results)
}
