//! Cuts primitives down to the part that can be seen.

use glam::{DVec2, DVec4};

use crate::scene::Draw;
use crate::scene::state::Viewport;

/// Beyond this many pixels from the viewport even a guard band clips, which keeps products in an i64.
const GUARD_BAND: f64 = 1_000_000.0;

/// A vertex is too near the eye's plane to divide by w if that is at most this share of its largest
/// coordinate.
const LEAST_SHARE_OF_W: f64 = 1e-6;

/// A corner of a primitive in clip space.
#[derive(Clone, Copy)]
pub(super) struct ClipCorner {
    pub clip: DVec4,
    pub color: DVec4,
    pub uv: DVec2,
}

impl ClipCorner {
    pub(super) fn of(draw: &Draw, index: u32) -> Self {
        let vertex = &draw.vertices[index as usize];
        Self {
            clip: draw.clip(vertex).0.as_dvec4(),
            color: vertex.color.as_dvec4(),
            uv: vertex.uv.as_dvec2(),
        }
    }

    pub(super) fn is_in_front_of_eye(&self) -> bool {
        self.clip.w > self.clip.abs().max_element() * LEAST_SHARE_OF_W
    }

    pub(super) fn is_behind_eye(&self) -> bool {
        -self.clip.w > self.clip.abs().max_element() * LEAST_SHARE_OF_W
    }

    pub(super) fn is_in_view(&self) -> bool {
        let DVec4 { x, y, z, w } = self.clip;
        x.abs() <= w && y.abs() <= w && (0.0..=w).contains(&z)
    }

    fn lerp(self, other: Self, share: f64) -> Self {
        Self {
            clip: self.clip.lerp(other.clip, share),
            color: self.color.lerp(other.color, share),
            uv: self.uv.lerp(other.uv, share),
        }
    }
}

/// Whether an edge leads from the last corner back to the first.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Closure {
    Closed,
    Open,
}

/// Where primitives are cut at the left, the right, the top and the bottom.
#[derive(Clone, Copy)]
pub(super) enum SideClipping {
    AtViewport,
    AtGuardBand,
}

impl SideClipping {
    /// The greatest x or y that is kept, in units of w, for a viewport of this width or height.
    fn reach(self, side: f32) -> f64 {
        match self {
            Self::AtViewport => 1.0,
            Self::AtGuardBand => GUARD_BAND / f64::from(side.max(1.0)),
        }
    }
}

/// What is left between the near and far planes and the four sides.
pub(super) fn to_view_volume(
    mut corners: Vec<ClipCorner>,
    closure: Closure,
    viewport: Viewport,
    sides: SideClipping,
) -> Vec<ClipCorner> {
    let reach_x = sides.reach(viewport.width);
    let reach_y = sides.reach(viewport.height);
    let near = DVec4::Z;
    let far = DVec4::W - DVec4::Z;
    let left = DVec4::X.with_w(reach_x);
    let right = (-DVec4::X).with_w(reach_x);
    let bottom = DVec4::Y.with_w(reach_y);
    let top = (-DVec4::Y).with_w(reach_y);

    for plane in [near, far, left, right, bottom, top] {
        corners = cut(
            corners,
            closure,
            |corner| plane.dot(corner.clip),
            ClipCorner::lerp,
        );
    }

    // The eye itself lies on every plane, and has no place on the screen.
    corners.retain(|corner| corner.clip.w > 0.0);
    corners
}

/// What is left of a polygon in pixel space.
pub(super) fn to_viewport(mut corners: Vec<DVec2>, viewport: Viewport) -> Vec<DVec2> {
    let sides = [
        (DVec2::X, viewport.x),
        (-DVec2::X, -viewport.x - viewport.width),
        (DVec2::Y, viewport.y),
        (-DVec2::Y, -viewport.y - viewport.height),
    ];
    for (inwards, edge) in sides {
        corners = cut(
            corners,
            Closure::Closed,
            |at| inwards.dot(at) - f64::from(edge),
            DVec2::lerp,
        );
    }
    corners
}

/// One step of Sutherland and Hodgman's algorithm: keeps what is `inside_by` 0 or more.
fn cut<T: Copy>(
    corners: Vec<T>,
    closure: Closure,
    inside_by: impl Fn(T) -> f64,
    lerp: impl Fn(T, T, f64) -> T,
) -> Vec<T> {
    if corners.iter().all(|&corner| inside_by(corner) >= 0.0) {
        return corners;
    }

    let mut kept = Vec::new();
    for (index, &corner) in corners.iter().enumerate() {
        let is_inside = inside_by(corner) >= 0.0;
        if is_inside {
            kept.push(corner);
        }

        let next = match corners.get(index + 1) {
            Some(&next) => next,
            None if closure == Closure::Closed => corners[0],
            None => break,
        };
        let next_is_inside = inside_by(next) >= 0.0;
        if is_inside == next_is_inside {
            continue;
        }

        // Always from the inside out, so that neighbours get the very same corner.
        let inner = if is_inside { corner } else { next };
        let outer = if is_inside { next } else { corner };
        let share = inside_by(inner) / (inside_by(inner) - inside_by(outer));
        kept.push(lerp(inner, outer, share));
    }
    kept
}
