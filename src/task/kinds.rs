//! The two kinds of task: those that give each case a verdict, and those that ask one case a question.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Setup, Tags};
use crate::base::problem::Result;
use crate::case::Case;
use crate::case::adapter::AdapterChoice;
use crate::case::suite::discover::Vanished;
use crate::judge::{FrameSource, GivenFrame, Judge, JudgeOptions, Purpose};
use crate::results::CaseResult;

/// A request that judges cases. Whatever goes wrong with one becomes that case's result.
pub(crate) trait SuiteTask {
    /// What it learns of a case besides the result.
    type Detail: Default + Serialize + DeserializeOwned;

    const PURPOSE: Purpose;

    /// Whether a case with `skip` is left alone. Naming one case to look at overrides it.
    const HONOURS_SKIP: bool;
    /// Whether the first frames of several cases are drawn together, which pays where a case draws little else.
    const BATCHES_CASES: bool;

    fn judge_options(&self, setup: &Setup) -> JudgeOptions {
        JudgeOptions {
            bug: setup.bug,
            ..JudgeOptions::new(Self::PURPOSE)
        }
    }

    fn perform(
        &self,
        judge: &mut Judge<'_>,
        setup: &Setup,
        result: &mut CaseResult,
    ) -> Result<Self::Detail>;

    fn tags(&self) -> Option<&Tags> {
        None
    }

    fn given_frame(&self) -> Option<&GivenFrame> {
        None
    }

    fn listed_inputs(&self) -> ListedInputs {
        ListedInputs::None
    }

    /// In the place of [`perform`](Self::perform), for a golden that has no frame. `result` says that it fails.
    fn on_vanished(
        &self,
        _case: &Case,
        _vanished: &Vanished,
        _result: &mut CaseResult,
    ) -> Result<()> {
        Ok(())
    }
}

/// Which files each result lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum ListedInputs {
    #[default]
    None,
    /// Those that its case looked for.
    Sources,
    /// Also the compiled programs that it ran.
    Watched,
}

/// The reply of a [`SuiteTask`] for one case.
#[derive(Serialize, Deserialize)]
pub(crate) struct Checked<Detail> {
    pub result: CaseResult,
    pub detail: Detail,
}

impl<Detail: Default> From<CaseResult> for Checked<Detail> {
    fn from(result: CaseResult) -> Self {
        Self {
            result,
            detail: Detail::default(),
        }
    }
}

/// A request about one case that gives no verdict.
pub(crate) trait CaseTask {
    type Reply: Serialize + DeserializeOwned;

    fn perform(&self, frames: &mut FrameSource<'_>, setup: &Setup) -> Result<Self::Reply>;

    /// An adapter to take if it is installed, instead of the usual one.
    fn preferred_adapter(&self) -> Option<AdapterChoice> {
        None
    }
}

/// The reply of a [`CaseTask`], with what was noticed on the way.
#[derive(Serialize, Deserialize)]
pub(crate) struct Answer<Reply> {
    pub reply: Reply,
    pub warnings: Vec<String>,
    pub log: Vec<String>,
}
