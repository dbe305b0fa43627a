//! The keys that say how a texture is sampled.

use schemars::JsonSchema;
use serde::Deserialize;
use wgpu::{AddressMode, CompareFunction, FilterMode};

use crate::base::problem::{Result, problem};
use crate::case::values::{NamesOf, OneOrMore};
use crate::scene::state::Sampler;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Wrap {
    #[serde(alias = "clamp-to-edge")]
    Clamp,
    Repeat,
    #[serde(alias = "mirror-repeat")]
    Mirror,
}

impl Wrap {
    fn address_mode(self) -> AddressMode {
        match self {
            Self::Clamp => AddressMode::ClampToEdge,
            Self::Repeat => AddressMode::Repeat,
            Self::Mirror => AddressMode::MirrorRepeat,
        }
    }
}

/// How one sampler reads.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct SamplerKeys {
    #[schemars(with = "Option<NamesOf<FilterMode>>")]
    pub filter: Option<FilterMode>,
    #[schemars(with = "Option<NamesOf<FilterMode>>")]
    pub min_filter: Option<FilterMode>,
    #[schemars(with = "Option<NamesOf<FilterMode>>")]
    pub mag_filter: Option<FilterMode>,
    #[schemars(with = "Option<NamesOf<FilterMode>>")]
    pub mip_filter: Option<FilterMode>,
    pub wrap: Option<OneOrMore<Wrap>>,
    /// For a comparison sampler: how the shader's reference must compare with a texel to give 1.
    #[schemars(with = "Option<NamesOf<CompareFunction>>")]
    pub compare: Option<CompareFunction>,
}

impl SamplerKeys {
    /// `base`, but for what these keys state.
    pub(crate) fn over(&self, base: Sampler) -> Result<Sampler> {
        let wrap = match &self.wrap {
            Some(wraps) => address_modes(wraps.as_slice())?,
            None => base.wrap,
        };
        let stated_mip_filter = self.mip_filter.or(self.filter);
        let filter = self.mag_filter.or(self.filter).unwrap_or(base.filter);
        let min_filter = self
            .min_filter
            .or(self.filter)
            .or(base.min_filter)
            .unwrap_or(base.filter);

        Ok(Sampler {
            filter,
            min_filter: (min_filter != filter).then_some(min_filter),
            mip_filter: stated_mip_filter.unwrap_or(base.mip_filter),
            wrap,
            compare: self.compare.or(base.compare),
        })
    }
}

/// Across, then down.
fn address_modes(wraps: &[Wrap]) -> Result<[AddressMode; 2]> {
    match *wraps {
        [both] => Ok([both.address_mode(); 2]),
        [across, down] => Ok([across.address_mode(), down.address_mode()]),
        _ => Err(problem!("`wrap` is one mode, or one across and one down").key("wrap")),
    }
}
