//! A scene is its resources, and the passes that draw into them.

use super::{DepthId, Draw, Primitive, Resources, TargetId};
use crate::picture::color::{self, Rgba};
use crate::picture::geometry::Size;

/// A vertex takes about as much memory as this many pixels.
const PIXELS_PER_VERTEX: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub resources: Resources,
    /// In order. A resource is cleared once, before the first pass that reads or writes it.
    pub passes: Vec<Pass>,
}

/// Draws that follow each other into the same attachments.
#[derive(Clone, Debug)]
pub(crate) struct Pass {
    pub attachments: Attachments,
    pub draws: Vec<Draw>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Attachments {
    pub color: TargetId,
    pub depth: DepthId,
}

impl Pass {
    pub(crate) fn target(&self) -> TargetId {
        self.attachments.color
    }
}

impl Scene {
    /// With nothing drawn yet.
    pub(crate) fn new(resources: Resources) -> Self {
        Self {
            resources,
            passes: Vec::new(),
        }
    }

    /// Adds a draw at the end, in a new pass if the last one draws elsewhere.
    pub(crate) fn push(&mut self, target: TargetId, draw: Draw) {
        match self.passes.last_mut() {
            Some(pass) if pass.target() == target => pass.draws.push(draw),
            _ => self.passes.push(Pass {
                attachments: self.resources.attachments(target),
                draws: vec![draw],
            }),
        }
    }

    /// Of every pass, in order. A draw's place here is its number in reports.
    pub(crate) fn draws(&self) -> impl DoubleEndedIterator<Item = &Draw> {
        self.passes.iter().flat_map(|pass| &pass.draws)
    }

    pub(crate) fn draws_mut(&mut self) -> impl Iterator<Item = &mut Draw> {
        self.passes.iter_mut().flat_map(|pass| &mut pass.draws)
    }

    /// As [`Self::draws`], each with what it draws into.
    pub(crate) fn targeted_draws(&self) -> impl Iterator<Item = (TargetId, &Draw)> {
        self.passes
            .iter()
            .flat_map(|pass| pass.draws.iter().map(|draw| (pass.target(), draw)))
    }

    /// Those that draw into the frame, each with its number among all.
    pub(crate) fn frame_draws(&self) -> impl Iterator<Item = (usize, &Draw)> {
        let numbered = self.targeted_draws().enumerate();
        let in_frame = numbered.filter(|(_, (target, _))| *target == TargetId::Frame);
        in_frame.map(|(number, (_, draw))| (number, draw))
    }

    pub(crate) fn frame_draws_mut(&mut self) -> impl Iterator<Item = &mut Draw> {
        let passes = self
            .passes
            .iter_mut()
            .filter(|pass| pass.target() == TargetId::Frame);
        passes.flat_map(|pass| &mut pass.draws)
    }

    /// The size of the frame.
    pub(crate) fn size(&self) -> Size {
        self.resources.frame.size
    }

    /// What a pixel of the frame holds if nothing is drawn on it.
    pub(crate) fn clear_color(&self) -> Rgba {
        let frame = self.resources.frame;
        color::from_levels(frame.format.encode(frame.clear) * 255.0)
    }

    /// Whether any draw has a depth or stencil test on this buffer.
    pub(crate) fn tests(&self, depth: DepthId) -> bool {
        let passes = self
            .passes
            .iter()
            .filter(|pass| pass.attachments.depth == depth);
        passes
            .flat_map(|pass| &pass.draws)
            .any(|draw| draw.state.needs_depth_buffer())
    }

    pub(crate) fn has_draws(&self) -> bool {
        self.draws().next().is_some()
    }

    pub(crate) fn has_lines(&self) -> bool {
        self.draws().any(|draw| draw.primitive == Primitive::Lines)
    }

    pub(crate) fn has_multisampled_lines(&self) -> bool {
        self.targeted_draws().any(|(target, draw)| {
            draw.primitive == Primitive::Lines && self.resources.surface(target).samples > 1
        })
    }

    pub(crate) fn has_multisampled_depth(&self) -> bool {
        self.targeted_draws().any(|(target, draw)| {
            draw.state.depth.is_some() && self.resources.surface(target).samples > 1
        })
    }

    pub(crate) fn has_own_shader(&self) -> bool {
        self.draws().any(|draw| draw.program.is_some())
    }

    /// Roughly the memory that drawing it takes, in pixels.
    pub(crate) fn weight(&self) -> usize {
        let Resources {
            frame, textures, ..
        } = &self.resources;
        let texels: usize = textures.iter().map(|texture| texture.size().area()).sum();
        let vertices: usize = self.draws().map(|draw| draw.vertices.len()).sum();
        frame.size.area() * frame.samples as usize + texels + vertices * PIXELS_PER_VERTEX
    }
}
