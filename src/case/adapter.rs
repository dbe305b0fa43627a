//! The adapters that a user can ask for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::input::deserialize::names_of;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum AdapterChoice {
    /// The first of lavapipe, llvmpipe, SwiftShader and WARP that is installed
    #[default]
    Auto,
    /// Mesa on Vulkan
    Lavapipe,
    /// Mesa on OpenGL
    Llvmpipe,
    /// Google's software Vulkan
    Swiftshader,
    /// Windows' software Direct3D 12
    Warp,
    /// A hardware adapter
    Gpu,
    /// The built-in CPU rasteriser
    Reference,
}

impl AdapterChoice {
    /// In the order that `auto` tries them.
    pub(crate) const SOFTWARE: [Self; 4] = [
        Self::Lavapipe,
        Self::Llvmpipe,
        Self::Swiftshader,
        Self::Warp,
    ];

    pub(crate) fn name(self) -> &'static str {
        // Serde lists the names in the order of the variants.
        names_of::<Self>()[self as usize]
    }

    /// In any letter case.
    pub(crate) fn named(name: &str) -> Option<Self> {
        serde_json::from_value(name.to_lowercase().into()).ok()
    }
}
