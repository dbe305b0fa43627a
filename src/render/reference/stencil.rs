//! The stencil test, and what it leaves in the buffer.

use wgpu::StencilOperation;

use super::depth::{TestOutcome, holds};
use crate::scene::state::Stencil;

/// The lowest and the highest value that a driver may have stored for one sample.
#[derive(Clone, Copy, Default)]
pub(super) struct StoredStencil {
    low: u8,
    high: u8,
}

impl StoredStencil {
    /// It holds nothing, so the first hull with it is the other one.
    const NONE: Self = Self {
        low: u8::MAX,
        high: 0,
    };

    pub(super) fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    #[inline]
    pub(super) fn test(self, test: Stencil) -> TestOutcome {
        let may_pass = (self.low..=self.high).any(|stored| passes(test, stored));
        let may_fail = (self.low..=self.high).any(|stored| !passes(test, stored));
        TestOutcome::of(may_pass, may_fail)
    }

    /// What it may be after a fragment whose depth test comes out so.
    #[inline]
    pub(super) fn updated(self, test: Stencil, by_depth: TestOutcome) -> Self {
        let face = test.face;
        let mut range = Self::NONE;
        for stored in self.low..=self.high {
            let operations = match by_depth {
                _ if !passes(test, stored) => [face.fail_op; 2],
                TestOutcome::Fails => [face.depth_fail_op; 2],
                TestOutcome::Passes => [face.pass_op; 2],
                TestOutcome::Either => [face.depth_fail_op, face.pass_op],
            };
            for operation in operations {
                let new = updated(test, operation, stored);
                range = range.hull(Self {
                    low: new,
                    high: new,
                });
            }
        }
        range
    }
}

#[inline]
fn passes(test: Stencil, stored: u8) -> bool {
    let reference = test.reference & test.read_mask;
    let stored = stored & test.read_mask;
    holds(test.face.compare, reference.cmp(&stored))
}

/// What `operation` makes of a stored value, in the bits that may be written.
#[inline]
fn updated(test: Stencil, operation: StencilOperation, stored: u8) -> u8 {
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
