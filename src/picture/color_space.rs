//! The colour space that a file names, and conversion between two.

use std::sync::Arc;

use moxcms::{ColorProfile, Layout, ProfileText, Transform8BitExecutor, TransformOptions};

use super::color::Rgba;
use crate::base::words::one_line;

// The codes of ITU-T H.273, which PNG's cICP chunk uses.
const BT709_PRIMARIES: u8 = 1;
const BT2020_PRIMARIES: u8 = 9;
const P3_PRIMARIES: u8 = 12;
const SRGB_TRANSFER: u8 = 13;

/// A profile's own name is cut to this many characters.
const LONGEST_NAME: usize = 60;

#[derive(Clone)]
pub(crate) struct ColorSpace {
    pub name: String,
    profile: Arc<ColorProfile>,
}

/// What a file says of its colours.
#[derive(Clone)]
pub(crate) struct ColorTag {
    pub space: ColorSpace,
    /// How it says so, such as "cICP 12, 13".
    pub source: String,
}

impl ColorSpace {
    fn new(name: &str, profile: ColorProfile) -> Self {
        Self {
            name: name.to_owned(),
            profile: Arc::new(profile),
        }
    }

    pub(crate) fn srgb() -> Self {
        Self::new("sRGB", ColorProfile::new_srgb())
    }

    pub(crate) fn display_p3() -> Self {
        Self::new("Display P3", ColorProfile::new_display_p3())
    }

    pub(crate) fn adobe_rgb() -> Self {
        Self::new("Adobe RGB", ColorProfile::new_adobe_rgb())
    }

    pub(crate) fn bt2020() -> Self {
        Self::new("BT.2020", ColorProfile::new_bt2020())
    }

    /// `None` if either is not a space of red, green and blue.
    pub(crate) fn conversion_to(&self, other: &Self) -> Option<Conversion> {
        let options = TransformOptions::default();
        let transform =
            self.profile
                .create_transform_8bit(Layout::Rgba, &other.profile, Layout::Rgba, options);
        transform.ok().map(Conversion)
    }
}

impl ColorTag {
    /// `None` for a profile that cannot be read, which viewers ignore too.
    pub(super) fn from_icc(bytes: &[u8]) -> Option<Self> {
        let profile = ColorProfile::new_from_slice(bytes).ok()?;
        let name = match &profile.description {
            Some(ProfileText::PlainString(text)) => text,
            Some(ProfileText::Description(text)) => &text.ascii_string,
            Some(ProfileText::Localizable(texts)) => &texts.first()?.value,
            None => "an unnamed space",
        };
        let name = one_line(name.trim_end_matches('\0'));
        let name: String = name.chars().take(LONGEST_NAME).collect();
        Some(Self {
            space: ColorSpace::new(&name, profile),
            source: "an ICC profile".to_owned(),
        })
    }

    pub(super) fn from_cicp(primaries: u8, transfer: u8) -> Option<Self> {
        let space = match (primaries, transfer) {
            (BT709_PRIMARIES, SRGB_TRANSFER) => ColorSpace::srgb(),
            (P3_PRIMARIES, SRGB_TRANSFER) => ColorSpace::display_p3(),
            (BT2020_PRIMARIES, _) => ColorSpace::bt2020(),
            _ => return None,
        };
        Some(Self {
            space,
            source: format!("cICP {primaries}, {transfer}"),
        })
    }
}

/// Gives the same colours, as another space stores them.
#[derive(Clone)]
pub(crate) struct Conversion(Arc<Transform8BitExecutor>);

impl Conversion {
    pub(crate) fn apply(&self, pixels: &[Rgba]) -> Vec<Rgba> {
        let mut converted = pixels.to_vec();
        self.0
            .transform(pixels.as_flattened(), converted.as_flattened_mut())
            .expect("both hold the same number of whole pixels");
        converted
    }
}
