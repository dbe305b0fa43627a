//! A loaded case, and what can be asked of it without drawing.

use std::path::PathBuf;
use std::sync::Arc;

use super::files::Files;
use super::header::About;
use super::sequence::RecordedInput;
use super::suite::Suite;
use super::{GoldenId, GoldenMode};
use crate::base::problem::{Location, Problem, Result, problem};
use crate::input::node::Node;
use crate::input::params::Params;
use crate::input::source::Source;
use crate::picture::Frame;
use crate::results::Setting;

pub(crate) struct Case {
    pub name: String,
    pub source: Source,
    pub root: Node,
    pub files: Files,
    pub about: About,
    /// The `--set` values that name one of this case's parameters.
    pub settings: Vec<Setting>,
    /// `[params]`, with nothing overridden.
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
        self.source.locate(self.root.blame(problem))
    }

    /// Where a top-level key is written.
    pub(crate) fn location_of(&self, key: &str) -> Option<Location> {
        let node = self.root.get(key)?;
        Some(self.source.location(node.span))
    }

    /// The file that a path written in the case means.
    pub(crate) fn find(&self, written: &str) -> Result<PathBuf> {
        self.files.find(written, &self.source.path, &[])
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

    pub(crate) fn golden_mode(&self) -> GoldenMode {
        self.about.golden.unwrap_or(self.suite().config.golden)
    }

    /// `None` unless `frames.golden` lists them.
    pub(super) fn listed_golden_frames(&self) -> Option<&[u32]> {
        self.about.frames.as_ref()?.golden.as_deref()
    }

    pub(crate) fn has_golden(&self, frame: u32) -> bool {
        if self.golden_mode() == GoldenMode::Off {
            return false;
        }
        match self.listed_golden_frames() {
            Some(listed) => listed.contains(&frame),
            None => frame == self.last_frame(),
        }
    }

    /// `adapter` is what drew the frame, if one did.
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
