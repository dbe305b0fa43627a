//! A wgpu program that tests its own frame through the library.
//!
//! Run it with `cargo test --example wgpu_program`.

use anyhow::Result;
use rendercheck::Case;

const CASE_FILE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/examples/wgpu_program/cases/quad.toml"
);

const SHADER: &str = "
override shift: f32;

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    let x = f32(corner & 1u) - 0.5;
    let y = f32(corner >> 1u) - 0.5;
    return vec4f(x + shift, y, 0.0, 1.0);
}

@fragment
fn paint() -> @location(0) vec4f {
    return vec4f(1.0, 0.4, 0.0, 1.0);
}";

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Bgra8Unorm;
const SIZE: wgpu::Extent3d = wgpu::Extent3d {
    width: 40,
    height: 24,
    depth_or_array_layers: 1,
};

fn create_target(device: &wgpu::Device) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        // COPY_SRC lets rendercheck read the frame back.
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

fn create_pipeline(device: &wgpu::Device, shift: f64) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(SHADER.into()),
    });

    // Clip space is two units wide.
    let pixels_per_unit = f64::from(SIZE.width) / 2.0;
    let options = wgpu::PipelineCompilationOptions {
        constants: &[("shift", shift / pixels_per_unit)],
        ..Default::default()
    };

    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: options.clone(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: options,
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

/// Draws an orange quad over the middle half of a texture, `shift` pixels to the right.
fn draw(device: &wgpu::Device, queue: &wgpu::Queue, shift: f64) -> wgpu::Texture {
    let texture = create_target(device);
    let pipeline = create_pipeline(device, shift);

    let view = texture.create_view(&Default::default());
    let target = wgpu::RenderPassColorAttachment {
        view: &view,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
            store: wgpu::StoreOp::Store,
        },
    };

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(target)],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.draw(0..4, 0..1);
    drop(pass);

    queue.submit([encoder.finish()]);
    texture
}

/// Draws the quad, and holds the frame to the case.
fn check(shift: f64) -> Result<()> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let descriptor = wgpu::DeviceDescriptor {
        required_limits: adapter.limits(),
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;

    let case = Case::open(CASE_FILE)?;
    let frame = draw(&device, &queue, shift);
    case.check_texture(&device, &queue, &frame)?;
    Ok(())
}

fn main() -> Result<()> {
    check(0.0)
}

#[test]
fn the_quad_is_right_and_a_shifted_one_is_not() {
    check(0.0).unwrap();

    let error = check(1.0).unwrap_err();
    let error = error.downcast::<rendercheck::Error>().unwrap();
    assert!(error.is_failure(), "{error}");

    // The middle half of 40 × 24 is [10, 6, 20, 12].
    let message = error.to_string();
    assert!(message.contains("spanning [11, 6, 20, 12]"), "{message}");
}
