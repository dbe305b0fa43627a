//! What the command line says of sweeps.

use serde::{Deserialize, Serialize};

use crate::base::problem::{Result, Span, problem};
use crate::input::node::{Entry, Node, Value};
use crate::input::params::parse_value;
use crate::results::Setting;

/// How the command line wants ranges to be covered, instead of as they say.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Strategy {
    pub samples: Option<u64>,
    pub seed: Option<u64>,
    pub search: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SweepFlags {
    /// Each `--sweep name=values`.
    pub sweeps: Vec<Setting>,
    pub strategy: Strategy,
}

impl SweepFlags {
    /// The last `--sweep` of this parameter, as `[sweep]` would hold it.
    pub(super) fn node_of(&self, name: &str) -> Result<Option<Node>> {
        match self.sweeps.iter().rfind(|sweep| sweep.name == name) {
            Some(sweep) => Ok(Some(parse(sweep)?)),
            None => Ok(None),
        }
    }
}

/// `from..to:step`, `from..to`, or `a,b,c`.
fn parse(sweep: &Setting) -> Result<Node> {
    let Some((from, rest)) = sweep.value.split_once("..") else {
        return Ok(list(&sweep.value));
    };
    // The dots of `../a.png` begin a path.
    if rest.starts_with(['/', '\\']) {
        return Ok(list(&sweep.value));
    }

    let (to, step) = match rest.trim_start_matches('=').split_once(':') {
        Some((to, step)) => (to, Some(step)),
        None => (rest, None),
    };
    if from.trim().is_empty() || to.trim().is_empty() {
        return Err(problem!("`--sweep {sweep}` lacks an end").help("write name=from..to:step"));
    }

    let mut entries = vec![entry("from", from), entry("to", to)];
    if let Some(step) = step {
        entries.push(entry("step", step));
    }
    Ok(Node::unplaced(Value::Table(entries)))
}

/// Each item stays as it was typed until the parameter's type is known.
fn list(text: &str) -> Node {
    let items = text
        .split(',')
        .map(|item| Node::unplaced(Value::Text(item.trim().to_owned())))
        .collect();
    Node::unplaced(Value::List(items))
}

fn entry(key: &str, text: &str) -> Entry {
    Entry {
        key: key.to_owned(),
        key_span: Span::default(),
        node: parse_value(text),
    }
}
