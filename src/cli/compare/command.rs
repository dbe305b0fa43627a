//! Tells two files from two folders, and prints how they compare.

use serde::Serialize;

use super::leeway::Leeway;
use super::report::CompareReport;
use super::request::PairRequest;
use super::{CompareArgs, files, folders};
use crate::base::problem::{Problem, Result, problem};
use crate::cli::exit::Exit;
use crate::cli::printer::Printer;
use crate::results::VERSION;

/// The output of `--format json`.
#[derive(Serialize)]
struct CompareDocument<Figures> {
    #[serde(flatten)]
    figures: Figures,
    version: u32,
}

pub(crate) fn compare(args: &CompareArgs, printer: Printer) -> Result<Exit> {
    let is_folder = args.a.is_dir();
    if is_folder != args.b.is_dir() {
        return Err(why_not_alike(args));
    }

    let leeway = Leeway::of(&args.tolerance)?;
    let request = PairRequest {
        leeway: &leeway,
        out: args.out.as_deref(),
        diagnoses: !args.no_diagnosis,
        printer: Some(printer),
    };
    if is_folder {
        let report = folders::compare(args, request)?;
        Ok(print(report, printer))
    } else {
        let report = files::compare(&args.a, &args.b, request)?;
        Ok(print(report, printer))
    }
}

/// Only one is a folder, which may be because the other is not there.
fn why_not_alike(args: &CompareArgs) -> Problem {
    for path in [&args.a, &args.b] {
        if let Err(error) = path.metadata() {
            return Problem::io("read", path, &error);
        }
    }
    problem!("one is a folder and the other a file").help("compare two images or two folders")
}

fn print(report: CompareReport<impl Serialize>, printer: Printer) -> Exit {
    printer.text(&report.text);
    printer.json(&CompareDocument {
        figures: report.figures,
        version: VERSION,
    });
    Exit::of_status(report.status)
}
