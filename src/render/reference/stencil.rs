//! The stencil test, and what it leaves in the buffer.

use wgpu::StencilOperation;

use super::depth::holds;
use crate::scene::state::Stencil;

#[inline]
pub(super) fn passes(test: Stencil, stored: u8) -> bool {
    let reference = test.reference & test.read_mask;
    let stored = stored & test.read_mask;
    holds(test.face.compare, reference.cmp(&stored))
}

/// What `operation` makes of a stored value, in the bits that may be written.
#[inline]
pub(super) fn updated(test: Stencil, operation: StencilOperation, stored: u8) -> u8 {
    let new = match operation {
        StencilOperation::Keep => stored,
        StencilOperation::Zero => 0,
        StencilOperation::Replace => test.reference,
        StencilOperation::Invert => !stored,
        StencilOperation::IncrementClamp => stored.saturating_add(1),
        StencilOperation::DecrementClamp => stored.saturating_sub(1),
        StencilOperation::IncrementWrap => stored.wrapping_add(1),
        StencilOperation::DecrementWrap => stored.wrapping_sub(1),
    };
    (stored & !test.write_mask) | (new & test.write_mask)
}
