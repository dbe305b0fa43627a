//! Loading a case, and the values its parameters have at any moment.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::files::Files;
use super::header::{About, FrameKeys, SECTIONS};
use super::suite::Suite;
use super::{GoldenId, GoldenMode};
use crate::base::limits;
use crate::base::problem::{Location, Problem, Result, problem, require};
use crate::input::deserialize::{self, names_of};
use crate::input::node::{Entry, Node};
use crate::input::params::{Params, is_identifier};
use crate::input::source::Source;
use crate::results::Setting;

pub(crate) struct Case {
    pub name: String,
    pub source: Source,
    pub root: Node,
    pub files: Files,
    pub about: About,
    /// The `--set` values that name one of this case's parameters.
    pub settings: Vec<Setting>,
    written: Params,
    /// Recorded inputs, in the order of their frames.
    inputs: Vec<(u32, Entry)>,
}

/// Which of a case's many pictures is meant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct FrameSpec {
    /// Overrides of `[params]`: `--set` values, then a sweep point.
    pub settings: Vec<Setting>,
    pub frame: u32,
    /// Whether `[bug]` is put back.
    pub bug: bool,
}

impl Case {
    pub(crate) fn load(suite: Rc<Suite>, path: &Path, settings: &[Setting]) -> Result<Self> {
        let files = Files::new(suite);
        if path.is_symlink() {
            files.check_readable(path)?;
        }
        files.suite.check_own_name(path)?;
        let case = Self::parse(files, Source::read(path)?, settings)?;
        if case.golden_mode() != GoldenMode::Off {
            super::golden_name::check_unclaimed(&case)?;
        }
        Ok(case)
    }

    pub(crate) fn parse(files: Files, source: Source, settings: &[Setting]) -> Result<Self> {
        let root = Node::parse(&source)?;
        let locate = |problem| source.locate(root.blame(problem));
        let written = written_params(&root).map_err(locate)?;
        let settings: Vec<Setting> = settings
            .iter()
            .filter(|setting| written.get(&setting.name).is_some())
            .cloned()
            .collect();
        let mut params = written.clone();
        for setting in &settings {
            params.apply(setting);
        }
        let about: About = deserialize::read_part(&root, &params).map_err(locate)?;
        let inputs = recorded_inputs(&root, &about, &params).map_err(locate)?;
        let case = Self {
            name: files.suite.case_name(&source.path),
            source,
            root,
            files,
            about,
            settings,
            written,
            inputs,
        };
        case.validate().map_err(|problem| case.locate(problem))?;
        Ok(case)
    }

    fn validate(&self) -> Result<()> {
        for entry in [self.root.table("bug")?, self.root.table("sweep")?].concat() {
            self.written
                .lookup(&entry.key)
                .map_err(|problem| problem.at(entry.key_span))?;
        }
        // Only a failure shows it, which is too late to learn that it is missing.
        if self.about.skip.is_none() {
            self.reference_image()?;
        }
        self.root.table("texture")?;
        self.root.table("camera")?;
        self.root.tables("draw")?;
        let asserts = !self.root.tables("expect")?.is_empty();
        let given = |key: &str| self.root.get(key).is_some();
        let says_why = |reason: &Option<super::values::Literal>| {
            reason
                .as_ref()
                .is_none_or(|reason| !reason.0.trim().is_empty())
        };
        require!(says_why(&self.about.skip), "skip", "`skip` needs a reason");
        require!(
            says_why(&self.about.xfail),
            "xfail",
            "`xfail` needs a reason"
        );
        require!(
            !given("bug") || self.has_bug(),
            "bug",
            "[bug] is empty; it should override at least one parameter"
        );
        require!(
            !(given("image") && given("renderer")),
            "renderer",
            "a case takes its frame from `image` or `renderer`, not both"
        );
        self.about
            .tolerance
            .validate(self.golden_mode())
            .map_err(|problem| problem.key("tolerance"))?;
        if !asserts && self.golden_mode() == GoldenMode::Off && self.about.skip.is_none() {
            return Err(problem!("this case checks nothing")
                .key("golden")
                .help("add an [[expect]], or turn the golden on"));
        }
        Ok(())
    }

    /// Gives a problem its file and line.
    pub(crate) fn locate(&self, problem: Problem) -> Problem {
        self.source.locate(self.root.blame(problem))
    }

    pub(crate) fn suite(&self) -> &Suite {
        &self.files.suite
    }

    pub(crate) fn find(&self, written: &str) -> Result<PathBuf> {
        self.files.find(written, &self.source.path, &[])
    }

    pub(crate) fn reference_image(&self) -> Result<Option<std::sync::Arc<crate::picture::Frame>>> {
        let read = |written: &String| {
            self.find(written)
                .and_then(|path| self.files.image(&path, None, None))
        };
        self.about
            .reference
            .as_ref()
            .map(read)
            .transpose()
            .map_err(|problem| problem.key("reference"))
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
        GoldenId {
            case: self.name.clone(),
            frame: if frame == self.last_frame() {
                None
            } else {
                Some(frame)
            },
            variant: if self.about.per_adapter {
                adapter
            } else {
                None
            },
        }
    }

