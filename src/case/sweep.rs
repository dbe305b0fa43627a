//! The values that each swept parameter takes. They are computed when asked for, never listed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Case;
use super::values::Deferred;
use crate::base::limits;
use crate::base::problem::{Result, problem, require};
use crate::input::deserialize;
use crate::input::node::{Node, Value};
use crate::input::params::{Params, in_identifier, parse_value, unit_hash};
use crate::results::Setting;

/// A last step shorter than this share of the others is the rounding error of a range that they divide.
const STEP_NOISE: f64 = 1e-6;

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

/// How the command line wants ranges to be covered, instead of as they say.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Strategy {
    pub samples: Option<u64>,
    pub seed: Option<u64>,
    pub search: bool,
}

/// What the command line says of sweeps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SweepFlags {
    /// Each `--sweep name=values`.
    pub sweeps: Vec<Setting>,
    pub strategy: Strategy,
}

/// Finds the values of a named parameter, between two ends, that are worth trying. It may add warnings.
pub(crate) type Search<'a> = &'a dyn Fn(&str, f64, f64, &mut Vec<String>) -> Result<Vec<f64>>;

enum Values {
    Listed(Vec<String>),
    Numbers(Vec<f64>),
    /// The last value is `to`, however short its step.
    Grid {
        from: f64,
        to: f64,
        step: f64,
        count: u64,
    },
    Random {
        from: f64,
        to: f64,
        count: u64,
        seed: u64,
    },
}

impl Values {
    fn has_fractions(&self) -> bool {
        match self {
            Self::Listed(_) => false,
            Self::Grid { from, to, step, .. } => {
                [from, to, step].iter().any(|number| number.fract() != 0.0)
            }
            Self::Numbers(_) | Self::Random { .. } => true,
        }
    }
}

pub(crate) struct Axis {
    pub name: String,
    values: Values,
    /// The range is of floats and the parameter is not written as one, so a whole value must say so itself.
    marks_floats: bool,
}

impl Axis {
    pub(crate) fn len(&self) -> u64 {
        match &self.values {
            Values::Listed(values) => values.len() as u64,
            Values::Numbers(values) => values.len() as u64,
            Values::Grid { count, .. } | Values::Random { count, .. } => *count,
        }
    }

    /// To the last bit.
    fn value(&self, index: u64) -> String {
        let number = match self.values {
            Values::Listed(ref values) => return values[index as usize].clone(),
            Values::Numbers(ref values) => values[index as usize],
            Values::Grid { to, count, .. } if index + 1 == count => to,
            Values::Grid { from, step, .. } => from + index as f64 * step,
            Values::Random {
                from,
                to,
                count,
                seed,
            } => {
                from + (to - from) * (index as f64 + unit_hash([seed, count, index])) / count as f64
            }
        };
        (number + 0.0).to_string()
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
    fn stays_as_written(&self, params: &Params) -> bool {
        let Ok(written) = params.lookup(&self.name).map(|node| node.to_string()) else {
            return false;
        };
        (0..self.len()).all(|index| is_same_value(&self.value(index), &written))
    }

    /// Without the noise in the last digits.
    pub(crate) fn tidy_value(&self, index: u64) -> String {
        let value = self.value(index);
        let tidy = value
            .parse::<f64>()
            .ok()
            .filter(|_| !matches!(self.values, Values::Listed(_)))
            .and_then(|number| format!("{number:.11e}").parse::<f64>().ok());
        tidy.map_or(value, |number| {
            if number.abs() < 1e-14 { 0.0 } else { number }.to_string()
        })
    }
}

pub(crate) struct Sweep {
    pub(crate) axes: Vec<Axis>,
    pub warnings: Vec<String>,
}

/// The parameters that the case or the command line sweeps, even if `--set` pins them.
pub(crate) fn swept_names<'a>(
    case: &'a Case,
    flags: &'a SweepFlags,
) -> impl Iterator<Item = &'a str> {
    let asked = flags
        .sweeps
        .iter()
        .map(|sweep| sweep.name.as_str())
        .filter(|name| case.parameter_names().any(|known| known == *name));
    case.root
        .table("sweep")
        .unwrap_or_default()
        .iter()
        .map(|entry| entry.key.as_str())
        .chain(asked)
}

