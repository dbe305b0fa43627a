//! Finds one adapter and opens a device on it.

use wgpu::{Backends, DeviceType, Features};

use super::steer::steer;
use crate::case::adapter::AdapterChoice;
use crate::results::AdapterInfo;

/// Whether drivers may be chosen and set up through this process's environment.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Steering {
    /// The process is ours alone.
    Allowed,
    /// It is a library user's, whose other threads may read the environment.
    Forbidden,
}

/// A device that nothing has been drawn on yet.
pub(crate) struct Opened {
    /// How it can be opened again.
    pub(super) choice: AdapterChoice,
    pub(super) steering: Steering,
    pub(super) adapter: wgpu::Adapter,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub info: AdapterInfo,
}

impl Opened {
    pub(crate) fn into_fallback(mut self) -> Self {
        self.info.fallback = true;
        self
    }
}

/// `None` if there is no such adapter, or it gives no device.
pub(crate) fn open(choice: AdapterChoice, steering: Steering) -> Option<Opened> {
    let backends = backends(choice)?;
    if steering == Steering::Allowed {
        steer(choice);
    }
    let adapter = find_adapter(choice, backends)?;

    let request = adapter.request_device(&device_descriptor(&adapter));
    let (device, queue) = match pollster::block_on(request) {
        Ok(opened) => opened,
        Err(error) => {
            log::warn!("{}: {error}", choice.name());
            return None;
        }
    };

    let description = describe(&adapter.get_info());
    log::info!("opened {}: {description}", choice.name());
    let info = AdapterInfo {
        name: choice.name().to_owned(),
        description,
        fallback: false,
    };
    Some(Opened {
        choice,
        steering,
        adapter,
        device,
        queue,
        info,
    })
}

/// `None` for a choice that is not one wgpu adapter on this system.
fn backends(choice: AdapterChoice) -> Option<Backends> {
    match choice {
        AdapterChoice::Lavapipe | AdapterChoice::Swiftshader => Some(Backends::VULKAN),
        AdapterChoice::Llvmpipe => Some(Backends::GL),
        AdapterChoice::Warp if cfg!(windows) => Some(Backends::DX12),
        AdapterChoice::Gpu => Some(Backends::all()),
        AdapterChoice::Warp | AdapterChoice::Auto | AdapterChoice::Reference => None,
    }
}

fn find_adapter(choice: AdapterChoice, backends: Backends) -> Option<wgpu::Adapter> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapters = pollster::block_on(instance.enumerate_adapters(backends));
    adapters
        .into_iter()
        .find(|adapter| is_chosen(&adapter.get_info(), choice))
}

fn is_chosen(adapter: &wgpu::AdapterInfo, choice: AdapterChoice) -> bool {
    match choice {
        // Mesa gives the same name on Vulkan as on OpenGL.
        AdapterChoice::Lavapipe | AdapterChoice::Llvmpipe => adapter.name.contains("llvmpipe"),
        AdapterChoice::Swiftshader => adapter.name.contains("SwiftShader"),
        AdapterChoice::Warp => adapter.device_type == DeviceType::Cpu,
        AdapterChoice::Gpu => adapter.device_type != DeviceType::Cpu,
        AdapterChoice::Auto | AdapterChoice::Reference => false,
    }
}

/// Asks for the adapter's own limits, and for each feature that it has and a case may need.
fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    // The first need a promise that cannot be made for a user's shader, and the second is slow.
    let useful =
        Features::all() - Features::all_experimental_mask() - Features::MAPPABLE_PRIMARY_BUFFERS;
    wgpu::DeviceDescriptor {
        required_features: adapter.features() & useful,
        required_limits: adapter.limits(),
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Default::default()
    }
}

fn describe(adapter: &wgpu::AdapterInfo) -> String {
    let wgpu::AdapterInfo {
        name,
        backend,
        driver_info,
        ..
    } = adapter;
    let description = format!("{name}, {backend:?}, {driver_info}");

    // A driver may say nothing of itself.
    description.trim_end_matches([',', ' ']).to_owned()
}
