//! Which of a frame's colours are ground, and which are things drawn on it.

use std::collections::BTreeMap;

use foldhash::HashMap;
use glam::Vec4;

use super::grid::Point;
use super::visible::{Visible, length, visible};
use crate::picture::Frame;
use crate::picture::color::Rgba;

/// Colours are counted on about this many pixels.
const SAMPLES: usize = 20_000;

/// Levels within one such step count as one colour, so that a slow gradient is not many.
const LEVELS_PER_BIN: f32 = 16.0;

/// A colour within this many levels of the backdrop is the backdrop.
const BACKDROP_TOLERANCE: f32 = 6.0;

/// A frame has a backdrop only if one colour has this share of its rim.
const LEAST_SHARE_OF_RIM: f32 = 0.3;

/// The rim lies this far inside the frame, clear of any line drawn round it.
const RIM_INSET: i32 = 3;

/// The commonest colour, and how often it comes.
pub(crate) fn most_common(colors: impl IntoIterator<Item = Rgba>) -> Option<(Rgba, usize)> {
    let mut counts = BTreeMap::new();
    for color in colors {
        *counts.entry(color).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|(_, count)| *count)
}

pub(crate) struct Palette {
    /// What shows where nothing is drawn.
    pub backdrop: Option<Rgba>,
    shares: HashMap<u32, f32>,
}

impl Palette {
    /// `clear` is the colour that the frame was cleared to, if that is known.
    pub(crate) fn of(frame: &Frame, clear: Option<Rgba>) -> Self {
        let step = (frame.size().area() / SAMPLES) | 1;
        let samples: Vec<Rgba> = frame.pixels().iter().step_by(step).copied().collect();
        let share_of_one = 1.0 / samples.len() as f32;

        let mut shares = HashMap::default();
        for run in samples.chunk_by(|one, next| one == next) {
            *shares.entry(bin_of(visible(run[0]))).or_insert(0.0) +=
                share_of_one * run.len() as f32;
        }
        Self {
            backdrop: color_of_rim(frame).or(clear),
            shares,
        }
    }

    pub(crate) fn is_backdrop(&self, levels: Vec4) -> bool {
        let is_near = |backdrop| length(visible(backdrop) - levels) <= BACKDROP_TOLERANCE;
        levels.w <= BACKDROP_TOLERANCE || self.backdrop.is_some_and(is_near)
    }

    /// From 0 to 1. Of two colours that meet, the one with more is taken to lie behind.
    pub(crate) fn groundedness(&self, levels: Vec4) -> f32 {
        if self.is_backdrop(levels) {
            return 1.0;
        }
        self.shares.get(&bin_of(levels)).copied().unwrap_or(0.0)
    }
}

fn bin_of(levels: Vec4) -> u32 {
    u32::from_ne_bytes((levels / LEVELS_PER_BIN).to_array().map(|bin| bin as u8))
}

fn color_of_rim(frame: &Frame) -> Option<Rgba> {
    let size = frame.size().as_vec2().as_ivec2();
    let near = (size / 16).min(Point::splat(RIM_INSET));
    let far = size - 1 - near;

    let mut rim = Vec::new();
    for x in near.x..=far.x {
        rim.extend([Point::new(x, near.y), Point::new(x, far.y)]);
    }
    for y in near.y..=far.y {
        rim.extend([Point::new(near.x, y), Point::new(far.x, y)]);
    }

    let colors = rim.iter().map(|&point| super::stored(frame.seen(point)));
    let (color, count) = most_common(colors)?;
    if (count as f32) < LEAST_SHARE_OF_RIM * rim.len() as f32 {
        return None;
    }
    Some(color)
}
