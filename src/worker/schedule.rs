//! Which cases a worker gets next, and which is to blame when one is lost. Cases are numbers here.

use std::collections::VecDeque;

/// More would leave one worker with much to do while the others stand idle.
const MOST_CASES_IN_BATCH: usize = 32;

pub(super) struct Schedule {
    waiting: VecDeque<usize>,
    /// Cases from a batch that was lost, to be tried one at a time.
    suspects: Vec<usize>,
}

/// The cases that one worker has been given.
#[derive(Default)]
pub(super) struct Batch {
    /// By their place in its order; `None` once done.
    cases: Vec<Option<usize>>,
    /// The place of the one that it has said it is busy with.
    current: Option<usize>,
}

impl Schedule {
    pub(super) fn new(count: usize) -> Self {
        Self {
            waiting: (0..count).collect(),
            suspects: Vec::new(),
        }
    }

    pub(super) fn has_more(&self) -> bool {
        !self.waiting.is_empty() || !self.suspects.is_empty()
    }

    pub(super) fn next_batch(&mut self, workers: usize) -> Batch {
        if let Some(suspect) = self.suspects.pop() {
            return Batch::of([suspect]);
        }
        // Half of each worker's share, so that batches shrink and the workers finish together.
        let size = self
            .waiting
            .len()
            .div_ceil(workers * 2)
            .min(MOST_CASES_IN_BATCH);
        Batch::of(self.waiting.drain(..size))
    }

    /// Takes back what a lost worker had not finished, but for the case that is to blame, if that is known.
    pub(super) fn take_back(&mut self, batch: &Batch) -> Option<usize> {
        let Some(culprit) = batch.culprit() else {
            self.suspects.extend(batch.unfinished().rev());
            return None;
        };
        self.waiting
            .extend(batch.unfinished().filter(|&case| case != culprit));
        Some(culprit)
    }
}

impl Batch {
    fn of(cases: impl IntoIterator<Item = usize>) -> Self {
        Self {
            cases: cases.into_iter().map(Some).collect(),
            current: None,
        }
    }

    pub(super) fn unfinished(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.cases.iter().flatten().copied()
    }

    pub(super) fn case_at(&self, place: usize) -> Option<usize> {
        *self.cases.get(place)?
    }

    pub(super) fn is_finished(&self) -> bool {
        self.unfinished().next().is_none()
    }

    pub(super) fn set_current(&mut self, place: usize) {
        self.current = Some(place);
    }

    /// The case at that place. Taking it means that a repeated `Done` cannot finish a case twice.
    pub(super) fn finish(&mut self, place: usize) -> Option<usize> {
        self.current = None;
        self.cases.get_mut(place)?.take()
    }

    fn culprit(&self) -> Option<usize> {
        if let Some(place) = self.current
            && let Some(&Some(case)) = self.cases.get(place)
        {
            return Some(case);
        }
        let mut unfinished = self.unfinished();
        match (unfinished.next(), unfinished.next()) {
            (Some(only), None) => Some(only),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drain(schedule: &mut Schedule, workers: usize) -> Vec<Vec<usize>> {
        let mut batches = Vec::new();
        while schedule.has_more() {
            batches.push(schedule.next_batch(workers).unfinished().collect());
        }
        batches
    }

    #[test]
    fn batches_shrink_and_hold_every_case_once() {
        let batches = drain(&mut Schedule::new(10), 2);
        // A quarter of what is left, rounded up: of 10, 7, 5, 3, 2 and 1.
        let sizes: Vec<usize> = batches.iter().map(Vec::len).collect();
        assert_eq!(sizes, [3, 2, 2, 1, 1, 1]);
        assert_eq!(batches.concat(), (0..10).collect::<Vec<_>>());
    }

    #[test]
    fn the_case_that_a_lost_worker_had_named_is_blamed_and_the_rest_go_on() {
        let mut schedule = Schedule::new(0);
        let mut batch = Batch::of([4, 5, 6, 7]);
        assert_eq!(batch.finish(0), Some(4));
        assert_eq!(batch.finish(0), None);
        batch.set_current(1);
        assert_eq!(schedule.take_back(&batch), Some(5));
        assert_eq!(drain(&mut schedule, 1).concat(), [6, 7]);
    }

    #[test]
    fn with_none_named_each_case_is_tried_alone_before_any_is_blamed() {
        let mut schedule = Schedule::new(0);
        assert_eq!(schedule.take_back(&Batch::of([4, 5, 6])), None);
        assert_eq!(drain(&mut schedule, 1), [[4], [5], [6]]);
        assert_eq!(schedule.take_back(&Batch::of([5])), Some(5));
        assert!(!schedule.has_more());
    }
}
