//! Statistics on a part of many pixels.

use super::grid::{Point, nth_point};
use crate::picture::geometry::{Rect, Size};

use glam::DVec2;

/// At most `most` of the items, in order, picked without a pattern that a picture could share.
pub(crate) fn spread<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    spread_places(items.len(), most)
        .map(|place| items[place])
        .collect()
}

/// The same of all the points in a rectangle.
pub(crate) fn spread_over(rect: Rect, most: usize) -> Vec<Point> {
    spread_places(rect.area(), most)
        .map(|place| nth_point(rect, place))
        .collect()
}

fn spread_places(count: usize, most: usize) -> impl Iterator<Item = usize> {
    let mut random = fastrand::Rng::with_seed(1);
    let stretch = count.div_ceil(most).max(1);
    let starts = (0..count).step_by(stretch);
    starts.map(move |start| start + random.usize(..stretch.min(count - start)))
}

/// So many points of a frame, the same ones each time.
pub(crate) fn anywhere(frame: Size, count: usize) -> Vec<Point> {
    let mut random = fastrand::Rng::with_seed(2);
    let size = frame.as_vec2().as_ivec2();
    let point = |_| Point::new(random.i32(0..size.x), random.i32(0..size.y));
    (0..count).map(point).collect()
}

/// The share of some weight for which something holds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Vote {
    agreeing: f32,
    all: f32,
}

impl Vote {
    pub(crate) fn add(&mut self, agrees: bool, weight: f32) {
        self.all += weight;
        if agrees {
            self.agreeing += weight;
        }
    }

    /// 0 if nothing was added.
    pub(crate) fn share(self) -> f32 {
        self.agreeing / self.all.max(f32::MIN_POSITIVE)
    }
}

/// Values, each with a weight.
#[derive(Clone, Default)]
pub(crate) struct Weighted(Vec<(f32, f32)>);

impl Weighted {
    pub(crate) fn evenly(values: impl IntoIterator<Item = f32>) -> Self {
        Self(values.into_iter().map(|value| (value, 1.0)).collect())
    }

    pub(crate) fn add(&mut self, value: f32, weight: f32) {
        self.0.push((value, weight));
    }

    /// The value with this share of the weight below it. 0 if there is none.
    pub(crate) fn quantile(&mut self, share: f32) -> f32 {
        self.0.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let all: f32 = self.0.iter().map(|(_, weight)| weight).sum();
        let mut below = 0.0;
        for &(value, weight) in &self.0 {
            below += weight;
            if below >= share * all {
                return value;
            }
        }
        self.0.last().map_or(0.0, |(value, _)| *value)
    }

    pub(crate) fn median(&mut self) -> f32 {
        self.quantile(0.5)
    }
}

/// The lower one of an even count. 0 if there is no value.
pub(crate) fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let Some(last) = values.len().checked_sub(1) else {
        return 0.0;
    };
    *values.select_nth_unstable_by(last / 2, f32::total_cmp).1
}

/// Pearson's, from −1 to 1. It is 0 if either value never changes.
pub(crate) fn correlation(pairs: impl Iterator<Item = (f32, f32)>) -> f32 {
    let mut count = 0.0;
    let mut sums = DVec2::ZERO;
    let mut squares = DVec2::ZERO;
    let mut products = 0.0;
    for (a, b) in pairs {
        let both = DVec2::new(a.into(), b.into());
        count += 1.0;
        sums += both;
        squares += both * both;
        products += both.element_product();
    }
    let spreads = (squares - sums * sums / count).element_product();
    if spreads.is_nan() || spreads < f64::from(f32::EPSILON) {
        return 0.0;
    }
    ((products - sums.element_product() / count) / spreads.sqrt()) as f32
}
