//! WebGPU's colour and depth formats, but for the compressed ones.

use std::borrow::Cow;
use std::fmt;

use glam::Vec4;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use wgpu::TextureFormat;

use super::color;
use crate::base::problem::nearest;

/// What a format's channels hold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Numbers {
    /// From 0 to 1.
    Unorm,
    /// From -1 to 1.
    Snorm,
    Uint,
    Sint,
    Float,
    Depth,
}

#[rustfmt::skip]
const FORMATS: &[(&str, TextureFormat, Numbers)] = &[
    ("r8unorm", TextureFormat::R8Unorm, Numbers::Unorm),
    ("r8snorm", TextureFormat::R8Snorm, Numbers::Snorm),
    ("r8uint", TextureFormat::R8Uint, Numbers::Uint),
    ("r8sint", TextureFormat::R8Sint, Numbers::Sint),
    ("rg8unorm", TextureFormat::Rg8Unorm, Numbers::Unorm),
    ("rg8snorm", TextureFormat::Rg8Snorm, Numbers::Snorm),
    ("rg8uint", TextureFormat::Rg8Uint, Numbers::Uint),
    ("rg8sint", TextureFormat::Rg8Sint, Numbers::Sint),
    ("rgba8unorm", TextureFormat::Rgba8Unorm, Numbers::Unorm),
    ("rgba8snorm", TextureFormat::Rgba8Snorm, Numbers::Snorm),
    ("rgba8uint", TextureFormat::Rgba8Uint, Numbers::Uint),
    ("rgba8sint", TextureFormat::Rgba8Sint, Numbers::Sint),
    ("r16unorm", TextureFormat::R16Unorm, Numbers::Unorm),
    ("r16snorm", TextureFormat::R16Snorm, Numbers::Snorm),
    ("r16uint", TextureFormat::R16Uint, Numbers::Uint),
    ("r16sint", TextureFormat::R16Sint, Numbers::Sint),
    ("r16float", TextureFormat::R16Float, Numbers::Float),
    ("rg16unorm", TextureFormat::Rg16Unorm, Numbers::Unorm),
    ("rg16snorm", TextureFormat::Rg16Snorm, Numbers::Snorm),
    ("rg16uint", TextureFormat::Rg16Uint, Numbers::Uint),
    ("rg16sint", TextureFormat::Rg16Sint, Numbers::Sint),
    ("rg16float", TextureFormat::Rg16Float, Numbers::Float),
    ("rgba16unorm", TextureFormat::Rgba16Unorm, Numbers::Unorm),
    ("rgba16snorm", TextureFormat::Rgba16Snorm, Numbers::Snorm),
    ("rgba16uint", TextureFormat::Rgba16Uint, Numbers::Uint),
    ("rgba16sint", TextureFormat::Rgba16Sint, Numbers::Sint),
    ("rgba16float", TextureFormat::Rgba16Float, Numbers::Float),
    ("r32uint", TextureFormat::R32Uint, Numbers::Uint),
    ("r32sint", TextureFormat::R32Sint, Numbers::Sint),
    ("r32float", TextureFormat::R32Float, Numbers::Float),
    ("rg32uint", TextureFormat::Rg32Uint, Numbers::Uint),
    ("rg32sint", TextureFormat::Rg32Sint, Numbers::Sint),
    ("rg32float", TextureFormat::Rg32Float, Numbers::Float),
    ("rgba32uint", TextureFormat::Rgba32Uint, Numbers::Uint),
    ("rgba32sint", TextureFormat::Rgba32Sint, Numbers::Sint),
    ("rgba32float", TextureFormat::Rgba32Float, Numbers::Float),
    ("rgba8unorm-srgb", TextureFormat::Rgba8UnormSrgb, Numbers::Unorm),
    ("bgra8unorm", TextureFormat::Bgra8Unorm, Numbers::Unorm),
    ("bgra8unorm-srgb", TextureFormat::Bgra8UnormSrgb, Numbers::Unorm),
    ("rgb10a2unorm", TextureFormat::Rgb10a2Unorm, Numbers::Unorm),
    ("rgb10a2uint", TextureFormat::Rgb10a2Uint, Numbers::Uint),
    ("rg11b10ufloat", TextureFormat::Rg11b10Ufloat, Numbers::Float),
    ("rgb9e5ufloat", TextureFormat::Rgb9e5Ufloat, Numbers::Float),
    ("depth16unorm", TextureFormat::Depth16Unorm, Numbers::Depth),
    ("depth24plus", TextureFormat::Depth24Plus, Numbers::Depth),
    ("depth24plus-stencil8", TextureFormat::Depth24PlusStencil8, Numbers::Depth),
    ("depth32float", TextureFormat::Depth32Float, Numbers::Depth),
    ("depth32float-stencil8", TextureFormat::Depth32FloatStencil8, Numbers::Depth),
];

