//! `a@frame-0` is both a case's name and that of a golden of the case `a`. It cannot be both at once.

use super::Case;
use crate::input::deserialize::names_of;
use crate::paths;
use crate::problem::{Result, problem};
use crate::render::adapter::AdapterChoice;

/// What follows a case's name in the name of one of its goldens.
struct Suffix {
    frame: Option<u32>,
    has_adapter: bool,
}

impl Suffix {
    fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let frame = |part: &str| part.strip_prefix("frame-")?.parse().ok();
        let is_adapter = |part: &str| names_of::<AdapterChoice>().contains(&part);
        match text.split_once('@') {
            Some((first, second)) if is_adapter(second) => Some(Self { frame: Some(frame(first)?), has_adapter: true }),
            None if is_adapter(&text) => Some(Self { frame: None, has_adapter: true }),
            _ => Some(Self { frame: Some(frame(&text)?), has_adapter: false }),
        }
    }

    fn is_used_by(&self, owner: &Case) -> bool {
        let listed = owner.about.frames.as_ref().and_then(|frames| frames.golden.as_deref()).unwrap_or_default();
        self.frame.is_none_or(|frame| listed.contains(&frame)) && (!self.has_adapter || owner.about.per_adapter)
    }
}

pub(super) fn check_unclaimed(case: &Case) -> Result<()> {
    for (at, _) in case.name.match_indices('@') {
        let Some(suffix) = Suffix::parse(&case.name[at + 1..]) else { continue };
        let Some(path) = case.suite().case_file(&case.name[..at]) else { continue };
        // A case that does not load may well have such a golden.
        if Case::load(case.files.suite.clone(), &path, &[]).ok().is_none_or(|owner| suffix.is_used_by(&owner)) {
            return Err(problem!("its name is that of a golden of {}, so they would share it", paths::shown(&path))
                .help("rename this case"));
        }
    }
    Ok(())
}
