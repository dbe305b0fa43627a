//! Results as text in the style of cargo's. Users' text passes through `words::printable`.

mod details;
mod lines;
mod progress;
mod summary;
mod timings;

pub(crate) use details::{details, findings, plain_details};
pub(crate) use lines::{BAD, GOOD, NOTE, WARN, labelled, problem, status};
pub(crate) use progress::{adapter, case_line, fallback, remarks, remarks_of};
pub(crate) use summary::summary;
pub(crate) use timings::timings;
