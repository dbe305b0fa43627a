//! For a frame that failed: chooses the triptych's panels, diagnoses it, and writes its files.

use std::path::Path;
use std::sync::Arc;

use super::goldens::{self, GoldenShot};
use super::judge::{Judgement, Playback};
use super::stage::{Shot, Stage};
use crate::case::Moment;
use crate::diagnose::{self, Diagnosis, Hints};
use crate::frame::{Frame, decode, encode};
use crate::golden::Mode;
use crate::golden::sidecar::Sidecar;
use crate::outcome::{Evidence, Outcome, Pending};
use crate::problem::{Result, problem};
use crate::render::reference;
use crate::report::folder::ReportFolder;
use crate::report::panels::{Panel, Panels};
use crate::report::{case_data, marks, plot, ticket, triptych};
use crate::resolve::Origin;
use crate::{git, inspect, paths, replay, timing};

/// Panels named on the command line.
#[derive(Default)]
pub(super) struct Sources<'a> {
    /// A file, or a git revision of the golden.
    pub before: Option<&'a str>,
    pub reference: Option<&'a Path>,
}

pub(super) struct Found {
    shot: Shot,
    panels: Panels,
    /// What the frame was diagnosed against.
    against: Option<Panel>,
    diagnosis: Diagnosis,
}

fn shown<'j, 'a>(judgement: &'j Judgement<'a>) -> &'j Playback<'a> {
    judgement.swept.as_ref().unwrap_or(&judgement.written)
}

pub(super) fn of_shot(stage: &mut Stage<'_>, shot: &Shot, sources: &Sources<'_>) -> Result<Found> {
    gather(stage, shot, None, sources)
}

pub(super) fn of_judgement(
    stage: &mut Stage<'_>,
    judgement: &Judgement<'_>,
    outcome: &mut Outcome,
    sources: &Sources<'_>,
) -> Result<Found> {
    let shot = shown(judgement).shown.as_ref().ok_or_else(|| problem!("no frame was drawn"))?;
    let mut found = gather(stage, shot, Some(outcome), sources)?;
    // Noise is put down to a driver, which is just what cannot be said here.
    if let Some(why) = judgement.written.goldens.iter().find_map(|golden| golden.why_exact.as_ref()) {
        for finding in found.diagnosis.findings.iter_mut().filter(|finding| finding.cause == "rounding") {
            finding.usually = format!("a very small change or another driver; here {why}");
            finding.experiment =
                "run it on the adapter that blessed it, and bless it again if the frame is right".to_owned();
        }
    }
    outcome.findings.clone_from(&found.diagnosis.findings);
    Ok(found)
}

/// The reference rasteriser's panel. A fault that was put back on purpose is left out of it.
fn rasterised(shot: &Shot, without_bug: Option<&Shot>) -> Option<Panel> {
    let plan = &without_bug.unwrap_or(shot).plan;
    let is_drawn = plan.origin == Origin::Drawn;
    let scene = Some(&plan.scene).filter(|scene| plan.size.is_some() && (is_drawn || !scene.draws.is_empty()))?;
    let origin =
        format!("reference rasteriser, {}", if without_bug.is_some() { "without [bug]" } else { "same scene" });
    let panel = Panel::new(origin, Arc::new(reference::render(scene).ok()?));
    Some(Panel { same_scene: is_drawn && without_bug.is_none(), ..panel })
}

