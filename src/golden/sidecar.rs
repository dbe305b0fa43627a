//! Makes, reads and compares the record that `bless` keeps beside a golden.

use std::collections::BTreeMap;
use std::path::Path;

use similar::{ChangeTag, TextDiff};

use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::Case;
use crate::disk::{FileKind, SIDECAR_HEADER};
use crate::input::node::Node;
use crate::input::source::Source;
use crate::picture::Frame;
use crate::results::{AdapterInfo, Check, Sidecar};
use crate::scene::Scene;

const VERSION: u32 = 1;

/// Longer cases are recorded by their digest alone.
const MOST_CASE_BYTES: usize = 8192;

/// Of the lines of a case that were added or removed since the bless, only this many are shown.
const MOST_EDITED_LINES: usize = 16;

impl Sidecar {
    pub(crate) fn new(
        case: &Case,
        frame: &Frame,
        scene: Option<&Scene>,
        adapter: Option<&AdapterInfo>,
        checks: &[Check],
    ) -> Self {
        let mut sidecar = Self {
            version: VERSION,
            adapter: AdapterInfo::NONE.to_owned(),
            driver: "a frame drawn elsewhere".to_owned(),
            reason: None,
            size: frame.size(),
            pixels: frame.digest(),
            scene: scene.map(Scene::digest),
            forced: false,
            measured: Vec::new(),
            case: None,
            inputs: input_digests(case),
            targets: Vec::new(),
        };

        if let Some(adapter) = adapter {
            sidecar.adapter = adapter.name.clone();
            sidecar.driver = adapter.description.clone();
        }
        for check in checks.iter().filter(|check| !check.is_golden()) {
            let finding = format!("{}: {}", check.kind, check.verdict.message);
            sidecar.measured.push(finding);
            sidecar.forced |= check.failed();
        }
        if !case.is_picture() && case.source.text.len() <= MOST_CASE_BYTES {
            sidecar.case = Some(case.source.text.clone());
        }
        sidecar
    }

    /// Refuses a file of a later format, which must be neither misread nor written over.
    pub(crate) fn check_version(source: &Source) -> Result<()> {
        match written_version(&source.text) {
            Some(version) if version > VERSION => {
                let file = paths::shown(&source.path);
                let problem = problem!("{file} was written by a newer rendercheck");
                Err(problem.help("upgrade rendercheck"))
            }
            _ => Ok(()),
        }
    }

    /// `None` if there is no such file.
    pub(crate) fn read(path: &Path) -> Result<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        let source = Source::read(path)?;
        Self::check_version(&source)?;
        // Parsed only for its errors, which point at a line.
        Node::parse(&source)?;

        let sidecar = toml::from_str(&source.text)
            .map_err(|error| problem!("{} is damaged: {}", paths::shown(path), error.message()))?;
        Ok(Some(sidecar))
    }

    pub(crate) fn to_toml(&self) -> Result<String> {
        let body = toml::to_string_pretty(self)
            .map_err(|error| problem!("cannot write the sidecar: {error}"))?;
        Ok(format!("{SIDECAR_HEADER} Commit it with the PNG.\n{body}"))
    }

    /// What differs between this record of the bless and the same record made now.
    pub(crate) fn changes(&self, now: &Self, golden: &Frame) -> Vec<String> {
        if self.pixels != golden.digest() {
            return vec!["the golden was replaced by hand, so its inputs are unknown".to_owned()];
        }

        let mut changes = Vec::new();
        if self.adapter != now.adapter || self.driver != now.driver {
            changes.push(format!(
                "the adapter: {} ({}) became {} ({})",
                self.adapter, self.driver, now.adapter, now.driver
            ));
        }
        changes.extend(self.changed_inputs(now));
        if let Some(old_text) = &self.case
            && let Some(new_text) = &now.case
            && old_text != new_text
        {
            changes.extend(edited_lines(old_text, new_text));
        }
        changes
    }

    /// Whether `now` is of the same case and files as this record of the bless, on another adapter.
    pub(crate) fn differs_by_adapter_alone(&self, now: &Self) -> bool {
        let both_drawn = self.used_an_adapter() && now.used_an_adapter();
        both_drawn && self.adapter != now.adapter && self.changed_inputs(now).is_empty()
    }

    /// Whether a file that the case has read, other than its own, is not as it is recorded.
    pub(crate) fn has_other_files(&self, case: &Case) -> bool {
        let mut now = input_digests(case);
        now.remove(&input_name(case, &case.source.path));
        now.iter()
            .any(|(name, digest)| self.inputs.get(name) != Some(digest))
    }

    fn changed_inputs(&self, now: &Self) -> Vec<String> {
        let mut changes = Vec::new();
        for (path, digest) in &now.inputs {
            match self.inputs.get(path) {
                None if self.used_an_adapter() => changes.push(format!("{path} is new")),
                // Not every release recorded a renderer's scripts.
                None => changes.push(format!("{path} is new, or was not recorded")),
                Some(old_digest) if old_digest != digest => changes.push(format!("{path} changed")),
                Some(_) => {}
            }
        }
        for path in self.inputs.keys() {
            if !now.inputs.contains_key(path) {
                changes.push(format!("{path} is no longer read"));
            }
        }
        changes
    }
}

/// Whether a bless wrote this file. An empty one may be written over, but is no sign of a bless.
pub(super) fn is_sidecar(path: &Path) -> bool {
    let has_contents = path.metadata().is_ok_and(|metadata| metadata.len() > 0);
    has_contents && FileKind::Sidecar.recognises(path)
}

/// How a sidecar names a file that the case reads.
pub(super) fn input_name(case: &Case, path: &Path) -> String {
    paths::relative(path, &case.suite().root)
}

/// Of the case's own file, and of each that it could read.
fn input_digests(case: &Case) -> BTreeMap<String, String> {
    let mut digests = BTreeMap::new();
    for (path, digest) in case.files.inputs() {
        if let Some(digest) = digest {
            digests.insert(input_name(case, &path), digest);
        }
    }
    if !case.is_picture() {
        digests.insert(input_name(case, &case.source.path), case.source.digest());
    }
    digests
}

/// Found without parsing, so that it is known even of a file that cannot be parsed.
fn written_version(text: &str) -> Option<u32> {
    let digits = text
        .lines()
        .find_map(|line| line.strip_prefix("version = "))?;
    digits.parse().ok()
}

/// The lines that were added or removed, each with its sign and its number.
fn edited_lines(old_text: &str, new_text: &str) -> Vec<String> {
    let diff = TextDiff::from_lines(old_text, new_text);
    let edits = diff
        .iter_all_changes()
        .filter(|change| change.tag() != ChangeTag::Equal);

    let mut lines = Vec::new();
    for edit in edits.take(MOST_EDITED_LINES) {
        let sign = edit.tag();
        // A removed line has a place only in the old text.
        let index = edit.new_index().or(edit.old_index());
        let number = index.unwrap_or(0) + 1;
        let text = edit.value().trim_end();
        lines.push(format!("  {sign}{number:>4} | {text}"));
    }
    lines
}
