//! Which of the targets and buffers of a scene is the first to differ from what it was.

use super::scene_changes::name_of;
use super::targets::{Checkpoint, checkpoints};
use crate::base::words::some_of;
use crate::results::TargetRecord;
use crate::scene::{Scene, TargetId};

/// So many names keep a note to a line.
const MOST_NAMED: usize = 6;

/// How the targets of a scene stand to earlier ones.
pub(super) struct TargetChanges {
    /// The name of the first that differs, and matters.
    pub first: Option<String>,
    pub note: String,
}

/// `now` is of `scene`, and `then` says what `earlier` is of.
pub(super) fn between(
    scene: &Scene,
    now: &[TargetRecord],
    earlier: &[TargetRecord],
    then: &str,
) -> TargetChanges {
    let comparison = Comparison::new(scene, now, earlier);
    let first = comparison.first();

    let mut note = match &first {
        Some(First { record, why }) => format!(
            "the first {} that differs from what it was {then} is `{}`, {why}",
            if record.buffer { "buffer" } else { "target" },
            record.name
        ),
        None if comparison.states.contains(&State::Absorbed) => {
            format!("no target that reaches the frame differs from what it was {then}")
        }
        None => {
            return TargetChanges {
                first: None,
                note: format!("every target is as it was {then}"),
            };
        }
    };
    let first = first.map(|first| first.record.name.clone());
    for (state, words) in [
        (State::Changed, "later ones that differ"),
        (State::Absorbed, "changed without effect"),
        (State::Unchanged, "unchanged"),
    ] {
        let names = comparison.left_in(state, first.as_deref());
        if !names.is_empty() {
            note += &format!("; {words}: {}", some_of(names, MOST_NAMED));
        }
    }
    TargetChanges { first, note }
}

/// Of a checkpoint.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Unchanged,
    Changed,
    /// It has changed, but what is made from it has not.
    Absorbed,
}

struct First<'a> {
    record: &'a TargetRecord,
    why: String,
}

struct Comparison<'a> {
    scene: &'a Scene,
    earlier: &'a [TargetRecord],
    /// These three are in step.
    now: &'a [TargetRecord],
    checkpoints: Vec<Checkpoint>,
    states: Vec<State>,
}

fn are_namesakes(one: &TargetRecord, other: &TargetRecord) -> bool {
    one.name == other.name && one.buffer == other.buffer
}

fn last_place_of(record: &TargetRecord, records: &[TargetRecord]) -> Option<usize> {
    records
        .iter()
        .rposition(|other| are_namesakes(record, other))
}

impl<'a> Comparison<'a> {
    fn new(scene: &'a Scene, now: &'a [TargetRecord], earlier: &'a [TargetRecord]) -> Self {
        let mut comparison = Self {
            scene,
            earlier,
            now,
            checkpoints: checkpoints(scene),
            states: vec![State::Unchanged; now.len()],
        };
        // Backwards, since each depends on those that are made from it.
        for place in (0..now.len()).rev() {
            comparison.states[place] = if comparison.is_unchanged(place) {
                State::Unchanged
            } else if comparison.is_absorbed(place) {
                State::Absorbed
            } else {
                State::Changed
            };
        }
        comparison
    }

    fn is_unchanged(&self, place: usize) -> bool {
        let record = &self.now[place];
        if !self.checkpoints[place].is_final {
            return self.earlier.contains(record);
        }
        last_place_of(record, self.earlier).is_some_and(|last| self.earlier[last] == *record)
    }

    fn is_absorbed(&self, place: usize) -> bool {
        let checkpoint = &self.checkpoints[place];
        let resources = &self.scene.resources;
        let mut is_used = false;

        let draws = self.scene.targeted_draws().enumerate();
        for (number, (target, draw)) in draws.skip(checkpoint.draw_count()) {
            let uses_it = draw.bound(resources).contains(&checkpoint.written)
                || draw.writes(target, resources).contains(&checkpoint.written);
            if !uses_it {
                continue;
            }
            if draw.draws_into(target, TargetId::Frame.into()) || self.changes_any(number) {
                return false;
            }
            is_used = true;
        }
        is_used
    }

    fn changes_any(&self, draw: usize) -> bool {
        let mut all = self.checkpoints.iter().zip(&self.states);
        all.any(|(checkpoint, &state)| {
            state == State::Changed && checkpoint.writers.contains(&draw)
        })
    }

    fn first(&self) -> Option<First<'a>> {
        let lost = (0..self.earlier.len()).find(|&place| self.is_lost(place));
        let changed = (0..self.now.len())
            .find(|&place| self.states[place] == State::Changed && !self.is_cut_short(place));

        match (lost, changed) {
            (Some(lost), Some(changed)) if lost >= self.earlier_place_of(changed) => {
                Some(self.first_changed(changed))
            }
            (Some(lost), _) => Some(First {
                record: &self.earlier[lost],
                why: "which lacks a pass that wrote it then".to_owned(),
            }),
            (None, changed) => changed.map(|place| self.first_changed(place)),
        }
    }

    /// Whether the scene no longer takes a target as far as this earlier state.
    fn is_lost(&self, earlier_place: usize) -> bool {
        let record = &self.earlier[earlier_place];
        let Some(last) = last_place_of(record, self.now) else {
            return true;
        };
        self.is_cut_short(last) && self.earlier[..earlier_place].contains(&self.now[last])
    }

    /// Whether a target is now left in a state from which it used to go on.
    fn is_cut_short(&self, place: usize) -> bool {
        let record = &self.now[place];
        let count_in = |records: &[TargetRecord]| {
            records
                .iter()
                .filter(|other| are_namesakes(record, other))
                .count()
        };
        self.states[place] == State::Changed
            && self.earlier.contains(record)
            && count_in(self.now) < count_in(self.earlier)
    }

    /// A target that is new counts as the first.
    fn earlier_place_of(&self, place: usize) -> usize {
        if !self.checkpoints[place].is_final {
            return place;
        }
        last_place_of(&self.now[place], self.earlier).unwrap_or(0)
    }

    fn first_changed(&self, place: usize) -> First<'a> {
        let numbered = self.scene.draws().enumerate();
        let writers =
            numbered.filter(|(number, _)| self.checkpoints[place].writers.contains(number));
        let names = writers.map(|(number, draw)| format!("`{}`", name_of(draw, number)));
        First {
            record: &self.now[place],
            why: format!("written by {}", some_of(names, MOST_NAMED)),
        }
    }

    /// The names of those that the last pass leaves in this state.
    fn left_in(&self, state: State, except: Option<&str>) -> Vec<String> {
        let mut names = Vec::new();
        for (place, record) in self.now.iter().enumerate() {
            let is_left_so = self.checkpoints[place].is_final && self.states[place] == state;
            if is_left_so && except != Some(&record.name) {
                names.push(format!("`{}`", record.name));
            }
        }
        names
    }
}
