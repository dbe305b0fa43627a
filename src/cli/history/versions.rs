//! Each version of a golden, held against the one before it.

use std::path::Path;
use std::sync::Arc;

use crate::base::paths;
use crate::base::problem::Result;
use crate::case::GoldenId;
use crate::golden::history::{self, Commit};
use crate::input::source::Source;
use crate::judge::versions::{self, VersionChange};
use crate::picture::{Frame, decode};
use crate::results::Sidecar;

pub(super) struct Version {
    /// `None` for the working copy.
    pub commit: Option<Commit>,
    /// `None` if it was removed, or cannot be read.
    pub picture: Option<Arc<Frame>>,
    pub change: VersionChange,
    /// What `bless --reason` recorded.
    pub reason: Option<String>,
}

impl Version {
    pub(super) fn of_commit(commit: Commit) -> Self {
        let before = versions::picture_at(&commit.first_parent(), &commit.earlier_path);
        let mut version = Self::new(before, versions::picture_at(&commit.id, &commit.path));
        if commit.earlier_path != commit.path {
            let old = paths::shown(&commit.earlier_path);
            version.change.summary = format!("renamed from {old}; {}", version.change.summary);
        }
        Self {
            reason: reason_at(&commit),
            commit: Some(commit),
            ..version
        }
    }

    /// `None` if the file is as it was committed.
    pub(super) fn uncommitted(golden: &Path) -> Option<Self> {
        if history::bytes_at("HEAD", golden).ok() == std::fs::read(golden).ok() {
            return None;
        }
        let mut now = None;
        if golden.exists() {
            now = Some(decode::read(golden));
        }
        Some(Self::new(versions::picture_at("HEAD", golden), now))
    }

    /// Each is `None` where there is no such file.
    fn new(before: Option<Result<Frame>>, after: Option<Result<Frame>>) -> Self {
        let change = match (&before, &after) {
            (_, None) => VersionChange::plain("removed"),
            (_, Some(Err(problem))) => {
                VersionChange::plain(format!("cannot be read: {}", problem.message))
            }
            (None, Some(Ok(after))) => VersionChange::plain(format!("added, {}", after.size())),
            (Some(Err(_)), Some(Ok(_))) => {
                VersionChange::plain("replaced a file that cannot be read")
            }
            (Some(Ok(before)), Some(Ok(after))) => VersionChange::between(before, after),
        };
        Self {
            commit: None,
            picture: after.and_then(Result::ok).map(Arc::new),
            change,
            reason: None,
        }
    }

    pub(super) fn heading(&self) -> String {
        match &self.commit {
            Some(commit) => format!("{} {} {}", commit.short_id, commit.date, commit.subject),
            None => "not committed".to_owned(),
        }
    }
}

fn reason_at(commit: &Commit) -> Option<String> {
    let path = GoldenId::sidecar_beside(&commit.path);
    let bytes = history::bytes_at(&commit.id, &path).ok()?;
    let sidecar: Sidecar = toml::from_str(&Source::decode(&path, &bytes).ok()?.text).ok()?;
    sidecar.reason
}
