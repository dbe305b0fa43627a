//! `triage`.

use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::args::{Global, TriageArgs};
use super::output::Output;
use super::select;
use crate::base::problem::{Result, problem};
use crate::base::{limits, paths};
use crate::case::suite::discover;
use crate::diagnose::{self, Diagnosis, Hints};
use crate::judge::evidence::NamedPanels;
use crate::judge::panels::{Panel, Panels, Ranking, Trend};
use crate::picture::decode;
use crate::report::terminal::{self, GOOD, NOTE, WARN};
use crate::report::{ticket, triptych};
use crate::results::VERSION;
use crate::task::TriageRequest;
use crate::worker;

pub(super) fn triage(args: &TriageArgs, global: &Global, output: Output) -> Result<u8> {
    let is_case = paths::has_extension(&args.subject, "toml")
        || (!args.subject.exists() && discover::one_case(&args.subject).is_ok());
    if is_case {
        of_case(args, global, output)
    } else {
        of_image(args, output)
    }
}

fn of_case(args: &TriageArgs, global: &Global, output: Output) -> Result<u8> {
    if args.starter || !args.atlas.is_empty() {
        return Err(problem!(
            "--starter and --atlas are for an image; a case is its own starter and names its textures"
        ));
    }
    let case = select::one_case(&args.subject, &args.overrides, global)?;
    let out = match &args.out {
        Some(out) => paths::absolute(out),
        None => case.suite.reports.join("triage").join(&case.file.name),
    };
    let panels = NamedPanels {
        before: args.before.clone(),
        reference: args.reference.as_deref().map(paths::absolute),
    };
    let (outcome, adapter) = worker::check_one(
        TriageRequest { out, panels },
        &case.suite,
        &case.file,
        &case.setup,
    )?;
    let evidence = outcome.evidence.clone().unwrap_or_default();
    let quiet = outcome.findings.is_empty() && outcome.failed_checks().next().is_none();
    output.text(
        &(terminal::adapter(&adapter)
            + &terminal::details(&outcome)
            + &terminal::labelled(NOTE, "verdict", &evidence.verdict)),
    );
    output.text(
        &evidence
            .files
            .iter()
            .skip(1)
            .map(|file| terminal::labelled(NOTE, "markdown", file))
            .chain(quiet.then(|| terminal::status(GOOD, "Clean", "there is nothing to explain")))
            .collect::<String>(),
    );
    output.json(&json!({
        "version": VERSION, "adapter": adapter, "findings": outcome.findings, "against": evidence.against, "checks": outcome.checks,
        "verdict": { "text": evidence.verdict }, "notes": evidence.notes, "files": evidence.files,
    }));
    Ok(u8::from(!quiet))
}

/// The picture, and whether its format lost detail.
fn load(path: &Path) -> Result<(Panel, bool)> {
    let bytes = paths::read(path, limits::FILE_BYTES)?;
    Ok((
        Panel::new(paths::shown(path), Arc::new(decode::decode(&bytes, path)?)),
        decode::is_lossy(&bytes),
    ))
}

