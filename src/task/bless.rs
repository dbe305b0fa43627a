//! Checks a case, and makes goldens of its new and changed frames.

use serde::{Deserialize, Serialize};

use super::{Setup, SuiteTask, Tags, run};
use crate::base::problem::Result;
use crate::case::Case;
use crate::case::suite::discover::Vanished;
use crate::golden::accept::Terms;
use crate::golden::renames::Newcomer;
use crate::judge::bless::{self, Blessing};
use crate::judge::{GivenFrame, Judge, Purpose};
use crate::results::CaseResult;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct BlessRequest {
    pub tags: Tags,
    pub given: Option<GivenFrame>,
    pub terms: Terms,
}

impl SuiteTask for BlessRequest {
    type Detail = Vec<Newcomer>;

    const PURPOSE: Purpose = Purpose::Bless;
    const HONOURS_SKIP: bool = true;
    const BATCHES_CASES: bool = true;

    fn perform(
        &self,
        judge: &mut Judge<'_>,
        setup: &Setup,
        result: &mut CaseResult,
    ) -> Result<Vec<Newcomer>> {
        // A bless takes no settings at all, not even a misspelt one.
        result.overridden |= !setup.settings.is_empty();
        let judgement = judge.judge(result)?;
        match bless::bless(judge, &judgement, &self.terms, result)? {
            Blessing::Accepted(newcomers) => return Ok(newcomers),
            Blessing::Overridden => run::report(judge, &judgement, result)?,
            Blessing::Refused => {}
        }
        Ok(Vec::new())
    }

    fn tags(&self) -> Option<&Tags> {
        Some(&self.tags)
    }

    fn given_frame(&self) -> Option<&GivenFrame> {
        self.given.as_ref()
    }

    /// Only pruning removes its golden, once every other case is blessed.
    fn on_vanished(&self, _: &Case, _: &Vanished, result: &mut CaseResult) -> Result<()> {
        result.leave_vanished();
        Ok(())
    }
}
