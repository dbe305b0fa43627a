//! An entry of `[sweep]`, and the values that it stands for.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Strategy;
use super::axis::AxisValues;
use crate::base::limits;
use crate::base::problem::{Result, problem, require};
use crate::case::values::Deferred;
use crate::input::deserialize;
use crate::input::node::{Node, Value};
use crate::input::params::Params;

/// A last step shorter than this share of the others is the rounding error of a range that they
/// divide.
const STEP_NOISE: f64 = 1e-6;

/// Each seed stands for this many, so that the axes of one sweep draw different values.
const AXES_A_SEED: u64 = 64;

/// A list of values, or a range.
#[derive(Deserialize, JsonSchema)]
#[schemars(untagged)]
pub(crate) enum AxisKeys {
    List(Vec<Deferred>),
    Table(RangeKeys),
}

/// From `from` to `to`, both included, with `step`, `samples` or `search`.
#[derive(Default, Deserialize, JsonSchema)]
pub(crate) struct RangeKeys {
    from: f64,
    to: f64,
    /// Tries `from + i × step`, and then `to`.
    step: Option<f64>,
    /// Tries this many random values, one in each equal part of the range.
    samples: Option<u64>,
    /// The seed of those values.
    #[serde(default)]
    seed: u64,
    /// Tries the values at which an edge or a texel border crosses a pixel centre, and their neighbours.
    #[serde(default)]
    search: bool,
}

/// `search` finds the values that are worth trying between a lower and a higher end.
pub(super) fn read_values(
    node: &Node,
    params: &Params,
    strategy: Strategy,
    axis_number: usize,
    search: impl FnOnce(f64, f64) -> Result<Vec<f64>>,
) -> Result<AxisValues> {
    let keys = deserialize::read(node, params)?;
    let substituted = params.substitute(node)?;

    match keys {
        AxisKeys::List(listed) => match &substituted.value {
            Value::List(items) if !listed.is_empty() => {
                let values = items.iter().map(Node::to_string).collect();
                Ok(AxisValues::Listed(values))
            }
            _ => Err(problem!("it lists no values")),
        },
        AxisKeys::Table(mut range) => {
            range.follow(strategy);
            range.values(axis_number, search)
        }
    }
}

impl RangeKeys {
    fn follow(&mut self, strategy: Strategy) {
        if strategy.search || strategy.samples.is_some() {
            self.step = None;
            self.samples = strategy.samples;
            self.search = strategy.search;
        }
        if let Some(seed) = strategy.seed {
            self.seed = seed;
        }
    }

    fn values(
        &self,
        axis_number: usize,
        search: impl FnOnce(f64, f64) -> Result<Vec<f64>>,
    ) -> Result<AxisValues> {
        require!(
            (self.to - self.from).is_finite(),
            "to",
            "the range is over the limit of what a number holds"
        );

        match (self.step, self.samples) {
            (Some(step), None) if !self.search => self.grid(step),
            (None, Some(count)) if !self.search => self.random(count, axis_number),
            (None, None) if self.search => {
                let lower = self.from.min(self.to);
                let higher = self.from.max(self.to);
                Ok(AxisValues::Found(search(lower, higher)?))
            }
            _ => Err(
                problem!("a range takes exactly one of `step`, `samples` and `search`")
                    .help("on the command line: from..to:step, --samples N or --search"),
            ),
        }
    }

    fn grid(&self, step: f64) -> Result<AxisValues> {
        let Self { from, to, .. } = *self;
        require!(
            step != 0.0,
            "step",
            "`step` is 0, so the sweep would never end"
        );

        let steps = (to - from) / step;
        require!(
            steps >= 0.0,
            "step",
            "a `step` of {step} leads away from {to}"
        );

        let count = ((steps - STEP_NOISE).ceil() + 1.0) as u64;
        limits::check("sweep points", count, limits::SWEEP_POINTS)?;
        Ok(AxisValues::Grid {
            from,
            to,
            step,
            count,
        })
    }

    fn random(&self, count: u64, axis_number: usize) -> Result<AxisValues> {
        require!(count > 0, "samples", "`samples` must be at least 1");

        let first_seed = self.seed.wrapping_mul(AXES_A_SEED);
        Ok(AxisValues::Random {
            from: self.from,
            to: self.to,
            count,
            seed: first_seed.wrapping_add(axis_number as u64),
        })
    }
}
