//! Lists a folder of frames beside its goldens. Each frame is a case, and so is each golden that has none.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::clashes::drop_name_clashes;
use super::missing::missing;
use super::variants::{GoldenOwner, VariantRule};
use super::{AskedFolder, CaseFile, CaseForm, Vanished};
use crate::base::paths::{self, FileStamp};
use crate::base::problem::{Problem, Result, problem};
use crate::base::words::some_of;
use crate::case::GoldenId;
use crate::case::suite::listing::{self, FolderListing};
use crate::case::suite::{FrameFolder, Suite};
use crate::disk::FileKind;
use crate::picture::decode;

/// A note counts the files beyond these, and does not name them.
const MOST_FILES_NAMED: usize = 5;

#[derive(Default)]
pub(crate) struct ListedFrames {
    /// In the order of their names.
    pub cases: Vec<CaseFile>,
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
}

/// The frames as they were before a renderer ran. One that is still so is left from an earlier run.
#[derive(Clone, Default)]
pub(crate) struct FrameStamps(HashMap<PathBuf, FileStamp>);

impl FrameStamps {
    pub(crate) fn take(suite: &Suite) -> Self {
        let mut stamps = HashMap::new();
        let listed = suite
            .frames
            .as_ref()
            .and_then(|frames| pictures_in(&frames.folder, suite, frames).ok());
        for picture in listed.into_iter().flatten() {
            if let Some(stamp) = FileStamp::of(&picture.path) {
                stamps.insert(picture.path, stamp);
            }
        }
        Self(stamps)
    }

    fn is_unchanged(&self, frame: &Path) -> bool {
        let before = self.0.get(frame);
        before.is_some() && before == FileStamp::of(frame).as_ref()
    }
}

/// A frame or a golden.
struct Picture {
    /// Its path from its folder without the extension, after the folder's prefix.
    name: String,
    path: PathBuf,
}

pub(crate) fn list_frames(asked: &AskedFolder, before: &FrameStamps) -> ListedFrames {
    let mut listed = ListedFrames::default();
    if let Some(frames) = &asked.suite.frames
        && let Err(problem) = listed.fill(asked, frames, before)
    {
        listed.problems.push(problem);
    }
    listed
}

/// The case of one frame: by its name, its file or its golden's file.
pub(crate) fn one_frame(suite: Suite, given: &Path) -> Result<(Suite, CaseFile)> {
    let path = paths::absolute(given);
    let mut names = vec![given.to_string_lossy().replace('\\', "/")];
    let mut found = Vec::new();
    if let Some(frames) = &suite.frames {
        names.extend(name_in_either_folder(&path, frames));
        // Either folder may be missing, where only the other is of interest.
        let drawn = pictures_in(&frames.folder, &suite, frames).unwrap_or_default();
        found.extend(drawn.into_iter().map(frame_case));
        let goldens = goldens_of(&suite, frames).unwrap_or_default();
        found.extend(
            goldens
                .into_iter()
                .map(|golden| vanished_case(golden.name, vec![golden.path], None)),
        );
    }
    match found.into_iter().find(|case| names.contains(&case.name)) {
        Some(case) => Ok((suite, case)),
        None => Err(missing(&path)),
    }
}

impl ListedFrames {
    fn fill(
        &mut self,
        asked: &AskedFolder,
        frames: &FrameFolder,
        before: &FrameStamps,
    ) -> Result<()> {
        let suite = &asked.suite;
        let (pictures, others): (Vec<Picture>, Vec<Picture>) =
            pictures_in(&frames.folder, suite, frames)?
                .into_iter()
                .partition(|file| listing::is_surely_picture(&file.path));
        self.note_unchecked("in no format that is read", &others);
        let (stale, fresh): (Vec<Picture>, Vec<Picture>) = pictures
            .into_iter()
            .partition(|frame| before.is_unchanged(&frame.path));
        // Or a build that drew nothing would have every golden pruned.
        if fresh.is_empty() {
            return Err(no_frames(frames, &stale));
        }

        let goldens = goldens_of(suite, frames)?;
        self.refuse_doubles(&goldens);
        self.note_unchecked("left from an earlier run", &stale);
        let vanished = self.find_vanished(suite, &fresh, &goldens, &stale);

        self.cases = fresh.into_iter().map(frame_case).collect();
        drop_name_clashes(&mut self.cases, &mut self.problems);
        self.drop_clashes_with_variant(suite);
        self.cases.extend(vanished);
        self.cases.sort_by(|one, other| one.name.cmp(&other.name));
        self.keep_parts(asked, frames);
        Ok(())
    }

