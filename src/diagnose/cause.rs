//! The causes that a finding can name, each with its own numbers.
//!
//! The JSON follows the declarations: a variant's name is its `cause`, and its fields come after that in order.

use std::mem;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::picture::color::{Hex, Rgba};
use crate::picture::geometry::Rect;

/// An optional `rect` is the part that has the fault, and is left out if the whole frame has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "cause", rename_all = "kebab-case")]
// A known cause with a field that is new must become `Unknown`, or the field would be lost.
#[serde(deny_unknown_fields)]
// `Unknown` takes everything that has a name, so nothing else can be wrong.
#[serde(expecting = "missing field `cause`")]
pub(crate) enum Cause {
    Alpha {
        kind: AlphaFault,
        #[serde(skip_serializing_if = "Option::is_none")]
        rect: Option<Rect>,
    },
    Bleed {
        kind: BleedKind,
        texture: String,
        /// `None` if the texel is known by its colour alone.
        texel: Option<[u32; 2]>,
        color: HexColor,
        rect: Rect,
    },
    ChannelSwap {
        /// Such as `bgra`.
        order: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        rect: Option<Rect>,
    },
    Cracks {
        kind: CrackKind,
        pixels: usize,
        first: [u32; 2],
        #[serde(skip_serializing_if = "Option::is_none")]
        color: Option<HexColor>,
        rect: Rect,
    },
    DoubleBlend {
        alpha: f64,
        rect: Rect,
    },
    EdgeTies {
        doubled_columns: Vec<u32>,
        doubled_rows: Vec<u32>,
        dropped_columns: Vec<u32>,
        dropped_rows: Vec<u32>,
    },
    Flip {
        axis: FlipAxis,
        #[serde(skip_serializing_if = "Option::is_none")]
        rect: Option<Rect>,
    },
    Offset {
        dx: f64,
        dy: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        rect: Option<Rect>,
    },
    Rounding {
        max_difference: usize,
        pixels: usize,
    },
    Scale {
        sx: f64,
        sy: f64,
        dx: f64,
        dy: f64,
    },
    Seam(Seam),
    SourceOffset {
        texture: String,
        read: [i64; 2],
        expected: [i64; 2],
        error_texels: i64,
        rect_width_as_stride: bool,
        rect: Rect,
    },
    Srgb {
        kind: SrgbFault,
        /// The power, if it is a plain one and not the sRGB curve.
        #[serde(skip_serializing_if = "Option::is_none")]
        gamma: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        rect: Option<Rect>,
    },
    Stride {
        extra_pixels: i64,
        /// The extra pixels are just those that pad a row to 256 bytes.
        padding_256: bool,
    },
    /// It has neither field if the two pictures could not be brought onto one grid.
    Unexplained {
        #[serde(skip_serializing_if = "Option::is_none")]
        rect: Option<Rect>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pixels: Option<usize>,
    },
    #[serde(untagged)]
    Unknown(UnknownCause),
}

impl Cause {
    /// Whether it is a kind of fault that can touch every pixel at once.
    pub(super) fn affects_whole_frame(&self) -> bool {
        self.moves_content() || matches!(self, Self::ChannelSwap { .. } | Self::Srgb { .. })
    }

    pub(super) fn moves_content(&self) -> bool {
        matches!(self, Self::Offset { .. } | Self::Scale { .. })
    }

    /// A sprite that has moved blends in transparent texels and uncovers others, which looks like these.
    pub(super) fn may_follow_from_a_move(&self) -> bool {
        match self {
            Self::Alpha { kind, .. } => *kind == AlphaFault::Fringe,
            Self::Bleed { texel, .. } => texel.is_none(),
            _ => false,
        }
    }

    /// Whether it is a line or specks, which only a zoom shows well.
    pub(super) fn is_thin(&self) -> bool {
        matches!(self, Self::Seam(_) | Self::Cracks { .. })
    }

    pub(super) fn is_flip(&self) -> bool {
        matches!(self, Self::Flip { .. })
    }

