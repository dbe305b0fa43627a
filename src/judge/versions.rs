//! What changed between two versions of a golden, and whether a frame is two such changes together.

use std::path::Path;

use crate::base::problem::Result;
use crate::diagnose::{self, Finding, Hints};
use crate::golden::history;
use crate::picture::difference::Difference;
use crate::picture::geometry::{Rect, Tally};
use crate::picture::{Frame, decode};

pub(crate) struct VersionChange {
    /// In one line.
    pub summary: String,
    pub findings: Vec<Finding>,
    pub regions: Vec<Rect>,
}

/// `None` if the revision has no such file.
pub(crate) fn picture_at(revision: &str, file: &Path) -> Option<Result<Frame>> {
    let bytes = history::bytes_at(revision, file).ok()?;
    Some(decode::decode(&bytes, file))
}

impl VersionChange {
    /// One that there is no more to say of.
    pub(crate) fn plain(summary: impl Into<String>) -> Self {
        Self {
            summary: summary.into(),
            findings: Vec::new(),
            regions: Vec::new(),
        }
    }

    pub(crate) fn between(before: &Frame, after: &Frame) -> Self {
        if before == after {
            return Self::plain("the same pixels");
        }
        let diagnosis = diagnose::pair(after, before, &Hints::default());
        if diagnosis.findings.is_empty() && before.size() == after.size() {
            return Self::plain(format!(
                "changed: {}",
                Difference::between(before, after).summary()
            ));
        }
        Self {
            summary: diagnose::headline(&diagnosis.findings),
            regions: diagnosis
                .regions()
                .into_iter()
                .map(|(_, rect)| rect)
                .collect(),
            findings: diagnosis.findings,
        }
    }
}

/// How a frame stands to what two branches made of one picture.
pub(crate) enum Union {
    /// It is each one's change where only that one made any. `overlap` is where both did, in different ways.
    Both { overlap: Option<Tally> },
    /// They overlap there, and it differs from that only where one of them made a change.
    Entangled(Tally),
    /// It differs from that in some other way.
    Other(VersionChange),
    /// The four are not of one size, or nothing lies outside the overlap.
    Unknown,
}

impl Union {
    pub(crate) fn of(frame: &Frame, base: &Frame, [ours, theirs]: [&Frame; 2]) -> Self {
        let size = frame.size();
        if [base, ours, theirs]
            .iter()
            .any(|other| other.size() != size)
        {
            return Self::Unknown;
        }

        let mut overlapping = Vec::new();
        let mut has_own_change = false;
        let together = Frame::from_fn(size, |pixel| {
            let is_overlap = ours[pixel] != base[pixel]
                && theirs[pixel] != base[pixel]
                && ours[pixel] != theirs[pixel];
            if is_overlap {
                overlapping.push(pixel);
                return frame[pixel];
            }
            has_own_change |= ours[pixel] != theirs[pixel];
            if ours[pixel] == base[pixel] {
                theirs[pixel]
            } else {
                ours[pixel]
            }
        });

        let overlap = Tally::of(overlapping.into_iter());
        let mut wrong = size
            .rect()
            .pixels()
            .filter(|&pixel| together[pixel] != frame[pixel])
            .peekable();
        if wrong.peek().is_none() {
            return if has_own_change {
                Self::Both { overlap }
            } else {
                Self::Unknown
            };
        }
        // One branch may have moved what the other recoloured, which changes more than the overlap.
        if let Some(overlap) = overlap
            && wrong.all(|pixel| together[pixel] != base[pixel])
        {
            return Self::Entangled(overlap);
        }
        Self::Other(VersionChange::between(&together, frame))
    }

    pub(crate) fn in_words(&self) -> String {
        match self {
            Self::Both { overlap: None } => "the frame is just both changes together".to_owned(),
            Self::Both {
                overlap: Some(overlap),
            } => format!(
                "the frame is both changes together, as far as can be told: look at where they overlap, {overlap}"
            ),
            Self::Entangled(overlap) => format!(
                "the frame differs only where the branches made changes, but whether it is both together cannot be told: they overlap in {overlap}"
            ),
            Self::Other(rest) => format!(
                "the frame is not just both changes together; besides them: {}",
                rest.summary
            ),
            Self::Unknown => "whether the frame is both changes together cannot be told".to_owned(),
        }
    }
}