fn gather(stage: &mut Stage<'_>, shot: &Shot, outcome: Option<&Outcome>, sources: &Sources<'_>) -> Result<Found> {
    let (case, moment) = (stage.case, &shot.moment);
    stage.heartbeat();
    // The golden and the reference image are of the case as written, not of a sweep point.
    let as_written = moment.settings.len() == case.settings.len();
    let stored = goldens::golden_of(stage, shot);
    let golden =
        (as_written && goldens::has_golden(case, moment.frame)).then(|| stored.read().ok().flatten()).flatten();
    let golden = golden.map(|frame| Panel::new(format!("golden/{}.png", stored.name), Arc::new(frame)));
    let golden_fails = outcome
        .map_or(case.golden_mode() != Mode::Off, |outcome| outcome.failed_checks().any(|check| check.kind == "golden"));
    let differing_golden = golden.clone().filter(|golden| golden_fails && golden.frame != shot.frame);
    let redrawn =
        |stage: &mut Stage<'_>, moment: Moment| (!stage.is_given_frame()).then(|| stage.shot(&moment).ok()).flatten();
    let sound = moment.bug.then(|| redrawn(stage, Moment { bug: false, ..moment.clone() })).flatten();
    let without_bug =
        sound.as_ref().map(|sound| Panel::new("the case without its [bug]".to_owned(), sound.frame.clone()));

    let before = match sources.before {
        Some(given) => Some(git::file_or_revision(given, &stored.path())?),
        None => differing_golden.clone().or_else(|| {
            let with_bug =
                (case.has_bug() && !moment.bug).then(|| redrawn(stage, Moment { bug: true, ..moment.clone() }));
            let origin = format!("with [bug] put back: {}", case.bug_text());
            with_bug.flatten().map(|shot| Panel::new(origin, shot.frame)).or(golden).or(without_bug.clone())
        }),
    };
    let named = match (
        sources.reference,
        case.about.reference.as_ref().filter(|_| as_written && moment.frame + 1 == case.frame_count()),
    ) {
        (Some(path), _) => Some(Panel::new(paths::shown(path), Arc::new(decode::read(path)?))),
        (None, Some(written)) => Some(Panel::new(
            written.clone(),
            case.reference_image()?.ok_or_else(|| problem!("the reference is missing"))?,
        )),
        (None, None) => None,
    };
    let reference = named.clone().or_else(|| rasterised(shot, sound.as_ref()));

    let failed = || outcome.into_iter().flat_map(Outcome::failed_checks).map(|check| &check.verdict);
    let expected = failed().find_map(|verdict| verdict.expected.clone()).map(|(name, frame)| Panel::new(name, frame));
    let differs = |panel: &Panel| panel.frame != shot.frame;
    let against = named.clone().filter(|_| sources.reference.is_some()).or_else(|| {
        let unswept = as_written && !case.settings.is_empty() && case.root.get("sweep").is_none();
        let mut unset = || {
            let shot = unswept.then(|| redrawn(stage, Moment { settings: Vec::new(), ..moment.clone() }))??;
            Some(Panel::new("the case without --set".to_owned(), shot.frame))
        };
        let foreign = || reference.clone().filter(|_| shot.drawn_scene().is_none());
        without_bug
            .filter(differs)
            .or(differing_golden)
            .or(expected)
            .or(named.filter(differs))
            .or_else(|| unset().filter(differs))
            .or_else(|| foreign().filter(differs))
    });

    let _scope = timing::scope("diagnose");
    let hints = Hints::from_scene(&shot.plan.scene, shot.drawn_scene().is_some());
    let mut diagnosis =
        against.as_ref().map(|against| diagnose::pair(&shot.frame, &against.frame, &hints)).unwrap_or_default();
    diagnosis.add_measured(failed().flat_map(|verdict| verdict.findings.iter().cloned()));
    let wrong_area = failed().find_map(|verdict| verdict.rect);
    if diagnosis.findings.is_empty() && against.is_none() && outcome.is_some_and(Outcome::fails_assertions) {
        let concerns = |finding: &diagnose::Finding| {
            finding.area.zip(wrong_area).is_none_or(|(area, wrong)| area.intersection(wrong).area() > 0)
        };
        diagnosis.findings.extend(diagnose::lone(&shot.frame, &hints).findings.into_iter().filter(concerns));
    }
    let settings =
        moment.settings.iter().map(ToString::to_string).chain(moment.bug.then(|| format!("[bug] {}", case.bug_text())));
    let source = match &shot.plan.origin {
        Origin::Drawn => {
            format!("drawn now on {}", stage.adapter_info().map(|adapter| adapter.name).unwrap_or_default())
        }
        Origin::Image(path) => paths::shown(path),
        Origin::Renderer(name) => format!("drawn now by the renderer {name}"),
    };
    let origin =
        [source].into_iter().chain(settings).chain((case.frame_count() > 1).then(|| format!("frame {}", moment.frame)));
    let after = Panel::new(origin.collect::<Vec<_>>().join(", "), shot.frame.clone());

    let panels = Panels { before, after, reference, focus: diagnosis.focus().or(wrong_area) };
    Ok(Found { shot: shot.clone(), panels, against, diagnosis })
}

/// A further frame that accepting the case would make a golden, so that it can be seen first.
fn pending_triptych(case: &str, shot: &GoldenShot<'_>) -> Frame {
    let before = shot.picture().map(|picture| Panel::new(format!("golden/{}.png", shot.golden.name), picture.clone()));
    let after = Panel::new(format!("frame {}", shot.number), shot.frame.clone());
    let panels = Panels { before, after, reference: None, focus: shot.check.verdict.rect };
    let remark = format!("Failed golden: {}", shot.check.verdict.message);
    triptych::draw(&panels, &format!("{case}, frame {}", shot.number), &[remark])
}

impl Found {
    pub(super) fn triptych(&self, title: &str, failures: &[String]) -> Frame {
        let causes = self.diagnosis.findings.iter().take(3).map(|finding| format!("Cause: {}", finding.summary));
        triptych::draw(&self.panels, title, &causes.chain(failures.iter().take(2).cloned()).collect::<Vec<_>>())
    }

