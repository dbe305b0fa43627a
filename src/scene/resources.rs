//! Everything that passes read and write. Each has an identity, so that one pass can write what the next reads.

use std::ops::Index;
use std::sync::Arc;

use serde::Serialize;

use super::{Attachments, Content, Surface, Texture};
use crate::picture::geometry::Size;

/// A place in [`Resources::textures`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct TextureId(pub usize);

/// Something with colour that can be drawn into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TargetId {
    Frame,
    Texture(TextureId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DepthId(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BufferId(usize);

impl TargetId {
    /// `None` for the frame, which no draw can read.
    pub(crate) fn texture(self) -> Option<TextureId> {
        match self {
            Self::Frame => None,
            Self::Texture(id) => Some(id),
        }
    }
}

/// Depth, and stencil if its format has any. A renderer makes it only if some draw tests it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DepthBuffer {
    pub size: Size,
    pub samples: u32,
    pub format: wgpu::TextureFormat,
    /// The stencil is cleared to 0.
    pub clear: f32,
}

/// The bytes that each buffer starts with. They are shared, since scenes are copied to be probed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers(Vec<Arc<Vec<u8>>>);

impl Buffers {
    pub(crate) fn add(&mut self, bytes: Vec<u8>) -> BufferId {
        self.0.push(Arc::new(bytes));
        BufferId(self.0.len() - 1)
    }
}

impl Index<BufferId> for Buffers {
    type Output = [u8];

    fn index(&self, id: BufferId) -> &[u8] {
        &self.0[id.0]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Resources {
    pub frame: Surface,
    pub textures: Vec<Texture>,
    pub buffers: Buffers,
    /// One for each target, in the order of [`Self::targets`].
    depths: Vec<DepthBuffer>,
}

impl Resources {
    /// Gives every target a depth buffer of its own.
    pub(crate) fn new(
        frame: Surface,
        textures: Vec<Texture>,
        buffers: Buffers,
        depth_format: wgpu::TextureFormat,
        depth_clear: f32,
    ) -> Self {
        let mut resources = Self {
            frame,
            textures,
            buffers,
            depths: Vec::new(),
        };
        let surfaces = resources.targets().map(|target| resources.surface(target));
        let depths = surfaces.map(|Surface { size, samples, .. }| DepthBuffer {
            size,
            samples,
            format: depth_format,
            clear: depth_clear,
        });
        resources.depths = depths.collect();
        resources
    }

    pub(crate) fn texture(&self, id: TextureId) -> &Texture {
        &self.textures[id.0]
    }

    pub(crate) fn texture_ids(&self) -> impl Iterator<Item = TextureId> + use<> {
        (0..self.textures.len()).map(TextureId)
    }

    /// The frame, then each texture that is a render target.
    pub(crate) fn targets(&self) -> impl Iterator<Item = TargetId> {
        let textures = self
            .texture_ids()
            .filter(|&id| matches!(self.texture(id).content, Content::Target(_)));
        [TargetId::Frame]
            .into_iter()
            .chain(textures.map(TargetId::Texture))
    }

    pub(crate) fn surface(&self, target: TargetId) -> Surface {
        match target.texture().map(|id| &self.texture(id).content) {
            Some(Content::Target(surface)) => *surface,
            _ => self.frame,
        }
    }

    /// A target with its own depth buffer.
    pub(crate) fn attachments(&self, color: TargetId) -> Attachments {
        let place = self.targets().take_while(|&target| target != color).count();
        Attachments {
            color,
            depth: DepthId(place),
        }
    }

    pub(crate) fn depth(&self, id: DepthId) -> &DepthBuffer {
        &self.depths[id.0]
    }

    pub(crate) fn frame_depth(&self) -> &DepthBuffer {
        &self.depths[0]
    }

    pub(crate) fn frame_depth_mut(&mut self) -> &mut DepthBuffer {
        &mut self.depths[0]
    }

    /// Keeps the frame's depth buffer fit for it.
    pub(crate) fn set_frame(&mut self, frame: Surface) {
        self.frame = frame;
        let depth = self.frame_depth_mut();
        depth.size = frame.size;
        depth.samples = frame.samples;
    }
}
