//! Records one scene's render passes.

use std::collections::BTreeMap;
use std::sync::Arc;

use wgpu::{BindingResource, BufferUsages, LoadOp, Operations, StoreOp};

use super::calls::Call;
use super::confine::Confinement;
use super::gl_layout;
use super::pipelines::Pipelines;
use super::resources::{Buffer, Image, Resources, Shape, texture_format};
use crate::render::Job;
use crate::scene::program::{Binding, Resource};
use crate::scene::{Content, Surface, Texels, TextureId};

/// Records a batch, and keeps what it made alive until the batch has been submitted.
pub(super) struct Recorder<'a> {
    pub resources: &'a mut Resources,
    pub pipelines: &'a mut Pipelines,
    pub encoder: wgpu::CommandEncoder,
    pub vertices: Buffer,
    pub indices: Buffer,
    pub uploads: Vec<(&'a Texels, Image)>,
    pub images: Vec<Image>,
    pub buffers: Vec<Buffer>,
}

struct Target {
    surface: Surface,
    shape: Shape,
    color: Image,
    resolved: Option<Image>,
    depth: Option<Image>,
    cleared: bool,
}

impl Target {
    fn result(&self) -> &Image {
        self.resolved.as_ref().unwrap_or(&self.color)
    }
}

/// By texture number, with the frame under `None`.
type Targets = BTreeMap<Option<usize>, Target>;

