//! Limits well above real use. Each is checked before the memory it guards is allocated.

use super::problem::{Result, problem};

pub(crate) const SIDE: u32 = 16_384;
pub(crate) const PIXELS: u64 = 1 << 26;
/// All the textures of one case together.
pub(crate) const TEXELS: u64 = 1 << 27;
pub(crate) const VERTICES: u64 = 4_000_000;
pub(crate) const INDICES: u64 = VERTICES * 6;
pub(crate) const SWEEP_POINTS: u64 = 1_000_000;
pub(crate) const FRAMES: u64 = 100_000;
pub(crate) const EXPRESSION_DEPTH: usize = 64;
pub(crate) const EXPRESSION_STEPS: usize = 100_000;
pub(crate) const INCLUDE_DEPTH: usize = 32;
pub(crate) const TEXT_BYTES: u64 = 16 << 20;
pub(crate) const FILE_BYTES: u64 = 512 << 20;
pub(crate) const BUFFER_BYTES: u64 = 64 << 20;
pub(crate) const BUNDLE_BYTES: u64 = 512 << 20;
pub(crate) const BUNDLE_FILES: u64 = 10_000;

pub(crate) fn check(what: &str, count: u64, limit: u64) -> Result<()> {
    if count > limit {
        return Err(problem!("{count} {what} is over the limit of {limit}"));
    }
    Ok(())
}
