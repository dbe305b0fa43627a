//! The three panels of a triptych, and which of two is nearer to the third.

use std::sync::Arc;

use crate::frame::Frame;
use crate::frame::difference::Difference;
use crate::geometry::Rect;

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
        Self { origin, frame, same_scene: false }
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
pub(crate) enum Change {
    Fixed,
    PartlyFixed,
    Unchanged,
    Worse,
    Unknown,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Verdict {
    pub change: Change,
    /// Before matches the reference and After does not.
    pub looks_swapped: bool,
    pub text: String,
}

impl Verdict {
    /// From how far each is from the reference, in any one unit; at or below `floor` is a match.
    pub(crate) fn weigh(before: f64, after: f64, floor: f64, figures: &str) -> Self {
        let (change, text) = match () {
            () if before <= floor && after <= floor => (Change::Unchanged, "Before and After both match the Reference"),
            () if after <= floor => {
                (Change::Fixed, "After is nearer to the Reference than Before: After matches it and Before does not")
            }
            () if before <= floor => {
                (Change::Worse, "After is further from the Reference than Before: Before matches it and After does not")
            }
            () if after < before * 0.98 => {
                (Change::PartlyFixed, "After is nearer to the Reference than Before, but still differs from it")
            }
            () if after > before * 1.02 => (Change::Worse, "After is further from the Reference than Before"),
            () => (Change::Unchanged, "After is as far from the Reference as Before"),
        };
        Self { change, looks_swapped: change == Change::Worse && before <= floor, text: format!("{text}{figures}.") }
    }
}

pub(super) fn difference(a: Option<&Panel>, b: Option<&Panel>) -> Option<Difference> {
    a.zip(b).filter(|(a, b)| a.frame.size() == b.frame.size()).map(|(a, b)| Difference::between(&a.frame, &b.frame))
}

impl Panels {
    pub(crate) fn all(&self) -> [Option<&Panel>; 3] {
        [self.before.as_ref(), Some(&self.after), self.reference.as_ref()]
    }

    pub(crate) fn verdict(&self) -> Verdict {
        let [before, after, reference] = self.all();
        let unknown = |text: &str| Verdict { change: Change::Unknown, looks_swapped: false, text: text.to_owned() };
        let Some((before, after)) = difference(before, reference).zip(difference(after, reference)) else {
            return unknown(match (before, reference) {
                (_, None) => "There is no Reference, so neither picture can be called nearer to it.",
                (None, _) => {
                    "There is no Before, so After cannot be called nearer to the Reference or further from it."
                }
                _ => "The pictures differ in size, so neither can be called nearer to the Reference.",
            });
        };
        let figures = format!(" (differing pixels: Before {}, After {})", before.differing(), after.differing());
        let verdict = Verdict::weigh(before.total() as f64, after.total() as f64, 0.0, &figures);
        match reference.is_some_and(|reference| reference.same_scene)
            && matches!(verdict.change, Change::Fixed | Change::PartlyFixed)
        {
            true => unknown(&format!(
                "{} The Reference draws the same scene as After, so this shows that the scenes differ, not which is right.",
                verdict.text
            )),
            false => verdict,
        }
    }
}
