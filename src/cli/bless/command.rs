//! A bless from start to end.

use std::path::PathBuf;

use serde::Serialize;

use super::from_reports::EarlierRun;
use super::{BlessArgs, prune};
use crate::base::problem::Result;
use crate::base::words::plural;
use crate::case::suite::Suite;
use crate::cli::exit::Exit;
use crate::cli::options::Global;
use crate::cli::printer::Printer;
use crate::cli::progress::SuiteRun;
use crate::cli::selection::{self, Selected, SelectedSuite, case_names};
use crate::golden::accept::Terms;
use crate::golden::renames::{self, Newcomer};
use crate::golden::{orphans, store};
use crate::judge::GivenFrame;
use crate::report::terminal::{self, GOOD, WARN};
use crate::results::{CaseResult, Results, Status};
use crate::task::{BlessRequest, Tags};
use crate::worker::{Pool, SuiteReply};

const NO_PLACE_FOR_REASON: &str =
    "a folder's goldens have no sidecar to keep --reason in; give it in the commit";

/// The output of `--format json`.
#[derive(Serialize)]
struct BlessDocument {
    #[serde(flatten)]
    results: Results,
    pruned: Vec<String>,
    dry_run: bool,
}

/// Blesses one suite after another.
struct SuiteBlesser<'a> {
    args: &'a BlessArgs,
    global: &'a Global,
    tags: &'a Tags,
    earlier: Option<&'a EarlierRun>,
    given: Option<GivenFrame>,
    pool: Pool,
    printer: Printer,
    /// A line for each orphan so far that may be the golden of a renamed case.
    renames: Vec<String>,
}

pub(crate) fn bless(args: &BlessArgs, global: &Global, printer: Printer) -> Result<Exit> {
    let mut selected = Selected::find(&args.selection, global);
    let mut earlier = None;
    match &args.from {
        Some(reports) => earlier = Some(EarlierRun::read(reports, &mut selected, global)?),
        None => fill_folders(&mut selected, args, global, printer),
    }

    let mut blesser = SuiteBlesser {
        args,
        global,
        tags: &selected.tags,
        earlier: earlier.as_ref(),
        given: selected.given_frame(args.image.as_deref())?,
        pool: Pool::new(global.jobs),
        printer,
        renames: Vec::new(),
    };

    let mut results = selected.results.clone();
    for suite in &selected.suites {
        // A report is one suite's. It lists the failures of those inside it, without their frames.
        if args.from.is_some() && is_nested(&suite.suite, &selected) {
            continue;
        }
        results.absorb(blesser.bless_suite(suite)?);
    }
    if let Some(earlier) = &earlier {
        earlier.conclude(&selected, &mut results, printer)?;
    }
    selected.conclude(&mut results, &[]);

    if args.reason.is_some() && results.cases.iter().any(|case| case.folder.is_some()) {
        results.warnings.push(NO_PLACE_FOR_REASON.to_owned());
    }

    // Before any orphan goes.
    for line in &blesser.renames {
        printer.status(WARN, "Renamed?", line);
    }
    let mut pruned = Vec::new();
    if args.prune {
        pruned = prune::prune(&selected, args, &mut results, printer);
    }
    let removed = results
        .cases
        .iter()
        .flat_map(|case| &case.blessed)
        .filter(|file| file.removed);
    pruned.extend(removed.map(|blessed| blessed.file.clone()));
    print_summary(&results, args, printer);

    // Only now, or the summary would print them a second time.
    results.warnings.append(&mut blesser.renames);
    let exit = Exit::of_run(&results);
    printer.json(&BlessDocument {
        results,
        pruned,
        dry_run: args.dry_run,
    });
    Ok(exit)
}

/// No run of the suite may list a folder that is half written.
fn fill_folders(selected: &mut Selected, args: &BlessArgs, global: &Global, printer: Printer) {
    selected.list_folders(&mut |suite| {
        let _lock = args.lock(suite);
        selection::fill_folder(suite, &global.setup(), printer)
    });
}

