//! How to install an adapter that is missing.

use super::adapter::AdapterChoice;
use crate::base::problem::{Problem, problem};

pub(crate) struct InstallHint {
    /// As `std::env::consts::OS` names it. `None` for a hint that fits any.
    os: Option<&'static str>,
    /// The system or distribution, as the user knows it.
    pub system: &'static str,
    pub instruction: &'static str,
}

impl InstallHint {
    const fn linux(distribution: &'static str, instruction: &'static str) -> Self {
        Self {
            os: Some("linux"),
            system: distribution,
            instruction,
        }
    }

    const fn macos(instruction: &'static str) -> Self {
        Self {
            os: Some("macos"),
            system: "macOS",
            instruction,
        }
    }

    const fn windows(instruction: &'static str) -> Self {
        Self {
            os: Some("windows"),
            system: "Windows",
            instruction,
        }
    }

    fn is_for_this_system(&self) -> bool {
        self.os == Some(std::env::consts::OS)
    }
}

const LAVAPIPE: &[InstallHint] = &[
    InstallHint::linux(
        "Debian, Ubuntu",
        "sudo apt-get install mesa-vulkan-drivers libvulkan1",
    ),
    InstallHint::linux(
        "Fedora",
        "sudo dnf install mesa-vulkan-drivers vulkan-loader",
    ),
    InstallHint::linux("Arch", "sudo pacman -S vulkan-swrast vulkan-icd-loader"),
    InstallHint::macos("brew install mesa vulkan-loader"),
    InstallHint::windows(
        "install Mesa for Windows, and set VK_DRIVER_FILES to its lvp_icd.x86_64.json",
    ),
];

const LLVMPIPE: &[InstallHint] = &[
    InstallHint::linux(
        "Debian, Ubuntu",
        "sudo apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri",
    ),
    InstallHint::linux("Fedora", "sudo dnf install mesa-libEGL mesa-dri-drivers"),
    InstallHint::linux("Arch", "sudo pacman -S mesa"),
    InstallHint::macos("not available; use lavapipe or swiftshader"),
    InstallHint::windows("put opengl32.dll from Mesa for Windows beside rendercheck.exe"),
];

const SWIFTSHADER: &[InstallHint] = &[
    InstallHint::linux("Debian", "sudo apt-get install chromium-common libvulkan1"),
    InstallHint::linux("other Linux", "install Chromium or Chrome, which ship it"),
    InstallHint::macos("brew install vulkan-loader && brew install --cask google-chrome"),
    InstallHint::windows("winget install KhronosGroup.VulkanRT; Edge and Chrome ship the driver"),
];

const WARP: &[InstallHint] = &[InstallHint::windows(
    "it is part of Windows 10 and later; other systems cannot have it",
)];

const GPU: &[InstallHint] = &[InstallHint {
    os: None,
    system: "any system",
    instruction: "install your graphics card's Vulkan, Direct3D 12 or Metal driver",
}];

impl AdapterChoice {
    pub(crate) fn install_lines(self) -> &'static [InstallHint] {
        match self {
            Self::Auto | Self::Lavapipe => LAVAPIPE,
            Self::Llvmpipe => LLVMPIPE,
            Self::Swiftshader => SWIFTSHADER,
            Self::Warp => WARP,
            Self::Gpu => GPU,
            Self::Reference => &[],
        }
    }

    /// The one hint that fits this system best. Empty if there is nothing to install.
    pub(crate) fn install_help(self) -> String {
        let hints = self.install_lines();
        let for_this_system = hints.iter().find(|hint| hint.is_for_this_system());
        let Some(hint) = for_this_system.or(hints.first()) else {
            return String::new();
        };

        format!(
            "on {}: {}; `rendercheck adapters` lists the others",
            hint.system, hint.instruction
        )
    }

    pub(crate) fn missing(self) -> Problem {
        let problem = match self {
            Self::Auto => {
                problem!("no software adapter was found, and in CI nothing stands in for one")
            }
            named => problem!("the adapter `{}` was not found", named.name()),
        };
        problem.help(self.install_help())
    }
}
