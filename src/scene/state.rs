//! The fixed-function state of a draw.

use glam::{DVec2, DVec4};
use serde::Serialize;

use crate::picture::geometry::{Rect, Size};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct State {
    pub blend: wgpu::BlendState,
    pub blend_constant: glam::Vec4,
    /// Red, green, blue and alpha.
    pub color_write: [bool; 4],
    pub cull: Option<wgpu::Face>,
    pub scissor: Rect,
    pub viewport: Viewport,
    pub depth: Option<Depth>,
    pub stencil: Option<Stencil>,
    /// Interpolate inside the covered part of a pixel, not at its centre.
    pub centroid: bool,
}

impl State {
    pub(crate) fn new(surface: Size) -> Self {
        let size = surface.as_vec2();
        Self {
            blend: wgpu::BlendState::ALPHA_BLENDING,
            blend_constant: glam::Vec4::ZERO,
            color_write: [true; 4],
            cull: None,
            scissor: surface.rect(),
            viewport: Viewport {
                x: 0.0,
                y: 0.0,
                width: size.x,
                height: size.y,
            },
            depth: None,
            stencil: None,
            centroid: false,
        }
    }

    pub(crate) fn needs_depth_buffer(&self) -> bool {
        self.depth.is_some() || self.stencil.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Viewport {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Viewport {
    pub(crate) fn to_pixels(self, clip: DVec4) -> DVec2 {
        let across = DVec2::new(1.0 + clip.x / clip.w, 1.0 - clip.y / clip.w) / 2.0;
        DVec2::new(self.x.into(), self.y.into())
            + across * DVec2::new(self.width.into(), self.height.into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Depth {
    pub compare: wgpu::CompareFunction,
    pub write: bool,
    pub bias: wgpu::DepthBiasState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Stencil {
    pub face: wgpu::StencilFaceState,
    pub reference: u8,
    pub read_mask: u8,
    pub write_mask: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Sampler {
    pub filter: wgpu::FilterMode,
    /// Where a texture is made smaller, if that is not `filter`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_filter: Option<wgpu::FilterMode>,
    pub mip_filter: wgpu::FilterMode,
    /// Across, then down.
    pub wrap: [wgpu::AddressMode; 2],
    /// For a comparison sampler.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compare: Option<wgpu::CompareFunction>,
}

impl Sampler {
    /// Whether it ever mixes texels.
    pub(crate) fn is_filtering(self) -> bool {
        let filters = [Some(self.filter), self.min_filter, Some(self.mip_filter)];
        filters.contains(&Some(wgpu::FilterMode::Linear))
    }
}
