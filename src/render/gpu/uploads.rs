//! The pictures that are on the device. Each stays for as long as something else keeps its values.

use std::any::Any;
use std::sync::{Arc, Weak};

use wgpu::TextureUsages;

use super::allocator::Image;
use crate::scene::{Content, Extent, Format};

/// What a scene asks to have on the device.
pub(super) struct UploadKey {
    values: Weak<dyn Any + Send + Sync>,
    format: Format,
    extent: Extent,
    usage: TextureUsages,
}

impl UploadKey {
    /// `None` for a texture that a scene may change, and must have to itself.
    pub(super) fn of(content: &Content, usage: TextureUsages) -> Option<Self> {
        if usage.intersects(TextureUsages::STORAGE_BINDING | TextureUsages::RENDER_ATTACHMENT) {
            return None;
        }
        Some(Self {
            values: Arc::downgrade(&content.values()?),
            format: content.surface().format,
            extent: content.extent(),
            usage,
        })
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.values.ptr_eq(&other.values)
            && self.format == other.format
            && self.extent == other.extent
            && self.usage == other.usage
    }
}

#[derive(Default)]
pub(super) struct Uploads(Vec<(UploadKey, Image)>);

impl Uploads {
    pub(super) fn find(&self, key: &UploadKey) -> Option<Image> {
        let (_, image) = self.0.iter().rfind(|(other, _)| other.is_same_as(key))?;
        Some(image.clone())
    }

    pub(super) fn add(&mut self, key: UploadKey, image: Image) {
        self.0.push((key, image));
    }

    /// Drops those that no scene can ask for again.
    pub(super) fn trim(&mut self) {
        self.0.retain(|(key, _)| key.values.strong_count() > 0);
    }

    pub(super) fn bytes(&self) -> u64 {
        self.0.iter().map(|(_, image)| image.bytes()).sum()
    }
}
