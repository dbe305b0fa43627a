//! A draw's `stencil`.

use schemars::JsonSchema;
use serde::Deserialize;
use wgpu::{CompareFunction, StencilFaceState, StencilOperation};

use crate::case::values::NamesOf;
use crate::scene::state::Stencil;

const ALL_BITS: u8 = u8::MAX;

/// The stencil test and its operations, by WebGPU's names. The buffer starts at 0.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct StencilKeys {
    /// How `reference` is held against the buffer. `always` by default.
    #[schemars(with = "NamesOf<CompareFunction>")]
    compare: CompareFunction,
    reference: u8,
    /// What happens where both tests pass. `keep` by default.
    #[schemars(with = "NamesOf<StencilOperation>")]
    pass: StencilOperation,
    /// What happens where the stencil test fails.
    #[schemars(with = "NamesOf<StencilOperation>")]
    fail: StencilOperation,
    /// What happens where only the depth test fails.
    #[schemars(with = "NamesOf<StencilOperation>")]
    depth_fail: StencilOperation,
    read_mask: Option<u8>,
    write_mask: Option<u8>,
}

impl StencilKeys {
    pub(crate) fn resolve(&self) -> Stencil {
        let face = StencilFaceState {
            compare: self.compare,
            fail_op: self.fail,
            depth_fail_op: self.depth_fail,
            pass_op: self.pass,
        };
        Stencil {
            face,
            reference: self.reference,
            read_mask: self.read_mask.unwrap_or(ALL_BITS),
            write_mask: self.write_mask.unwrap_or(ALL_BITS),
        }
    }
}
