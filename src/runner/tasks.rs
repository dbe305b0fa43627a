//! What each task does with a case.

use super::evidence::{self, Sources};
use super::protocol::Task;
use super::stage::Stage;
use super::{bless, judge};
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
            if let Some(unreadable) = judgement.written.goldens.iter().find_map(|golden| golden.accepted.as_ref().err())
            {
                outcome.checks.retain(|check| check.kind != "golden");
                return Err(unreadable.clone());
            }
            if outcome.status == Status::Fail {
                let folder = ReportFolder::new(&case.suite().reports);
                let written = evidence::of_judgement(stage, &judgement, outcome, &Sources::default())
                    .and_then(|found| found.write(stage, &judgement, &folder, outcome));
                written.map_err(|problem| problem.context("the case failed, and its pictures could not be written"))?;
            }
            Ok(())
        }
        Task::Bless { dry_run, force, reason } => bless::bless(stage, outcome, *dry_run, *force, reason.as_ref()),
        Task::Render { output, triptych, frame } => {
            let shot = stage.shot(&stage.moment(*frame)?)?;
            let picture = if *triptych {
                evidence::of_shot(stage, &shot, &Sources::default())?.triptych(&case.name, &[])
            } else {
                (*shot.frame).clone()
            };
            paths::write_output(output, &encode::small_png(&picture))
        }
        Task::Replay { output, moment } => {
            stage.moment(Some(moment.frame))?;
            paths::write_output(output, &encode::quick_png(&stage.shot(moment)?.frame))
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
            outcome.inspection = Some(Box::new(inspect::inspect(case, scene, &shot.frame, *pixel, overlay)?));
            Ok(())
        }
        Task::Probe => Ok(()),
    }
}
