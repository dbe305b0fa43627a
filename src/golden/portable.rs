//! Forgives what conforming drivers may disagree on, and nothing more.
//!
//! The scene is drawn again for each way a driver may behave. A differing pixel is forgiven only
//! if some driver could give the frame's value and some driver the golden's. Whole drivers are
//! modelled, not each edge apart, so a shared edge stays watertight and the fill rule stays exact.

use std::collections::BTreeMap;

use crate::base::timing;
use crate::picture::Frame;
use crate::picture::geometry::Pixel;
use crate::render::reference::{self, Driver, Latitude, Only};
use crate::scene::Scene;

/// With this many pixels left after the common drivers, the rare ones cannot save the frame.
const HOPELESS: usize = 128;

#[derive(Default)]
pub(crate) struct Forgiveness {
    /// Row by row.
    pub unforgiven: Vec<Pixel>,
    /// How many pixels were forgiven, by reason.
    pub reasons: BTreeMap<String, usize>,
}

/// The common drivers, then the rare ones, each with what it explains.
fn drivers(scene: &Scene) -> [Vec<(Driver, &'static str)>; 2] {
    let base = Driver {
        latitude: Latitude::Filtering,
        ..Driver::EXACT
    };
    let has_lines = scene.has_lines();
    let snapping = |subpixel_bits, nudge| {
        let ways = [(true, true), (true, false), (false, true), (false, false)];
        ways.map(|(clips_to_viewport, interpolates_snapped)| Driver {
            subpixel_bits,
            nudge,
            clips_to_viewport,
            interpolates_snapped,
            ..base
        })
    };
    let with_lines = |driver: Driver| {
        let diamond = (has_lines && driver.subpixel_bits == 8).then_some((
            Driver {
                diamond_lines: true,
                ..driver
            },
            "line rules",
        ));
        [(driver, "vertex snapping")].into_iter().chain(diamond)
    };
    let mut common = vec![
        (
            Driver {
                latitude: Latitude::Rounding,
                ..base
            },
            "rounding",
        ),
        (base, "filter precision"),
    ];
    common.extend(
        with_lines(base).skip(1).chain(
            [8, 4]
                .into_iter()
                .flat_map(|bits| snapping(bits, 0))
                .flat_map(with_lines),
        ),
    );
    let rare = (1..=8)
        .flat_map(|nudge| [8, 4].map(|bits| snapping(bits, nudge)))
        .flatten()
        .flat_map(with_lines);
    [common, rare.collect()]
}

/// `differing` comes row by row.
pub(crate) fn forgive(
    scene: &Scene,
    frame: &Frame,
    golden: &Frame,
    differing: Vec<Pixel>,
) -> Forgiveness {
    let _scope = timing::scope("portable");
    // For each pixel, whether the frame's value and the golden's are still unexplained.
    let mut open: Vec<(Pixel, [bool; 2])> = differing
        .into_iter()
        .map(|pixel| (pixel, [true; 2]))
        .collect();
    let mut reasons = BTreeMap::new();
    for group in drivers(scene) {
        for (driver, reason) in group {
            if open.is_empty() {
                break;
            }
            let [low, high] = reference::bounds(
                scene,
                &driver,
                Some(&Only::new(
                    frame.size(),
                    open.iter().map(|(pixel, _)| *pixel),
                )),
            );
            let before = open.len();
            open.retain_mut(|(pixel, unexplained)| {
                for (unexplained, value) in
                    unexplained.iter_mut().zip([frame[*pixel], golden[*pixel]])
                {
                    *unexplained &=
                        (0..4).any(|c| value[c] < low[*pixel][c] || value[c] > high[*pixel][c]);
                }
                unexplained.contains(&true)
            });
            if open.len() < before {
                *reasons.entry(reason.to_owned()).or_default() += before - open.len();
            }
        }
        if open.len() > HOPELESS {
            break;
        }
    }
    Forgiveness {
        unforgiven: open.into_iter().map(|(pixel, _)| pixel).collect(),
        reasons,
    }
}
