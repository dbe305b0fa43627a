//! Lists a folder of frames beside its goldens. Each frame is a case, and so is each golden that has none.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::clashes::drop_name_clashes;
use super::named_frames::{is_asked_for, is_in_part};
use super::pictures::{Picture, frame_case, goldens_of, pictures_in, vanished_case};
use super::variants::{self, GoldenOwner, VariantRule};
use super::{AskedFolder, CaseFile, FrameStamps};
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::base::words::some_of;
use crate::case::suite::{FrameFolder, Suite, listing};

/// A note counts the files beyond these, and does not name them.
const MOST_FILES_NAMED: usize = 5;

#[derive(Default)]
pub(crate) struct ListedFrames {
    /// In the order of their names.
    pub cases: Vec<CaseFile>,
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
    /// There are goldens, and every one's frame has vanished.
    pub has_unrelated_goldens: bool,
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

        self.note_doubtful_setup(suite, &goldens, &vanished);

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

    fn note_doubtful_setup(&mut self, suite: &Suite, goldens: &[Picture], vanished: &[CaseFile]) {
        let folder = paths::shown(&suite.golden);
        if !suite.golden.exists() {
            self.warnings.push(format!(
                "there was no folder {folder}, so every frame is new"
            ));
        }

        let left_over: usize = vanished
            .iter()
            .filter_map(CaseFile::vanished)
            .map(|left| left.goldens.len())
            .sum();
        if left_over > 0 && left_over == goldens.len() {
            self.has_unrelated_goldens = true;
            self.warnings.push(format!("no frame has the name of any picture in {folder}; check both folders before you prune"));
        }

        if let Some(variant) = &suite.flags.variant
            && suite.config.variants.is_none()
            && !variants::reads_as_variant(variant.as_str())
        {
            self.warnings.push(format!(
                "other runs take the goldens of `{variant}` for vanished frames, unless rendercheck.toml has `variants = [\"{variant}\"]`"
            ));
        }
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

fn names(pictures: &[Picture]) -> impl Iterator<Item = &str> {
    pictures.iter().map(|picture| picture.name.as_str())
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
