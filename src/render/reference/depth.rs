//! What a driver may have in its depth buffer, and how a depth test may then come out.

use std::cmp::Ordering;
use std::f64::consts::SQRT_2;
use std::hash::{DefaultHasher, Hash, Hasher};

use wgpu::{CompareFunction, DepthBiasState, TextureFormat};

use super::interpolate::ARITHMETIC_ERROR;
use crate::scene::Draw;

/// The unit of a constant bias may be up to this many steps of the format.
const MOST_STEPS_A_UNIT: f64 = 2.0;

/// Adding a bias rounds twice, to an f32 and to the format, and may lose so many steps.
const MOST_STEPS_ROUNDED_AWAY: f64 = 1.5;

/// The steps of the 16-bit and 24-bit formats.
const STEP_OF_16_BITS: f64 = 1.0 / 65_535.0;
const STEP_OF_24_BITS: f64 = 1.0 / 16_777_215.0;

/// An f32 keeps this many bits below its leading one.
const FLOAT_FRACTION_BITS: f64 = 23.0;

/// A depth nearer to 0 has the step of this one, since 0 has no exponent.
const SMALLEST_FLOAT_DEPTH: f64 = 1e-30;

/// One primitive at one place on the screen. Whenever it is drawn, a driver gives it the same depths.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PlaneId(u64);

