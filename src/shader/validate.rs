//! The last step for every language: a naga module is checked, and its errors find their place.

use std::error::Error;
use std::iter;
use std::ops::Range;
use std::sync::Arc;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{AddressSpace, ResourceBinding};

use super::names;
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::scene::program::Module;

/// Far from any binding that a shader chooses for itself.
const PUSH_CONSTANT_SLOT: ResourceBinding = ResourceBinding {
    group: 0,
    binding: 900,
};

/// Points a problem at the user's text behind one of naga's spans.
pub(super) type Blame<'a> = &'a dyn Fn(Range<usize>, Problem) -> Problem;

fn blame_nothing(_: Range<usize>, problem: Problem) -> Problem {
    problem
}

/// For WGSL that was written here, not by the user.
pub(crate) fn compile_generated(text: &str) -> Result<Arc<Module>> {
    let ir = parse_wgsl(text, &blame_nothing)?;
    validated(ir, "a built-in stage", paths::digest(text.as_bytes()))
}

/// For a module that was built or changed here. `digest` must tell it from every other.
pub(crate) fn validated(ir: naga::Module, file: &str, digest: String) -> Result<Arc<Module>> {
    validate(ir, file.to_owned(), digest, &blame_nothing).map(Arc::new)
}

pub(super) fn parse_wgsl(text: &str, blame: Blame<'_>) -> Result<naga::Module> {
    naga::front::wgsl::parse_str(text).map_err(|error| {
        let message = names::plain(error.message());
        let mut problem = problem!("the shader does not compile: {message}");

        let labels = error.labels().map(|(_, label)| label);
        let notes: Vec<&str> = labels
            .chain(error.notes())
            .filter(|note| !note.is_empty())
            .collect();
        if !notes.is_empty() {
            problem = problem.help(names::plain(&notes.join("; ")));
        }

        match error.labels().find_map(|(span, _)| span.to_range()) {
            Some(range) => blame(range, problem),
            None => problem,
        }
    })
}

pub(super) fn validate(
    mut ir: naga::Module,
    file: String,
    digest: String,
    blame: Blame<'_>,
) -> Result<Module> {
    make_push_constants_uniforms(&mut ir);

    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = validator.validate(&ir).map_err(|error| {
        let outermost: &dyn Error = error.as_inner();
        let causes = iter::successors(Some(outermost), |&cause| cause.source());
        let causes: Vec<String> = causes.map(ToString::to_string).collect();
        let problem = problem!("{file} is not valid: {}", names::plain(&causes.join(": ")));

        match error.spans().filter_map(|(span, _)| span.to_range()).last() {
            Some(innermost) => blame(innermost, problem),
            None => problem,
        }
    })?;

    Ok(Module {
        file,
        digest,
        ir,
        info,
        initial_values: Default::default(),
        idle_names: Default::default(),
        rearranged: Default::default(),
    })
}

/// They are set by name like any uniform, and not every adapter has them.
fn make_push_constants_uniforms(ir: &mut naga::Module) {
    for (_, global) in ir.global_variables.iter_mut() {
        if global.space == AddressSpace::Immediate {
            global.space = AddressSpace::Uniform;
            global.binding = Some(PUSH_CONSTANT_SLOT);
        }
    }
}
