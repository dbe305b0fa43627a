//! The floor: wgpu alone, drawing eight squares a frame and reading the frames back in batches.

use std::hint;

use anyhow::Result;

const SHADER: &str = "
@vertex
fn place(
    @builtin(vertex_index) corner: u32,
    @builtin(instance_index) square: u32,
) -> @builtin(position) vec4f {
    let origin = vec2f(vec2u(square * 37u, square * 59u) % 96u);
    let offset = vec2f(vec2u(corner & 1u, corner >> 1u)) * 32.0;
    return vec4f((origin + offset) / 64.0 - 1.0, 0.0, 1.0);
}

@fragment
fn paint() -> @location(0) vec4f {
    return vec4f(1.0, 0.4, 0.2, 1.0);
}";

const SQUARES: u32 = 8;
const CORNERS: u32 = 4;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const SIZE: wgpu::Extent3d = wgpu::Extent3d {
    width: 128,
    height: 128,
    depth_or_array_layers: 1,
};
const ROW_BYTES: u32 = SIZE.width * 4;
const FRAME_BYTES: usize = (ROW_BYTES * SIZE.height) as usize;

/// This many frames are submitted together, and read back together.
const BATCH_FRAMES: usize = 32;

pub(crate) fn draw(frames: usize) -> Result<()> {
    let renderer = BareRenderer::new(frames.min(BATCH_FRAMES))?;

    for first in (0..frames).step_by(BATCH_FRAMES) {
        let remaining = frames - first;
        renderer.submit_batch(remaining.min(BATCH_FRAMES));
        renderer.read_back()?;
    }
    Ok(())
}

struct BareRenderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    texture: wgpu::Texture,
    view: wgpu::TextureView,
    readback: wgpu::Buffer,
}

impl BareRenderer {
    /// The buffer for reading back holds `slots` frames.
    fn new(slots: usize) -> Result<Self> {
        let adapter = software_adapter()?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

        let pipeline = create_pipeline(&device);
        let texture = create_target(&device);
        let view = texture.create_view(&Default::default());
        let readback = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (FRAME_BYTES * slots) as u64,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });

        Ok(Self {
            device,
            queue,
            pipeline,
            texture,
            view,
            readback,
        })
    }

    fn submit_batch(&self, frames: usize) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        for slot in 0..frames {
            self.draw_frame(&mut encoder);
            self.copy_frame(&mut encoder, slot);
        }
        self.queue.submit([encoder.finish()]);
    }

    fn draw_frame(&self, encoder: &mut wgpu::CommandEncoder) {
        let target = wgpu::RenderPassColorAttachment {
            view: &self.view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(target)],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.draw(0..CORNERS, 0..SQUARES);
    }

    fn copy_frame(&self, encoder: &mut wgpu::CommandEncoder, slot: usize) {
        let destination = wgpu::TexelCopyBufferInfo {
            buffer: &self.readback,
            layout: wgpu::TexelCopyBufferLayout {
                offset: (slot * FRAME_BYTES) as u64,
                bytes_per_row: Some(ROW_BYTES),
                rows_per_image: None,
            },
        };
        encoder.copy_texture_to_buffer(self.texture.as_image_copy(), destination, SIZE);
    }

    fn read_back(&self) -> Result<()> {
        self.readback.map_async(wgpu::MapMode::Read, .., |_| {});
        self.device.poll(wgpu::PollType::wait_indefinitely())?;

        let bytes = self.readback.get_mapped_range(..)?;
        for frame in bytes.chunks(FRAME_BYTES) {
            // Nothing reads the copy, so the compiler must be kept from leaving it out.
            hint::black_box(frame.to_vec());
        }

        // A buffer cannot be unmapped while a view of it lives.
        drop(bytes);
        self.readback.unmap();
        Ok(())
    }
}

fn software_adapter() -> Result<wgpu::Adapter> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::VULKAN,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let options = wgpu::RequestAdapterOptions {
        force_fallback_adapter: true,
        ..Default::default()
    };
    let adapter = pollster::block_on(instance.request_adapter(&options))?;
    Ok(adapter)
}

fn create_pipeline(device: &wgpu::Device) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(SHADER.into()),
    });

    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(FORMAT.into())],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn create_target(device: &wgpu::Device) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}