    fn find_vanished(
        &mut self,
        suite: &Suite,
        fresh: &[Picture],
        goldens: &[Picture],
        stale: &[Picture],
    ) -> Vec<CaseFile> {
        let rule = VariantRule::new(suite, names(fresh), names(goldens));
        let mut by_case: BTreeMap<&str, Vec<PathBuf>> = BTreeMap::new();
        let mut guessed = Vec::new();
        for golden in goldens {
            match rule.owner_of(&golden.name) {
                GoldenOwner::Known => {}
                GoldenOwner::PresumedVariant => guessed.push(paths::shown(&golden.path)),
                GoldenOwner::Vanished(case) => {
                    by_case.entry(case).or_default().push(golden.path.clone())
                }
            }
        }
        if !guessed.is_empty() {
            self.warnings.push(format!(
                "taken for goldens of other variants, not of frames that have vanished: {}; \
                 `variants = [...]` in rendercheck.toml settles it",
                some_of(guessed, MOST_FILES_NAMED)
            ));
        }

        let mut cases = Vec::new();
        for (name, goldens) in by_case {
            let stale_frame = stale.iter().find(|frame| frame.name == name);
            let stale_frame = stale_frame.map(|frame| frame.path.clone());
            cases.push(vanished_case(name.to_owned(), goldens, stale_frame));
        }
        cases
    }

    fn note_unchecked(&mut self, why: &str, files: &[Picture]) {
        if files.is_empty() {
            return;
        }
        let shown = some_of(
            files.iter().map(|file| paths::shown(&file.path)),
            MOST_FILES_NAMED,
        );
        self.warnings
            .push(format!("{why}, and not checked: {shown}"));
    }

    /// `goldens` are in the order of their names.
    fn refuse_doubles(&mut self, goldens: &[Picture]) {
        for pair in goldens.windows(2) {
            if pair[0].name == pair[1].name {
                let one = paths::shown(&pair[0].path);
                let other = paths::shown(&pair[1].path);
                let problem = problem!("{one} and {other} are goldens of one frame");
                self.problems.push(problem.help("remove one of them"));
            }
        }
    }

    /// Under `--variant gl`, the frames `a` and `a@gl` would both have the golden `a@gl`.
    fn drop_clashes_with_variant(&mut self, suite: &Suite) {
        let Some(variant) = &suite.flags.variant else {
            return;
        };
        let suffix = format!("@{variant}");
        let Some(frame) = self.cases.iter().find(|case| case.name.ends_with(&suffix)) else {
            return;
        };
        let shown = paths::shown(&frame.path);
        let problem =
            problem!("the frame {shown} is named like a golden of the variant `{variant}`");
        self.problems
            .push(problem.help("give the variant another name"));
        self.cases.clear();
    }

    fn keep_parts(&mut self, asked: &AskedFolder, frames: &FrameFolder) {
        for part in &asked.parts {
            if !self.cases.iter().any(|case| is_in_part(case, part, frames)) {
                self.problems
                    .push(problem!("there is no frame in {}", paths::shown(part)));
            }
        }
        self.cases.retain(|case| is_asked_for(asked, case));
    }
}

/// Whether the case is among the parts of its folder that were named.
pub(crate) fn is_asked_for(asked: &AskedFolder, case: &CaseFile) -> bool {
    let Some(frames) = &asked.suite.frames else {
        return false;
    };
    asked.parts.is_empty()
        || asked
            .parts
            .iter()
            .any(|part| is_in_part(case, part, frames))
}

/// A part is a frame, a golden, or a folder of either.
fn is_in_part(case: &CaseFile, part: &Path, frames: &FrameFolder) -> bool {
    if name_in_either_folder(part, frames).is_some_and(|name| name == case.name) {
        return true;
    }
    let name = case.name.strip_prefix(&frames.prefix).unwrap_or(&case.name);
    [&frames.folder, &frames.goldens]
        .iter()
        .any(|folder| folder.join(name).starts_with(part))
}

