//! The nudges that stand for other drivers, in the order that a portable golden tries them.

use fastrand::Rng;
use glam::Vec2;

use super::drivers::DriverFreedom;
use crate::render::nudged::{DoubtedPixels, Nudge, Snapping};

const DIAGONALS: [Vec2; 4] = [
    Vec2::new(1.0, 1.0),
    Vec2::new(-1.0, -1.0),
    Vec2::new(1.0, -1.0),
    Vec2::new(-1.0, 1.0),
];

const AXES: [Vec2; 4] = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y];

/// Moved by this share of a pixel along both axes, a line takes the pixels that it nearly covers.
const NEAR_MISS: f32 = 0.35;

/// Moved by this share of a pixel each way, two copies of a line take every pixel that any rule gives it.
const SIDE_BY_SIDE: f32 = 0.5;

/// A centroid is one of the four samples, or the mean of them all.
const CENTROIDS: [u32; 5] = [0b0001, 0b0010, 0b0100, 0b1000, 0b1111];

const NUDGES_A_ROUND: u32 = 8;

/// Nudges that are put down to the same freedom.
pub(super) struct NudgeGroup {
    pub freedom: DriverFreedom,
    pub nudges: Vec<Nudge>,
}

/// Every number at either of its limits, with the geometry left as it is.
pub(super) fn precision() -> NudgeGroup {
    let at_limits = |(way, centroid_samples): (Vec2, u32)| Nudge {
        stray: way,
        texels: way,
        line_stray: way / 2.0,
        depth_stray: way / 2.0,
        centroid_samples,
        trigonometry: way,
        detail: way.y,
        levels: way.x,
        derivative_corner: way.x,
        ..Nudge::default()
    };
    NudgeGroup {
        freedom: DriverFreedom::ShaderPrecision,
        nudges: DIAGONALS
            .into_iter()
            .zip(CENTROIDS)
            .map(at_limits)
            .collect(),
    }
}

pub(super) fn snapping() -> NudgeGroup {
    let interpolating_snapped = Nudge {
        interpolates_snapped: true,
        ..Nudge::default()
    };
    let like_swiftshader = Nudge {
        snapping: Snapping::Nearest,
        derivative_corner: -1.0,
        ..interpolating_snapped
    };
    let mut nudges = vec![like_swiftshader, interpolating_snapped];
    nudges.extend(DIAGONALS.map(|way| Nudge {
        snapping: Snapping::Towards(way),
        ..Nudge::default()
    }));
    NudgeGroup {
        freedom: DriverFreedom::VertexSnapping,
        nudges,
    }
}

/// They change only the pixels that are in doubt.
pub(super) fn lines_and_clipping(has_lines: bool) -> NudgeGroup {
    let mut ways = DIAGONALS
        .map(|way| DoubtedPixels::Shifted(way * NEAR_MISS))
        .to_vec();
    let mut freedom = DriverFreedom::VertexSnapping;
    if has_lines {
        ways.push(DoubtedPixels::Bare);
        ways.extend([Vec2::X, Vec2::Y].map(|axis| DoubtedPixels::Widened(axis * SIDE_BY_SIDE)));
        ways.extend(AXES.map(DoubtedPixels::Shifted));
        freedom = DriverFreedom::LineRules;
    }

    let mut nudges = Vec::new();
    for interpolates_snapped in [false, true] {
        nudges.extend(ways.iter().map(|&doubted| Nudge {
            interpolates_snapped,
            doubted,
            ..Nudge::default()
        }));
    }
    NudgeGroup { freedom, nudges }
}

/// All the freedoms at once, for pixels that take several. The same number gives the same round.
pub(super) fn mixed(round: u32) -> NudgeGroup {
    let first_seed = round * NUDGES_A_ROUND + 1;
    let seeds = first_seed..first_seed + NUDGES_A_ROUND;
    NudgeGroup {
        freedom: DriverFreedom::ShaderPrecision,
        nudges: seeds.map(by_chance).collect(),
    }
}

fn by_chance(seed: u32) -> Nudge {
    let mut random = Rng::with_seed(seed.into());
    let mut share = || random.f32() * 2.0 - 1.0;
    let [stray, line_stray, depth_stray, trigonometry, shift] =
        [(); 5].map(|()| Vec2::new(share(), share()));
    let [detail, levels, derivative_corner] = [(); 3].map(|()| share());

    let interpolates_snapped = random.bool();
    let snapping = match random.u32(..4) {
        0 => Snapping::None,
        1 => Snapping::Nearest,
        _ => Snapping::Scattered,
    };
    let doubted = match random.u32(..8) {
        0 => DoubtedPixels::Bare,
        1 => DoubtedPixels::AsOthers,
        2 | 3 => DoubtedPixels::Widened(shift * SIDE_BY_SIDE),
        _ => DoubtedPixels::Shifted(shift),
    };
    Nudge {
        snapping,
        interpolates_snapped,
        doubted,
        stray,
        // With a seed, each tap of a filter falls to its own side of a tie.
        texels: Vec2::ONE,
        line_stray,
        depth_stray,
        centroid_samples: CENTROIDS[random.usize(..CENTROIDS.len())],
        trigonometry,
        detail,
        levels: levels.signum(),
        derivative_corner: derivative_corner.round(),
        seed,
    }
}
