//! Records the passes of a batch's scenes, and the copies of what is asked for.

use std::collections::BTreeMap;

use wgpu::{BindGroupEntry, BindingResource, BindingType, TextureViewDimension};

use super::allocator::{Allocator, TrackedBuffer, plane_of};
use super::blit::Blitter;
use super::calls::{Call, Step};
use super::confine::Confinement;
use super::pipelines::{PassFormats, Pipelines};
use super::read_back::JobSlots;
use super::scene_objects::{BatchObjects, OpenPass, SceneObjects};
use super::slots::{self, Slot};
use super::textures::{SceneTextures, wgpu_color};
use crate::render::built_in::{SAMPLER_BINDING, TEXTURE_BINDING};
use crate::render::{Job, Stored};
use crate::scene::program::{Binding, Dispatch, EntryPoint, Program, Resource};
use crate::scene::state::State;
use crate::scene::{Draw, Route, TargetId};

pub(super) struct BatchRecorder<'a> {
    pub allocator: &'a mut Allocator,
    pub pipelines: &'a mut Pipelines,
    pub blitter: &'a mut Blitter,
    pub encoder: wgpu::CommandEncoder,
    /// These two hold the batch's mesh.
    pub vertices: TrackedBuffer,
    pub indices: TrackedBuffer,
    pub objects: BatchObjects,
}

impl BatchRecorder<'_> {
    /// Scenes share the pool's attachments, so each frame is copied out before the next is drawn.
    pub(super) fn record(
        &mut self,
        job: Job<'_>,
        steps: &[Step<'_>],
        slots: &JobSlots,
        read_back: &wgpu::Buffer,
    ) {
        let objects = SceneObjects {
            allocator: self.allocator,
            encoder: &mut self.encoder,
            blitter: self.blitter,
            batch: &mut self.objects,
            job,
            textures: SceneTextures::default(),
            depths: BTreeMap::new(),
            buffers: BTreeMap::new(),
        };
        let mut scene = SceneRecorder {
            objects,
            pipelines: self.pipelines,
            vertices: &self.vertices,
            indices: &self.indices,
        };
        for step in steps {
            scene.prepare(step);
            match step {
                Step::Render { route, calls } => scene.render(route, calls),
                Step::Compute(dispatch) => scene.compute(dispatch),
            }
            for bound in step.bound_textures() {
                scene.objects.keep_stored(bound);
            }
        }
        scene.copy_out(slots, read_back);
    }
}

struct SceneRecorder<'s, 'a> {
    objects: SceneObjects<'s, 'a>,
    pipelines: &'s mut Pipelines,
    vertices: &'s TrackedBuffer,
    indices: &'s TrackedBuffer,
}

