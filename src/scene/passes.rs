//! A scene is its resources, and the passes that draw into them.

use std::sync::Arc;

use super::{
    BufferId, Content, DepthId, Draw, Primitive, Resources, Surface, TargetId, TextureId, View,
};
use crate::base::problem::Span;
use crate::picture::color::{self, Rgba};
use crate::picture::geometry::Size;

#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub resources: Resources,
    /// In order. A resource is cleared once, before the first pass that reads or writes it.
    pub passes: Vec<Pass>,
}

/// Draws that follow each other into the same first target. A dispatch counts as a draw into the frame.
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

/// Something that a shader writes, and that keeps what is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Written {
    Texture(TextureId),
    Buffer(BufferId),
}

impl Written {
    pub(crate) fn texture(self) -> Option<TextureId> {
        match self {
            Self::Texture(id) => Some(id),
            Self::Buffer(_) => None,
        }
    }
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
        let in_frame = numbered
            .filter(|(_, (target, draw))| *target == TargetId::Frame && draw.dispatch.is_none());
        in_frame.map(|(number, (_, draw))| (number, draw))
    }

    pub(crate) fn frame_draws_mut(&mut self) -> impl Iterator<Item = &mut Draw> {
        let passes = self
            .passes
            .iter_mut()
            .filter(|pass| pass.target() == TargetId::Frame);
        let draws = passes.flat_map(|pass| &mut pass.draws);
        draws.filter(|draw| draw.dispatch.is_none())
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

    pub(crate) fn is_beyond_reference(&self) -> bool {
        self.beyond_reference().is_some()
    }

    /// What it has that the reference rasteriser does not model, and where the first draw that has it is written.
    pub(crate) fn beyond_reference(&self) -> Option<(&'static str, Span)> {
        let is_plain = |target: TargetId| {
            let is_general = target.texture().is_some_and(|id| {
                matches!(self.resources.texture(id).content, Content::General(_))
            });
            !is_general && self.resources.surface(target).format.is_plain()
        };

        if !is_plain(TargetId::Frame) {
            return Some(("a case whose frame is not 8-bit RGBA", Span::default()));
        }
        for (target, draw) in self.targeted_draws() {
            let mut touched = draw
                .sampled_textures()
                .map(TargetId::Texture)
                .chain([target]);
            let what = if draw.stages().next().is_some() {
                "a case's own shader"
            } else if draw.route.is_some() || !touched.all(is_plain) {
                "a draw with other textures or targets than flat 8-bit RGBA"
            } else if draw.sampler.min_filter.is_some() {
                "a draw with two filters"
            } else {
                continue;
            };
            return Some((what, draw.span));
        }
        None
    }

    /// Whether, shaders aside, it has anything that the reference rasteriser does not model.
    pub(crate) fn has_general_parts(&self) -> bool {
        let mut plain = self.clone();
        for draw in plain.draws_mut() {
            draw.program = None;
        }
        plain.beyond_reference().is_some()
    }

    /// What draws and dispatches write besides the frame, in the order in which it is finished.
    pub(crate) fn written(&self) -> Vec<Written> {
        let mut all = Vec::new();
        for (target, draw) in self.targeted_draws() {
            for written in draw.writes(target, &self.resources) {
                all.retain(|&other| other != written);
                all.push(written);
            }
        }
        all
    }

    /// Each layer and mip of the textures that are [`Self::written`].
    pub(crate) fn written_views(&self) -> Vec<View> {
        let textures = self.written().into_iter().filter_map(Written::texture);
        textures
            .flat_map(|id| self.resources.views_of(id))
            .collect()
    }

    /// The draws and dispatches that write into `view`, each with its number among all.
    pub(crate) fn writers_of(&self, view: View) -> impl Iterator<Item = (usize, &Draw)> {
        let numbered = self.targeted_draws().enumerate();
        let writers = numbered.filter(move |(_, (target, draw))| {
            draw.draws_into(*target, view) || draw.stores_into(view)
        });
        writers.map(|(number, (_, draw))| (number, draw))
    }

    /// With a copy of a flat texture with colour for its frame, as the last pass left that.
    pub(crate) fn showing(&self, id: TextureId) -> Self {
        let surface = self.resources.texture(id).content.surface();
        let mut scene = self.with_new_frame(Surface {
            samples: 1,
            ..surface
        });

        let mut copy = Draw::fullscreen(surface.size);
        copy.texture = Some(id);
        copy.state.blend = wgpu::BlendState::REPLACE;
        scene.push(TargetId::Frame, copy);
        scene
    }

    /// With an empty frame. A draw into the old one may write other targets too, so that lives on as a texture.
    pub(crate) fn with_new_frame(&self, frame: Surface) -> Self {
        let mut scene = Self::new(self.resources.clone());
        scene.resources.set_frame(frame);
        let old_frame =
            TargetId::Texture(scene.resources.add_target("frame", self.resources.frame));
        let moved = |target| {
            if target == TargetId::Frame {
                old_frame
            } else {
                target
            }
        };

        for (target, draw) in self.targeted_draws() {
            let writes_only_frame =
                target == TargetId::Frame && draw.writes(target, &self.resources).is_empty();
            if writes_only_frame {
                continue;
            }
            let mut draw = draw.clone();
            if let Some(route) = &mut draw.route {
                for output in Arc::make_mut(route).colors.iter_mut().flatten() {
                    output.view.target = moved(output.view.target);
                }
            }
            scene.push(moved(target), draw);
        }
        scene
    }

    /// With only the first so many draws.
    pub(crate) fn up_to(&self, count: usize) -> Self {
        let mut scene = Self::new(self.resources.clone());
        for (target, draw) in self.targeted_draws().take(count) {
            scene.push(target, draw.clone());
        }
        scene
    }
}