impl PlaneId {
    /// Of the primitive of `draw` that has these vertices.
    pub(super) fn of(draw: &Draw, indices: &[u32]) -> Self {
        let mut hasher = DefaultHasher::new();
        for &index in indices {
            let clip = draw.clip(&draw.vertices[index as usize]).0;
            clip.to_array().map(f32::to_bits).hash(&mut hasher);
        }

        let viewport = draw.state.viewport;
        let numbers = [viewport.x, viewport.y, viewport.width, viewport.height];
        numbers.map(f32::to_bits).hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// What put a depth in the buffer.
#[derive(Clone, Copy, PartialEq)]
struct DepthWriter {
    plane: PlaneId,
    bias: DepthBiasState,
}

/// The depths that a driver may have stored for one sample.
#[derive(Clone, Copy)]
pub(super) struct StoredDepth {
    low: f32,
    high: f32,
    /// `None` unless it is certain.
    writer: Option<DepthWriter>,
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

    /// For a sample that may hold either.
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

/// How a depth or stencil test comes out, over everything that a driver may do.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TestOutcome {
    Passes,
    Fails,
    Either,
}

impl TestOutcome {
    pub(super) fn of(may_pass: bool, may_fail: bool) -> Self {
        if !may_pass {
            Self::Fails
        } else if may_fail {
            Self::Either
        } else {
            Self::Passes
        }
    }
}

/// How a new depth may lie against the old one.
struct PossibleOrders {
    less: bool,
    equal: bool,
    greater: bool,
}

impl PossibleOrders {
    const ONLY_EQUAL: Self = Self {
        less: false,
        equal: true,
        greater: false,
    };

    /// Whether `is_wanted` holds for any of them.
    fn any(&self, is_wanted: impl Fn(Ordering) -> bool) -> bool {
        (self.less && is_wanted(Ordering::Less))
            || (self.equal && is_wanted(Ordering::Equal))
            || (self.greater && is_wanted(Ordering::Greater))
    }
}

/// The least and the greatest that a bias may add to a depth.
#[derive(Clone, Copy)]
struct BiasRange {
    least: f64,
    most: f64,
}

impl BiasRange {
    fn between(one: f64, other: f64) -> Self {
        Self {
            least: one.min(other),
            most: one.max(other),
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
    pub freedom: Option<DepthFreedom>,
}

/// What decides how far a driver's depth may be from the exact one.
#[derive(Clone, Copy)]
pub(super) struct DepthFreedom {
    pub plane: PlaneId,
    /// The primitive's greatest depth, which sets the unit of a bias in a float buffer.
    pub deepest: f64,
    /// How far, in pixels, from the sample a driver may evaluate it.
    pub stray: f64,
    /// How many times larger than at the sample the numbers were that its depth is worked out from. At least 1.
    pub magnification: f64,
}

impl FragmentDepth {
    /// What the buffer holds if this is written.
    pub(super) fn stored(&self) -> StoredDepth {
        let mut play = 0.0;
        let mut writer = None;
        if let Some(freedom) = self.freedom {
            // It may stray along both axes, and neither is steeper than `slope`.
            play = 2.0 * self.slope * freedom.stray + self.error();
            writer = Some(DepthWriter {
                plane: freedom.plane,
                bias: self.bias,
            });
        }

        let bias = self.bias_range(self.bias);
        StoredDepth {
            low: quantized(self.depth + bias.least - play, self.format),
            high: quantized(self.depth + bias.most + play, self.format),
            writer,
        }
    }

    pub(super) fn test(&self, compare: CompareFunction, old: StoredDepth) -> TestOutcome {
        let orders = self.possible_orders(old);
        let may_pass = orders.any(|order| holds(compare, order));
        let may_fail = orders.any(|order| !holds(compare, order));
        TestOutcome::of(may_pass, may_fail)
    }

    fn possible_orders(&self, old: StoredDepth) -> PossibleOrders {
        let new = self.stored();
        let by_range = PossibleOrders {
            less: new.low < old.high,
            equal: new.low <= old.high && old.low <= new.high,
            greater: new.high > old.low,
        };

        let Some(old_bias) = self.bias_on_same_plane(old) else {
            return by_range;
        };
        if old_bias == self.bias {
            return PossibleOrders::ONLY_EQUAL;
        }

        // On one plane only the biases differ. Rounding or clamping can swallow their difference,
        // but not turn it round.
        let excess = self.bias_over(old_bias);
        let may_round_away = excess.least.max(-excess.most)
            <= MOST_STEPS_ROUNDED_AWAY * step(self.depth, self.format);
        let may_be_clamped = new.low == 0.0 || new.high == 1.0;
        PossibleOrders {
            less: by_range.less && excess.least < 0.0,
            equal: by_range.equal && (may_round_away || may_be_clamped),
            greater: by_range.greater && excess.most > 0.0,
        }
    }

    /// The bias that `old` was written with, if this same primitive is known to have written it.
    fn bias_on_same_plane(&self, old: StoredDepth) -> Option<DepthBiasState> {
        let writer = old.writer?;
        if writer.plane != self.freedom?.plane {
            return None;
        }
        Some(writer.bias)
    }

    /// By how much its own bias may exceed `other`.
    fn bias_over(&self, other: DepthBiasState) -> BiasRange {
        // Both are in the same units, whichever the driver has, so their terms can be subtracted.
        if self.bias.clamp == 0.0 && other.clamp == 0.0 {
            return self.bias_range(DepthBiasState {
                constant: self.bias.constant.saturating_sub(other.constant),
                slope_scale: self.bias.slope_scale - other.slope_scale,
                clamp: 0.0,
            });
        }

        let own = self.bias_range(self.bias);
        let other = self.bias_range(other);
        BiasRange {
            least: own.least - other.most,
            most: own.most - other.least,
        }
    }

    /// A driver may choose the size of each term of a bias, but not its sign.
    fn bias_range(&self, bias: DepthBiasState) -> BiasRange {
        let smallest_unit = step(self.depth, self.format);
        let mut largest_unit = smallest_unit;
        let mut steepest = self.slope;
        if let Some(freedom) = self.freedom {
            let step_at_deepest = step(freedom.deepest, self.format);
            largest_unit = smallest_unit.max(step_at_deepest) * MOST_STEPS_A_UNIT;
            // The slope may also be taken as the length of the gradient.
            steepest *= SQRT_2;
        }

        let units = f64::from(bias.constant);
        let constant = BiasRange::between(units * smallest_unit, units * largest_unit);

        let scale = f64::from(bias.slope_scale);
        let sloped = BiasRange::between(scale * self.slope, scale * steepest);

        let limit = f64::from(bias.clamp);
        BiasRange {
            least: clamped(constant.least + sloped.least, limit),
            most: clamped(constant.most + sloped.most, limit),
        }
    }

    /// By how much a driver's arithmetic may miss the depth.
    fn error(&self) -> f64 {
        // A level surface has the same depth on every driver.
        if self.slope == 0.0 {
            return 0.0;
        }
        let magnification = self
            .freedom
            .as_ref()
            .map_or(1.0, |freedom| freedom.magnification);
        step(self.depth, self.format) + self.depth * ARITHMETIC_ERROR * magnification
    }
}

/// A limit holds on its own side of 0, and a limit of 0 is none.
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
        TextureFormat::Depth16Unorm => STEP_OF_16_BITS,
        TextureFormat::Depth24Plus | TextureFormat::Depth24PlusStencil8 => STEP_OF_24_BITS,
        _ => {
            let exponent = depth.abs().max(SMALLEST_FLOAT_DEPTH).log2().floor();
            (exponent - FLOAT_FRACTION_BITS).exp2()
        }
    }
}

/// The nearest depth that the format can hold.
fn quantized(depth: f64, format: TextureFormat) -> f32 {
    let step = step(depth, format);
    let steps = (depth.clamp(0.0, 1.0) / step).round();
    (steps * step) as f32
}

/// `order` is that of the new value against the old.
#[inline]
pub(super) fn holds(compare: CompareFunction, order: Ordering) -> bool {
    match compare {
        CompareFunction::Never => false,
        CompareFunction::Less => order.is_lt(),
        CompareFunction::Equal => order.is_eq(),
        CompareFunction::LessEqual => order.is_le(),
        CompareFunction::Greater => order.is_gt(),
        CompareFunction::NotEqual => order.is_ne(),
        CompareFunction::GreaterEqual => order.is_ge(),
        CompareFunction::Always => true,
    }
}
