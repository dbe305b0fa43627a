//! Triage of an image: writes the files for a bug report, and prints what was found.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::TriageArgs;
use super::pictures::{GivenPictures, ImageTriage};
use crate::base::problem::{Result, problem};
use crate::cli::exit::Exit;
use crate::cli::printer::Printer;
use crate::judge::panels::{Ranking, Trend};
use crate::report::terminal::{self, GOOD, NOTE, WARN};
use crate::report::{ticket, triptych};
use crate::results::VERSION;

pub(super) fn triage(args: &TriageArgs, printer: Printer) -> Result<Exit> {
    if !args.overrides.set.is_empty() || args.overrides.bug {
        return Err(problem!("--set and --bug are for a case, not an image"));
    }

    let triage = GivenPictures::read(args)?.triage()?;
    let files = write_files(&triage, args)?;
    print_text(&triage, &files, printer);
    print_json(&triage, &files, printer);

    if triage.diagnosis.findings.is_empty() {
        Ok(Exit::SUCCESS)
    } else {
        Ok(Exit::FAILED)
    }
}

/// Returns their paths, to be shown.
fn write_files(triage: &ImageTriage, args: &TriageArgs) -> Result<Vec<String>> {
    let ImageTriage {
        panels,
        diagnosis,
        verdict,
        ..
    } = triage;
    let out = output_folder(args);
    let title = args.subject.file_name().unwrap_or_default();
    let title = title.to_string_lossy();

    let triptych = triptych::draw_with_ranking(panels, &title, &remarks(triage), verdict);
    let mut files = ticket::write(&out, &title, &triptych, panels, diagnosis, verdict)?;

    if args.starter && !diagnosis.findings.is_empty() {
        let right_panel = panels.reference.as_ref().or(panels.before.as_ref());
        let right = right_panel.map(|panel| &*panel.frame);
        let starter = ticket::write_starter(&out, &panels.after.frame, right, diagnosis)?;
        files.push(starter);
    }
    Ok(files)
}

fn output_folder(args: &TriageArgs) -> PathBuf {
    if let Some(out) = &args.out {
        return out.clone();
    }
    let name = args.subject.file_stem().unwrap_or_default();
    Path::new("reports/triage").join(name)
}

/// The lines at the top of the triptych.
fn remarks(triage: &ImageTriage) -> Vec<String> {
    let Some(earlier) = &triage.earlier else {
        return triptych::causes("Cause", &triage.diagnosis);
    };
    let mut remarks = triptych::causes("Before", earlier);
    remarks.extend(triptych::causes("After", &triage.diagnosis));
    remarks
}

fn print_text(triage: &ImageTriage, files: &[String], printer: Printer) {
    let diagnosis = &triage.diagnosis;
    printer.text(&terminal::findings(&diagnosis.findings));
    if diagnosis.findings.is_empty() {
        let compared = match &diagnosis.alignment {
            Some(alignment) if alignment.left_out().is_some() => " in the part that was compared",
            _ => "",
        };
        printer.status(
            GOOD,
            "Clean",
            &format!("there is nothing to explain{compared}"),
        );
    }
    for note in diagnosis.remarks() {
        printer.labelled(NOTE, "note", &note);
    }

    if let Some(earlier) = &triage.earlier {
        for finding in &earlier.findings {
            printer.labelled(NOTE, "before", &finding.summary);
        }
        print_verdict(&triage.verdict, printer);
    }

    for file in files {
        printer.status(GOOD, "Wrote", file);
    }
}

fn print_verdict(verdict: &Ranking, printer: Printer) {
    let trend = match verdict.change {
        Trend::Fixed => "fixed",
        Trend::PartlyFixed => "partly fixed",
        Trend::Worse => "made worse",
        Trend::Unchanged | Trend::Unknown => "unchanged",
    };
    printer.labelled(NOTE, "verdict", &format!("{trend}. {}", verdict.text));

    if verdict.looks_swapped {
        let warning = "before and after look swapped: \
                       if the change was meant as a fix, check which picture is which";
        printer.labelled(WARN, "warning", warning);
    }
}

fn print_json(triage: &ImageTriage, files: &[String], printer: Printer) {
    let mut before_findings = None;
    let mut verdict = None;
    if let Some(earlier) = &triage.earlier {
        before_findings = Some(&earlier.findings);
        verdict = Some(&triage.verdict);
    }

    let diagnosis = &triage.diagnosis;
    printer.json(&json!({
        "version": VERSION,
        "findings": diagnosis.findings,
        "alignment": diagnosis.alignment,
        "noise": diagnosis.noise,
        "notes": diagnosis.remarks(),
        "frames": triage.frames,
        "before_findings": before_findings,
        "verdict": verdict,
        "files": files,
    }));
}
