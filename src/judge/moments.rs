//! The frames and sweep points that are kept for a report's player, within a bound on their memory.

use std::collections::VecDeque;
use std::sync::Arc;

use super::CaseFrame;
use crate::case::FrameSpec;
use crate::picture::Frame;
use crate::results::Check;

/// The frames up to a failure may take this much, and so may the points of a sweep.
pub(super) const KEPT_BYTES: usize = 64 << 20;
/// Those after it say less of how it came about.
const LATER_BYTES: usize = KEPT_BYTES / 2;

/// How many of a sweep's points are kept, by the size of their frames.
const FEWEST_POINTS: u64 = 3;
const MOST_POINTS: u64 = 60;
/// One in so many is set aside for the first that fail, which even spacing could miss.
const POINTS_PER_FAILURE: u64 = 5;

/// One frame at one set of values, and what failed in it.
#[derive(Clone)]
pub(crate) struct Moment {
    pub spec: FrameSpec,
    pub frame: Arc<Frame>,
    pub failures: Vec<Check>,
}

impl Moment {
    pub(super) fn new<'c>(shown: &CaseFrame, failures: impl Iterator<Item = &'c Check>) -> Self {
        Self {
            spec: shown.spec.clone(),
            frame: shown.frame.clone(),
            failures: failures.map(without_pictures).collect(),
        }
    }

    pub(super) fn passes(&self) -> bool {
        self.failures.is_empty()
    }

    /// A golden that is missing fails too, but leaves nothing to be seen in the frame.
    pub(super) fn shows_a_fault(&self) -> bool {
        !self.failures.iter().all(Check::had_nothing_to_compare)
    }

    fn bytes(&self) -> usize {
        self.frame.bytes().len()
    }
}

fn without_pictures(check: &Check) -> Check {
    let mut check = check.clone();
    check.verdict.expected = None;
    if let Some(target) = &mut check.target {
        target.picture = None;
    }
    check
}

/// The frames around the first that fails, or else the last ones.
pub(crate) struct KeptFrames {
    /// The last of these is the one that is shown.
    pub leading: VecDeque<Moment>,
    pub following: Vec<Moment>,
    /// Of each of the two.
    most: usize,
    leading_bytes: usize,
    following_bytes: usize,
}

impl KeptFrames {
    pub(super) fn new(most: usize) -> Self {
        Self {
            leading: VecDeque::new(),
            following: Vec::new(),
            most,
            leading_bytes: 0,
            following_bytes: 0,
        }
    }

    /// The oldest make room, but for the one just before.
    pub(super) fn lead_up(&mut self, moment: Moment) {
        self.leading_bytes += moment.bytes();
        self.leading.push_back(moment);
        while self.has_too_many_leading()
            && let Some(oldest) = self.leading.pop_front()
        {
            self.leading_bytes -= oldest.bytes();
        }
    }

    fn has_too_many_leading(&self) -> bool {
        let count = self.leading.len();
        count > self.most.max(1) || (count > 2 && self.leading_bytes > KEPT_BYTES)
    }

    pub(super) fn follow(&mut self, moment: Moment) {
        self.following_bytes += moment.bytes();
        let has_room = self.following.len() < self.most && self.following_bytes <= LATER_BYTES;
        if has_room || self.following.is_empty() {
            self.following.push(moment);
        }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Moment> {
        self.leading.iter().chain(&self.following)
    }
}

/// A point of a sweep, by its first frame that fails or else its last.
pub(crate) struct KeptPoint {
    /// Its place in the sweep.
    pub number: u64,
    /// Its column and row in the plot.
    pub cell: [usize; 2],
    pub moment: Moment,
}

/// Points from all over a sweep, in its order.
#[derive(Default)]
pub(crate) struct KeptPoints {
    pub points: Vec<KeptPoint>,
    /// How many the sweep has.
    pub total: u64,
    /// The number of the simplest that fails.
    pub simplest: Option<u64>,
    bytes: usize,
    failures: u64,
}

impl KeptPoints {
    pub(super) fn among(total: u64) -> Self {
        Self {
            total,
            ..Self::default()
        }
    }

    /// Keeps the point if it is due, or among the first to fail.
    pub(super) fn offer(&mut self, point: KeptPoint) {
        let bytes = point.moment.bytes();
        let room = ((KEPT_BYTES / bytes.max(1)) as u64).clamp(FEWEST_POINTS, MOST_POINTS);
        let for_failures = room.div_ceil(POINTS_PER_FAILURE);
        let spacing = self.total.div_ceil(room - for_failures);

        let fails = !point.moment.passes();
        self.failures += u64::from(fails);
        let is_early_failure = fails && self.failures <= for_failures;
        let is_due = self.total <= room || point.number.is_multiple_of(spacing);
        // Where the size is swept too, the earlier points may have taken more than their share.
        let has_room = self.bytes <= KEPT_BYTES || (self.points.len() as u64) < FEWEST_POINTS;
        if has_room && (is_due || is_early_failure) {
            self.bytes += bytes;
            self.points.push(point);
        }
    }

    /// It is kept whatever its size, since the results name it.
    pub(super) fn insert_simplest(&mut self, point: KeptPoint) {
        self.simplest = Some(point.number);
        self.points.retain(|kept| kept.number != point.number);
        let place = self
            .points
            .partition_point(|kept| kept.number < point.number);
        self.points.insert(place, point);
    }
}
