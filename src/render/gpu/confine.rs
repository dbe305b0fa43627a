//! Keeps a draw to its scissor and viewport on drivers that do not.
//!
//! - wgpu cuts a viewport down to whole pixels on OpenGL.
//! - Under MSAA, Mesa does so too, and lets half a pixel through above and to the left of a scissor.

use glam::{DVec2, Vec4};

use super::allocator::{Allocator, ImageShape};
use super::rewrite::Rewrite;
use crate::picture::geometry::Rect;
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
        let [min, max] = corners(state.viewport);
        let has_fraction = min.fract() != DVec2::ZERO || max.fract() != DVec2::ZERO;
        let is_mesa_msaa = allocator.is_mesa && surface.samples > 1;
        if has_fraction && (allocator.is_gl || is_mesa_msaa) {
            let clips = surface.samples > 1
                && allocator
                    .device
                    .features()
                    .contains(wgpu::Features::CLIP_DISTANCES);
            confinement.widen_viewport(clips);
            if !clips {
                // The pixels whose centres lie in the viewport.
                let [from, to] = [min, max].map(|corner| (corner - 0.5).ceil().as_i64vec2());
                confinement.scissor = state.scissor.intersection(Rect::clamped(
                    from.x,
                    from.y,
                    to.x,
                    to.y,
                    surface.size,
                ));
            }
        }
        let corner = confinement.scissor.corner();
        if is_mesa_msaa && (corner.x > 0 || corner.y > 0) {
            confinement.fragment = Some(Rewrite::DiscardBefore(corner));
        }
        confinement
    }

    /// To the whole pixels around it, with the vertex stage putting the picture back where it belongs.
    fn widen_viewport(&mut self, clips: bool) {
        let [min, max] = corners(self.viewport);
        let corner = min.floor();
        let size = max.ceil() - corner;
        let scale = ((max - min) / size).as_vec2();
        let shift = ((min + max - (2.0 * corner + size)) / size).as_vec2();
        self.viewport = Viewport {
            x: corner.x as f32,
            y: corner.y as f32,
            width: size.x as f32,
            height: size.y as f32,
        };
        self.vertex = Some(Rewrite::MovePosition {
            scale: Vec4::new(scale.x, scale.y, 1.0, 1.0),
            shift: Vec4::new(shift.x, -shift.y, 0.0, 0.0),
            clips,
        });
    }
}

fn corners(viewport: Viewport) -> [DVec2; 2] {
    let min = DVec2::new(viewport.x.into(), viewport.y.into());
    [
        min,
        min + DVec2::new(viewport.width.into(), viewport.height.into()),
    ]
}