/// One of [`FORMATS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Format(TextureFormat);

impl Default for Format {
    fn default() -> Self {
        Self::RGBA
    }
}

impl Format {
    pub(crate) const RGBA: Self = Self(TextureFormat::Rgba8Unorm);
    pub(crate) const DEEP: Self = Self(TextureFormat::Rgba16Unorm);
    pub(crate) const HALVES: Self = Self(TextureFormat::Rgba16Float);
    pub(crate) const TWO_HALVES: Self = Self(TextureFormat::Rg16Float);
    pub(crate) const FLOATS: Self = Self(TextureFormat::Rgba32Float);
    pub(crate) const ONE_WORD: Self = Self(TextureFormat::R32Uint);
    #[cfg(test)]
    pub(crate) const RGBA_SRGB: Self = Self(TextureFormat::Rgba8UnormSrgb);

    pub(crate) fn of(format: TextureFormat) -> Option<Self> {
        FORMATS
            .iter()
            .any(|(_, own, _)| *own == format)
            .then_some(Self(format))
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        let (_, format, _) = FORMATS.iter().find(|(own, ..)| *own == name)?;
        Some(Self(*format))
    }

    #[cfg(test)]
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        FORMATS.iter().map(|(_, format, _)| Self(*format))
    }

    fn entry(self) -> &'static (&'static str, TextureFormat, Numbers) {
        let found = FORMATS.iter().find(|(_, own, _)| *own == self.0);
        found.expect("a format is one of the list")
    }

    pub(crate) fn to_wgpu(self) -> TextureFormat {
        self.0
    }

    pub(crate) fn numbers(self) -> Numbers {
        self.entry().2
    }

    /// Depth counts as one, and the stencil as none.
    pub(crate) fn channels(self) -> usize {
        if self.is_depth() {
            1
        } else {
            self.0.components().into()
        }
    }

    /// Whether its texels are a [`super::Frame`]'s pixels, but for the order of their channels.
    pub(crate) fn is_plain(self) -> bool {
        matches!(
            self.0.remove_srgb_suffix(),
            TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm
        )
    }

    pub(crate) fn is_srgb(self) -> bool {
        self.0.remove_srgb_suffix() != self.0
    }

    pub(crate) fn is_bgra(self) -> bool {
        self.0.remove_srgb_suffix() == TextureFormat::Bgra8Unorm
    }

    pub(crate) fn is_depth(self) -> bool {
        self.0.has_depth_aspect()
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self.numbers(), Numbers::Uint | Numbers::Sint)
    }

    /// On every adapter that can draw into it.
    pub(crate) fn can_blend(self) -> bool {
        let has_full_floats = matches!(
            self.0,
            TextureFormat::R32Float | TextureFormat::Rg32Float | TextureFormat::Rgba32Float
        );
        !self.is_integer() && !self.is_depth() && !has_full_floats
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

fn names() -> Vec<String> {
    FORMATS
        .iter()
        .map(|(name, ..)| (*name).to_owned())
        .collect()
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.entry().0)
    }
}

impl From<Format> for String {
    fn from(format: Format) -> Self {
        format.to_string()
    }
}

impl TryFrom<String> for Format {
    /// A message, with its help on a second line.
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::named(&name).ok_or_else(|| {
            let names = names();
            let guess = nearest(&name, &names).map(|near| format!("did you mean `{near}`? "));
            format!(
                "unknown format `{name}`\n{}formats have WebGPU's names, such as rgba8unorm, rgba16float, \
                 r32uint and depth32float, and none is compressed",
                guess.unwrap_or_default()
            )
        })
    }
}

impl JsonSchema for Format {
    fn schema_name() -> Cow<'static, str> {
        "Format".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "enum": names() })
    }
}
