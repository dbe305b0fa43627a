//! Chooses and sets up drivers, which take their settings from the environment alone.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::case::adapter::AdapterChoice;

/// The newer and the older name for the list of drivers that Vulkan loads.
const DRIVER_VARIABLES: [&str; 2] = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"];

/// The first makes Mesa's OpenGL use llvmpipe. The second turns off its Vulkan layer that picks a GPU.
const SOFTWARE_VARIABLES: [&str; 2] = ["LIBGL_ALWAYS_SOFTWARE", "NODEVICE_SELECT"];

/// How many threads Mesa's software rasteriser starts.
const THREADS_VARIABLE: &str = "LP_NUM_THREADS";

/// Where Mesa may be installed.
const SHARE_FOLDERS: [&str; 3] = ["/usr/local/share", "/usr/share", "/opt/homebrew/share"];

/// Where a browser that brings SwiftShader may be installed.
const BROWSER_FOLDERS: [&str; 8] = [
    "/usr/lib/chromium",
    "/usr/lib/chromium-browser",
    "/usr/lib64/chromium-browser",
    "/opt/google/chrome",
    "/opt/microsoft/msedge",
    "/Applications/Google Chrome.app/Contents/Frameworks/Google Chrome Framework.framework/Libraries",
    r"C:\Program Files\Google\Chrome\Application",
    r"C:\Program Files (x86)\Microsoft\Edge\Application",
];

/// The Vulkan drivers that the user chose, read before any are chosen here.
static USERS_DRIVERS: LazyLock<Option<OsString>> =
    LazyLock::new(|| DRIVER_VARIABLES.iter().find_map(env::var_os));

/// The environment as it was before adapters were steered, for programs that this one starts.
pub(crate) static ORIGINAL_ENVIRONMENT: LazyLock<Vec<(OsString, OsString)>> =
    LazyLock::new(|| env::vars_os().collect());

/// Where macOS may have Vulkan's loader. It does not look in Homebrew's folders by itself.
const MACOS_LIBRARY_FOLDERS: [&str; 3] = ["/opt/homebrew/lib", "/usr/local/lib", "/usr/lib"];
const MACOS_LIBRARY_VARIABLE: &str = "DYLD_FALLBACK_LIBRARY_PATH";

/// What a worker must be started with, since it is read before the worker could set it.
pub(crate) fn worker_environment() -> Option<(&'static str, OsString)> {
    if !cfg!(target_os = "macos") {
        return None;
    }
    let mut folders = Vec::new();
    if let Some(given) = env::var_os(MACOS_LIBRARY_VARIABLE) {
        folders.extend(env::split_paths(&given));
    }
    if let Some(sdk) = env::var_os("VULKAN_SDK") {
        folders.push(Path::new(&sdk).join("lib"));
    }
    folders.extend(MACOS_LIBRARY_FOLDERS.map(PathBuf::from));
    Some((MACOS_LIBRARY_VARIABLE, env::join_paths(folders).ok()?))
}

/// Only for a process that is ours alone.
pub(super) fn steer(choice: AdapterChoice) {
    LazyLock::force(&ORIGINAL_ENVIRONMENT);

    // Loading one driver instead of all saves a third of the start-up.
    let drivers = match &*USERS_DRIVERS {
        Some(drivers) => Some(drivers.clone()),
        None => vulkan_manifest(choice).map(OsString::from),
    };
    for name in DRIVER_VARIABLES {
        set_or_remove(name, drivers.as_deref());
    }

    let software = match choice {
        AdapterChoice::Gpu => None,
        _ => Some(OsStr::new("1")),
    };
    for name in SOFTWARE_VARIABLES {
        set_or_remove(name, software);
    }

    // Workers already keep every core busy.
    if env::var_os(THREADS_VARIABLE).is_none() {
        set_or_remove(THREADS_VARIABLE, Some(OsStr::new("0")));
    }
}

fn set_or_remove(name: &str, value: Option<&OsStr>) {
    // SAFETY: a worker has no thread outside Rust's standard library that could read the
    // environment now: its drivers are idle while an adapter is being opened.
    unsafe {
        match value {
            Some(value) => env::set_var(name, value),
            None => env::remove_var(name),
        }
    }
}

/// The file that tells Vulkan where this adapter's driver is.
fn vulkan_manifest(choice: AdapterChoice) -> Option<PathBuf> {
    match choice {
        AdapterChoice::Lavapipe => lavapipe_manifest(),
        AdapterChoice::Swiftshader => BROWSER_FOLDERS
            .iter()
            .find_map(|folder| swiftshader_manifest(Path::new(folder))),
        _ => None,
    }
}

fn lavapipe_manifest() -> Option<PathBuf> {
    let name_with_architecture = format!("lvp_icd.{}.json", env::consts::ARCH);
    for share in SHARE_FOLDERS {
        for name in [name_with_architecture.as_str(), "lvp_icd.json"] {
            let path = PathBuf::from(format!("{share}/vulkan/icd.d/{name}"));
            if path.is_file() {
                return Some(path);
            }
        }
    }
    None
}

fn swiftshader_manifest(browser: &Path) -> Option<PathBuf> {
    const NAME: &str = "vk_swiftshader_icd.json";

    let path = browser.join(NAME);
    if path.is_file() {
        return Some(path);
    }

    // On Windows each version has a folder of its own.
    let versions = browser.read_dir().ok()?.flatten();
    versions
        .map(|version| version.path().join(NAME))
        .find(|path| path.is_file())
}
