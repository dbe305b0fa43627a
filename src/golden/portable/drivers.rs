//! The ways that a conforming driver may behave, in the order that a portable golden tries them.

use crate::render::reference::{Driver, Latitude, LineRule};
use crate::scene::Scene;

/// What most drivers snap a vertex to.
const FINE_SUBPIXEL_BITS: u32 = 8;

/// The least that Vulkan allows.
const COARSE_SUBPIXEL_BITS: u32 = 4;

pub(crate) const SUBPIXEL_BITS: [u32; 2] = [FINE_SUBPIXEL_BITS, COARSE_SUBPIXEL_BITS];

/// The nudge of a driver whose vertices have no f32 error.
const NO_NUDGE: u64 = 0;

/// How many picks of the way that each vertex's f32 error falls are tried, each with its opposite.
const NUDGE_PAIRS: u64 = 4;

/// It rounds and filters as freely as a driver may, and is exact in all else.
const FILTERING: Driver = Driver {
    latitude: Latitude::Filtering,
    ..Driver::EXACT
};

/// Something that the specifications leave to the driver.
#[derive(Clone, Copy)]
pub(super) enum DriverFreedom {
    Rounding,
    FilterPrecision,
    ShaderPrecision,
    VertexSnapping,
    LineRules,
    DepthAtSamples,
}

impl DriverFreedom {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Rounding => "rounding",
            Self::FilterPrecision => "filter precision",
            Self::ShaderPrecision => "shader precision",
            Self::VertexSnapping => "vertex snapping",
            Self::LineRules => "line rules",
            Self::DepthAtSamples => "depth at samples",
        }
    }
}

pub(super) struct PossibleDriver {
    pub driver: Driver,
    /// What a pixel is put down to, if no driver before this one explains it.
    pub freedom: DriverFreedom,
}

/// The drivers whose vertices have no f32 error, from the least free on.
pub(super) fn common(scene: &Scene) -> Vec<PossibleDriver> {
    let rounding = Driver {
        latitude: Latitude::Rounding,
        ..Driver::EXACT
    };
    let mut list = DriverList::for_scene(scene);
    list.add(rounding, DriverFreedom::Rounding);
    list.add(FILTERING, DriverFreedom::FilterPrecision);
    list.add_with_other_lines(FILTERING);
    for subpixel_bits in SUBPIXEL_BITS {
        list.add_snapping(subpixel_bits, NO_NUDGE);
    }
    list.drivers
}

/// The drivers whose f32 error decides a tie in snapping. Each round tries both ways of every tie.
pub(super) fn rare(scene: &Scene) -> impl Iterator<Item = Vec<PossibleDriver>> {
    (1..=NUDGE_PAIRS).map(|pair| {
        let mut list = DriverList::for_scene(scene);
        for nudge in [2 * pair - 1, 2 * pair] {
            for subpixel_bits in SUBPIXEL_BITS {
                list.add_snapping(subpixel_bits, nudge);
            }
        }
        list.drivers
    })
}

struct DriverList {
    drivers: Vec<PossibleDriver>,
    /// Without lines, a driver's rule for them changes nothing.
    has_lines: bool,
    has_multisampled_lines: bool,
    has_multisampled_depth: bool,
}

impl DriverList {
    fn for_scene(scene: &Scene) -> Self {
        Self {
            drivers: Vec::new(),
            has_lines: scene.has_lines(),
            has_multisampled_lines: scene.has_multisampled_lines(),
            has_multisampled_depth: scene.has_multisampled_depth(),
        }
    }

    fn add(&mut self, driver: Driver, freedom: DriverFreedom) {
        self.drivers.push(PossibleDriver { driver, freedom });
    }

    /// Adds every way to clip and to interpolate, at this precision.
    fn add_snapping(&mut self, subpixel_bits: u32, nudge: u64) {
        for clips_to_viewport in [true, false] {
            for interpolates_snapped in [true, false] {
                let driver = Driver {
                    subpixel_bits,
                    nudge,
                    clips_to_viewport,
                    interpolates_snapped,
                    ..FILTERING
                };
                self.add(driver, DriverFreedom::VertexSnapping);
                self.add_with_other_lines(driver);
                self.add_with_other_depths(driver);
            }
        }
    }

    fn add_with_other_depths(&mut self, driver: Driver) {
        let is_like_swiftshader = driver.subpixel_bits == COARSE_SUBPIXEL_BITS
            && driver.clips_to_viewport
            && driver.interpolates_snapped;
        if self.has_multisampled_depth && is_like_swiftshader {
            let mirrored = Driver {
                mirrors_depth: true,
                ..driver
            };
            self.add(mirrored, DriverFreedom::DepthAtSamples);
        }
    }

    fn add_with_other_lines(&mut self, driver: Driver) {
        if !self.has_lines || driver.subpixel_bits != FINE_SUBPIXEL_BITS {
            return;
        }
        let diamond = Driver {
            lines: LineRule::DiamondExit,
            ..driver
        };
        self.add(diamond, DriverFreedom::LineRules);
        if self.has_multisampled_lines {
            let wide = Driver {
                lines: LineRule::WideUnderMsaa,
                ..driver
            };
            self.add(wide, DriverFreedom::LineRules);
        }
    }
}
