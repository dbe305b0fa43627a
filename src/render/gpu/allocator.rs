//! Buffers, textures and samplers, each made through the ledger.

use std::collections::HashMap;
use std::rc::Rc;

use wgpu::{BufferUsages, FilterMode, MipmapFilterMode, TextureFormat, TextureUsages};

use super::ledger::{Account, Ledger, Tracked};
use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::geometry::Size;
use crate::scene::state::Sampler;
use crate::scene::{ColorFormat, Texels};

/// With more bytes than this, the pool is emptied between batches.
const MOST_POOL_BYTES: u64 = 96 << 20;

/// Likewise with more attachments than this, however small.
const MOST_POOLED_ATTACHMENTS: usize = 64;

/// No pooled buffer is smaller than this.
const LEAST_POOLED_BUFFER_BYTES: u64 = 1 << 12;

/// Up to this size a pooled buffer gets room to grow. A larger one gets only what it needs.
const MOST_ROUNDED_BUFFER_BYTES: u64 = 1 << 22;

/// What a texel is counted as in a depth format whose size the driver chooses.
const ASSUMED_TEXEL_BYTES: u32 = 4;

pub(super) type Image = Rc<Tracked<wgpu::TextureView>>;
pub(super) type TrackedBuffer = Rc<Tracked<wgpu::Buffer>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ImageShape {
    pub size: Size,
    pub format: TextureFormat,
    pub samples: u32,
}

impl ImageShape {
    /// The memory that an image with this many mipmap levels takes.
    fn bytes(self, levels: u32) -> u64 {
        let mut texels = 0;
        for level in 0..levels {
            let width = (self.size.width >> level).max(1);
            let height = (self.size.height >> level).max(1);
            texels += u64::from(width * height);
        }

        let known_bytes = self.format.block_copy_size(None);
        let sample_bytes = known_bytes.unwrap_or(ASSUMED_TEXEL_BYTES);
        texels * u64::from(self.samples * sample_bytes)
    }

    /// Only colour with one sample a pixel is ever read, so nothing else gets the usage `reading`.
    fn attachment_usage(self, reading: TextureUsages) -> TextureUsages {
        if self.samples == 1 && !self.format.is_depth_stencil_format() {
            TextureUsages::RENDER_ATTACHMENT | reading
        } else {
            TextureUsages::RENDER_ATTACHMENT
        }
    }
}

pub(super) fn texture_format(format: ColorFormat) -> TextureFormat {
    match format {
        ColorFormat::Rgba => TextureFormat::Rgba8Unorm,
        ColorFormat::RgbaSrgb => TextureFormat::Rgba8UnormSrgb,
        ColorFormat::Bgra => TextureFormat::Bgra8Unorm,
        ColorFormat::BgraSrgb => TextureFormat::Bgra8UnormSrgb,
    }
}

pub(super) fn extent(size: Size) -> wgpu::Extent3d {
    wgpu::Extent3d {
        width: size.width,
        height: size.height,
        depth_or_array_layers: 1,
    }
}

/// A device, and the pool of objects that are kept from one batch to the next.
pub(super) struct Allocator {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// wgpu departs from WebGPU on OpenGL, in ways that `confine` and the `gl_` modules make up for.
    pub is_gl: bool,
    /// Mesa's software rasteriser, through either API.
    pub is_mesa: bool,
    pub is_swiftshader: bool,
    pub ledger: Ledger,
    attachments: HashMap<ImageShape, Image>,
    buffers: HashMap<&'static str, TrackedBuffer>,
    samplers: HashMap<Sampler, wgpu::Sampler>,
}