impl SuiteBlesser<'_> {
    fn bless_suite(&mut self, selected: &SelectedSuite) -> Result<Results> {
        let SelectedSuite { suite, cases } = selected;

        // Without the lock, what looks left over may be another bless's work in hand.
        let lock = self.args.lock(suite);
        if lock.is_some() {
            store::remove_leftovers(suite);
        }

        let mut orphans = orphans::find(suite, &case_names(cases));
        orphans.extend(orphans::of_vanished(cases));
        let mut preview = None;
        if self.args.dry_run && !orphans.is_empty() {
            preview = tempfile::tempdir().ok();
        }
        let terms = self.terms(preview.as_ref().map(|folder| folder.path().to_owned()));

        let reply = match self.earlier {
            Some(earlier) => {
                let reply = earlier.accept(selected, self.tags, &terms, self.args.prune)?;
                self.print_cases(&reply.results.cases);
                reply
            }
            None => self.draw_and_accept(selected, terms),
        };

        let newcomers: Vec<Newcomer> = reply.details.into_iter().flatten().collect();
        self.renames.extend(renames::compare(&orphans, &newcomers));
        Ok(reply.results)
    }

    fn terms(&self, preview: Option<PathBuf>) -> Terms {
        Terms {
            dry_run: self.args.dry_run,
            force: self.args.force,
            reason: self.args.reason.clone(),
            adapter: self.global.adapter,
            preview,
        }
    }

    fn draw_and_accept(
        &mut self,
        selected: &SelectedSuite,
        terms: Terms,
    ) -> SuiteReply<Vec<Newcomer>> {
        let request = BlessRequest {
            tags: self.tags.clone(),
            given: self.given.clone(),
            terms,
        };
        let run = SuiteRun {
            suite: &selected.suite,
            cases: &selected.cases,
            setup: &self.global.setup(),
            verb: "Drawing",
            describe: &|result| case_lines(result, self.args),
            printer: self.printer,
        };
        run.perform(request, &mut self.pool)
    }

    fn print_cases(&self, results: &[CaseResult]) {
        let mut text = String::new();
        for result in results {
            text += &case_lines(result, self.args);
        }
        self.printer.text(&text);
    }
}

/// Whether it lies inside another of the selected suites.
fn is_nested(suite: &Suite, selected: &Selected) -> bool {
    selected.suites.iter().any(|outer| {
        let outer_root = &outer.suite.root;
        *outer_root != suite.root && suite.root.starts_with(outer_root)
    })
}

fn case_lines(result: &CaseResult, args: &BlessArgs) -> String {
    let mut text = String::new();
    for blessed in &result.blessed {
        let verb = match (blessed.removed, args.dry_run) {
            (_, false) => blessed.verb(),
            (false, true) => "Would bless",
            (true, true) => "Would remove",
        };
        let what = format!("{} ({})", blessed.file, blessed.change);
        text += &terminal::status(GOOD, verb, &what);
    }

    if result.status == Status::Pass {
        text += &terminal::remarks_of(result);
    } else {
        text += &terminal::case_line(result);
    }
    text
}

fn print_summary(results: &Results, args: &BlessArgs, printer: Printer) {
    printer.text(&terminal::summary(results));

    let verb = if args.dry_run { "Would write" } else { "Wrote" };
    let files = results.cases.iter().flat_map(|case| &case.blessed);
    printer.status(
        GOOD,
        verb,
        &plural(files.filter(|file| !file.removed).count(), "golden"),
    );

    let vanished = results.cases.iter().filter(|case| case.vanished).count();
    if vanished > 0 && !args.prune {
        let frames = plural(vanished, "vanished frame");
        printer.status(
            WARN,
            "Note",
            &format!("a run still fails on {frames}; --prune removes the goldens"),
        );
    }
}