fn of_image(args: &TriageArgs, output: Output) -> Result<u8> {
    if !args.overrides.set.is_empty() || args.overrides.bug {
        return Err(problem!("--set and --bug are for a case, not an image"));
    }
    let (after, reference) = rayon::join(
        || load(&args.subject),
        || args.reference.as_deref().map(load).transpose(),
    );
    let ((after, after_lossy), (reference, reference_lossy)) = (after?, reference?.unzip());
    let before = args
        .before
        .as_deref()
        .map(|given| Panel::from_file_or_revision(given, &args.subject))
        .transpose()?;
    let before_lossy = args
        .before
        .as_ref()
        .and_then(|given| std::fs::read(given).ok())
        .is_some_and(|bytes| decode::is_lossy(&bytes));
    let atlases: Vec<_> = args
        .atlas
        .iter()
        .map(|path| Ok((paths::shown(path), Arc::new(decode::read(path)?))))
        .collect::<Result<_>>()?;
    let hints = |lossy: bool| Hints {
        lossy: lossy || reference_lossy.unwrap_or(before_lossy),
        atlases: atlases.clone(),
        ..Hints::default()
    };
    let against = reference.as_ref().or(before.as_ref());
    let diagnosis = against.map_or_else(
        || diagnose::lone(&after.frame, &hints(after_lossy)),
        |other| diagnose::pair(&after.frame, &other.frame, &hints(after_lossy)),
    );
    let earlier = before
        .as_ref()
        .zip(reference.as_ref())
        .map(|(before, reference)| {
            diagnose::pair(&before.frame, &reference.frame, &hints(before_lossy))
        });

    // Pictures of other sizes are shown on the reference's grid, so that the zoom means one place.
    let shown = |panel: Panel, diagnosis: Option<&Diagnosis>| match diagnosis
        .and_then(|diagnosis| diagnosis.aligned.clone())
    {
        Some(frame) => Panel::new(format!("{}, aligned", panel.origin), frame),
        None => panel,
    };
    let before = before.clone().map(|panel| shown(panel, earlier.as_ref()));
    let panels = Panels {
        before,
        after: shown(after, Some(&diagnosis)),
        reference,
        focus: diagnosis.focus(),
    };
    let caveat = if diagnosis.noise.is_some() {
        " (a faint fault could hide in After's noise)"
    } else {
        ""
    };
    let verdict = earlier.as_ref().map_or_else(
        || panels.verdict(),
        |earlier| Ranking::weigh(earlier.severity, diagnosis.severity, 0.0, caveat),
    );
    let title = args
        .subject
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let causes = |prefix: &str, diagnosis: &Diagnosis| {
        diagnosis
            .findings
            .iter()
            .take(3)
            .map(|finding| format!("{prefix}: {}", finding.summary))
            .collect::<Vec<_>>()
    };
    let remarks = [
        earlier
            .as_ref()
            .map(|earlier| causes("Before", earlier))
            .unwrap_or_default(),
        causes(
            if earlier.is_some() { "After" } else { "Cause" },
            &diagnosis,
        ),
    ]
    .concat();
    let out = args.out.clone().unwrap_or_else(|| {
        Path::new("reports/triage").join(args.subject.file_stem().unwrap_or_default())
    });
    let mut files = ticket::write(
        &out,
        &title,
        &triptych::draw_with_verdict(&panels, &title, &remarks, &verdict),
        &panels,
        &diagnosis,
        &verdict,
    )?;
    if args.starter && !diagnosis.findings.is_empty() {
        let right = panels
            .reference
            .as_ref()
            .or(panels.before.as_ref())
            .map(|panel| &*panel.frame);
        files.push(ticket::write_starter(
            &out,
            &panels.after.frame,
            right,
            &diagnosis,
        )?);
    }

    let mut text = terminal::findings(&diagnosis.findings);
    text.extend(
        diagnosis
            .findings
            .is_empty()
            .then(|| terminal::status(GOOD, "Clean", "there is nothing to explain")),
    );
    text.extend(
        diagnosis
            .remarks()
            .iter()
            .map(|note| terminal::labelled(NOTE, "note", note)),
    );
    if let Some(earlier) = &earlier {
        let word = match verdict.change {
            Trend::Fixed => "fixed",
            Trend::PartlyFixed => "partly fixed",
            Trend::Worse => "made worse",
            Trend::Unchanged | Trend::Unknown => "unchanged",
        };
        text.extend(
            earlier
                .findings
                .iter()
                .map(|finding| terminal::labelled(NOTE, "before", &finding.summary)),
        );
        text += &terminal::labelled(NOTE, "verdict", &format!("{word}. {}", verdict.text));
        text.extend(verdict.looks_swapped.then(|| {
            terminal::labelled(
                WARN,
                "warning",
                "before and after look swapped: if the change was meant as a fix, check which picture is which",
            )
        }));
    }
    output.text(
        &(text
            + &files
                .iter()
                .map(|file| terminal::status(GOOD, "Wrote", file))
                .collect::<String>()),
    );
    output.json(&json!({
        "version": VERSION, "findings": diagnosis.findings, "alignment": diagnosis.alignment, "noise": diagnosis.noise, "notes": diagnosis.remarks(),
        "before_findings": earlier.as_ref().map(|earlier| &earlier.findings), "verdict": earlier.as_ref().map(|_| verdict), "files": files,
    }));
    Ok(u8::from(!diagnosis.findings.is_empty()))
}
