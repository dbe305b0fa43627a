//! How often a first finding is right, and how often it misleads.

use serde_json::Value;

/// These only say what is seen, so a wrong one is a miss and no more.
const DESCRIPTIONS: [&str; 10] = [
    "added",
    "removed",
    "recolored",
    "resized",
    "clipped",
    "sharpness",
    "order",
    "inserted",
    "size",
    "unexplained",
];

/// One picture's first finding, and the fields of the right one. `None` is no finding.
pub(crate) struct Trial {
    pub found: Option<Value>,
    pub expected: Option<Value>,
}

impl Trial {
    fn is_right(&self, tolerance_of: impl Fn(&str) -> f64) -> bool {
        let (Some(found), Some(expected)) = (&self.found, &self.expected) else {
            return self.found.is_none() && self.expected.is_none();
        };
        let fields = expected.as_object().expect("a finding is an object");
        fields
            .iter()
            .all(|(field, value)| agrees(&found[field], value, tolerance_of(field)))
    }

    /// Whether it names a mechanism that is not there, or makes light of a real change.
    fn is_misleading(&self) -> bool {
        let [found, expected] =
            [&self.found, &self.expected].map(|finding| finding.as_ref()?["cause"].as_str());
        found != expected && found.is_none_or(|cause| !DESCRIPTIONS.contains(&cause))
    }
}

fn agrees(found: &Value, expected: &Value, tolerance: f64) -> bool {
    match (found.as_f64(), expected.as_f64()) {
        (Some(found), Some(expected)) => (found - expected).abs() <= tolerance,
        _ => found == expected,
    }
}

/// The least share that must be right, and the most that may mislead.
#[derive(Clone, Copy)]
pub(crate) struct Floor {
    pub right: f64,
    pub misleading: f64,
}

#[derive(Default)]
pub(crate) struct Score {
    pictures: usize,
    misleading: usize,
    /// What was wanted and what was found, for each that is not right.
    misses: Vec<String>,
}

impl Score {
    /// `tolerance_of` says how near the number in a field must be.
    pub(crate) fn add(&mut self, trial: &Trial, tolerance_of: impl Fn(&str) -> f64) {
        self.pictures += 1;
        if trial.is_misleading() {
            self.misleading += 1;
        }
        if !trial.is_right(tolerance_of) {
            let wanted = trial.expected.clone().unwrap_or_default();
            let found = trial.found.clone().unwrap_or_default();
            self.misses
                .push(format!("wanted {wanted}, found {}", found["summary"]));
        }
    }

    /// Prints the score, and its misses if it is below the floor. Says whether it reaches that.
    pub(crate) fn report(&self, name: &str, floor: Floor) -> bool {
        let Self {
            pictures,
            misleading,
            ..
        } = *self;
        let right = pictures - self.misses.len();
        println!("{name}: {right} of {pictures} right, {misleading} misleading");

        let share = |count: usize| count as f64 / pictures as f64;
        if share(right) >= floor.right && share(misleading) <= floor.misleading {
            return true;
        }
        for miss in &self.misses {
            println!("  {miss}");
        }
        false
    }
}
