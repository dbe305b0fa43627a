//! The causes that a finding can name, each with its own numbers.
//!
//! The JSON follows the declarations: a variant's name is its `cause`, and its fields come after that in order.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::picture::color::{Hex, Rgba};
use crate::picture::geometry::Size;

/// The descriptions come first: they say what is seen. The mechanisms after them say why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "cause", rename_all = "kebab-case")]
// A known cause with a field that is new must become `Unknown`, or the field would be lost.
// Hence the empty braces too: serde lets a variant without any take whatever fields come.
#[serde(deny_unknown_fields)]
// `Unknown` takes everything that has a name, so nothing else can be wrong.
#[serde(expecting = "missing field `cause`")]
pub(crate) enum Cause {
    Added {},
    AntiAliasing {
        max_difference: usize,
        pixels: usize,
    },
    Clipped {
        sides: Vec<Side>,
    },
    Inserted {
        axis: LineAxis,
        at: u32,
        /// Negative if they were taken out.
        count: i64,
    },
    Order {},
    /// At most one of the three ways to say how is given.
    Recolored {
        #[serde(skip_serializing_if = "Option::is_none")]
        from: Option<HexColor>,
        #[serde(skip_serializing_if = "Option::is_none")]
        to: Option<HexColor>,
        /// A factor each for red, green and blue.
        #[serde(skip_serializing_if = "Option::is_none")]
        multiply: Option<[f64; 3]>,
        /// As a factor of what it was.
        #[serde(skip_serializing_if = "Option::is_none")]
        opacity: Option<f64>,
    },
    Removed {},
    Resized {},
    Rounding {
        max_difference: usize,
        pixels: usize,
    },
    Sharpness {
        kind: SharpnessChange,
    },
    Size {
        from: Size,
        to: Size,
    },
    /// It has no `pixels` if the two pictures could not be brought onto one grid.
    Unexplained {
        #[serde(skip_serializing_if = "Option::is_none")]
        pixels: Option<usize>,
    },

    Alpha {
        kind: AlphaFault,
    },
    Bleed {
        kind: BleedKind,
        texture: String,
        /// `None` if the texel is known by its colour alone.
        texel: Option<[u32; 2]>,
        color: HexColor,
    },
    ChannelSwap {
        /// Such as `bgra`.
        order: String,
    },
    ColorSpace {
        from: String,
        to: String,
    },
    Cracks {
        kind: CrackKind,
        pixels: usize,
        first: [u32; 2],
        #[serde(skip_serializing_if = "Option::is_none")]
        color: Option<HexColor>,
    },
    DoubleBlend {
        alpha: f64,
    },
    EdgeTies {
        doubled_columns: Vec<u32>,
        doubled_rows: Vec<u32>,
        dropped_columns: Vec<u32>,
        dropped_rows: Vec<u32>,
    },
    Flip {
        axis: FlipAxis,
    },
    /// A shader wrote NaN or infinity.
    NotFinite {
        pixels: usize,
    },
    Offset {
        dx: f64,
        dy: f64,
    },
    Rotation {
        /// Clockwise.
        degrees: f64,
        pivot: [f64; 2],
    },
    /// What was at x is at x × `sx` + `dx`.
    Scale {
        sx: f64,
        sy: f64,
        dx: f64,
        dy: f64,
        /// The point that stays in place.
        #[serde(skip_serializing_if = "Option::is_none")]
        pivot: Option<[f64; 2]>,
    },
    Seam(Seam),
    /// A shader magnifies the last bits of a number, in which drivers differ.
    ShaderNoise {
        pixels: usize,
    },
    SourceOffset {
        texture: String,
        read: [i64; 2],
        expected: [i64; 2],
        error_texels: i64,
        rect_width_as_stride: bool,
    },
    Srgb {
        kind: SrgbFault,
        /// The power, if it is a plain one and not the sRGB curve.
        #[serde(skip_serializing_if = "Option::is_none")]
        gamma: Option<f64>,
    },
    Stride {
        extra_pixels: i64,
        /// The extra pixels are just those that pad a row to 256 bytes.
        padding_256: bool,
    },
    #[serde(untagged)]
    Unknown(UnknownCause),
}

impl Cause {
    /// Recoloured in no way that can be put in numbers.
    pub(super) const RECOLORED: Self = Self::Recolored {
        from: None,
        to: None,
        multiply: None,
        opacity: None,
    };

