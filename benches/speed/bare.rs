//! The floor: wgpu alone, drawing eight squares a frame and reading 32 frames back at a time.

const SHADER: &str = "
@vertex fn place(@builtin(vertex_index) corner: u32, @builtin(instance_index) square: u32) -> @builtin(position) vec4f {
    let origin = vec2f(vec2u(square * 37u, square * 59u) % 96u);
    return vec4f((origin + vec2f(vec2u(corner & 1u, corner >> 1u)) * 32.0) / 64.0 - 1.0, 0.0, 1.0);
}
@fragment fn paint() -> @location(0) vec4f { return vec4f(1.0, 0.4, 0.2, 1.0); }";

const FRAME_BYTES: usize = 128 * 128 * 4;

pub(crate) fn draw(frames: usize) -> anyhow::Result<()> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::VULKAN,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = pollster::block_on(
        instance.request_adapter(&wgpu::RequestAdapterOptions { force_fallback_adapter: true, ..Default::default() }),
    )?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let (format, size) =
        (wgpu::TextureFormat::Rgba8Unorm, wgpu::Extent3d { width: 128, height: 128, depth_or_array_layers: 1 });
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(SHADER.into()),
    });
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        label: None,
        layout: None,
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        size,
        format,
        usage,
        label: None,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let (view, usage) =
        (&texture.create_view(&Default::default()), wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (FRAME_BYTES * frames.min(32)) as u64,
        usage,
        mapped_at_creation: false,
    });
    for first in (0..frames).step_by(32) {
        let mut encoder = device.create_command_encoder(&Default::default());
        for slot in 0..(frames - first).min(32) {
            let target = wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(target)],
                ..Default::default()
            });
            pass.set_pipeline(&pipeline);
            pass.draw(0..4, 0..8);
            drop(pass);
            let layout = wgpu::TexelCopyBufferLayout {
                offset: (slot * FRAME_BYTES) as u64,
                bytes_per_row: Some(512),
                rows_per_image: None,
            };
            encoder.copy_texture_to_buffer(texture.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer, layout }, size);
        }
        queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        device.poll(wgpu::PollType::wait_indefinitely())?;
        buffer.get_mapped_range(..)?.chunks(FRAME_BYTES).for_each(|frame| drop(std::hint::black_box(frame.to_vec())));
        buffer.unmap();
    }
    Ok(())
}
