//! What a search for cases gives.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::problem::Problem;
use crate::case::suite::Suite;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CaseFile {
    pub name: String,
    /// The TOML file, the frame, or the golden of a frame that has vanished.
    pub path: PathBuf,
    pub form: CaseForm,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum CaseForm {
    Written,
    /// One combination of its file's `[permutations]`, by its label.
    Permutation(String),
    /// A picture in a folder of frames.
    Frame,
    Vanished(Vanished),
}

impl CaseForm {
    /// Whether it is a picture in a folder of frames, and so has no keys of its own.
    pub(crate) fn is_picture(&self) -> bool {
        matches!(self, Self::Frame | Self::Vanished(_))
    }
}

/// What is left of a frame that its folder no longer has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vanished {
    /// The plain one and those of variants.
    pub goldens: Vec<PathBuf>,
    /// A frame of that name, which the renderer did not write this time.
    pub stale_frame: Option<PathBuf>,
}

impl CaseFile {
    pub(crate) fn written(name: String, path: PathBuf) -> Self {
        Self {
            name,
            path,
            form: CaseForm::Written,
        }
    }

    pub(crate) fn permutation(&self, label: &str) -> Self {
        Self {
            name: format!("{}/{label}", self.name),
            path: self.path.clone(),
            form: CaseForm::Permutation(label.to_owned()),
        }
    }

    /// Of its combination, if it is a permutation.
    pub(crate) fn label(&self) -> Option<&str> {
        match &self.form {
            CaseForm::Permutation(label) => Some(label),
            _ => None,
        }
    }

    /// Its name without that label.
    pub(crate) fn name_of_file(&self) -> &str {
        match self.name.rsplit_once('/') {
            Some((name, _)) if self.label().is_some() => name,
            _ => &self.name,
        }
    }

    pub(crate) fn vanished(&self) -> Option<&Vanished> {
        match &self.form {
            CaseForm::Vanished(vanished) => Some(vanished),
            _ => None,
        }
    }
}

/// A folder of frames that was asked for. It is listed later, since a renderer may have to fill it first.
#[derive(Clone)]
pub(crate) struct AskedFolder {
    pub suite: Suite,
    /// The frames, goldens and folders of them that were named. With none, all are meant.
    pub parts: Vec<PathBuf>,
}

/// A suite, and those of its cases that were asked for.
pub(super) type SuiteCases = (Suite, Vec<CaseFile>);

#[derive(Default)]
pub(crate) struct Discovered {
    /// Cases are in the order of their names.
    pub suites: Vec<(Suite, Vec<CaseFile>)>,
    pub folders: Vec<AskedFolder>,
    /// What stood in the way of finding more.
    pub problems: Vec<Problem>,
    /// What was passed over, though it looks meant for a run.
    pub warnings: Vec<String>,
    /// The roots of suites that were asked for and could not be searched, or gave no case.
    pub idle_roots: Vec<PathBuf>,
}
