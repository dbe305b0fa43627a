//! The objects on the device that stand for one scene's resources.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec4;
use wgpu::{BufferUsages, TextureUsages};

use super::allocator::{Allocator, Image, ImageShape, TrackedBuffer};
use super::blit::Blitter;
use super::gl_layout;
use super::ledger::{Ledger, Tracked};
use super::slots::Slot;
use super::textures::{Attached, SceneTextures};
use crate::render::Job;
use crate::scene::{BufferId, Extent, Route, TargetId, View};

/// What a batch has made, which must stay alive until it has been submitted.
#[derive(Default)]
pub(super) struct BatchObjects {
    loans: Vec<Loan>,
    images: Vec<Image>,
    buffers: Vec<TrackedBuffer>,
}

impl BatchObjects {
    pub(super) fn keep(&mut self, image: Image) -> Image {
        self.images.push(image.clone());
        image
    }

    /// Charges the case for one of the pool's images, once however many of its scenes use it.
    pub(super) fn borrow(&mut self, image: &Image, ledger: &Ledger, case: &str, label: &str) {
        let mut loans = self.loans.iter();
        if !loans.any(|loan| loan.case == case && Rc::ptr_eq(&loan.image, image)) {
            self.loans.push(Loan {
                case: case.to_owned(),
                image: image.clone(),
                _charge: ledger.lend(case, label, image.bytes()),
            });
        }
    }
}

struct Loan {
    case: String,
    image: Image,
    _charge: Tracked<()>,
}

/// Each is made when it is first needed.
pub(super) struct SceneObjects<'s, 'a> {
    pub allocator: &'s mut Allocator,
    pub encoder: &'s mut wgpu::CommandEncoder,
    pub blitter: &'s mut Blitter,
    pub batch: &'s mut BatchObjects,
    pub job: Job<'a>,
    pub textures: SceneTextures,
    /// Of the colour targets that some draw tests without a depth texture.
    pub depths: BTreeMap<View, Image>,
    pub buffers: BTreeMap<BufferId, TrackedBuffer>,
}

/// A render pass that has begun, and what a pipeline must know of it.
pub(super) struct OpenPass {
    pub pass: wgpu::RenderPass<'static>,
    /// Of its first target.
    pub shape: ImageShape,
    pub depth_format: Option<wgpu::TextureFormat>,
}

impl SceneObjects<'_, '_> {
    /// The first pass into an attachment clears it.
    pub(super) fn begin_pass(&mut self, route: &Route) -> OpenPass {
        let colors: Vec<Option<Attached>> = route
            .colors
            .iter()
            .map(|output| output.map(|output| self.attach(output.view)))
            .collect();
        let depth = match route.depth {
            Some(view) => Some(self.attach(view)),
            None => self.own_depth_buffer(route.first()),
        };

        let color_attachments: Vec<_> = colors
            .iter()
            .map(|color| color.as_ref().map(Attached::color))
            .collect();
        let pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &color_attachments,
            depth_stencil_attachment: depth.as_ref().map(Attached::depth),
            ..Default::default()
        });
        OpenPass {
            pass: pass.forget_lifetime(),
            shape: ImageShape::of(self.job.scene.resources.surface_of(route.first())),
            depth_format: depth.map(|depth| depth.view.texture().format()),
        }
    }

    /// `None` if no draw tests it.
    fn own_depth_buffer(&mut self, color: View) -> Option<Attached> {
        let scene = self.job.scene;
        let id = scene.resources.attachments(color.target).depth;
        let buffer = scene.resources.depth(id);

        let mut clear = None;
        if !self.depths.contains_key(&color) {
            if !scene.tests(id) {
                return None;
            }
            let shape = ImageShape {
                format: buffer.format,
                ..ImageShape::of(scene.resources.surface_of(color))
            };
            let image = match color.target {
                TargetId::Frame => self.pooled(shape),
                TargetId::Texture(id) => {
                    let label = format!("target {}", scene.resources.texture(id).name);
                    self.own(
                        shape,
                        Extent::SINGLE,
                        TextureUsages::RENDER_ATTACHMENT,
                        &label,
                    )
                }
            };
            self.depths.insert(color, image);
            clear = Some(Vec4::splat(buffer.clear));
        }
        Some(Attached {
            view: wgpu::TextureView::clone(&self.depths[&color]),
            slice: None,
            resolved: None,
            clear,
        })
    }

    pub(super) fn zeros(&mut self, ty: wgpu::BindingType) -> Image {
        let image = self.allocator.zeros(ty, self.job.case);
        self.batch.keep(image)
    }

    pub(super) fn vertex_buffer(&mut self, id: BufferId) -> TrackedBuffer {
        self.buffer(id, None, BufferUsages::VERTEX, "shader vertices")
    }

    pub(super) fn bound_buffer(&mut self, id: BufferId, slot: &Slot<'_>) -> TrackedBuffer {
        let buffers = &self.job.scene.resources.buffers;
        if buffers.name_of(id).is_some() {
            return self.named_buffer(id);
        }
        let mut repacked = None;
        if self.allocator.is_gl {
            repacked = Some(gl_layout::repacked(
                &buffers[id],
                slot.module,
                slot.variable,
            ));
        }
        self.buffer(
            id,
            repacked.as_deref(),
            BufferUsages::UNIFORM | BufferUsages::STORAGE,
            "uniforms",
        )
    }

    pub(super) fn named_buffer(&mut self, id: BufferId) -> TrackedBuffer {
        let name = self
            .job
            .scene
            .resources
            .buffers
            .name_of(id)
            .unwrap_or_default();
        let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        self.buffer(id, None, usage, &format!("buffer {name}"))
    }

    /// A new one starts with `bytes`, or else as the scene has it.
    fn buffer(
        &mut self,
        id: BufferId,
        bytes: Option<&[u8]>,
        usage: BufferUsages,
        label: &str,
    ) -> TrackedBuffer {
        if let Some(buffer) = self.buffers.get(&id) {
            return buffer.clone();
        }
        let bytes = bytes.unwrap_or(&self.job.scene.resources.buffers[id]);
        let buffer = self
            .allocator
            .filled_buffer(bytes, usage, self.job.case, label);
        self.batch.buffers.push(buffer.clone());
        self.buffers.insert(id, buffer.clone());
        buffer
    }
}
