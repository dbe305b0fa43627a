//! Parameters that are allowed, and were most likely not meant.

use std::path::Path;

use super::{Case, bases, permutations, sweep};
use crate::base::paths;
use crate::base::problem::{Problem, Result, nearest};
use crate::input::node::Entry;

fn declared_names(case: &Case) -> Vec<String> {
    let declared = case.root.table("params").unwrap_or_default();
    declared.iter().map(|entry| entry.key.clone()).collect()
}

/// The permuted parameters that neither the case nor a command names.
fn unnamed_axes(case: &Case) -> impl Iterator<Item = &Entry> {
    let axes = case.root.table(permutations::KEY).unwrap_or_default();
    axes.iter().filter(|axis| !sweep::is_named(case, &axis.key))
}

/// `[permutations]` may bring in a parameter, but one that nothing reads either is a misspelling.
pub(super) fn check_permuted_names(case: &Case) -> Result<()> {
    let declared = declared_names(case);
    for axis in unnamed_axes(case).filter(|axis| !declared.contains(&axis.key)) {
        let may_be_read = sweep::asks_a_server(case) && nearest(&axis.key, &declared).is_none();
        if !may_be_read {
            return Err(Problem::unknown("parameter", &axis.key, &declared).at(axis.key_span));
        }
    }
    Ok(())
}

impl Case {
    pub(crate) fn doubts(&self) -> Vec<String> {
        let mut doubts = self.files.doubts();
        for Entry { key, .. } in unnamed_axes(self) {
            if !sweep::asks_a_server(self) {
                doubts.push(format!(
                    "nothing uses `{key}`, so its permutations all draw the same"
                ));
            } else if !declared_names(self).contains(key) {
                doubts.push(format!("nothing tells whether the renderer reads `{key}`; declare it under [params] if it does"));
            }
        }

        for entry in self.root.table("params").unwrap_or_default() {
            if is_misplaced_key(entry) {
                doubts.push(format!(
                    "`{}` is below [params], so it is only a parameter; move it above",
                    entry.key
                ));
            }
        }
        doubts
    }
}

fn is_misplaced_key(parameter: &Entry) -> bool {
    let text = parameter.node.text().unwrap_or_default();
    let names_a_base = parameter.key == bases::KEY && paths::has_extension(Path::new(text), "toml");
    let holds_axes = parameter.key == permutations::KEY && !parameter.node.entries().is_empty();
    names_a_base || holds_axes
}
