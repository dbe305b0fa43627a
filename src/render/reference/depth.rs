//! What a driver may have in its depth buffer, and how a depth test may then come out.

use std::cmp::Ordering;

use wgpu::{CompareFunction as Compare, DepthBiasState, TextureFormat};

/// Working a depth out in f32 may miss it by this share.
const ARITHMETIC_ERROR: f64 = 4e-7;

/// The unit of a constant bias may be up to this many steps of the format.
const MOST_STEPS_A_UNIT: f64 = 2.0;

/// One primitive at one place on the screen. Whenever it is drawn, a driver gives it the same depths.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PlaneId(pub u64);

/// The depths that a driver may have stored for one sample.
#[derive(Clone, Copy)]
pub(super) struct StoredDepth {
    low: f32,
    high: f32,
    /// What wrote it, if that is certain.
    writer: Option<(PlaneId, DepthBiasState)>,
}

impl StoredDepth {
    pub(super) fn cleared(depth: f32, format: TextureFormat) -> Self {
        let depth = quantized(depth.into(), format);
        Self {
            low: depth,
            high: depth,
            writer: None,
        }
    }

    pub(super) fn hull(self, other: Self) -> Self {
        let writer = if self.writer == other.writer {
            self.writer
        } else {
            None
        };
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            writer,
        }
    }
}

/// A primitive's depth at one sample.
pub(super) struct FragmentDepth {
    pub depth: f64,
    /// Its change over a pixel, along the steeper axis.
    pub slope: f64,
    pub bias: DepthBiasState,
    pub format: TextureFormat,
    /// `None` for the exact driver, which has no freedom.
    pub freedom: Option<Freedom>,
}

#[derive(Clone, Copy)]
pub(super) struct Freedom {
    pub plane: PlaneId,
    /// The primitive's greatest depth, which sets the unit of a bias in a float buffer.
    pub deepest: f64,
    /// How far, in pixels, from the sample a driver may evaluate it.
    pub stray: f64,
}

impl FragmentDepth {
    /// The least and the greatest that this bias may add. Neither has the other sign than its terms.
    fn bias_range(&self, bias: DepthBiasState) -> [f64; 2] {
        let step = step(self.depth, self.format);
        let mut largest_step = step;
        let mut steepest = self.slope;
        if let Some(freedom) = self.freedom {
            largest_step = step.max(self::step(freedom.deepest, self.format)) * MOST_STEPS_A_UNIT;
            // The slope may also be taken as the length of the gradient.
            steepest *= std::f64::consts::SQRT_2;
        }
        let sorted = |[a, b]: [f64; 2]| [a.min(b), a.max(b)];
        let constant = sorted([step, largest_step].map(|unit| f64::from(bias.constant) * unit));
        let sloped =
            sorted([self.slope, steepest].map(|slope| f64::from(bias.slope_scale) * slope));
        [0, 1].map(|end| clamped(constant[end] + sloped[end], bias.clamp.into()))
    }

    fn error(&self) -> f64 {
        // A level surface has the same depth on every driver.
        if self.slope == 0.0 {
            0.0
        } else {
            step(self.depth, self.format) + self.depth * ARITHMETIC_ERROR
        }
    }

    pub(super) fn stored(&self) -> StoredDepth {
        let play = self.freedom.map_or(0.0, |freedom| {
            2.0 * self.slope * freedom.stray + self.error()
        });
        let [least, most] = self.bias_range(self.bias);
        StoredDepth {
            low: quantized(self.depth + least - play, self.format),
            high: quantized(self.depth + most + play, self.format),
            writer: self.freedom.map(|freedom| (freedom.plane, self.bias)),
        }
    }

    /// Whether the test passes on some driver, and whether it fails on some.
    pub(super) fn test(&self, compare: Compare, old: StoredDepth) -> (bool, bool) {
        let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater]
            .into_iter()
            .zip(self.possible_orders(old));
        let outcomes = orders
            .filter(|(_, is_possible)| *is_possible)
            .map(|(order, _)| holds(compare, order));
        outcomes.fold((false, false), |(passes, fails), holds| {
            (passes || holds, fails || !holds)
        })
    }

    /// Whether this may be less than `old`, equal to it, and greater.
    fn possible_orders(&self, old: StoredDepth) -> [bool; 3] {
        let new = self.stored();
        let overlap = new.low <= old.high && old.low <= new.high;
        let by_range = [new.low < old.high, overlap, new.high > old.low];
        let Some((_, old_bias)) = old
            .writer
            .filter(|(plane, _)| new.writer.is_some_and(|(own, _)| own == *plane))
        else {
            return by_range;
        };
        if old_bias == self.bias {
            return [false, true, false];
        }
        // On one plane only the biases differ, and rounding can swallow their difference but not turn it round.
        let [least, most] = self.bias_over(old_bias);
        let is_swallowed = least.max(-most) <= self.error() || new.low == 0.0 || new.high == 1.0;
        [
            by_range[0] && least < 0.0,
            overlap && is_swallowed,
            by_range[2] && most > 0.0,
        ]
    }

    /// The least and the greatest by which its bias may exceed `other`.
    fn bias_over(&self, other: DepthBiasState) -> [f64; 2] {
        if self.bias.clamp == 0.0 && other.clamp == 0.0 {
            let constant = self.bias.constant.saturating_sub(other.constant);
            return self.bias_range(DepthBiasState {
                constant,
                slope_scale: self.bias.slope_scale - other.slope_scale,
                clamp: 0.0,
            });
        }
        let [least, most] = self.bias_range(self.bias);
        let [other_least, other_most] = self.bias_range(other);
        [least - other_most, most - other_least]
    }
}

fn clamped(bias: f64, limit: f64) -> f64 {
    if limit > 0.0 {
        bias.min(limit)
    } else if limit < 0.0 {
        bias.max(limit)
    } else {
        bias
    }
}

/// The smallest difference that the format can hold at this depth.
fn step(depth: f64, format: TextureFormat) -> f64 {
    match format {
        TextureFormat::Depth16Unorm => 1.0 / 65_535.0,
        TextureFormat::Depth24Plus | TextureFormat::Depth24PlusStencil8 => 1.0 / 16_777_215.0,
        _ => (depth.abs().max(1e-30).log2().floor() - 23.0).exp2(),
    }
}

fn quantized(depth: f64, format: TextureFormat) -> f32 {
    let step = step(depth, format);
    ((depth.clamp(0.0, 1.0) / step).round() * step) as f32
}

/// `order` is that of the new value against the old.
pub(super) fn holds(compare: Compare, order: Ordering) -> bool {
    match compare {
        Compare::Never => false,
        Compare::Less => order.is_lt(),
        Compare::Equal => order.is_eq(),
        Compare::LessEqual => order.is_le(),
        Compare::Greater => order.is_gt(),
        Compare::NotEqual => order.is_ne(),
        Compare::GreaterEqual => order.is_ge(),
        Compare::Always => true,
    }
}
