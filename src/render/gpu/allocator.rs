//! Buffers, textures and samplers, each made through the ledger.

use std::collections::HashMap;
use std::rc::Rc;

use wgpu::{
    BufferUsages, FilterMode, MipmapFilterMode, TextureFormat, TextureUsages, TextureViewDimension,
};

use super::ledger::{Account, Ledger, Tracked};
use super::uploads::Uploads;
use crate::picture::geometry::Size;
use crate::scene::state::Sampler;
use crate::scene::{Dimension, Extent, Surface};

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

    pub(super) fn of(surface: Surface) -> Self {
        Self {
            size: surface.size,
            format: surface.format.to_wgpu(),
            samples: surface.samples,
        }
    }
}

pub(super) fn view_dimension(dimension: Dimension) -> TextureViewDimension {
    match dimension {
        Dimension::Line => TextureViewDimension::D1,
        Dimension::Flat => TextureViewDimension::D2,
        Dimension::Array => TextureViewDimension::D2Array,
        Dimension::Cube => TextureViewDimension::Cube,
        Dimension::CubeArray => TextureViewDimension::CubeArray,
        Dimension::Volume => TextureViewDimension::D3,
    }
}

pub(super) fn extent(size: Size) -> wgpu::Extent3d {
    wgpu::Extent3d {
        width: size.width,
        height: size.height,
        depth_or_array_layers: 1,
    }
}

pub(super) fn plane_of(
    texture: &wgpu::Texture,
    layer: u32,
    mip: u32,
) -> wgpu::TexelCopyTextureInfo<'_> {
    wgpu::TexelCopyTextureInfo {
        mip_level: mip,
        origin: wgpu::Origin3d {
            x: 0,
            y: 0,
            z: layer,
        },
        ..texture.as_image_copy()
    }
}

/// A device, and the pool of objects that are kept from one batch to the next.
pub(super) struct Allocator {
    adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// wgpu departs from WebGPU on OpenGL, in ways that `confine` and the `gl_` modules make up for.
    pub is_gl: bool,
    /// Mesa's software rasteriser, through either API.
    pub is_mesa: bool,
    pub is_swiftshader: bool,
    pub ledger: Ledger,
    pub uploads: Uploads,
    attachments: HashMap<ImageShape, Image>,
    buffers: HashMap<&'static str, TrackedBuffer>,
    samplers: HashMap<Sampler, wgpu::Sampler>,
}

impl Allocator {
    pub(super) fn new(
        own_adapter: wgpu::Adapter,
        device: wgpu::Device,
        queue: wgpu::Queue,
    ) -> Self {
        let adapter = device.adapter_info();
        Self {
            adapter: own_adapter,
            device,
            queue,
            is_gl: adapter.backend == wgpu::Backend::Gl,
            is_mesa: adapter.name.contains("llvmpipe"),
            is_swiftshader: adapter.name.contains("SwiftShader"),
            ledger: Ledger::default(),
            uploads: Uploads::default(),
            attachments: HashMap::new(),
            buffers: HashMap::new(),
            samplers: HashMap::new(),
        }
    }

    /// The pool's one of this shape, for the frame and its depth buffer.
    pub(super) fn frame_attachment(&mut self, shape: ImageShape) -> Image {
        if let Some(image) = self.attachments.get(&shape) {
            return image.clone();
        }

        let mut usage = TextureUsages::RENDER_ATTACHMENT;
        if shape.samples == 1 && !shape.format.is_depth_stencil_format() {
            usage |= TextureUsages::COPY_SRC;
        }
        let image = self.image(shape, Extent::SINGLE, usage, Account::Pool, "frame");
        self.attachments.insert(shape, image.clone());
        image
    }

    /// What the adapter can do with a format.
    pub(super) fn abilities(&self, format: TextureFormat) -> wgpu::TextureFormatFeatures {
        let features = self.device.features();
        if features.contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES) {
            return self.adapter.get_texture_format_features(format);
        }
        format.guaranteed_format_features(features)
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

    /// `bytes` are whole rows with no padding.
    pub(super) fn write_plane(
        &self,
        image: &Image,
        layer: u32,
        mip: u32,
        size: Size,
        bytes: &[u8],
    ) {
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(bytes.len() as u32 / size.height),
            rows_per_image: None,
        };
        self.queue.write_texture(
            plane_of(image.texture(), layer, mip),
            bytes,
            layout,
            extent(size),
        );
    }

    pub(super) fn image(
        &self,
        shape: ImageShape,
        layers: Extent,
        usage: TextureUsages,
        account: Account<'_>,
        label: &str,
    ) -> Image {
        let dimension = view_dimension(layers.dimension);
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d {
                depth_or_array_layers: layers.layers,
                ..extent(shape.size)
            },
            mip_level_count: layers.mips,
            sample_count: shape.samples,
            dimension: dimension.compatible_texture_dimension(),
            format: shape.format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: Some(dimension),
        });
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(dimension),
            ..Default::default()
        });
        let bytes = shape.bytes(layers.mips) * u64::from(layers.layers);
        Rc::new(self.ledger.track(view, account, label, bytes))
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

    /// Empties the pool if it has grown too large. Uploads are bounded by whoever keeps their values.
    pub(super) fn trim_pool(&mut self) {
        self.uploads.trim();
        let bytes = self.ledger.pool_bytes() - self.uploads.bytes();
        if self.attachments.len() > MOST_POOLED_ATTACHMENTS || bytes > MOST_POOL_BYTES {
            self.attachments.clear();
            self.buffers.clear();
        }
    }

    pub(super) fn empty_pool(&mut self) {
        self.attachments.clear();
        self.buffers.clear();
        self.uploads = Uploads::default();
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
        address_mode_w: across,
        mag_filter: sampler.filter,
        min_filter: sampler.min_filter.unwrap_or(sampler.filter),
        mipmap_filter,
        compare: sampler.compare,
        ..Default::default()
    })
}
