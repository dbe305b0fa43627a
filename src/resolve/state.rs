//! How a case spells blending, sampling, depth and stencil.

use schemars::JsonSchema;
use serde::Deserialize;
use wgpu::{
    BlendComponent, BlendFactor, BlendOperation, BlendState, CompareFunction, StencilOperation,
};

use crate::base::problem::{Result, require};
use crate::case::values::{NamesOf, OneOrMore};
use crate::picture::color::Color;
use crate::scene::state::{Depth, Sampler, Stencil};

#[derive(Deserialize, JsonSchema)]
#[schemars(untagged)]
pub(crate) enum Blend {
    Scalar(NamedBlend),
    Table(Factors),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum NamedBlend {
    /// Straight alpha over what is there.
    Alpha,
    /// Premultiplied alpha over what is there.
    Premultiplied,
    /// Source plus destination.
    Add,
    /// The source alone, alpha included.
    Replace,
}

/// Blend factors by WebGPU's names. Alpha takes the colour's unless it has its own.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct Factors {
    /// Multiplies what is drawn.
    #[schemars(with = "NamesOf<BlendFactor>")]
    src: BlendFactor,
    /// Multiplies what is there.
    #[schemars(with = "NamesOf<BlendFactor>")]
    dst: BlendFactor,
    /// Combines the two. `add` by default.
    #[schemars(with = "Option<NamesOf<BlendOperation>>")]
    op: Option<BlendOperation>,
    #[schemars(with = "Option<NamesOf<BlendFactor>>")]
    src_alpha: Option<BlendFactor>,
    #[schemars(with = "Option<NamesOf<BlendFactor>>")]
    dst_alpha: Option<BlendFactor>,
    #[schemars(with = "Option<NamesOf<BlendOperation>>")]
    op_alpha: Option<BlendOperation>,
    /// The colour that the `constant` factors stand for.
    constant: Option<Color>,
}

impl Blend {
    pub(super) fn resolve(&self) -> Result<(BlendState, Option<Color>)> {
        let factors = match self {
            Self::Scalar(NamedBlend::Alpha) => return Ok((BlendState::ALPHA_BLENDING, None)),
            Self::Scalar(NamedBlend::Premultiplied) => {
                return Ok((BlendState::PREMULTIPLIED_ALPHA_BLENDING, None));
            }
            Self::Scalar(NamedBlend::Add) => return Ok((BlendState::ADDITIVE, None)),
            Self::Scalar(NamedBlend::Replace) => return Ok((BlendState::REPLACE, None)),
            Self::Table(factors) => factors,
        };
        let color = BlendComponent {
            src_factor: factors.src,
            dst_factor: factors.dst,
            operation: factors.op.unwrap_or_default(),
        };
        let alpha = BlendComponent {
            src_factor: factors.src_alpha.unwrap_or(factors.src),
            dst_factor: factors.dst_alpha.unwrap_or(factors.dst),
            operation: factors.op_alpha.unwrap_or(color.operation),
        };
        for part in [color, alpha] {
            let used = [part.src_factor, part.dst_factor];
            require!(
                !used.iter().any(|factor| factor.uses_second_blend_source()),
                "blend",
                "dual-source blend factors are not supported"
            );
            let ignores_factors =
                matches!(part.operation, BlendOperation::Min | BlendOperation::Max);
            require!(
                !ignores_factors || used == [BlendFactor::One; 2],
                "blend",
                "`min` and `max` need both factors to be \"one\""
            );
            require!(
                !part.uses_constant() || factors.constant.is_some(),
                "blend",
                "a constant factor needs `constant`"
            );
        }
        Ok((BlendState { color, alpha }, factors.constant))
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Wrap {
    #[serde(alias = "clamp-to-edge")]
    Clamp,
    Repeat,
    #[serde(alias = "mirror-repeat")]
    Mirror,
}

/// How one sampler reads.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct SamplerKeys {
    #[schemars(with = "Option<NamesOf<wgpu::FilterMode>>")]
    pub filter: Option<wgpu::FilterMode>,
    #[schemars(with = "Option<NamesOf<wgpu::FilterMode>>")]
    pub mip_filter: Option<wgpu::FilterMode>,
    pub wrap: Option<OneOrMore<Wrap>>,
}

impl SamplerKeys {
    pub(crate) fn over(&self, base: Sampler) -> Result<Sampler> {
        let mode = |wrap: &Wrap| match wrap {
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        };
        let wraps = self.wrap.as_ref().map(OneOrMore::as_slice);
        require!(
            wraps.is_none_or(|wraps| matches!(wraps.len(), 1 | 2)),
            "wrap",
            "`wrap` is one mode, or one across and one down"
        );
        Ok(Sampler {
            filter: self.filter.unwrap_or(base.filter),
            mip_filter: self.mip_filter.or(self.filter).unwrap_or(base.mip_filter),
            wrap: wraps.map_or(base.wrap, |wraps| {
                [mode(&wraps[0]), mode(&wraps[wraps.len() - 1])]
            }),
        })
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Cull {
    None,
    Front,
    Back,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(untagged)]
pub(crate) enum DepthKeys {
    Bool(bool),
    Scalar(#[schemars(with = "NamesOf<CompareFunction>")] CompareFunction),
    Table(DepthTable),
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct DepthTable {
    /// `less` by default, or `greater` under `reversed_z`.
    #[schemars(with = "Option<NamesOf<CompareFunction>>")]
    compare: Option<CompareFunction>,
    /// Whether passing fragments write their depth. True by default.
    write: Option<bool>,
    /// Added to the depth, in the buffer's smallest steps.
    bias: i32,
    /// Added to the depth, times the triangle's depth slope.
    slope_bias: f32,
    /// The largest bias, or 0 for no limit.
    bias_clamp: f32,
}

impl DepthKeys {
    pub(super) fn resolve(&self, reversed_z: bool) -> Option<Depth> {
        let table = match self {
            Self::Bool(false) => return None,
            Self::Bool(true) => DepthTable::default(),
            Self::Scalar(compare) => DepthTable {
                compare: Some(*compare),
                ..DepthTable::default()
            },
            Self::Table(table) => table.clone(),
        };
        Some(Depth {
            compare: table.compare.unwrap_or(if reversed_z {
                CompareFunction::Greater
            } else {
                CompareFunction::Less
            }),
            write: table.write.unwrap_or(true),
            bias: wgpu::DepthBiasState {
                constant: table.bias,
                slope_scale: table.slope_bias,
                clamp: table.bias_clamp,
            },
        })
    }
}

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
    pub(super) fn resolve(&self) -> Stencil {
        Stencil {
            face: wgpu::StencilFaceState {
                compare: self.compare,
                fail_op: self.fail,
                depth_fail_op: self.depth_fail,
                pass_op: self.pass,
            },
            reference: self.reference,
            read_mask: self.read_mask.unwrap_or(255),
            write_mask: self.write_mask.unwrap_or(255),
        }
    }
}
