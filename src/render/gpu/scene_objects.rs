//! The textures and buffers on the device that stand for one scene's resources.

use std::collections::BTreeMap;
use std::sync::Arc;

use wgpu::{BufferUsages, LoadOp, Operations, StoreOp};

use super::allocator::{Allocator, Image, ImageShape, TrackedBuffer, texture_format};
use super::gl_layout;
use super::slots::Slot;
use crate::render::Job;
use crate::scene::{Attachments, BufferId, Content, DepthId, TargetId, Texels, TextureId};

/// What a batch has made, which must stay alive until it has been submitted.
#[derive(Default)]
pub(super) struct BatchObjects<'a> {
    uploads: Vec<(&'a Texels, Image)>,
    images: Vec<Image>,
    buffers: Vec<TrackedBuffer>,
}

pub(super) struct SceneObjects<'s, 'a> {
    pub allocator: &'s mut Allocator,
    batch: &'s mut BatchObjects<'a>,
    job: Job<'a>,
    targets: BTreeMap<TargetId, ColorImages>,
    /// Only those that some draw tests.
    depths: BTreeMap<DepthId, DepthImage>,
    buffers: BTreeMap<BufferId, TrackedBuffer>,
    upturned: BTreeMap<TextureId, Image>,
}

struct ColorImages {
    shape: ImageShape,
    drawn: Image,
    /// Under MSAA, the mean of the samples.
    resolved: Option<Image>,
    is_cleared: bool,
}

struct DepthImage {
    image: Image,
    is_cleared: bool,
}

/// A render pass that has begun, and what a pipeline must know of it.
pub(super) struct OpenPass {
    pub pass: wgpu::RenderPass<'static>,
    pub shape: ImageShape,
    pub depth_format: Option<wgpu::TextureFormat>,
}

impl<'s, 'a> SceneObjects<'s, 'a> {
    pub(super) fn new(
        job: Job<'a>,
        allocator: &'s mut Allocator,
        batch: &'s mut BatchObjects<'a>,
    ) -> Self {
        let mut objects = Self {
            allocator,
            batch,
            job,
            targets: BTreeMap::new(),
            depths: BTreeMap::new(),
            buffers: BTreeMap::new(),
            upturned: BTreeMap::new(),
        };
        let resources = &job.scene.resources;
        for target in resources.targets() {
            objects.make_color(target);
            let depth = resources.attachments(target).depth;
            if job.scene.tests(depth) {
                objects.make_depth(depth, target);
            }
        }
        objects
    }

    fn make_color(&mut self, target: TargetId) {
        let surface = self.job.scene.resources.surface(target);
        let shape = ImageShape {
            size: surface.size,
            format: texture_format(surface.format),
            samples: surface.samples,
        };
        let drawn = self.attachment(shape, target);
        let mut resolved = None;
        if shape.samples > 1 {
            resolved = Some(self.attachment(
                ImageShape {
                    samples: 1,
                    ..shape
                },
                target,
            ));
        }
        self.targets.insert(
            target,
            ColorImages {
                shape,
                drawn,
                resolved,
                is_cleared: false,
            },
        );
    }

    fn make_depth(&mut self, id: DepthId, owner: TargetId) {
        let depth = self.job.scene.resources.depth(id);
        let shape = ImageShape {
            size: depth.size,
            format: depth.format,
            samples: depth.samples,
        };
        let image = self.attachment(shape, owner);
        self.depths.insert(
            id,
            DepthImage {
                image,
                is_cleared: false,
            },
        );
    }

    /// The frame's images come from the pool. A render target's are charged to its case, by its name.
    fn attachment(&mut self, shape: ImageShape, target: TargetId) -> Image {
        let Job { case, scene, .. } = self.job;
        let owner = target
            .texture()
            .map(|id| (case, scene.resources.texture(id).name.as_str()));
        let image = self.allocator.attachment(shape, owner);
        self.batch.images.push(image.clone());
        image
    }