impl<'a> Recorder<'a> {
    /// Returns the texture that holds the frame until the next scene is drawn.
    pub(super) fn record(&mut self, job: Job<'a>, calls: &[Call<'_>]) -> Image {
        let textures = job.scene.textures.iter().enumerate();
        let ids = textures
            .filter(|(_, texture)| matches!(texture.content, Content::Target(_)))
            .map(|(index, _)| Some(index));
        let mut targets: Targets = ids
            .chain([None])
            .map(|id| (id, self.target(job, id)))
            .collect();
        for run in calls.chunk_by(|a, b| a.draw.target == b.draw.target) {
            let unwritten: Vec<_> = run
                .iter()
                .flat_map(|call| call.draw.sampled_textures())
                .map(|id| Some(id.0))
                .collect();
            for id in unwritten {
                self.clear_if_new(job, &mut targets, id);
            }
            self.pass(job, &mut targets, run[0].draw.target.map(|id| id.0), run);
        }
        self.clear_if_new(job, &mut targets, None);
        targets[&None].result().clone()
    }

    fn clear_if_new(&mut self, job: Job<'a>, targets: &mut Targets, id: Option<usize>) {
        if targets.get(&id).is_some_and(|target| !target.cleared) {
            self.pass(job, targets, id, &[]);
        }
    }

    fn target(&mut self, Job { case, scene, .. }: Job<'_>, id: Option<usize>) -> Target {
        let surface = scene.surface(id.map(TextureId));
        let shape = Shape {
            size: surface.size,
            format: texture_format(surface.format),
            samples: surface.samples,
        };
        let mut attachment = |shape| {
            let image = self.resources.attachment(
                shape,
                id.map(|index| (case, scene.textures[index].name.as_str())),
            );
            self.images.push(image.clone());
            image
        };
        let needs_depth = scene
            .draws
            .iter()
            .any(|draw| draw.target == id.map(TextureId) && draw.state.needs_depth_buffer());
        Target {
            surface,
            shape,
            color: attachment(shape),
            resolved: (shape.samples > 1).then(|| {
                attachment(Shape {
                    samples: 1,
                    ..shape
                })
            }),
            depth: needs_depth.then(|| {
                attachment(Shape {
                    format: scene.depth_format,
                    ..shape
                })
            }),
            cleared: false,
        }
    }

    fn pass(&mut self, job: Job<'a>, targets: &mut Targets, id: Option<usize>, calls: &[Call<'_>]) {
        let first = targets
            .get_mut(&id)
            .is_some_and(|target| !std::mem::replace(&mut target.cleared, true));
        let (target, depth_format) = (&targets[&id], job.scene.depth_format);
        fn operations<V>(first: bool, clear: V) -> Operations<V> {
            Operations {
                load: if first {
                    LoadOp::Clear(clear)
                } else {
                    LoadOp::Load
                },
                store: StoreOp::Store,
            }
        }
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.color,
                depth_slice: None,
                resolve_target: target.resolved.as_deref().map(|view| &**view),
                ops: operations(first, color(target.surface.clear)),
            })],
            depth_stencil_attachment: target.depth.as_ref().map(|view| {
                wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: Some(operations(first, job.scene.depth_clear)),
                    stencil_ops: depth_format
                        .has_stencil_aspect()
                        .then(|| operations(first, 0)),
                }
            }),
            ..Default::default()
        };
        let mut pass = self
            .encoder
            .begin_render_pass(&descriptor)
            .forget_lifetime();
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        for Call { draw, indices } in calls {
            let confinement = Confinement::of(&draw.state, target.shape, self.resources);
            let Confinement {
                scissor, viewport, ..
            } = confinement;
            if scissor.area() == 0 {
                continue;
            }
            let depth_format = target.depth.as_ref().map(|_| depth_format);
            let pipeline = self.pipelines.get(
                self.resources,
                draw,
                target.shape,
                depth_format,
                &confinement,
            );
            pass.set_pipeline(&pipeline);
            pass.set_scissor_rect(scissor.x, scissor.y, scissor.width, scissor.height);
            pass.set_viewport(
                viewport.x,
                viewport.y,
                viewport.width,
                viewport.height,
                0.0,
                1.0,
            );
            if draw.state.blend.color.uses_constant() || draw.state.blend.alpha.uses_constant() {
                pass.set_blend_constant(color(draw.state.blend_constant));
            }
            draw.state
                .stencil
                .iter()
                .for_each(|stencil| pass.set_stencil_reference(stencil.reference.into()));
            if let Some(program) = &draw.program {
                for (slot, buffer) in (0..).zip(&program.buffers) {
                    pass.set_vertex_buffer(
                        slot,
                        self.buffer(&buffer.bytes, BufferUsages::VERTEX, job, "shader vertices")
                            .slice(..),
                    );
                }
                let repacked = self.resources.is_gl.then(|| gl_layout::bindings(program));
                self.bind(
                    &mut pass,
                    &pipeline,
                    repacked.as_ref().unwrap_or(&program.bindings),
                    job,
                    targets,
                );
            } else {
                pass.set_vertex_buffer(0, self.vertices.slice(..));
                if let Some(texture) = draw.texture {
                    let resources = [Resource::Texture(texture), Resource::Sampler(draw.sampler)];
                    let bindings: Vec<Binding> = (0..)
                        .zip(resources)
                        .map(|(binding, resource)| Binding {
                            group: 0,
                            binding,
                            resource,
                        })
                        .collect();
                    self.bind(&mut pass, &pipeline, &bindings, job, targets);
                }
            }
            pass.draw_indexed(
                indices.clone(),
                0,
                0..draw.program.as_ref().map_or(1, |program| program.instances),
            );
        }
        // OpenGL resolves only what the last scissor lets through, and the rest would be an earlier scene's.
        pass.set_scissor_rect(0, 0, target.shape.size.width, target.shape.size.height);
    }

    fn buffer(&mut self, bytes: &[u8], usage: BufferUsages, job: Job<'_>, label: &str) -> Buffer {
        let buffer = self.resources.filled_buffer(bytes, usage, job.case, label);
        self.buffers.push(buffer.clone());
        buffer
    }

    /// Scenes of one batch that share an image upload it once.
    fn texture(&mut self, job: Job<'a>, id: TextureId, targets: &Targets) -> Image {
        let texture = &job.scene.textures[id.0];
        let Content::Texels(texels) = &texture.content else {
            return targets[&Some(id.0)].result().clone();
        };
        let same = |other: &Texels| {
            Arc::ptr_eq(&other.levels[0], &texels.levels[0])
                && (other.format, other.levels.len()) == (texels.format, texels.levels.len())
        };
        if let Some((_, image)) = self.uploads.iter().find(|(other, _)| same(other)) {
            return image.clone();
        }
        let image = self.resources.upload(texels, job.case, &texture.name);
        self.uploads.push((texels, image.clone()));
        image
    }

    fn bind(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        bindings: &[Binding],
        job: Job<'a>,
        targets: &Targets,
    ) {
        enum Made {
            Buffer(Buffer),
            Texture(Image),
            Sampler(wgpu::Sampler),
        }
        let mut groups: BTreeMap<u32, Vec<(u32, Made)>> = BTreeMap::new();
        for Binding {
            group,
            binding,
            resource,
        } in bindings
        {
            let made = match resource {
                Resource::Buffer(bytes) => Made::Buffer(self.buffer(
                    bytes,
                    BufferUsages::UNIFORM | BufferUsages::STORAGE,
                    job,
                    "uniforms",
                )),
                Resource::Texture(id) => Made::Texture(self.texture(job, *id, targets)),
                Resource::Sampler(sampler) => Made::Sampler(self.resources.sampler(*sampler)),
            };
            groups.entry(*group).or_default().push((*binding, made));
        }
        for (group, made) in &groups {
            let entries: Vec<_> = made
                .iter()
                .map(|(binding, made)| wgpu::BindGroupEntry {
                    binding: *binding,
                    resource: match made {
                        Made::Buffer(buffer) => buffer.as_entire_binding(),
                        Made::Texture(view) => BindingResource::TextureView(view),
                        Made::Sampler(sampler) => BindingResource::Sampler(sampler),
                    },
                })
                .collect();
            let descriptor = wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(*group),
                entries: &entries,
            };
            pass.set_bind_group(
                *group,
                &self.resources.device.create_bind_group(&descriptor),
                &[],
            );
        }
    }
}

fn color(color: glam::Vec4) -> wgpu::Color {
    let [r, g, b, a] = color.as_dvec4().to_array();
    wgpu::Color { r, g, b, a }
}
