//! The colours that a driver may have, in a shader and once they are rounded to levels.

use std::array;

use glam::Vec4;

use super::driver::Latitude;
use crate::picture::color::{self, Rgba};
use crate::scene::Format;

/// The level that stands for 1.
pub(super) const TOP_LEVEL: f32 = 255.0;

/// A value within this many levels of a whole level is that level, and not between two.
const WHOLE_LEVEL_MARGIN: f32 = 0.01;

/// Drivers approximate the sRGB curve, and may miss it by this many levels. Alpha has no curve.
const SRGB_CURVE_PLAY: Vec4 = Vec4::new(1.0, 1.0, 1.0, 0.0);

/// By how many levels encoding or decoding `format` may be off, in each channel.
#[inline]
pub(super) fn curve_play(format: Format) -> Vec4 {
    if format.is_srgb() {
        SRGB_CURVE_PLAY
    } else {
        Vec4::ZERO
    }
}

/// A stored colour as a shader sees it.
#[inline]
pub(super) fn decoded(stored: Rgba, format: Format) -> Vec4 {
    format.decode(color::levels(stored) / TOP_LEVEL)
}

/// A shader's colour in levels, not yet rounded.
#[inline]
fn encoded(shaded: Vec4, format: Format) -> Vec4 {
    format.encode(shaded.clamp(Vec4::ZERO, Vec4::ONE)) * TOP_LEVEL
}

/// The colours from `low` to `high`, channel by channel.
#[derive(Clone, Copy, Debug)]
pub(super) struct ColorRange {
    pub low: Vec4,
    pub high: Vec4,
}

impl ColorRange {
    /// It holds nothing, so the first hull with it is the other one.
    pub(super) const NONE: Self = Self {
        low: Vec4::INFINITY,
        high: Vec4::NEG_INFINITY,
    };

    pub(super) fn exactly(value: Vec4) -> Self {
        Self {
            low: value,
            high: value,
        }
    }

    /// The smallest range that holds both.
    pub(super) fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    /// The function must never fall, or the ends would not stay the ends.
    pub(super) fn map(self, rising: impl Fn(Vec4) -> Vec4) -> Self {
        Self {
            low: rising(self.low),
            high: rising(self.high),
        }
    }

    /// Kept within 0 to 1.
    #[inline]
    pub(super) fn clamped(self) -> Self {
        self.map(|value| value.clamp(Vec4::ZERO, Vec4::ONE))
    }

    /// Widened on both sides, and kept within 0 to 1.
    #[inline]
    pub(super) fn widened(self, by: Vec4) -> Self {
        let wider = Self {
            low: self.low - by,
            high: self.high + by,
        };
        wider.clamped()
    }
}

/// The lowest and the highest levels that a sample may hold.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct StoredColor {
    pub low: Rgba,
    pub high: Rgba,
}

impl StoredColor {
    #[inline]
    pub(crate) fn exactly(color: Rgba) -> Self {
        Self {
            low: color,
            high: color,
        }
    }

    pub(crate) fn holds(self, color: Rgba) -> bool {
        (0..4).all(|channel| (self.low[channel]..=self.high[channel]).contains(&color[channel]))
    }

    /// The nearest level, and no other.
    #[inline]
    pub(super) fn nearest(shaded: Vec4, format: Format) -> Self {
        let levels = encoded(shaded, format).to_array();
        Self::exactly(levels.map(|level| level.round_ties_even() as u8))
    }

    /// Either neighbouring level, and `extra_levels` more on each side.
    #[inline]
    pub(super) fn around(range: ColorRange, format: Format, extra_levels: f32) -> Self {
        let play = Vec4::splat(extra_levels - WHOLE_LEVEL_MARGIN) + curve_play(format);
        let low = (encoded(range.low, format) - play).floor();
        let high = (encoded(range.high, format) + play).ceil();
        Self {
            low: low.to_array().map(|level| level as u8),
            high: high.to_array().map(|level| level as u8),
        }
    }

    /// A colour that is written as it is, with no arithmetic but its rounding.
    #[inline]
    pub(super) fn rounded(range: ColorRange, format: Format, latitude: Latitude) -> Self {
        match latitude {
            Latitude::None => Self::nearest(range.low, format),
            Latitude::Rounding | Latitude::Filtering => Self::around(range, format, 0.0),
        }
    }

    #[inline]
    pub(super) fn decoded(self, format: Format) -> ColorRange {
        let low = decoded(self.low, format);
        if self.low == self.high {
            return ColorRange::exactly(low);
        }
        ColorRange {
            low,
            high: decoded(self.high, format),
        }
    }

    /// The smallest range that holds both.
    #[inline]
    pub(crate) fn hull(self, other: Self) -> Self {
        Self {
            low: array::from_fn(|channel| self.low[channel].min(other.low[channel])),
            high: array::from_fn(|channel| self.high[channel].max(other.high[channel])),
        }
    }
}
