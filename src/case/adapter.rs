//! Which adapters there are, and how to install those that are missing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::problem::{Problem, problem};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub(crate) enum AdapterChoice {
    /// The first of lavapipe, llvmpipe, SwiftShader and WARP that is installed
    #[default]
    Auto,
    /// Mesa on Vulkan
    Lavapipe,
    /// Mesa on OpenGL
    Llvmpipe,
    /// Google's software Vulkan
    Swiftshader,
    /// Windows' software Direct3D 12
    Warp,
    /// A hardware adapter
    Gpu,
    /// The built-in CPU rasteriser
    Reference,
}

impl AdapterChoice {
    pub(crate) const SOFTWARE: [Self; 4] = [
        Self::Lavapipe,
        Self::Llvmpipe,
        Self::Swiftshader,
        Self::Warp,
    ];

    pub(crate) fn name(self) -> &'static str {
        crate::input::deserialize::names_of::<Self>()[self as usize]
    }

    /// In any letter case.
    pub(crate) fn named(name: &str) -> Option<Self> {
        serde_json::from_value(name.to_lowercase().into()).ok()
    }

    /// By operating system, as `std::env::consts::OS` names it, and distribution.
    pub(crate) fn install_lines(self) -> &'static [(&'static str, &'static str, &'static str)] {
        match self {
            Self::Auto | Self::Lavapipe => &[
                (
                    "linux",
                    "Debian, Ubuntu",
                    "sudo apt-get install mesa-vulkan-drivers libvulkan1",
                ),
                (
                    "linux",
                    "Fedora",
                    "sudo dnf install mesa-vulkan-drivers vulkan-loader",
                ),
                (
                    "linux",
                    "Arch",
                    "sudo pacman -S vulkan-swrast vulkan-icd-loader",
                ),
                ("macos", "macOS", "brew install mesa vulkan-loader"),
                (
                    "windows",
                    "Windows",
                    "install Mesa for Windows, and set VK_DRIVER_FILES to its lvp_icd.x86_64.json",
                ),
            ],
            Self::Llvmpipe => &[
                (
                    "linux",
                    "Debian, Ubuntu",
                    "sudo apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri",
                ),
                (
                    "linux",
                    "Fedora",
                    "sudo dnf install mesa-libEGL mesa-dri-drivers",
                ),
                ("linux", "Arch", "sudo pacman -S mesa"),
                (
                    "macos",
                    "macOS",
                    "not available; use lavapipe or swiftshader",
                ),
                (
                    "windows",
                    "Windows",
                    "put opengl32.dll from Mesa for Windows beside rendercheck.exe",
                ),
            ],
            Self::Swiftshader => &[
                (
                    "linux",
                    "Debian",
                    "sudo apt-get install chromium-common libvulkan1",
                ),
                (
                    "linux",
                    "other Linux",
                    "install Chromium or Chrome, which ship it",
                ),
                (
                    "macos",
                    "macOS",
                    "brew install vulkan-loader && brew install --cask google-chrome",
                ),
                (
                    "windows",
                    "Windows",
                    "winget install Google.Chrome (Edge ships it too)",
                ),
            ],
            Self::Warp => &[(
                "windows",
                "Windows",
                "it is part of Windows 10 and later; other systems cannot have it",
            )],
            Self::Gpu => &[(
                "",
                "any system",
                "install your graphics card's Vulkan, Direct3D 12 or Metal driver",
            )],
            Self::Reference => &[],
        }
    }

    pub(crate) fn install_help(self) -> String {
        let lines = self.install_lines();
        let line = lines
            .iter()
            .find(|(os, ..)| *os == std::env::consts::OS)
            .or(lines.first());
        line.map(|(_, system, line)| {
            format!("on {system}: {line}; `rendercheck adapters` lists the others")
        })
        .unwrap_or_default()
    }

    pub(crate) fn missing(self) -> Problem {
        match self {
            Self::Auto => {
                problem!("no software adapter was found, and in CI nothing stands in for one")
            }
            named => problem!("the adapter `{}` was not found", named.name()),
        }
        .help(self.install_help())
    }
}