    /// Its `cause` in JSON.
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Added { .. } => "added",
            Self::AntiAliasing { .. } => "anti-aliasing",
            Self::Clipped { .. } => "clipped",
            Self::Inserted { .. } => "inserted",
            Self::Order { .. } => "order",
            Self::Recolored { .. } => "recolored",
            Self::Removed { .. } => "removed",
            Self::Resized { .. } => "resized",
            Self::Rounding { .. } => "rounding",
            Self::Sharpness { .. } => "sharpness",
            Self::Size { .. } => "size",
            Self::Unexplained { .. } => "unexplained",
            Self::Alpha { .. } => "alpha",
            Self::Bleed { .. } => "bleed",
            Self::ChannelSwap { .. } => "channel-swap",
            Self::ColorSpace { .. } => "color-space",
            Self::Cracks { .. } => "cracks",
            Self::DoubleBlend { .. } => "double-blend",
            Self::EdgeTies { .. } => "edge-ties",
            Self::Flip { .. } => "flip",
            Self::NotFinite { .. } => "not-finite",
            Self::Offset { .. } => "offset",
            Self::Rotation { .. } => "rotation",
            Self::Scale { .. } => "scale",
            Self::Seam(_) => "seam",
            Self::ShaderNoise { .. } => "shader-noise",
            Self::SourceOffset { .. } => "source-offset",
            Self::Srgb { .. } => "srgb",
            Self::Stride { .. } => "stride",
            Self::Unknown(unknown) => &unknown.name,
        }
    }

    /// As it is said of a part, without its numbers.
    pub(super) fn in_words(&self) -> &str {
        match self {
            Self::Added { .. } => "something was added",
            Self::AntiAliasing { .. } => "the coverage of edges differs",
            Self::Clipped { .. } => "a part was clipped",
            Self::Inserted { .. } => "rows or columns came or went",
            Self::Order { .. } => "things changed places, front to back",
            Self::Recolored { .. } => "a part was recoloured",
            Self::Removed { .. } => "something was removed",
            Self::Resized { .. } => "a part grew or shrank",
            Self::Rounding { .. } => "rounding noise",
            Self::Sharpness { .. } => "a part is sharper or blurrier",
            Self::Size { .. } => "the frame has another size",
            Self::Unexplained { .. } => "an unexplained difference",
            Self::Alpha { .. } => "alpha is applied wrongly",
            Self::Bleed { .. } => "a texture bleeds",
            Self::ChannelSwap { .. } => "channels are swapped",
            Self::ColorSpace { .. } => "another colour space",
            Self::Cracks { .. } => "cracks",
            Self::DoubleBlend { .. } => "pixels are blended twice",
            Self::EdgeTies { .. } => "lines are doubled or dropped",
            Self::Flip { .. } => "a part was flipped",
            Self::NotFinite { .. } => "a shader wrote NaN or infinity",
            Self::Offset { .. } => "a part moved",
            Self::Rotation { .. } => "a part was turned",
            Self::Scale { .. } => "a part was scaled",
            Self::Seam(_) => "a seam",
            Self::ShaderNoise { .. } => "a shader makes noise that differs from driver to driver",
            Self::SourceOffset { .. } => "a texture is read from the wrong place",
            Self::Srgb { .. } => "sRGB is encoded twice or never",
            Self::Stride { .. } => "rows are read with the wrong stride",
            Self::Unknown(unknown) => &unknown.name,
        }
    }

    /// Whether it is one of the two ways in which sound renderers differ.
    pub(crate) fn is_noise(&self) -> bool {
        matches!(self, Self::AntiAliasing { .. } | Self::Rounding { .. })
    }

    pub(crate) fn is_shader_noise(&self) -> bool {
        matches!(self, Self::ShaderNoise { .. })
    }

    /// Whether it is a line or specks, which only a zoom shows well.
    pub(super) fn is_thin(&self) -> bool {
        matches!(self, Self::Seam(_) | Self::Cracks { .. })
    }

    /// Whether both are one cause, whatever their numbers.
    pub(crate) fn has_name_of(&self, other: &Self) -> bool {
        self.name() == other.name()
    }

    /// Whether both are one cause, and along one axis if that cause has any.
    pub(super) fn repeats(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Flip { axis: own }, Self::Flip { axis: other }) => own == other,
            (Self::Seam(own), Self::Seam(other)) => own.axis() == other.axis(),
            _ => self.has_name_of(other),
        }
    }

    /// Whether the other, found after it, would only be a better fit of the same fault.
    pub(super) fn polished_by(&self, other: &Self) -> bool {
        let both = |is_kind: fn(&Self) -> bool| is_kind(self) && is_kind(other);
        self.has_name_of(other) || both(Self::is_motion)
    }

    pub(super) fn is_motion(&self) -> bool {
        matches!(
            self,
            Self::Offset { .. } | Self::Scale { .. } | Self::Rotation { .. }
        )
    }

    /// For a seam or cracks that were found in a mask, whose colours are not the frame's.
    pub(super) fn forget_color(&mut self) {
        match self {
            Self::Cracks { color, .. } => *color = None,
            Self::Seam(Seam::Measured {
                color,
                shows_through,
                ..
            }) => {
                *color = None;
                *shows_through = None;
            }
            Self::Seam(Seam::Slanted { shows_through, .. }) => *shows_through = None,
            _ => {}
        }
    }
}

