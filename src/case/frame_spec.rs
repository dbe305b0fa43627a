//! Names one of a case's many pictures, and gives the values that its parameters have there.

use serde::{Deserialize, Serialize};

use super::Case;
use crate::base::problem::Problem;
use crate::input::params::Params;
use crate::results::Setting;

/// Seconds between frames, unless `frames.dt` says otherwise.
const DEFAULT_FRAME_SECONDS: f64 = 1.0 / 60.0;

/// Which of a case's many pictures is meant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct FrameSpec {
    /// Overrides of `[params]`: `--set` values, then a sweep point.
    pub settings: Vec<Setting>,
    pub frame: u32,
    /// Whether `[bug]` is put back.
    pub bug: bool,
}

impl FrameSpec {
    fn overrides(&self, name: &str) -> bool {
        self.settings.iter().any(|setting| setting.name == name)
    }
}

impl Case {
    /// A frame with no sweep point and no bug.
    pub(crate) fn spec(&self, frame: u32) -> FrameSpec {
        FrameSpec {
            settings: self.settings.clone(),
            frame,
            bug: false,
        }
    }

    pub(crate) fn last_spec(&self) -> FrameSpec {
        self.spec(self.last_frame())
    }

    /// The sweep point and the frame, where the case has several. Empty if it has but one picture.
    pub(crate) fn describe(&self, spec: &FrameSpec) -> String {
        let point = spec.settings.iter().skip(self.settings.len());
        let mut parts: Vec<String> = point.map(Setting::to_string).collect();
        if self.frame_count() > 1 {
            parts.push(format!("frame {}", spec.frame));
        }
        parts.join(", ")
    }

    /// Says of a problem which picture it came up in.
    pub(crate) fn during(&self, spec: &FrameSpec, mut problem: Problem) -> Problem {
        let place = self.describe(spec);
        if !place.is_empty() {
            problem = problem.context(format!("at {place}"));
        }
        if spec.bug {
            problem = problem.context("with [bug] put back");
        }
        problem
    }

    /// `[params]`, overridden in turn by the settings, the recorded inputs and `[bug]`.
    pub(crate) fn params(&self, spec: &FrameSpec) -> Params {
        let mut params = self.written.clone();
        if let Some(frames) = &self.about.frames {
            params.seed = frames.seed;
            params.frame = spec.frame;
            params.time = f64::from(spec.frame) * frames.dt.unwrap_or(DEFAULT_FRAME_SECONDS);
        }
        params.fix_random_values();

        for setting in &spec.settings {
            params.apply(setting);
        }
        self.apply_inputs(spec, &mut params);
        if spec.bug {
            for entry in self.root.table("bug").unwrap_or_default() {
                params.set(&entry.key, entry.node.clone());
            }
        }

        params.fix_random_overrides();
        params
    }

    fn apply_inputs(&self, spec: &FrameSpec, params: &mut Params) {
        for input in &self.inputs {
            if input.frame > spec.frame {
                break;
            }
            // An input at frame 0 is a starting value, which `--set` or a sweep replaces like any
            // other.
            if input.frame == 0 && spec.overrides(&input.parameter) {
                continue;
            }
            params.set(&input.parameter, input.value.clone());
        }
    }
}
