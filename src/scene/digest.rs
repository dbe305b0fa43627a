//! Identifies what a scene asks a driver to do. Names, and textures that nothing uses, play no part.

use super::{Content, Scene, Surface, TextureId};

struct Digest<'a> {
    scene: &'a Scene,
    hasher: blake3::Hasher,
    /// In the order of their first use, which is how the digest numbers them.
    textures: Vec<TextureId>,
}

impl Scene {
    /// `None` with an own shader, of which a scene holds too little.
    pub(crate) fn digest(&self) -> Option<String> {
        if self.has_own_shader() {
            return None;
        }
        let mut digest = Digest {
            scene: self,
            hasher: blake3::Hasher::new(),
            textures: Vec::new(),
        };
        digest.surface(self.frame);
        if self
            .draws
            .iter()
            .any(|draw| draw.state.needs_depth_buffer())
        {
            digest.value(&(self.depth_format, self.depth_clear));
        }
        for draw in &self.draws {
            digest.value(&(draw.primitive, draw.state, draw.indices.len()));
            digest.texture(draw.target);
            digest.texture(draw.texture);
            if draw.texture.is_some() {
                digest.value(&draw.sampler);
            }
            for vertex in draw
                .indices
                .iter()
                .map(|&index| &draw.vertices[index as usize])
            {
                let uv = if draw.texture.is_some() {
                    vertex.uv
                } else {
                    glam::Vec2::ZERO
                };
                for numbers in [
                    draw.clip(vertex).0,
                    vertex.color,
                    uv.extend(0.0).extend(0.0),
                ] {
                    // Adding zero makes −0 and 0 one number.
                    digest.hasher.update(
                        (numbers + 0.0)
                            .to_array()
                            .map(f32::to_le_bytes)
                            .as_flattened(),
                    );
                }
            }
        }
        Some(crate::base::paths::digest(
            digest.hasher.finalize().as_bytes(),
        ))
    }
}

impl Digest<'_> {
    fn value(&mut self, value: &impl serde::Serialize) {
        self.hasher
            .update(&serde_json::to_vec(value).expect("a scene is plain data"));
    }

    fn surface(
        &mut self,
        Surface {
            size,
            format,
            clear,
            samples,
        }: Surface,
    ) {
        self.value(&(size, format, clear, samples));
    }

    fn texture(&mut self, id: Option<TextureId>) {
        let known = self.textures.iter().position(|&other| Some(other) == id);
        self.value(&(id.is_some(), known));
        let (Some(id), None) = (id, known) else {
            return;
        };
        self.textures.push(id);
        match &self.scene.textures[id.0].content {
            Content::Target(surface) => self.surface(*surface),
            Content::Texels(texels) => self.value(&(
                texels.format,
                texels.levels.len(),
                texels.levels[0].digest(),
            )),
        }
    }
}