/// A cause that another version wrote, kept whole so that it can be written again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct UnknownCause {
    #[serde(rename = "cause")]
    name: String,
    #[serde(flatten)]
    fields: Map<String, Value>,
}

/// The strongest of some parallel lines: the line numbered `at`, between `from` and `to` inclusive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub(crate) enum Seam {
    /// Found in a shrunken copy of an enlarged picture, and stated in the picture's own pixels.
    Enlarged {
        axis: LineAxis,
        #[serde(skip_serializing_if = "Option::is_none")]
        color: Option<HexColor>,
        at: u32,
        from: u32,
        to: u32,
        width: u32,
    },
    Measured {
        axis: LineAxis,
        at: u32,
        from: u32,
        to: u32,
        width: u32,
        /// Where each of the parallel lines is.
        all: Vec<u32>,
        /// How far apart they are, if they are evenly spaced.
        period: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        color: Option<HexColor>,
        #[serde(skip_serializing_if = "Option::is_none")]
        shows_through: Option<HexColor>,
    },
    /// A jump in shading, with no line, between the line numbered `at` and the one before it.
    Step {
        kind: StepKind,
        axis: LineAxis,
        at: u32,
        from: u32,
        to: u32,
        all: Vec<u32>,
        period: Option<f64>,
    },
    Slanted {
        axis: SlantedAxis,
        /// Rows down for each column to the right, of each set of parallel lines.
        slopes: Vec<f64>,
        /// How many rows apart parallel lines are, if they are evenly spaced.
        period: Option<f64>,
        pixels: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        shows_through: Option<HexColor>,
    },
}

impl Seam {
    /// `None` if it is slanted.
    fn axis(&self) -> Option<LineAxis> {
        match self {
            Self::Enlarged { axis, .. } | Self::Measured { axis, .. } | Self::Step { axis, .. } => {
                Some(*axis)
            }
            Self::Slanted { .. } => None,
        }
    }
}

/// The one `kind` that a seam can have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum StepKind {
    Step,
}

/// The `axis` of a seam that follows neither.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SlantedAxis {
    Slanted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SharpnessChange {
    Blurrier,
    Sharper,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum LineAxis {
    Column,
    Row,
}

/// The coordinates that run backwards.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FlipAxis {
    X,
    Y,
    Xy,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum AlphaFault {
    /// Multiplied by alpha once too often.
    Premultiplied,
    /// Not multiplied by alpha where that was expected.
    Unpremultiplied,
    /// Soft edges alone are darker or lighter.
    Fringe,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum BleedKind {
    /// From the sprite's neighbour in the atlas.
    Atlas,
    /// From the far side of the texture.
    Wrap,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum CrackKind {
    /// Inside a shape.
    Specks,
    /// At the ends of lines.
    Corner,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SrgbFault {
    EncodedTwice,
    NotEncoded,
}

/// A stored pixel, which JSON holds as `#rrggbb` or `#rrggbbaa`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct HexColor(pub Rgba);

impl From<HexColor> for String {
    fn from(color: HexColor) -> Self {
        Hex(color.0).to_string()
    }
}

impl TryFrom<String> for HexColor {
    type Error = csscolorparser::ParseColorError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let color = csscolorparser::parse(&text)?;
        Ok(Self(color.to_rgba8()))
    }
}
