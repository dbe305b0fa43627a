//! The three panels of a triptych, and which of two is nearer to the third.

use std::path::Path;
use std::sync::Arc;

use crate::base::paths;
use crate::base::problem::Result;
use crate::case::GoldenId;
use crate::golden::history;
use crate::picture::difference::Difference;
use crate::picture::geometry::Rect;
use crate::picture::{Frame, decode};

pub(crate) const ROLES: [&str; 3] = ["Before", "After", "Reference"];

#[derive(Clone)]
pub(crate) struct Panel {
    /// Where it came from.
    pub origin: String,
    pub frame: Arc<Frame>,
    /// Drawn from the same scene as After, so it shares any mistake in that scene.
    pub same_scene: bool,
}

impl Panel {
    pub(crate) fn new(origin: String, frame: Arc<Frame>) -> Self {
        Self {
            origin,
            frame,
            same_scene: false,
        }
    }

    pub(crate) fn of_golden(id: &GoldenId, picture: Arc<Frame>) -> Self {
        Self::new(format!("golden/{id}.png"), picture)
    }

    /// `given` is an image file, or else a git revision at which `tracked` is read.
    pub(crate) fn from_file_or_revision(given: &str, tracked: &Path) -> Result<Self> {
        let path = Path::new(given);
        if path.exists() {
            return Ok(Self::new(given.to_owned(), Arc::new(decode::read(path)?)));
        }
        let tracked = paths::absolute(tracked);
        let bytes = history::bytes_at(given, &tracked).map_err(|problem| {
            let shown = paths::shown(&tracked);
            problem.context(format!(
                "`{given}` is neither a file nor a git revision that has {shown}"
            ))
        })?;
        let name = tracked.file_name().unwrap_or_default().to_string_lossy();
        let frame = decode::decode(&bytes, &tracked)?;
        Ok(Self::new(format!("{name} at {given}"), Arc::new(frame)))
    }
}

pub(crate) struct Panels {
    pub before: Option<Panel>,
    pub after: Panel,
    pub reference: Option<Panel>,
    /// Where the zoom should look, if that is known.
    pub focus: Option<Rect>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Trend {
    Fixed,
    PartlyFixed,
    Unchanged,
    Worse,
    Unknown,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Ranking {
    pub change: Trend,
    /// Before matches the reference and After does not.
    pub looks_swapped: bool,
    pub text: String,
}

impl Ranking {
    /// From how far each is from the reference, in any one unit; at or below `floor` is a match.
    pub(crate) fn weigh(before: f64, after: f64, floor: f64, figures: &str) -> Self {
        let (change, text) = match () {
            () if before <= floor && after <= floor => (
                Trend::Unchanged,
                "Before and After both match the Reference",
            ),
            () if after <= floor => (
                Trend::Fixed,
                "After is nearer to the Reference than Before: After matches it and Before does not",
            ),
            () if before <= floor => (
                Trend::Worse,
                "After is further from the Reference than Before: Before matches it and After does not",
            ),
            () if after < before * 0.98 => (
                Trend::PartlyFixed,
                "After is nearer to the Reference than Before, but still differs from it",
            ),
            () if after > before * 1.02 => (
                Trend::Worse,
                "After is further from the Reference than Before",
            ),
            () => (
                Trend::Unchanged,
                "After is as far from the Reference as Before",
            ),
        };
        Self {
            change,
            looks_swapped: change == Trend::Worse && before <= floor,
            text: format!("{text}{figures}."),
        }
    }
}

pub(crate) fn difference(a: Option<&Panel>, b: Option<&Panel>) -> Option<Difference> {
    a.zip(b)
        .filter(|(a, b)| a.frame.size() == b.frame.size())
        .map(|(a, b)| Difference::between(&a.frame, &b.frame))
}

impl Panels {
    pub(crate) fn all(&self) -> [Option<&Panel>; 3] {
        [
            self.before.as_ref(),
            Some(&self.after),
            self.reference.as_ref(),
        ]
    }

    pub(crate) fn verdict(&self) -> Ranking {
        let [before, after, reference] = self.all();
        let unknown = |text: &str| Ranking {
            change: Trend::Unknown,
            looks_swapped: false,
            text: text.to_owned(),
        };
        let Some((before, after)) = difference(before, reference).zip(difference(after, reference))
        else {
            return unknown(match (before, reference) {
                (_, None) => {
                    "There is no Reference, so neither picture can be called nearer to it."
                }
                (None, _) => {
                    "There is no Before, so After cannot be called nearer to the Reference or further from it."
                }
                _ => {
                    "The pictures differ in size, so neither can be called nearer to the Reference."
                }
            });
        };
        let figures = format!(
            " (differing pixels: Before {}, After {})",
            before.differing(),
            after.differing()
        );
        let verdict = Ranking::weigh(before.total() as f64, after.total() as f64, 0.0, &figures);
        match reference.is_some_and(|reference| reference.same_scene)
            && matches!(verdict.change, Trend::Fixed | Trend::PartlyFixed)
        {
            true => unknown(&format!(
                "{} The Reference draws the same scene as After, so this shows that the scenes differ, not which is right.",
                verdict.text
            )),
            false => verdict,
        }
    }
}