    /// The first pass into an attachment clears it.
    pub(super) fn begin_pass(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        attachments: Attachments,
    ) -> OpenPass {
        let resources = &self.job.scene.resources;
        let clear = wgpu_color(resources.surface(attachments.color).clear);
        let target = self
            .targets
            .get_mut(&attachments.color)
            .expect("every target has its images");
        let color = wgpu::RenderPassColorAttachment {
            view: &target.drawn,
            depth_slice: None,
            resolve_target: target.resolved.as_deref().map(|view| &**view),
            ops: operations(target.is_cleared, clear),
        };
        target.is_cleared = true;

        let mut depth_stencil = None;
        let mut depth_format = None;
        if let Some(depth) = self.depths.get_mut(&attachments.depth) {
            let buffer = resources.depth(attachments.depth);
            let has_stencil = buffer.format.has_stencil_aspect();
            depth_stencil = Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth.image,
                depth_ops: Some(operations(depth.is_cleared, buffer.clear)),
                stencil_ops: if has_stencil {
                    Some(operations(depth.is_cleared, 0))
                } else {
                    None
                },
            });
            depth_format = Some(buffer.format);
            depth.is_cleared = true;
        }

        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: depth_stencil,
            ..Default::default()
        });
        OpenPass {
            pass: pass.forget_lifetime(),
            shape: target.shape,
            depth_format,
        }
    }

    /// Whether it is a target that no pass has drawn into.
    pub(super) fn awaits_clear(&self, target: TargetId) -> bool {
        self.targets
            .get(&target)
            .is_some_and(|images| !images.is_cleared)
    }

    /// What has been drawn into it, with one sample a pixel.
    pub(super) fn result(&self, target: TargetId) -> Image {
        let images = &self.targets[&target];
        images.resolved.as_ref().unwrap_or(&images.drawn).clone()
    }

    /// Scenes of one batch that share a picture upload it once.
    pub(super) fn texture(&mut self, id: TextureId) -> Image {
        let texture = self.job.scene.resources.texture(id);
        let Content::Texels(texels) = &texture.content else {
            return self.result(TargetId::Texture(id));
        };
        if let Some((_, image)) = self
            .batch
            .uploads
            .iter()
            .find(|(other, _)| is_same_upload(other, texels))
        {
            return image.clone();
        }
        let image = self.allocator.upload(texels, self.job.case, &texture.name);
        self.batch.uploads.push((texels, image.clone()));
        image
    }

    pub(super) fn vertex_buffer(&mut self, id: BufferId) -> TrackedBuffer {
        if let Some(buffer) = self.buffers.get(&id) {
            return buffer.clone();
        }
        let bytes = &self.job.scene.resources.buffers[id];
        self.make_buffer(id, bytes, BufferUsages::VERTEX, "shader vertices")
    }

    pub(super) fn zeros(&mut self, ty: wgpu::BindingType) -> Image {
        let image = self.allocator.zeros(ty, self.job.case);
        self.batch.images.push(image.clone());
        image
    }

    /// Copies a target for [`Self::upturned`] to give, until it is drawn into again.
    pub(super) fn upturn(&mut self, id: TextureId, encoder: &mut wgpu::CommandEncoder) {
        let target = TargetId::Texture(id);
        let upright = self.result(target);
        let shape = ImageShape {
            samples: 1,
            ..self.targets[&target].shape
        };
        let upturned = self.attachment(shape, target);

        let row = wgpu::Extent3d {
            height: 1,
            ..super::allocator::extent(shape.size)
        };
        for y in 0..shape.size.height {
            let mut from = upright.texture().as_image_copy();
            let mut to = upturned.texture().as_image_copy();
            from.origin.y = y;
            to.origin.y = shape.size.height - 1 - y;
            encoder.copy_texture_to_texture(from, to, row);
        }
        self.upturned.insert(id, upturned);
    }

    pub(super) fn upturned(&self, id: TextureId) -> Image {
        self.upturned[&id].clone()
    }

    pub(super) fn bound_buffer(&mut self, id: BufferId, slot: &Slot<'_>) -> TrackedBuffer {
        if let Some(buffer) = self.buffers.get(&id) {
            return buffer.clone();
        }
        let bytes = &self.job.scene.resources.buffers[id];
        let repacked = if self.allocator.is_gl {
            Some(gl_layout::repacked(bytes, slot.module, slot.variable))
        } else {
            None
        };
        let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE;
        self.make_buffer(id, repacked.as_deref().unwrap_or(bytes), usage, "uniforms")
    }

    fn make_buffer(
        &mut self,
        id: BufferId,
        bytes: &[u8],
        usage: BufferUsages,
        label: &str,
    ) -> TrackedBuffer {
        let buffer = self
            .allocator
            .filled_buffer(bytes, usage, self.job.case, label);
        self.batch.buffers.push(buffer.clone());
        self.buffers.insert(id, buffer.clone());
        buffer
    }
}

fn is_same_upload(one: &Texels, other: &Texels) -> bool {
    Arc::ptr_eq(&one.levels[0], &other.levels[0])
        && one.format == other.format
        && one.levels.len() == other.levels.len()
}

fn operations<V>(is_cleared: bool, clear: V) -> Operations<V> {
    let load = if is_cleared {
        LoadOp::Load
    } else {
        LoadOp::Clear(clear)
    };
    Operations {
        load,
        store: StoreOp::Store,
    }
}

pub(super) fn wgpu_color(color: glam::Vec4) -> wgpu::Color {
    let [r, g, b, a] = color.as_dvec4().to_array();
    wgpu::Color { r, g, b, a }
}
