//! Finds each `[[override]]` that no case answers to.

use std::collections::BTreeSet;

use super::Selected;
use crate::case::suite::Suite;

impl Selected {
    /// A warning for each that matches no case, in the suites of which every case was found.
    pub(super) fn idle_overrides(&self) -> BTreeSet<String> {
        let mut warnings = BTreeSet::new();
        for suite in self
            .all_suites()
            .filter(|suite| self.has_found_all_of(suite))
        {
            for entry in &suite.config.overrides {
                if let Some(location) = &entry.location
                    && !self
                        .found_in(&suite.root)
                        .any(|case| entry.applies_to(case))
                {
                    warnings.insert(format!(
                        "{location}: the [[override]] of `{}` matches no case",
                        entry.patterns
                    ));
                }
            }
        }
        warnings
    }

    fn has_found_all_of(&self, suite: &Suite) -> bool {
        let has_folders = !suite.config.images.is_empty();
        if self.is_of_named_folder {
            return self.paths.is_empty() && !has_folders && !suite.cases.is_dir();
        }
        let top = if has_folders {
            &suite.root
        } else {
            &suite.cases
        };
        self.paths.is_empty() || self.paths.iter().any(|path| top.starts_with(path))
    }
}