    /// Where a top-level key is written.
    pub(crate) fn location_of(&self, key: &str) -> Option<Location> {
        let node = self.root.get(key)?;
        Some(self.source.location(node.span))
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
        entries
            .iter()
            .map(|entry| format!("{}={}", entry.key, entry.node))
            .collect::<Vec<_>>()
            .join(" ")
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
        if frame > last {
            return Err(problem!(
                "there is no frame {frame}: they run from 0 to {last}"
            ));
        }
        Ok(frame)
    }

    /// The sweep point and the frame, where the case has several. Empty if it has but one picture.
    pub(crate) fn describe(&self, spec: &FrameSpec) -> String {
        let point = spec.settings.iter().skip(self.settings.len());
        let mut parts: Vec<String> = point.map(ToString::to_string).collect();
        if self.frame_count() > 1 {
            parts.push(format!("frame {}", spec.frame));
        }
        parts.join(", ")
    }

    /// Says of a problem which picture it came up in.
    pub(crate) fn during(&self, spec: &FrameSpec, mut problem: Problem) -> Problem {
        let place = self.describe(spec);
        if !place.is_empty() {
            problem = problem.context(format!("at {place}"));
        }
        if spec.bug {
            problem = problem.context("with [bug] put back");
        }
        problem
    }

    pub(crate) fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.written.iter().map(|(name, _)| name)
    }

    /// A frame with no sweep point and no bug.
    pub(crate) fn spec(&self, frame: u32) -> FrameSpec {
        FrameSpec {
            settings: self.settings.clone(),
            frame,
            bug: false,
        }
    }

    pub(crate) fn last_spec(&self) -> FrameSpec {
        self.spec(self.last_frame())
    }

    pub(crate) fn params(&self, spec: &FrameSpec) -> Params {
        let mut params = self.written.clone();
        if let Some(frames) = &self.about.frames {
            params.seed = frames.seed;
            params.frame = spec.frame;
            params.time = f64::from(spec.frame) * frames.dt.unwrap_or(1.0 / 60.0);
        }
        params.fix_random_values();
        for setting in &spec.settings {
            params.apply(setting);
        }
        // An input at frame 0 is a starting value, which `--set` or a sweep replaces like any other.
        let replaced = |entry: &Entry| {
            spec.settings
                .iter()
                .any(|setting| setting.name == entry.key)
        };
        let reached = self
            .inputs
            .iter()
            .take_while(|(from, _)| *from <= spec.frame);
        let recorded = reached
            .filter(|(from, entry)| *from > 0 || !replaced(entry))
            .map(|(_, entry)| entry);
        let bug = if spec.bug {
            self.root.table("bug").unwrap_or_default()
        } else {
            &[]
        };
        for entry in recorded.chain(bug) {
            params.set(&entry.key, entry.node.clone());
        }
        params.fix_random_overrides();
        params
    }
}

fn written_params(root: &Node) -> Result<Params> {
    let top_level = [names_of::<About>(), names_of::<FrameKeys>(), SECTIONS];
    deserialize::check_keys(root, &top_level)?;
    let mut params = Params::default();
    for Entry {
        key,
        key_span,
        node,
    } in root.table("params")?
    {
        if top_level.iter().any(|keys| keys.contains(&key.as_str())) {
            return Err(
                problem!("`{key}` is a top-level key, so it cannot be a parameter")
                    .at(*key_span)
                    .help("move it above [params], or give the parameter another name"),
            );
        }
        if key == "frame" || key == "time" {
            return Err(
                problem!("`{key}` is set by [frames], so it cannot be a parameter")
                    .at(*key_span)
                    .help("give it another name"),
            );
        }
        if !is_identifier(key) {
            return Err(problem!("expressions could not name the parameter `{key}`")
                .at(*key_span)
                .help("use letters, digits and _"));
        }
        params.set(key, node.clone());
    }
    Ok(params)
}

fn recorded_inputs(root: &Node, about: &About, params: &Params) -> Result<Vec<(u32, Entry)>> {
    let Some((frames, node)) = about.frames.as_ref().zip(root.get("frames")) else {
        return Ok(Vec::new());
    };
    let read = || {
        require!(frames.count > 0, "count", "`count` must be at least 1");
        limits::check("frames", frames.count.into(), limits::FRAMES)
            .map_err(|problem| problem.key("count"))?;
        require!(
            frames.dt.is_none_or(|dt| dt > 0.0),
            "dt",
            "`dt` must be more than 0"
        );
        let listed = frames.golden.as_deref().unwrap_or(&[0]);
        let last = frames.count - 1;
        require!(
            !listed.is_empty() && listed.iter().all(|&frame| frame <= last),
            "golden",
            "`golden` must list frames from 0 to {last}"
        );
        let mut inputs = Vec::new();
        for input in if frames.inputs.is_empty() {
            &[]
        } else {
            node.tables("inputs")?
        } {
            let at = input
                .get("frame")
                .ok_or_else(|| problem!("an input needs a `frame`").at(input.span))?;
            let frame: u32 = deserialize::read(at, params)?;
            if frame > last {
                return Err(
                    problem!("there is no frame {frame}: they run from 0 to {last}").at(at.span),
                );
            }
            for entry in input.entries().iter().filter(|entry| entry.key != "frame") {
                params
                    .lookup(&entry.key)
                    .map_err(|problem| problem.at(entry.key_span))?;
                inputs.push((frame, entry.clone()));
            }
        }
        inputs.sort_by_key(|(frame, _)| *frame);
        Ok(inputs)
    };
    read().map_err(|problem| node.blame(problem))
}
