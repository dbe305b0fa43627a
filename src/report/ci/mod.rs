//! Results for CI services: JUnit XML, GitHub annotations and a Markdown summary.

mod annotations;
mod junit;
mod summary;

pub(crate) use annotations::annotations;
pub(crate) use junit::junit;
pub(crate) use summary::summary;
