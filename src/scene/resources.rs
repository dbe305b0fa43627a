//! Everything that passes read and write. Each has an identity, so that one pass can write what the next reads.

use std::ops::Index;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Attachments, Content, Extent, Format, Surface, Texture, View};
use crate::base::problem::{Problem, Result};
use crate::picture::geometry::Size;

/// A place in [`Resources::textures`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(crate) struct TextureId(pub usize);

/// Something with colour that can be drawn into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
pub(crate) struct Buffers {
    contents: Vec<Arc<Vec<u8>>>,
    pub named: Vec<NamedBuffer>,
}

/// A buffer of the case's own, which shaders share and assertions read.
#[derive(Clone, Debug)]
pub(crate) struct NamedBuffer {
    pub name: String,
    pub id: BufferId,
    /// `None` for a file whose numbers have no stated type.
    pub number_type: Option<NumberType>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum NumberType {
    F32,
    U32,
    I32,
}

impl NumberType {
    /// The format whose texels are such numbers.
    pub(crate) fn format(self) -> Format {
        let format = match self {
            Self::F32 => wgpu::TextureFormat::R32Float,
            Self::U32 => wgpu::TextureFormat::R32Uint,
            Self::I32 => wgpu::TextureFormat::R32Sint,
        };
        Format::of(format).unwrap_or_default()
    }
}

impl Buffers {
    pub(crate) fn add(&mut self, bytes: Vec<u8>) -> BufferId {
        self.contents.push(Arc::new(bytes));
        BufferId(self.contents.len() - 1)
    }

    pub(crate) fn name_of(&self, id: BufferId) -> Option<&str> {
        let found = self.named.iter().find(|named| named.id == id)?;
        Some(&found.name)
    }

    pub(crate) fn find(&self, name: &str) -> Result<&NamedBuffer> {
        let found = self.named.iter().find(|named| named.name == name);
        found.ok_or_else(|| {
            Problem::unknown("buffer", name, self.named.iter().map(|named| &named.name))
        })
    }
}

impl Index<BufferId> for Buffers {
    type Output = [u8];

    fn index(&self, id: BufferId) -> &[u8] {
        &self.contents[id.0]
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

    /// The frame, then each flat render target with colour.
    pub(crate) fn targets(&self) -> impl Iterator<Item = TargetId> {
        let textures = self
            .texture_ids()
            .filter(|&id| matches!(self.texture(id).content, Content::Target(_)));
        [TargetId::Frame]
            .into_iter()
            .chain(textures.map(TargetId::Texture))
    }

    pub(crate) fn surface(&self, target: TargetId) -> Surface {
        target
            .texture()
            .map_or(self.frame, |id| self.texture(id).content.surface())
    }

    pub(crate) fn extent(&self, target: TargetId) -> Extent {
        target
            .texture()
            .map_or(Extent::SINGLE, |id| self.texture(id).content.extent())
    }

    /// In the order of [`Extent::planes`].
    pub(crate) fn views_of(&self, id: TextureId) -> impl Iterator<Item = View> + use<> {
        let target = TargetId::Texture(id);
        let planes = self.extent(target).planes();
        planes.map(move |(layer, mip)| View { target, layer, mip })
    }

    /// A layer that is another texture was drawn as that one.
    pub(crate) fn drawn_as(&self, view: View) -> View {
        let parts = view
            .target
            .texture()
            .map(|id| self.texture(id).content.parts());
        match parts.and_then(|parts| parts.get(view.layer as usize)) {
            Some(&part) => TargetId::Texture(part).into(),
            None => view,
        }
    }

    pub(crate) fn surface_of(&self, view: View) -> Surface {
        self.surface(view.target).at_mip(view.mip)
    }

    pub(crate) fn name_of(&self, target: TargetId) -> &str {
        target
            .texture()
            .map_or("the frame", |id| &self.texture(id).name)
    }

    /// As a message gives it, such as "`sky` (layer 2)".
    pub(crate) fn describe(&self, view: View) -> String {
        let Some(id) = view.target.texture() else {
            return "the frame".to_owned();
        };
        let name = &self.texture(id).name;
        let View { layer, mip, .. } = view;
        let extent = self.extent(view.target);
        match (extent.layers > 1, extent.mips > 1) {
            (false, false) => format!("`{name}`"),
            (true, false) => format!("`{name}` (layer {layer})"),
            (false, true) => format!("`{name}` (mip {mip})"),
            (true, true) => format!("`{name}` (layer {layer}, mip {mip})"),
        }
    }

    /// With a depth buffer like the frame's.
    pub(crate) fn add_target(&mut self, name: &str, surface: Surface) -> TextureId {
        self.depths.push(DepthBuffer {
            size: surface.size,
            samples: surface.samples,
            ..*self.frame_depth()
        });
        self.add_texture(name, Content::Target(surface))
    }

    pub(crate) fn add_texture(&mut self, name: &str, content: Content) -> TextureId {
        let name = name.to_owned();
        self.textures.push(Texture { name, content });
        TextureId(self.textures.len() - 1)
    }

    /// A target with its own depth buffer. One that is not among [`Self::targets`] has a buffer like the frame's.
    pub(crate) fn attachments(&self, color: TargetId) -> Attachments {
        let place = self
            .targets()
            .position(|target| target == color)
            .unwrap_or(0);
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
