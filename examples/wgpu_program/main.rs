//! A wgpu program that tests its own frame through the library: `cargo test --example wgpu_program`.

use anyhow::Result;

const SHADER: &str = "
override shift: f32;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(f32(corner & 1u) - 0.5 + shift, f32(corner >> 1u) - 0.5, 0.0, 1.0);
}

@fragment
fn paint() -> @location(0) vec4f {
    return vec4f(1.0, 0.4, 0.0, 1.0);
}";

/// Draws an orange quad over the middle half of a 40 × 24 BGRA texture, `shift` pixels to the right.
fn draw(device: &wgpu::Device, queue: &wgpu::Queue, shift: f64) -> wgpu::Texture {
    let format = wgpu::TextureFormat::Bgra8Unorm;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 40, height: 24, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(SHADER.into()),
    });
    let options = wgpu::PipelineCompilationOptions { constants: &[("shift", shift / 20.0)], ..Default::default() };
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options.clone(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: options,
            targets: &[Some(format.into())],
        }),
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    let target = wgpu::RenderPassColorAttachment {
        view: &texture.create_view(&Default::default()),
        depth_slice: None,
        resolve_target: None,
        ops,
    };
    let mut pass = encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() });
    pass.set_pipeline(&pipeline);
    pass.draw(0..4, 0..1);
    drop(pass);
    queue.submit([encoder.finish()]);
    texture
}

fn check(shift: f64) -> Result<()> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(
        adapter.request_device(&wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() }),
    )?;
    let case = rendercheck::Case::open(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/wgpu_program/cases/quad.toml"))?;
    Ok(case.check_texture(&device, &queue, &draw(&device, &queue, shift))?)
}

fn main() -> Result<()> {
    check(0.0)
}

#[test]
fn the_quad_is_right_and_a_shifted_one_is_not() {
    check(0.0).unwrap();
    let error = check(1.0).unwrap_err().downcast::<rendercheck::Error>().unwrap();
    assert!(error.is_failure() && error.to_string().contains("spanning [11, 6, 20, 12]"), "{error}");
}