    /// Whether both are one cause, whatever their numbers.
    pub(super) fn has_name_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unknown(own), Self::Unknown(other)) => own.name == other.name,
            _ => mem::discriminant(self) == mem::discriminant(other),
        }
    }

    /// Whether both are one cause, and along one axis if that cause has any.
    pub(super) fn repeats(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Flip { axis: own, .. }, Self::Flip { axis: other, .. }) => own == other,
            (Self::Seam(own), Self::Seam(other)) => own.axis() == other.axis(),
            _ => self.has_name_of(other),
        }
    }

    /// For a seam or cracks that were found in a mask, whose colours are not the frame's.
    pub(super) fn forget_color(&mut self) {
        if let Self::Cracks { color, .. } | Self::Seam(Seam::Measured { color, .. }) = self {
            *color = None;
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
}

impl Seam {
    fn axis(&self) -> LineAxis {
        match self {
            Self::Enlarged { axis, .. } | Self::Measured { axis, .. } => *axis,
        }
    }
}

/// Lets one piece of code look along columns or along rows.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::Finding;

    /// Every shape that version 0.1.0 gives a cause.
    const RELEASED: &[&str] = &[
        r#""cause":"alpha","kind":"fringe","rect":[1,2,3,4]"#,
        r#""cause":"alpha","kind":"premultiplied""#,
        r#""cause":"alpha","kind":"unpremultiplied","rect":[1,2,3,4]"#,
        r##""cause":"bleed","kind":"atlas","texture":"a","texel":[5,6],"color":"#ff00ff","rect":[1,2,3,4]"##,
        r##""cause":"bleed","kind":"wrap","texture":"a","texel":null,"color":"#ff00ff80","rect":[1,2,3,4]"##,
        r#""cause":"channel-swap","order":"bgra""#,
        r#""cause":"channel-swap","order":"argb","rect":[1,2,3,4]"#,
        r##""cause":"cracks","kind":"specks","pixels":7,"first":[1,2],"color":"#000000","rect":[1,2,3,4]"##,
        r#""cause":"cracks","kind":"corner","pixels":1,"first":[1,2],"rect":[1,2,1,1]"#,
        r#""cause":"double-blend","alpha":0.5,"rect":[1,2,3,4]"#,
        r#""cause":"edge-ties","doubled_columns":[3,9],"doubled_rows":[],"dropped_columns":[],"dropped_rows":[4]"#,
        r#""cause":"flip","axis":"x""#,
        r#""cause":"flip","axis":"y""#,
        r#""cause":"flip","axis":"xy","rect":[1,2,3,4]"#,
        r#""cause":"offset","dx":-0.5,"dy":0.0"#,
        r#""cause":"offset","dx":3.0,"dy":0.125,"rect":[1,2,3,4]"#,
        r#""cause":"rounding","max_difference":2,"pixels":40"#,
        r#""cause":"scale","sx":1.015873,"sy":1.0,"dx":0.0,"dy":-0.25"#,
        r##""cause":"seam","axis":"column","at":8,"from":0,"to":63,"width":1,"all":[8],"period":null,"color":"#101010""##,
        r##""cause":"seam","axis":"row","at":8,"from":0,"to":63,"width":2,"all":[8,16,24],"period":8.0,"color":"#101010","shows_through":"#000000""##,
        r##""cause":"seam","axis":"row","at":8,"from":0,"to":63,"width":1,"all":[8],"period":null,"shows_through":"#ffffff""##,
        r##""cause":"seam","axis":"column","color":"#101010","at":24,"from":0,"to":191,"width":3"##,
        r#""cause":"source-offset","texture":"a","read":[0,1],"expected":[0,4],"error_texels":-96,"rect_width_as_stride":true,"rect":[1,2,3,4]"#,
        r#""cause":"srgb","kind":"encoded-twice""#,
        r#""cause":"srgb","kind":"not-encoded","gamma":2.0,"rect":[1,2,3,4]"#,
        r#""cause":"stride","extra_pixels":-3,"padding_256":false"#,
        r#""cause":"unexplained""#,
        r#""cause":"unexplained","rect":[1,2,3,4],"pixels":12"#,
    ];

    const REST: &str = r#""explained":1.0,"summary":"s","evidence":"e","usually":"u","experiment":"x","area":[0,0,8,8]"#;

    /// The cause of a finding with these members, which must be written again to the byte.
    fn round_trip(members: &str) -> Cause {
        let json = format!("{{{members},{REST}}}");
        let finding: Finding = serde_json::from_str(&json).unwrap();
        assert_eq!(serde_json::to_string(&finding).unwrap(), json);
        finding.cause
    }

    #[test]
    fn every_released_cause_is_known_and_is_written_again_unchanged() {
        for members in RELEASED {
            let cause = round_trip(members);
            assert!(!matches!(cause, Cause::Unknown(_)), "{members}");
        }
    }

    #[test]
    fn what_a_later_version_adds_is_written_again_unchanged() {
        let later = [
            r#""cause":"moire","z":1,"a":2.0,"none":null,"nested":{"b":[-1,0.5],"a":"t"}"#,
            r#""cause":"moire""#,
            r#""cause":"offset","dx":0.5,"dy":0.0,"confidence":0.9"#,
            r#""cause":"srgb","kind":"decoded-twice""#,
            r#""cause":"seam","axis":"row","at":8,"from":0,"to":63,"width":1,"slant":2"#,
        ];
        for members in later {
            let cause = round_trip(members);
            assert!(matches!(cause, Cause::Unknown(_)), "{members}");
        }
    }

    #[test]
    fn a_finding_without_a_cause_is_refused() {
        let error = serde_json::from_str::<Finding>(&format!("{{{REST}}}")).unwrap_err();
        assert!(error.to_string().starts_with("missing field `cause`"));
    }

    #[test]
    fn every_level_of_a_colour_survives_its_text() {
        for level in 0..=u8::MAX {
            let color = HexColor([level; 4]);
            assert_eq!(HexColor::try_from(String::from(color)), Ok(color));
        }
    }

    #[test]
    fn a_cause_repeats_another_only_along_the_same_axis() {
        let mirrored = round_trip(r#""cause":"flip","axis":"x""#);
        let part_mirrored = round_trip(r#""cause":"flip","axis":"x","rect":[1,2,3,4]"#);
        let upside_down = round_trip(r#""cause":"flip","axis":"y""#);

        assert!(mirrored.repeats(&part_mirrored));
        assert!(!mirrored.repeats(&upside_down));
        assert!(mirrored.has_name_of(&upside_down));
    }
}
