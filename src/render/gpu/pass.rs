//! Records the render passes of a batch's scenes.

use wgpu::{BindGroupEntry, BindingResource};

use super::allocator::{Allocator, Image, TrackedBuffer};
use super::calls::{Call, PassCalls};
use super::confine::Confinement;
use super::pipelines::Pipelines;
use super::scene_objects::{BatchObjects, OpenPass, SceneObjects, wgpu_color};
use super::slots::{self, Slot};
use crate::render::Job;
use crate::render::built_in::{SAMPLER_BINDING, TEXTURE_BINDING};
use crate::scene::program::{Program, Resource};
use crate::scene::state::State;
use crate::scene::{Attachments, Draw, Resources, TargetId};

pub(super) struct BatchRecorder<'a> {
    pub allocator: &'a mut Allocator,
    pub pipelines: &'a mut Pipelines,
    pub encoder: wgpu::CommandEncoder,
    /// These two hold the batch's mesh.
    pub vertices: TrackedBuffer,
    pub indices: TrackedBuffer,
    pub objects: BatchObjects<'a>,
}

impl<'a> BatchRecorder<'a> {
    /// Returns the texture that holds the frame until the next scene is drawn.
    pub(super) fn record(&mut self, job: Job<'a>, passes: &[PassCalls<'_>]) -> Image {
        let mut scene = SceneRecorder {
            resources: &job.scene.resources,
            objects: SceneObjects::new(job, self.allocator, &mut self.objects),
            pipelines: self.pipelines,
            encoder: &mut self.encoder,
            vertices: &self.vertices,
            indices: &self.indices,
        };
        for pass in passes {
            for read in pass
                .calls
                .iter()
                .flat_map(|call| call.draw.sampled_textures())
            {
                scene.clear_if_untouched(TargetId::Texture(read));
            }
            let programs = pass
                .calls
                .iter()
                .filter_map(|call| call.draw.program.as_ref());
            for binding in programs.flat_map(|program| &program.bindings) {
                if let Resource::Upturned(id) = binding.resource {
                    scene.objects.upturn(id, scene.encoder);
                }
            }
            scene.record_pass(pass.attachments, &pass.calls);
        }
        scene.clear_if_untouched(TargetId::Frame);
        scene.objects.result(TargetId::Frame)
    }
}

struct SceneRecorder<'s, 'a> {
    resources: &'a Resources,
    objects: SceneObjects<'s, 'a>,
    pipelines: &'s mut Pipelines,
    encoder: &'s mut wgpu::CommandEncoder,
    vertices: &'s TrackedBuffer,
    indices: &'s TrackedBuffer,
}

/// What goes into one slot of a bind group.
enum BoundObject {
    Buffer(TrackedBuffer),
    Texture(Image),
    Sampler(wgpu::Sampler),
}

impl SceneRecorder<'_, '_> {
    fn clear_if_untouched(&mut self, target: TargetId) {
        if self.objects.awaits_clear(target) {
            self.record_pass(self.resources.attachments(target), &[]);
        }
    }

    fn record_pass(&mut self, attachments: Attachments, calls: &[Call<'_>]) {
        let mut open = self.objects.begin_pass(self.encoder, attachments);
        open.pass
            .set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        for call in calls {
            self.record_call(&mut open, call);
        }
        // OpenGL resolves only what the last scissor lets through, and the rest would be an earlier scene's.
        let size = open.shape.size;
        open.pass.set_scissor_rect(0, 0, size.width, size.height);
    }

    fn record_call(&mut self, open: &mut OpenPass, call: &Call<'_>) {
        let draw = call.draw;
        let confinement = Confinement::of(&draw.state, open.shape, self.objects.allocator);
        if confinement.scissor.area() == 0 {
            return;
        }
        let pipeline = self.pipelines.get(
            self.objects.allocator,
            draw,
            open.shape,
            open.depth_format,
            &confinement,
        );
        let pass = &mut open.pass;
        pass.set_pipeline(&pipeline);
        set_dynamic_state(pass, &draw.state, &confinement);
        match &draw.program {
            Some(program) => self.feed_own_shader(pass, &pipeline, program),
            None => self.feed_built_in_shader(pass, &pipeline, draw),
        }
        let instances = draw.program.as_ref().map_or(1, |program| program.instances);
        pass.draw_indexed(call.indices.clone(), 0, 0..instances);
    }

    fn feed_built_in_shader(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        draw: &Draw,
    ) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        let Some(id) = draw.texture else { return };
        let texture = BoundObject::Texture(self.objects.texture(id));
        let sampler = BoundObject::Sampler(self.objects.allocator.sampler(draw.sampler));
        let slots = [(TEXTURE_BINDING, texture), (SAMPLER_BINDING, sampler)];
        self.bind(pass, pipeline, 0, &slots);
    }

    fn feed_own_shader(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        program: &Program,
    ) {
        for (slot, vertices) in (0..).zip(&program.buffers) {
            let buffer = self.objects.vertex_buffer(vertices.buffer);
            pass.set_vertex_buffer(slot, buffer.slice(..));
        }
        for stage in program.stages() {
            let mut objects = Vec::new();
            for slot in slots::of(stage, &program.bindings, self.objects.allocator) {
                objects.push((slot.layout.binding, self.object_for(&slot)));
            }
            self.bind(pass, pipeline, slots::group_of(stage), &objects);
        }
    }

    fn object_for(&mut self, slot: &Slot<'_>) -> BoundObject {
        match slot.resource {
            Resource::Buffer(id) => BoundObject::Buffer(self.objects.bound_buffer(id, slot)),
            Resource::Texture(id) => BoundObject::Texture(self.objects.texture(id)),
            Resource::Upturned(id) => BoundObject::Texture(self.objects.upturned(id)),
            Resource::Zeros => BoundObject::Texture(self.objects.zeros(slot.layout.ty)),
            Resource::Sampler(sampler) => {
                BoundObject::Sampler(self.objects.allocator.sampler(sampler))
            }
        }
    }

    fn bind(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        group: u32,
        slots: &[(u32, BoundObject)],
    ) {
        let entries: Vec<BindGroupEntry<'_>> = slots
            .iter()
            .map(|(binding, object)| object.entry(*binding))
            .collect();
        let bind_group =
            self.objects
                .allocator
                .device
                .create_bind_group(&wgpu::BindGroupDescriptor {
                    label: None,
                    layout: &pipeline.get_bind_group_layout(group),
                    entries: &entries,
                });
        pass.set_bind_group(group, &bind_group, &[]);
    }
}

impl BoundObject {
    fn entry(&self, binding: u32) -> BindGroupEntry<'_> {
        let resource = match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Texture(view) => BindingResource::TextureView(view),
            Self::Sampler(sampler) => BindingResource::Sampler(sampler),
        };
        BindGroupEntry { binding, resource }
    }
}

/// The part of the state that is not in the pipeline.
fn set_dynamic_state(pass: &mut wgpu::RenderPass<'_>, state: &State, confinement: &Confinement) {
    let Confinement {
        scissor, viewport, ..
    } = confinement;
    pass.set_scissor_rect(scissor.x, scissor.y, scissor.width, scissor.height);
    pass.set_viewport(
        viewport.x,
        viewport.y,
        viewport.width,
        viewport.height,
        0.0,
        1.0,
    );
    if state.blend.color.uses_constant() || state.blend.alpha.uses_constant() {
        pass.set_blend_constant(wgpu_color(state.blend_constant));
    }
    if let Some(stencil) = state.stencil {
        pass.set_stencil_reference(stencil.reference.into());
    }
}
