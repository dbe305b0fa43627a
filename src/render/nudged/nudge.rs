//! How far to push each thing that drivers are free in, and what a shader is told of it.

use glam::Vec2;
use wgpu::FilterMode;

use crate::picture::geometry::Pixel;
use crate::scene::program::{Program, Resource};
use crate::scene::state::Viewport;
use crate::scene::{Draw, Format, Primitive, Resources, Surface};

// Each of these is the most that a driver may be off by.

/// Steps in a pixel, with the four bits that Vulkan demands.
const SNAP_STEPS: f32 = 16.0;

/// In pixels. Where a fragment is evaluated: two steps of the eight bits that most drivers have.
const STRAY: f32 = 2.0 / 256.0;

/// In pixels. The rules for lines differ in which pixels they take, and in which place gives the values.
const LINE_PLAY: f32 = 1.0;

/// In pixels. How far a line or a point may reach beyond its viewport.
const SPILL: f32 = 2.0;

/// In pixels. Under MSAA a depth may be taken at any sample, and they lie so far apart on an axis.
const SAMPLE_PLAY: f32 = 0.75;

/// In texels: two steps of the eight bits that a filter keeps.
const TEXEL_PLAY: f32 = 2.0 / 256.0;

/// What WGSL allows a sine or a cosine.
const TRIGONOMETRY_PLAY: f32 = 1.0 / 2048.0;

/// In mipmap levels, beyond the ways to measure a footprint. Its logarithm is only estimated.
const DETAIL_PLAY: f32 = 0.15;

/// In levels: a filter in fixed point may lose one on each axis, and the sRGB curve one.
const LINEAR_FILTER_LEVELS: f32 = 2.0;
const SRGB_TEXTURE_LEVELS: f32 = 1.0;

/// Interpolating a depth in f32 may lose a few of its last bits.
const DEPTH_PLAY: f32 = 4e-7;

/// With a seed, each end of a doubted line moves by up to this many pixels more.
const LINE_SCATTER: f32 = 0.3;

/// One other driver. Numbers go from −1 to 1, as shares of the most that a driver may be off by.
#[derive(Clone, Copy, Default)]
pub(crate) struct Nudge {
    pub snapping: Snapping,
    /// Whether values are interpolated between the snapped corners or the exact ones.
    pub interpolates_snapped: bool,
    pub doubted: DoubtedPixels,
    /// Where a fragment is evaluated.
    pub stray: Vec2,
    /// Where a texture is read.
    pub texels: Vec2,
    /// Where a fragment of a line is evaluated.
    pub line_stray: Vec2,
    /// Where the depth of a fragment's samples is taken.
    pub depth_stray: Vec2,
    /// One bit for each sample that a centroid is taken from, in a pixel that is partly covered.
    pub centroid_samples: u32,
    /// Sines, then cosines.
    pub trigonometry: Vec2,
    /// From the finest mipmap that a footprint may be given to the coarsest.
    pub detail: f32,
    /// The rounding of filtered and written colours.
    pub levels: f32,
    /// Where derivatives are taken: −1 is the first of each four pixels, 1 the last, and 0 each pixel itself.
    pub derivative_corner: f32,
    /// Unless it is 0, each vertex, pixel and texel is pushed its own way.
    pub seed: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Snapping {
    /// The corners stay. Values may still be interpolated as if they were at the nearest steps.
    #[default]
    None,
    Nearest,
    /// To the next step in this direction.
    Towards(Vec2),
    /// Mostly to the nearest step, and by chance where that is close.
    Scattered,
}

/// What becomes of a draw at the pixels where the rules for lines, points and clipping differ.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum DoubtedPixels {
    #[default]
    AsOthers,
    Shifted(Vec2),
    /// Lines and points are drawn twice, shifted this way and the opposite.
    Widened(Vec2),
    /// Lines and points are left out.
    Bare,
}

/// The pixels that one copy of a draw paints, of those that it covers.
#[derive(Clone, Copy)]
pub(super) enum MaskSide {
    Outside,
    Inside { shift: Vec2 },
}

/// One copy of a draw, with what its nudge depends on.
pub(super) struct NudgedDraw<'a> {
    pub draw: &'a Draw,
    pub program: &'a Program,
    pub surface: Surface,
    pub mask_corner: Pixel,
    pub side: MaskSide,
}

impl NudgedDraw<'_> {
    /// Some drivers let a line or a point spill over the draw's own, and others cut it there.
    pub(super) fn viewport(&self) -> Viewport {
        let own = self.draw.state.viewport;
        if self.draw.primitive == Primitive::Triangles || matches!(self.side, MaskSide::Outside) {
            return own;
        }
        let near = Vec2::new(own.x, own.y);
        let far = near + Vec2::new(own.width, own.height);
        let near = near.min((near - SPILL).max(Vec2::ZERO));
        let far = far.max((far + SPILL).min(self.surface.size.as_vec2()));
        Viewport {
            x: near.x,
            y: near.y,
            width: far.x - near.x,
            height: far.y - near.y,
        }
    }
}

fn middle_and_half_size(viewport: Viewport) -> [Vec2; 2] {
    let half_size = Vec2::new(viewport.width, viewport.height) / 2.0;
    [Vec2::new(viewport.x, viewport.y) + half_size, half_size]
}