impl Allocator {
    pub(super) fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let adapter = device.adapter_info();
        Self {
            device,
            queue,
            is_gl: adapter.backend == wgpu::Backend::Gl,
            is_mesa: adapter.name.contains("llvmpipe"),
            is_swiftshader: adapter.name.contains("SwiftShader"),
            ledger: Ledger::default(),
            attachments: HashMap::new(),
            buffers: HashMap::new(),
            samplers: HashMap::new(),
        }
    }

    /// A case's own render target, by the names of both; with no owner, the pool's one of that shape.
    pub(super) fn attachment(&mut self, shape: ImageShape, owner: Option<(&str, &str)>) -> Image {
        match owner {
            Some((case, name)) => self.target_attachment(shape, case, name),
            None => self.frame_attachment(shape),
        }
    }

    fn target_attachment(&self, shape: ImageShape, case: &str, name: &str) -> Image {
        let usage = shape.attachment_usage(
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
        );
        let label = format!("target {name}");
        self.image(shape, 1, usage, Account::Case(case), &label)
    }

    fn frame_attachment(&mut self, shape: ImageShape) -> Image {
        if let Some(image) = self.attachments.get(&shape) {
            return image.clone();
        }

        let usage = shape.attachment_usage(TextureUsages::COPY_SRC);
        let image = self.image(shape, 1, usage, Account::Pool, "frame");
        self.attachments.insert(shape, image.clone());
        image
    }

    pub(super) fn upload(&self, texels: &Texels, case: &str, name: &str) -> Image {
        let shape = ImageShape {
            size: texels.levels[0].size(),
            format: texture_format(texels.format),
            samples: 1,
        };
        let levels = texels.levels.len() as u32;
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let label = format!("texture {name}");
        let image = self.image(shape, levels, usage, Account::Case(case), &label);

        for (mip_level, level) in (0..).zip(&texels.levels) {
            if texels.format.is_bgra() {
                let swapped = level.map(|[r, g, b, a]| [b, g, r, a]);
                self.write_level(&image, mip_level, &swapped);
            } else {
                self.write_level(&image, mip_level, level);
            }
        }
        image
    }

    /// One texel of zeros, for a variable of this type.
    pub(super) fn zeros(&self, ty: wgpu::BindingType, case: &str) -> Image {
        let (descriptor, dimension) = super::zeros::descriptor(ty);
        let texture = self.device.create_texture(&descriptor);
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(dimension),
            ..Default::default()
        });
        Rc::new(self.ledger.track(
            view,
            Account::Case(case),
            "zeros",
            ASSUMED_TEXEL_BYTES.into(),
        ))
    }

    fn write_level(&self, image: &Image, mip_level: u32, texels: &Frame) {
        let size = texels.size();
        let destination = wgpu::TexelCopyTextureInfo {
            mip_level,
            ..image.texture().as_image_copy()
        };
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(size.width * size_of::<Rgba>() as u32),
            rows_per_image: None,
        };
        self.queue
            .write_texture(destination, texels.bytes(), layout, extent(size));
    }

    fn image(
        &self,
        shape: ImageShape,
        levels: u32,
        usage: TextureUsages,
        account: Account<'_>,
        label: &str,
    ) -> Image {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: extent(shape.size),
            mip_level_count: levels,
            sample_count: shape.samples,
            dimension: wgpu::TextureDimension::D2,
            format: shape.format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let view = texture.create_view(&Default::default());
        Rc::new(self.ledger.track(view, account, label, shape.bytes(levels)))
    }

    /// A case's own buffer. It is never empty, even if `bytes` is.
    pub(super) fn filled_buffer(
        &self,
        bytes: &[u8],
        usage: BufferUsages,
        case: &str,
        label: &str,
    ) -> TrackedBuffer {
        let size = (bytes.len() as u64).max(wgpu::COPY_BUFFER_ALIGNMENT);
        let buffer = self.buffer(size, usage, Account::Case(case), label);
        self.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    /// The pool's buffer of this name, starting with `bytes`.
    pub(super) fn refilled_buffer(
        &mut self,
        label: &'static str,
        bytes: &[u8],
        usage: BufferUsages,
    ) -> TrackedBuffer {
        let buffer = self.lend_buffer(label, bytes.len() as u64, usage);
        self.queue.write_buffer(&buffer, 0, bytes);
        self.return_buffer(label, buffer.clone());
        buffer
    }

    /// The pool's buffer of this name, grown until it holds `size` bytes. Nobody else gets this
    /// one until it is returned.
    pub(super) fn lend_buffer(
        &mut self,
        label: &'static str,
        size: u64,
        usage: BufferUsages,
    ) -> TrackedBuffer {
        if let Some(buffer) = self.buffers.remove(label)
            && buffer.size() >= size
        {
            return buffer;
        }
        self.buffer(with_room_to_grow(size), usage, Account::Pool, label)
    }

    pub(super) fn return_buffer(&mut self, label: &'static str, buffer: TrackedBuffer) {
        self.buffers.insert(label, buffer);
    }

    fn buffer(
        &self,
        size: u64,
        usage: BufferUsages,
        account: Account<'_>,
        label: &str,
    ) -> TrackedBuffer {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage: usage | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Rc::new(self.ledger.track(buffer, account, label, size))
    }

    pub(super) fn sampler(&mut self, sampler: Sampler) -> wgpu::Sampler {
        let entry = self.samplers.entry(sampler);
        let made = entry.or_insert_with(|| create_sampler(&self.device, sampler));
        made.clone()
    }

    /// Empties the pool if it has grown too large.
    pub(super) fn trim_pool(&mut self) {
        let has_too_many = self.attachments.len() > MOST_POOLED_ATTACHMENTS;
        if has_too_many || self.ledger.pool_bytes() > MOST_POOL_BYTES {
            self.empty_pool();
        }
    }

    pub(super) fn empty_pool(&mut self) {
        self.attachments.clear();
        self.buffers.clear();
    }
}

fn with_room_to_grow(size: u64) -> u64 {
    if size > MOST_ROUNDED_BUFFER_BYTES {
        return size;
    }
    size.max(LEAST_POOLED_BUFFER_BYTES).next_power_of_two()
}

fn create_sampler(device: &wgpu::Device, sampler: Sampler) -> wgpu::Sampler {
    let [across, down] = sampler.wrap;
    let mipmap_filter = match sampler.mip_filter {
        FilterMode::Linear => MipmapFilterMode::Linear,
        FilterMode::Nearest => MipmapFilterMode::Nearest,
    };
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: across,
        address_mode_v: down,
        mag_filter: sampler.filter,
        min_filter: sampler.filter,
        mipmap_filter,
        compare: sampler.compare,
        ..Default::default()
    })
}
