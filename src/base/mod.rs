//! What every layer needs, and none of it about pictures.

pub(crate) mod descendants;
pub(crate) mod groups;
pub(crate) mod letter_case;
pub(crate) mod limits;
pub(crate) mod logging;
pub(crate) mod panics;
pub(crate) mod paths;
pub(crate) mod problem;
pub(crate) mod process;
pub(crate) mod programs;
pub(crate) mod recent;
pub(crate) mod stamp;
#[cfg(test)]
pub(crate) mod testing;
pub(crate) mod threads;
pub(crate) mod timing;
pub(crate) mod words;