    fn failures(outcome: &Outcome) -> Vec<String> {
        outcome.failed_checks().map(|check| format!("Failed {}: {}", check.kind, check.verdict.message)).collect()
    }

    fn summary(&self, stage: &Stage<'_>) -> Evidence {
        Evidence {
            moment: stage.describe(&self.shot.moment),
            against: self.against.as_ref().map(|panel| panel.origin.clone()).unwrap_or_default(),
            panels: self.panels.all().map(|panel| panel.map(|panel| panel.origin.clone()).unwrap_or_default()),
            verdict: self.panels.verdict().text,
            notes: self.diagnosis.remarks(),
            ..Evidence::default()
        }
    }

    pub(super) fn write(
        &self,
        stage: &mut Stage<'_>,
        judgement: &Judgement<'_>,
        folder: &ReportFolder,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let _scope = timing::scope("report");
        let (case, playback, adapter) = (stage.case, shown(judgement), stage.adapter_info());
        let mut evidence = self.summary(stage);
        let mut put = |file: &str, bytes: &[u8]| {
            let name = format!("{}/{file}", case.name);
            folder.write(&name, bytes).map(|()| evidence.files.push(name.clone())).map(|()| name)
        };
        let after = put("after.png", &encode::quick_png(&self.shot.frame))?;
        let other = self.against.as_ref().or(self.panels.before.as_ref()).or(self.panels.reference.as_ref());
        put(
            "diff.png",
            &encode::quick_png(&marks::difference(
                &self.shot.frame,
                other.map(|panel| &*panel.frame),
                self.panels.focus,
            )),
        )?;
        let triptych = put("triptych.png", &encode::quick_png(&self.triptych(&case.name, &Self::failures(outcome))))?;
        if let Some(sweep) = outcome.sweep.as_ref().filter(|sweep| sweep.failed > 0) {
            put("sweep.png", &encode::quick_png(&plot::draw(&sweep.plot)))?;
        }
        let stills: Vec<_> = if judgement.sweep_stills.is_empty() || case.frame_count() > 1 {
            playback.ring.stills.iter().collect()
        } else {
            judgement.sweep_stills.iter().collect()
        };
        let draws = self.shot.drawn_scene().map(|scene| inspect::summaries(case, scene)).unwrap_or_default();
        put("data.js", case_data::script(&case.name, &self.panels, &stills, &case.source.text, &draws).as_bytes())?;
        if stage.options.bundle {
            put("replay.rcbundle", &replay::pack(case, &self.shot.moment, adapter.as_ref(), playback)?)?;
        }
        let mut changes = Vec::new();
        for golden in judgement.written.goldens.iter().filter(|golden| !golden.check.verdict.pass) {
            let sidecar = Sidecar::new(case, &golden.frame, golden.scene.as_ref(), adapter.as_ref(), &outcome.checks);
            golden.heat_map.iter().try_for_each(|heat_map| put("flip.png", &encode::quick_png(heat_map)).map(drop))?;
            changes = golden.changes(&sidecar);
            if !outcome.overridden {
                let suffix = golden.golden.name.strip_prefix(&case.name).unwrap_or_default();
                let (file, triptych) = if Arc::ptr_eq(&golden.frame, &self.shot.frame) {
                    (after.clone(), None)
                } else {
                    let file = put(&format!("pending{suffix}.png"), &encode::quick_png(&golden.frame))?;
                    let picture = encode::quick_png(&pending_triptych(&case.name, golden));
                    (file, Some(put(&format!("triptych{suffix}@pending.png"), &picture)?))
                };
                outcome.pending.push(Pending {
                    golden: golden.golden.name.clone(),
                    file,
                    replaces: golden.picture().map(|picture| picture.digest()),
                    sidecar,
                    triptych,
                });
            } else if !changes.is_empty() {
                changes.retain(|change| !change.starts_with("nothing"));
                changes.push(format!(
                    "the command line: {}",
                    self.panels.after.origin.split_once(", ").unwrap_or_default().1
                ));
            }
        }
        outcome.evidence = Some(Box::new(Evidence {
            changed_since_bless: changes,
            triptych: paths::shown(&folder.path(&triptych)),
            ..evidence
        }));
        Ok(())
    }

    pub(super) fn write_triage(&self, stage: &Stage<'_>, out: &Path, outcome: &mut Outcome) -> Result<()> {
        let name = &stage.case.name;
        let written = ticket::write(
            out,
            name,
            &self.triptych(name, &Self::failures(outcome)),
            &self.panels,
            &self.diagnosis,
            &self.panels.verdict(),
        )?;
        outcome.evidence =
            Some(Box::new(Evidence { triptych: written[0].clone(), files: written, ..self.summary(stage) }));
        Ok(())
    }
}