/// What goes into one slot of a bind group.
enum BoundObject {
    Buffer(TrackedBuffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl SceneRecorder<'_, '_> {
    fn copy_out(&mut self, slots: &JobSlots, read_back: &wgpu::Buffer) {
        let objects = &mut self.objects;
        let frame = Stored::Plane(TargetId::Frame.into());
        let reads = objects.job.reads.iter().zip(&slots.stored);

        for (&read, slot) in reads.chain([(&frame, &slots.frame)]) {
            match read {
                Stored::Plane(view) => {
                    let (image, layer, mip) = objects.copyable(view);
                    slot.copy(
                        objects.encoder,
                        plane_of(image.texture(), layer, mip),
                        read_back,
                    );
                }
                Stored::Buffer(id) => {
                    let buffer = objects.named_buffer(id);
                    objects.encoder.copy_buffer_to_buffer(
                        &buffer,
                        0,
                        read_back,
                        slot.offset,
                        buffer.size(),
                    );
                }
            }
        }
    }

    /// Before the pass that has them begins.
    fn prepare(&mut self, step: &Step<'_>) {
        let mut prepared = Vec::new();
        for bound in step.bound_textures() {
            if !prepared.contains(&bound) {
                self.objects.prepare_bound(bound);
                prepared.push(bound);
            }
        }
    }

    fn compute(&mut self, dispatch: &Dispatch) {
        let resources = &self.objects.job.scene.resources;
        let pipeline = self
            .pipelines
            .compute(self.objects.allocator, dispatch, resources);
        let group = slots::group_of(&dispatch.stage);
        let bind_group = self.stage_group(
            &dispatch.stage,
            &dispatch.bindings,
            &pipeline.get_bind_group_layout(group),
        );

        let mut pass = self.objects.encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(group, &bind_group, &[]);
        let [x, y, z] = dispatch.workgroups;
        for _ in 0..dispatch.repeats {
            pass.dispatch_workgroups(x, y, z);
        }
    }

    fn render(&mut self, route: &Route, calls: &[Call<'_>]) {
        for call in calls.iter().filter(|call| call.draw.program.is_none()) {
            if let Some(id) = call.draw.texture {
                self.objects.prepare(TargetId::Texture(id));
            }
        }

        let mut open = self.objects.begin_pass(route);
        open.pass
            .set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        for call in calls {
            self.record_call(&mut open, route, call);
        }
        // OpenGL resolves only what the last scissor lets through, and the rest would be an earlier scene's.
        let size = open.shape.size;
        open.pass.set_scissor_rect(0, 0, size.width, size.height);
    }

    fn record_call(&mut self, open: &mut OpenPass, route: &Route, call: &Call<'_>) {
        let draw = call.draw;
        let confinement = Confinement::of(&draw.state, open.shape, self.objects.allocator);
        if confinement.scissor.area() == 0 {
            return;
        }
        let formats = PassFormats {
            resources: &self.objects.job.scene.resources,
            route,
            samples: open.shape.samples,
            depth: open.depth_format,
        };
        let pipeline = self
            .pipelines
            .get(self.objects.allocator, draw, &formats, &confinement);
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
        let texture =
            BoundObject::Texture(self.objects.bound_view(id.into(), TextureViewDimension::D2));
        let sampler = BoundObject::Sampler(self.objects.allocator.sampler(draw.sampler));
        let slots = [(TEXTURE_BINDING, texture), (SAMPLER_BINDING, sampler)];
        pass.set_bind_group(
            0,
            &self.bind_group(&pipeline.get_bind_group_layout(0), &slots),
            &[],
        );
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
            let group = slots::group_of(stage);
            let bind_group = self.stage_group(
                stage,
                &program.bindings,
                &pipeline.get_bind_group_layout(group),
            );
            pass.set_bind_group(group, &bind_group, &[]);
        }
    }

    fn stage_group(
        &mut self,
        stage: &EntryPoint,
        bindings: &[Binding],
        layout: &wgpu::BindGroupLayout,
    ) -> wgpu::BindGroup {
        let resources = &self.objects.job.scene.resources;
        let mut objects = Vec::new();
        for slot in slots::of(stage, bindings, resources, self.objects.allocator) {
            objects.push((slot.layout.binding, self.object_for(&slot)));
        }
        self.bind_group(layout, &objects)
    }

    fn object_for(&mut self, slot: &Slot<'_>) -> BoundObject {
        match slot.resource {
            Resource::Buffer(id) => BoundObject::Buffer(self.objects.bound_buffer(id, slot)),
            Resource::Sampler(sampler) => {
                BoundObject::Sampler(self.objects.allocator.sampler(sampler))
            }
            Resource::Zeros => BoundObject::Texture(wgpu::TextureView::clone(
                &self.objects.zeros(slot.layout.ty),
            )),
            Resource::Texture(bound) => {
                let dimension = match slot.layout.ty {
                    BindingType::Texture { view_dimension, .. }
                    | BindingType::StorageTexture { view_dimension, .. } => view_dimension,
                    _ => TextureViewDimension::D2,
                };
                BoundObject::Texture(self.objects.bound_view(bound, dimension))
            }
        }
    }

    fn bind_group(
        &self,
        layout: &wgpu::BindGroupLayout,
        slots: &[(u32, BoundObject)],
    ) -> wgpu::BindGroup {
        let entries: Vec<BindGroupEntry<'_>> = slots
            .iter()
            .map(|(binding, object)| object.entry(*binding))
            .collect();
        self.objects
            .allocator
            .device
            .create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries: &entries,
            })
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
