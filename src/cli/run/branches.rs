//! Adds to a failure what each of two branches did to its golden.

use std::sync::Arc;

use crate::base::paths;
use crate::base::problem::Result;
use crate::case::suite::Suite;
use crate::golden::branches::{self, Merge};
use crate::golden::store::Golden;
use crate::judge::versions::{self, Union, VersionChange};
use crate::picture::{Frame, decode, encode};
use crate::report::folder::{BRANCHES, ReportFolder};
use crate::report::strip::{self, StripCell};
use crate::results::{CaseResult, PendingFrame, Results};

/// The versions of one golden, and the frame that fails against it.
struct Contest<'a> {
    merge: &'a Merge,
    /// `None` if both branches added it.
    base: Option<Arc<Frame>>,
    sides: [Arc<Frame>; 2],
    frame: Arc<Frame>,
}

pub(super) fn explain(suite: &Suite, results: &mut Results) {
    // Git is asked only if there is something to explain.
    if !results
        .cases
        .iter()
        .any(|case| case.pending.iter().any(is_change))
    {
        return;
    }
    let contested = branches::contested(&suite.golden);

    for case in &mut results.cases {
        let mut changes = case.pending.iter().filter(|pending| is_change(pending));
        let contest = changes.find_map(|pending| {
            let golden = Golden::named(suite, &case.name, &pending.golden).ok()?;
            Contest::read(contested.get(&golden.path())?, &golden, pending, suite)
        });
        if let Some(contest) = contest
            && let Err(problem) = contest.add_to(case, suite)
        {
            results.errors.push(problem);
        }
    }
}

fn is_change(pending: &PendingFrame) -> bool {
    pending.replaces.is_some() && !pending.removes
}

impl<'a> Contest<'a> {
    /// `None` unless the branches disagree, and the golden is still one of theirs.
    fn read(
        merge: &'a Merge,
        golden: &Golden<'_>,
        pending: &PendingFrame,
        suite: &Suite,
    ) -> Option<Self> {
        let path = golden.path();
        let picture_at = |revision| versions::picture_at(revision, &path)?.ok().map(Arc::new);
        let sides = [
            picture_at(&merge.sides[0].revision)?,
            picture_at(&merge.sides[1].revision)?,
        ];

        let is_one_side = sides
            .iter()
            .any(|side| Some(side.digest()) == pending.replaces);
        if sides[0] == sides[1] || !is_one_side {
            return None;
        }
        Some(Self {
            merge,
            base: picture_at(&merge.base),
            sides,
            frame: Arc::new(decode::read(&suite.reports.join(&pending.file)).ok()?),
        })
    }

    fn add_to(&self, case: &mut CaseResult, suite: &Suite) -> Result<()> {
        let Some(evidence) = &mut case.evidence else {
            return Ok(());
        };
        let mut cells = self.side_cells();
        let mut lines = vec!["two branches have blessed this golden".to_owned()];
        for cell in &cells {
            lines.push(format!("{}: {}", cell.heading, cell.caption));
        }

        let verdict = self.frame_cell();
        lines.push(verdict.caption.clone());
        cells.push(verdict);
        if let Some(base) = &self.base {
            cells.insert(
                0,
                cell("before either".to_owned(), base, VersionChange::plain("")),
            );
        }

        let folder = ReportFolder::new(&suite.reports);
        let name = format!("{}/{BRANCHES}", case.name);
        let picture = strip::draw(&format!("{}: two branches", case.name), &cells);
        folder.write(&name, &encode::quick_png(&picture))?;
        lines.push(format!(
            "side by side: {}",
            paths::shown(&folder.path(&name))
        ));

        evidence.notes.push(lines.join("\n"));
        evidence.files.push(name);
        Ok(())
    }

    fn side_cells(&self) -> Vec<StripCell> {
        let mut cells = Vec::new();
        for (side, picture) in self.merge.sides.iter().zip(&self.sides) {
            let change = match &self.base {
                Some(base) => VersionChange::between(base, picture),
                None => VersionChange::plain("added it"),
            };
            cells.push(cell(side.name.clone(), picture, change));
        }
        cells
    }

    fn frame_cell(&self) -> StripCell {
        let union = match &self.base {
            Some(base) => Union::of(&self.frame, base, self.sides.each_ref().map(Arc::as_ref)),
            None => Union::Unknown,
        };
        let mut change = VersionChange::plain(union.in_words());
        let is_both = matches!(union, Union::Both { overlap: None });
        if !is_both && let Some(same) = self.sides.iter().position(|side| *side == self.frame) {
            change.summary = format!(
                "the frame is the golden of {} alone",
                self.merge.sides[same].name
            );
        }
        match union {
            Union::Both { overlap } => change.regions.extend(overlap.map(|tally| tally.bounds)),
            Union::Entangled(overlap) => change.regions.push(overlap.bounds),
            Union::Other(rest) => change.regions = rest.regions,
            Union::Unknown => {}
        }
        cell("the frame now".to_owned(), &self.frame, change)
    }
}

fn cell(heading: String, frame: &Arc<Frame>, change: VersionChange) -> StripCell {
    StripCell {
        heading,
        caption: change.summary,
        frame: frame.clone(),
        regions: change.regions,
    }
}
