//! The points of a sweep: every combination of its axes' values, each known by a number.

use super::axis::SweepAxis;
use crate::results::Setting;

pub(crate) struct Sweep {
    pub axes: Vec<SweepAxis>,
    pub warnings: Vec<String>,
}

impl Sweep {
    pub(crate) fn len(&self) -> u64 {
        self.axes.iter().map(SweepAxis::len).product()
    }

    /// The point's place along each axis. The first axis changes fastest.
    pub(crate) fn places(&self, point: u64) -> impl Iterator<Item = (&SweepAxis, u64)> {
        let mut rest = point;
        self.axes.iter().map(move |axis| {
            let place = rest % axis.len();
            rest /= axis.len();
            (axis, place)
        })
    }

    /// Its values to the last bit.
    pub(crate) fn point(&self, point: u64) -> Vec<Setting> {
        self.places(point)
            .map(|(axis, place)| axis.exact_setting(place))
            .collect()
    }

    /// Its values without the noise in their last digits.
    pub(crate) fn tidy_point(&self, point: u64) -> Vec<Setting> {
        self.places(point)
            .map(|(axis, place)| axis.tidy_setting(place))
            .collect()
    }
}
