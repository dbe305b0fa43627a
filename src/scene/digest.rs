//! Identifies what a scene asks a driver to do. Names, and textures that nothing uses, play no part.
//!
//! Sidecars store it. If it changes, each portable golden must have its recorded case resolved again.

use glam::{Vec2, Vec4};
use naga::back::wgsl;
use serde::Serialize;

use super::program::{Binding, BoundTexture, EntryPoint, Module, Program, Resource};
use super::{
    BufferId, Content, Draw, Filling, General, Resources, Scene, Surface, TargetId, TextureId,
};
use crate::base::paths;

impl Scene {
    pub(crate) fn digest(&self) -> String {
        let resources = &self.resources;
        let mut hasher = SceneHasher {
            resources,
            hasher: blake3::Hasher::new(),
            textures: Vec::new(),
            modules: Vec::new(),
        };
        hasher.surface(resources.frame);
        if self.draws().any(|draw| draw.state.needs_depth_buffer()) {
            // A case gives all of its depth buffers the same settings.
            let depth = resources.frame_depth();
            hasher.value(&(depth.format, depth.clear));
        }
        for (target, draw) in self.targeted_draws() {
            hasher.draw(target, draw);
        }
        paths::digest(hasher.hasher.finalize().as_bytes())
    }
}

struct SceneHasher<'a> {
    resources: &'a Resources,
    hasher: blake3::Hasher,
    /// In the order of their first use, which is how the digest numbers them.
    textures: Vec<TextureId>,
    /// Likewise, by their own digests.
    modules: Vec<String>,
}

impl SceneHasher<'_> {
    fn value(&mut self, value: &impl Serialize) {
        let json = serde_json::to_vec(value).expect("a scene is plain data");
        self.hasher.update(&json);
    }

    fn numbers(&mut self, numbers: Vec4) {
        // Adding zero makes −0 and 0 one number.
        let bytes = (numbers + 0.0).to_array().map(f32::to_le_bytes);
        self.hasher.update(bytes.as_flattened());
    }

    fn surface(&mut self, surface: Surface) {
        self.value(&(surface.size, surface.format, surface.clear, surface.samples));
    }

    fn draw(&mut self, target: TargetId, draw: &Draw) {
        self.value(&(draw.primitive, draw.state, draw.indices.len()));
        self.texture(target.texture());
        if let Some(route) = &draw.route {
            self.value(&route.colors);
            for view in route.views() {
                self.value(&(view.layer, view.mip));
                self.texture(view.target.texture());
            }
        }
        match (&draw.program, &draw.dispatch) {
            (Some(program), _) => self.own_shading(draw, program),
            (_, Some(dispatch)) => {
                self.value(&(dispatch.workgroups, dispatch.repeats));
                self.stage(&dispatch.stage);
                self.bindings(&dispatch.bindings);
            }
            _ => self.built_in_shading(draw),
        }
    }

    fn stage(&mut self, stage: &EntryPoint) {
        self.module(&stage.module);
        self.value(&(&stage.entry, &stage.constants));
    }

    fn built_in_shading(&mut self, draw: &Draw) {
        self.texture(draw.texture);
        let is_textured = draw.texture.is_some();
        if is_textured {
            self.value(&draw.sampler);
        }
        for &index in &draw.indices {
            let vertex = &draw.vertices[index as usize];
            let uv = if is_textured { vertex.uv } else { Vec2::ZERO };
            self.numbers(draw.clip(vertex).0);
            self.numbers(vertex.color);
            self.numbers(Vec4::new(uv.x, uv.y, 0.0, 0.0));
        }
    }

    fn own_shading(&mut self, draw: &Draw, program: &Program) {
        self.value(&(&draw.indices, program.instances));
        for stage in [&program.vertex, &program.fragment] {
            self.stage(stage);
        }
        for vertices in &program.buffers {
            self.value(&(vertices.step, vertices.stride, &vertices.attributes));
            self.buffer(vertices.buffer);
        }
        self.bindings(&program.bindings);
    }

    fn bindings(&mut self, bindings: &[Binding]) {
        for binding in bindings {
            self.value(&(binding.group, binding.binding));
            match binding.resource {
                Resource::Buffer(id) => self.buffer(id),
                Resource::Texture(bound) => {
                    if bound != BoundTexture::from(bound.id) {
                        self.value(&bound);
                    }
                    self.texture(Some(bound.id));
                }
                Resource::Zeros => self.texture(None),
                Resource::Sampler(sampler) => self.value(&sampler),
            }
        }
    }

    /// Its code the first time, and its number after that.
    fn module(&mut self, module: &Module) {
        let number = self
            .modules
            .iter()
            .position(|other| *other == module.digest);
        self.value(&number);
        if number.is_some() {
            return;
        }
        self.modules.push(module.digest.clone());

        // Written out anew, it has none of the file's comments and layout. WGSL cannot say all that SPIR-V can.
        let code = wgsl::write_string(&module.ir, &module.info, wgsl::WriterFlags::empty());
        self.value(code.as_ref().unwrap_or(&module.digest));
    }

    fn buffer(&mut self, id: BufferId) {
        let bytes = &self.resources.buffers[id];
        // Two buffers that start alike are still two.
        if let Some(name) = self.resources.buffers.name_of(id) {
            self.value(&name);
        }
        self.value(&bytes.len());
        self.hasher.update(bytes);
    }

    /// Its contents the first time, and its number after that.
    fn texture(&mut self, id: Option<TextureId>) {
        let number = self.textures.iter().position(|&other| Some(other) == id);
        self.value(&(id.is_some(), number));
        let Some(id) = id else { return };
        if number.is_some() {
            return;
        }
        self.textures.push(id);
        match &self.resources.texture(id).content {
            Content::Target(surface) => self.surface(*surface),
            Content::Texels(texels) => {
                self.value(&(texels.format, texels.levels.len(), texels.digest()))
            }
            Content::General(general) => self.general(general),
        }
    }

    fn general(&mut self, general: &General) {
        self.surface(general.surface);
        self.value(&general.extent);
        match &general.filling {
            Filling::Draws => {}
            Filling::Planes(planes) => {
                for plane in planes.iter() {
                    self.hasher.update(&plane.bytes);
                }
            }
            Filling::Parts(parts) => {
                for &part in parts {
                    self.texture(Some(part));
                }
            }
        }
    }
}
