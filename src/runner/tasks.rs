//! What each task does with a case.

use std::path::Path;

use super::evidence::{self, Sources};
use super::judge::Judgement;
use super::protocol::Task;
use super::stage::Stage;
use super::{bless, judge};
use crate::case::Case;
use crate::disk::{self, FileKind};
use crate::frame::encode;
use crate::outcome::{Outcome, Status};
use crate::problem::{Result, problem};
use crate::report::folder::ReportFolder;
use crate::{audit, inspect, paths};

pub(super) fn perform(stage: &mut Stage<'_>, outcome: &mut Outcome) -> Result<()> {
    let (case, options) = (stage.case, stage.options);
    if options.bug && !case.has_bug() {
        outcome.warnings.push("it has no [bug] to put back".to_owned());
    }
    match &options.task {
        Task::Run => {
            let judgement = judge::judge(stage, outcome)?;
            report_failure(stage, &judgement, outcome)
        }
        Task::Bless(terms) => bless::bless(stage, outcome, terms),
        Task::Render { output, triptych, frame } => {
            let shot = stage.shot(&stage.moment(*frame)?)?;
            let picture = if *triptych {
                evidence::of_shot(stage, &shot, &Sources::default())?.triptych(&case.name, &[])
            } else {
                (*shot.frame).clone()
            };
            disk::write(output, &encode::small_png(&picture), named_picture(case, output))
        }
        Task::Replay { output, moment } => {
            stage.moment(Some(moment.frame))?;
            disk::write(output, &encode::quick_png(&stage.shot(moment)?.frame), FileKind::Picture)
        }
        Task::Triage { out, before, reference } => {
            let judgement = judge::judge(stage, outcome)?;
            let sources = Sources { before: before.as_deref(), reference: reference.as_deref() };
            evidence::of_judgement(stage, &judgement, outcome, &sources)?.write_triage(stage, out, outcome)
        }
        Task::Audit => audit::audit(stage, outcome),
        Task::Inspect { pixel, frame, overlay } => {
            let shot = stage.shot(&stage.moment(*frame)?)?;
            let scene = shot
                .drawn_scene()
                .ok_or_else(|| problem!("this case's frame is drawn elsewhere, so there are no draws to inspect"))?;
            let default = case.suite().reports.join(format!("inspect/{}.png", case.name));
            let overlay =
                overlay.as_ref().map_or((&*default, FileKind::Picture), |path| (path, named_picture(case, path)));
            outcome.inspection = Some(Box::new(inspect::inspect(case, scene, &shot.frame, *pixel, overlay)?));
            Ok(())
        }
        Task::Probe => Ok(()),
    }
}

/// Naming a picture lets it be replaced, unless the case is made from it.
fn named_picture(case: &Case, path: &Path) -> FileKind {
    let is_input = case.files.inputs().keys().any(|input| paths::is_same_file(input, path));
    if is_input { FileKind::Picture } else { FileKind::NamedPicture }
}

/// Diagnoses a case that failed, and writes its pictures.
pub(super) fn report_failure(stage: &mut Stage<'_>, judgement: &Judgement<'_>, outcome: &mut Outcome) -> Result<()> {
    if let Some(unreadable) = judgement.written.goldens.iter().find_map(|golden| golden.accepted.as_ref().err()) {
        outcome.checks.retain(|check| check.kind != "golden");
        return Err(unreadable.clone());
    }
    if outcome.status != Status::Fail {
        return Ok(());
    }
    let folder = ReportFolder::new(&stage.case.suite().reports);
    let written = evidence::of_judgement(stage, judgement, outcome, &Sources::default())
        .and_then(|found| found.write(stage, judgement, &folder, outcome));
    written.map_err(|problem| problem.context("the case failed, and its pictures could not be written"))
}
