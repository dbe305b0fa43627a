//! Chooses among a module's entry points.

use std::sync::Arc;

use naga::{Binding, BuiltIn, ShaderStage};

use crate::base::problem::{Problem, Result, problem};
use crate::base::words;
use crate::scene::program::{EntryPoint, Module};
use crate::shader::names;

/// A message lists no more entry points than this.
const MOST_LISTED: usize = 20;

/// The entry point that is named, or else the only one. `None` if the stage has none.
pub(super) fn choose(
    module: &Arc<Module>,
    stage: ShaderStage,
    named: Option<&str>,
) -> Result<Option<EntryPoint>> {
    let found = match named {
        Some(name) => Some(by_name(module, stage, name)?),
        None => only_own(module, stage)?,
    };
    let Some(entry) = found else {
        return Ok(None);
    };

    Ok(Some(EntryPoint {
        module: module.clone(),
        entry: entry.to_owned(),
        constants: Vec::new(),
    }))
}

/// As the module has them, which for an imported one is not as it was written.
fn names_in(module: &Module, stage: ShaderStage) -> impl Iterator<Item = &str> {
    let entry_points = module.ir.entry_points.iter();
    entry_points
        .filter(move |entry| entry.stage == stage)
        .map(|entry| entry.name.as_str())
}

fn by_name<'a>(module: &'a Module, stage: ShaderStage, wanted: &str) -> Result<&'a str> {
    for name in names_in(module, stage) {
        if names::plain(name) == wanted {
            return Ok(name);
        }
    }

    let known = names_in(module, stage).map(names::plain);
    Err(Problem::unknown("entry point", wanted, known))
}

/// The entry points of imported modules do not count: those must be named.
fn only_own(module: &Module, stage: ShaderStage) -> Result<Option<&str>> {
    let own: Vec<&str> = names_in(module, stage)
        .filter(|&name| names::plain(name) == name)
        .collect();
    if own.len() <= 1 {
        return Ok(own.first().copied());
    }

    let (stage_name, key) = match stage {
        ShaderStage::Vertex => ("vertex", "vertex_entry"),
        ShaderStage::Compute => ("compute", "entry"),
        _ => ("fragment", "fragment_entry"),
    };
    let choices = words::some_of(own, MOST_LISTED);
    let problem = problem!("{} has several {stage_name} entry points", module.file);
    Err(problem.help(format!("choose one with `{key}`: {choices}")))
}

pub(super) fn writes_depth(stage: &EntryPoint) -> bool {
    let mut outputs = stage.outputs().into_iter();
    outputs.any(|(binding, _)| *binding == Binding::BuiltIn(BuiltIn::FragDepth))
}
