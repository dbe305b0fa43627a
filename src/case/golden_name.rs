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
        let Some(id) = GoldenId::parse(owner, &name).filter(|id| could_be_written(id, case)) else {
            continue;
        };
        let Some(file) = case.suite().find_case(owner) else {
            continue;
        };
        let is_claimed = match Case::load(case.files.suite.clone(), &file, &[]) {
            Ok(owner) => keeps(&owner, &id),
            // A case that does not load may well have such a golden.
            Err(_) => true,
        };
        if is_claimed {
            return Err(problem!(
                "its name is that of a golden of {}, so they would share it",
                paths::shown(&file.path)
            )
            .help("rename this case"));
        }
    }
    Ok(())
}

fn could_be_written(id: &GoldenId, case: &Case) -> bool {
    let Some(variant) = &id.variant else {
        return true;
    };
    AdapterChoice::named(variant).is_some() || is_asked_variant(variant, case)
}

fn is_asked_variant(name: &str, case: &Case) -> bool {
    let asked = case.suite().flags.variant.as_ref();
    asked.is_some_and(|asked| asked.as_str().eq_ignore_ascii_case(name))
}

fn keeps(owner: &Case, id: &GoldenId) -> bool {
    let keeps_frame = id.frame.is_none_or(|frame| owner.has_golden(frame));
    let keeps_variant = match &id.variant {
        Some(variant) => owner.about.per_adapter || is_asked_variant(variant, owner),
        None => true,
    };
    keeps_frame && keeps_variant
}
