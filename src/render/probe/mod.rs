//! Changes a scene so that drawing it tells what its shaders did, which their targets may not show.

mod fragments;
mod marks;
mod read_sites;
mod stores;

pub(crate) use fragments::{FragmentProbe, SeenFragment, SeenRead};
pub(crate) use marks::{Mark, Marked, largest_in, marked};
pub(crate) use stores::storing_instead;

use naga::Module;

use crate::scene::program::EntryPoint;
use crate::shader::alone::alone_in_module;
use crate::shader::graft::Helpers;

/// The stage alone in its module, with the functions of `source`.
fn with_helpers(stage: &EntryPoint, source: &str) -> (Module, Helpers) {
    let donor = naga::front::wgsl::parse_str(source).expect("a probe's functions are valid");
    let mut module = alone_in_module(stage);
    let helpers = Helpers::graft(&donor, &mut module);
    (module, helpers)
}
