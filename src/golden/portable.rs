//! Forgives what conforming drivers may disagree on, and nothing more.
//!
//! The scene is drawn again for each way a driver may behave. A differing pixel is forgiven only
//! if some driver could give the frame's value and some driver the golden's. Whole drivers are
//! modelled, not each edge apart, so a shared edge stays watertight and the fill rule stays exact.

use std::collections::BTreeMap;

use super::drivers::{self, PossibleDriver};
use crate::base::timing;
use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::geometry::Pixel;
use crate::render::reference::{self, Driver, Only};
use crate::scene::Scene;

/// With more pixels left after the common drivers, the rare ones cannot save the frame.
const MOST_PIXELS_FOR_RARE_DRIVERS: usize = 128;

pub(super) struct Forgiveness {
    /// Row by row.
    pub unforgiven: Vec<Pixel>,
    /// How many pixels were forgiven, by reason.
    pub reasons: BTreeMap<String, usize>,
}

/// `differing` comes row by row.
pub(super) fn forgive(
    scene: &Scene,
    frame: &Frame,
    golden: &Frame,
    differing: Vec<Pixel>,
) -> Forgiveness {
    let _scope = timing::scope("portable");
    let mut search = DriverSearch {
        scene,
        frame,
        golden,
        open: differing.into_iter().map(OpenPixel::new).collect(),
        reasons: BTreeMap::new(),
    };

    search.try_each(&drivers::common(scene));
    if search.open.len() <= MOST_PIXELS_FOR_RARE_DRIVERS {
        search.try_each(&drivers::rare(scene));
    }

    Forgiveness {
        unforgiven: search.open.into_iter().map(|open| open.pixel).collect(),
        reasons: search.reasons,
    }
}

/// A differing pixel that is not forgiven yet. Its two values may each come from another driver.
struct OpenPixel {
    pixel: Pixel,
    is_frame_explained: bool,
    is_golden_explained: bool,
}

impl OpenPixel {
    fn new(pixel: Pixel) -> Self {
        Self {
            pixel,
            is_frame_explained: false,
            is_golden_explained: false,
        }
    }

    fn is_forgiven(&self) -> bool {
        self.is_frame_explained && self.is_golden_explained
    }
}

/// Looks for drivers that give the values of the differing pixels.
struct DriverSearch<'a> {
    scene: &'a Scene,
    frame: &'a Frame,
    golden: &'a Frame,
    /// Row by row.
    open: Vec<OpenPixel>,
    reasons: BTreeMap<String, usize>,
}

impl DriverSearch<'_> {
    fn try_each(&mut self, drivers: &[PossibleDriver]) {
        for possible in drivers {
            if self.open.is_empty() {
                return;
            }

            let open_before = self.open.len();
            self.explain_by(&possible.driver);
            let forgiven = open_before - self.open.len();
            if forgiven > 0 {
                let reason = possible.freedom.name().to_owned();
                *self.reasons.entry(reason).or_default() += forgiven;
            }
        }
    }

    /// Draws the open pixels as this driver may, and drops those that are forgiven by then.
    fn explain_by(&mut self, driver: &Driver) {
        let pixels = self.open.iter().map(|open| open.pixel);
        let only = Only::new(self.frame.size(), pixels);
        let [lowest, highest] = reference::bounds(self.scene, driver, Some(&only));

        self.open.retain_mut(|open| {
            let low = lowest[open.pixel];
            let high = highest[open.pixel];
            open.is_frame_explained |= is_between(self.frame[open.pixel], low, high);
            open.is_golden_explained |= is_between(self.golden[open.pixel], low, high);
            !open.is_forgiven()
        });
    }
}

fn is_between(value: Rgba, low: Rgba, high: Rgba) -> bool {
    (0..4).all(|channel| low[channel] <= value[channel] && value[channel] <= high[channel])
}
