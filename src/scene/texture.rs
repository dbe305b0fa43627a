//! Pictures that a scene reads, and surfaces that it draws into.

use std::sync::Arc;

use glam::Vec4;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::picture::geometry::Size;
use crate::picture::{Frame, color};

/// Something to draw into.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    pub size: Size,
    pub format: ColorFormat,
    /// As a shader would write it: linear, if the format is sRGB.
    pub clear: Vec4,
    pub samples: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Format")]
pub(crate) enum ColorFormat {
    #[default]
    #[serde(rename = "rgba8unorm")]
    Rgba,
    #[serde(rename = "rgba8unorm-srgb")]
    RgbaSrgb,
    #[serde(rename = "bgra8unorm")]
    Bgra,
    #[serde(rename = "bgra8unorm-srgb")]
    BgraSrgb,
}

impl ColorFormat {
    pub(crate) fn is_srgb(self) -> bool {
        matches!(self, Self::RgbaSrgb | Self::BgraSrgb)
    }

    pub(crate) fn is_bgra(self) -> bool {
        matches!(self, Self::Bgra | Self::BgraSrgb)
    }

    /// From a stored colour to what a shader sees.
    pub(crate) fn decode(self, stored: Vec4) -> Vec4 {
        if self.is_srgb() {
            color::map_rgb(stored, color::srgb_to_linear)
        } else {
            stored
        }
    }

    pub(crate) fn encode(self, shaded: Vec4) -> Vec4 {
        if self.is_srgb() {
            color::map_rgb(shaded, color::linear_to_srgb)
        } else {
            shaded
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Texture {
    pub name: String,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Texels(Texels),
    Target(Surface),
}

#[derive(Clone, Debug)]
pub(crate) struct Texels {
    /// The full image, then its mipmaps if it has any.
    pub levels: Vec<Arc<Frame>>,
    pub format: ColorFormat,
    /// Written with a palette, which an external renderer may want back.
    pub indexed: bool,
}

impl Texture {
    pub(crate) fn size(&self) -> Size {
        match &self.content {
            Content::Texels(texels) => texels.levels[0].size(),
            Content::Target(surface) => surface.size,
        }
    }

    pub(crate) fn format(&self) -> ColorFormat {
        match &self.content {
            Content::Texels(texels) => texels.format,
            Content::Target(surface) => surface.format,
        }
    }
}
