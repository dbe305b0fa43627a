//! Identifies what a scene asks a driver to do. Names, and textures that nothing uses, play no part.
//!
//! Sidecars store it. If it changes, each portable golden must have its recorded case resolved again.

use glam::{Vec2, Vec4};
use serde::Serialize;

use super::{Content, Draw, Resources, Scene, Surface, TargetId, TextureId};
use crate::base::paths;

impl Scene {
    /// `None` with an own shader, of which a scene holds too little.
    pub(crate) fn digest(&self) -> Option<String> {
        if self.has_own_shader() {
            return None;
        }
        let resources = &self.resources;
        let mut hasher = SceneHasher {
            resources,
            hasher: blake3::Hasher::new(),
            textures: Vec::new(),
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
        Some(paths::digest(hasher.hasher.finalize().as_bytes()))
    }
}

struct SceneHasher<'a> {
    resources: &'a Resources,
    hasher: blake3::Hasher,
    /// In the order of their first use, which is how the digest numbers them.
    textures: Vec<TextureId>,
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
            Content::Texels(texels) => self.value(&(
                texels.format,
                texels.levels.len(),
                texels.levels[0].digest(),
            )),
        }
    }
}
