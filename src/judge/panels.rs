//! The three panels of a triptych, and which of two is nearer to the third.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use crate::base::problem::Result;
use crate::base::{limits, paths};
use crate::golden::history;
use crate::golden::store::Golden;
use crate::picture::difference::Difference;
use crate::picture::geometry::Rect;
use crate::picture::{Frame, decode};

/// After is nearer to the Reference only if it has less than this share of Before's distance.
const NEARER: f64 = 0.98;
/// It is further only if it has more than this share. Between the two, nothing has changed.
const FURTHER: f64 = 1.02;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Before,
    After,
    Reference,
}

impl Role {
    /// From left to right.
    pub(crate) const ALL: [Self; 3] = [Self::Before, Self::After, Self::Reference];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Before => "Before",
            Self::After => "After",
            Self::Reference => "Reference",
        }
    }
}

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

    pub(crate) fn of_golden(golden: &Golden<'_>, picture: Arc<Frame>) -> Self {
        Self::new(golden.title(), picture)
    }

    /// `given` is an image file, or else a git revision at which `tracked` is read.
    pub(crate) fn from_file_or_revision(given: &str, tracked: &Path) -> Result<Self> {
        let source = PictureSource::file_or_revision(given, tracked)?;
        let frame = decode::decode(&source.bytes, &source.path)?;
        Ok(Self::new(source.origin, Arc::new(frame)))
    }

    /// `None` if the two differ in size.
    pub(crate) fn difference_from(&self, other: &Self) -> Option<Difference> {
        if self.frame.size() != other.frame.size() {
            return None;
        }
        Some(Difference::between(&self.frame, &other.frame))
    }
}

/// An image file's bytes, not yet decoded.
pub(crate) struct PictureSource {
    /// What a panel calls it.
    pub origin: String,
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl PictureSource {
    /// `given` is an image file, or else a git revision at which `tracked` is read.
    pub(crate) fn file_or_revision(given: &str, tracked: &Path) -> Result<Self> {
        let path = Path::new(given);
        if path.exists() {
            return Ok(Self {
                origin: given.to_owned(),
                path: path.to_owned(),
                bytes: paths::read(path, limits::FILE_BYTES)?,
            });
        }

        let tracked = paths::absolute(tracked);
        let bytes = history::bytes_at(given, &tracked).map_err(|problem| {
            let shown = paths::shown(&tracked);
            problem.context(format!(
                "`{given}` is neither a file nor a git revision that has {shown}"
            ))
        })?;
        let name = tracked.file_name().unwrap_or_default().to_string_lossy();
        Ok(Self {
            origin: format!("{name} at {given}"),
            path: tracked,
            bytes,
        })
    }
}

#[derive(Clone)]
pub(crate) struct Panels {
    pub before: Option<Panel>,
    pub after: Panel,
    pub reference: Option<Panel>,
    /// Where the zoom should look, if that is known.
    pub focus: Option<Rect>,
    /// The parts that the findings are about, each with its finding's number from 1.
    pub regions: Vec<(usize, Rect)>,
}

impl Panels {
    pub(crate) fn get(&self, role: Role) -> Option<&Panel> {
        match role {
            Role::Before => self.before.as_ref(),
            Role::After => Some(&self.after),
            Role::Reference => self.reference.as_ref(),
        }
    }

    pub(crate) fn all(&self) -> [Option<&Panel>; 3] {
        Role::ALL.map(|role| self.get(role))
    }

    /// All tone mapped, if any has floats that no colour stands for.
    pub(crate) fn in_colors(&self) -> Self {
        let mut panels = self.clone();
        if self
            .all()
            .iter()
            .flatten()
            .any(|panel| panel.frame.has_high_range())
        {
            let others = panels.before.iter_mut().chain(&mut panels.reference);
            for panel in others.chain([&mut panels.after]) {
                panel.frame = Arc::new(panel.frame.tone_mapped());
                panel.origin += ", tone mapped";
            }
        }
        panels
    }

    /// Where each came from. Empty for one that is left out.
    pub(crate) fn origins(&self) -> [String; 3] {
        self.all().map(origin_or_nothing)
    }

    /// The Reference, unless it merely redraws After.
    pub(crate) fn independent_reference(&self) -> Option<&Panel> {
        self.reference.as_ref().filter(|panel| !panel.same_scene)
    }

    pub(crate) fn ranking(&self) -> Ranking {
        let Some(reference) = &self.reference else {
            return Ranking::unknown(
                "There is no Reference, so neither picture can be called nearer to it.",
            );
        };
        let Some(before) = &self.before else {
            return Ranking::unknown(
                "There is no Before, so After cannot be called nearer to the Reference or further from it.",
            );
        };
        let Some(ranking) = Ranking::by_pixels(before, &self.after, reference) else {
            return Ranking::unknown(
                "The pictures differ in size, so neither can be called nearer to the Reference.",
            );
        };

        let is_nearer = matches!(ranking.change, Trend::Fixed | Trend::PartlyFixed);
        if is_nearer && reference.same_scene {
            return Ranking::unknown(&format!(
                "{} The Reference draws the same scene as After, so this shows that the scenes differ, not which is right.",
                ranking.text
            ));
        }
        ranking
    }
}

pub(super) fn origin_or_nothing(panel: Option<&Panel>) -> String {
    panel.map(|panel| panel.origin.clone()).unwrap_or_default()
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Trend {
    Fixed,
    PartlyFixed,
    Unchanged,
    Worse,
    Unknown,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Ranking {
    pub change: Trend,
    /// Before matches the reference and After does not.
    pub looks_swapped: bool,
    pub text: String,
}

impl Ranking {
    /// From how far each is from the reference, in any one unit; at or below `floor` is a match.
    pub(crate) fn weigh(before: f64, after: f64, floor: f64, figures: &str) -> Self {
        let before_matches = before <= floor;
        let after_matches = after <= floor;

        let change;
        let words;
        if before_matches && after_matches {
            change = Trend::Unchanged;
            words = "Before and After both match the Reference";
        } else if after_matches {
            change = Trend::Fixed;
            words = "After is nearer to the Reference than Before: After matches it and Before does not";
        } else if before_matches {
            change = Trend::Worse;
            words = "After is further from the Reference than Before: Before matches it and After does not";
        } else if after < before * NEARER {
            change = Trend::PartlyFixed;
            words = "After is nearer to the Reference than Before, but still differs from it";
        } else if after > before * FURTHER {
            change = Trend::Worse;
            words = "After is further from the Reference than Before";
        } else {
            change = Trend::Unchanged;
            words = "After is as far from the Reference as Before";
        }

        Self {
            change,
            looks_swapped: before_matches && !after_matches,
            text: format!("{words}{figures}."),
        }
    }

    /// `None` unless all three have one size.
    fn by_pixels(before: &Panel, after: &Panel, reference: &Panel) -> Option<Self> {
        let before = before.difference_from(reference)?;
        let after = after.difference_from(reference)?;
        let figures = format!(
            " (differing pixels: Before {}, After {})",
            before.differing(),
            after.differing()
        );
        let before_distance = before.total() as f64;
        let after_distance = after.total() as f64;
        Some(Self::weigh(before_distance, after_distance, 0.0, &figures))
    }

    fn unknown(text: &str) -> Self {
        Self {
            change: Trend::Unknown,
            looks_swapped: false,
            text: text.to_owned(),
        }
    }
}
