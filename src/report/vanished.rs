//! The files of a frame that has vanished: they show the golden that accepting it would remove.

use std::path::Path;
use std::sync::Arc;

use super::case_data::CaseData;
use super::failure::failure_remark;
use super::folder::{AFTER, CASE_DATA, DIFFERENCE, ReportFolder, TRIPTYCH};
use super::triptych;
use crate::base::paths;
use crate::base::problem::Result;
use crate::case::suite::discover::Vanished;
use crate::case::{Case, GoldenId};
use crate::golden::store::Golden;
use crate::judge::panels::{Panel, Panels};
use crate::picture::{Frame, encode};
use crate::results::{CaseResult, Evidence, PendingFrame, Sidecar};

const TRANSPARENT: [u8; 4] = [0; 4];

/// Gives `result` its evidence, and a pending removal for each golden.
pub(crate) fn write(case: &Case, vanished: &Vanished, result: &mut CaseResult) -> Result<()> {
    let mut shown = None;
    for path in &vanished.goldens {
        let golden = golden_at(case, path)?;
        // `bless --prune` removes one that cannot be read. There is nothing to review in it.
        let Ok(Some(picture)) = golden.read() else {
            continue;
        };
        let digest = picture.digest();
        let before = shown.get_or_insert_with(|| Panel::of_golden(&golden, Arc::new(picture)));
        result.pending.push(PendingFrame {
            golden: golden.id.to_string(),
            file: format!("{}/{AFTER}", case.name),
            replaces: Some(digest),
            sidecar: Sidecar {
                pixels: nothing_like(before).digest(),
                ..Sidecar::default()
            },
            triptych: None,
            removes: true,
        });
    }

    if let Some(before) = shown {
        result.evidence = Some(Box::new(write_pictures(case, before, result)?));
    }
    Ok(())
}

fn golden_at<'a>(case: &'a Case, path: &Path) -> Result<Golden<'a>> {
    let suite = case.suite();
    let name = GoldenId::name_of_file(path, &suite.golden);
    Golden::named(suite, &case.name, &format!("{}{name}", suite.prefix()))
}

fn nothing_like(golden: &Panel) -> Frame {
    Frame::filled(golden.frame.size(), TRANSPARENT)
}

fn write_pictures(case: &Case, before: Panel, result: &CaseResult) -> Result<Evidence> {
    let golden = before.frame.clone();
    let panels = Panels {
        after: Panel::new("no frame".to_owned(), Arc::new(nothing_like(&before))),
        before: Some(before),
        reference: None,
        focus: None,
        regions: Vec::new(),
    };
    let remarks: Vec<String> = result.failed_checks().map(failure_remark).collect();
    let triptych = triptych::draw(&panels, &case.name, &remarks);
    let mut data = CaseData::new(&case.name);
    data.add_moment(&panels, None);

    let folder = ReportFolder::new(&case.suite().reports);
    let mut evidence = Evidence {
        panels: panels.origins(),
        triptych: paths::shown(&folder.path(&format!("{}/{TRIPTYCH}", case.name))),
        ..Evidence::default()
    };
    for (file, bytes) in [
        (AFTER, encode::quick_png(&panels.after.frame)),
        // All of the golden is what differs.
        (DIFFERENCE, encode::quick_png(&golden)),
        (TRIPTYCH, encode::drawing_png(&triptych)),
        (CASE_DATA, data.script().into_bytes()),
    ] {
        let name = format!("{}/{file}", case.name);
        folder.write(&name, &bytes)?;
        evidence.files.push(name);
    }
    Ok(evidence)
}