fn name_in_either_folder(file: &Path, frames: &FrameFolder) -> Option<String> {
    let holders = [&frames.folder, &frames.goldens]
        .into_iter()
        .filter(|folder| file.starts_with(folder));
    let innermost = holders.max_by_key(|folder| folder.components().count())?;
    Some(format!(
        "{}{}",
        frames.prefix,
        GoldenId::name_of_file(file, innermost)
    ))
}

fn names(pictures: &[Picture]) -> impl Iterator<Item = &str> {
    pictures.iter().map(|picture| picture.name.as_str())
}

fn frame_case(frame: Picture) -> CaseFile {
    CaseFile {
        name: frame.name,
        path: frame.path,
        form: CaseForm::Frame,
    }
}

/// There is at least one golden.
fn vanished_case(name: String, goldens: Vec<PathBuf>, stale_frame: Option<PathBuf>) -> CaseFile {
    CaseFile {
        name,
        path: goldens[0].clone(),
        form: CaseForm::Vanished(Vanished {
            goldens,
            stale_frame,
        }),
    }
}

fn no_frames(frames: &FrameFolder, stale: &[Picture]) -> Problem {
    let folder = paths::shown(&frames.folder);
    match &frames.renderer {
        Some(name) if !stale.is_empty() => {
            problem!("the renderer `{name}` wrote no frame to {folder}")
                .help("those that are there are left from an earlier run, and do not count")
        }
        Some(name) => problem!("the renderer `{name}` wrote no frame to {folder}")
            .help("in its `command`, {output} is that folder"),
        None => {
            problem!("there is no frame in {folder}").help("run the program that writes them first")
        }
    }
}

/// None before the first bless. The goldens of TOML cases may be in the same folder, and are left out.
fn goldens_of(suite: &Suite, frames: &FrameFolder) -> Result<Vec<Picture>> {
    if frames.goldens.symlink_metadata().is_err() {
        return Ok(Vec::new());
    }
    let mut goldens = pictures_in(&frames.goldens, suite, frames)?;
    let of_cases = suite.golden_folder_of_cases();
    // Nothing else there may ever be pruned.
    goldens.retain(|golden| paths::has_any_extension(&golden.path, decode::EXTENSIONS));
    goldens.retain(|golden| !is_golden_of_a_case(&golden.path, &of_cases, suite));
    Ok(goldens)
}

fn is_golden_of_a_case(picture: &Path, golden_folder: &Path, suite: &Suite) -> bool {
    if !picture.starts_with(golden_folder) {
        return false;
    }
    let name = GoldenId::name_of_file(picture, golden_folder);
    FileKind::Sidecar.recognises(&GoldenId::sidecar_beside(picture))
        || GoldenId::possible_cases(&name).any(|case| suite.find_case(case).is_some())
}

/// In the order of their names.
fn pictures_in(folder: &Path, suite: &Suite, frames: &FrameFolder) -> Result<Vec<Picture>> {
    if !folder.is_dir() {
        return Err(not_a_folder(folder));
    }
    let declared = suite.declared_folders();
    let mut elsewhere = vec![suite.reports.as_path()];
    for other in declared.iter().chain([frames]) {
        elsewhere.extend([other.folder.as_path(), other.goldens.as_path()]);
    }

    let mut pictures = Vec::new();
    for file in FolderListing::read(folder, &elsewhere)?.pictures {
        let path = folder.join(&file);
        if frames.exclude.matches(&paths::relative(&path, folder)) {
            continue;
        }
        if file.to_str().is_none() {
            let shown = paths::shown(&path);
            return Err(problem!("the path {shown} is not valid Unicode").help("rename it"));
        }
        let name = format!("{}{}", frames.prefix, GoldenId::name_of_file(&path, folder));
        pictures.push(Picture { name, path });
    }
    pictures.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(pictures)
}

fn not_a_folder(path: &Path) -> Problem {
    let shown = paths::shown(path);
    if path.exists() {
        return problem!("{shown} is not a folder").help("`compare` takes two single pictures");
    }
    problem!("the folder {shown} does not exist")
        .help("run the program that writes the frames first")
}