impl Sweep {
    /// `None` if nothing is swept.
    pub(crate) fn of(case: &Case, flags: &SweepFlags, search: Search<'_>) -> Result<Option<Self>> {
        let mut sweep = Self {
            axes: Vec::new(),
            warnings: Vec::new(),
        };
        let params = case.params(&case.spec(0));
        for (place, name) in swept_names(case, flags)
            .enumerate()
            .filter(|(_, name)| !case.is_set(name))
        {
            if sweep.axes.iter().any(|axis| axis.name == name) {
                continue;
            }
            let asked = flags.sweeps.iter().rfind(|sweep| sweep.name == name);
            let node = asked.map_or_else(
                || Ok(case.root.table("sweep")?[place].node.clone()),
                from_command_line,
            )?;
            let values = read(
                &node,
                &params,
                flags.strategy,
                place as u64,
                &mut |from, to| search(name, from, to, &mut sweep.warnings),
            );
            if !is_read(case, name) {
                sweep.warnings.push(format!(
                    "neither the case nor a renderer's command uses `{name}`, so its sweep changes nothing"
                ));
            }
            let values = values.map_err(|problem| {
                node.blame(problem)
                    .context(format!("the sweep of `{name}`"))
            })?;
            let is_float = matches!(params.lookup(name)?.value, Value::Float(_));
            sweep.axes.push(Axis {
                name: name.to_owned(),
                marks_floats: values.has_fractions() && !is_float,
                values,
            });
        }
        if sweep.axes.is_empty() {
            return Ok(None);
        }
        let frames = sweep
            .axes
            .iter()
            .fold(u64::from(case.frame_count()), |count, axis| {
                count.saturating_mul(axis.len())
            });
        limits::check("sweep points", frames, limits::SWEEP_POINTS)
            .map_err(|problem| problem.key("sweep"))?;
        require!(
            !case.expects().is_empty(),
            "sweep",
            "a sweep with no [[expect]] checks nothing: the golden is of [params] alone"
        );
        if sweep.axes.iter().all(|axis| axis.stays_as_written(&params)) {
            sweep.warnings.push(
                "the sweep's only point is [params] as written, so it changes nothing".to_owned(),
            );
        }
        Ok(Some(sweep))
    }

    pub(crate) fn len(&self) -> u64 {
        self.axes.iter().map(Axis::len).product()
    }

    /// The point's place along each axis. The first axis changes fastest.
    pub(crate) fn places(&self, mut point: u64) -> impl Iterator<Item = (&Axis, u64)> {
        self.axes.iter().map(move |axis| {
            let place = point % axis.len();
            point /= axis.len();
            (axis, place)
        })
    }

    pub(crate) fn point(&self, point: u64) -> Vec<Setting> {
        self.places(point)
            .map(|(axis, place)| axis.setting(axis.value(place)))
            .collect()
    }

    pub(crate) fn tidy_point(&self, point: u64) -> Vec<Setting> {
        self.places(point)
            .map(|(axis, place)| axis.setting(axis.tidy_value(place)))
            .collect()
    }
}

/// `1` and `1.0` are one value.
fn is_same_value(one: &str, other: &str) -> bool {
    match (one.parse::<f64>(), other.parse::<f64>()) {
        (Ok(one), Ok(other)) => one == other,
        _ => one == other,
    }
}

