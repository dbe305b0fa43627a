//! Makes a case's sweep from its `[sweep]` table and the command line.

use super::axis::SweepAxis;
use super::{Sweep, SweepFlags, keys, usage};
use crate::base::limits;
use crate::base::problem::Result;
use crate::case::Case;
use crate::input::params::Params;

/// Finds the values of a named parameter, between two ends, that are worth trying. It may add
/// warnings.
type ValueSearch<'a> = &'a dyn Fn(&str, f64, f64, &mut Vec<String>) -> Result<Vec<f64>>;

/// The parameters that the case or the command line sweeps, even if `--set` pins them.
///
/// Those of `[sweep]` come first, in its order. A name may come more than once.
pub(crate) fn swept_names<'a>(
    case: &'a Case,
    flags: &'a SweepFlags,
) -> impl Iterator<Item = &'a str> {
    let table = case.root.table("sweep").unwrap_or_default();
    let written = table.iter().map(|entry| entry.key.as_str());

    let asked = flags
        .sweeps
        .iter()
        .map(|sweep| sweep.name.as_str())
        .filter(|name| case.parameter_names().any(|known| known == *name));

    written.chain(asked)
}

impl Sweep {
    /// `None` if nothing is swept.
    pub(crate) fn of(
        case: &Case,
        flags: &SweepFlags,
        search: ValueSearch<'_>,
    ) -> Result<Option<Self>> {
        let reader = AxisReader {
            case,
            flags,
            search,
            params: case.params(&case.spec(0)),
        };

        let mut axes: Vec<SweepAxis> = Vec::new();
        let mut warnings = Vec::new();
        for (number, name) in swept_names(case, flags).enumerate() {
            let is_repeated = axes.iter().any(|axis| axis.name == name);
            if is_repeated || case.is_set(name) {
                continue;
            }
            axes.push(reader.read(name, number, &mut warnings)?);
        }
        if axes.is_empty() {
            return Ok(None);
        }

        check_frame_count(case, &axes)?;

        if axes
            .iter()
            .all(|axis| axis.stays_as_written(&reader.params))
        {
            let warning = "the sweep's only point is [params] as written, so it changes nothing";
            warnings.push(warning.to_owned());
        }
        Ok(Some(Self { axes, warnings }))
    }
}

struct AxisReader<'a> {
    case: &'a Case,
    flags: &'a SweepFlags,
    search: ValueSearch<'a>,
    params: Params,
}

impl AxisReader<'_> {
    /// `number` is the name's place in [`swept_names`].
    fn read(&self, name: &str, number: usize, warnings: &mut Vec<String>) -> Result<SweepAxis> {
        let asked = self.flags.node_of(name)?;
        let node = match &asked {
            Some(node) => node,
            None => &self.case.root.table("sweep")?[number].node,
        };

        let strategy = self.flags.strategy;
        let values = keys::read_values(node, &self.params, strategy, number, |from, to| {
            (self.search)(name, from, to, warnings)
        })
        .map_err(|problem| {
            node.blame(problem)
                .context(format!("the sweep of `{name}`"))
        })?;

        if !usage::is_used(self.case, name) {
            warnings.push(format!(
                "neither the case nor a renderer's command uses `{name}`, so its sweep changes nothing"
            ));
        }

        let written = self.params.lookup(name)?;
        Ok(SweepAxis::new(name, values, written))
    }
}

/// Each point plays all of the case's frames, so those count towards the limit.
fn check_frame_count(case: &Case, axes: &[SweepAxis]) -> Result<()> {
    let mut frames = u64::from(case.frame_count());
    for axis in axes {
        frames = frames.saturating_mul(axis.len());
    }
    limits::check("sweep points", frames, limits::SWEEP_POINTS)
        .map_err(|problem| problem.key("sweep"))
}
