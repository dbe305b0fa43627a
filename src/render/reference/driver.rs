//! The choices that the specifications leave to an implementation.

use glam::DVec2;

use crate::input::params::unit_hash;

/// Positions are rounded to this many steps a pixel before the way of their error is picked.
const NUDGE_GRID_STEPS: f64 = 64.0;

/// How far a nudge moves a position along each axis, in units of the largest likely error.
const NUDGE_SIZE: f64 = 2.0;

/// One way in which a conforming implementation may behave.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Driver {
    /// Vertices snap to this many bits below a pixel. Vulkan demands at least 4; most have 8.
    pub subpixel_bits: u32,
    /// Picks which way each vertex's f32 error falls, which decides a tie in snapping.
    /// 0 is no error.
    pub nudge: u64,
    /// Whether it cuts primitives at the viewport, and snaps the new corners, or has a guard band.
    pub clips_to_viewport: bool,
    /// Whether values are interpolated between the snapped corners or the exact ones.
    pub interpolates_snapped: bool,
    /// Whether a sample gets the depth of its mirror image across the pixel's middle column, as in SwiftShader.
    pub mirrors_depth: bool,
    pub lines: LineRule,
    pub latitude: Latitude,
}

/// Which samples a line covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LineRule {
    /// A rectangle that is one pixel wide.
    Rectangle,
    DiamondExit,
    /// As Direct3D has it: under MSAA, the rectangle is wider.
    WideUnderMsaa,
}

/// How far values may be from the exact ones. Each step includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Latitude {
    None,
    Rounding,
    Filtering,
}

impl Driver {
    /// The one that draws the reference frame.
    pub(crate) const EXACT: Self = Self {
        subpixel_bits: 8,
        nudge: 0,
        clips_to_viewport: false,
        interpolates_snapped: false,
        mirrors_depth: false,
        lines: LineRule::Rectangle,
        latitude: Latitude::None,
    };

    pub(super) fn is_exact(&self) -> bool {
        self.latitude == Latitude::None
    }

    /// The nearest position that this driver can hold.
    pub(super) fn snapped(&self, at: DVec2) -> DVec2 {
        let steps = f64::from(1 << self.subpixel_bits);
        (at * steps).map(f64::round_ties_even) / steps
    }

    /// In units of the largest likely error. A position always gets the same, so meshes stay
    /// watertight.
    pub(super) fn nudge_at(&self, at: DVec2) -> DVec2 {
        if self.nudge == 0 {
            return DVec2::ZERO;
        }

        let cell = (at * NUDGE_GRID_STEPS).round().as_i64vec2();
        let pair = self.nudge.div_ceil(2);
        let hash = unit_hash([pair, cell.x as u64, cell.y as u64]);

        // One bit for each axis.
        let mut ways = (hash * 4.0) as u64;

        // Each odd pick is the opposite of the next, so both ways of every tie are tried.
        if self.nudge % 2 == 1 {
            ways ^= 0b11;
        }

        let bits = DVec2::new((ways & 1) as f64, (ways >> 1) as f64);
        let signs = bits * 2.0 - 1.0;
        signs * NUDGE_SIZE
    }
}
