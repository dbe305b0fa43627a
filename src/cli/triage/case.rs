//! Triage of a case, which a worker draws and checks.

use serde_json::json;

use super::TriageArgs;
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::cli::exit::Exit;
use crate::cli::options::Global;
use crate::cli::printer::Printer;
use crate::cli::selection::OneCase;
use crate::judge::evidence::NamedPanels;
use crate::report::terminal::{self, GOOD, NOTE};
use crate::results::{AdapterInfo, CaseResult, VERSION};
use crate::task::TriageRequest;
use crate::worker;

pub(super) fn triage(args: &TriageArgs, global: &Global, printer: Printer) -> Result<Exit> {
    if args.starter || !args.atlas.is_empty() {
        return Err(problem!(
            "--starter and --atlas are for an image; \
             a case is its own starter and names its textures"
        ));
    }

    let case = OneCase::find(&args.subject, &args.overrides, global)?;
    let out = match &args.out {
        Some(out) => paths::absolute(out),
        None => case.suite.reports.join("triage").join(&case.file.name),
    };
    let panels = NamedPanels {
        before: args.before.clone(),
        reference: args.reference.as_deref().map(paths::absolute),
    };
    let request = TriageRequest { out, panels };
    let (result, adapter) = worker::check_one(request, &case.suite, &case.file, &case.setup)?;

    print(&result, &adapter, printer);
    if is_clean(&result) {
        Ok(Exit::SUCCESS)
    } else {
        Ok(Exit::FAILED)
    }
}

fn is_clean(result: &CaseResult) -> bool {
    result.findings.is_empty() && result.failed_checks().next().is_none()
}

fn print(result: &CaseResult, adapter: &AdapterInfo, printer: Printer) {
    let evidence = result.evidence.clone().unwrap_or_default();

    printer.text(&terminal::adapter(adapter));
    printer.text(&terminal::details(result));
    printer.labelled(NOTE, "verdict", &evidence.verdict);
    for file in &evidence.files {
        // The details name the triptych.
        if *file != evidence.triptych {
            printer.labelled(NOTE, "markdown", file);
        }
    }
    if is_clean(result) {
        printer.status(GOOD, "Clean", "there is nothing to explain");
    }

    printer.json(&json!({
        "version": VERSION,
        "adapter": adapter,
        "findings": result.findings,
        "against": evidence.against,
        "checks": result.checks,
        "verdict": { "text": evidence.verdict },
        "notes": evidence.notes,
        "files": evidence.files,
    }));
}
