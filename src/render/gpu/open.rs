//! Finds one adapter and opens a device on it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;

use wgpu::{Backends, DeviceType};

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

pub(crate) struct Opened {
    /// How it can be opened again.
    pub(super) choice: AdapterChoice,
    pub(super) steering: Steering,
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

const DRIVER_VARIABLES: [&str; 2] = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"];

/// The Vulkan drivers that the user chose, read before any are chosen here.
static USERS_DRIVERS: LazyLock<Option<OsString>> =
    LazyLock::new(|| DRIVER_VARIABLES.iter().find_map(std::env::var_os));

/// The environment as it was before adapters were steered, for programs that this one starts.
pub(crate) static ORIGINAL_ENVIRONMENT: LazyLock<Vec<(OsString, OsString)>> =
    LazyLock::new(|| std::env::vars_os().collect());

pub(crate) fn open(choice: AdapterChoice, steering: Steering) -> Option<Opened> {
    let backends = match choice {
        AdapterChoice::Lavapipe | AdapterChoice::Swiftshader => Backends::VULKAN,
        AdapterChoice::Llvmpipe => Backends::GL,
        AdapterChoice::Warp if cfg!(windows) => Backends::DX12,
        AdapterChoice::Gpu => Backends::all(),
        _ => return None,
    };
    if steering == Steering::Allowed {
        steer(choice);
    }
    let descriptor = wgpu::InstanceDescriptor {
        backends,
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let adapters = pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends));
    let adapter = adapters.into_iter().find(|adapter| {
        let info = adapter.get_info();
        match choice {
            AdapterChoice::Lavapipe | AdapterChoice::Llvmpipe => info.name.contains("llvmpipe"),
            AdapterChoice::Swiftshader => info.name.contains("SwiftShader"),
            _ => (info.device_type == DeviceType::Cpu) == (choice == AdapterChoice::Warp),
        }
    })?;
    let useful = wgpu::Features::DEPTH32FLOAT_STENCIL8
        | wgpu::Features::SHADER_F16
        | wgpu::Features::VERTEX_WRITABLE_STORAGE
        | wgpu::Features::CLIP_DISTANCES
        | wgpu::Features::PRIMITIVE_INDEX;
    let request = wgpu::DeviceDescriptor {
        required_features: adapter.features() & useful,
        required_limits: adapter.limits(),
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&request))
        .inspect_err(|error| log::warn!("{}: {error}", choice.name()))
        .ok()?;
    let info = adapter.get_info();
    let description = format!("{}, {:?}, {}", info.name, info.backend, info.driver_info)
        .trim_end_matches([',', ' '])
        .to_owned();
    log::info!("opened {}: {description}", choice.name());
    Some(Opened {
        choice,
        steering,
        device,
        queue,
        info: AdapterInfo {
            name: choice.name().to_owned(),
            description,
            fallback: false,
        },
    })
}

/// Drivers take their settings from the environment alone.
fn steer(choice: AdapterChoice) {
    LazyLock::force(&ORIGINAL_ENVIRONMENT);
    let set = |name: &str, value: Option<OsString>| {
        // SAFETY: a worker has no thread outside Rust's standard library that could read the
        // environment now: its drivers are idle while an adapter is being opened.
        unsafe {
            value.map_or_else(
                || std::env::remove_var(name),
                |value| std::env::set_var(name, value),
            )
        }
    };
    // Loading one driver instead of all saves a third of the start-up.
    let drivers = USERS_DRIVERS
        .clone()
        .or_else(|| manifest(choice).map(OsString::from));
    DRIVER_VARIABLES
        .iter()
        .for_each(|name| set(name, drivers.clone()));
    let software = choice != AdapterChoice::Gpu;
    set("LIBGL_ALWAYS_SOFTWARE", software.then(|| "1".into()));
    set("NODEVICE_SELECT", software.then(|| "1".into()));
    // Workers already keep every core busy.
    set(
        "LP_NUM_THREADS",
        std::env::var_os("LP_NUM_THREADS").or(Some("0".into())),
    );
}

fn manifest(choice: AdapterChoice) -> Option<PathBuf> {
    let children = |folder: PathBuf| {
        folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
    };
    match choice {
        AdapterChoice::Lavapipe => {
            let names = [
                format!("lvp_icd.{}.json", std::env::consts::ARCH),
                "lvp_icd.json".to_owned(),
            ];
            let shares = ["/usr/local/share", "/usr/share", "/opt/homebrew/share"];
            shares
                .iter()
                .flat_map(|share| {
                    names
                        .iter()
                        .map(move |name| PathBuf::from(format!("{share}/vulkan/icd.d/{name}")))
                })
                .find(|path| path.is_file())
        }
        AdapterChoice::Swiftshader => {
            let browsers = [
                "/usr/lib/chromium",
                "/usr/lib/chromium-browser",
                "/usr/lib64/chromium-browser",
                "/opt/google/chrome",
                "/opt/microsoft/msedge",
                "/Applications/Google Chrome.app/Contents/Frameworks/Google Chrome Framework.framework/Libraries",
                r"C:\Program Files\Google\Chrome\Application",
                r"C:\Program Files (x86)\Microsoft\Edge\Application",
            ];
            // On Windows each version has a folder of its own.
            let folders = browsers
                .into_iter()
                .map(PathBuf::from)
                .flat_map(|folder| std::iter::once(folder.clone()).chain(children(folder)));
            folders
                .map(|folder| folder.join("vk_swiftshader_icd.json"))
                .find(|path| path.is_file())
        }
        _ => None,
    }
}