/// `Nudge` in `nudge.wgsl`. Lengths are in pixels.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct NudgeUniform {
    viewport: [f32; 4],
    /// From the clip space of that viewport to that of the one which the copy is drawn in.
    clip_scale: [f32; 2],
    clip_offset: [f32; 2],
    /// In steps. It is added to a vertex before that is rounded down.
    snap_bias: [f32; 2],
    shift: [f32; 2],
    stray: [f32; 2],
    texels: [f32; 2],
    trigonometry: [f32; 2],
    depth_stray: [f32; 2],
    mask_corner: [u32; 2],
    snap_steps: f32,
    /// How much chance adds to each vertex's bias, and to its shift.
    snap_scatter: f32,
    shift_scatter: f32,
    detail: f32,
    /// In mipmap levels.
    detail_error: f32,
    written_levels: f32,
    filtered_levels: f32,
    derivative_corner: f32,
    depth: f32,
    interpolates_snapped: u32,
    follows_aim: u32,
    centroid_samples: u32,
    is_srgb: u32,
    draws_in_mask: u32,
    seed: u32,
    moves_corners: u32,
    padding: [u32; 2],
}

impl Nudge {
    pub(super) fn uniform(&self, copy: &NudgedDraw<'_>, resources: &Resources) -> NudgeUniform {
        let viewport = copy.draw.state.viewport;
        let [middle, half_size] = middle_and_half_size(viewport);
        let [drawn_middle, drawn_half_size] = middle_and_half_size(copy.viewport());
        let is_triangles = copy.draw.primitive == Primitive::Triangles;
        let is_in_mask = matches!(copy.side, MaskSide::Inside { .. });
        let is_multisampled = copy.surface.samples > 1;
        let by_chance = f32::from(self.seed != 0);

        let mut stray = self.stray * STRAY;
        if copy.draw.primitive == Primitive::Lines {
            stray += self.line_stray * LINE_PLAY;
        }
        let shift = match copy.side {
            MaskSide::Outside => Vec2::ZERO,
            // Clipping makes new corners, which are snapped like any other.
            MaskSide::Inside { shift } if is_triangles => shift.signum() / SNAP_STEPS,
            MaskSide::Inside { shift } => shift * LINE_PLAY,
        };
        let (snap_bias, snap_scatter) = match self.snapping {
            Snapping::None | Snapping::Nearest => (Vec2::splat(0.5), 0.0),
            Snapping::Towards(way) => (way.max(Vec2::ZERO), 0.0),
            Snapping::Scattered => (Vec2::splat(0.5), 0.5),
        };

        NudgeUniform {
            viewport: [viewport.x, viewport.y, viewport.width, viewport.height],
            clip_scale: (half_size / drawn_half_size).into(),
            clip_offset: ((middle - drawn_middle) / drawn_half_size * Vec2::new(1.0, -1.0)).into(),
            snap_bias: snap_bias.into(),
            shift: shift.into(),
            stray: stray.into(),
            texels: (self.texels * TEXEL_PLAY).into(),
            trigonometry: (self.trigonometry * TRIGONOMETRY_PLAY).into(),
            depth_stray: (self.depth_stray * SAMPLE_PLAY * f32::from(is_multisampled)).into(),
            mask_corner: [copy.mask_corner.x, copy.mask_corner.y],
            snap_steps: SNAP_STEPS,
            snap_scatter,
            shift_scatter: f32::from(is_in_mask && !is_triangles) * by_chance * LINE_SCATTER,
            detail: self.detail,
            detail_error: self.detail * DETAIL_PLAY,
            written_levels: self.levels * written_levels(copy.surface.format),
            filtered_levels: self.levels * filter_levels(copy.program, resources),
            derivative_corner: self.derivative_corner,
            depth: by_chance * DEPTH_PLAY,
            interpolates_snapped: self.interpolates_snapped.into(),
            follows_aim: is_triangles.into(),
            centroid_samples: self.centroid_samples,
            is_srgb: copy.surface.format.is_srgb().into(),
            draws_in_mask: is_in_mask.into(),
            seed: self.seed,
            moves_corners: (self.snapping != Snapping::None).into(),
            padding: [0; 2],
        }
    }
}

/// By how many levels of 255 a driver may move a value below 1 by storing it.
fn written_levels(format: Format) -> f32 {
    if format.is_plain() {
        return 1.0;
    }
    (format.rounding(0, 1.0) * 255.0).min(1.0) as f32
}

/// By how many levels the worst of the program's ways to read a texture may be off.
fn filter_levels(program: &Program, resources: &Resources) -> f32 {
    let mut most: f32 = 0.0;
    for binding in &program.bindings {
        let levels = match binding.resource {
            Resource::Sampler(sampler) if sampler.filter == FilterMode::Linear => {
                LINEAR_FILTER_LEVELS
            }
            Resource::Texture(bound) if resources.texture(bound.id).format().is_srgb() => {
                SRGB_TEXTURE_LEVELS
            }
            _ => 0.0,
        };
        most = most.max(levels);
    }
    most
}
