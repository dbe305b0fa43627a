//! Buffers, textures and samplers, each made through the ledger.

use std::collections::HashMap;
use std::rc::Rc;

use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::ledger::{Ledger, Tracked};
use crate::picture::geometry::Size;
use crate::scene::state::Sampler;
use crate::scene::{ColorFormat, Texels};

/// Beyond this the pool is emptied between batches.
const POOL_BYTES: u64 = 96 << 20;

pub(super) type Image = Rc<Tracked<wgpu::TextureView>>;
pub(super) type Buffer = Rc<Tracked<wgpu::Buffer>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ImageShape {
    pub size: Size,
    pub format: TextureFormat,
    pub samples: u32,
}

pub(super) fn texture_format(format: ColorFormat) -> TextureFormat {
    match format {
        ColorFormat::Rgba => TextureFormat::Rgba8Unorm,
        ColorFormat::RgbaSrgb => TextureFormat::Rgba8UnormSrgb,
        ColorFormat::Bgra => TextureFormat::Bgra8Unorm,
        ColorFormat::BgraSrgb => TextureFormat::Bgra8UnormSrgb,
    }
}

pub(super) struct Allocator {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// wgpu departs from WebGPU on OpenGL, in ways that `confine` and the `gl_` modules make up for.
    pub is_gl: bool,
    /// Mesa's software rasteriser, through either API.
    pub is_mesa: bool,
    pub ledger: Ledger,
    attachments: HashMap<ImageShape, Image>,
    buffers: HashMap<&'static str, Buffer>,
    samplers: HashMap<Sampler, wgpu::Sampler>,
}

impl Allocator {
    pub(super) fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self {
            is_gl: device.adapter_info().backend == wgpu::Backend::Gl,
            is_mesa: device.adapter_info().name.contains("llvmpipe"),
            device,
            queue,
            ledger: Ledger::default(),
            attachments: HashMap::new(),
            buffers: HashMap::new(),
            samplers: HashMap::new(),
        }
    }

    fn image(
        &self,
        shape: ImageShape,
        levels: u32,
        usage: TextureUsages,
        case: Option<&str>,
        label: &str,
    ) -> Image {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d {
                width: shape.size.width,
                height: shape.size.height,
                depth_or_array_layers: 1,
            },
            mip_level_count: levels,
            sample_count: shape.samples,
            dimension: wgpu::TextureDimension::D2,
            format: shape.format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let texels: u64 = (0..levels)
            .map(|level| {
                u64::from((shape.size.width >> level).max(1) * (shape.size.height >> level).max(1))
            })
            .sum();
        let bytes =
            texels * u64::from(shape.samples * shape.format.block_copy_size(None).unwrap_or(4));
        Rc::new(
            self.ledger
                .track(texture.create_view(&Default::default()), case, label, bytes),
        )
    }

    /// A case's own render target; with no owner, the pool's one of that shape.
    pub(super) fn attachment(&mut self, shape: ImageShape, owner: Option<(&str, &str)>) -> Image {
        let plain = shape.samples == 1 && !shape.format.is_depth_stencil_format();
        let read = if owner.is_some() {
            TextureUsages::TEXTURE_BINDING
        } else {
            TextureUsages::COPY_SRC
        };
        let usage =
            TextureUsages::RENDER_ATTACHMENT | if plain { read } else { TextureUsages::empty() };
        if let Some((case, name)) = owner {
            return self.image(shape, 1, usage, Some(case), &format!("target {name}"));
        }
        if !self.attachments.contains_key(&shape) {
            self.attachments
                .insert(shape, self.image(shape, 1, usage, None, "frame"));
        }
        self.attachments[&shape].clone()
    }

    pub(super) fn upload(&self, texels: &Texels, case: &str, name: &str) -> Image {
        let shape = ImageShape {
            size: texels.levels[0].size(),
            format: texture_format(texels.format),
            samples: 1,
        };
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let image = self.image(
            shape,
            texels.levels.len() as u32,
            usage,
            Some(case),
            &format!("texture {name}"),
        );
        for (mip_level, level) in (0..).zip(&texels.levels) {
            let swapped = texels
                .format
                .is_bgra()
                .then(|| level.map(|[r, g, b, a]| [b, g, r, a]));
            let Size { width, height } = level.size();
            self.queue.write_texture(
                wgpu::TexelCopyTextureInfo {
                    mip_level,
                    ..image.texture().as_image_copy()
                },
                swapped.as_ref().unwrap_or(level).bytes(),
                wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(width * 4),
                    rows_per_image: None,
                },
                wgpu::Extent3d {
                    width,
                    height,
                    depth_or_array_layers: 1,
                },
            );
        }
        image
    }

    fn buffer(&self, size: u64, usage: BufferUsages, case: Option<&str>, label: &str) -> Buffer {
        let descriptor = wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        };
        Rc::new(
            self.ledger
                .track(self.device.create_buffer(&descriptor), case, label, size),
        )
    }

    pub(super) fn filled_buffer(
        &self,
        bytes: &[u8],
        usage: BufferUsages,
        case: &str,
        label: &str,
    ) -> Buffer {
        let buffer = self.buffer(bytes.len().max(4) as u64, usage, Some(case), label);
        self.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    /// The pool's buffer of this name, grown until it holds `size` bytes.
    pub(super) fn pooled_buffer(
        &mut self,
        label: &'static str,
        size: u64,
        usage: BufferUsages,
    ) -> Buffer {
        if self
            .buffers
            .get(label)
            .is_none_or(|buffer| buffer.size() < size)
        {
            self.buffers.remove(label);
            let roomy = if size > 1 << 22 {
                size
            } else {
                size.max(1 << 12).next_power_of_two()
            };
            self.buffers
                .insert(label, self.buffer(roomy, usage, None, label));
        }
        self.buffers[label].clone()
    }

    /// Like [`Self::pooled_buffer`], but nobody else gets this one until it is returned.
    pub(super) fn lend_buffer(
        &mut self,
        label: &'static str,
        size: u64,
        usage: BufferUsages,
    ) -> Buffer {
        let buffer = self.pooled_buffer(label, size, usage);
        self.buffers.remove(label);
        buffer
    }

    pub(super) fn return_buffer(&mut self, label: &'static str, buffer: Buffer) {
        self.buffers.insert(label, buffer);
    }

    pub(super) fn sampler(&mut self, sampler: Sampler) -> wgpu::Sampler {
        let descriptor = wgpu::SamplerDescriptor {
            address_mode_u: sampler.wrap[0],
            address_mode_v: sampler.wrap[1],
            mag_filter: sampler.filter,
            min_filter: sampler.filter,
            mipmap_filter: if sampler.mip_filter == wgpu::FilterMode::Linear {
                wgpu::MipmapFilterMode::Linear
            } else {
                wgpu::MipmapFilterMode::Nearest
            },
            ..Default::default()
        };
        self.samplers
            .entry(sampler)
            .or_insert_with(|| self.device.create_sampler(&descriptor))
            .clone()
    }

    /// After an error the pool may hold invalid objects, so `always` empties it.
    pub(super) fn trim(&mut self, always: bool) {
        if always || self.attachments.len() > 64 || self.ledger.pool_bytes() > POOL_BYTES {
            self.attachments.clear();
            self.buffers.clear();
        }
    }
}
