//! The record that `bless` keeps beside a golden. It explains a comparison, and tells a portable
//! golden whether the scene is still the one that was blessed.

use std::path::Path;

use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::Case;
use crate::disk::SIDECAR_HEADER;
use crate::input::node::Node;
use crate::input::source::Source;
use crate::picture::Frame;
use crate::results::{AdapterInfo, Check, Sidecar};
use crate::scene::Scene;

const VERSION: u32 = 1;

/// Longer cases are recorded by their digest alone.
const MOST_CASE_BYTES: usize = 8192;

impl Sidecar {
    pub(crate) fn new(
        case: &Case,
        frame: &Frame,
        scene: Option<&Scene>,
        adapter: Option<&AdapterInfo>,
        checks: &[Check],
    ) -> Self {
        let own = (case.source.path.clone(), Some(case.source.digest()));
        let inputs = case.files.inputs().into_iter().chain([own]);
        Self {
            version: VERSION,
            adapter: adapter
                .map_or(AdapterInfo::NONE, |adapter| &adapter.name)
                .to_owned(),
            driver: adapter
                .map_or("a frame drawn elsewhere", |adapter| &adapter.description)
                .to_owned(),
            reason: None,
            size: frame.size(),
            pixels: frame.digest(),
            scene: scene.and_then(Scene::digest),
            forced: checks
                .iter()
                .any(|check| !check.is_golden() && check.failed()),
            measured: checks
                .iter()
                .filter(|check| !check.is_golden())
                .map(|check| format!("{}: {}", check.kind, check.verdict.message))
                .collect(),
            case: (case.source.text.len() <= MOST_CASE_BYTES).then(|| case.source.text.clone()),
            inputs: inputs
                .filter_map(|(path, digest)| {
                    Some((paths::relative(&path, &case.suite().root), digest?))
                })
                .collect(),
        }
    }

    /// Refuses a file of a later format, which must be neither misread nor written over.
    pub(crate) fn check_version(source: &Source) -> Result<()> {
        let version = source
            .text
            .lines()
            .find_map(|line| line.strip_prefix("version = "));
        if version.is_some_and(|version| {
            version
                .parse::<u32>()
                .is_ok_and(|version| version > VERSION)
        }) {
            return Err(problem!(
                "{} was written by a newer rendercheck",
                paths::shown(&source.path)
            )
            .help("upgrade rendercheck"));
        }
        Ok(())
    }

    pub(crate) fn read(path: &Path) -> Result<Option<Self>> {
        if !path.exists() {
            return Ok(None);
        }
        let source = Source::read(path)?;
        Self::check_version(&source)?;
        Node::parse(&source)?;
        toml::from_str(&source.text)
            .map(Some)
            .map_err(|error| problem!("{} is damaged: {}", paths::shown(path), error.message()))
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
        if (&self.adapter, &self.driver) != (&now.adapter, &now.driver) {
            changes.push(format!(
                "the adapter: {} ({}) became {} ({})",
                self.adapter, self.driver, now.adapter, now.driver
            ));
        }
        for (path, digest) in &now.inputs {
            match self.inputs.get(path) {
                None => changes.push(format!("{path} is new")),
                Some(old) if old != digest => changes.push(format!("{path} changed")),
                Some(_) => {}
            }
        }
        changes.extend(
            self.inputs
                .keys()
                .filter(|path| !now.inputs.contains_key(*path))
                .map(|path| format!("{path} is no longer read")),
        );
        if let Some((old, new)) = self
            .case
            .as_ref()
            .zip(now.case.as_ref())
            .filter(|(old, new)| old != new)
        {
            let diff = similar::TextDiff::from_lines(old, new);
            let edits = diff
                .iter_all_changes()
                .filter(|change| change.tag() != similar::ChangeTag::Equal);
            let line = |change: similar::Change<&str>| {
                format!(
                    "  {}{:>4} | {}",
                    change.tag(),
                    change.new_index().or(change.old_index()).unwrap_or(0) + 1,
                    change.value().trim_end()
                )
            };
            changes.extend(edits.take(16).map(line));
        }
        changes
    }
}
