//! Finds the golden whose history is asked for.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::HistoryArgs;
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::Case;
use crate::case::adapter::AdapterChoice;
use crate::case::suite::Suite;
use crate::case::suite::discover::{self, CaseFile};
use crate::cli::options::Global;
use crate::golden::store::Golden;
use crate::picture::decode;

pub(super) struct AskedGolden {
    pub name: String,
    pub path: PathBuf,
    pub reports: PathBuf,
}

pub(super) fn find(args: &HistoryArgs, global: &Global) -> Result<AskedGolden> {
    let found = match args.folder.frames()? {
        Some(frames) => discover::one_frame(discover::named_folder(frames, &[])?.suite, &args.case),
        None => discover::one_case(&args.case),
    };

    let is_picture = paths::has_any_extension(&args.case, decode::EXTENSIONS);
    match found {
        // A golden that is named itself is meant, whatever the variant.
        Ok((suite, file)) if !is_picture || is_frame_of(&suite, &args.case) => {
            of_case(suite, &file, args, global)
        }
        Err(problem) if !is_picture => Err(problem),
        _ => Ok(of_picture(&args.case)),
    }
}

fn is_frame_of(suite: &Suite, picture: &Path) -> bool {
    suite.frames.is_some() && !paths::absolute(picture).starts_with(&suite.golden)
}

fn of_picture(picture: &Path) -> AskedGolden {
    AskedGolden {
        name: picture
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        path: paths::absolute(picture),
        reports: Suite::reports_of(&discover::working_root()),
    }
}

fn of_case(
    suite: Suite,
    file: &CaseFile,
    args: &HistoryArgs,
    global: &Global,
) -> Result<AskedGolden> {
    let suite = Rc::new(suite.with_flags(global.suite_flags()?)?);
    let case = Case::load(suite.clone(), file, &[])?;
    let frame = case.asked_frame(args.frame)?;
    if !case.has_golden(frame) && case.frame_count() > 1 {
        return Err(problem!("frame {frame} of {} has no golden", case.name)
            .help("name one that has with --frame"));
    }

    let id = case.golden_id(frame, adapter_of(&case, global)?);
    let golden = Golden::new(&suite, id).or_of_variant();
    Ok(AskedGolden {
        name: golden.id.to_string(),
        path: golden.path(),
        reports: suite.reports.clone(),
    })
}

/// The name that its golden has under `per_adapter`.
fn adapter_of(case: &Case, global: &Global) -> Result<Option<String>> {
    if !case.about.per_adapter || case.is_drawn_elsewhere() {
        return Ok(None);
    }
    match global.adapter.or(case.suite().config.adapter) {
        None | Some(AdapterChoice::Auto) => {
            Err(problem!("{} has a golden for each adapter", case.name)
                .help("name one with --adapter"))
        }
        Some(adapter) => Ok(Some(adapter.name().to_owned())),
    }
}
