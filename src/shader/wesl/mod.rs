//! WGSL and WESL, with the directives of naga_oil and of C.
//!
//! The `wesl` crate links them. Each file is first reduced to the WESL that its version 0.4 reads.

mod conditions;
mod directives;
mod imports;
mod includes;
mod linked;
mod linker;
mod module_file;
pub(crate) mod packages;
mod program;
mod search;

pub(super) use program::compile;
