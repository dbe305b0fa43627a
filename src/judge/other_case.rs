//! The frame of a case that an assertion names.

use std::path::Path;
use std::sync::Arc;

use super::{FrameSource, expect};
use crate::base::problem::{Result, problem};
use crate::base::{limits, paths};
use crate::case::Case;
use crate::case::suite::discover::CaseFile;
use crate::picture::Frame;
use crate::resolve;

/// Cases that each name several others could otherwise take for ever to search.
const MOST_CHAINED_CASES: u64 = 256;

pub(super) fn last_frame(frames: &mut FrameSource<'_>, name: &str) -> Result<Arc<Frame>> {
    let case = frames.case;
    let other = load(case, name)?;
    let mut chain = Chain {
        trail: vec![case.name.clone()],
        visits: 0,
    };
    chain.refuse_cycles(case)?;

    let spec = other.last_spec();
    let frame = resolve::plan(&other, &spec, None)
        .and_then(|plan| frames.frame_of_case(&other, &plan, &spec));
    // Even if it failed: `--watch` must follow its files.
    case.files.adopt_inputs(&other.files, &other.source);
    frame.map_err(|problem| other.locate(problem).context(format!("the case {name}")))
}

/// By its name in the suite, or else by its path from `case`.
fn load(case: &Case, name: &str) -> Result<Case> {
    let suite = case.suite();
    let is_name = paths::below(&suite.cases, name).is_some();
    if is_name
        && let Some(named) = suite.find_case(name)
        && named.label().is_some()
    {
        case.files.check_readable(&named.path)?;
        return Case::load(case.files.suite.clone(), &named, &[]);
    }

    let file = if paths::has_extension(Path::new(name), "toml") {
        name.to_owned()
    } else {
        format!("{name}.toml")
    };
    let folder = &suite.cases;
    let path = match paths::below(folder, &file) {
        Some(path) if path.is_file() => path,
        _ => case.find_also_in(&file, std::slice::from_ref(folder))?,
    };
    case.files.check_readable(&path)?;
    let file = CaseFile::written(suite.case_name(&path), path);
    Case::load(case.files.suite.clone(), &file, &[])
}

/// A walk along `same-as`.
struct Chain {
    /// The names of the cases from the start to here.
    trail: Vec<String>,
    visits: u64,
}

impl Chain {
    /// Cases that only vouch for each other prove nothing.
    fn refuse_cycles(&mut self, case: &Case) -> Result<()> {
        for name in case.expects().iter().filter_map(expect::case_to_equal) {
            // One that does not load has an error of its own.
            let Ok(other) = load(case, name) else {
                continue;
            };
            let closes_cycle = self.trail.contains(&other.name);
            self.trail.push(other.name.clone());
            if closes_cycle {
                return Err(problem!(
                    "these cases form a cycle of `same-as`: {}",
                    self.trail.join(" → ")
                )
                .help("let one of them stand on its own golden or assertions"));
            }
            self.visits += 1;
            limits::check(
                "cases in a chain of `same-as`",
                self.visits,
                MOST_CHAINED_CASES,
            )?;
            self.refuse_cycles(&other)?;
            self.trail.pop();
        }
        Ok(())
    }
}
