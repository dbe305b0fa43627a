//! What the tests share.

mod fixtures;
mod project;
mod said;
mod waiting;

pub(crate) use fixtures::{RECT, case, rect_at, shipped};
pub(crate) use project::Project;
pub(crate) use said::{Said, statuses, verdicts, warnings};
pub(crate) use waiting::eventually;
