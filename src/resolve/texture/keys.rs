//! The keys of a texture, and which of them go together.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Legend, ktx};
use crate::base::problem::{Result, problem};
use crate::case::Case;
use crate::case::values::{ClearValue, Literal};
use crate::input::deserialize::{self, Keys};
use crate::input::node::Node;
use crate::picture::color::Color;
use crate::picture::geometry::Size;
use crate::picture::raw::RawLayout;
use crate::scene::{Dimension, Format};

/// The keys that go with any source.
const SHARED_KEYS: Keys = &["format", "mipmaps", "dimension"];

/// A texture comes from `file`, `rows`, `pattern`, `values`, `of` or named `layers`; with only `size` it is a render target.
#[derive(Debug, Deserialize, JsonSchema)]
pub(crate) struct TextureKeys {
    /// How it is stored. An sRGB format is decoded when sampled.
    pub(super) format: Option<Format>,
    /// `2d` by default.
    pub(super) dimension: Option<Dimension>,
    /// The textures that are its layers, in order; for a render target, how many it has.
    pub(super) layers: Option<Layers>,
    /// How many mip levels a render target has. 1 by default.
    pub(super) mips: Option<u32>,
    /// The numbers of every texel, row by row, with one for each channel of `format`.
    values: Option<Vec<f64>>,
    /// Adds a full chain of box-filtered mipmaps.
    #[serde(default)]
    pub(super) mipmaps: bool,
    /// An image, a KTX2 file or a raw dump.
    file: Option<String>,
    /// The layout of `file`, if it is a raw dump.
    pub(super) raw: Option<RawLayout>,
    /// Texels as text, one character each.
    rows: Option<Vec<Literal>>,
    /// The colour of each character in `rows`.
    pub(super) legend: Option<Legend>,
    /// A generated texture.
    pattern: Option<Pattern>,
    /// Width and height in texels.
    size: Option<Size>,
    /// The side of a checker's squares. 1 by default.
    pub(super) cell: Option<u32>,
    /// A checker's two colours; the first is at the top left.
    pub(super) colors: Option<[Color; 2]>,
    /// The seed of a noise pattern.
    pub(super) seed: Option<u64>,
    /// Another texture, whose memory this one is a view of.
    of: Option<String>,
    /// The texel number, in the other texture, of the view's first texel.
    pub(super) start: Option<i64>,
    /// Texels from one row of the view to the next. The other texture's width by default.
    pub(super) pitch: Option<i64>,
    /// What a render target starts as: a colour, or the numbers of any other format than 8-bit RGBA.
    #[expect(dead_code, reason = "read once the format is known")]
    clear: Option<ClearValue>,
    /// A render target's samples a pixel: 1 or 4.
    pub(super) msaa: Option<u32>,
}

// The deserializer picks a variant by its name and the shape of the value.
#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(untagged)]
pub(super) enum Layers {
    Scalar(u32),
    List(Vec<String>),
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Pattern {
    /// Squares of two colours.
    Checker,
    /// Texel (x, y) is [x % 256, y % 256, 128, 255].
    Coords,
    /// Opaque texels of seeded random colours.
    Noise,
}

/// Where a texture's texels come from.
#[derive(Clone, Copy)]
pub(super) enum TexelSource<'a> {
    File(&'a str),
    Rows(&'a [Literal]),
    Pattern(Pattern),
    /// The memory of the texture with this name.
    View(&'a str),
    Values(&'a [f64]),
    /// The textures with these names.
    Layers(&'a [String]),
    /// The draws that have it as their target.
    Draws,
}

impl TexelSource<'_> {
    /// Refuses the keys that belong to another source.
    pub(super) fn check_keys(self, table: &Node) -> Result<()> {
        let own_keys: Keys = match self {
            Self::File(_) => &["file", "raw"],
            Self::Rows(_) => &["rows", "legend"],
            Self::Pattern(Pattern::Checker) => &["pattern", "size", "cell", "colors"],
            Self::Pattern(Pattern::Coords) => &["pattern", "size"],
            Self::Pattern(Pattern::Noise) => &["pattern", "size", "seed"],
            Self::View(_) => &["of", "size", "start", "pitch"],
            Self::Values(_) => &["values", "size"],
            Self::Layers(_) => &["layers"],
            Self::Draws => &["size", "clear", "msaa", "layers", "mips"],
        };
        deserialize::check_keys(table, &[own_keys, SHARED_KEYS])
    }
}

impl TextureKeys {
    pub(super) fn source(&self) -> TexelSource<'_> {
        if let Some(file) = &self.file {
            return TexelSource::File(file);
        }
        if let Some(rows) = &self.rows {
            return TexelSource::Rows(rows);
        }
        if let Some(pattern) = self.pattern {
            return TexelSource::Pattern(pattern);
        }
        if let Some(name) = &self.of {
            return TexelSource::View(name);
        }
        if let Some(values) = &self.values {
            return TexelSource::Values(values);
        }
        if let Some(Layers::List(names)) = &self.layers {
            return TexelSource::Layers(names);
        }
        TexelSource::Draws
    }

    /// Found without building the texture. Keys that do not fit together are reported when it is
    /// built.
    pub(super) fn texel_count(&self, case: &Case) -> Result<u64> {
        let count = match self.source() {
            TexelSource::File(file) => self.size_of_file(file, case)?.area(),
            TexelSource::Rows(rows) => rows.iter().map(|row| row.0.chars().count()).sum(),
            _ if self.size.is_some() => self.stated_size()?.area(),
            _ => 0,
        };
        Ok(count as u64)
    }

    fn size_of_file(&self, file: &str, case: &Case) -> Result<Size> {
        let size = case.find(file).and_then(|path| {
            case.files.read_shared(&path)?;
            if let Some(raw) = &self.raw {
                return Ok(raw.size.unwrap_or_default());
            }
            // It is counted once it is read.
            if ktx::is_ktx(&case.files.bytes(&path)?) {
                return Ok(Size::default());
            }
            case.files.image_size(&path)
        });
        size.map_err(|problem| problem.key("file"))
    }

    pub(super) fn stated_size(&self) -> Result<Size> {
        let Some(size) = self.size else {
            return Err(problem!("the key `size` is missing")
                .help("a texture needs `file`, `rows` or a `size`"));
        };
        size.checked().map_err(|problem| problem.key("size"))
    }
}
