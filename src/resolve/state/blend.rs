//! A draw's `blend`.

use schemars::JsonSchema;
use serde::Deserialize;
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use crate::base::problem::{Result, require};
use crate::case::values::NamesOf;
use crate::picture::color::Color;

// The deserializer picks a variant by its name and the shape of the value.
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
    pub(crate) fn resolve(&self) -> Result<BlendState> {
        match self {
            Self::Scalar(NamedBlend::Alpha) => Ok(BlendState::ALPHA_BLENDING),
            Self::Scalar(NamedBlend::Premultiplied) => Ok(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            Self::Scalar(NamedBlend::Add) => Ok(BlendState::ADDITIVE),
            Self::Scalar(NamedBlend::Replace) => Ok(BlendState::REPLACE),
            Self::Table(factors) => factors.resolve(),
        }
    }

    pub(crate) fn constant(&self) -> Option<Color> {
        match self {
            Self::Scalar(_) => None,
            Self::Table(factors) => factors.constant,
        }
    }
}

impl Factors {
    fn resolve(&self) -> Result<BlendState> {
        let color = BlendComponent {
            src_factor: self.src,
            dst_factor: self.dst,
            operation: self.op.unwrap_or_default(),
        };
        let alpha = BlendComponent {
            src_factor: self.src_alpha.unwrap_or(color.src_factor),
            dst_factor: self.dst_alpha.unwrap_or(color.dst_factor),
            operation: self.op_alpha.unwrap_or(color.operation),
        };

        self.check(color)?;
        self.check(alpha)?;
        Ok(BlendState { color, alpha })
    }

    fn check(&self, component: BlendComponent) -> Result<()> {
        let source = component.src_factor;
        let destination = component.dst_factor;

        let is_dual_source =
            source.uses_second_blend_source() || destination.uses_second_blend_source();
        require!(
            !is_dual_source,
            "blend",
            "dual-source blend factors are not supported"
        );

        let ignores_factors = matches!(
            component.operation,
            BlendOperation::Min | BlendOperation::Max
        );
        let both_are_one = source == BlendFactor::One && destination == BlendFactor::One;
        require!(
            !ignores_factors || both_are_one,
            "blend",
            "`min` and `max` need both factors to be \"one\""
        );

        require!(
            !component.uses_constant() || self.constant.is_some(),
            "blend",
            "a constant factor needs `constant`"
        );
        Ok(())
    }
}
