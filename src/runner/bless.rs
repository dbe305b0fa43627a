//! Accepts a case's new and changed frames.

use super::judge;
use super::stage::Stage;
use crate::golden::sidecar::Sidecar;
use crate::outcome::{Blessed, Outcome, Status};
use crate::paths;
use crate::problem::Result;

pub(super) fn bless(
    stage: &mut Stage<'_>,
    outcome: &mut Outcome,
    dry_run: bool,
    force: bool,
    reason: Option<&String>,
) -> Result<()> {
    let judgement = judge::judge(stage, outcome)?;
    let goldens = &judgement.written.goldens;
    let changed = goldens.iter().any(|golden| !golden.check.verdict.pass);
    if !force && (outcome.status == Status::Xfail || outcome.fails_assertions()) {
        outcome
            .warnings
            .extend(changed.then(|| "not blessed, since its checks fail; `--force` blesses it anyway".to_owned()));
        outcome.checks.retain(|check| check.kind != "golden");
        return Ok(());
    }
    let adapter = stage.adapter_info();
    for shot in goldens {
        let sidecar = || Sidecar {
            reason: reason.cloned(),
            ..Sidecar::new(stage.case, &shot.frame, adapter.as_ref(), &outcome.checks)
        };
        let (path, change) = match (&shot.accepted, shot.check.verdict.pass) {
            (Err(problem), _) if !force => return Err(problem.clone()),
            (Ok(Some(picture)), true) if shot.golden.sidecar_damage().is_some() => {
                if !dry_run {
                    shot.golden.write_sidecar(&Sidecar { pixels: picture.digest(), ..sidecar() })?;
                }
                (shot.golden.sidecar_path(), "repaired".to_owned())
            }
            (_, true) => continue,
            (accepted, false) => {
                if !dry_run {
                    shot.golden.write(&shot.frame, &sidecar())?;
                }
                (
                    shot.golden.path(),
                    if matches!(accepted, Ok(None)) {
                        "new".to_owned()
                    } else {
                        shot.check.verdict.message.replace("differs from the golden", "changed")
                    },
                )
            }
        };
        outcome.blessed.push(Blessed { file: paths::shown(&path), change });
    }
    if outcome.fails_assertions() {
        outcome.warnings.extend(changed.then(|| "blessed by force, although its checks fail".to_owned()));
    }
    outcome.warnings.extend(
        goldens
            .iter()
            .any(|shot| {
                !shot.check.verdict.pass
                    && shot.frame.is_blank()
                    && !stage.case.root.tables("draw").unwrap_or_default().is_empty()
            })
            .then(|| "the blessed frame is all one colour".to_owned()),
    );
    outcome.checks.retain(|check| check.kind != "golden");
    outcome.status = Status::Pass;
    Ok(())
}
