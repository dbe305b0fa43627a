//! Something in a module that cannot be run.

use crate::base::problem::Problem;

pub(in crate::shader) struct Refusal {
    pub problem: Problem,
    pub place: Place,
}

/// Where something is in the text that the module was compiled from.
pub(in crate::shader) enum Place {
    /// From 1.
    Line(u32),
    /// Wherever this variable is first named.
    Variable(String),
    Unknown,
}

impl Refusal {
    pub(super) fn at_line(line: Option<u32>, problem: Problem) -> Self {
        let place = line.map_or(Place::Unknown, Place::Line);
        Self { problem, place }
    }

    pub(super) fn of_variable(name: &str, problem: Problem) -> Self {
        let place = Place::Variable(name.to_owned());
        Self { problem, place }
    }
}