fn is_read(case: &Case, name: &str) -> bool {
    fn mentions(node: &Node, is_in: &dyn Fn(&str) -> bool) -> bool {
        match &node.value {
            Value::Text(text) => is_in(text),
            Value::List(items) => items.iter().any(|item| mentions(item, is_in)),
            _ => node
                .entries()
                .iter()
                .any(|entry| mentions(&entry.node, is_in)),
        }
    }
    let is_in = |text: &str| text.split(|c| !in_identifier(c)).any(|word| word == name);
    let placeholders = [format!("{{{name}}}"), format!("{{{name}:")];
    let renderers = case.suite().config.renderer.values();
    let mut arguments =
        renderers.flat_map(|renderer| renderer.command.iter().chain(renderer.env.values()));
    let mut parts = case
        .root
        .entries()
        .iter()
        .filter(|entry| !matches!(&*entry.key, "description" | "sweep"));
    parts.any(|entry| mentions(&entry.node, &is_in))
        || arguments.any(|argument| {
            placeholders
                .iter()
                .any(|placeholder| argument.0.contains(placeholder))
        })
}

/// `from..to:step`, `from..to`, or `a,b,c`.
fn from_command_line(sweep: &Setting) -> Result<Node> {
    let Some((from, rest)) = sweep
        .value
        .split_once("..")
        .filter(|(_, rest)| !rest.starts_with(['/', '\\']))
    else {
        // Each stays as it was typed until the parameter's type is known.
        let typed = |text: &str| Node::unplaced(Value::Text(text.trim().to_owned()));
        return Ok(Node::unplaced(Value::List(
            sweep.value.split(',').map(typed).collect(),
        )));
    };
    let (to, step) = rest
        .trim_start_matches('=')
        .split_once(':')
        .map_or((rest, None), |(to, step)| (to, Some(step)));
    let parts = [("from", Some(from)), ("to", Some(to)), ("step", step)]
        .into_iter()
        .filter_map(|(key, text)| Some((key, text?)));
    let entry = |(key, text): (&str, &str)| crate::input::node::Entry {
        key: key.to_owned(),
        key_span: Default::default(),
        node: parse_value(text),
    };
    if from.trim().is_empty() || to.trim().is_empty() {
        return Err(problem!("`--sweep {sweep}` lacks an end").help("write name=from..to:step"));
    }
    Ok(Node::unplaced(Value::Table(parts.map(entry).collect())))
}

fn read(
    node: &Node,
    params: &Params,
    strategy: Strategy,
    salt: u64,
    search: &mut dyn FnMut(f64, f64) -> Result<Vec<f64>>,
) -> Result<Values> {
    let mut range = match (
        deserialize::read(node, params)?,
        &params.substitute(node)?.value,
    ) {
        (AxisKeys::Table(range), _) => range,
        (AxisKeys::List(listed), Value::List(items)) if !listed.is_empty() => {
            return Ok(Values::Listed(
                items.iter().map(ToString::to_string).collect(),
            ));
        }
        _ => return Err(problem!("it lists no values")),
    };
    if strategy.search || strategy.samples.is_some() {
        range = RangeKeys {
            step: None,
            samples: strategy.samples,
            search: strategy.search,
            ..range
        };
    }
    let RangeKeys { from, to, .. } = range;
    require!(
        (to - from).is_finite(),
        "to",
        "the range is over the limit of what a number holds"
    );
    match (range.step, range.samples, range.search) {
        (Some(step), None, false) => {
            require!(
                step != 0.0,
                "step",
                "`step` is 0, so the sweep would never end"
            );
            require!(
                (to - from) / step >= 0.0,
                "step",
                "a `step` of {step} leads away from {to}"
            );
            let count = ((to - from) / step - STEP_NOISE).ceil() + 1.0;
            limits::check("sweep points", count as u64, limits::SWEEP_POINTS)?;
            Ok(Values::Grid {
                from,
                to,
                step,
                count: count as u64,
            })
        }
        (None, Some(count), false) => {
            require!(count > 0, "samples", "`samples` must be at least 1");
            Ok(Values::Random {
                from,
                to,
                count,
                seed: strategy
                    .seed
                    .unwrap_or(range.seed)
                    .wrapping_mul(64)
                    .wrapping_add(salt),
            })
        }
        (None, None, true) => search(from.min(to), from.max(to)).map(Values::Numbers),
        _ => Err(
            problem!("a range takes exactly one of `step`, `samples` and `search`")
                .help("on the command line: from..to:step, --samples N or --search"),
        ),
    }
}
