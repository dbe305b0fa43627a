//! Limits well above real use. Each is checked before the memory it guards is allocated.

use super::problem::{Result, problem};

/// The width or height of a frame, a texture or an image.
pub(crate) const SIDE: u32 = 16_384;
/// The pixels or samples of a frame, a texture or an image.
pub(crate) const PIXELS: u64 = 1 << 26;
/// All the textures of one case together.
pub(crate) const TEXELS: u64 = 1 << 27;
/// All the vertices of one case together.
pub(crate) const VERTICES: u64 = 4_000_000;
/// The indices of one mesh.
pub(crate) const INDICES: u64 = VERTICES * 6;

/// The points of a sweep, times the frames at each.
pub(crate) const SWEEP_POINTS: u64 = 1_000_000;
/// The combinations of one file's `[permutations]`.
pub(crate) const PERMUTATIONS: u64 = 1024;
/// The frames of one case.
pub(crate) const FRAMES: u64 = 100_000;

/// How deeply an expression nests, counting the parameters that it refers to.
pub(crate) const EXPRESSION_DEPTH: usize = 64;
/// The terms of an expression, counting those of a parameter each time it is used.
pub(crate) const EXPRESSION_STEPS: usize = 100_000;
/// Nested includes, imports and texture views.
pub(crate) const INCLUDE_DEPTH: usize = 32;

/// A text file.
pub(crate) const TEXT_BYTES: u64 = 16 << 20;
/// Any other file.
pub(crate) const FILE_BYTES: u64 = 512 << 20;
/// One buffer of a shader: what WebGPU lets every program bind.
pub(crate) const BUFFER_BYTES: u64 = 128 << 20;
/// A bundle, packed or unpacked.
pub(crate) const BUNDLE_BYTES: u64 = 512 << 20;
/// The files in a bundle.
pub(crate) const BUNDLE_FILES: u64 = 10_000;

/// `what` names the things counted, in the plural.
pub(crate) fn check(what: &str, count: u64, limit: u64) -> Result<()> {
    if count > limit {
        return Err(problem!("{count} {what} is over the limit of {limit}"));
    }
    Ok(())
}
