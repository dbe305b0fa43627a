//! One swept parameter, and its value at each place.

use crate::input::node::{Node, Value};
use crate::input::params::{Params, unit_hash};
use crate::results::Setting;

/// Digits of a value beyond this many, after its first, are the rounding error of its steps.
const TIDY_DIGITS: usize = 11;

/// A value nearer to zero than this is the rounding error of steps that add up to zero.
const ZERO_NOISE: f64 = 1e-14;

pub(super) enum AxisValues {
    /// Of any type, as `--set` would take them.
    Listed(Vec<String>),
    /// What a search found.
    Found(Vec<f64>),
    /// The last value is `to`, however short its step.
    Grid {
        from: f64,
        to: f64,
        step: f64,
        count: u64,
    },
    /// One value in each of `count` equal parts of the range.
    Random {
        from: f64,
        to: f64,
        count: u64,
        seed: u64,
    },
}

impl AxisValues {
    fn len(&self) -> u64 {
        match self {
            Self::Listed(values) => values.len() as u64,
            Self::Found(numbers) => numbers.len() as u64,
            Self::Grid { count, .. } | Self::Random { count, .. } => *count,
        }
    }

    fn has_fractions(&self) -> bool {
        match self {
            Self::Listed(_) => false,
            Self::Grid { from, to, step, .. } => {
                [from, to, step].iter().any(|number| number.fract() != 0.0)
            }
            Self::Found(_) | Self::Random { .. } => true,
        }
    }

    /// To the last bit.
    fn exact(&self, place: u64) -> String {
        let number = match *self {
            Self::Listed(ref values) => return values[place as usize].clone(),
            Self::Found(ref numbers) => numbers[place as usize],
            Self::Grid { to, count, .. } if place + 1 == count => to,
            Self::Grid { from, step, .. } => from + place as f64 * step,
            Self::Random {
                from,
                to,
                count,
                seed,
            } => {
                let parts = place as f64 + unit_hash([seed, count, place]);
                from + (to - from) * parts / count as f64
            }
        };

        // Adding zero turns -0 into 0.
        (number + 0.0).to_string()
    }
}

pub(crate) struct SweepAxis {
    pub name: String,
    values: AxisValues,
    /// The range is of floats and the parameter is not written as one, so a whole value must say so
    /// itself.
    marks_floats: bool,
}

impl SweepAxis {
    /// `written` is the value that the parameter has outside the sweep.
    pub(super) fn new(name: &str, values: AxisValues, written: &Node) -> Self {
        let is_written_as_float = matches!(written.value, Value::Float(_));
        Self {
            name: name.to_owned(),
            marks_floats: values.has_fractions() && !is_written_as_float,
            values,
        }
    }

    pub(crate) fn len(&self) -> u64 {
        self.values.len()
    }

    /// Without the noise in the last digits.
    pub(crate) fn tidy_value(&self, place: u64) -> String {
        let exact = self.values.exact(place);
        if matches!(self.values, AxisValues::Listed(_)) {
            return exact;
        }

        match without_noise(&exact) {
            Some(number) => number.to_string(),
            None => exact,
        }
    }

    pub(super) fn exact_setting(&self, place: u64) -> Setting {
        self.setting(self.values.exact(place))
    }

    pub(super) fn tidy_setting(&self, place: u64) -> Setting {
        self.setting(self.tidy_value(place))
    }

    fn setting(&self, mut value: String) -> Setting {
        if self.marks_floats && !value.contains('.') {
            value += ".0";
        }
        Setting {
            name: self.name.clone(),
            value,
        }
    }

    /// Whether its every value is the one that the parameter has anyway.
    pub(super) fn stays_as_written(&self, params: &Params) -> bool {
        let Some(written) = params.lookup(&self.name).ok().map(Node::to_string) else {
            return false;
        };
        (0..self.len()).all(|place| is_same_value(&self.values.exact(place), &written))
    }
}

fn without_noise(exact: &str) -> Option<f64> {
    let number: f64 = exact.parse().ok()?;
    let rounded: f64 = format!("{number:.TIDY_DIGITS$e}").parse().ok()?;
    if rounded.abs() < ZERO_NOISE {
        return Some(0.0);
    }
    Some(rounded)
}

/// `1` and `1.0` are one value.
fn is_same_value(one: &str, other: &str) -> bool {
    match (one.parse::<f64>(), other.parse::<f64>()) {
        (Ok(one), Ok(other)) => one == other,
        _ => one == other,
    }
}
