//! What is said of a comparison, as text and as JSON.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::words::plural;
use crate::diagnose::{Alignment, Diagnosis, Finding, Noise};
use crate::golden::verdict::{forgiven_clause, seam_warning};
use crate::picture::Frame;
use crate::picture::difference::{Bucket, Difference, ROUNDED_NOTE, TolerancePair};
use crate::picture::geometry::Rect;
use crate::report::terminal::{self, BAD, GOOD, NOTE};
use crate::results::Status;

/// A pixel that only one of the pictures has counts as this many levels off.
const LEVELS_OF_UNSHARED_PIXEL: usize = 255;

pub(super) struct CompareReport<Figures> {
    pub status: Status,
    pub text: String,
    /// What goes into the JSON.
    pub figures: Figures,
}

/// Of two pictures.
pub(super) type PairReport = CompareReport<PairFigures>;

#[derive(Serialize)]
pub(super) struct PairFigures {
    differing: usize,
    max_difference: usize,
    bits: u32,
    bounds: Option<Rect>,
    histogram: Vec<Bucket>,
    findings: Vec<Finding>,
    alignment: Option<Alignment>,
    noise: Option<Noise>,
    notes: Vec<String>,
    /// How many of the differing pixels the mode forgave, by reason.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub forgiven: BTreeMap<String, usize>,
    /// For a failure, the smallest tolerance that would pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    tightest: Option<TolerancePair>,
    /// Only for animations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frames: Option<AnimationFigures>,
}

#[derive(Serialize)]
pub(super) struct AnimationFigures {
    /// How many frames the reference has, and then the image.
    pub counts: [usize; 2],
    /// The numbers of the frames that differ.
    pub differing: Vec<usize>,
}

/// Two frames that are not of one size.
#[derive(Clone, Copy)]
pub(super) struct SizeMismatch<'a> {
    pub reference: &'a Frame,
    pub image: &'a Frame,
}

impl SizeMismatch<'_> {
    /// The top left corner, which both have.
    pub(super) fn shared(self) -> Rect {
        self.reference.rect().intersection(self.image.rect())
    }

    fn unshared_pixels(self) -> usize {
        self.reference.size().area() + self.image.size().area() - 2 * self.shared().area()
    }
}

/// With a `mismatch`, `difference` is of the corner that the two share.
pub(super) fn describe(
    name: &str,
    difference: &Difference,
    mismatch: Option<SizeMismatch<'_>>,
) -> PairReport {
    let differs = mismatch.is_some() || difference.tally.is_some();
    let status = if differs { Status::Fail } else { Status::Pass };

    CompareReport {
        status,
        text: headline(name, difference, mismatch),
        figures: PairFigures::new(difference, mismatch),
    }
}

impl PairReport {
    /// Adds the findings, and after them every note.
    pub(super) fn explain(&mut self, diagnosis: Diagnosis) {
        let figures = &mut self.figures;
        figures.notes.extend(diagnosis.remarks());
        figures.findings = diagnosis.findings;
        figures.alignment = diagnosis.alignment;
        figures.noise = diagnosis.noise;

        self.text += &terminal::findings(&figures.findings);
        for note in &figures.notes {
            self.text += &terminal::labelled(NOTE, "note", note);
        }
    }

    /// Makes a pass of a difference that the tolerance allows. The figures stay those of the whole difference.
    pub(super) fn excuse(&mut self, name: &str) {
        let pixels = plural(self.figures.differing, "pixel");
        let forgiven = forgiven_clause(&self.figures.forgiven);
        self.status = Status::Pass;
        self.text = terminal::status(
            GOOD,
            "Tolerated",
            &format!("{name}: a difference in {pixels}{forgiven}"),
        );
    }

    pub(super) fn suggest(&mut self, tightest: Option<TolerancePair>) {
        self.figures.tightest = tightest;
        if let Some(pair) = tightest {
            let flags = format!(
                "--channel {} --pixels {}{}",
                pair.channel,
                pair.pixels,
                seam_warning(pair)
            );
            self.text += &terminal::labelled(NOTE, "smallest tolerance that would pass", &flags);
        }
    }
}

fn headline(name: &str, difference: &Difference, mismatch: Option<SizeMismatch<'_>>) -> String {
    if let Some(SizeMismatch { reference, image }) = mismatch {
        let sizes = format!("{name}: it is {}, not {}", image.size(), reference.size());
        return terminal::status(BAD, "Differs", &sizes);
    }
    if difference.tally.is_none() {
        return terminal::status(GOOD, "Identical", name);
    }

    let summary = format!("{name}: {}", difference.summary());
    let mut text = terminal::status(BAD, "Differs", &summary);
    text += &difference.histogram_text();
    text += "\n";
    text
}

impl PairFigures {
    fn new(difference: &Difference, mismatch: Option<SizeMismatch<'_>>) -> Self {
        let unshared = mismatch.map_or(0, SizeMismatch::unshared_pixels);
        let max_difference = if unshared > 0 {
            LEVELS_OF_UNSHARED_PIXEL
        } else {
            difference.max()
        };

        let mut notes = Vec::new();
        if difference.rounded {
            notes.push(ROUNDED_NOTE.to_owned());
        }

        Self {
            differing: difference.differing() + unshared,
            max_difference,
            bits: if difference.sixteen_bit { 16 } else { 8 },
            bounds: difference.tally.map(|tally| tally.bounds),
            histogram: difference.histogram(),
            findings: Vec::new(),
            alignment: None,
            noise: None,
            notes,
            forgiven: BTreeMap::new(),
            tightest: None,
            frames: None,
        }
    }
}
