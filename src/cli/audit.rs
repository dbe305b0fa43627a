//! `audit`: puts classic faults into every case, and lists those that go unnoticed.

use super::exit::Exit;
use super::options::{Global, Selection};
use super::printer::Printer;
use super::progress::SuiteRun;
use super::selection::{Selected, SelectedSuite};
use crate::base::words::plural;
use crate::judge::audit;
use crate::report::terminal::{self, BAD, NOTE};
use crate::results::CaseResult;
use crate::task::AuditRequest;
use crate::worker::Pool;

pub(super) fn audit(selection: &Selection, global: &Global, printer: Printer) -> Exit {
    let mut selected = Selected::find(selection, global);
    selected.fill_and_list_folders(global, printer);
    let mut pool = Pool::new(global.jobs);

    let mut results = selected.results.clone();
    let mut scores = Vec::new();
    let mut needs = Vec::new();
    for SelectedSuite { suite, cases } in &selected.suites {
        let run = SuiteRun {
            suite,
            cases,
            setup: &global.setup(),
            verb: "Auditing",
            describe: &case_line,
            printer,
        };
        let request = AuditRequest {
            tags: selected.tags.clone(),
        };
        let reply = run.perform(request, &mut pool);
        results.absorb(reply.results);
        for audited in reply.details {
            scores.push(audited.score);
            needs.push(audited.shared_need);
        }
    }
    audit::add_shared_slack(&mut results.cases, &needs);
    selected.conclude(&mut results, &[]);

    let noticed: usize = scores.iter().map(|score| score.noticed).sum();
    let changed: usize = scores.iter().map(|score| score.changed).sum();
    let total = format!("{noticed} of the {changed} faults that changed a picture");
    printer.text(&terminal::summary(&results));
    printer.status(NOTE, "Noticed", &total);

    printer.json(&results);
    Exit::of_run(&results)
}

fn case_line(result: &CaseResult) -> String {
    if result.weaknesses.is_empty() {
        return terminal::case_line(result);
    }
    let findings = plural(result.weaknesses.len(), "finding");
    terminal::status(BAD, "WEAK", &format!("{}: {findings}", result.name))
}
