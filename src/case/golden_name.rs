//! `a@frame-0` is both a case's name and that of a golden of the case `a`. It cannot be both at once.

use super::adapter::AdapterChoice;
use super::{Case, GoldenId};
use crate::base::paths;
use crate::base::problem::{Result, problem};

pub(super) fn check_unclaimed(case: &Case) -> Result<()> {
    for (at, _) in case.name.match_indices('@') {
        let (owner, suffix) = case.name.split_at(at);
        // Some file systems ignore letter case.
        let name = format!("{owner}{}", suffix.to_lowercase());
        let Some(id) = GoldenId::parse(owner, &name).filter(could_be_written) else {
            continue;
        };
        let Some(path) = case.suite().case_file(owner) else {
            continue;
        };
        let is_claimed = match Case::load(case.files.suite.clone(), &path, &[]) {
            Ok(owner) => keeps(&owner, &id),
            // A case that does not load may well have such a golden.
            Err(_) => true,
        };
        if is_claimed {
            return Err(problem!(
                "its name is that of a golden of {}, so they would share it",
                paths::shown(&path)
            )
            .help("rename this case"));
        }
    }
    Ok(())
}

fn could_be_written(id: &GoldenId) -> bool {
    id.variant
        .as_deref()
        .is_none_or(|variant| AdapterChoice::named(variant).is_some())
}

fn keeps(owner: &Case, id: &GoldenId) -> bool {
    let listed = owner.listed_golden_frames().unwrap_or_default();
    let keeps_frame = id.frame.is_none_or(|frame| listed.contains(&frame));
    let keeps_variant = id.variant.is_none() || owner.about.per_adapter;
    keeps_frame && keeps_variant
}
