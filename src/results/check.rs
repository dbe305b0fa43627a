//! One thing that was checked, and whether it held.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::problem::Location;
use crate::diagnose::Finding;
use crate::picture::Frame;
use crate::picture::difference::{Bucket, TolerancePair};
use crate::picture::geometry::Rect;
use crate::scene::View;

/// A verdict, and whose it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Check {
    pub kind: CheckKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// Given for failures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// What an assertion judged in place of the frame. The verdict's `rect` is in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<JudgedTarget>,
    /// For a failure, its frame and sweep point, if the case has several. Its message or name says the same.
    #[serde(skip)]
    pub moment: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct JudgedTarget {
    pub name: String,
    pub layer: u32,
    pub mip: u32,
    #[serde(skip)]
    pub view: Option<View>,
    /// Kept for a failure.
    #[serde(skip)]
    pub picture: Option<Arc<Frame>>,
}

/// In JSON it is one name: the variant's, or the assertion's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CheckKind {
    /// A frame against its golden.
    Golden,
    /// Some assertion breaks with `[bug]` put back.
    Bug,
    /// Drawing again gives the same frame.
    Repeat,
    /// A case with `xfail` does fail.
    Xfail,
    /// No GPU memory outlives the case.
    Leak,
    /// How many planted faults the case noticed.
    Audit,
    /// An `[[expect]]`, by its `kind`.
    #[serde(untagged)]
    Assertion(String),
}

impl CheckKind {
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Golden => "golden",
            Self::Bug => "bug",
            Self::Repeat => "repeat",
            Self::Xfail => "xfail",
            Self::Leak => "leak",
            Self::Audit => "audit",
            Self::Assertion(name) => name,
        }
    }
}

impl fmt::Display for CheckKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Check {
    pub(crate) fn new(kind: CheckKind, verdict: Verdict) -> Self {
        Self {
            kind,
            name: None,
            verdict,
            location: None,
            target: None,
            moment: String::new(),
        }
    }

    pub(crate) fn failed(&self) -> bool {
        !self.verdict.pass
    }

    pub(crate) fn is_golden(&self) -> bool {
        self.kind == CheckKind::Golden
    }

    /// A golden's check has a place in the frame only if there were two pictures.
    pub(crate) fn had_nothing_to_compare(&self) -> bool {
        self.is_golden() && self.verdict.rect.is_none()
    }

    /// Whether it is a golden that passes, but only by a tolerance or by what was forgiven.
    pub(crate) fn is_inexact_golden(&self) -> bool {
        match &self.verdict.measured {
            Some(Measured::Golden(figures)) => {
                self.verdict.pass && (figures.differing > 0 || !figures.forgiven.is_empty())
            }
            _ => false,
        }
    }

    /// A failure in a few words, which are the same for failures that are alike.
    pub(super) fn headline(&self) -> String {
        if !self.is_golden() {
            return format!("`{}` failed", self.kind);
        }
        match (&self.verdict.measured, self.verdict.rect) {
            (Some(_), _) => "differs from the golden".to_owned(),
            // Frames of two sizes have no figures, and the message gives both sizes.
            (None, Some(_)) => self.verdict.message.clone(),
            (None, None) => "there is no golden".to_owned(),
        }
    }
}

/// It has no default, so that nothing passes or fails by omission.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Verdict {
    pub pass: bool,
    pub message: String,
    /// Further lines, such as a text diff.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured: Option<Measured>,
    /// Where it looked; for a failure, where the wrong pixels are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rect: Option<Rect>,
    /// The frame that this one should have equalled, and what to call it.
    #[serde(skip)]
    pub expected: Option<(String, Arc<Frame>)>,
    /// What the assertion itself can tell about the cause.
    #[serde(skip)]
    pub findings: Vec<Finding>,
}

impl Verdict {
    /// `rect` is where it looked.
    pub(crate) fn pass(message: String, rect: Rect) -> Self {
        Self::new(true, message, Some(rect))
    }

    /// `rect` bounds the wrong pixels.
    pub(crate) fn fail(message: String, rect: Rect) -> Self {
        Self::new(false, message, Some(rect))
    }

    /// For a check of the case as a whole, which has no place in the frame.
    pub(crate) fn pass_overall(message: String) -> Self {
        Self::new(true, message, None)
    }

    pub(crate) fn fail_overall(message: String) -> Self {
        Self::new(false, message, None)
    }

    fn new(pass: bool, message: String, rect: Option<Rect>) -> Self {
        Self {
            pass,
            message,
            detail: None,
            measured: None,
            rect,
            expected: None,
            findings: Vec::new(),
        }
    }

    /// Adds the numbers that were found, for programs that read the results.
    pub(crate) fn measured(self, value: impl Serialize) -> Self {
        let measured = serde_json::to_value(value).ok().map(Measured::Other);
        Self { measured, ..self }
    }

    /// Adds a line below those that it has.
    pub(crate) fn with_detail(mut self, line: impl Into<String>) -> Self {
        let line = line.into();
        self.detail = Some(match self.detail {
            Some(above) => format!("{above}\n{line}"),
            None => line,
        });
        self
    }

    /// Adds a line above those that it has.
    pub(crate) fn with_first_detail(mut self, line: String) -> Self {
        self.detail = Some(match self.detail {
            Some(below) => format!("{line}\n{below}"),
            None => line,
        });
        self
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, from = "serde_json::Value")]
pub(crate) enum Measured {
    Golden(Box<GoldenFigures>),
    /// Each assertion has its own form. Nothing here reads it back.
    Other(serde_json::Value),
}

impl From<serde_json::Value> for Measured {
    fn from(value: serde_json::Value) -> Self {
        // serde would also take a list of two numbers for the figures.
        if value.is_object()
            && let Ok(figures) = GoldenFigures::deserialize(&value)
        {
            return Self::Golden(Box::new(figures));
        }
        Self::Other(value)
    }
}

/// How a frame differs from its golden.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GoldenFigures {
    /// The pixels that were neither ignored nor forgiven.
    pub differing: usize,
    pub max_difference: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub histogram: Vec<Bucket>,
    /// How many pixels were forgiven, by reason.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub forgiven: BTreeMap<String, usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_flip: Option<f64>,
    /// For a failure, the smallest tolerance that would pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tightest: Option<TolerancePair>,
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_kind_is_its_name_in_json() {
        for name in [
            "golden", "bug", "repeat", "xfail", "leak", "audit", "no-seam",
        ] {
            let kind: CheckKind = serde_json::from_value(json!(name)).unwrap();
            assert_eq!(kind.name(), name);
            assert_eq!(serde_json::to_value(&kind).unwrap(), json!(name));
            assert_eq!(matches!(kind, CheckKind::Assertion(_)), name == "no-seam");
        }
    }

    #[test]
    fn what_was_measured_is_read_back_unchanged() {
        let golden = json!({ "differing": 3, "max_difference": 9 });
        for measured in [golden, json!([3, 9]), json!(0.25), json!({ "edges": [1] })] {
            let stored =
                json!({ "kind": "golden", "pass": true, "message": "", "measured": measured });
            let check: Check = serde_json::from_value(stored.clone()).unwrap();
            assert_eq!(serde_json::to_value(&check).unwrap(), stored);
            assert_eq!(
                check.is_inexact_golden(),
                measured.get("differing").is_some()
            );
        }
    }

    #[test]
    fn a_check_without_a_verdict_is_refused() {
        let read = serde_json::from_value::<Check>(json!({ "kind": "golden", "message": "" }));
        assert!(read.unwrap_err().to_string().contains("pass"));
    }
}
