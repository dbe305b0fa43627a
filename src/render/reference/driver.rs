//! The choices that the specifications leave to an implementation.

use glam::{DVec2, Vec4};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Driver {
    /// Vertices snap to this many bits below a pixel. Vulkan demands at least 4; most have 8.
    pub subpixel_bits: u32,
    /// Picks which way each vertex's f32 error falls, which decides a tie in snapping. 0 is no error.
    pub nudge: u64,
    /// Whether it cuts primitives at the viewport, and snaps the new corners, or has a guard band.
    pub clips_to_viewport: bool,
    pub interpolates_snapped: bool,
    /// Lines by the diamond-exit rule instead of as rectangles.
    pub diamond_lines: bool,
    pub latitude: Latitude,
}

/// Each step includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Latitude {
    None,
    Rounding,
    Filtering,
}

impl Driver {
    pub(crate) const EXACT: Self = Self {
        subpixel_bits: 8,
        nudge: 0,
        clips_to_viewport: false,
        interpolates_snapped: false,
        diamond_lines: false,
        latitude: Latitude::None,
    };

    /// In units of the largest likely error. A position always gets the same, so meshes stay watertight.
    pub(super) fn nudge_at(&self, at: DVec2) -> DVec2 {
        if self.nudge == 0 {
            return DVec2::ZERO;
        }
        let [x, y] = (at * 64.0)
            .round()
            .as_i64vec2()
            .to_array()
            .map(|coordinate| coordinate as u64);
        // Each odd pick is the opposite of the next, so both ways of every tie are tried.
        let bits = (crate::input::params::unit_hash([self.nudge.div_ceil(2), x, y]) * 4.0) as u64
            ^ (self.nudge % 2 * 3);
        DVec2::new((bits & 1) as f64, (bits >> 1) as f64) * 4.0 - 2.0
    }

    pub(super) fn is_exact(&self) -> bool {
        self.latitude == Latitude::None
    }
}

/// The colours from `low` to `high`, channel by channel.
#[derive(Clone, Copy, Debug)]
pub(super) struct Range {
    pub low: Vec4,
    pub high: Vec4,
}

impl Range {
    pub(super) fn exactly(value: Vec4) -> Self {
        Self {
            low: value,
            high: value,
        }
    }

    pub(super) fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    pub(super) fn map(self, rising: impl Fn(Vec4) -> Vec4) -> Self {
        Self {
            low: rising(self.low),
            high: rising(self.high),
        }
    }

    /// Widened by `by`, and kept within 0 to 1.
    pub(super) fn widened(self, by: Vec4) -> Self {
        Self {
            low: self.low - by,
            high: self.high + by,
        }
        .map(|value| value.clamp(Vec4::ZERO, Vec4::ONE))
    }
}
