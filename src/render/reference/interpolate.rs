//! The values that vary over a primitive, and what they are at a point on the screen.

use std::ops::{Add, Div, Mul, Sub};

use glam::{DVec2, DVec4};

/// Working an interpolated value out in f32 may miss it by this share: a few of its last bits.
pub(super) const ARITHMETIC_ERROR: f64 = 4e-7;

/// Values that are linear on screen. Dividing by `one_over_w` corrects the first two for
/// perspective.
#[derive(Clone, Copy, Default)]
pub(super) struct Interpolants {
    pub color_over_w: DVec4,
    pub uv_over_w: DVec2,
    pub one_over_w: f64,
    pub depth: f64,
}

/// A vertex in pixel space.
#[derive(Clone, Copy)]
pub(super) struct ScreenVertex {
    pub at: DVec2,
    pub values: Interpolants,
}

/// A primitive's values over the whole screen.
#[derive(Clone, Copy)]
pub(super) struct ValuePlane {
    origin: DVec2,
    at_origin: Interpolants,
    /// The change over one pixel to the right.
    pub across: Interpolants,
    /// The change over one pixel downwards.
    pub down: Interpolants,
}

impl ValuePlane {
    /// The same everywhere.
    pub(super) fn of_point(point: ScreenVertex) -> Self {
        Self {
            origin: point.at,
            at_origin: point.values,
            across: Interpolants::default(),
            down: Interpolants::default(),
        }
    }

    /// It changes along the line, and not across it.
    pub(super) fn of_line(from: ScreenVertex, to: ScreenVertex) -> Self {
        let along = to.at - from.at;
        let share_a_pixel = along / along.length_squared();
        let change = to.values - from.values;
        Self {
            origin: from.at,
            at_origin: from.values,
            across: change * share_a_pixel.x,
            down: change * share_a_pixel.y,
        }
    }

    /// `None` if the corners lie on one line.
    pub(super) fn of_triangle([a, b, c]: [ScreenVertex; 3]) -> Option<Self> {
        let to_b = b.at - a.at;
        let to_c = c.at - a.at;
        let doubled_area = to_b.perp_dot(to_c);
        if doubled_area == 0.0 {
            return None;
        }

        let change_to_b = (b.values - a.values) / doubled_area;
        let change_to_c = (c.values - a.values) / doubled_area;
        Some(Self {
            origin: a.at,
            at_origin: a.values,
            across: change_to_b * to_c.y - change_to_c * to_b.y,
            down: change_to_c * to_b.x - change_to_b * to_c.x,
        })
    }

    #[inline]
    pub(super) fn at(&self, point: DVec2) -> Interpolants {
        let offset = point - self.origin;
        self.at_origin + self.across * offset.x + self.down * offset.y
    }
}

impl Interpolants {
    /// The colour, corrected for perspective.
    #[inline]
    pub(super) fn color(&self) -> DVec4 {
        self.color_over_w / self.one_over_w
    }

    /// The texture coordinates, corrected for perspective.
    #[inline]
    pub(super) fn uv(&self) -> DVec2 {
        self.uv_over_w / self.one_over_w
    }

    /// How fast [`Self::color`] changes where these values change by `step`: the quotient rule.
    #[inline]
    pub(super) fn color_change(&self, step: &Self) -> DVec4 {
        (step.color_over_w - self.color() * step.one_over_w) / self.one_over_w
    }

    /// Likewise for [`Self::uv`].
    #[inline]
    pub(super) fn uv_change(&self, step: &Self) -> DVec2 {
        (step.uv_over_w - self.uv() * step.one_over_w) / self.one_over_w
    }
}

impl Add for Interpolants {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            color_over_w: self.color_over_w + other.color_over_w,
            uv_over_w: self.uv_over_w + other.uv_over_w,
            one_over_w: self.one_over_w + other.one_over_w,
            depth: self.depth + other.depth,
        }
    }
}

impl Sub for Interpolants {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self {
            color_over_w: self.color_over_w - other.color_over_w,
            uv_over_w: self.uv_over_w - other.uv_over_w,
            one_over_w: self.one_over_w - other.one_over_w,
            depth: self.depth - other.depth,
        }
    }
}

impl Mul<f64> for Interpolants {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self {
            color_over_w: self.color_over_w * factor,
            uv_over_w: self.uv_over_w * factor,
            one_over_w: self.one_over_w * factor,
            depth: self.depth * factor,
        }
    }
}

impl Div<f64> for Interpolants {
    type Output = Self;

    #[inline]
    fn div(self, divisor: f64) -> Self {
        Self {
            color_over_w: self.color_over_w / divisor,
            uv_over_w: self.uv_over_w / divisor,
            one_over_w: self.one_over_w / divisor,
            depth: self.depth / divisor,
        }
    }
}
