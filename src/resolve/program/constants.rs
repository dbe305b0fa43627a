//! Gives a shader's override constants their values from the draw.

use naga::{Override, ScalarKind};

use super::LinkRequest;
use crate::base::problem::{Problem, Result, problem};
use crate::input::expression;
use crate::input::node::Entry;
use crate::input::params::Params;
use crate::scene::program::{EntryPoint, pipeline_key};
use crate::shader::alone::alone_in_module;
use crate::shader::names;

pub(super) fn set<const N: usize>(
    stages: [&mut EntryPoint; N],
    request: &LinkRequest<'_>,
) -> Result<()> {
    let given = match request.keys.constants {
        Some(_) => request.node.table("constants")?,
        None => &[],
    };
    let params = request.context.params;

    let mut known = Vec::new();
    let mut idle = Vec::new();
    for stage in stages {
        let ir = &stage.module.ir;
        idle.extend(stage.module.idle_names.iter().cloned());
        for (_, constant) in ir.overrides.iter() {
            let names = names_in_a_case(constant);
            let value = match given.iter().find(|entry| names.contains(&entry.key)) {
                Some(entry) => Some(value(entry, constant, ir, params)?),
                None if constant.init.is_some() => None,
                None if request.fills_with_zeros() => Some(0.0),
                None if !is_used(constant, stage) => None,
                None => return Err(no_default(&names)),
            };
            stage.constants.extend(pipeline_key(constant).zip(value));
            known.extend(names);
        }
    }
    check_all_known(given, known, &idle)
}

fn is_used(constant: &Override, stage: &EntryPoint) -> bool {
    let mut module = alone_in_module(stage);
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    let mut kept = module.overrides.iter();
    kept.any(|(_, kept)| pipeline_key(kept) == pipeline_key(constant))
}

/// A case may set a constant by its name or by its id.
fn names_in_a_case(constant: &Override) -> Vec<String> {
    let mut names = Vec::new();
    if let Some(name) = &constant.name {
        names.push(names::plain(name));
    }
    if let Some(id) = constant.id {
        names.push(id.to_string());
    }
    names
}

fn value(entry: &Entry, constant: &Override, ir: &naga::Module, params: &Params) -> Result<f64> {
    let value = expression::number(&entry.node, params)?;

    let kind = ir.types[constant.ty].inner.scalar_kind();
    if kind != Some(ScalarKind::Float) && value.fract() != 0.0 {
        let name = &entry.key;
        let problem = problem!("the constant `{name}` is a whole number, not {value}");
        return Err(problem.at(entry.node.span));
    }
    Ok(value)
}

fn no_default(names: &[String]) -> Problem {
    let name = names.first().map_or("", String::as_str);
    problem!("the override constant `{name}` has no default")
        .help(format!("add `constants.{name} = …` to the draw"))
}

fn check_all_known(given: &[Entry], mut known: Vec<String>, idle: &[String]) -> Result<()> {
    let Some(stranger) = given
        .iter()
        .find(|entry| !known.contains(&entry.key) && !idle.contains(&entry.key))
    else {
        return Ok(());
    };

    // Two stages of one module bring each name twice.
    known.sort();
    known.dedup();
    let problem = Problem::unknown("override constant", &stranger.key, known);
    Err(problem.at(stranger.key_span))
}
