//! Runs a suite's cases with a progress bar, and prints each as it ends.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::printer::Printer;
use crate::base::paths;
use crate::base::words::plural;
use crate::case::suite::Suite;
use crate::case::suite::discover::CaseFile;
use crate::report::terminal::{self, BAD, GOOD};
use crate::results::{AdapterInfo, CaseResult};
use crate::task::{Setup, SuiteTask};
use crate::worker::{Onlooker, Pool, Request, SuiteReply};

/// Lines that come sooner than this after the last write wait for the next.
/// A write for each would cost more than drawing the case.
const TIME_BETWEEN_WRITES: Duration = Duration::from_millis(50);

const BAR_TEMPLATE: &str = "{prefix:>12.cyan.bold} [{bar:30}] {pos}/{len}";

/// Some cases of one suite, and how to tell of them.
pub(crate) struct SuiteRun<'a> {
    pub suite: &'a Suite,
    pub cases: &'a [CaseFile],
    pub setup: &'a Setup,
    /// What is being done, such as "Checking".
    pub verb: &'static str,
    /// What to print of a case that has ended.
    pub describe: &'a dyn Fn(&CaseResult) -> String,
    pub printer: Printer,
}

impl SuiteRun<'_> {
    pub(crate) fn perform<T>(&self, task: T, pool: &mut Pool) -> SuiteReply<T::Detail>
    where
        T: SuiteTask + Into<Request>,
    {
        let count = plural(self.cases.len(), "case");
        let root = paths::shown(&self.suite.root);
        self.printer
            .status(GOOD, self.verb, &format!("{count} in {root}"));

        let ticker = RefCell::new(Ticker::start(self));
        let mut reply = pool.check(task, self.suite, self.cases, self.setup, &ticker);
        ticker.into_inner().finish();
        // The next round of `--watch` must not be drawn by an engine that has old modules loaded.
        reply.results.warnings.extend(pool.dismiss_engines());
        reply
    }
}

/// The bar, and the lines that go out above it.
struct Ticker<'a> {
    run: &'a SuiteRun<'a>,
    bar: ProgressBar,
    unwritten: String,
    last_write: Option<Instant>,
    /// The adapter that was last named.
    adapter: AdapterInfo,
}

impl<'a> Ticker<'a> {
    fn start(run: &'a SuiteRun<'a>) -> Self {
        let bar = if run.printer.prints_json() {
            ProgressBar::hidden()
        } else {
            ProgressBar::new(run.cases.len() as u64)
        };
        let style = ProgressStyle::with_template(BAR_TEMPLATE)
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        bar.set_style(style.progress_chars("=> "));
        bar.set_prefix(run.verb);

        Self {
            run,
            bar,
            unwritten: String::new(),
            last_write: None,
            adapter: AdapterInfo::none(),
        }
    }

    /// A case that the tags leave out has no result.
    fn case_ended(&mut self, result: Option<&CaseResult>, adapter: &AdapterInfo) {
        if *adapter != self.adapter {
            self.adapter = adapter.clone();
            self.unwritten += &terminal::adapter(adapter);
        }
        if let Some(result) = result {
            self.unwritten += &(self.run.describe)(result);
        }
        self.bar.inc(1);

        if self.is_time_to_write() {
            self.write();
        }
    }

    fn case_failed(&mut self, name: &str, verdict: &str) {
        self.unwritten += &terminal::status(BAD, "Diagnosing", &format!("{name}: {verdict}"));
        self.write();
    }

    fn write(&mut self) {
        self.bar.suspend(|| self.run.printer.text(&self.unwritten));
        self.unwritten.clear();
        self.last_write = Some(Instant::now());
    }

    fn is_time_to_write(&self) -> bool {
        self.last_write
            .is_none_or(|time| time.elapsed() > TIME_BETWEEN_WRITES)
    }

    fn finish(self) {
        self.bar.finish_and_clear();
        self.run.printer.text(&self.unwritten);
    }
}

impl Onlooker for RefCell<Ticker<'_>> {
    fn case_failed(&self, name: &str, verdict: &str) {
        self.borrow_mut().case_failed(name, verdict);
    }

    fn case_ended(&self, result: Option<&CaseResult>, adapter: &AdapterInfo) {
        self.borrow_mut().case_ended(result, adapter);
    }
}
