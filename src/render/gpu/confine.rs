//! Keeps a draw to its scissor and viewport on drivers that do not.
//!
//! - wgpu cuts a viewport down to whole pixels on OpenGL.
//! - Under MSAA, Mesa does so too, and lets half a pixel through above and to the left of a scissor.

use glam::{DVec2, Vec4};
use wgpu::Features;

use super::allocator::{Allocator, ImageShape};
use super::rewrite::{Rewrite, ViewportCut};
use crate::picture::geometry::{Rect, Size};
use crate::scene::state::{State, Viewport};

/// What the driver is told, and what the shaders do to make up the rest.
pub(super) struct Confinement {
    pub scissor: Rect,
    pub viewport: Viewport,
    pub vertex: Option<Rewrite>,
    pub fragment: Option<Rewrite>,
}

impl Confinement {
    pub(super) fn of(state: &State, surface: ImageShape, allocator: &Allocator) -> Self {
        let mut confinement = Self {
            scissor: state.scissor,
            viewport: state.viewport,
            vertex: None,
            fragment: None,
        };

        let is_mesa_msaa = allocator.is_mesa && surface.samples > 1;
        let needs_whole_viewport = allocator.is_gl || is_mesa_msaa;
        let wanted = ViewportCorners::of(state.viewport);
        if needs_whole_viewport && wanted.has_fraction() {
            let cut = viewport_cut(surface, allocator);
            confinement.widen_viewport(wanted, cut);
            if cut == ViewportCut::ByScissor {
                confinement.scissor = state.scissor.intersection(wanted.pixels(surface.size));
            }
        }

        let corner = confinement.scissor.corner();
        if is_mesa_msaa && (corner.x > 0 || corner.y > 0) {
            confinement.fragment = Some(Rewrite::DiscardBefore(corner));
        }
        confinement
    }

    /// To the whole pixels around `wanted`, with the vertex stage putting the picture back where it
    /// belongs.
    fn widen_viewport(&mut self, wanted: ViewportCorners, cut: ViewportCut) {
        let ViewportCorners { min, max } = wanted;
        let corner = min.floor();
        let size = max.ceil() - corner;
        self.viewport = Viewport {
            x: corner.x as f32,
            y: corner.y as f32,
            width: size.x as f32,
            height: size.y as f32,
        };

        // Clip space is two units wide, and its y runs up.
        let doubled_wanted_center = min + max;
        let doubled_center = 2.0 * corner + size;
        let shift = ((doubled_wanted_center - doubled_center) / size).as_vec2();
        let scale = ((max - min) / size).as_vec2();
        self.vertex = Some(Rewrite::MovePosition {
            scale: Vec4::new(scale.x, scale.y, 1.0, 1.0),
            shift: Vec4::new(shift.x, -shift.y, 0.0, 0.0),
            cut,
        });
    }
}

/// A scissor cannot part the samples of a pixel, so under MSAA it is the second choice.
fn viewport_cut(surface: ImageShape, allocator: &Allocator) -> ViewportCut {
    let features = allocator.device.features();
    if surface.samples > 1 && features.contains(Features::CLIP_DISTANCES) {
        ViewportCut::ByClipDistances
    } else {
        ViewportCut::ByScissor
    }
}

/// The top left and the bottom right, in pixels.
#[derive(Clone, Copy)]
struct ViewportCorners {
    min: DVec2,
    max: DVec2,
}

impl ViewportCorners {
    fn of(viewport: Viewport) -> Self {
        let min = DVec2::new(viewport.x.into(), viewport.y.into());
        let size = DVec2::new(viewport.width.into(), viewport.height.into());
        Self {
            min,
            max: min + size,
        }
    }

    fn has_fraction(self) -> bool {
        self.min.fract() != DVec2::ZERO || self.max.fract() != DVec2::ZERO
    }

    /// Those of `surface` whose centres lie in the viewport.
    fn pixels(self, surface: Size) -> Rect {
        let from = (self.min - 0.5).ceil().as_i64vec2();
        let to = (self.max - 0.5).ceil().as_i64vec2();
        Rect::clamped(from.x, from.y, to.x, to.y, surface)
    }
}
