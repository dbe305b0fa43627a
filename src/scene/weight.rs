//! How many scenes may be drawn together, by roughly the memory that they take.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Draw, Scene, TextureId};

/// Frames, targets and vertices fill a batch at this many pixels, beyond which they leave the processor's cache.
const MOST_DRAWN_PIXELS: usize = 1 << 19;

/// A vertex takes about as much memory as this many pixels.
const PIXELS_PER_VERTEX: usize = 16;

/// Pictures are only read, and count once however many scenes share them.
const MOST_PICTURE_BYTES: usize = 192 << 20;

#[derive(Default)]
pub(crate) struct BatchWeight {
    drawn_pixels: usize,
    picture_bytes: usize,
    /// The addresses of their values, which the batch's scenes keep alive.
    pictures: HashSet<usize>,
}

impl BatchWeight {
    pub(crate) fn add(&mut self, scene: &Scene) {
        let frame = scene.resources.frame;
        self.drawn_pixels += frame.size.area() * frame.samples as usize;
        for draw in scene.draws() {
            self.drawn_pixels += draw.vertices.len() * PIXELS_PER_VERTEX;
        }

        for id in scene.resources.texture_ids() {
            let texture = scene.resources.texture(id);
            let content = &texture.content;
            match content.values() {
                Some(values) if !is_storage(scene, id) => {
                    if self.pictures.insert(Arc::as_ptr(&values).addr()) {
                        self.picture_bytes += content.bytes();
                    }
                }
                _ => self.drawn_pixels += texture.size().area() * content.extent().layers as usize,
            }
        }
    }

    pub(crate) fn drawn_pixels(&self) -> usize {
        self.drawn_pixels
    }

    pub(crate) fn is_full(&self) -> bool {
        self.drawn_pixels >= MOST_DRAWN_PIXELS || self.picture_bytes >= MOST_PICTURE_BYTES
    }
}

/// Each scene gets its own copy of such a picture.
fn is_storage(scene: &Scene, id: TextureId) -> bool {
    let mut bound = scene.draws().flat_map(Draw::textures);
    bound.any(|bound| bound.id == id && bound.is_storage())
}
