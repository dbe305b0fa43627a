//! A loaded case, and what can be asked of it without drawing.

use std::path::PathBuf;
use std::sync::Arc;

use super::bases::Bases;
use super::files::Files;
use super::header::{About, GoldenFrames};
use super::sequence::RecordedInput;
use super::strictness::Strictness;
use super::suite::Suite;
use super::suite::discover::{CaseFile, CaseForm};
use super::{GoldenId, GoldenMode};
use crate::base::paths;
use crate::base::problem::{Location, Problem, Result, Span, problem};
use crate::input::node::Node;
use crate::input::params::Params;
use crate::input::source::Source;
use crate::picture::Frame;
use crate::results::Setting;

pub(crate) struct Case {
    pub name: String,
    pub form: CaseForm,
    /// It has no text if the case is a picture.
    pub source: Source,
    pub bases: Bases,
    /// With its bases merged in.
    pub root: Node,
    pub files: Files,
    pub about: About,
    pub strictness: Strictness,
    /// The `--set` values that name one of this case's parameters.
    pub settings: Vec<Setting>,
    /// `[params]` and the permutation's values, with nothing overridden.
    pub(super) written: Params,
    /// In the order of their frames.
    pub(super) inputs: Vec<RecordedInput>,
}

impl Case {
    pub(crate) fn suite(&self) -> &Suite {
        &self.files.suite
    }

    /// Gives a problem its file and line.
    pub(crate) fn locate(&self, problem: Problem) -> Problem {
        self.bases.locate(&self.source, self.root.blame(problem))
    }

    /// In the case's own file, or in one that it extends.
    pub(crate) fn location(&self, span: Span) -> Location {
        self.bases.location(&self.source, span)
    }

    pub(crate) fn file(&self) -> CaseFile {
        CaseFile {
            name: self.name.clone(),
            path: self.source.path.clone(),
            form: self.form.clone(),
        }
    }

    pub(crate) fn is_picture(&self) -> bool {
        self.form.is_picture()
    }

    /// By its keys alone, so that no adapter is opened for it on spec.
    pub(crate) fn is_drawn_elsewhere(&self) -> bool {
        self.is_picture() || self.root.get("image").is_some() || self.root.get("renderer").is_some()
    }

    /// Where a top-level key is written.
    pub(crate) fn location_of(&self, key: &str) -> Option<Location> {
        let node = self.root.get(key)?;
        Some(self.location(node.span))
    }

    /// The file that a path written in the case means.
    pub(crate) fn find(&self, written: &str) -> Result<PathBuf> {
        self.find_also_in(written, &[])
    }

    /// As [`Files::find`], from the file that has the path: the case's own, or one that it extends.
    pub(crate) fn find_also_in(&self, written: &str, also: &[PathBuf]) -> Result<PathBuf> {
        let writers = self.bases.files_that_say(&self.source, &self.root, written);
        let mut found = Vec::new();
        for writer in &writers {
            found.extend(self.files.find(written, writer, also));
        }
        found.dedup();

        match &found[..] {
            [] => self.files.find(
                written,
                writers.first().unwrap_or(&&*self.source.path),
                also,
            ),
            [only] => Ok(only.clone()),
            [one, other, ..] => {
                let one = paths::shown(one);
                let other = paths::shown(other);
                let problem =
                    problem!("{written} is {one} in one file of this case, and {other} in another");
                Err(problem.help(format!("write one of them as ./{written}")))
            }
        }
    }

    pub(crate) fn reference_image(&self) -> Result<Option<Arc<Frame>>> {
        let Some(written) = &self.about.reference else {
            return Ok(None);
        };

        let image = self
            .find(written)
            .and_then(|path| self.files.image(&path, None, None))
            .map_err(|problem| problem.key("reference"))?;
        Ok(Some(image))
    }

    /// Whether it has only buffers and targets to judge.
    pub(crate) fn has_no_frame(&self) -> bool {
        let root = &self.root;
        let judges_a_target = || {
            self.expects()
                .iter()
                .any(|expect| expect.get("target").is_some())
        };
        let is_sizeless = !self.is_drawn_elsewhere() && root.get("size").is_none();
        is_sizeless && (root.get("buffer").is_some() || judges_a_target())
    }

    pub(crate) fn golden_mode(&self) -> GoldenMode {
        if self.has_no_frame() {
            return GoldenMode::Off;
        }
        self.strictness.mode
    }

    pub(crate) fn has_golden(&self, frame: u32) -> bool {
        if self.golden_mode() == GoldenMode::Off {
            return false;
        }
        match self
            .about
            .frames
            .as_ref()
            .and_then(|frames| frames.golden.as_ref())
        {
            Some(GoldenFrames::List(listed)) => listed.contains(&frame),
            Some(GoldenFrames::Scalar(_)) => frame <= self.last_frame(),
            None => frame == self.last_frame(),
        }
    }

    /// Leaving `--variant` aside. `adapter` is what drew the frame, if one did.
    pub(crate) fn golden_id(&self, frame: u32, adapter: Option<String>) -> GoldenId {
        let mut id = GoldenId {
            case: self.name.clone(),
            frame: None,
            variant: None,
        };
        if frame != self.last_frame() {
            id.frame = Some(frame);
        }
        if self.about.per_adapter {
            id.variant = adapter;
        }
        id
    }

    pub(crate) fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.written.iter().map(|(name, _)| name)
    }

    /// Whether `--set` gives this parameter its value.
    pub(crate) fn is_set(&self, name: &str) -> bool {
        self.settings.iter().any(|setting| setting.name == name)
    }

    pub(crate) fn has_sweep(&self) -> bool {
        self.root.get("sweep").is_some()
    }

    pub(crate) fn has_bug(&self) -> bool {
        self.root
            .get("bug")
            .is_some_and(|bug| !bug.entries().is_empty())
    }

    /// The `[bug]` values, as `name=value` pairs.
    pub(crate) fn bug_text(&self) -> String {
        let entries = self.root.table("bug").unwrap_or_default();
        let pairs: Vec<String> = entries
            .iter()
            .map(|entry| format!("{}={}", entry.key, entry.node))
            .collect();
        pairs.join(" ")
    }

    pub(crate) fn expects(&self) -> &[Node] {
        self.root.tables("expect").unwrap_or_default()
    }

    pub(crate) fn frame_count(&self) -> u32 {
        self.about.frames.as_ref().map_or(1, |frames| frames.count)
    }

    pub(crate) fn last_frame(&self) -> u32 {
        self.frame_count() - 1
    }

    /// The frame that the command line asks for; the last by default.
    pub(crate) fn asked_frame(&self, frame: Option<u32>) -> Result<u32> {
        let last = self.last_frame();
        let frame = frame.unwrap_or(last);
        check_frame_exists(frame, last)?;
        Ok(frame)
    }
}

pub(super) fn check_frame_exists(frame: u32, last: u32) -> Result<()> {
    if frame > last {
        return Err(problem!(
            "there is no frame {frame}: they run from 0 to {last}"
        ));
    }
    Ok(())
}
