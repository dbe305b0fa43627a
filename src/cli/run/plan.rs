//! What a run asks of each of its suites.

use super::RunArgs;
use crate::base::problem::Result;
use crate::case::sweep::{Strategy, SweepFlags};
use crate::cli::options::Global;
use crate::cli::selection::Selected;
use crate::results::Setting;
use crate::task::{ListedInputs, RunRequest, Setup};

pub(super) struct RunPlan {
    pub setup: Setup,
    pub request: RunRequest,
}

impl RunPlan {
    pub(super) fn new(args: &RunArgs, global: &Global, selected: &Selected) -> Result<Self> {
        let setup = Setup {
            timings: args.timings,
            ..global.setup_with(&args.overrides)
        };
        let sweeps = SweepFlags {
            sweeps: args.sweep.clone(),
            strategy: Strategy {
                samples: args.samples,
                seed: args.seed,
                search: args.search,
            },
        };
        let request = RunRequest {
            tags: selected.tags.clone(),
            given: selected.given_frame(args.image.as_deref())?,
            sweeps,
            // `--repeat` counts the first drawing too.
            repeats: args.repeat.map_or(0, |times| times.get() - 1),
            bundle: args.bundle,
            skips_diagnosis: args.no_diagnosis,
            listed_inputs: listed_inputs(args),
        };
        Ok(Self { setup, request })
    }

    /// The parameters that the command line sets or sweeps.
    pub(super) fn named_parameters(&self) -> Vec<Setting> {
        let mut named = self.setup.settings.clone();
        named.extend_from_slice(&self.request.sweeps.sweeps);
        named
    }
}

fn listed_inputs(args: &RunArgs) -> ListedInputs {
    if args.watch {
        ListedInputs::Watched
    } else if args.selection.shard.is_some() {
        ListedInputs::Sources
    } else {
        ListedInputs::None
    }
}
